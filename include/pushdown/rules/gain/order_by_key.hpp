#pragma once

#include "pushdown/rules/gain/page.hpp"
#include "pushdown/rules/gain/traced_column.hpp"

namespace pushdown::detail {

/// An element of the key as the SELECT can sort by it before `sorted`, or `no_expr`. `column` is `sorted` in the table.
constexpr expr_id rounding_before(scan& read, expr_id element, expr_id column, expr_id sorted) {
    plan& graph = read.graph;
    if (graph[column].result.nullable || !follows_column(graph, element, column)) return no_expr;
    const expr_id rounded = replaced(graph, element, column, sorted);
    if (!wraps_around(graph, element) || read.is_bounded_by_near_dates(column)) return rounded;
    if (!read.can_check_far_dates(column)) return no_expr;
    const type result = graph[rounded].result;
    const expr_id zero = add_cast(graph, graph.add_integer(0), result);
    return add_call_of(graph, "if", result, read.add_far_check(column, {}), zero, rounded);
}

/// In the order of a rounding, the engine reads whole rows to the end of a period, and of a block under LIMIT BY.
/// Behind the edge of `bound_page` it reads the wide columns late.
constexpr bool is_better_bounded(whole_select& at, expr_id rounding) {
    const expr& e = at.c.graph[rounding];
    const bool is_short = is_in_seconds(at.c.graph, rounding) ||
                          (e.result.is(type_family::datetime) && !e.callee->length.is_whole_days());
    const bool limits_by = at.c.graph.nodes[at.id].clauses().limit_by != no_expr;
    if (!at.c.allows("bound_page") || (is_short && !limits_by)) return false;
    const page first_rows{at.c, at.id};
    return first_rows && (limits_by || first_rows.is_wide());
}

/// Reading in order, the engine fills a buffer of 65,000 rows that pass for each part, whatever the LIMIT. Behind a
/// filter that may take all the table, so the buffer is switched off.
constexpr candidates sorted_in_order(whole_select& at, const scan& read, expr_id order) {
    plan& graph = at.c.graph;
    const select_clauses s = graph.nodes[at.id].clauses();
    candidates changes{1, {action::set_clause, {order, s.order_by}, at.id, &select_clauses::order_by}};
    bool drops_rows = false;
    for (const arrival& a : read.as_written().arrivals) drops_rows = drops_rows || a.primary.bounded == 0;
    if (!drops_rows || has_setting(graph, at.id, buffers_in_order)) return changes;
    if (!at.c.scope.leeway.may_change_settings) return {};
    const expr_id settings = with_setting(graph, s.settings, buffers_in_order, graph.add_integer(0));
    changes.push({action::set_clause, {settings, s.order_by}, at.id, &select_clauses::settings});
    return changes;
}

///     SELECT * FROM log WHERE site = 1 ORDER BY at DESC LIMIT 10          with ORDER BY (site, toStartOfHour(at),
///     host) SELECT * FROM log WHERE site = 1 ORDER BY toStartOfHour(at) DESC, at DESC LIMIT 10
///
/// The order is the same if the function keeps it, and the engine can then read in the key's order and stop. `toHour`
/// does not keep it, nor does `toDate` of a DateTime64 where the table has far dates.
template <>
constexpr candidates propose<"order_by_key">(whole_select& at) {
    plan& graph = at.c.graph;
    const select_clauses s = graph.nodes[at.id].clauses();
    if (s.order_by == no_expr || s.limit == no_expr || s.with_ties || s.aggregates || s.distinct ||
        (s.traits & (has::window | has::state | has::array_join)) != 0)
        return {};
    list<expr_id> order;
    order.append(graph.operands(s.order_by));
    for (const expr_id item : order)
        if (!is_plain_sort_key(graph, item)) return {};
    for (int i = 0, next = 0; i < order.size(); ++i) {
        const expr_id sorted = without_modifiers(graph, order[i]);
        const traced_column traced = trace_column(at.c, sorted, at.id);
        if (!traced || graph[sorted].node != graph.nodes[at.id].input) return {};
        scan read{at.c, traced.read, traced.select};
        // Some versions fail on a computed sort key beside a projection. None merges backwards.
        if (!read || !read.is_local() || !projections_of(read.table()).empty() ||
            (read.is_final() && descends(graph, order[i])))
            return {};
        const expr_id column = read.over_own_row(traced.column);
        const list<expr_id> key = primary_key_of(read.table());
        const int own_place = place_among(graph, column, read.table().body, key);
        if (own_place != none && (read.pinned_keys() & key_bit(own_place)) != 0) continue;
        const int place = first_open_key(read, next);
        next = place + 1;
        if (place == none || graph[column].kind != expr_kind::column) return {};
        if (place == own_place) continue;
        const expr_id element = read.own(key[place]);
        const expr_id rounded =
            is_better_bounded(at, element) ? no_expr : rounding_before(read, element, column, sorted);
        if (rounded == no_expr) return {};
        order.insert(i, add_sort_key(graph, rounded, descends(graph, order[i])));
        return sorted_in_order(at, read, graph.add_list(order));
    }
    return {};
}

}  // namespace pushdown::detail
