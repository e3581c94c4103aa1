#pragma once

#include "pushdown/rules/gain/context.hpp"

namespace pushdown::detail {

/// A column followed down to a table, through SELECTs that only filter and rename it.
struct traced_column {
    node_id read = no_node;
    node_id select = no_node;
    expr_id column = no_expr;

    constexpr explicit operator bool() const { return read != no_node; }
};

constexpr traced_column trace_column(rewrite_context& c, expr_id column, node_id select) {
    plan& graph = c.graph;
    const int index = graph[column].index;
    if (graph[column].kind != expr_kind::column || index == none) return {};
    const node source = graph.nodes[graph[column].node];
    if (source.kind == node_kind::read) return {graph[column].node, select, column};
    if (source.kind != node_kind::subquery) return {};
    const node s = graph.nodes[source.input];
    const auto is_barrier = [](const step& one) {
        return facts_of(one.kind).admits != crossing::all && one.kind != step_kind::unfold;
    };
    if (s.kind != node_kind::select || s.input == no_node || any_step(graph, s, is_barrier)) return {};
    const expr_id value = value_of_column(graph, s, index);
    if (graph[value].node != s.input) return {};
    return trace_column(c, value, source.input);
}

}  // namespace pushdown::detail
