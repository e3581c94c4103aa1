#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check prewhere_before_final{
    {.code = "prewhere-before-final",
     .severity = severity::wrong_rows,
     .summary = "A written PREWHERE under FINAL, not on the sorting key",
     .reason = "PREWHERE runs before FINAL. It drops the latest version of a row, and an older one that passes "
               "comes back.",
     .fix = "Write WHERE, or set `apply_prewhere_after_final = 1`",
     .example = {.schema = "CREATE TABLE orders (id UInt64, day Date, state String, version UInt32)\n"
                           "ENGINE = ReplacingMergeTree(version) ORDER BY id;",
                 .faulty = "SELECT id FROM orders FINAL PREWHERE state = 'open'",
                 .mended = "SELECT id FROM orders FINAL WHERE state = 'open'"}},
    report_warnings};

}  // namespace pushdown::detail::checks
