#pragma once

#include "pushdown/functions/calls.hpp"
#include "pushdown/parse/binding/columns.hpp"

namespace pushdown::detail::binding {

/// Says what an identifier means: a lambda's variable, an alias, or a column, perhaps with a subcolumn after it.
class name_resolver {
public:
    constexpr name_resolver(binding_state& state, term_binder& terms) : state_{state}, terms_{terms} {}

    constexpr expr_id bind_aliased(const text& name, expr_id value) {
        const int index = state_.here().find_alias(name);
        if (index == none || state_.here().aliases[index].binding) return terms_.bind(value);
        if (state_.here().aliases[index].syntax == value) return bind_alias(index);
        state_.here().aliases[index].binding = true;  // the same alias, written again
        const expr_id outer_definition = std::exchange(definition_, state_.here().aliases[index].syntax);
        const expr_id again = terms_.bind(value);
        definition_ = outer_definition;
        state_.here().aliases[index].binding = false;
        return again;
    }

    /// An alias keeps the span of its definition. All else gets that of the name.
    constexpr expr_id bind_identifier(expr_id id) {
        const expr& written = state_.syntax.exprs[id];
        expr_id found = written.operands.count == 0 ? bind_name(written.name) : no_expr;
        if (found == no_expr) found = bind_in_any_scope(id);
        if (written.span.end != none) state_.graph.place(found, written.span);
        return found;
    }

private:
    constexpr expr_id bind_in_any_scope(expr_id id) {
        const expr& written = state_.syntax[id];
        const list<text> path = path_of(state_, id);
        for (int level = state_.scopes.current; level != none;
             level = state_.scopes[level].sees_outer_columns ? state_.scopes[level].outer : none) {
            const expr_id found = bind_path(path, level);
            if (found == no_expr) continue;
            for (int inner = state_.scopes.current; inner != level; inner = state_.scopes[inner].outer)
                state_.scopes[inner].correlated = true;
            return found;
        }
        if (const auto [level, index] = state_.scopes.outer_alias(path[0], false); level != none)
            return members(state_, bind_outer_alias(level, index), path, 1);
        if (const text name = function_without_brackets(written.name); path.size() == 1 && !name.empty())
            return add_call(state_.graph, name, find_listed(name).result, {});
        if (state_.sees_own_virtual_columns && is_one_of(written.name, virtual_columns))
            return state_.graph.add({.kind = expr_kind::column,
                                     .traits = has::column | has::virtual_column,
                                     .node = own_row,
                                     .name = written.name});
        // The one column of system.one.
        if (state_.here().from == no_node && state_.own_columns.empty() && path.back() == "dummy") {
            state_.as_written_only = true;
            return state_.graph.add_integer(0);
        }
        return report_missing(state_, path, written.span.begin);
    }

    constexpr expr_id bind_alias(int index) {
        expr_id bound = state_.here().aliases[index].bound;
        if (bound == no_expr) bound = bind_definition(index);
        // Within a lambda, the engine may let a variable capture a column of the alias.
        for (const auto& shadowing : state_.variables.all)
            if (!all_columns(state_.graph, bound, [&](const expr& used) { return used.name != shadowing.name; }))
                state_.as_written_only = true;
        return bound;
    }

    constexpr expr_id bind_definition(int index) {
        const bool in_filter = std::exchange(state_.here().in_filter, false);
        const int visible = state_.variables.hide();
        const expr_id definition = state_.here().aliases[index].syntax;
        const expr_id outer_definition = std::exchange(definition_, definition);
        const int circles = circles_;
        state_.here().aliases[index].binding = true;
        const expr_id bound = terms_.bind(definition);
        scope& s = state_.here();
        s.aliases[index].binding = false;
        s.in_filter = in_filter;
        state_.variables.first_visible = visible;
        definition_ = outer_definition;
        // In `a AS b, b AS a`, what a name means depends on where the circle is entered.
        if (circles == circles_) return s.aliases[index].bound = bound;
        state_.as_written_only = true;
        state_.may_expand(state_.syntax[definition].span.begin);
        return bound;
    }

    /// A name of one part, or `no_expr`.
    constexpr expr_id bind_name(const text& name) {
        if (const expr_id value = state_.variables.find(state_.graph, name); value != no_expr) return value;
        scope& s = state_.here();
        const int alias = s.find_alias(name);
        if (alias != none && !s.settings.prefers_columns && !s.aliases[alias].binding)
            return captured(name, bind_alias(alias));
        if (alias != none && !s.settings.prefers_columns && definition_ != no_expr &&
            s.aliases[alias].syntax != definition_)
            ++circles_;
        if (const column_match match = find_in_sources(state_.graph, s.from, name, s.hint); match.found()) {
            s.hint = match.index + 1;
            return use_of(state_, match);
        }
        if (const int index = find_column(state_.own_columns, name); index != none)
            return state_.graph.add_column_use(own_row, index, state_.own_columns[index]);
        if (alias != none && !s.aliases[alias].binding) return bind_alias(alias);
        const auto [level, index] = state_.scopes.outer_alias(name);
        return level == none ? no_expr : bind_outer_alias(level, index);
    }

    /// An outer WITH expression takes its columns from the SELECT that uses it.
    constexpr expr_id bind_outer_alias(int level, int index) {
        const scope::alias known = state_.scopes[level].aliases[index];
        if (known.bound != no_expr && state_.graph[known.bound].is_constant()) return known.bound;
        state_.may_expand(state_.syntax[known.syntax].span.begin);
        state_.scopes[level].aliases[index].binding = true;
        const expr_id bound = terms_.bind(known.syntax);
        state_.scopes[level].aliases[index].binding = false;
        if (state_.graph[bound].is_constant()) state_.scopes[level].aliases[index].bound = bound;
        return bound;
    }

    constexpr expr_id captured(const text& name, expr_id value) {
        if (!state_.here().in_filter ||
            (state_.graph[value].kind == expr_kind::column && state_.graph[value].name == name))
            return value;
        for (const expr_id known : state_.here().captures)
            if (state_.graph[known].name == name) return value;
        if (find_in_sources(state_.graph, state_.here().from, name).found())
            state_.here().captures.push(state_.graph.add({.kind = expr_kind::binding, .name = name}, value));
        return value;
    }

    constexpr expr_id bind_path(const list<text>& path, int level) {
        const node_id from = state_.scopes[level].from;
        if (const expr_id found = qualified_column(state_, path, from); found != no_expr) return found;
        if (level == state_.scopes.current && path.size() > 1)
            if (const expr_id head = bind_name(path[0]); head != no_expr) return members(state_, head, path, 1);
        return column_with_members(state_, path, 0, from);
    }

    binding_state& state_;
    term_binder& terms_;
    expr_id definition_ = no_expr;  ///< Of the innermost alias being bound.
    int circles_ = 0;
};

}  // namespace pushdown::detail::binding
