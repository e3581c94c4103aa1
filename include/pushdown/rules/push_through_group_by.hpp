#pragma once

#include "pushdown/rules/guards.hpp"

namespace pushdown::detail {

///     SELECT day, count() FROM e GROUP BY day HAVING day = '2026-06-01'
///     SELECT day, count() FROM e WHERE day = '2026-06-01' GROUP BY day
///
/// A condition over the keys holds for all rows of a group or for none. Not with ROLLUP or WITH TOTALS, whose extra
/// rows sum up the groups that would be dropped.
template <>
constexpr candidates propose<"push_through_group_by">(placed_conjunct& at) {
    const node& s = at.query();
    if (at.stands_in != clause::having || s.groups != grouping::plain || s.with_totals) return {};
    if (s.where != no_expr && at.graph[s.where].uses(has::state)) return {};
    if (!is_movable(at.graph, at.condition) || !is_stored_as_declared(at.graph, at.condition) ||
        !decided_by(at.graph, at.condition, at.graph.operands(s.group_by)))
        return {};
    return move_to(at.select, &node::where, at.condition);
}

}  // namespace pushdown::detail
