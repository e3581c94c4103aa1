#pragma once

#include "pushdown/rules/gain/bound_latest_state.hpp"
#include "pushdown/rules/gain/look_up_keys.hpp"
#include "pushdown/rules/gain/sought_lookup.hpp"

namespace pushdown::detail {

/// The groups of which some row has a value that is sought elsewhere, by a search within the search.
constexpr predicate look_up_sought_groups(filtered_read& at, const group_predicate& group, range_of<expr_id> keys) {
    scan& read = at.read;
    const sought_key key = sought_in(read.graph, group.witness);
    if (read.c.scope.remote_reads > 0 || read.c.sources[key.source].is == key_source::kind::one_row ||
        !read.is_alike_in_each_read(key.term) || !key_conditions{read, false}.is_safe_in_a_set(key.term) ||
        lookup::may_stop_early(read))
        return {};
    predicate served = sought_lookup{at, {&key, 1}, key.source}.on_terms();
    if (served.term == no_expr) return {};
    lookup search{read, at.rows};
    search.require(served.term);
    const int limit = search.repays_a_scan() ? read.c.search_limit(read.table()) * pruned_lookup_factor : 0;
    served.term = search.on_own_keys({keys, limit, true});
    return served;
}

///     SELECT * FROM (SELECT loan, argMax(state, day) AS now FROM e GROUP BY loan) WHERE now = 'late'
///     ... FROM e WHERE (the loans that have a row with state = 'late') GROUP BY loan ...
///
/// `argMax`, `max` and a window's row take their value from one row of the group, so a group that passes has a row
/// that does. Whole groups are kept: `WHERE state = 'late'` inside would make an old state the newest.
/// Not through a Distributed table: a group's rows may lie on shards whose own search finds nothing.
constexpr predicate look_up_group(filtered_read& at, const group_predicate& group) {
    scan& read = at.read;
    if (!read.is_local() || !lookup::is_possible(read)) return {};
    const sought_elements keys{read, group.keys, true};
    if (!keys) return {};
    if (is_sought(read.graph[group.witness.term])) return look_up_sought_groups(at, group, keys.all);
    predicates all = at.rows;
    read.c.pass(all, group.witness, group.witness.term);
    const lookup search{read, all};
    for (int i = at.rows.size(); i < all.size(); ++i)
        if (const int limit = search.searches_by(all[i]) ? limit_if_it_repays(read, search, all[i], keys.all) : 0)
            return {search.on_own_keys({keys.all, limit, true}), group.witness.origin, group.witness.rules};
    return {};
}

template <>
constexpr candidates propose<"look_up_groups">(filtered_read& at) {
    for (const group_predicate& group : at.groups)
        if (const predicate gate = look_up_group(at, group); gate.term != no_expr) return {1, {action::look_up, gate}};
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
    if (graph[call].role != op::pick && graph[call].role != op::pick_by) return no_expr;
    const expr_id value = graph.operand(call, 0);
    if ((own_traits(graph[call]) & has::aggregate) == 0) return no_expr;
    bool skips_rows = false;
    for (const expr_id argument : graph.operands(call)) {
        if (!holds_no_null(graph[argument].result)) return no_expr;
        skips_rows = skips_rows || graph[argument].result.nullable;
    }
    const auto is_known = [&](expr_id id) {
        return same(graph, id, call) || (has_exact_equality(graph[id].result) && contains_same(graph, keys, id));
    };
    const expr_id part =
        implied(graph, condition, [&](expr_id atom) { return built_from(graph, atom, is_known) ? atom : no_expr; });
    if (part != no_expr && !any_term(graph, part, has::aggregate, is_known)) return no_expr;
    if (part == no_expr) return no_expr;
    // Rows with a NULL are skipped. If all are, the value is NULL and of no row.
    const expr_id if_none = replaced(graph, part, call, graph.add({.result = types::null}));
    return skips_rows && evaluator{graph}(if_none).keeps() != answer::no ? no_expr : replaced(graph, part, call, value);
}

/// What a condition on an aggregate such as `countIf` says of some row, or `no_expr`. If no row passes the aggregate's
/// own condition, its value is the type's default or NULL.
constexpr expr_id said_of_counted_row(plan& graph, expr_id condition, expr_id call) {
    const expr& e = graph[call];
    if ((own_traits(e) & has::aggregate) == 0 || last_combinator_of(e.name) != "If" || !e.result.is_known())
        return no_expr;
    const op role = find_listed(e.name.first(e.name.size - 2)).role;
    if (role != op::count && role != op::sum && role != op::pick && role != op::pick_by) return no_expr;
    const expr_id part = implied(graph, condition, [&](expr_id atom) {
        return built_from(graph, atom, [&](expr_id id) { return same(graph, id, call); }) ? atom : no_expr;
    });
    if (part == no_expr) return no_expr;
    const expr_id if_none = replaced(graph, part, call, graph.add_column_use(no_node, 0, {.result = e.result}));
    for (const auto contents : {evaluator::columns::defaults, evaluator::columns::nulls})
        if (evaluator{graph, contents}(if_none).keeps() != answer::no) return no_expr;
    const expr_id counts = graph.operand(call, e.operands.count - 1);
    const bool picks =
        (role == op::pick || role == op::pick_by) && graph[graph.operand(call, 0)].result.bare() == e.result.bare();
    return picks ? joined(graph, op::and_, counts, replaced(graph, part, call, graph.operand(call, 0))) : counts;
}

/// Where the groups are formed, it asks for those with a row that passes.
template <>
constexpr candidates propose<"look_up_groups">(step_crossing& at) {
    plan& graph = at.c.graph;
    const expr_id keys = keys_of_picking_step(at);
    candidates groups;
    const auto require = [&](const predicate& from, expr_id witness, expr_id picked_by) {
        if (witness != no_expr)
            groups.push({.does = action::require_groups,
                         .condition = {witness, from.origin, from.rules},
                         .keys = keys,
                         .picked_by = picked_by});
    };
    for (const predicate& n : at.above) {
        if (keys == no_expr || at.has_crossed(n)) continue;
        if (at.crossed.kind != step_kind::aggregate)
            require(n, n.term, keys);
        else
            for_each_term(graph, n.term, has::aggregate, [&](expr_id call) {
                require(n, said_of_picked_row(graph, n.term, call, at.keys()), call);
                require(n, said_of_counted_row(graph, n.term, call), call);
            });
    }
    return groups;
}

}  // namespace pushdown::detail
