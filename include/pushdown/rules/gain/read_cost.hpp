#pragma once

#include "pushdown/rules/gain/scan.hpp"

/// What reading costs, as far as the types or the profile's statistics tell.
namespace pushdown::detail {

/// About how many bytes a value takes to read.
constexpr int width_of(const type& t) {
    if (t.is(type_family::map)) return 64;
    if (t.low_cardinality && !t.is_array()) return 1;
    if (t.is_array() || t.is(type_family::string)) return 24;
    return t.bytes > 0 ? t.bytes : t.is(type_family::enumeration) ? 1 : 16;
}

/// Less than this a row is not worth a second read.
inline constexpr int least_saving = 16;

/// A search that prunes is cheap however many rows it finds, and they may lie close together. It may find more.
inline constexpr int pruned_lookup_factor = 50;

/// Such a search is taken to read at most this part of its table.
inline constexpr int pruned_search_discount = 16;

constexpr bool names_column(const plan_view& graph, expr_id term, const text& name) {
    return !all_columns(graph, term, [&](const expr& used) { return used.name != name; });
}

constexpr bool names_column(const plan_view& graph, range_of<expr_id> terms, const text& name) {
    bool found = false;
    for (const expr_id term : terms) found = found || names_column(graph, term, name);
    return found;
}

/// By the server's statistics, if the profile has them.
constexpr int width_of(const scan& read, const named_column& column) {
    const int measured = measured_width(read.c.assumed.statistics, read.table().id, column.name);
    return measured > 0 ? measured : width_of(column.result);
}

/// Of the columns in some terms.
constexpr int width_of(const scan& read, range_of<expr_id> terms) {
    int width = 0;
    for (const named_column& column : columns_of(read.graph, read.id))
        if (names_column(read.graph, terms, column.name)) width += width_of(read, column);
    return width;
}

constexpr bool is_read_by_final(const scan& read, const named_column& column) {
    return read.is_final() && names_column(read.table().body, read.table().order_by, column.name);
}

/// Of a row of a copy of the read that gives only these terms.
constexpr int width_of_copy(const scan& read, range_of<expr_id> terms) {
    int width = 0;
    for (const named_column& column : columns_of(read.graph, read.id))
        if (is_read_by_final(read, column) || names_column(read.graph, terms, column.name))
            width += width_of(read, column);
    return width;
}

/// Of a row as the query reads it.
constexpr int width_as_written(scan& read) {
    const range_of<named_column> columns = columns_of(read.graph, read.id);
    const list<answer> used = read.c.demand_for(read.id);
    int width = 0;
    for (int i = 0; i < columns.size; ++i)
        if (used[i] != answer::no || is_read_by_final(read, columns[i])) width += width_of(read, columns[i]);
    return width;
}

/// How many rows a read's table stores, times a weight. The server knows that without reading any.
constexpr expr_id add_weight(scan& read, int weight) {
    search_writer write{read.c, read.active()};
    const node_id counted = write.without_final(write.search(read.add_read_of_table(), write.count()));
    return add_call_of(read.graph, "multiply", types::uint64, write.scalar(counted, 0), read.graph.add_integer(weight));
}

/// Whether a condition may well hold for few rows. Flags, remainders and exclusions rarely do.
constexpr bool looks_selective(const plan_view& graph, expr_id term) {
    const expr& e = graph[term];
    if (e.role == op::and_ || e.role == op::or_) {
        for (const expr_id part : graph.operands(term))
            if (!graph[part].is_constant() && looks_selective(graph, part) == (e.role == op::and_))
                return e.role == op::and_;
        return e.role == op::or_;
    }
    if (e.role == op::if_null) return looks_selective(graph, graph.operand(term, 0));
    // A column is Nullable because many rows lack it.
    if (e.role == op::is_not_null) return graph[graph.operand(term, 0)].result.nullable;
    for (const op exclusion : {op::not_, op::not_equals, op::not_in, op::not_like, op::not_ilike, op::not_empty})
        if (e.role == exclusion) return false;
    if (const comparison c = comparison_in(graph, term)) {
        const expr& subject = graph[c.subject];
        const bool is_flag = subject.result.is_integer() && subject.result.bytes == 1 &&
                             graph[c.constant].is_integer_literal() && graph[c.constant].integer >> 1 == 0;
        if (is_flag || subject.role == op::modulo) return false;
    }
    return e.kind != expr_kind::column;
}

}  // namespace pushdown::detail
