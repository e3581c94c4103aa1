#pragma once

#include "pushdown/rules/gain/add_key_image.hpp"
#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

/// What a MATERIALIZED column holds, with the cast to its type; or `no_expr`.
constexpr expr_id definition_of(scan& read, int index) {
    const named_column column = columns_of(read.table())[index];
    if (column.kind != column_kind::materialized || column.value == no_expr || read.is_merge()) return no_expr;
    const expr_id value = read.own(column.value);
    const expr& e = read.graph[value];
    const bool is_stored = all_columns(read.graph, value, [&](const expr& used) {
        return used.index != none && columns_of(read.table())[used.index].kind <= column_kind::materialized;
    });
    if (!is_stored || !e.result.is_known() || e.uses(has::query_value) || !is_movable(read.graph, value))
        return no_expr;
    return e.result.bare() == column.result.bare() ? value : add_cast(read.graph, value, column.result);
}

///     day Date MATERIALIZED toDate(ts)        ORDER BY ts, or ORDER BY day
///     WHERE day = '2026-01-01'                WHERE ts = '2026-01-01 10:00:00'
///     WHERE ... AND toDate(ts) = '2026-01-01' WHERE ... AND day = toDate(...)
///
/// The column holds its expression's value. But old parts keep the values of an earlier expression, which no schema
/// shows, and an INSERT may be allowed to set the column. So this rule is off until a profile enables it.
///
/// Proposes the atom in terms of the definitions of its columns.
template <>
constexpr candidates propose<"follow_materialized_column">(read_atom& at) {
    bool followed = false;
    const expr_id defined = replace_columns(at.read.graph, at.term, [&](expr_id use) {
        const expr_id value = definition_of(at.read, at.read.graph[use].index);
        followed = followed || value != no_expr;
        return value == no_expr ? use : value;
    });
    return offer(action::imply, followed ? defined : no_expr);
}

/// The other way: what the atom says of a MATERIALIZED column.
template <>
constexpr candidates propose<"follow_materialized_column">(atom_and_key& at) {
    plan& graph = at.read.graph;
    const expr_id value =
        graph[at.key].kind == expr_kind::column ? definition_of(at.read, graph[at.key].index) : no_expr;
    if (value == no_expr) return {};
    const expr_id in_its_place = replaced(graph, at.term, value, at.key);
    return offer(action::imply, same(graph, in_its_place, at.term)
                                    ? key_image{graph, at.read.c.store, value, at.key}(at.term)
                                    : in_its_place);
}

}  // namespace pushdown::detail
