#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check float_partition_under_final{
    {.code = "float-partition-under-final",
     .severity = severity::wrong_rows,
     .summary = "Under FINAL, partitions are pruned by a floating-point key",
     .reason = "A fault of the engine: 0 and -0 are one row, whose versions lie in two partitions.",
     .fix = "Partition by another column",
     .example = {.schema =
                     "CREATE TABLE gauges (drift Float64, label String) ENGINE = ReplacingMergeTree PARTITION BY drift"
                     " ORDER BY drift;",
                 .faulty = "SELECT label FROM gauges FINAL WHERE toString(drift) = '-0'",
                 .mended =
                     "SELECT label FROM gauges FINAL WHERE toString(drift) = '-0' SETTINGS use_partition_pruning = 0"}},
    report_warnings};

}  // namespace pushdown::detail::checks
