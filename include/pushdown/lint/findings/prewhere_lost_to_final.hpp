#pragma once

#include <set>

#include "pushdown/lint/model_warnings.hpp"

namespace pushdown::detail::checks {

/// Where an index prunes, there is seldom enough left to gain.
inline void find_prewhere_lost_to_final(lint_context& c) {
    std::set<int> reported;
    for (const model_warning& one : c.warnings) {
        if (one.code.view() != c.code()) continue;
        const table_read& read = *c.columns.read_at(one.place);
        if (!weeds_out(c, one) && is_full_scan(read) && !c.is_explained(read) && c.decides(read) &&
            reported.insert(one.place).second)
            report_warning(c, one);
    }
}

inline constexpr lint_check prewhere_lost_to_final{
    {.code = "prewhere-lost-to-final",
     .severity = severity::reads_more,
     .summary = "FINAL keeps the only filter of a full scan out of PREWHERE",
     .reason = "Every row is merged before the filter is tested.",
     .fix = "On the sorting key, set `optimize_move_to_prewhere_if_final = 1`; else add `key IN (SELECT ...)`",
     .example = {.schema = "CREATE TABLE orders (id UInt64, day Date, state String, version UInt32)\n"
                           "ENGINE = ReplacingMergeTree(version) ORDER BY id;",
                 .faulty = "SELECT state FROM orders FINAL WHERE id % 100 = 1",
                 .mended =
                     "SELECT state FROM orders FINAL WHERE id % 100 = 1 SETTINGS optimize_move_to_prewhere_if_final = "
                     "1"}},
    find_prewhere_lost_to_final};

}  // namespace pushdown::detail::checks
