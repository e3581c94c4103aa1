#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check filter_changes_row_numbers{
    {.code = "filter-changes-row-numbers",
     .severity = severity::wrong_rows,
     .summary = "A filter moves below `rowNumberInAllBlocks()` or the like",
     .reason = "A fault of the engine: the function then sees only the rows that pass.",
     .fix = "Use a window function",
     .example = {.schema = "CREATE TABLE sales (day Date, shop UInt32, cents UInt32) ENGINE = MergeTree ORDER BY day;",
                 .faulty = "SELECT line FROM (SELECT shop, rowNumberInAllBlocks() AS line FROM sales) WHERE shop = 12",
                 .mended =
                     "SELECT line FROM (SELECT shop, row_number() OVER (ORDER BY day) - 1 AS line FROM sales) WHERE "
                     "shop = 12"}},
    report_warnings};

}  // namespace pushdown::detail::checks
