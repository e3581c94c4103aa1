#pragma once

#include "pushdown/analysis/prediction.hpp"
#include "pushdown/plan/reach.hpp"

/// Where the causes of verdicts and warnings were written: in the query, or in the view that is to blame.
namespace pushdown::detail {

constexpr source_span span_of_predicate(const prediction& found, int predicate) {
    return found.terms.exprs[found.written(predicate).term].span;
}

/// The name in a FROM by which a table is read. A table behind a Distributed or a Merge table has none of its own.
constexpr source_span span_of_read(const prediction& found, int at) {
    while (!found.places[at].owner->is_view() && found.places[at].above != none) at = found.places[at].above;
    return found.node_at(at).span;
}

/// The source in the query's own text through which a place is reached.
constexpr source_span span_in_query(const prediction& found, int at) {
    while (!found.places[at].own && found.places[at].above != none) at = found.places[at].above;
    return found.node_at(at).span;
}

/// The innermost term with a trait in the first of a SELECT's expressions that has it, or `no_expr`.
constexpr expr_id term_with(const plan_view& graph, const node& select, unsigned trait) {
    expr_id found = no_expr;
    for_each_expression(graph, select, [&](expr_id holder) {
        if (found == no_expr) for_each_term(graph, holder, trait, [&](expr_id id) { found = id; });
    });
    return found;
}

/// The part of a node that is the barrier, or `no_expr` where that is the node as a whole.
constexpr expr_id barrier_in(const plan_view& graph, const node& n, barrier why) {
    switch (why) {
    case barrier::limit: return n.clauses().limit != no_expr ? n.clauses().limit : n.clauses().offset;
    case barrier::fill: return n.clauses().order_by;
    case barrier::limit_by_of_version:
    case barrier::limit_by: return n.clauses().limit_by;
    case barrier::aggregate:
    case barrier::totals:
    case barrier::subtotals: return n.clauses().group_by;
    case barrier::window_of_version:
    case barrier::window: return term_with(graph, n, has::window);
    case barrier::state: return term_with(graph, n, has::state);
    case barrier::array_join: return term_with(graph, n, has::array_join);
    default: return no_expr;
    }
}

constexpr source_span span_of_stop(const prediction& found, const blocked_predicate& stop) {
    if (stop.why == barrier::constant || stop.why == barrier::correlated || stop.why == barrier::too_large)
        return span_of_predicate(found, stop.predicate);
    const plan_view& graph = found.places[stop.place].owner->body;
    const node& n = found.node_at(stop.place);
    if (!n.span) return {};
    const expr_id part = barrier_in(graph, n, stop.why);
    return part != no_expr && graph[part].span ? graph[part].span : n.span;
}

}  // namespace pushdown::detail
