#pragma once

#include "pushdown/rules/gain/scan.hpp"

/// How an ORDER BY relates to the order in which a table is stored.
namespace pushdown::detail {

constexpr bool descends(const plan_view& graph, expr_id item) {
    for (; graph[item].kind == expr_kind::modifier; item = graph.operand(item, 0))
        if (graph[item].name == "DESC") return true;
    return false;
}

/// Whether it sorts by the values as they compare, and makes up no rows.
constexpr bool is_plain_sort_key(const plan_view& graph, expr_id item) {
    for (; graph[item].kind == expr_kind::modifier; item = graph.operand(item, 0))
        if (graph[item].name != "DESC" && !graph[item].name.starts_with("NULLS")) return false;
    return !graph[item].is_constant();
}

constexpr expr_id add_sort_key(plan& graph, expr_id term, bool is_descending) {
    return is_descending ? graph.add({.kind = expr_kind::modifier, .name = "DESC"}, term) : term;
}

/// Whether an element of a sorting key is a column, or a function that keeps its order between the far dates.
constexpr bool follows_column(const plan_view& graph, expr_id element, expr_id column) {
    if (same(graph, element, column)) return true;
    const expr& e = graph[element];
    const expr_id variable = e.kind == expr_kind::call ? sole_variable(graph, element) : no_expr;
    if (variable == no_expr) return false;
    const type& from = graph[variable].result;
    const expr& last = graph[graph.operand(element, e.operands.count - 1)];
    const bool keeps =
        e.role == op::int_div
            ? is_machine_integer(from) && last.is_integer_literal() && last.integer > 0 && last.integer <= INT32_MAX &&
                  e.result.family == from.family
            : from.is_temporal() && (keeps_order(graph, element, variable) || is_in_seconds(graph, element));
    return keeps && follows_column(graph, variable, column);
}

/// Whether such a function wraps around at the far dates.
constexpr bool wraps_around(const plan_view& graph, expr_id element) {
    const expr_id variable = graph[element].kind == expr_kind::call ? sole_variable(graph, element) : no_expr;
    if (variable == no_expr) return false;
    const bool narrows = is_wide_moment(graph[variable].result) && !holds_far_dates(graph[element]);
    return (narrows && !is_in_seconds(graph, element)) || wraps_around(graph, variable);
}

/// The place of the first element of the primary key, from `first` on, that the query does not fix; or `none`.
constexpr int first_open_key(const scan& read, int first = 0) {
    for (int place = first; place < primary_key_of(read.table()).size(); ++place)
        if ((read.pinned_keys() & key_bit(place)) == 0) return place;
    return none;
}

}  // namespace pushdown::detail
