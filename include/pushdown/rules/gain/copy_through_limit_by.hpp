#pragma once

#include "pushdown/rules/gain/bound_running_window.hpp"

namespace pushdown::detail {

///     SELECT * FROM (SELECT * FROM e ORDER BY day DESC LIMIT 1 OFFSET 1 BY shop) WHERE shop = 3 AND day >=
///     '2026-07-01'
///     ... FROM e WHERE shop = 3 AND day >= '2026-07-01' ORDER BY day DESC LIMIT 1 OFFSET 1 BY shop ...
///
/// Which rows of a group are kept depends on that group alone, and on no row after them. `day <= c` would let an older
/// row move up, and a negative count takes rows from the end.
template <>
constexpr candidates propose<"copy_through_limit_by">(step_crossing& at) {
    if (at.crossed.kind != step_kind::limit_by) return {};
    const plan_view& graph = at.c.graph;
    predicates below = at.below;  // which the engine does not always take down
    bool counts_from_the_start = true;
    for (const expr_id count : {at.s.clauses().limit_by_count, at.s.clauses().limit_by_offset})
        if (count != no_expr && (!graph[count].is_integer_literal() || graph[count].integer < 0))
            counts_from_the_start = false;
    for (const predicate& n : at.above)
        if (counts_from_the_start)
            at.c.pass(below, n, bound_on_order(at.c, n.term, graph.operands(at.s.clauses().order_by), at.keys()));
    return implying(below);
}

}  // namespace pushdown::detail
