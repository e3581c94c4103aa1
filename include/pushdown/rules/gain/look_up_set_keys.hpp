#pragma once

#include "pushdown/rules/gain/look_up_join_keys.hpp"

namespace pushdown::detail {

/// A subquery of a SELECT's expressions, and what holds of the rows that count in that SELECT's FROM.
struct subquery_crossing {
    rewrite_context& c;
    node_id select = no_node;
    expr_id subquery = no_expr;
    const requirement& rows;
};

/// The conjunct of WHERE that tests by this subquery, if it is all that uses that; or `no_expr`.
constexpr expr_id sole_membership(const subquery_crossing& at) {
    const plan_view& graph = at.c.graph;
    const node& s = graph.nodes[at.select];
    const auto is_set = [&](expr_id id) {
        return graph[id].kind == expr_kind::subquery && graph[id].node == graph[at.subquery].node;
    };
    int uses = 0;
    for_each_expression(graph, s, [&](expr_id holder) {
        for_each_term(graph, holder, has::subquery, [&](expr_id id) { uses += int{is_set(id)}; });
    });
    // NOT IN would let rows through that another conjunct drops, and it may be what keeps that one from throwing.
    for (const expr_id conjunct : conjuncts_of(graph, s.clauses().where))
        if (const op role = graph[conjunct].role; role == op::in || (role == op::not_in && !at.c.scope.may_throw))
            if (uses == 1 && is_set(graph.operand(conjunct, 1))) return conjunct;
    return no_expr;
}

///     WHERE owner = 'o7' AND (id, v) IN (SELECT id, max(v) FROM t GROUP BY id)
///     WHERE owner = 'o7' AND (id, v) IN (SELECT id, max(v) FROM t WHERE (the ids that have had that owner) GROUP BY
///     id)
///
/// A member of the set counts only if a row that passes the other conjuncts asks for it. Whole groups are kept:
/// `WHERE owner = 'o7'` inside would make an old version the newest. Under `transform_null_in`, NULL is a member too.
template <>
constexpr candidates propose<"look_up_set_keys">(subquery_crossing& at) {
    plan& graph = at.c.graph;
    const expr_id membership = at.c.scope.remote_reads > 0 || at.rows.rows.empty() ? no_expr : sole_membership(at);
    if (membership == no_expr) return {};
    const node_id set = graph[at.subquery].node;
    const expr_id subject = graph.operand(membership, 0);
    const range_of<named_column> columns = columns_of(graph, set);
    const range_of<expr_id> tested = graph[subject].role == op::tuple ? graph.operands(subject) : range_of{&subject, 1};
    list<expr_id> values;
    list<expr_id> members;
    for (int i = 0; tested.size == columns.size && i < tested.size; ++i) {
        const expr& value = graph[tested[i]];
        if (value.result.nullable || value.is_constant() || !is_repeatable(value) || value.uses(has::array_join) ||
            !match_exactly(value.result, columns[i].result) || value.result.bare() != columns[i].result.bare())
            continue;
        values.push(tested[i]);
        members.push(graph.add_column_use(set, i, columns[i]));
    }
    if (values.empty()) return {};
    return implying(
        key_tracer{at.c, values}.seek(members, graph.nodes[at.select].input, at.select, at.rows, membership));
}

template <>
constexpr candidates propose<"look_up_set_keys">(filtered_read& at) {
    return look_up_sought(at, "look_up_set_keys");
}

}  // namespace pushdown::detail
