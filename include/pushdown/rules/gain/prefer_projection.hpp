#pragma once

#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

///     SELECT * FROM login WHERE account = 7 ORDER BY at           with ORDER BY at, and a projection sorted by account
///     SELECT * FROM login WHERE account = 7 ORDER BY at SETTINGS optimize_read_in_order = 0
///
/// Some versions read the whole table for the sake of its order, and pass the projection over. The setting changes only
/// the plan. Not with a LIMIT, which may end that read early.
template <>
constexpr candidates propose<"prefer_projection">(filtered_read& at) {
    scan& read = at.read;
    plan& graph = read.graph;
    const node s = graph.nodes[read.select()];
    if (read.table().projections == no_expr || s.input != read.id || s.clauses().order_by == no_expr ||
        read.is_final() || !read.is_local() || read.is_in_kept_view() || read.assumes_near_dates() ||
        read.bounded_keys() != 0 || !read.active().optimize_read_in_order || !read.c.scope.leeway.may_change_settings ||
        has_setting(graph, read.select(), "optimize_read_in_order") || !subqueries_of(graph, s).empty() ||
        read.c.any_above(
            read.id, [&](const node& n) { return limits_rows(graph, n); }, [](const node&, node_id) { return false; }))
        return {};
    const expr_id sorted = read.over_own_row(without_modifiers(graph, graph.operand(s.clauses().order_by, 0)));
    if (place_among(graph, sorted, read.table().body, primary_key_of(read.table())) != 0) return {};
    list<expr_id> needed;
    const list<answer> used = read.c.demand_for(read.id);
    for (int i = 0; i + 1 < used.size(); ++i)
        if (used[i] != answer::no) needed.push(graph.add_column_use(own_row, i, columns_of(read.table())[i]));
    for (const predicate& n : at.rows) {
        const bool is_point = graph[n.term].role == op::equals || graph[n.term].role == op::in;
        if (!is_point || misleads_indexes(graph, n.term) || read.ranges(false).misjudge(graph, n.term) ||
            !read.has_projection_for(n.term, needed))
            continue;
        const expr_id settings =
            with_setting(graph, s.clauses().settings, "optimize_read_in_order", graph.add_integer(0));
        return {1, {action::set_clause, {settings, n.origin}, read.select(), &select_clauses::settings}};
    }
    return {};
}

}  // namespace pushdown::detail
