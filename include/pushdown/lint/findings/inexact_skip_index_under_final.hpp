#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check inexact_skip_index_under_final{
    {.code = "inexact-skip-index-under-final",
     .severity = severity::wrong_rows,
     .summary = "A skip index under FINAL with `use_skip_indexes_if_final_exact_mode = 0`",
     .reason = "The index skips the granule with the latest version of a row, and an older one that passes comes"
               " back.",
     .fix = "Set it to 1",
     .example = {.schema =
                     "CREATE TABLE orders (id UInt64, day Date, state String, version UInt32, INDEX by_state state "
                     "TYPE set(0))\n"
                     "ENGINE = ReplacingMergeTree(version) ORDER BY id;",
                 .faulty = "SELECT id FROM orders FINAL WHERE state = 'open'\n"
                           "SETTINGS use_skip_indexes_if_final_exact_mode = 0",
                 .mended = "SELECT id FROM orders FINAL WHERE state = 'open'"}},
    report_warnings};

}  // namespace pushdown::detail::checks
