#pragma once

#include "pushdown/plan/reach.hpp"

/// A search is a subquery that a rule has added. It is final: no rule looks into it again, so several conditions may
/// share one. Its text alone must tell that, to a second rewrite.
namespace pushdown::detail {

inline constexpr text search_stem = "_key";

/// Settings that rules switch off, and that change no other part of a query.
inline constexpr text drops_empty_aggregation = "empty_result_for_aggregation_by_empty_set";
inline constexpr text buffers_in_order = "read_in_order_use_buffering";

constexpr bool is_search(const plan_view& graph, node_id query) {
    const node& s = graph.nodes[query];
    if (s.kind != node_kind::select || s.columns.count != 1) return false;
    const named_column& output = graph.columns[s.columns.first];
    return output.name.starts_with(search_stem) && graph[output.value].name != output.name;
}

/// A list of settings with one more.
constexpr expr_id with_setting(plan& graph, expr_id settings, const text& name, expr_id value) {
    list<expr_id> all;
    all.append(graph.operands(settings));
    all.push(graph.add({.kind = expr_kind::binding, .name = name}, value));
    return graph.add_list(all);
}

constexpr void add_setting(plan& graph, node_id query, const text& name, expr_id value) {
    const expr_id settings = with_setting(graph, graph.nodes[query].clauses().settings, name, value);
    graph.edit(query).edit_clauses().settings = settings;
}

constexpr bool has_setting(const plan_view& graph, node_id query, const text& name) {
    for (const expr_id item : graph.operands(graph.nodes[query].clauses().settings))
        if (graph[item].name == name) return true;
    return false;
}

}  // namespace pushdown::detail
