#pragma once

#include "pushdown/print/expression_printer.hpp"
#include "pushdown/rules/gain/implication.hpp"
#include "pushdown/rules/inline_view.hpp"

/// How a filter gets directly over one source of a FROM.
namespace pushdown::detail {

/// Whether the SELECT uses its source in a way that `(SELECT * FROM source)` serves as well.
constexpr bool can_read_through_subquery(const plan_view& graph, node_id select, node_id source) {
    const node& s = graph.nodes[select];
    bool can = s.clauses().prewhere == no_expr;
    // Joined to a Distributed table, a table is read by each shard, and a subquery by one server for all or by each.
    for_each_source(graph, s.input, [&](node_id other) {
        const node& n = graph.nodes[other];
        const bool is_remote = n.kind == node_kind::table_function
                                   ? n.name.starts_with("remote") || n.name.starts_with("cluster")
                                   : is_table(graph, other) && n.table().source->targets.count > 0 &&
                                         outline{*n.table().source}.remote_reads() > 0;
        can = can && (other == source || !is_remote);
    });
    for_each_expression(graph, s, [&](expr_id holder) {
        can =
            can && !graph[holder].uses(has::correlation | has::raw_sql) &&
            !any_term(graph, holder, has::column, [&](expr_id term) { return graph[term].kind == expr_kind::member; });
    });
    return can && (!graph.nodes[source].alias.empty() || has_unique_name(graph, s.input, source));
}

/// Puts a query with a source's columns in its place, under its name.
constexpr void replace_source(plan& graph, node_id place, node_id query) {
    const node source = graph.nodes[place];
    graph.edit(place) = {.kind = node_kind::subquery,
                         .input = query,
                         .alias = source.alias.empty() ? source.name : source.alias,
                         .span = source.span,
                         .passes_input = true,
                         .size = graph.nodes[query].size + 1};
}

/// Makes `(SELECT * FROM source)` of a source, and gives that SELECT.
constexpr node_id wrap_source(plan& graph, node_id place) {
    node moved = graph.nodes[place];
    moved.alias = {};
    const node_id query =
        graph.add({.input = graph.add(moved), .passes_input = true, .size = moved.size + 1, .depth = moved.depth + 1});
    replace_source(graph, place, query);
    return query;
}

/// Conditions are recognised by their text, as that is all that a printed rewrite keeps of them.
constexpr string_buffer spelled(const plan_view& graph, expr_id term) {
    constexpr int most_terms = 10'000;
    string_buffer out;
    if (graph[term].size <= most_terms) out << shown{graph, term, INT32_MAX / 2};
    return out;
}

constexpr bool has_conjunct(const plan_view& graph, expr_id clause, expr_id term) {
    const string_buffer wanted = spelled(graph, term);
    for (const expr_id part : conjuncts_of(graph, clause))
        if (spelled(graph, part).view() == wanted.view()) return true;
    return false;
}

/// Adds a conjunct to a WHERE or a PREWHERE.
constexpr void add_conjunct(plan& graph, node_id select, expr_id select_clauses::* clause, expr_id term,
                            const predicate& served, const rewrite_scope& scope) {
    const expr_id origin = served.origin;
    list<expr_id> parts = separable_conjuncts(graph, graph.nodes[select].clauses().*clause, scope.may_throw);
    for (expr_id& part : parts)
        if (part == origin) part = with_origin_of(graph, part, without_absorbed_branches(graph, part));
    if (!contains_same(graph, parts, term))
        parts.insert(served.leads ? 0 : parts.size(), with_origin_of(graph, origin, term));
    graph.edit(select).edit_clauses().*clause = add_connective(graph, op::and_, parts);
    if (graph[term].uses(has::subquery)) ++graph.edit(select).size;
}

}  // namespace pushdown::detail
