#pragma once

#include <algorithm>

#include "pushdown/lint/context.hpp"

namespace pushdown::detail::checks {

/// The key column that is computed from this one alone, and that a test of this kind carries over to; or `none`.
inline int key_column_derived_from(const table_read& read, int source, bool needs_order) {
    const relation& table = *read.table;
    const range_of<named_column> columns = columns_of(table);
    for (int i = 0; i < columns.size; ++i) {
        const expr_id value = columns[i].value;
        if (value == no_expr || !mentions(table.body, value, source) || table.body[value].uses(~has::column) ||
            !all_columns(table.body, value, [source](const expr& used) { return used.index == source; }))
            continue;
        const bool keeps_order = table.body[value].kind == expr_kind::column ||
                                 table.body[value].callee->to_engine == monotonicity::always ||
                                 (columns[i].result.is_temporal() && columns[source].result.is_temporal());
        if ((keeps_order || !needs_order) && would_prune(read, i)) return i;
    }
    return none;
}

inline void find_derived_key_missed(lint_context& c) {
    const plan_view& terms = c.found.terms;
    for (const table_read& read : c.found.reads)
        for (const arrival& a : read.arrivals) {
            const comparison test = comparison_in(terms, a.term);
            if (!test || test.role == op::not_equals || terms[test.subject].kind != expr_kind::column ||
                !c.is_callers(a) || may_prune_partitions(a))
                continue;
            const int index = key_column_derived_from(read, terms[test.subject].index, test.role != op::equals);
            if (index == none || !c.decides(read) || std::ranges::any_of(read.arrivals, [&](const arrival& other) {
                    return mentions(terms, other.term, index);
                }))
                continue;
            const named_column key = columns_of(*read.table)[index];
            const shown value{read.table->body, key.value};
            c.report(
                span_of_predicate(c.found, a.predicate),
                string_of(as_written{c.found, a.predicate}, " does not prune by the key of ", read.id, ", which has ",
                          key.name, " and not ", terms[test.subject].name),
                string_of(
                    "bound ", key.name,
                    " too, by the same function of the constant and with the ends included. That keeps the rows if ",
                    key.name, " is `", value, "` in all of them, so if no insert or update has set it otherwise"));
            c.explain(read);
            break;
        }
}

inline constexpr lint_check derived_key_missed{
    {.code = "derived-key-missed",
     .severity = severity::reads_more,
     .summary = "A filter on a column from which a key column is computed",
     .reason = "The key has the DEFAULT or MATERIALIZED column, and the engine does not know that it follows the"
               " filtered one.",
     .fix = "Bound the key column too, if no insert gives it another value",
     .example = {.schema = "CREATE TABLE logs (at DateTime64(9), second DateTime DEFAULT toDateTime(at), line String)\n"
                           "ENGINE = MergeTree PARTITION BY toDate(second) ORDER BY second;",
                 .faulty = "SELECT count() FROM logs WHERE at >= '2026-06-10 00:00:00'",
                 .mended =
                     "SELECT count() FROM logs WHERE at >= '2026-06-10 00:00:00' AND second >= '2026-06-10 00:00:00'"}},
    find_derived_key_missed};

}  // namespace pushdown::detail::checks
