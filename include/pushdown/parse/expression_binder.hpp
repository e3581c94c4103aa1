#pragma once

#include "pushdown/functions/result_type.hpp"
#include "pushdown/parse/checks.hpp"
#include "pushdown/parse/name_binder.hpp"
#include "pushdown/parse/type_parser.hpp"

namespace pushdown::detail {

/// Whether a function's first argument is the name of a dictionary or of a Join table.
constexpr bool names_a_table(const text& function_name) {
    return function_name.size > 6 && (function_name[0] == 'd' || function_name[0] == 'j') &&
           (function_name.starts_with("dict") || function_name.starts_with("joinGet"));
}

/// Turns written expressions into bound ones: names resolved, functions looked up, types worked out and checked.
class expression_binder : public name_binder {
public:
    using name_binder::name_binder;

protected:
    constexpr ~expression_binder() = default;
    constexpr virtual expr_id bind_subquery(const expr& written) = 0;
    /// The right side of `x IN name` as a subquery, or `none` if no table has that name.
    constexpr virtual expr_id bind_table_as_set(expr_id name) = 0;
    /// Appends the values that a `*` among arguments stands for.
    constexpr virtual void bind_star(expr_id star, list<expr_id>& out) = 0;

    constexpr expr_id bind(expr_id id) final {
        if (id == no_expr) return no_expr;
        const expr& written = syntax->exprs[id];
        if (problem.failed || ++depth_ > 2 * limits::expression_height)
            return fail(written.position, "more than ", limits::expression_height,
                        " operators and aliases stand above each other");
        const expr_id bound = written.kind == expr_kind::identifier ? bind_identifier(id) : bind_term(id, written);
        --depth_;
        return bound;
    }

    constexpr list<expr_id> bind_each(range_of<expr_id> items) {
        list<expr_id> bound;
        bound.reserve(items.size);
        for (int i = 0; i < items.size; ++i) bound.push(bind(items.data[i]));
        return bound;
    }

    constexpr expr_id checked(expr_id id) {
        const expr& e = graph.exprs[id];
        if (e.size > limits::expression_size)
            return fail(e.position, "with its aliases expanded, the expression has more than ", limits::expression_size,
                        " terms");
        if (e.height > limits::expression_height)
            return fail(e.position, "more than ", limits::expression_height, " operators stand above each other");
        return id;
    }

    constexpr expr_id bind_body(expr_id lambda, range_of<expr_id> values) {
        for (int i = 0; i < values.size; ++i) variables.push({(*syntax)[syntax->operand(lambda, i)].name, values[i]});
        const expr_id body = bind(syntax->operand(lambda, values.size));
        variables.truncate(variables.size() - values.size);
        return body;
    }

    /// Completes a call whose callee is found and whose operands are bound.
    constexpr expr_id call_over(expr& head, range_of<expr_id> operands) {
        const function& callee = *head.callee;
        if (problem.failed) return fail(head.position);
        if (callee.kind == function_kind::unknown) {
            if (const expr_id expanded = expand_macro(head, operands); expanded != no_expr) return expanded;
            // These show the names of their arguments, which printing may change.
            as_written_only =
                as_written_only || head.name.starts_with("formatRow") || head.name == "dumpColumnStructure";
        }

        if (callee.any_case && callee.name.size == head.name.size) head.name = callee.name;
        head.role = role_in_call(callee, operands.size);
        if (head.index > operands.size)
            return fail(head.position, "`*` cannot stand among the parameters of `", head.name, '`');
        const int parameters = head.index > 0 ? head.index : 0;
        const range_of<expr_id> arguments{operands.data + parameters, operands.size - parameters};
        if (parameters > 0) head.role = op::other;
        head.result = head.role == op::cast ? cast_target(arguments)
                                            : call_typer{graph, callee, arguments, context.store}.result();
        const expr_id call = add_like(graph, head, operands);
        check_call(graph, call, arguments, problem);
        return checked(call);
    }

    constexpr bool is_macro(const expr& call) {
        return context.names.find_macro(call.name, moment_of(call)).lambda != no_expr ||
               here().find_alias(call.name) != none || outer_alias(call.name).first != none;
    }

private:
    constexpr expr_id bind_term(expr_id id, const expr& written) {
        switch (written.kind) {
        case expr_kind::literal:
        case expr_kind::parameter: return graph.add(written);
        case expr_kind::call: return bind_call(id, false);
        case expr_kind::alias: return bind_aliased(written.name, syntax->operand(id, 0));
        case expr_kind::subquery: return bind_subquery(written);
        case expr_kind::lambda: return bind_lambda(id);
        case expr_kind::window: return bind_window(id);
        case expr_kind::star: return fail(written.position, "`*` cannot stand here");
        default: return checked(add_like(graph, written, bind_each(syntax->operands(id))));
        }
    }

    constexpr expr_id bind_lambda(expr_id id) {
        const range_of<expr_id> parts = syntax->operands(id);
        list<expr_id> bound;
        for (int i = 0; i + 1 < parts.size; ++i)
            bound.push(
                graph.add({.kind = expr_kind::variable, .traits = has::variable, .name = (*syntax)[parts[i]].name}));
        const expr_id body = bind_body(id, bound);
        bound.push(body);
        return checked(graph.add((*syntax)[id], bound));
    }

    constexpr expr_id bind_window(expr_id id) {
        expr head = (*syntax)[id];
        expr_id partition = syntax->operand(id, 1);
        expr_id order = syntax->operand(id, 2);
        expr_id named = id;
        for (int steps = 0; (*syntax)[named].operands.count == 4; ++steps) {
            const expr& base = (*syntax)[syntax->operand(named, 3)];
            named = no_expr;
            for (const expr_id entry : syntax->operands(here().windows))
                if ((*syntax)[entry].name == base.name) named = syntax->operand(entry, 0);
            if (named == no_expr || steps > limits::nesting) return fail(base.position, "no window `", base.name, '`');
            if (syntax->operands(partition).empty()) partition = syntax->operand(named, 1);
            if (syntax->operands(order).empty()) order = syntax->operand(named, 2);
            if (head.name.empty()) head.name = (*syntax)[named].name;
        }
        const expr_id parts[] = {bind_call(syntax->operand(id, 0), true), bind(partition), bind(order)};
        head.result = graph[parts[0]].result;
        return checked(add_like(graph, head, {parts, 3}));
    }

    constexpr expr_id bind_call(expr_id id, bool over_window) {
        expr head = syntax->exprs[id];
        if (head.callee->kind == function_kind::unknown) head.callee = &find_function(head.name);
        head.integer = over_window ? 1 : 0;
        return call_over(head, bind_arguments(id, *head.callee));
    }

    constexpr list<expr_id> bind_arguments(expr_id id, const function& callee) {
        list<expr_id> bound;
        const range_of<expr_id> written = syntax->operands(id);
        bound.reserve(written.size);
        for (int i = 0; i < written.size; ++i) {
            const expr& argument = syntax->exprs[written.data[i]];
            if (argument.kind == expr_kind::star) {
                if (const text& name = (*syntax)[id].name; !equal_ignoring_case(name, "count") && name != "countIf")
                    bind_star(written.data[i], bound);
                continue;
            }
            expr_id special = no_expr;
            if (argument.kind == expr_kind::identifier && i == 1 && is_membership(callee.role))
                special = bind_table_as_set(written[i]);
            if (i == 0 && names_a_table((*syntax)[id].name)) special = table_argument((*syntax)[id].name, written[i]);
            bound.push(special != no_expr ? special : bind(written.data[i]));
        }
        return bound;
    }

    /// The name as a string, unless it is computed. The engine gives a dictionary in a view or a table the
    /// database in which that is created, and leaves a Join table to the one in which it is read.
    constexpr expr_id table_argument(const text& function_name, expr_id id) {
        const expr& written = (*syntax)[id];
        text name = written.name;
        if (written.kind == expr_kind::identifier && !is_variable_or_alias(name)) {
            const list<text> path = path_of(id);
            if (path.size() == 1 && find_in_sources(graph, here().from, name).found()) as_written_only = true;
            name = context.store.keep(dotted(path, 0, path.size()));
        } else if (const expr_id value = bind(id); graph[value].is_string_literal()) {
            name = graph[value].name;
        } else {
            return value;
        }
        if (in_view && !in_macro_ && function_name[0] == 'd' && !name.contains('.')) name = with_database(name);
        return graph.add_string(name, written.position);
    }

    constexpr bool is_variable_or_alias(const text& name) {
        for (const variable& known : variables)
            if (known.name == name) return true;
        return here().find_alias(name) != none || outer_alias(name).first != none;
    }

    constexpr text with_database(const text& dictionary) {
        const int index = context.names.find({{}, dictionary}, context.home_database, context.current_database);
        // One that the schema lacks is of the server's configuration, which has no database, or of the current one.
        if (index == none) as_written_only = as_written_only || !context.current_database.empty();
        if (index == none || context.names.entries[index].found->id.database.empty()) return dictionary;
        string_buffer whole;
        return context.store.keep(whole << context.names.entries[index].found->id);
    }

    /// When the engine expands this call: for a view or a table as it is created, and else now.
    constexpr int moment_of(const expr& call) const {
        return !in_view ? macro_table::latest : in_macro_ ? outermost_call_ : call.position;
    }

    /// The body of a function made by CREATE FUNCTION or WITH, over these arguments; or `no_expr`.
    constexpr expr_id expand_macro(const expr& call, range_of<expr_id> arguments) {
        const macro_table::macro created = context.names.find_macro(call.name, moment_of(call));
        struct {
            const plan_view* syntax;
            expr_id lambda;
        } found{created.syntax, created.lambda};
        const int own = here().find_alias(call.name);
        if (const auto [level, index] = own != none ? std::pair{current, own} : outer_alias(call.name);
            level != none && !in_macro_)
            if (const expr_id value = scopes[level].aliases[index].syntax; (*syntax)[value].kind == expr_kind::lambda)
                found = {syntax, value};
        if (found.lambda == no_expr) return no_expr;
        if (const int wanted = (*found.syntax)[found.lambda].operands.count - 1; wanted != arguments.size)
            return fail(call.position, '`', call.name, "` takes ", wanted, " arguments");
        may_expand(call.position);

        // A stored function lives in another plan, and sees nothing of this query but its arguments.
        const bool stored = own == none && outer_alias(call.name).first == none;
        const plan_view* const caller = std::exchange(syntax, found.syntax);
        outermost_call_ = moment_of(call);
        const bool was_in_macro = std::exchange(in_macro_, in_macro_ || stored);
        const int caller_scope = current;
        const int caller_arguments = std::exchange(first_argument, in_macro_ ? variables.size() : first_argument);
        if (in_macro_) current = scopes.push({});
        const expr_id body = bind_body(found.lambda, arguments);
        if (in_macro_) scopes.pop();
        first_argument = caller_arguments;
        current = caller_scope;
        in_macro_ = was_in_macro;
        syntax = caller;
        return body;
    }

    constexpr type cast_target(range_of<expr_id> arguments) {
        if (!graph[arguments[1]].is_string_literal()) return {};
        failure ignored;
        token_stream tokens{graph[arguments[1]].name.view(), context.store, ignored};
        const type target = type_parser{tokens}.parse();
        return ignored.failed || !tokens.at_end() ? type{} : target;
    }

    int depth_ = 0;
    bool in_macro_ = false;
    int outermost_call_ = none;
};

}  // namespace pushdown::detail
