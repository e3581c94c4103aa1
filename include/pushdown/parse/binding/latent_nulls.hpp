#pragma once

#include "pushdown/parse/source_lookup.hpp"
#include "pushdown/plan/relation.hpp"
#include "pushdown/plan/traversal.hpp"

/// What is NULL only under `join_use_nulls`, `group_by_use_nulls` or `cast_keep_nullable`. A session may have those on
/// without the query saying so.
namespace pushdown::detail::binding {

constexpr bool has_latent_nulls(const plan_view& graph, const node& select, expr_id term);

/// Of a column of a source or a query.
constexpr bool has_latent_nulls(const plan_view& graph, node_id id, int column) {
    if (id == no_node || column == none) return false;
    const node& n = graph.nodes[id];
    if (n.table().resolved) return has_latent_nulls(n.table().source->body, n.table().source->root, column);
    if (n.kind == node_kind::subquery || n.passes_input) return has_latent_nulls(graph, n.input, column);
    if (n.kind == node_kind::set_operation) {
        for (const expr_id branch : graph.operands(n.arguments))
            if (has_latent_nulls(graph, graph[branch].node, column)) return true;
        return false;
    }
    const expr_id value = column < n.columns.count ? graph.columns_in(n.columns)[column].value : no_expr;
    if (value == no_expr) return false;
    if (n.kind == node_kind::select) return has_latent_nulls(graph, n, value);
    return !all_columns(graph, value,
                        [&](const expr& used) { return !has_latent_nulls(graph, used.node, used.index); });
}

constexpr bool has_latent_nulls(const plan_view& graph, const node& select, expr_id term) {
    return any_term(graph, term, has::column, [&](expr_id id) {
        const expr& e = graph[id];
        if (e.role == op::cast && graph[graph.operand(id, 0)].result.is_nullable()) return true;
        return e.kind == expr_kind::column &&
               (select.clauses().groups != grouping::plain || is_padded_by_join(graph, select.input, e.node) ||
                has_latent_nulls(graph, e.node, e.index));
    });
}

}  // namespace pushdown::detail::binding
