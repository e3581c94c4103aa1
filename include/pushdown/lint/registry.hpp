#pragma once

#include "pushdown/lint/findings/alias_captures_filter.hpp"
#include "pushdown/lint/findings/argmax_skips_null.hpp"
#include "pushdown/lint/findings/cte_read_again.hpp"
#include "pushdown/lint/findings/day_of_week_in_column_zone.hpp"
#include "pushdown/lint/findings/derived_key_missed.hpp"
#include "pushdown/lint/findings/filter_before_deduplication.hpp"
#include "pushdown/lint/findings/filter_changes_row_numbers.hpp"
#include "pushdown/lint/findings/filter_changes_totals.hpp"
#include "pushdown/lint/findings/filter_stopped.hpp"
#include "pushdown/lint/findings/final_by_partition.hpp"
#include "pushdown/lint/findings/final_on_view.hpp"
#include "pushdown/lint/findings/float_partition_under_final.hpp"
#include "pushdown/lint/findings/index_lost_to_subcolumn.hpp"
#include "pushdown/lint/findings/inexact_skip_index_under_final.hpp"
#include "pushdown/lint/findings/join_before_page.hpp"
#include "pushdown/lint/findings/join_in_materialized_view.hpp"
#include "pushdown/lint/findings/key_column_recomputed.hpp"
#include "pushdown/lint/findings/minmax_before_final.hpp"
#include "pushdown/lint/findings/no_index.hpp"
#include "pushdown/lint/findings/outer_join_pads_defaults.hpp"
#include "pushdown/lint/findings/partition_pruning_before_final.hpp"
#include "pushdown/lint/findings/partition_pruning_lost_to_final.hpp"
#include "pushdown/lint/findings/prewhere_before_final.hpp"
#include "pushdown/lint/findings/prewhere_lost_to_final.hpp"
#include "pushdown/lint/findings/projection_missed.hpp"
#include "pushdown/lint/findings/replaced_rows_counted.hpp"
#include "pushdown/lint/findings/rewritable.hpp"
#include "pushdown/lint/findings/session_time_zone.hpp"
#include "pushdown/lint/findings/skip_index_missed.hpp"
#include "pushdown/lint/findings/unreadable.hpp"

namespace pushdown::detail {

/// In the order in which they run. One that explains a full scan comes before `no_index`, which then leaves it alone.
inline constexpr const lint_check* lint_checks[] = {
    &checks::prewhere_before_final,
    &checks::inexact_skip_index_under_final,
    &checks::final_by_partition,
    &checks::partition_pruning_before_final,
    &checks::final_on_view,
    &checks::minmax_before_final,
    &checks::float_partition_under_final,
    &checks::day_of_week_in_column_zone,
    &checks::session_time_zone,
    &checks::filter_changes_totals,
    &checks::filter_changes_row_numbers,
    &checks::alias_captures_filter,
    &checks::filter_before_deduplication,
    &checks::replaced_rows_counted,
    &checks::argmax_skips_null,
    &checks::outer_join_pads_defaults,
    &checks::key_column_recomputed,
    &checks::partition_pruning_lost_to_final,
    &checks::index_lost_to_subcolumn,
    &checks::prewhere_lost_to_final,
    &checks::filter_stopped,
    &checks::derived_key_missed,
    &checks::skip_index_missed,
    &checks::projection_missed,
    &checks::join_in_materialized_view,
    &checks::join_before_page,
    &checks::cte_read_again,
    &checks::no_index,
    &checks::rewritable,
    &checks::unreadable,
};

}  // namespace pushdown::detail
