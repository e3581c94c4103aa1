#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "pushdown/lint/context.hpp"

namespace pushdown::detail::checks {

/// The table that a use of a CTE scans whole, whatever stands around it; or nothing.
inline const table_read* scan_in(lint_context& c, int use) {
    const table_read* scan = nullptr;
    for (const table_read& read : c.found.reads) {
        if (!c.found.leads_to(use, read.place)) continue;
        for (const arrival& a : read.arrivals)
            if (!c.found.leads_to(use, c.found.written(a.predicate).place)) return nullptr;
        if (is_full_scan(read) && c.decides(read)) scan = &read;
    }
    return scan;
}

inline void find_cte_read_again(lint_context& c) {
    if (c.role != query_role::query) return;
    std::map<node_id, std::vector<int>> uses;
    for (int at = 0; at < c.found.places.size(); ++at) {
        const node& n = c.found.node_at(at);
        if (n.kind != node_kind::subquery || n.name.empty() || n.table().materialized || !c.found.places[at].own)
            continue;
        const select_clauses& s = c.graph_at(at).nodes[n.input].clauses();
        if ((s.aggregates && s.group_by != no_expr) || s.distinct) uses[n.input].push_back(at);
    }
    for (const auto& [cte, places] : uses) {
        if (places.size() < 2 || !std::ranges::all_of(places, [&](int at) { return scan_in(c, at) != nullptr; }))
            continue;
        // The engine computes subqueries that are written alike once, so these may be one use.
        const auto is_in_from = [&](int at) { return !scan_in(c, at)->in_subquery; };
        if (std::ranges::none_of(places, is_in_from)) continue;
        const node& again = c.found.node_at(places[1]);
        c.report(again.span,
                 string_of("the CTE ", again.name, " is used more than once, and each use reads all of ",
                           scan_in(c, places[0])->id, " again"),
                 string_of("write `", again.name,
                           " AS MATERIALIZED (...)` and set `enable_materialized_cte = 1`, if its result fits in "
                           "memory. That keeps the rows if the CTE gives the same each time"));
    }
}

inline constexpr lint_check cte_read_again{
    {.code = "cte-read-again",
     .severity = severity::reads_more,
     .summary = "A CTE that aggregates a full scan is used several times",
     .reason = "A CTE is a name and not a result: each use reads the table again.",
     .fix = "Write `AS MATERIALIZED`, if your version has that and the result fits in memory",
     .example = {.schema = "CREATE TABLE sales (day Date, shop UInt32, cents UInt32) ENGINE = MergeTree ORDER BY day;",
                 .faulty = "WITH big AS (SELECT shop, sum(cents) AS cents FROM sales GROUP BY shop)\n"
                           "SELECT * FROM (SELECT max(cents) FROM big UNION ALL SELECT min(cents) FROM big)",
                 .mended = "WITH big AS MATERIALIZED (SELECT shop, sum(cents) AS cents FROM sales GROUP BY shop)\n"
                           "SELECT * FROM (SELECT max(cents) FROM big UNION ALL SELECT min(cents) FROM big) SETTINGS "
                           "enable_materialized_cte = 1"}},
    find_cte_read_again};

}  // namespace pushdown::detail::checks
