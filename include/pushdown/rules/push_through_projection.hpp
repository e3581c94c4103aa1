#pragma once

#include "pushdown/rules/guards.hpp"

namespace pushdown::detail {

/// A condition on a SELECT's result, as one of that SELECT's own; or `no_expr` if it may not go in.
constexpr expr_id condition_inside(plan& graph, node_id select, expr_id condition) {
    const node& s = graph.nodes[select];
    if (s.kind != node_kind::select || s.input == no_node || !settings_leave_alone(graph, s, condition) ||
        !is_movable(graph, condition))
        return no_expr;
    const expr_id inside =
        replace_columns(graph, condition, [&](expr_id use) { return value_of_column(graph, s, graph[use].index); });
    // It stops in HAVING, if there is an aggregation.
    const auto is_barrier = [&](const step& one) {
        return one.kind != step_kind::aggregate && !may_cross(graph, s, one, inside);
    };
    const bool modest = graph[inside].size <= graph[condition].size + 1000 && graph[inside].height <= limits::nesting;
    // In HAVING an aggregate gains nothing, and two bounds on a function of one make the engine fail.
    return modest && !graph[inside].uses(has::aggregate) && is_movable(graph, inside) &&
                   is_stored_as_declared(graph, inside) && !any_step(graph, s, is_barrier)
               ? inside
               : no_expr;
}

/// The candidate that moves a condition on a SELECT's result into it, if it may go.
constexpr candidates move_inside(plan& graph, node_id select, expr_id condition) {
    const expr_id inside = condition_inside(graph, select, condition);
    return move_to(select, graph.nodes[select].clauses().aggregates ? &select_clauses::having : &select_clauses::where,
                   inside);
}

///     SELECT * FROM (SELECT lower(t) AS kind FROM e) WHERE kind = 'a'
///     SELECT * FROM (SELECT lower(t) AS kind FROM e WHERE lower(t) = 'a')
///
/// A projection maps each row to one row, so testing the result is testing its definition. That fails for
/// `rand() AS r`, which would be drawn twice, and beside `rowNumberInAllBlocks()` or a window, which see other rows.
template <>
constexpr candidates propose<"push_through_projection">(placed_conjunct& at) {
    const node_id inner = query_below(at);
    if (inner == no_node) return {};
    return move_inside(at.graph, inner, at.condition);
}

}  // namespace pushdown::detail
