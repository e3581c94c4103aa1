#pragma once

#include "pushdown/rules/gain/predicate.hpp"

namespace pushdown::detail {

/// Whether a condition on one column is sure to hold for this value of it.
constexpr bool holds_at(plan& graph, expr_id condition, expr_id column, expr_id constant) {
    const expr_id typed = add_cast(graph, constant, graph[column].result.bare());
    return evaluator{graph}(replaced(graph, condition, column, typed)).keeps() == answer::yes;
}

/// Whether a comparison or an IN, of a column with literals, is known to imply a condition.
constexpr bool implies(plan& graph, expr_id atom, expr_id condition) {
    const comparison known = comparison_in(graph, atom);
    const expr_id column = known ? known.subject : graph.operand(atom, 0);
    if (graph[column].kind != expr_kind::column || known.role == op::not_equals) return false;
    if (graph[atom].role == op::in || known.role == op::equals) {
        for (const expr_id constant : known ? range_of<expr_id>{&known.constant, 1} : members_of(graph, atom))
            if (!holds_at(graph, condition, column, constant)) return false;
        return true;
    }
    const auto is_from_below = [](op role) { return role == op::greater || role == op::greater_or_equals; };
    list<expr_id> branches;
    flatten(graph, known ? condition : no_expr, op::or_, branches);
    for (const expr_id branch : branches) {
        const comparison wanted = comparison_in(graph, branch);
        if (wanted.role >= op::less && wanted.role <= op::greater_or_equals && same(graph, wanted.subject, column) &&
            is_from_below(wanted.role) == is_from_below(known.role) && holds_at(graph, branch, column, known.constant))
            return true;
    }
    return false;
}

/// `(a AND b) OR a` is `a`. The engine finds that too, and then wraps the whole WHERE in a cast that no index sees
/// through if `b` can be NULL.
constexpr expr_id without_absorbed_branches(plan& graph, expr_id condition) {
    if (graph[condition].role != op::or_ || !is_deterministic(graph[condition])) return condition;
    list<expr_id> branches;
    flatten(graph, condition, op::or_, branches);
    const int written = branches.size();
    const auto absorbs = [&](expr_id wider, expr_id narrower) {
        const list<expr_id> parts = conjuncts_of(graph, narrower);
        for (const expr_id part : conjuncts_of(graph, wider))
            if (!contains_same(graph, parts, part)) return false;
        return true;
    };
    for (int i = branches.size() - 1; i >= 0; --i) {
        bool absorbed = false;
        for (int other = 0; other < branches.size(); ++other)
            absorbed = absorbed || (other != i && absorbs(branches[other], branches[i]));
        if (absorbed) branches.erase(i);
    }
    return branches.size() == written ? condition : add_connective(graph, op::or_, branches);
}

}  // namespace pushdown::detail
