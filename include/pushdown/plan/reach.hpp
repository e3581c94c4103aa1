#pragma once

#include "pushdown/plan/relation.hpp"
#include "pushdown/plan/traversal.hpp"

/// Walks over the nodes of a query, and over all that it reads.
namespace pushdown::detail {

constexpr void for_each_expression(const plan_view& graph, const node& n, const auto& visit) {
    for (const named_column& column : graph.columns_in(n.columns))
        if (column.value != no_expr) visit(column.value);
    for_each_clause(n, visit);
}

/// The terms of a node that are subqueries, one for each query. Those of a set operation are its branches.
constexpr list<expr_id> subqueries_of(const plan_view& graph, const node& n) {
    list<expr_id> found;
    if (n.kind == node_kind::set_operation) return found.append(graph.operands(n.arguments)), found;
    list<node_id> queries;
    for_each_expression(graph, n, [&](expr_id holder) {
        for_each_term(graph, holder, has::subquery, [&](expr_id term) {
            if (graph[term].kind != expr_kind::subquery || queries.contains(graph[term].node)) return;
            queries.push(graph[term].node);
            found.push(term);
        });
    });
    return found;
}

/// Whether `test(id)` holds for a node of the query or of its subqueries. Views are not entered.
constexpr bool any_node(const plan_view& graph, node_id id, const auto& test) {
    if (id == no_node) return false;
    if (test(id) || any_node(graph, graph.nodes[id].input, test) || any_node(graph, graph.nodes[id].right, test))
        return true;
    for (const expr_id term : subqueries_of(graph, graph.nodes[id]))
        if (any_node(graph, graph[term].node, test)) return true;
    return false;
}

constexpr void for_each_node(const plan_view& graph, node_id id, const auto& visit) {
    any_node(graph, id, [&](node_id at) { return visit(at), false; });
}

/// Whether a view's own query reads a Distributed table.
constexpr bool reads_distributed(const relation& view) {
    return any_node(view.body, view.root, [&](node_id id) {
        const table_details& read = view.body.nodes[id].table();
        return read.resolved && read.source->kind == relation_kind::distributed;
    });
}

/// Whether `test` holds for a parameter in the term or in its subqueries.
constexpr bool any_parameter(const plan_view& graph, expr_id term, const auto& test) {
    const auto is_such = [&](expr_id id) { return graph[id].kind == expr_kind::parameter && test(graph[id]); };
    const auto has_such = [&](node_id id) {
        bool found = false;
        for_each_expression(graph, graph.nodes[id],
                            [&](expr_id holder) { found = found || any_term(graph, holder, has::parameter, is_such); });
        return found;
    };
    return any_term(graph, term, has::parameter | has::subquery, [&](expr_id id) {
        return is_such(id) || (graph[id].kind == expr_kind::subquery && any_node(graph, graph[id].node, has_such));
    });
}

}  // namespace pushdown::detail
