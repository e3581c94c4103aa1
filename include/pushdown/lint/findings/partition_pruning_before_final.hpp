#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check partition_pruning_before_final{
    {.code = "partition-pruning-before-final",
     .severity = severity::wrong_rows,
     .summary = "Partitions are pruned before FINAL, though a row's versions can cross them",
     .reason = "A filter on `_partition_id` or `_part` does this. So does any filter on the partition key with "
               "`defer_partition_pruning_after_final = 0`, or before ClickHouse 26.3. The latest version may lie"
               " in a pruned partition.",
     .fix = "Keep the defaults, and filter on the partition's own column",
     .example = {.schema = "CREATE TABLE orders (id UInt64, day Date, state String, version UInt32)\n"
                           "ENGINE = ReplacingMergeTree(version) PARTITION BY toYYYYMM(day) ORDER BY id;",
                 .faulty = "SELECT id FROM orders FINAL WHERE _partition_id = '202602'",
                 .mended = "SELECT id FROM orders FINAL WHERE toYYYYMM(day) = 202602"}},
    report_warnings};

}  // namespace pushdown::detail::checks
