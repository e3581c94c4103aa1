#pragma once

#include "pushdown/rules/gain/imply_from_or.hpp"

namespace pushdown::detail {

/// A subquery of a SELECT's expressions, and what holds of the rows that count in that SELECT's FROM.
struct subquery_crossing {
    rewrite_context& c;
    node_id select = no_node;
    expr_id subquery = no_expr;
    const requirement& rows;
};

/// What a conjunct `(a, b) IN (subquery)` matches, if it is all that uses the subquery. A member of the set then counts
/// only if a row that passes the other conjuncts asks for it.
struct set_match {
    constexpr explicit set_match(const subquery_crossing& at) : conjunct{sole_membership(at)} {
        if (conjunct == no_expr) return;
        plan& graph = at.c.graph;
        const node_id set = graph[at.subquery].node;
        const expr_id subject = graph.operand(conjunct, 0);
        const range_of<named_column> columns = columns_of(graph, set);
        const range_of<expr_id> tested =
            graph[subject].role == op::tuple ? graph.operands(subject) : range_of{&subject, 1};
        for (int i = 0; tested.size == columns.size && i < tested.size; ++i) {
            // Under `transform_null_in`, NULL is a member too.
            const expr& value = graph[tested[i]];
            if (value.result.nullable || value.is_constant() || !is_repeatable(value) || value.uses(has::array_join) ||
                !has_exact_equality(value.result) || value.result.bare() != columns[i].result.bare())
                continue;
            values.push(tested[i]);
            members.push(graph.add_column_use(set, i, columns[i]));
        }
    }

    expr_id conjunct;
    list<expr_id> values;   ///< Over the SELECT's FROM.
    list<expr_id> members;  ///< The subquery's columns that they must equal.

private:
    static constexpr expr_id sole_membership(const subquery_crossing& at) {
        const plan_view& graph = at.c.graph;
        const node& s = graph.nodes[at.select];
        const auto is_set = [&](expr_id id) {
            return graph[id].kind == expr_kind::subquery && graph[id].node == graph[at.subquery].node;
        };
        if (at.rows.rows.empty() || at.c.scope.remote_reads > 0) return no_expr;
        int uses = 0;
        for_each_expression(graph, s, [&](expr_id holder) {
            for_each_term(graph, holder, has::subquery, [&](expr_id id) { uses += int{is_set(id)}; });
        });
        // NOT IN would let rows through that another conjunct drops, and it may be what keeps that one from throwing.
        for (const expr_id one : conjuncts_of(graph, s.clauses().where))
            if (const op role = graph[one].role; role == op::in || (role == op::not_in && !at.c.scope.may_throw))
                if (uses == 1 && is_set(graph.operand(one, 1))) return one;
        return no_expr;
    }
};

///     WHERE id = 7 AND (id, v) IN (SELECT id, max(v) FROM t GROUP BY id)
///     WHERE id = 7 AND (id, v) IN (SELECT id, max(v) FROM t WHERE id = 7 GROUP BY id)
///
/// A member that counts equals such a row's values, so it passes what they pass. `v = 3` stays above the GROUP BY.
template <>
constexpr candidates propose<"copy_into_set">(subquery_crossing& at) {
    plan& graph = at.c.graph;
    const set_match match{at};
    predicates on_values;
    if (!match.values.empty()) pass_by_keys(at.c, on_values, at.rows.rows, match.values);
    for (predicate& n : on_values)
        n.term = copy_expr(graph, n.term, graph, [&](expr_id id) {
            const int place = place_among(graph, id, graph, match.values);
            return place != none ? match.members[place] : graph[id].is_constant() ? id : no_expr;
        });
    return implying(on_values);
}

}  // namespace pushdown::detail
