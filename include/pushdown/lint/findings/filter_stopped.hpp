#pragma once

#include "pushdown/lint/context.hpp"

namespace pushdown::detail::checks {

/// What may be done, and when that keeps the rows. Empty where people expect a filter to stop.
inline text advice_for(barrier why) {
    switch (why) {
    case barrier::limit:
        return "if the LIMIT never cuts rows off, drop it. If the first rows among the matches are meant, filter below "
               "it, as a view with a parameter does";
    case barrier::limit_by:
        return "filter below the LIMIT BY too, if all rows of a group have the same value of the column";
    case barrier::window:
        return "filter below the window too, if the rows that it drops have no part in the values of those that stay; "
               "or add the column to PARTITION BY, if it has one value in each partition";
    case barrier::window_of_version:
    case barrier::limit_by_of_version:
        return "repeat the filter inside that SELECT, which keeps the rows where its columns are all among the keys of "
               "that step";
    case barrier::padded_side:
        return "filter inside that side and write INNER JOIN, if the rows without a match are not wanted";
    case barrier::matched_side:
        return "repeat the filter inside that side, if all matches of a row pass or fail it together";
    case barrier::global_join:
    case barrier::materialized: return "repeat the filter inside, if nothing else needs the rows that it drops";
    case barrier::both_sides:
        return "give the table a condition of its own: a scalar subquery for a side of one row, or a UNION ALL of the "
               "branches of an OR if no row passes two of them";
    default: return {};
    }
}

/// Whether a source is a subquery that aggregates without GROUP BY.
inline bool has_one_row(const plan_view& graph, node_id source) {
    if (source < 0 || graph.nodes[source].kind != node_kind::subquery) return false;
    const select_clauses& s = graph.nodes[graph.nodes[source].input].clauses();
    return s.aggregates && s.group_by == no_expr;
}

/// The columns that a condition bounds by values that are the same for all rows.
inline void add_bounded_columns(const plan_view& terms, expr_id id, const plan_view& graph, list<expr_id>& out) {
    const op role = terms[id].role;
    if (role == op::or_ || role == op::and_)
        for (const expr_id operand : terms.operands(id)) add_bounded_columns(terms, operand, graph, out);
    if (role != op::in && role != op::global_in && (!is_comparison(role) || role == op::not_equals)) return;
    for (const int side : {0, 1})
        if (all_columns(terms, terms.operand(id, 1 - side),
                        [&](const expr& used) { return has_one_row(graph, used.node); }))
            out.push(terms.operand(id, side));
}

inline void report_stop(lint_context& c, const blocked_predicate& stop) {
    const tracked_predicate& written = c.found.written(stop.predicate);
    const plan_view& terms = c.found.terms;
    // `right.key = 0` asks for the rows without a match.
    if (stop.why == barrier::padded_side && terms[written.term].role == op::equals) return;
    if (comparison_in(terms, written.term) && keeps_most_rows(terms, written.term)) return;
    list<expr_id> bounded;
    add_bounded_columns(terms, written.term, c.graph_at(written.place), bounded);
    for (const expr_id column : bounded)
        for (const auto [read, index] : c.columns.origins_of(written.place, terms[column])) {
            if (!c.found.leads_to(stop.place, read->place) || !would_prune(*read, index) ||
                c.is_inserted_block(*read) || c.is_explained(*read))
                continue;
            const source_span condition = span_of_predicate(c.found, stop.predicate);
            c.report(stop.why == barrier::both_sides ? condition : span_of_stop(c.found, stop),
                     string_of(as_written{c.found, stop.predicate}, " would prune ", read->id, ", but is stopped in ",
                               place_of{c.found, stop.place}, " by ", words_for(stop.why).cause),
                     string_of(advice_for(stop.why)), condition);
            c.explain(*read);
        }
}

inline void find_filter_stopped(lint_context& c) {
    for (const blocked_predicate& stop : c.found.stops) {
        const tracked_predicate& written = c.found.written(stop.predicate);
        if (written.own && written.written_in != clause::on && !advice_for(stop.why).empty()) report_stop(c, stop);
    }
}

inline constexpr lint_check filter_stopped{
    {.code = "filter-stopped",
     .severity = severity::reads_more,
     .summary = "A filter on a key column is stopped by LIMIT, a window or a join",
     .reason = "The filter would prune the table, but the step between them needs rows that it drops. Moving it "
               "changes the result unless what the finding names is true.",
     .fix = "Filter below that step, where that is what is meant",
     .example = {.schema = "CREATE TABLE sales (day Date, shop UInt32, cents UInt32) ENGINE = MergeTree ORDER BY day;\n"
                           "CREATE VIEW best AS SELECT day, cents FROM sales ORDER BY cents DESC LIMIT 1000000;",
                 .faulty = "SELECT cents FROM best WHERE day = '2026-03-01'",
                 .mended = "SELECT cents FROM sales WHERE day = '2026-03-01'"}},
    find_filter_stopped};

}  // namespace pushdown::detail::checks
