#pragma once

#include "pushdown/rules/gain/scan.hpp"
#include "pushdown/rules/gain/traced_column.hpp"

namespace pushdown::detail {

/// Whether a column of a SELECT's one source is the first key element of a table, and is not bounded already. The
/// engine hands such a bound on to a correlated subquery, but not to an IN.
constexpr bool leads_an_open_key(rewrite_context& c, expr_id column, node_id select) {
    const traced_column traced = trace_column(c, column, select);
    if (!traced) return false;
    scan read{c, traced.read, traced.select};
    return read && read.is_local() && !read.assumes_near_dates() && (read.bounded_keys() & key_bit(0)) == 0 &&
           place_among(c.graph, read.over_own_row(traced.column), read.table().body, primary_key_of(read.table())) == 0;
}

/// The conjunct as an IN, or `no_expr`.
constexpr expr_id as_membership(rewrite_context& c, expr_id conjunct, node_id select) {
    plan& graph = c.graph;
    if (graph[conjunct].role != op::exists || !graph[conjunct].uses(has::correlation)) return no_expr;
    node s = graph.nodes[graph[graph.operand(conjunct, 0)].node];
    const bool is_plain = s.kind == node_kind::select && s.input != no_node &&
                          graph.nodes[s.input].kind == node_kind::read && graph.nodes[s.input].arguments == no_expr &&
                          !s.clauses().aggregates && s.clauses().traits == (s.clauses().traits & has::column) &&
                          s.clauses().where != no_expr && is_repeatable(graph[s.clauses().where]) &&
                          !graph[s.clauses().where].uses(has::array_join) && never_throws(graph, s.clauses().where);
    int clauses = 0;
    for_each_clause(s, [&clauses](expr_id /*clause*/) { ++clauses; });
    if (!is_plain || clauses > 1) return no_expr;
    const auto is_inner = [&](expr_id id) {
        return all_columns(graph, id, [&](const expr& used) { return used.node == s.input; });
    };
    list<expr_id> own;
    list<expr_id> links;
    for (const expr_id part : conjuncts_of(graph, s.clauses().where)) (is_inner(part) ? own : links).push(part);
    if (links.size() != 1 || graph[links[0]].role != op::equals) return no_expr;
    const int inner_at = is_inner(graph.operand(links[0], 0)) ? 0 : 1;
    const expr_id inner = graph.operand(links[0], inner_at);
    const expr_id outer = graph.operand(links[0], 1 - inner_at);
    const type& key = graph[outer].result;
    if (!is_inner(inner) || graph[outer].node != graph.nodes[select].input || !has_exact_equality(key) ||
        key.bare() != graph[inner].result.bare() || !leads_an_open_key(c, outer, select))
        return no_expr;

    const named_column output{
        .name = graph[inner].name, .result = graph[inner].result, .value = inner, .named_by_engine = true};
    s.columns = graph.add_columns({&output, 1});
    s.passes_input = false;
    s.edit_clauses().where = add_connective(graph, op::and_, own);
    const expr_id set = graph.add(
        {.kind = expr_kind::subquery, .traits = has::subquery, .node = graph.add(s), .result = graph[inner].result});
    return add_predicate(graph, "in",
                         graph.add_column_use(graph[outer].node, graph[outer].index, {graph[outer].name, key}), set);
}

///     WHERE EXISTS (SELECT 1 FROM claim WHERE claim.parcel = scan.parcel AND amount > 10)
///     WHERE parcel IN (SELECT parcel FROM claim WHERE amount > 10)
///
/// Both keep the rows whose key the subquery has, and the engine can prune by the second. Only as a whole conjunct:
/// for a NULL key the first is false and the second NULL, which NOT would tell apart.
template <>
constexpr candidates propose<"decorrelate_exists">(whole_select& at) {
    rewrite_context& c = at.c;
    const expr_id written = c.graph.nodes[at.id].clauses().where;
    candidates memberships;
    if (written == no_expr || !c.graph[written].uses(has::correlation)) return memberships;
    const list<expr_id> separable = separable_conjuncts(c.graph, written, c.scope.may_throw);
    for (const expr_id conjunct : conjuncts_of(c.graph, written)) {
        const expr_id membership = as_membership(c, conjunct, at.id);
        if (membership != no_expr && (!c.graph[membership].result.nullable || separable.contains(conjunct)))
            memberships.push({action::replace, {membership, conjunct}, at.id});
    }
    return memberships;
}

}  // namespace pushdown::detail
