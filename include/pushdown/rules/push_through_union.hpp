#pragma once

#include "pushdown/rules/push_through_projection.hpp"

namespace pushdown::detail {

///     SELECT * FROM (SELECT a FROM x UNION ALL SELECT b FROM y) WHERE a = 1
///     SELECT * FROM (SELECT a FROM x WHERE a = 1 UNION ALL SELECT b FROM y WHERE b = 1)
///
/// Each row comes from one branch, unchanged as long as the branch has the union's types. If it has not, the condition
/// would see another value: `toString(a)` of a Date that the union widens to a DateTime, for one.
inline constexpr built_in_rule push_through_union{
    rule_id::push_through_union, [](site& at) {
        plan& graph = at.graph;
        const node_id inner = query_below(at);
        if (inner == no_node || !graph.nodes[inner].name.starts_with("UNION") ||
            graph.nodes[inner].settings != no_expr || graph[at.condition].uses(has::subquery))
            return;
        const range_of<expr_id> branches = graph.operands(graph.nodes[inner].arguments);
        list<expr_id> copies;
        for (const expr_id branch : branches) {
            const range_of<named_column> own = columns_of(graph, graph[branch].node);
            const bool same_types = all_columns(graph, at.condition, [&](const expr& used) {
                return used.result.is_known() && own[used.index].result == used.result;
            });
            copies.push(same_types && !at.active.join_use_nulls
                            ? condition_inside(graph, graph[branch].node, at.condition)
                            : no_expr);
        }
        if (copies.contains(no_expr)) return;
        for (int i = 0; i < branches.size; ++i) {
            const node_id branch = graph[branches[i]].node;
            at.move_to(branch, filter_clause_of(graph.nodes[branch]), with_origin_of(graph, at.condition, copies[i]));
        }
    }};

}  // namespace pushdown::detail
