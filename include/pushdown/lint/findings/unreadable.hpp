#pragma once

#include "pushdown/lint/context.hpp"

namespace pushdown::detail::checks {

/// `lint/project.hpp` makes these, as there is no query to search.
inline constexpr lint_check unreadable{
    {.code = "unreadable",
     .severity = severity::reads_more,
     .summary = "A statement that cannot be read or resolved",
     .reason = "Nothing is known of it, so nothing else is found in it. The run goes on: a table or view that it"
               " would have made has any column, and no known index.",
     .fix = "Correct it, give the schema that it needs, or exclude its file",
     .example = {.schema = "CREATE TABLE sales (day Date, shop UInt32, cents UInt32) ENGINE = MergeTree ORDER BY day;",
                 .faulty = "SELECT cent FROM sales",
                 .mended = "SELECT cents FROM sales"}},
    [](lint_context& /*context*/) {}};

}  // namespace pushdown::detail::checks
