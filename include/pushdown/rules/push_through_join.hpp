#pragma once

#include "pushdown/analysis/join_facts.hpp"
#include "pushdown/rules/push_through_projection.hpp"

namespace pushdown::detail {

/// Whether each result row holds one whole row of this side, and no row's fate depends on that side's other rows.
constexpr bool side_is_independent(const node& j, bool is_left) {
    switch (j.join) {
    case join_kind::cross: return true;
    case join_kind::inner: return j.strict == strictness::all || (j.strict == strictness::asof && is_left);
    case join_kind::left: return is_left;
    case join_kind::right: return !is_left;
    case join_kind::full:
    case join_kind::paste: return false;
    }
    return false;
}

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
        const auto all_under = [&](node_id side) {
            return all_columns(graph, at.condition,
                               [&](const expr& used) { return lies_under(graph, side, used.node); });
        };
        const bool is_left = all_under(j.input);
        // USING may convert a side's column, so a condition on that would see another type inside.
        if ((!is_left && !all_under(j.right)) || !side_is_independent(j, is_left) || j.columns.count > 0) return {};
        from = is_left ? j.input : j.right;
    }
    const node& source = graph.nodes[from];
    if (source.kind != node_kind::subquery || source.open || !source.sample.empty()) return {};
    return move_inside(graph, source.input, at.condition);
}

}  // namespace pushdown::detail
