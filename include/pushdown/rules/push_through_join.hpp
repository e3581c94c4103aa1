#pragma once

#include "pushdown/analysis/join_facts.hpp"
#include "pushdown/rules/push_through_projection.hpp"

namespace pushdown::detail {

///     SELECT * FROM (SELECT * FROM x) AS l LEFT JOIN y ON ... WHERE l.a = 1
///     SELECT * FROM (SELECT * FROM x WHERE a = 1) AS l LEFT JOIN y ON ...
///
/// Not into the padded side: there a filtered-out match would come back as a row of defaults. Nor into a side that
/// ANY or ASOF picks from, as another row would be picked.
template <>
constexpr candidates propose<"push_through_join">(placed_conjunct& at) {
    plan& graph = at.graph;
    node_id from = at.stands_in == clause::where ? at.query().input : no_node;
    if (from == no_node || graph.nodes[from].kind != node_kind::join) return {};
    while (graph.nodes[from].kind == node_kind::join) {
        const node& j = graph.nodes[from];
        const join_side side = has_columns_under(graph, at.condition, graph, j.input) ? left_input : right_input;
        from = top_of(j, side);
        // USING may convert a side's column, so a condition on that would see another type inside.
        if (!has_columns_under(graph, at.condition, graph, from) || !facts_of(j, side).is_independent ||
            j.columns.count > 0)
            return {};
    }
    const node& source = graph.nodes[from];
    if (source.kind != node_kind::subquery || source.open || !source.table().sample.empty()) return {};
    return move_inside(graph, source.input, at.condition);
}

}  // namespace pushdown::detail
