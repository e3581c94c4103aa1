#pragma once

#include "pushdown/plan/plan.hpp"

namespace pushdown::detail {

/// Whether a setting is known to leave the meaning of expressions alone, and to put no limit on what a rewrite adds.
/// Any other might: under `max_rows_in_set` an added IN loses rows, and `session_timezone` moves midnight.
constexpr bool is_harmless_setting(const text& name) {
    constexpr text beginnings[] = {"allow_experimental_analyzer",
                                   "apply_prewhere_after_final",
                                   "async_insert",
                                   "connect_",
                                   "defer_partition_pruning_after_final",
                                   "do_not_merge_across_partitions_select_final",
                                   "enable_analyzer",
                                   "enable_automatic_decision_for_merging",
                                   "enable_filesystem_cache",
                                   "final",
                                   "http_",
                                   "input_format_",
                                   "insert_",
                                   "join_algorithm",
                                   "join_use_nulls",
                                   "load_balancing",
                                   "log_",
                                   "max_block_size",
                                   "max_bytes_before_",
                                   "max_execution_time",
                                   "max_final_threads",
                                   "max_memory_",
                                   "max_threads",
                                   "move_all_conditions_to_prewhere",
                                   "optimize_",
                                   "output_format_",
                                   "prefer_",
                                   "priority",
                                   "query_cache_",
                                   "query_plan_",
                                   "receive_",
                                   "resource_queue_",
                                   "send_",
                                   "target_resource_queue",
                                   "use_index_",
                                   "use_partition_",
                                   "use_primary_key",
                                   "use_query_",
                                   "use_skip_indexes",
                                   "use_top_k_",
                                   "use_uncompressed_cache",
                                   "workload"};
    for (const text& beginning : beginnings)
        if (!name.empty() && name[0] == beginning[0] && name.view().starts_with(beginning.view())) return true;
    return false;
}

constexpr bool has_harmless_settings(const plan_view& graph, const node& query) {
    for (const expr_id item : graph.operands(query.settings))
        if (!is_harmless_setting(graph[item].name)) return false;
    return true;
}

}  // namespace pushdown::detail
