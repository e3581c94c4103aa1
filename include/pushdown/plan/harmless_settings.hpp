#pragma once

#include "pushdown/plan/rewrite_demands.hpp"
#include "pushdown/plan/settings.hpp"

namespace pushdown::detail {

/// The settings under which a rewrite returns the same rows, at any value. The tests try each on the engine.
/// Any other might not: under `max_rows_in_set` an added IN loses rows, and `session_timezone` moves midnight.
// clang-format off
inline constexpr text harmless_settings[] = {
    // Resources.
    "max_threads", "max_final_threads", "max_block_size", "preferred_block_size_bytes", "max_memory_usage",
    "max_memory_usage_for_user", "max_bytes_before_external_group_by", "max_bytes_before_external_sort",
    "max_bytes_ratio_before_external_group_by", "max_bytes_ratio_before_external_sort", "max_execution_time",
    "max_concurrent_queries_for_user", "priority", "workload", "os_thread_priority", "use_concurrency_control",
    "use_uncompressed_cache", "use_query_condition_cache", "enable_filesystem_cache",
    // Logs.
    "log_queries", "log_comment", "log_formatted_queries", "log_profile_events", "log_query_settings",
    "log_query_threads", "log_query_views", "log_queries_min_type", "log_queries_min_query_duration_ms",
    "log_queries_cut_to_length", "log_queries_probability", "log_processors_profiles", "send_logs_level",
    // Connections.
    "connect_timeout", "connect_timeout_with_failover_ms", "receive_timeout", "send_timeout", "http_connection_timeout",
    "http_receive_timeout", "http_send_timeout", "http_wait_end_of_query", "http_response_buffer_size",
    "http_headers_progress_interval_ms", "http_write_exception_in_output_format", "http_zlib_compression_level",
    "send_progress_in_http_headers", "enable_http_compression", "network_compression_method",
    "cancel_http_readonly_queries_on_client_close", "load_balancing", "prefer_localhost_replica", "use_hedged_requests",
    "distributed_aggregation_memory_efficient",
    // Output.
    "output_format_json_quote_64bit_integers", "output_format_json_quote_denormals",
    "output_format_json_named_tuples_as_objects", "output_format_pretty_color", "output_format_pretty_max_rows",
    "output_format_pretty_row_numbers", "output_format_parallel_formatting", "output_format_write_statistics",
    "output_format_binary_write_json_as_string", "output_format_native_write_json_as_string",
    // Other statements than SELECT.
    "allow_ddl", "async_insert", "wait_for_async_insert", "async_insert_busy_timeout_ms", "insert_quorum",
    "insert_deduplicate", "insert_distributed_sync", "max_insert_threads", "max_insert_block_size", "mutations_sync",
    "alter_sync", "distributed_ddl_task_timeout", "input_format_null_as_default", "input_format_skip_unknown_fields",
    // The plan.
    "apply_prewhere_after_final", "defer_partition_pruning_after_final", "do_not_merge_across_partitions_select_final",
    "enable_automatic_decision_for_merging_across_partitions_for_final", "final", "join_algorithm", "join_use_nulls",
    "move_all_conditions_to_prewhere", "optimize_aggregation_in_order", "optimize_and_compare_chain",
    "optimize_distinct_in_order", "optimize_extract_common_expressions", "optimize_functions_to_subcolumns",
    "optimize_move_to_prewhere", "optimize_move_to_prewhere_if_final", "optimize_prewhere_after_pushdown",
    "optimize_read_in_order", "optimize_time_filter_with_preimage", "optimize_trivial_count_query",
    "optimize_use_implicit_projections", "optimize_use_projections", "prefer_column_name_to_alias",
    "query_plan_join_swap_table", "query_plan_optimize_lazy_final", "query_plan_optimize_lazy_materialization",
    "query_plan_optimize_prewhere", "use_index_for_in_with_subqueries", "use_partition_key", "use_partition_pruning",
    "use_primary_key", "use_skip_indexes", "use_skip_indexes_for_disjunctions", "use_skip_indexes_if_final",
    "use_skip_indexes_if_final_exact_mode", "use_skip_indexes_on_data_read", "use_top_k_dynamic_filtering",
    "read_in_order_use_buffering", "query_cache_ttl", "query_cache_tag"};
// clang-format on

constexpr bool is_harmless_setting(const text& name) {
    for (const text& listed : harmless_settings)
        if (listed.hash == name.hash && listed == name) return true;
    return false;
}

/// What some settings leave a rewrite free to do.
struct rewrite_leeway {
    bool any = true;
    bool may_change_settings = true;  ///< Not under `readonly = 1`.
    bool may_vary = true;             ///< The query cache refuses `getSetting` and `arrayJoin` as not deterministic.
    int max_query_size = 262'144;
    server_version compatibility;

    /// An older `compatibility` than the server's own version changes many settings at once.
    constexpr bool allows_any(const server_version& server = default_version) const {
        return any && (compatibility.year == 0 || compatibility >= server);
    }

    constexpr void narrow_by(const text& name, const text& value) {
        const bool is_off = value == "0" || equal_ignoring_case(value, "false");
        if (name == "readonly")
            may_change_settings = may_change_settings && (is_off || value == "2");
        else if (name == "use_query_cache")
            may_vary = may_vary && is_off;
        else if (name == "compatibility")
            compatibility = version_from(value);
        else if (name == "max_query_size")
            limit_size(value);
        else
            any = any && is_harmless(name, value);
    }

    constexpr void narrow_by(const plan_view& graph, const node& query) {
        for (const expr_id item : graph.operands(query.clauses().settings))
            narrow_by(graph[item].name, setting_value(graph[graph.operand(item, 0)]));
    }

    constexpr bool meets(const rewrite_demands& asked) const {
        return allows_any(asked.server) && (may_change_settings || !asked.changes_settings) &&
               (may_vary || !asked.varies);
    }

private:
    static constexpr bool is_harmless(const text& name, const text& value) {
        if (is_harmless_setting(name)) return true;
        for (const setting_default& known : unmeasured_settings)
            if (known.name == name) return known.value == value;
        // The resource queues take these two out of the query.
        return name == "target_resource_queue" || name == "resource_queue_max_wait_ms";
    }

    /// A larger limit than the default is left unused.
    constexpr void limit_size(const text& value) {
        long long bytes = 0;
        for (const char digit : value) {
            any = any && is_digit(digit);
            if (bytes < max_query_size) bytes = bytes * 10 + (digit - '0');
        }
        if (bytes > 0 && bytes < max_query_size) max_query_size = static_cast<int>(bytes);
    }
};

}  // namespace pushdown::detail
