#pragma once

#include "pushdown/lint/deduplication.hpp"

namespace pushdown::detail::checks {

inline void report_nullable_pick(lint_context& c, const table_read& read, const deduplication& latest, expr_id call) {
    const plan_view& graph = c.graph_at(latest.place);
    const expr_id picked = graph.operand(call, 0);
    const expr_id by = graph.operand(call, 1);
    const int column = c.columns.column_in(read, latest.place, graph[picked]);
    if (column == none || !graph[picked].result.is_nullable() || latest.keys.contains(column) ||
        mentions(read.table->body, read.table->order_by, column) ||
        c.columns.column_in(read, latest.place, graph[by]) != latest.version)
        return;
    for (const arrival& a : read.arrivals)
        if (mentions(c.found.terms, a.term, column)) return;  // the filter has a say on NULL
    c.report(graph[call].span,
             string_of('`', shown{graph, call},
                       "` skips NULL, so it gives an older value where the latest version of a row of ", read.id,
                       " has cleared ", graph[picked].name),
             string_of("write `argMax(tuple(", shown{graph, picked}, "), ", shown{graph, by},
                       ").1`, unless NULL stands for `unchanged` in this table"),
             c.way_to(latest.place));
}

inline void find_argmax_skips_null(lint_context& c) {
    for (const table_read& read : c.found.reads) {
        const auto latest = c.reads_versions(read) ? deduplication_search{c, read}.run() : std::nullopt;
        if (!latest) continue;
        const plan_view& graph = c.graph_at(latest->place);
        for_each_expression(graph, c.found.node_at(latest->place), [&](expr_id holder) {
            for_each_term(graph, holder, has::aggregate, [&](expr_id id) {
                if (is_arg_max(graph[id])) report_nullable_pick(c, read, *latest, id);
            });
        });
    }
}

inline constexpr lint_check argmax_skips_null{
    {.code = "argmax-skips-null",
     .severity = severity::wrong_rows,
     .summary = "`argMax` of a Nullable column by the table's version",
     .reason = "`argMax` passes over the rows in which its first argument is NULL. A value that the latest "
               "version has cleared comes back.",
     .fix = "Write `argMax(tuple(x), version).1`",
     .example = {.schema = "CREATE TABLE tickets (id UInt64, owner Nullable(String), version UInt32)\n"
                           "ENGINE = ReplacingMergeTree(version) ORDER BY id;",
                 .faulty = "SELECT id, argMax(owner, version) FROM tickets GROUP BY id",
                 .mended = "SELECT id, argMax(tuple(owner), version).1 FROM tickets GROUP BY id"}},
    find_argmax_skips_null};

}  // namespace pushdown::detail::checks
