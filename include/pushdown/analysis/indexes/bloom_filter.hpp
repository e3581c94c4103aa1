#pragma once

#include "pushdown/analysis/indexes/whole_values.hpp"

/// `bloom_filter`, which holds the hashes of whole values.
namespace pushdown::detail {

/// `indexOf(a, x) > 0` and `indexOf(a, x) = 1` say that a has x.
constexpr skip_use by_position(const plan_view& graph, const comparison& c) {
    const value place = constant_of(graph, c);
    if (place.kind != value_kind::integer) return skip_use::perhaps(index_doubt::constant_value);
    const bool holds_if_absent = satisfies(c.role, *order_of(integer_constant(0), place));
    return skip_use::served(!holds_if_absent && c.role != op::not_equals);
}

constexpr skip_use use_of_bloom_filter(const indexed_terms& index, expr_id atom) {
    const plan_view& graph = index.graph;
    if (const comparison c = comparison_in(graph, atom))
        return graph[c.subject].role == op::index_of && index.has(graph.operand(c.subject, 0)) ? by_position(graph, c)
                                                                                               : by_equality(index, c);
    if (!is_membership(graph[atom].role)) return skip_use::served(finds_in_container(index, atom));
    const expr_id subject = graph.operand(atom, 0);
    return graph[subject].role == op::tuple ? skip_use::served(index.has_member_of(subject))
                                            : look_up(index, subject, graph.operand(atom, 1));
}

}  // namespace pushdown::detail
