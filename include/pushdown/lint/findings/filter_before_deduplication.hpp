#pragma once

#include "pushdown/lint/deduplication.hpp"

namespace pushdown::detail::checks {

/// No schema says which columns change. This leaves out those that seldom do.
inline bool may_change(const relation& table, const deduplication& latest, const expr& column) {
    const bool is_id = column.result.base == types::uuid.base || column.name == "id" || column.name.ends_with("_id") ||
                       column.name.ends_with("Id");
    return column.index != none && column.index != latest.version && !latest.keys.contains(column.index) && !is_id &&
           !column.result.is_temporal() && !mentions(table.body, table.order_by, column.index) &&
           !mentions(table.body, table.partition_by, column.index);
}

inline void find_filter_before_deduplication(lint_context& c) {
    const plan_view& terms = c.found.terms;
    for (const table_read& read : c.found.reads) {
        const auto latest = c.reads_versions(read) ? deduplication_search{c, read}.run() : std::nullopt;
        if (!latest) continue;
        for (const arrival& a : read.arrivals) {
            const tracked_predicate& written = c.found.written(a.predicate);
            const bool is_late = written.written_in == clause::having || written.written_in == clause::qualify;
            if (is_late || !c.found.leads_to(latest->place, written.place)) continue;
            text changing;
            for_each_column(terms, a.term, [&](const expr& used) {
                // As in `deleted_at IS NULL`, such a column is there to be set later.
                const bool is_unset =
                    terms[a.term].role == op::is_null && !mentions(read.table->body, read.table->order_by, used.index);
                if (is_unset || may_change(*read.table, *latest, used)) changing = used.name;
            });
            if (changing.empty()) continue;
            c.report(span_of_predicate(c.found, a.predicate),
                     string_of(as_written{c.found, a.predicate}, " is tested before ", latest->means,
                               " picks the latest version, so a row of ", read.id,
                               " comes back after a later version has changed ", changing),
                     string_of("test ", changing,
                               " above the deduplication, or read with FINAL. The filter may stay only if no version "
                               "of a row ever changes ",
                               changing),
                     c.way_to(latest->place));
        }
    }
}

inline constexpr lint_check filter_before_deduplication{
    {.code = "filter-before-deduplication",
     .severity = severity::wrong_rows,
     .summary = "A filter on a changing column below `LIMIT 1 BY`, `argMax` or `row_number` over a "
                "ReplacingMergeTree",
     .reason = "The filter drops the latest version of a row, and the deduplication then picks an older one that"
               " passes. Times, ids and the columns of the keys are taken never to change.",
     .fix = "Test the column above the deduplication, or read with FINAL",
     .example = {.schema = "CREATE TABLE orders (id UInt64, day Date, state String, version UInt32)\n"
                           "ENGINE = ReplacingMergeTree(version) ORDER BY id;",
                 .faulty = "SELECT id FROM orders WHERE state = 'open' ORDER BY version DESC LIMIT 1 BY id",
                 .mended =
                     "SELECT id FROM (SELECT id, state FROM orders ORDER BY version DESC LIMIT 1 BY id) WHERE state = "
                     "'open'"}},
    find_filter_before_deduplication};

}  // namespace pushdown::detail::checks
