#pragma once

#include "pushdown/lint/context.hpp"

namespace pushdown::detail::checks {

inline void find_join_in_materialized_view(lint_context& c) {
    if (c.role != query_role::materialized_view) return;
    for (const table_read& read : c.found.reads) {
        if (!is_full_scan(read) || c.is_inserted_block(read)) continue;
        int join = none;
        for (int from = read.place, at = none; (at = c.columns.consumer_of(from)) != none; from = at)
            if (c.found.node_at(at).kind == node_kind::join && c.columns.below(at)[0] != from) join = at;
        if (join == none) continue;
        const node& n = c.found.node_at(join);
        const bool needs_matches_only = n.join().kind == join_kind::inner || n.join().kind == join_kind::left;
        c.report(n.span, string_of("this join reads all of ", read.id, " for each block that is inserted"),
                 needs_matches_only
                     ? string_of("join `(SELECT * FROM ", read.id,
                                 " WHERE key IN (SELECT key FROM first_table))`, which prunes if the join's key leads "
                                 "the table's; or use a dictionary, if data as old as its LIFETIME will do")
                     : "make the view refreshable, if its table need not follow each insert at once");
        c.explain(read);
    }
}

inline constexpr lint_check join_in_materialized_view{
    {.code = "join-in-materialized-view",
     .severity = severity::reads_more,
     .summary = "A materialized view joins a table that it reads whole on each insert",
     .reason = "Only the first table of the view stands for the inserted rows. Each other one is read anew for "
               "each inserted block.",
     .fix = "Restrict the joined table to the keys of the inserted rows, or use a dictionary",
     .example =
         {.schema = "CREATE TABLE arrivals (sku UInt32) ENGINE = MergeTree ORDER BY sku;\n"
                    "CREATE TABLE products (sku UInt32, title String) ENGINE = MergeTree ORDER BY sku;",
          .faulty = "CREATE MATERIALIZED VIEW titled ENGINE = MergeTree ORDER BY sku AS\n"
                    "SELECT a.sku AS sku, p.title AS title FROM arrivals AS a\n"
                    "LEFT JOIN products AS p ON p.sku = a.sku",
          .mended =
              "CREATE MATERIALIZED VIEW titled ENGINE = MergeTree ORDER BY sku AS\n"
              "SELECT a.sku AS sku, p.title AS title FROM arrivals AS a\n"
              "LEFT JOIN (SELECT * FROM products WHERE sku IN (SELECT sku FROM arrivals)) AS p ON p.sku = a.sku"}},
    find_join_in_materialized_view};

}  // namespace pushdown::detail::checks
