#pragma once

#include "pushdown/rules/gain/search_writer.hpp"
#include "pushdown/rules/gain/step_crossing.hpp"

namespace pushdown::detail {

/// The condition without which a row adds nothing to an aggregate, or `no_expr`.
constexpr expr_id condition_of_aggregate(const plan_view& graph, expr_id call) {
    const expr& e = graph[call];
    if (e.operands.count == 0) return no_expr;
    const expr_id last = graph.operand(call, e.operands.count - 1);
    if (last_combinator_of(e.name) == "If") return last;
    if (e.role == op::sum && is_boolean(graph[last]) && e.result.is_known() && !e.result.nullable) return last;
    if (e.operands.count != 1 || graph[last].role != op::if_ || graph[last].operands.count != 3) return no_expr;
    const expr& otherwise = graph[graph.operand(last, 2)];
    // Those that heed NULL, such as `anyRespectNulls`, are not described.
    const bool skips_null =
        find_listed(last_combinator_of(e.name) == "Distinct" ? e.name.first(e.name.size - 8) : e.name).is_described;
    // A sum of zeros is 0, and that of no Nullable values is NULL.
    const bool adds_zero = e.role == op::sum && is_false(otherwise) && e.result.is_known() && !e.result.nullable;
    return (skips_null && otherwise.result.is(type_family::nothing)) || adds_zero ? graph.operand(last, 0) : no_expr;
}

///     SELECT sumIf(cents, day >= '2026-06-08'), sumIf(cents, day = '2026-06-01') FROM takings
///     SELECT ... FROM takings WHERE day >= '2026-06-08' OR day = '2026-06-01'
///
/// A row that passes none of the conditions changes no aggregate. With GROUP BY it may be all that makes its group.
/// And two settings tell an aggregation of no rows from one of rows that all fail.
template <>
constexpr candidates propose<"filter_by_aggregates">(step_crossing& at) {
    plan& graph = at.c.graph;
    if (at.crossed.kind != step_kind::aggregate || !at.keys().empty() || !at.c.scope.leeway.may_vary ||
        (at.s.clauses().traits & (has::unknown_function | has::subquery)) != 0)
        return {};
    list<expr_id> conditions;
    for (const expr_id call : at.used_terms(has::aggregate)) {
        const expr_id condition = condition_of_aggregate(graph, call);
        if (condition == no_expr || !graph[condition].result.is_integer() || !is_repeatable(graph[condition]) ||
            graph[condition].is_constant() || graph[condition].size > rewrite_context::most_terms)
            return {};
        conditions.push(condition);
    }
    if (conditions.empty() || conditions.size() > rewrite_context::most_predicates) return {};
    const expr_id origin = conditions[0];
    for (const text& name : {drops_empty_aggregation, text{"aggregate_functions_null_for_empty"}})
        conditions.push(add_predicate(graph, "notEquals",
                                      add_call_of(graph, "getSetting", types::uint8, graph.add_string(name)),
                                      graph.add_integer(0)));
    return {1, {action::imply, {joined(graph, op::or_, conditions), origin}}};
}

}  // namespace pushdown::detail
