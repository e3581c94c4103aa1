#pragma once

#include "pushdown/rules/gain/copy_into_set.hpp"
#include "pushdown/rules/gain/look_up_join_keys.hpp"

namespace pushdown::detail {

///     WHERE owner = 'o7' AND (id, v) IN (SELECT id, max(v) FROM t GROUP BY id)
///     WHERE owner = 'o7' AND (id, v) IN (SELECT id, max(v) FROM t WHERE (the ids that have had that owner) GROUP BY
///     id)
///
/// A member of the set counts only if a row that passes the other conjuncts asks for it. Whole groups are kept:
/// `WHERE owner = 'o7'` inside would make an old version the newest.
template <>
constexpr candidates propose<"look_up_set_keys">(subquery_crossing& at) {
    const set_match match{at};
    if (match.values.empty()) return {};
    key_tracer values{at.c, match.values};
    return implying(values.seek(match.members, at.c.graph.nodes[at.select].input, at.select, at.rows, match.conjunct));
}

template <>
constexpr candidates propose<"look_up_set_keys">(filtered_read& at) {
    return look_up_sought(at, "look_up_set_keys");
}

}  // namespace pushdown::detail
