#pragma once

#include "pushdown/analysis/comparison.hpp"
#include "pushdown/functions/totality.hpp"

namespace pushdown::detail {

///     WHERE toTimeZone(at, 'Asia/Seoul') >= '2026-04-10 00:00:00'
///     WHERE ... AND at >= CAST('2026-04-10 00:00:00', 'DateTime64(6, ''Asia/Seoul'')')
///
/// Moments compare alike in any zone. But a text is read in the zone of the other side, so it must keep that, and a
/// Date means another midnight in each.
///
/// Gives the atom itself if it is of another kind.
constexpr expr_id strip_time_zone(plan& graph, expr_id atom) {
    const comparison c = comparison_in(graph, atom);
    if (!c || graph[c.subject].role != op::to_time_zone || !is_comparison(c.role)) return atom;
    const type zoned = graph[c.subject].result.bare();
    const expr& constant = graph[c.constant];
    const bool is_spelled = constant.is_string_literal() && never_throws(graph, atom);
    if (!zoned.is(type_family::datetime) || (!is_spelled && !constant.result.is(type_family::datetime))) return atom;
    return add_predicate(graph, name_of(c.role), graph.operand(c.subject, 0),
                         is_spelled ? add_cast(graph, c.constant, zoned) : c.constant);
}

}  // namespace pushdown::detail
