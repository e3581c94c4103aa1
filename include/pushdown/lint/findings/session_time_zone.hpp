#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check session_time_zone{
    {.code = "session-time-zone",
     .severity = severity::wrong_rows,
     .summary = "Under `session_timezone`, a string is compared with a partition column without a zone",
     .reason = "A fault of the engine: it can prune the partition that holds the rows.",
     .fix = "Write `toDateTime('...', 'zone')`",
     .example = {.schema = "CREATE TABLE scans (at DateTime) ENGINE = MergeTree PARTITION BY toDate(at) ORDER BY at;",
                 .faulty = "SELECT at FROM scans WHERE at = '2026-03-01 01:00:00'\n"
                           "SETTINGS session_timezone = 'Asia/Tokyo'",
                 .mended = "SELECT at FROM scans WHERE at = toDateTime('2026-03-01 01:00:00', 'Asia/Tokyo')\n"
                           "SETTINGS session_timezone = 'Asia/Tokyo'"}},
    report_warnings};

}  // namespace pushdown::detail::checks
