#pragma once

#include "pushdown/rules/gain/add_preimage.hpp"
#include "pushdown/rules/gain/step_crossing.hpp"

namespace pushdown::detail {

/// An aggregate that returns a value of one row of its group.
struct pick {
    expr_id value = no_expr;
    expr_id by = no_expr;  ///< What chooses the row, if something does.
    bool greatest = false;
};

/// A Variant, a Dynamic or a JSON value can be NULL without being Nullable.
constexpr bool holds_no_null(const type& t) {
    return has_exact_equality(t) || t.is(type_family::floating) || t.is_array() || t.is(type_family::map) ||
           t.is(type_family::tuple);
}

/// NULLs are skipped, so with them the row need not be the one that `by` says.
constexpr pick pick_in(const plan_view& graph, expr_id call) {
    const range_of<expr_id> arguments = graph.operands(call);
    const expr& e = graph[call];
    if (e.role != op::pick && e.role != op::pick_by) return {};
    for (const expr_id argument : arguments)
        if (const type& t = graph[argument].result; t.nullable || !holds_no_null(t)) return {};
    if (e.callee->picks == extreme::neither) return {arguments[0]};
    return {arguments[0], arguments[arguments.size - 1], e.callee->picks == extreme::greatest};
}

///     SELECT * FROM (SELECT loan, max(day) AS last, argMax(debt, day) FROM e GROUP BY loan) WHERE last >= '2026-07-01'
///     ... FROM e WHERE day >= '2026-07-01' GROUP BY loan ...
///
/// A group that passes keeps its newest row, which is all that these aggregates look at; any other group still fails,
/// or vanishes. With `count()` beside them it would be wrong, and so would an upper bound.
///
/// `aggregates` are all that the query uses. Gives the bound that a predicate puts on the rows, or `no_expr`.
constexpr expr_id bound_latest_state(rewrite_context& c, expr_id condition, const list<expr_id>& aggregates) {
    const plan_view& graph = c.graph;
    expr_id newest = no_expr;
    const pick first = aggregates.empty() ? pick{} : pick_in(graph, aggregates[0]);
    for (const expr_id call : aggregates) {
        const pick own = pick_in(graph, call);
        if (own.by == no_expr || first.by == no_expr || own.greatest != first.greatest ||
            !same(graph, own.by, first.by))
            return no_expr;
        if (graph[call].operands.count == 1) newest = call;
    }
    return newest == no_expr ? no_expr : one_sided_bound(c, condition, newest, first.greatest, first.by);
}

template <>
constexpr candidates propose<"bound_latest_state">(step_crossing& at) {
    // A function that is not in the table may be an aggregate.
    if (at.crossed.kind != step_kind::aggregate ||
        (at.s.clauses().traits & (has::unknown_function | has::subquery)) != 0)
        return {};
    predicates bounds;
    for (const predicate& n : at.above)
        if (at.c.graph[n.term].uses(has::aggregate))
            at.c.pass(bounds, n, bound_latest_state(at.c, n.term, at.used_terms(has::aggregate)));
    return implying(bounds);
}

}  // namespace pushdown::detail
