#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check minmax_before_final{
    {.code = "minmax-before-final",
     .severity = severity::wrong_rows,
     .summary = "Under FINAL, a filter on a partition column that the sorting key has only rounded",
     .reason = "A fault of the engine: the Min-Max index drops the part with the latest version, and an older "
               "one comes back.",
     .fix = "Filter on the rounded expression, or set `use_partition_pruning = 0`",
     .example = {.schema = "CREATE TABLE scans (id UInt64, at DateTime, place String)\n"
                           "ENGINE = ReplacingMergeTree PARTITION BY toDate(at) ORDER BY (id, toDate(at));",
                 .faulty = "SELECT place FROM scans FINAL WHERE at < '2026-03-01 12:00:00'",
                 .mended =
                     "SELECT place FROM scans FINAL WHERE at < '2026-03-01 12:00:00' SETTINGS use_partition_pruning = "
                     "0"}},
    report_warnings};

}  // namespace pushdown::detail::checks
