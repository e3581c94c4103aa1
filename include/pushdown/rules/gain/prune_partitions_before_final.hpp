#pragma once

#include "pushdown/rules/gain/scan.hpp"
#include "pushdown/versions/support.hpp"

namespace pushdown::detail {

///     SELECT * FROM t FINAL WHERE toDate(ts) = '2026-06-01'    PARTITION BY toYYYYMM(ts) ORDER BY (id, toDate(ts))
///     SELECT * FROM t FINAL WHERE ... SETTINGS defer_partition_pruning_after_final = 0
///
/// A condition on the sorting key rules a part out only if no version of a wanted row lies in it. That must hold for
/// every condition on the partition's columns: `ts < noon` would drop the part with the evening's newer version.
/// So not in a kept view, whose row policy could be such a condition.
///
/// No other condition on those columns may be added beside the setting.
template <>
constexpr candidates propose<"prune_partitions_before_final">(filtered_read& at) {
    scan& read = at.read;
    rewrite_context& c = read.c;
    const table_read& written = read.as_written();
    const relation& table = read.table();
    if (!read.is_final() || !read.is_local() || read.assumes_near_dates() ||
        on_rewrite_targets(behaviours::partition_pruning_has_setting, c.assumed) != answer::yes ||
        !c.scope.leeway.may_change_settings || read.is_in_kept_view() || !written.may_get_more.empty() ||
        read.graph.nodes[read.select()].input != read.id)
        return {};
    const list<expr_id> columns = partition_columns_of(table);
    const plan_view& terms = c.found.terms;
    int gaining = none;
    for (const arrival& a : written.arrivals) {
        const bool touches = any_term(terms, a.term, has::column,
                                      [&](expr_id id) { return place_among(terms, id, table.body, columns) != none; });
        if (touches && (!same_for_all_versions(terms, a.term, table) || misleads_indexes(terms, a.term) ||
                        read.ranges(false).misjudge(terms, a.term) || has_zoneless_time(terms, a.term)))
            return {};
        if (a.partitions_deferred) gaining = a.predicate;
    }
    if (gaining == none) return {};
    // The setting would flow into subqueries, and a condition that the model stops may get further than it thinks.
    bool is_alone = true;
    for_each_expression(read.graph, read.graph.nodes[read.select()],
                        [&](expr_id holder) { is_alone = is_alone && !read.graph[holder].uses(has::subquery); });
    for (const blocked_predicate& stop : c.found.stops)
        is_alone = is_alone && (stop.why == barrier::aggregate || stop.why == barrier::limit ||
                                !c.found.leads_to(stop.place, written.place));
    constexpr text name = "defer_partition_pruning_after_final";
    if (!is_alone || has_setting(read.graph, read.select(), name)) return {};

    const expr_id settings =
        with_setting(read.graph, read.graph.nodes[read.select()].clauses().settings, name, read.graph.add_integer(0));
    const expr_id origin = copy_expr(terms, c.found.written(gaining).term, read.graph);
    return {1, {action::set_clause, {settings, origin}, read.select(), &select_clauses::settings}};
}

}  // namespace pushdown::detail
