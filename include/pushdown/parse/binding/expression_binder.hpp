#pragma once

#include "pushdown/functions/result_type.hpp"
#include "pushdown/parse/binding/call_checks.hpp"
#include "pushdown/parse/binding/checks.hpp"
#include "pushdown/parse/binding/name_resolver.hpp"
#include "pushdown/parse/binding/stars.hpp"
#include "pushdown/parse/binding/table_arguments.hpp"
#include "pushdown/parse/type_parser.hpp"

namespace pushdown::detail::binding {

/// Turns written expressions into bound ones: functions looked up, types worked out and checked.
class expression_binder final : public term_binder {
public:
    constexpr expression_binder(binding_state& state, subquery_binder& queries)
        : state_{state}, queries_{queries}, names_{state, *this} {}

    constexpr expr_id bind(expr_id id) override {
        if (id == no_expr) return no_expr;
        const expr& written = state_.syntax.exprs[id];
        if (state_.problem.failed || ++depth_ > 2 * limits::expression_height)
            return state_.fail(written.span.begin, "more than ", limits::expression_height,
                               " operators and aliases stand above each other");
        const expr_id bound =
            written.kind == expr_kind::identifier ? names_.bind_identifier(id) : bind_term(id, written);
        --depth_;
        return bound;
    }

    constexpr expr_id bind_aliased(const text& name, expr_id value) override {
        return names_.bind_aliased(name, value);
    }

    constexpr expr_id bind_applied(const expr& name, expr_id argument) override {
        expr head{.kind = expr_kind::call, .name = name.name, .callee = &find_function(name.name), .span = name.span};
        return call_over(head, {&argument, 1});
    }

private:
    constexpr expr_id bind_term(expr_id id, const expr& written) {
        switch (written.kind) {
        case expr_kind::parameter: state_.has_parameters = true; [[fallthrough]];
        case expr_kind::literal: return state_.graph.add(written);
        case expr_kind::call: return bind_call(id, false);
        case expr_kind::alias: return bind_aliased(written.name, state_.syntax.operand(id, 0));
        case expr_kind::subquery: return queries_.bind_subquery(written);
        case expr_kind::lambda: return bind_lambda(id);
        case expr_kind::window: return bind_window(id);
        case expr_kind::star: return state_.fail(written.span.begin, "`*` cannot stand here");
        default: return checked(state_, add_like(state_.graph, written, bind_each(state_.syntax.operands(id))));
        }
    }

    constexpr list<expr_id> bind_each(range_of<expr_id> items) {
        list<expr_id> bound;
        bound.reserve(items.size);
        for (int i = 0; i < items.size; ++i) bound.push(bind(items.data[i]));
        return bound;
    }

    /// Its variables are of the elements of the `arrays`, if there is one for each.
    constexpr expr_id bind_lambda(expr_id id, range_of<expr_id> arrays = {}) {
        const range_of<expr_id> parts = state_.syntax.operands(id);
        list<expr_id> bound;
        const auto type_of = [&](int i) {
            if (arrays.size != parts.size - 1) return type{};
            return without_dictionary(state_.graph[arrays[i]].result.element());
        };
        for (int i = 0; i + 1 < parts.size; ++i)
            bound.push(state_.graph.add({.kind = expr_kind::variable,
                                         .traits = has::variable,
                                         .name = state_.syntax[parts[i]].name,
                                         .result = type_of(i),
                                         .span = state_.syntax[id].span}));
        const expr_id body = bind_body(state_, *this, id, bound);
        bound.push(body);
        return checked(state_, state_.graph.add(state_.syntax[id], bound));
    }

    constexpr expr_id bind_window(expr_id id) {
        expr head = state_.syntax[id];
        expr_id partition = state_.syntax.operand(id, 1);
        expr_id order = state_.syntax.operand(id, 2);
        expr_id named = id;
        for (int steps = 0; state_.syntax[named].operands.count == 4; ++steps) {
            const expr& base = state_.syntax[state_.syntax.operand(named, 3)];
            named = no_expr;
            for (const expr_id entry : state_.syntax.operands(state_.here().windows))
                if (state_.syntax[entry].name == base.name) named = state_.syntax.operand(entry, 0);
            if (named == no_expr || steps > limits::nesting)
                return state_.fail(base.span.begin, "no window `", base.name, '`');
            if (state_.syntax.operands(partition).empty()) partition = state_.syntax.operand(named, 1);
            if (state_.syntax.operands(order).empty()) order = state_.syntax.operand(named, 2);
            if (head.name.empty()) head.name = state_.syntax[named].name;
        }
        const expr_id parts[] = {bind_call(state_.syntax.operand(id, 0), true), bind(partition), bind(order)};
        head.result = state_.graph[parts[0]].result;
        return checked(state_, add_like(state_.graph, head, {parts, 3}));
    }

    constexpr expr_id bind_call(expr_id id, bool over_window) {
        expr head = state_.syntax.exprs[id];
        const bool is_declared = head.callee->kind != function_kind::unknown;
        if (!is_declared) head.callee = &find_function(head.name);
        head.integer = over_window ? 1 : 0;
        return call_over(head, bind_arguments(id, *head.callee), is_declared);
    }

    constexpr list<expr_id> bind_arguments(expr_id id, const function& callee) {
        list<expr_id> bound;
        const range_of<expr_id> written = state_.syntax.operands(id);
        bound.reserve(written.size);
        // The type of `arrayMap` is its lambda's, which follows from the arrays after it.
        const bool waits = callee.rule == result_rule::mapped && written.size > 1 &&
                           state_.syntax[written[0]].kind == expr_kind::lambda;
        for (int i = waits ? 1 : 0; i < written.size; ++i) {
            const expr& argument = state_.syntax.exprs[written.data[i]];
            if (argument.kind == expr_kind::star) {
                if (!counts_rows(callee, state_.syntax[id].name)) bind_star(state_, *this, written.data[i], bound);
                continue;
            }
            expr_id special = no_expr;
            if (argument.kind == expr_kind::identifier && i == 1 && is_membership(callee.role))
                special = queries_.bind_table_as_set(written[i]);
            if (i == 0 && names_a_table(state_.syntax[id].name))
                special = table_argument(state_, *this, state_.syntax[id].name, written[i]);
            bound.push(special != no_expr ? special : bind(written.data[i]));
        }
        if (waits && !state_.problem.failed) bound.insert(0, bind_lambda(written[0], bound));
        return bound;
    }

    /// In `count(*)` and `countIf(*, condition)` the star stands for nothing.
    static constexpr bool counts_rows(const function& callee, const text& name) {
        return callee.role == op::count ||
               (last_combinator_of(name) == "If" && find_function(name.first(name.size - 2)).role == op::count);
    }

    /// Completes a call whose callee is found and whose operands are bound.
    constexpr expr_id call_over(expr& head, range_of<expr_id> operands, bool is_declared = false) {
        const function& callee = *head.callee;
        if (state_.problem.failed) return state_.fail(head.span.begin);
        // A name that only some versions have may be the user's own on the others.
        if (!callee.is_described)
            if (const expr_id expanded = expand_macro(state_, *this, head, operands); expanded != no_expr)
                return expanded;
        if (callee.role == op::shows_names) state_.as_written_only = true;  // printing may change them

        head.name = normal_name(callee, head.name, state_.in_view);
        head.role = role_in_call(callee, operands.size);
        if (head.index > operands.size)
            return state_.fail(head.span.begin, "`*` cannot stand among the parameters of `", head.name, '`');
        const int parameters = head.index > 0 ? head.index : 0;
        const range_of<expr_id> arguments{operands.data + parameters, operands.size - parameters};
        if (parameters > 0) head.role = op::other;
        head.result = head.role == op::cast
                          ? cast_target(arguments)
                          : result_type({state_.graph, callee, arguments, state_.context.store}, head.name);
        const expr_id call = add_like(state_.graph, head, operands);
        check_call(state_.graph, call, arguments, state_.problem);
        if (state_.context.checks_calls && !state_.in_stored_function)
            check_against_table(call, arguments, is_declared);
        return checked(state_, call);
    }

    /// SQL text has no way to declare a function, so only a call that was built, and has no place, needs a known name.
    constexpr void check_against_table(expr_id call, range_of<expr_id> arguments, bool is_declared) {
        const expr& e = state_.graph.exprs[call];
        argument_check check{state_.graph, call, arguments, state_.problem};
        if (is_declared)
            check.against_declared();
        else if (e.callee->kind != function_kind::unknown)
            check.against_measured();
        else if (e.span.begin == none)
            check_name(e, state_.context.names, state_.problem);
        if (e.span.begin != none || arguments.size != 2) return;
        if (e.callee->name == "arrayElement") check_subscript(state_.graph, call, state_.problem);
        if (!is_comparison(e.role)) return;
        check_units(state_.graph, call, state_.problem);
        check_label(state_.graph[arguments[0]], state_.graph[arguments[1]], state_.problem);
    }

    constexpr type cast_target(range_of<expr_id> arguments) {
        if (!state_.graph[arguments[1]].is_string_literal()) return {};
        failure ignored;
        token_stream tokens{state_.graph[arguments[1]].name.view(), state_.context.store, ignored};
        const type target = type_parser{tokens}.parse();
        return ignored.failed || !tokens.at_end() ? type{} : target;
    }

    binding_state& state_;
    subquery_binder& queries_;
    name_resolver names_;
    int depth_ = 0;
};

}  // namespace pushdown::detail::binding
