#pragma once

#include "pushdown/ksql/analysis/binder.hpp"

namespace pushdown::ksql::detail {

constexpr void forbid_aggregates(binder& names, expr_id id, const text& place) {
    for_each_term(names.graph, id, has::aggregate, [&](expr_id term) {
        if (is_aggregate(names.graph[term]))
            names.result.refuse(refusal::grouping, names.graph[term].span.begin, "the aggregate `", names.sql(term),
                                "` cannot stand in ", place);
    });
}

/// Refuses an expression unless it has one value for each group.
constexpr void require_grouped(binder& names, expr_id id) {
    const expr& e = names.graph[id];
    if (contains_same(names.graph, names.query.group_by, id)) return;
    if (e.kind == expr_kind::column)
        names.result.refuse(refusal::grouping, e.span ? e.span.begin : names.query.position, '`', names.sql(id),
                            "` is neither grouped nor aggregated; add it to GROUP BY");
    if (is_aggregate(e) && names.query.reads_tables() && !can_retract(operation_of(e)))
        names.result.refuse(refusal::grouping, e.span.begin, '`', e.name,
                            "` cannot take back a row that changes, so it cannot aggregate a table");
    for (const expr_id operand : names.graph.operands(id))
        is_aggregate(e) ? forbid_aggregates(names, operand, "another aggregate") : require_grouped(names, operand);
}

/// Checks the use of aggregates, given the expressions of the SELECT list.
constexpr void check_grouping(binder& names, list<expr_id> results) {
    const statement& query = names.query;
    forbid_aggregates(names, query.where, "WHERE; move the condition to HAVING");
    for (const expr_id key : query.group_by) forbid_aggregates(names, key, "GROUP BY");
    for (const expr_id key : query.partition_by) forbid_aggregates(names, key, "PARTITION BY");

    if (query.having != no_expr) results.push(query.having);
    bool aggregates = false;
    for (const expr_id id : results) aggregates = aggregates || names.graph[id].uses(has::aggregate);
    const bool grouped = !query.group_by.empty();
    if (grouped && !aggregates)
        names.result.refuse(refusal::grouping, names.graph[query.group_by[0]].span.begin,
                            "GROUP BY needs an aggregate, such as `COUNT(*)`, in SELECT or HAVING");
    if (aggregates)
        for (const expr_id id : results) require_grouped(names, id);
    if (!grouped && (aggregates || query.having != no_expr))
        names.result.refuse(refusal::grouping, query.position,
                            "an aggregate or HAVING needs GROUP BY to give the table "
                            "its key; for one group, select and group by `1`");
}

}  // namespace pushdown::ksql::detail
