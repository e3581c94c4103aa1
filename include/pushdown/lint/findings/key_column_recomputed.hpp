#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check key_column_recomputed{
    {.code = "key-column-recomputed",
     .severity = severity::reads_more,
     .summary = "A view's function hides the order of a key column",
     .reason = "A filter on the view's column becomes one on the function's result, which no index follows.",
     .fix = "Expose the column by a rename, and filter on that",
     .example = {.schema =
                     "CREATE TABLE sales (day Date, shop UInt32, cents UInt32) ENGINE = MergeTree ORDER BY day;\n"
                     "CREATE VIEW dated AS SELECT day, formatDateTime(day, '%d.%m.%Y') AS label, cents FROM sales;",
                 .faulty = "SELECT sum(cents) FROM dated WHERE label = '01.03.2026'",
                 .mended = "SELECT sum(cents) FROM dated WHERE day = '2026-03-01'"}},
    report_warnings};

}  // namespace pushdown::detail::checks
