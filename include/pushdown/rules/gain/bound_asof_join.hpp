#pragma once

#include "pushdown/rules/gain/add_preimage.hpp"
#include "pushdown/rules/gain/join_sides.hpp"

namespace pushdown::detail {

///     FROM fill ASOF JOIN quote ON fill.symbol = quote.symbol AND fill.tick >= quote.tick
///     WHERE quote.tick BETWEEN 2000 AND 2100          gives tick >= 2000 to both sides
///     WHERE fill.tick <= 2100                         gives tick <= 2100 to quote
///
/// A fill takes the last quote before it. Without the early quotes, a fill that took one takes an earlier one or none,
/// and still fails. Without the late ones, it would take a quote that is out of date, and pass.
constexpr void bound_asof_join(rewrite_context& c, const join_sides& join, const predicate& n, predicates (&to)[2]) {
    constexpr int left = join_sides::left;
    constexpr int right = join_sides::right;
    const auto& [order] = join.order;
    if (order[left] == no_expr || c.graph[order[left]].result.bare() != c.graph[order[right]].result.bare()) return;
    constexpr rule_set by = bit_of("bound_asof_join");
    c.pass(to[right], n, one_sided_bound(c, n.term, order[left], !join.looks_back, order[right]), by);
    const expr_id on_match = one_sided_bound(c, n.term, order[right], join.looks_back, order[right]);
    if (on_match == no_expr || !join.rejects_padding(on_match, right)) return;
    c.pass(to[right], n, on_match, by);
    c.pass(to[left], n, replaced(c.graph, on_match, order[right], order[left]), by);
}

}  // namespace pushdown::detail
