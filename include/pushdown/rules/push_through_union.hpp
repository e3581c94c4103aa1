#pragma once

#include "pushdown/rules/push_through_projection.hpp"

namespace pushdown::detail {

///     SELECT * FROM (SELECT a FROM x UNION ALL SELECT b FROM y) WHERE a = 1
///     SELECT * FROM (SELECT a FROM x WHERE a = 1 UNION ALL SELECT b FROM y WHERE b = 1)
///
/// Each row comes from one branch, unchanged as long as the branch has the union's types. If it has not, the condition
/// would see another value: `toString(a)` of a Date that the union widens to a DateTime, for one.
template <>
constexpr candidates propose<"push_through_union">(placed_conjunct& at) {
    plan& graph = at.graph;
    const node_id inner = query_below(at);
    if (inner == no_node || !graph.nodes[inner].name.starts_with("UNION") ||
        graph.nodes[inner].clauses().settings != no_expr || graph[at.condition].uses(has::subquery) ||
        at.active.join_use_nulls)
        return {};
    candidates moves;
    for (const expr_id branch : graph.operands(graph.nodes[inner].arguments)) {
        const range_of<named_column> own = columns_of(graph, graph[branch].node);
        const bool same_types = all_columns(graph, at.condition, [&](const expr& used) {
            return used.result.is_known() && own[used.index].result == used.result;
        });
        if (!same_types) return {};
        const candidates inside = move_inside(graph, graph[branch].node, at.condition);
        if (inside.empty()) return {};
        moves.append(inside);
    }
    return moves;
}

}  // namespace pushdown::detail
