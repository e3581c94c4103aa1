#pragma once

#include "pushdown/rules/gain/key_tracer.hpp"

namespace pushdown::detail {

/// The first search of a table for keys that one of these rules has sought, as a candidate.
constexpr candidates look_up_sought(filtered_read& at, rule_id sought_by) {
    for (const sought_key& key : at.sought) {
        if ((key.from.rules & bit_of(sought_by)) == 0 || at.read.c.sources[key.source].is != key_source::kind::table ||
            !sought_lookup::is_possible(at.read) || lookup::may_stop_early(at.read))
            continue;
        if (const predicate gate = sought_lookup{at, at.sought, key.source}.on_indexes(); gate.term != no_expr)
            return {1, {action::look_up, gate}};
    }
    return {};
}

///     FROM course AS c JOIN (SELECT no, sum(n) FROM grade FINAL GROUP BY no) AS g ON c.no = g.no WHERE c.school = 3
///     ... FROM grade FINAL WHERE (the numbers of school 3's courses) GROUP BY no ...
///
/// A grade counts only if it matches a course that passes. Not in a RIGHT JOIN, which keeps the other grades too.
/// Not on a cluster, where the two tables' rows need not lie on one server.
template <>
constexpr candidates propose<"look_up_join_keys">(join_crossing& at) {
    const join_sides& join = at.join;
    candidates sought;
    for (const join_side side : join_inputs) {
        if (join.is_padded(other(side)) || join.j.join().kind == join_kind::paste || at.c.scope.remote_reads > 0)
            continue;
        list<expr_id> keys[2];
        for (const join_sides::pair& key : join.keys)
            if (match_exactly(at.c.graph[key.side[left_input]].result, at.c.graph[key.side[right_input]].result))
                for (const join_side one : join_inputs) keys[one].push(key.side[one]);
        if (keys[side].empty()) continue;
        key_tracer values{at.c, keys[other(side)]};
        const predicates on_keys =
            values.seek(keys[side], top_of(join.j, other(side)), at.select, {at.to[other(side)]}, keys[side][0]);
        sought.append(implying(on_keys, top_of(join.j, side)));
    }
    return sought;
}

template <>
constexpr candidates propose<"look_up_join_keys">(filtered_read& at) {
    return look_up_sought(at, "look_up_join_keys");
}

}  // namespace pushdown::detail
