#pragma once

#include "pushdown/rules/stop_at_limit.hpp"

namespace pushdown::detail {

/// Whether dropping the rows that fail the condition leaves the SELECT's windows and LIMIT BY groups whole.
constexpr bool keeps_groups_whole(const plan_view& graph, const node& s, expr_id condition) {
    bool whole = s.limit_by == no_expr || decided_by(graph, condition, graph.operands(s.limit_by));
    const auto check = [&](expr_id holder) {
        for_each_term(graph, holder, has::window, [&](expr_id id) {
            if (graph[id].kind == expr_kind::window)
                whole = whole && decided_by(graph, condition, graph.operands(graph.operand(id, 1)));
        });
    };
    for (const named_column& output : graph.columns_in(s.columns)) check(output.value);
    for (const expr_id holder : {s.qualify, s.order_by, s.limit_by}) check(holder);
    return whole;
}

/// Whether a SELECT makes each row of its result without regard to the rows that a filter below it would drop, or
/// else of a group that `keeps_groups_whole` can ask about.
constexpr bool admits_filters(const plan_view& graph, const node& s) {
    return s.kind == node_kind::select && s.input != no_node && !counts_or_adds_rows(graph, s) && !s.with_totals &&
           s.groups == grouping::plain && (s.traits & has::state) == 0 &&
           (s.where == no_expr || !graph[s.where].uses(has::state));
}

/// A condition on a SELECT's result, as one of that SELECT's own; or `no_expr` if it may not go in.
constexpr expr_id condition_inside(plan& graph, node_id select, expr_id condition) {
    const node& s = graph.nodes[select];
    if (!admits_filters(graph, s) || !settings_leave_alone(graph, s, condition) || !is_movable(graph, condition))
        return no_expr;
    const expr_id inside = replace_columns(graph, condition, [&](expr_id use) {
        const int index = graph[use].index;
        return s.passes_input ? graph.add_column_use(s.input, index, columns_of(graph, s.input)[index])
                              : graph.columns[s.columns.first + index].value;
    });
    const bool modest = graph[inside].size <= graph[condition].size + 1000 && graph[inside].height <= limits::nesting;
    // In HAVING an aggregate gains nothing, and two bounds on a function of one make the engine fail.
    return modest && !graph[inside].uses(has::aggregate) && is_movable(graph, inside) &&
                   is_stored_as_declared(graph, inside) && keeps_groups_whole(graph, s, inside)
               ? inside
               : no_expr;
}

/// The candidate that moves a condition on a SELECT's result into it, if it may go.
constexpr candidates move_inside(plan& graph, node_id select, expr_id condition) {
    const expr_id inside = condition_inside(graph, select, condition);
    return move_to(select, graph.nodes[select].aggregates ? &node::having : &node::where, inside);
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
