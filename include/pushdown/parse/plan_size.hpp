#pragma once

#include "pushdown/plan/relation.hpp"
#include "pushdown/plan/traversal.hpp"
#include "pushdown/support/failure.hpp"

namespace pushdown::detail {

/// Sets a node's size and depth, views included, from those of the nodes below it. A plan beyond the limits is refused.
/// Its expressions are searched only if the plan `has_subqueries` in any.
constexpr void measure(const plan_view& graph, node& added, bool has_subqueries, failure& problem) {
    added.size = added.depth = 1;
    const auto include = [&added](const node& below) {
        added.size += below.size;
        if (added.depth <= below.depth) added.depth = below.depth + 1;
        if (added.size > limits::plan_size) added.size = limits::plan_size + 1;
    };
    const auto include_subqueries = [&](expr_id id) {
        for_each_term(graph, id, has::subquery, [&](expr_id term) {
            if (graph[term].kind == expr_kind::subquery) include(graph.nodes[graph[term].node]);
        });
    };
    if (added.input != no_node) include(graph.nodes[added.input]);
    if (added.right != no_node) include(graph.nodes[added.right]);
    if (added.table().resolved && added.table().source->is_view())
        include(added.table().source->body.nodes[added.table().source->root]);
    if (added.table().resolved)
        for (const node_id target : added.table().source->targets) include(added.table().source->body.nodes[target]);
    if (has_subqueries && !problem.failed) {
        for_each_clause(added, include_subqueries);
        for (const named_column& column : graph.columns_in(added.columns)) include_subqueries(column.value);
    }
    if (added.size > limits::plan_size)
        problem.report(added.span.begin, "with its views expanded, the query has more than ", limits::plan_size,
                       " SELECTs, joins and reads");
    if (added.depth > limits::plan_depth)
        problem.report(added.span.begin, "with its views expanded, the query is more than ", limits::plan_depth,
                       " SELECTs, joins and reads deep");
}

}  // namespace pushdown::detail
