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
    if (at.stands_in != clause::having || !s.clauses().aggregates || !is_movable(at.graph, at.condition) ||
        !is_stored_as_declared(at.graph, at.condition))
        return {};
    bool is_below_having = false;
    const auto is_barrier = [&](const step& one) {
        if (is_below_having) return !may_cross(at.graph, s, one, at.condition);
        is_below_having = one.kind == step_kind::filter && one.written_in == clause::having;
        return false;
    };
    if (any_step(at.graph, s, is_barrier)) return {};
    return move_to(at.select, &select_clauses::where, at.condition);
}

}  // namespace pushdown::detail
