#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check final_on_view{
    {.code = "final-on-view",
     .severity = severity::wrong_rows,
     .summary = "FINAL on a view",
     .reason = "The engine ignores it, so replaced rows are returned.",
     .fix = "Put FINAL inside the view, or set `final = 1`",
     .example = {.schema = "CREATE TABLE orders (id UInt64, day Date, state String, version UInt32)\n"
                           "ENGINE = ReplacingMergeTree(version) ORDER BY id;\n"
                           "CREATE VIEW states AS SELECT id, state FROM orders;",
                 .faulty = "SELECT * FROM states FINAL",
                 .mended = "SELECT * FROM states SETTINGS final = 1"}},
    report_warnings};

}  // namespace pushdown::detail::checks
