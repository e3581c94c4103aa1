#pragma once

#include <algorithm>
#include <string>

#include "pushdown/lint/context.hpp"
#include "pushdown/runtime/query_state.hpp"

namespace pushdown::detail::checks {

/// The callers of a view add filters of their own, which a search inside it would not see.
inline bool suits_a_view(const query& rewritten, range_of<trace_entry> trace) {
    return !plan_of(rewritten).demands.changes_settings &&
           std::ranges::none_of(trace, [](const trace_entry& use) { return use.rule_name.starts_with("look_up"); });
}

inline void find_rewritable(lint_context& c) {
    const auto has_indexes = [](const table_read& read) { return read.table->is_merge_tree(); };
    if (c.role == query_role::materialized_view || std::ranges::none_of(c.found.reads, has_indexes)) return;
    // `cte_read_again` speaks of CTEs: the engine itself computes scalar subqueries that are written alike once.
    const query rewritten = rewrite(c.subject, c.assumed.disable("evaluate_once"));
    const list<trace_entry>& trace = state_of(rewritten)->work.trace;
    if (trace.empty() || (c.role == query_role::view && !suits_a_view(rewritten, trace))) return;
    const plan_view& graph = plan_of(rewritten).body;
    const auto gains_little = [&](const trace_entry& use) {
        if (use.condition == no_expr) return false;
        if (graph[use.condition].role == op::is_not_null) return true;
        const comparison test = comparison_in(graph, use.condition);
        return (test.role == op::less || test.role == op::less_or_equals) && is_the_present(graph, test.constant);
    };
    if (std::ranges::all_of(trace, gains_little)) return;
    list<text> rules;
    std::string names;
    source_span cause;
    for (const trace_entry& use : trace) {
        const source_span span = use.condition == no_expr ? source_span{} : graph[use.condition].span;
        if (span && (!cause || span.begin < cause.begin))
            cause = span;  // the query's own text comes before the schema's
        if (rules.contains(use.rule_name)) continue;
        names += string_of(rules.empty() ? text{} : text{", "}, use.rule_name);
        rules.push(use.rule_name);
    }
    const bool is_in_view = c.role == query_role::query && cause.begin >= first_schema_position;
    if (finding* const added = c.report(cause, "the query has a form that reads less, by " + names,
                                        "use the rewritten query, which returns the same rows",
                                        is_in_view ? c.found.node_at(0).span : source_span{}))
        added->rewritten = to_sql(rewritten);
}

inline constexpr lint_check rewritable{
    {.code = "rewritable",
     .severity = severity::reads_more,
     .summary = "`rewrite` has a form of the query that reads less",
     .reason = "The finding names the rules, and carries the rewritten query. It returns the same rows for any "
               "data.",
     .fix = "Use the rewritten query",
     .example = {.schema = "CREATE TABLE sales (day Date, shop UInt32, cents UInt32) ENGINE = MergeTree ORDER BY day;",
                 .faulty = "SELECT sum(cents) FROM sales WHERE dateDiff('day', day, toDate('2026-03-10')) < 3",
                 .mended = "SELECT sum(cents) FROM sales WHERE day > '2026-03-07'"}},
    find_rewritable};

}  // namespace pushdown::detail::checks
