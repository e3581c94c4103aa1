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
template <>
constexpr candidates propose<"bound_asof_join">(join_crossing& at) {
    rewrite_context& c = at.c;
    const join_sides& join = at.join;
    const auto [left, right] = join.order.side;
    if (left == no_expr || join.j.columns.count > 0 || c.graph[left].result.bare() != c.graph[right].result.bare())
        return {};
    predicates to[2];
    for (const predicate& n : at.above) {
        c.pass(to[right_input], n, one_sided_bound(c, n.term, left, !join.looks_back, right));
        const expr_id on_match = one_sided_bound(c, n.term, right, join.looks_back, right);
        if (on_match == no_expr || !join.rejects_padding(on_match, right_input)) continue;
        c.pass(to[right_input], n, on_match);
        c.pass(to[left_input], n, replaced(c.graph, on_match, right, left));
    }
    return implying(to, join.j);
}

}  // namespace pushdown::detail
