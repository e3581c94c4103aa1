#pragma once

#include "pushdown/rules/gain/look_up_keys.hpp"

namespace pushdown::detail {

///     SELECT * FROM (SELECT loan, argMax(state, day) AS now FROM e GROUP BY loan) WHERE now = 'late'
///     ... FROM e WHERE (the loans that have a row with state = 'late') GROUP BY loan ...
///
/// `argMax`, `max` and a window's row take their value from one row of the group, so a group that passes has a row
/// that does. Whole groups are kept: `WHERE state = 'late'` inside would make an old state the newest.
/// Not through a Distributed table: a group's rows may lie on shards whose own search finds nothing.
constexpr expr_id look_up_group(scan& read, const predicates& rows, const group_predicate& group) {
    plan& graph = read.graph;
    if (!read.is_local() || !lookup::is_possible(read) || !looks_selective(graph, group.witness.term)) return no_expr;
    list<expr_id> keys;
    for (const expr_id element : primary_key_of(read.table())) {
        const expr_id key = read.own(element);
        if (!decided_by(graph, key, group.keys) || !has_exact_equality(graph[key].result)) break;
        keys.push(key);
    }
    if (!lookup::leaves_a_key_open(read, keys.size()) || lookup::may_stop_early(read)) return no_expr;

    predicates all = rows;
    all.push(group.witness);
    lookup search{read, all};
    const bool is_cheap = search.finds_neighbours(keys) &&
                          (lookup{read, predicates{1, group.witness}}.prunes() & by_index::partitions) != 0;
    if (!search.searches_by(group.witness) || (!is_cheap && !search.repays_a_scan(keys))) return no_expr;
    const int limit = read.c.assumed.lookup_limit * (is_cheap ? pruned_lookup_factor : 1);
    return search.gate(keys, limit, true);
}

template <>
constexpr candidates propose<"look_up_groups">(filtered_read& at) {
    for (const group_predicate& group : at.groups)
        if (const expr_id gate = look_up_group(at.read, at.rows, group); gate != no_expr)
            return {1, {action::look_up, {gate, group.witness.origin, group.witness.rules}}};
    return {};
}

}  // namespace pushdown::detail
