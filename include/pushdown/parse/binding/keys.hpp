#pragma once

#include "pushdown/functions/calls.hpp"
#include "pushdown/parse/binding/stars.hpp"
#include "pushdown/plan/time_units.hpp"

/// GROUP BY, ORDER BY and LIMIT BY.
namespace pushdown::detail::binding {

constexpr expr_id output_of(binding_state& state, const node& s, int index) {
    return s.passes_input ? use_of(state, {s.input, index}) : state.graph.columns[s.columns.first + index].value;
}

constexpr int output_count(const binding_state& state, const node& s) {
    return s.passes_input ? columns_of(state.graph, s.input).size : s.columns.count;
}

/// A constant number that has no alias to go by would be printed as a place.
constexpr expr_id as_key(binding_state& state, expr_id value, node& s) {
    bool has_alias = false;
    if (!state.graph[value].is_integer_literal()) return value;
    for (const named_column& output : state.graph.columns_in(s.columns))
        has_alias = has_alias || (output.value == value && !output.named_by_engine);
    s.as_written_only = s.as_written_only || !has_alias;
    return value;
}

/// The engine wants the bounds of a fill in the key's own type, and `<chrono>` has other types than ClickHouse.
constexpr void fit_bound_to_key(plan& graph, const text& words, list<expr_id>& parts) {
    if (words != "FROM" && words != "TO") return;
    const type key = graph[without_modifiers(graph, parts[0])].result.bare();
    const type bound = graph[parts[1]].result;
    if (key.is(type_family::datetime) && bound.is_temporal() && bound != key) parts[1] = add_cast(graph, parts[1], key);
}

/// The engine takes a step of `24h` for a date, and fills nothing.
constexpr void check_step(const plan& graph, const text& words, const list<expr_id>& parts, failure& problem) {
    if ((words != "STEP" && words != "STALENESS") ||
        !graph[without_modifiers(graph, parts[0])].result.is(type_family::date))
        return;
    for (const time_unit& unit : time_units)
        if (graph[parts[1]].result.base == unit.interval.from(2) && !unit.length.is_whole_days())
            problem.report(none, "the step of a date is in days or a longer unit, as in std::chrono::days{1}");
}

/// A list of keys, where a number means the column at that place, and ORDER BY ALL means every column.
constexpr expr_id bind_keys(binding_state& state, term_binder& terms, expr_id id, node& s) {
    if (id == no_expr) return no_expr;
    const expr& key = state.syntax[id];
    if (const wide_int place = key.integer < 0 ? output_count(state, s) + key.integer : key.integer - 1;
        key.is_integer_literal() && place >= 0 && place < output_count(state, s))
        return as_key(state, output_of(state, s, static_cast<int>(place)), s);
    if (key.kind == expr_kind::identifier && equal_ignoring_case(key.name, "ALL") &&
        !find_in_sources(state.graph, s.input, key.name).found()) {
        s.as_written_only = true;
        list<expr_id> outputs;
        for (int i = 0; i < output_count(state, s); ++i) outputs.push(output_of(state, s, i));
        return state.graph.place(add_call(state.graph, "tuple", {}, outputs), key.span);
    }
    list<expr_id> parts;
    if (key.kind == expr_kind::star) {  // before DESC or the like, the engine takes only one column
        bind_star(state, terms, id, parts);
        s.as_written_only = true;
        return parts.size() == 1 ? parts[0] : state.graph.place(add_call(state.graph, "tuple", {}, parts), key.span);
    }
    if (key.kind != expr_kind::list && key.kind != expr_kind::modifier) return as_key(state, terms.bind(id), s);
    for (const expr_id part : state.syntax.operands(id)) {
        if (key.kind == expr_kind::list && state.syntax[part].kind == expr_kind::star)
            bind_star(state, terms, part, parts), s.as_written_only = true;
        else
            parts.push(key.kind == expr_kind::list || parts.empty() ? bind_keys(state, terms, part, s)
                                                                    : terms.bind(part));
    }
    if (state.here().typed && !state.problem.failed) {
        fit_bound_to_key(state.graph, key.name, parts);
        check_step(state.graph, key.name, parts, state.problem);
    }
    return add_like(state.graph, key, parts);
}

constexpr expr_id unaggregated_outputs(binding_state& state, const node& s) {
    list<expr_id> keys;
    const auto collect = [&](const auto& self, expr_id id) -> void {
        const expr& e = state.graph[id];
        if (!e.uses(has::aggregate | has::window)) {
            if (e.uses(has::column)) keys.push(id);
        } else if (e.callee->kind != function_kind::aggregate) {
            for (const expr_id operand : state.graph.operands(id)) self(self, operand);
        }
    };
    for (int i = 0; i < output_count(state, s); ++i) collect(collect, output_of(state, s, i));
    return state.graph.place(state.graph.add_list(keys), s.span);
}

}  // namespace pushdown::detail::binding
