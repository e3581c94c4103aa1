#pragma once

#include "pushdown/analysis/analyzer/comparison_chain.hpp"
#include "pushdown/functions/totality.hpp"

/// The engine settles comparisons by their types and by each other. It then computes neither one that it finds true,
/// nor anything in or below a filter that it finds false, so nothing of that throws. But it looks only at the operands
/// of one AND, and gives up at one that is Nullable or has an odd constant. So in a query that may throw, an AND in
/// which something may be settled must keep its very operands.
namespace pushdown::detail {

/// Whether any part of a clause or of a list of expressions may throw. Subqueries are not entered.
constexpr bool may_throw(const plan_view& graph, expr_id id) {
    const expr& e = graph[id];
    if (e.is_constant() || e.kind == expr_kind::column) return false;
    if (e.kind == expr_kind::raw || (e.kind == expr_kind::call && !never_throws(graph, id))) return true;
    if (e.kind == expr_kind::call && !e.uses(has::aggregate)) return false;
    for (const expr_id operand : graph.operands(id))
        if (may_throw(graph, operand)) return true;
    return false;
}

/// Whether the subject's type is known to leave the answer open.
constexpr bool is_open(const plan_view& graph, const comparison& c) {
    const type& subject = graph[c.subject].result;
    const type& constant = graph[c.constant].result;
    if (const value bound = constant_of(graph, c); subject.is_integer() && bound.is_number())
        return !outside_type(subject, c.role, bound) && !outside_type(subject, inverse(c.role), bound);
    if (subject.is_integer() && c.role != op::equals && c.role != op::not_equals) return false;
    if (subject.is(type_family::string)) return constant.is(type_family::string);
    if (subject.is_temporal()) return constant.is_temporal() || constant.is(type_family::string);
    return subject.is_known() && subject.bare() == constant.bare();
}

constexpr bool are_satisfiable(const plan_view& graph, const comparison& a, const comparison& b) {
    const auto is_lower = [](op role) { return role == op::greater || role == op::greater_or_equals; };
    const auto is_upper = [](op role) { return role == op::less || role == op::less_or_equals; };
    if ((is_lower(a.role) && is_lower(b.role)) || (is_upper(a.role) && is_upper(b.role)) ||
        (a.role == op::not_equals && b.role == op::not_equals))
        return true;
    const value first = constant_of(graph, a);
    const value second = constant_of(graph, b);
    const auto order = order_of(first, second);
    if (!order || a.role == op::not_equals || b.role == op::not_equals) return order && *order != 0;
    value_range left;
    left.restrict(a.role, first);
    left.restrict(b.role, second);
    return !left.is_empty();
}

/// False only for what is no AND, or one whose own comparisons are known to be left as they are.
constexpr bool may_be_settled(const plan_view& graph, expr_id id) {
    if (id == no_expr || graph[id].role != op::and_) return false;
    if (graph[id].operands.count > comparison_chain::most_compared) return true;
    list<comparison> bounds;
    int links = 0;
    for (const expr_id operand : graph.operands(id)) {
        const comparison c = comparison_in(graph, operand);
        if (!is_comparison(graph[operand].role) || graph[operand].is_constant()) continue;
        if (!c) {
            ++links;
            continue;
        }
        if (!is_open(graph, c)) return true;
        for (const comparison& earlier : bounds)
            if (same(graph, earlier.subject, c.subject) && !are_satisfiable(graph, earlier, c)) return true;
        bounds.push(c);
    }
    return links > 0 && links + bounds.size() > 2;
}

constexpr void add_separable(const plan_view& graph, expr_id id, list<expr_id>& out) {
    if (graph[id].role != op::and_ || may_be_settled(graph, id)) return void(out.push(id));
    for (const expr_id operand : graph.operands(id)) add_separable(graph, operand, out);
}

/// The conjuncts of a clause that may be regrouped at will.
constexpr list<expr_id> separable_conjuncts(const plan_view& graph, expr_id clause, bool query_may_throw) {
    list<expr_id> parts;
    if (query_may_throw && clause != no_expr)
        add_separable(graph, clause, parts);
    else
        flatten(graph, clause, op::and_, parts);
    return parts;
}

/// Whether the engine would find a conjunct true by its type. Beside only such, it overlooks that an AND is false.
constexpr bool is_true_by_type(const plan_view& graph, expr_id conjunct) {
    const comparison c = comparison_in(graph, conjunct);
    return c && is_comparison(c.role) && outside_type(graph[c.subject].result, inverse(c.role), constant_of(graph, c));
}

}  // namespace pushdown::detail
