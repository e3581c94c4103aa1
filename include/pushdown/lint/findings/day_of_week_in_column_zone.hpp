#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check day_of_week_in_column_zone{
    {.code = "day-of-week-in-column-zone",
     .severity = severity::wrong_rows,
     .summary = "`toDayOfWeek` of a key column that has a time zone",
     .reason = "A fault of the engine: the index takes weeks in the server's zone, and can skip rows that match.",
     .fix = "Filter on a range of the column",
     .example = {.schema = "CREATE TABLE shifts (at DateTime('Asia/Tokyo')) ENGINE = MergeTree ORDER BY at;",
                 .faulty = "SELECT at FROM shifts WHERE toDayOfWeek(at) = 1",
                 .mended = "SELECT at FROM shifts WHERE at >= '2026-03-02' AND at < '2026-03-03'"}},
    report_warnings};

}  // namespace pushdown::detail::checks
