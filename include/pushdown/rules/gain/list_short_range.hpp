#pragma once

#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

///     WHERE id BETWEEN 10 AND 13              with ORDER BY intHash32(id)
///     WHERE ... AND id IN (10, 11, 12, 13)
///
/// Integers between two bounds can be listed, and the engine can hash a list. Not so fractions: 10.5 is in the range.
///
/// Proposes a list for each integer column that the predicates bound closely from both sides.
template <>
constexpr candidates propose<"list_short_range">(filtered_read& at) {
    constexpr int most_values = 32;
    plan& graph = at.read.graph;
    const predicates& all = at.rows;
    candidates listed;
    const auto bound_in = [&](const predicate& n, op strict, op inclusive) {
        const comparison found = comparison_in(graph, n.term);
        const bool is_bound = (found.role == strict || found.role == inclusive) &&
                              graph[found.subject].kind == expr_kind::column &&
                              graph[found.subject].result.is_integer() && graph[found.constant].is_integer_literal();
        return is_bound ? found : comparison{};
    };
    for (const predicate& lower : all) {
        const comparison low = bound_in(lower, op::greater, op::greater_or_equals);
        for (int i = 0; low && i < all.size(); ++i) {
            const comparison high = bound_in(all[i], op::less, op::less_or_equals);
            if (!high || !same(graph, low.subject, high.subject)) continue;
            const wide_int first = graph[low.constant].integer + int{low.role == op::greater};
            const wide_int last = graph[high.constant].integer - int{high.role == op::less};
            if (last <= first || last - first >= most_values) continue;
            list<expr_id> values;
            for (wide_int number = first; number <= last; ++number) values.push(graph.add_integer(number));
            const expr_id test = add_predicate(graph, "in", low.subject, add_call(graph, "tuple", {}, values));
            listed.push({action::imply, {test, lower.origin, lower.rules | all[i].rules}});
        }
    }
    return listed;
}

}  // namespace pushdown::detail
