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
                   keeps_groups_whole(graph, s, inside)
               ? inside
               : no_expr;
}

constexpr expr_id node::* filter_clause_of(const node& s) { return s.aggregates ? &node::having : &node::where; }

/// A filter that came from a view stays one, so that no contract takes it for the caller's.
constexpr expr_id with_origin_of(plan& graph, expr_id written, expr_id term) {
    if (!graph[written].uses(has::view_origin)) return term;
    expr marked = graph[term];
    marked.traits |= has::view_origin;
    return graph.add(marked);
}

///     SELECT * FROM (SELECT lower(t) AS kind FROM e) WHERE kind = 'a'
///     SELECT * FROM (SELECT lower(t) AS kind FROM e WHERE lower(t) = 'a')
///
/// A projection maps each row to one row, so testing the result is testing its definition. That fails for
/// `rand() AS r`, which would be drawn twice, and beside `rowNumberInAllBlocks()` or a window, which see other rows.
inline constexpr built_in_rule push_through_projection{
    rule_id::push_through_projection, [](site& at) {
        const node_id inner = query_below(at);
        const expr_id inside = inner == no_node ? no_expr : condition_inside(at.graph, inner, at.condition);
        if (inside != no_expr)
            at.move_to(inner, filter_clause_of(at.graph.nodes[inner]), with_origin_of(at.graph, at.condition, inside));
    }};

}  // namespace pushdown::detail
