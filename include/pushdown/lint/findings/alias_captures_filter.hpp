#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check alias_captures_filter{
    {.code = "alias-captures-filter",
     .severity = severity::wrong_rows,
     .summary = "A filter tests an alias that has the name of a column",
     .reason = "In ClickHouse an alias of the SELECT list hides the column in WHERE. It is no finding where both"
               " keep the same rows for any data, as with `toDate(at) AS at` and `at < today()`.",
     .fix = "Rename the alias, or qualify the column with its table",
     .example = {.schema = "CREATE TABLE sales (day Date, shop UInt32, cents UInt32) ENGINE = MergeTree ORDER BY day;",
                 .faulty = "SELECT 0 AS shop, cents FROM sales WHERE shop = 12",
                 .mended = "SELECT 0 AS shop, cents FROM sales WHERE sales.shop = 12"}},
    report_warnings};

}  // namespace pushdown::detail::checks
