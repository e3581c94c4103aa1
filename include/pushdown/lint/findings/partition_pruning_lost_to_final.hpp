#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline void find_partition_pruning_lost_to_final(lint_context& c) {
    for (const model_warning& one : c.warnings) {
        if (one.code.view() != c.code()) continue;
        const table_read& read = *c.columns.read_at(one.place);
        bool is_looked_up = false;
        for (const arrival& a : read.arrivals)
            is_looked_up =
                is_looked_up || (c.found.terms[a.term].uses(has::subquery) && a.primary.excludes != answer::no);
        const int key_size = read.table->body.operands(read.table->primary_key).size;
        if (is_looked_up || weeds_out(c, one) || usable_prefix(use_of_primary_key(read)) >= key_size ||
            c.is_inserted_block(read))
            continue;
        report_warning(c, one);
        c.explain(read);
    }
}

inline constexpr lint_check partition_pruning_lost_to_final{
    {.code = "partition-pruning-lost-to-final",
     .severity = severity::reads_more,
     .summary = "FINAL must see every partition, as the partition key is not in the sorting key",
     .reason = "The latest version of a row may lie in any partition. Putting the partition key in the sorting "
               "key is no fix: it changes which rows FINAL merges.",
     .fix = "Add `key IN (SELECT key FROM table WHERE condition)`",
     .example = {.schema = "CREATE TABLE orders (id UInt64, day Date, state String, version UInt32)\n"
                           "ENGINE = ReplacingMergeTree(version) PARTITION BY toYYYYMM(day) ORDER BY id;",
                 .faulty = "SELECT state FROM orders FINAL WHERE day = '2026-03-01'",
                 .mended =
                     "SELECT state FROM orders FINAL WHERE day = '2026-03-01' AND id IN (SELECT id FROM orders WHERE "
                     "day = '2026-03-01')"}},
    find_partition_pruning_lost_to_final};

}  // namespace pushdown::detail::checks
