#pragma once

#include "pushdown/rules/gain/bound_latest_state.hpp"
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
    const int limit = read.c.search_limit(read.table()) * (is_cheap ? pruned_lookup_factor : 1);
    return search.gate(keys, limit, true);
}

template <>
constexpr candidates propose<"look_up_groups">(filtered_read& at) {
    for (const group_predicate& group : at.groups)
        if (const expr_id gate = look_up_group(at.read, at.rows, group); gate != no_expr)
            return {1, {action::look_up, {gate, group.witness.origin, group.witness.rules}}};
    return {};
}

/// The list of the keys by which a step picks few rows of each group, or `no_expr`. A running value is wanted of all.
constexpr expr_id keys_of_picking_step(const step_crossing& at) {
    const plan_view& graph = at.c.graph;
    if (at.crossed.kind == step_kind::limit_by || at.crossed.kind == step_kind::aggregate) return at.crossed.subject;
    const bool ranks =
        at.windows.size() == 1 && graph[graph.operand(at.windows[0], 0)].callee->kind != function_kind::aggregate;
    return ranks ? partition_of(graph, at.windows[0]) : no_expr;
}

/// What a condition on an aggregate says of the row that it picks, or `no_expr`.
constexpr expr_id said_of_picked_row(plan& graph, expr_id condition, expr_id call, range_of<expr_id> keys) {
    const expr_id value = (own_traits(graph[call]) & has::aggregate) == 0 ? no_expr : pick_in(graph, call).value;
    if (value == no_expr) return no_expr;
    list<expr_id> known{1, call};
    known.append(keys);
    const expr_id part =
        implied(graph, condition, [&](expr_id atom) { return decided_by(graph, atom, known) ? atom : no_expr; });
    return part == no_expr ? no_expr : replaced(graph, part, call, value);
}

/// Where the groups are formed, it asks for those with a row that passes.
template <>
constexpr candidates propose<"look_up_groups">(step_crossing& at) {
    plan& graph = at.c.graph;
    const expr_id keys = keys_of_picking_step(at);
    candidates groups;
    const auto require = [&](const predicate& from, expr_id witness) {
        if (witness != no_expr)
            groups.push(
                {.does = action::require_groups, .condition = {witness, from.origin, from.rules}, .keys = keys});
    };
    for (const predicate& n : at.above) {
        if (keys == no_expr || at.has_crossed(n)) continue;
        if (at.crossed.kind != step_kind::aggregate)
            require(n, n.term);
        else
            for_each_term(graph, n.term, has::aggregate,
                          [&](expr_id call) { require(n, said_of_picked_row(graph, n.term, call, at.keys())); });
    }
    return groups;
}

}  // namespace pushdown::detail
