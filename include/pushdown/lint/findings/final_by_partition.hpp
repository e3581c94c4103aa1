#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check final_by_partition{
    {.code = "final-by-partition",
     .severity = severity::wrong_rows,
     .summary = "`do_not_merge_across_partitions_select_final = 1` where a row's versions can cross partitions",
     .reason = "FINAL then keeps one version of the row in each partition.",
     .fix = "Turn it off",
     .example = {.schema = "CREATE TABLE orders (id UInt64, day Date, state String, version UInt32)\n"
                           "ENGINE = ReplacingMergeTree(version) PARTITION BY toYYYYMM(day) ORDER BY id;",
                 .faulty =
                     "SELECT id, state FROM orders FINAL SETTINGS do_not_merge_across_partitions_select_final = 1",
                 .mended = "SELECT id, state FROM orders FINAL"}},
    report_warnings};

}  // namespace pushdown::detail::checks
