#pragma once

#include "pushdown/plan/plan.hpp"

namespace pushdown::detail {

/// The one operand of a call that is not constant, or `no_expr`.
constexpr expr_id sole_variable(const plan_view& graph, expr_id call) {
    expr_id found = no_expr;
    for (const expr_id operand : graph.operands(call)) {
        if (graph.exprs[operand].is_constant()) continue;
        if (found != no_expr) return no_expr;
        found = operand;
    }
    return found;
}

constexpr monotonicity monotonicity_to_number(const type& from, const type& to) {
    if (from.base == types::uuid.base) return to.bytes == 16 ? monotonicity::declared : monotonicity::none;
    if (to.base == types::boolean.base)
        return from.nullable || from.bytes == 1 ? monotonicity::unknown : monotonicity::none;
    if (from.nullable || from.is_string() || (from.is(type_family::datetime) && from.bytes == 8))
        return monotonicity::declared;
    const bool widens = to.family == type_family::floating || to.bytes > from.bytes ||
                        (to.bytes == from.bytes && to.family == from.family) ||
                        (from.is_temporal() && to.bytes >= from.bytes);
    return widens && from.is_known() ? monotonicity::always : monotonicity::piecewise;
}

constexpr monotonicity conversion_monotonicity(const type& from, const type& to, bool by_cast) {
    if (to.is(type_family::string)) {
        if (from.is_array()) return monotonicity::none;
        if (from.is_string() || (from.is_temporal() && from.bytes < 8)) return monotonicity::always;
        return from.is_integer() ? monotonicity::piecewise : monotonicity::declared;
    }
    if (to.is_temporal()) {
        if (from.is_string()) return monotonicity::declared;
        return from.is(type_family::date) && to.bare().base.starts_with("DateTime") && to.bytes == 4 && !by_cast
                   ? monotonicity::none
                   : monotonicity::always;
    }
    return to.is_integer() || to.is(type_family::floating) ? monotonicity_to_number(from, to) : monotonicity::none;
}

/// How the engine's index analysis sees a call of at most two operands, in the one that is not constant.
constexpr monotonicity engine_monotonicity(const plan_view& graph, expr_id call, expr_id variable) {
    const expr& e = graph[call];
    const type& from = graph[variable].result;
    if (e.role == op::cast || e.role == op::convert) return conversion_monotonicity(from, e.result, e.role == op::cast);
    if (e.role == op::divide && from.is(type_family::decimal)) return monotonicity::none;
    if (e.role == op::multiply && from.is(type_family::floating)) return monotonicity::declared;
    if (e.role == op::if_null && variable != graph.operand(call, 0)) return monotonicity::none;
    if ((e.role == op::divide || e.role == op::int_div) && variable != graph.operand(call, 0))
        return monotonicity::piecewise;
    return e.callee->to_engine;
}

/// Whether the engine turns a range on the variable into a range on this call, when the call is part of a key.
constexpr bool maps_ranges(const plan_view& graph, expr_id call, expr_id variable) {
    const expr& e = graph[call];
    if ((e.role == op::int_div || e.role == op::divide) && variable != graph.operand(call, 0)) return false;
    if (e.result.is_temporal() && graph[variable].result.is_number()) return false;
    if (e.role == op::convert && e.result.is_string()) return false;
    return (e.callee->maps_ranges || e.role == op::cast) && e.operands.count <= 2 &&
           engine_monotonicity(graph, call, variable) == monotonicity::always;
}

/// `toUnixTimestamp`, which unlike other conversions does not keep the number of a Date.
constexpr bool counts_seconds(const expr& conversion) { return conversion.callee->length.seconds == 1; }

/// The same of a time. It throws where other conversions wrap around, so no table holds such a time in its key.
constexpr bool is_in_seconds(const plan_view& graph, expr_id call) {
    return graph[call].role == op::convert && counts_seconds(graph[call]) && graph[call].operands.count == 1 &&
           graph[graph.operand(call, 0)].result.is(type_family::datetime);
}

/// Whether that is also true of every value. Days go on after a DateTime's seconds have run out.
constexpr bool keeps_order(const plan_view& graph, expr_id call, expr_id variable) {
    const expr& e = graph[call];
    const type& from = graph[variable].result;
    if (from.is(type_family::date) && e.result.is(type_family::datetime)) return false;
    const bool holds_all = e.result.is_integer()
                               ? e.result.bytes <= 8 && from.is_temporal() && highest_of(e.result) >= highest_of(from)
                               : e.result.is(type_family::datetime);
    const bool keeps_count = e.role == op::convert && from.is_temporal() && holds_all &&
                             (from.is(type_family::datetime) || !counts_seconds(e));
    return maps_ranges(graph, call, variable) && e.result.is_known() &&
           (e.callee->in_truth == monotonicity::always || keeps_count);
}

}  // namespace pushdown::detail
