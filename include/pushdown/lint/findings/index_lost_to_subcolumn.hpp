#pragma once

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

inline constexpr lint_check index_lost_to_subcolumn{
    {.code = "index-lost-to-subcolumn",
     .severity = severity::reads_more,
     .summary = "The engine reads a subcolumn of an indexed column",
     .reason = "Through a view or a Merge table, a test such as `name = ''` becomes one of `name.size`, which no"
               " index knows.",
     .fix = "Set `optimize_functions_to_subcolumns = 0`",
     .example = {.schema = "CREATE TABLE brands (name String, owner String) ENGINE = MergeTree ORDER BY name;\n"
                           "CREATE VIEW brands_v AS SELECT name, owner FROM brands;",
                 .faulty = "SELECT owner FROM brands_v WHERE name = ''",
                 .mended = "SELECT owner FROM brands_v WHERE name = '' SETTINGS optimize_functions_to_subcolumns = 0"}},
    report_warnings};

}  // namespace pushdown::detail::checks
