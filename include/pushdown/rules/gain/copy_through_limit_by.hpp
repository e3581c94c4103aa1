#pragma once

#include "pushdown/rules/gain/bound_running_window.hpp"
#include "pushdown/rules/gain/imply_from_or.hpp"

namespace pushdown::detail {

///     SELECT * FROM (SELECT * FROM e ORDER BY day DESC LIMIT 1 OFFSET 1 BY shop) WHERE shop = 3 AND day >=
///     '2026-07-01'
///     ... FROM e WHERE shop = 3 AND day >= '2026-07-01' ORDER BY day DESC LIMIT 1 OFFSET 1 BY shop ...
///
/// Which rows of a group are kept depends on that group alone, and on no row after them. `day <= c` would let an older
/// row move up, and a negative count takes rows from the end.
constexpr void copy_through_limit_by(rewrite_context& c, predicates& out, const predicates& above, const node& s) {
    const range_of<expr_id> keys = c.graph.operands(s.limit_by);
    pass_by_keys(c, out, above, keys, bit_of("copy_through_limit_by"));
    for (const expr_id count : {s.limit_by_count, s.limit_by_offset})
        if (count != no_expr && (!c.graph[count].is_integer_literal() || c.graph[count].integer < 0)) return;
    for (const predicate& n : above)
        c.pass(out, n, bound_on_order(c, n.term, c.graph.operands(s.order_by), keys), bit_of("copy_through_limit_by"));
}

}  // namespace pushdown::detail
