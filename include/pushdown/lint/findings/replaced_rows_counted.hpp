#pragma once

#include "pushdown/lint/deduplication.hpp"

namespace pushdown::detail::checks {

/// Whether each version of a row below gives rows of its own above this step.
inline bool passes_every_version(const lint_context& c, int at, int from) {
    const node& n = c.found.node_at(at);
    if (n.kind == node_kind::set_operation) return n.name == "UNION ALL";
    if (n.kind == node_kind::join)
        return n.join().kind == join_kind::left ? c.columns.below(at)[0] == from || n.join().strict == strictness::all
                                                : n.join().strict == strictness::all;
    const select_clauses& s = n.clauses();
    return !s.distinct && s.limit_by == no_expr && s.limit == no_expr && (s.traits & has::window) == 0;
}

/// The SELECT that aggregates the versions, or `none`.
inline int aggregation_of_versions(const lint_context& c, const table_read& read) {
    for (int from = read.place, at = none; (at = c.columns.consumer_of(from)) != none; from = at) {
        const node& n = c.found.node_at(at);
        if (n.clauses().aggregates) return at;
        // FINAL on a view has a finding of its own.
        if (!passes_every_version(c, at, from) ||
            (n.table().final && n.table().resolved && n.table().source->is_view()))
            break;
    }
    return none;
}

/// The first aggregate that counts a row once for each version, or `no_expr`. `count() > 0` does not.
inline expr_id counting_aggregate(const plan_view& graph, expr_id id) {
    constexpr text counting[] = {"count", "sum", "avg", "countIf", "sumIf", "avgIf"};
    const expr& e = graph[id];
    if (!e.uses(has::aggregate)) return no_expr;
    if (e.kind == expr_kind::call && e.integer == 0 && is_one_of(e.name, counting)) return id;
    if (is_comparison(e.role) && graph[graph.operand(id, 1)].is_integer_literal() &&
        graph[graph.operand(id, 1)].integer == 0)
        return no_expr;
    for (const expr_id operand : graph.operands(id))
        if (const expr_id found = counting_aggregate(graph, operand); found != no_expr) return found;
    return no_expr;
}

/// The query groups by the row itself or by its version, or has another read that picks the latest versions.
inline bool knows_of_versions(const lint_context& c, const table_read& read, int at) {
    const relation& table = *read.table;
    const expr_id keys = c.found.node_at(at).clauses().group_by;
    const std::set<int> fixed = columns_fixed_by(c, read, at, keys);
    const int version = version_column_of(table);
    if (keys != no_expr &&
        all_columns(table.body, table.order_by, [&](const expr& used) { return fixed.contains(used.index); }))
        return true;
    if (!all_columns(c.graph_at(at), keys, [](const expr& used) { return used.index != none; })) return true;
    for (const arrival& a : read.arrivals)
        if (c.found.terms[a.term].uses(has::subquery) && version != none && mentions(c.found.terms, a.term, version))
            return true;
    for (const table_read& other : c.found.reads)
        if (other.table == &table && c.found.leads_to(at, other.place) && deduplication_search{c, other}.run())
            return true;
    return false;
}

inline void find_replaced_rows_counted(lint_context& c) {
    for (const table_read& read : c.found.reads) {
        const int at = c.reads_versions(read) && !read.in_subquery ? aggregation_of_versions(c, read) : none;
        if (at == none) continue;
        const plan_view& graph = c.graph_at(at);
        expr_id counting = no_expr;
        for (const named_column& output : graph.columns_in(c.found.node_at(at).columns))
            if (counting == no_expr) counting = counting_aggregate(graph, output.value);
        if (counting == no_expr || knows_of_versions(c, read, at)) continue;
        c.report(graph[counting].span,
                 string_of('`', shown{graph, counting, 60}, "` takes in every version of the rows of ", read.id,
                           ", a ReplacingMergeTree that is read without FINAL"),
                 string_of("write FINAL after ", read.id, " in ", place_of{c.found, read.place},
                           ". It may be left out only if no key is ever inserted twice"),
                 c.way_to(at));
    }
}

inline constexpr lint_check replaced_rows_counted{
    {.code = "replaced-rows-counted",
     .severity = severity::wrong_rows,
     .summary = "`count`, `sum` or `avg` over a ReplacingMergeTree with no deduplication",
     .reason = "The versions of a row stay side by side until a merge, which may never come, and each is "
               "counted.",
     .fix = "Read with FINAL",
     .example = {.schema = "CREATE TABLE orders (id UInt64, day Date, state String, version UInt32)\n"
                           "ENGINE = ReplacingMergeTree(version) ORDER BY id;",
                 .faulty = "SELECT count() FROM orders",
                 .mended = "SELECT count() FROM orders FINAL"}},
    find_replaced_rows_counted};

}  // namespace pushdown::detail::checks
