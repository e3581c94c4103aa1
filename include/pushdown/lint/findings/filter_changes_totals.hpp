#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check filter_changes_totals{
    {.code = "filter-changes-totals",
     .severity = severity::wrong_rows,
     .summary = "A filter moves below WITH TOTALS",
     .reason = "A fault of the engine: the totals row then counts only the rows that pass.",
     .fix = "Filter inside, or compute the totals apart",
     .example = {.schema =
                     "CREATE TABLE sales (day Date, shop UInt32, cents UInt32) ENGINE = MergeTree ORDER BY day;\n"
                     "CREATE VIEW takings AS SELECT day, sum(cents) AS cents FROM sales GROUP BY day WITH TOTALS;",
                 .faulty = "SELECT * FROM takings WHERE day = '2026-03-01'",
                 .mended = "SELECT day, sum(cents) FROM sales WHERE day = '2026-03-01' GROUP BY day WITH TOTALS"}},
    report_warnings};

}  // namespace pushdown::detail::checks
