#pragma once

#include <cstdint>
#include <string_view>

#include "pushdown/plan/setting_names.hpp"

/// The settings of the engine's planner that the model does not follow. One that is in neither list may do anything.
namespace pushdown::detail {

/// Goes by the name, so that the settings of a later version are covered too.
constexpr bool is_planner_setting(const text& name) {
    const std::string_view words = name.view();
    for (const std::string_view start : {"input_format_", "output_format_", "force_", "param_", "SQL_", "custom_"})
        if (words.starts_with(start)) return false;
    for (const std::string_view start : {"optimize_", "query_plan_", "analyzer_"})
        if (words.starts_with(start)) return true;
    for (const std::string_view part : {"_index", "_indices", "prewhere", "prun", "push_down", "pushdown", "rewrite"})
        if (name.contains(text{part})) return true;
    return false;
}

enum class bears_on : std::uint8_t { plan, prewhere, skip_indexes };

struct influential_setting {
    const char* name;
    const char* usual;
    bears_on scope = bears_on::plan;
};

/// At another value than the usual one, each makes the verdicts of its scope unknown.
inline constexpr influential_setting influential_settings[] = {
    {"allow_experimental_parallel_reading_from_replicas", "0"},
    {"allow_key_condition_coalesce_rewrite", "1"},
    {"analyze_index_with_space_filling_curves", "1"},
    {"analyzer_compatibility_allow_non_aggregate_in_having", "0"},
    {"analyzer_compatibility_join_using_top_level_identifier", "0"},
    {"analyzer_compatibility_prefer_alias_over_subcolumn", "0"},
    {"analyzer_inline_views", "0"},
    {"automatic_parallel_replicas_mode", "0"},
    {"correlated_subqueries_substitute_equivalent_expressions", "1"},
    {"correlated_subqueries_use_in_memory_buffer", "1"},
    {"cross_to_inner_join_rewrite", "1"},
    {"distributed_index_analysis", "0"},
    {"enable_join_runtime_filters", "1", bears_on::prewhere},
    {"enable_join_runtime_filters_index_analysis", "0"},
    {"execute_exists_as_scalar_subquery", "1"},
    {"ignore_data_skipping_indices", "", bears_on::skip_indexes},
    {"move_all_conditions_to_prewhere", "1", bears_on::prewhere},
    {"optimize_and_compare_chain_max_hash_work", "5000000"},
    {"optimize_group_by_function_keys", "1"},
    {"optimize_if_chain_to_multiif", "0"},
    {"optimize_if_transform_strings_to_enum", "0"},
    {"optimize_injective_functions_in_group_by", "1"},
    {"optimize_injective_functions_in_limit_by", "1"},
    {"optimize_limit_by_function_keys", "1"},
    {"optimize_min_equality_disjunction_chain_length", "3"},
    {"optimize_min_inequality_conjunction_chain_length", "3"},
    {"optimize_multiif_to_if", "1"},
    {"optimize_rewrite_has_to_in", "1"},
    {"optimize_rewrite_regexp_functions", "1"},
    {"optimize_skip_unused_shards", "0"},
    {"parallel_replicas_count", "0"},
    {"per_part_index_stats", "0"},
    {"prefer_global_in_and_join", "0"},
    {"query_plan_join_shard_by_pk_ranges", "0"},
    {"query_plan_lift_up_array_join", "1"},
    {"query_plan_merge_expression_into_join", "1"},
    {"query_plan_push_down_limit", "1", bears_on::prewhere},
    {"query_plan_read_in_order", "1", bears_on::prewhere},
    {"query_plan_remove_redundant_distinct", "1", bears_on::prewhere},
    {"query_plan_remove_redundant_sorting", "1", bears_on::prewhere},
    {"query_plan_top_k_through_join", "1", bears_on::prewhere},
    {"use_constant_folding_in_index_analysis", "0"},
    {"use_partition_minmax_for_primary_key_pruning", "1"},
    {"use_skip_indexes_for_disjunctions", "1", bears_on::skip_indexes},
};

/// They change nothing that a verdict speaks of. A test turns all their switches on the conformance cases. Sorted.
// clang-format off
inline constexpr const char* inert_settings[] = {
    "allow_create_index_without_type", "allow_experimental_annoy_index", "allow_experimental_full_text_index",
    "allow_experimental_inverted_index", "allow_experimental_text_index_lazy_apply",
    "allow_experimental_url_wildcard_from_index_pages", "allow_experimental_usearch_index",
    "allow_experimental_vector_similarity_index", "allow_minmax_index_for_json", "allow_reorder_prewhere_conditions",
    "allow_suspicious_indices", "analyzer_compatibility_allow_compound_identifiers_in_unflatten_nested",
    "annoy_index_search_k_nodes", "create_index_ignore_unique", "distributed_index_analysis_for_non_shared_merge_tree",
    "distributed_index_analysis_only_on_coordinator", "distributed_push_down_limit", "enable_full_text_index",
    "enable_multiple_prewhere_read_steps", "enable_vector_similarity_index",
    "exclude_materialize_skip_indexes_on_insert", "materialize_skip_indexes_on_insert",
    "max_projection_rows_to_use_projection_index", "max_threads_for_annoy_index_creation", "max_threads_for_indexes",
    "merge_tree_coarse_index_granularity", "merge_tree_determine_task_size_by_prewhere_columns",
    "min_table_rows_to_use_projection_index", "move_primary_key_columns_to_end_of_prewhere",
    "multiple_joins_rewriter_version", "optimize_aggregation_in_order", "optimize_aggregation_in_order_limit",
    "optimize_append_index", "optimize_arithmetic_operations_in_aggregate_functions", "optimize_const_name_size",
    "optimize_count_from_files", "optimize_dictget_tuple_element", "optimize_distinct_in_order",
    "optimize_distributed_group_by_sharding_key", "optimize_dry_run_check_part",
    "optimize_duplicate_order_by_and_distinct", "optimize_fuse_sum_count_avg", "optimize_group_by_constant_keys",
    "optimize_injective_functions_inside_uniq", "optimize_limit_by_in_order",
    "optimize_monotonous_functions_in_order_by", "optimize_move_functions_out_of_any",
    "optimize_normalize_count_variants", "optimize_on_insert", "optimize_or_like_chain_min_patterns",
    "optimize_or_like_chain_min_substrings", "optimize_qbit_distance_function_reads", "optimize_read_in_window_order",
    "optimize_redundant_functions_in_order_by", "optimize_respect_aliases",
    "optimize_rewrite_aggregate_function_with_if", "optimize_rewrite_like_perfect_affix",
    "optimize_rewrite_sum_if_to_count_if", "optimize_skip_merged_partitions", "optimize_skip_unused_shards_limit",
    "optimize_skip_unused_shards_nesting", "optimize_skip_unused_shards_rewrite_in",
    "optimize_sorting_by_input_stream_properties", "optimize_substitute_columns", "optimize_syntax_fuse_functions",
    "optimize_throw_if_noop", "optimize_trivial_approximate_count_query", "optimize_trivial_count_query",
    "optimize_trivial_count_with_sparsity_filter", "optimize_trivial_group_by_limit_query",
    "optimize_trivial_insert_select", "optimize_truncate_order_by_after_group_by_keys", "optimize_uniq_to_count",
    "optimize_use_implicit_projections", "optimize_use_projection_filtering", "parallel_replicas_filter_pushdown",
    "parallel_replicas_index_analysis_only_on_coordinator", "query_plan_aggregation_in_order",
    "query_plan_display_internal_aliases", "query_plan_enable_multithreading_after_window_functions",
    "query_plan_execute_functions_after_sorting", "query_plan_join_swap_table", "query_plan_lift_up_union",
    "query_plan_max_limit_for_join_lazy_indexing", "query_plan_max_limit_for_lazy_materialization",
    "query_plan_max_set_size_for_projection_match", "query_plan_max_step_description_length",
    "query_plan_min_columns_for_join_lazy_indexing", "query_plan_optimize_join_order_algorithm",
    "query_plan_optimize_join_order_limit", "query_plan_optimize_join_order_max_searched_plans",
    "query_plan_optimize_join_order_randomize", "query_plan_optimize_lazy_materialization",
    "query_plan_optimize_projection", "query_plan_push_limit_by_into_sort", "query_plan_read_in_order_through_join",
    "query_plan_reuse_storage_ordering_for_window_functions", "query_plan_try_use_vector_search",
    "query_plan_use_logical_join_step", "query_plan_use_new_logical_join_step",
    "rewrite_count_distinct_if_with_count_distinct_implementation", "secondary_indices_enable_bulk_filtering",
    "text_index_density_threshold", "text_index_hint_max_selectivity", "text_index_lazy_intersection_density_threshold",
    "text_index_like_max_postings_to_read", "text_index_like_min_pattern_length", "text_index_posting_list_apply_mode",
    "text_index_use_bloom_filter", "use_iceberg_partition_pruning", "use_lightweight_primary_key_index_analysis",
    "use_paimon_partition_pruning", "use_skip_indexes_for_top_k", "use_skip_indexes_on_data_read",
    "use_statistics_for_part_pruning", "use_text_index_dictionary_cache", "use_text_index_header_cache",
    "use_text_index_like_evaluation_by_dictionary_scan", "use_text_index_postings_cache", "use_text_index_tokens_cache",
    "vector_search_index_fetch_multiplier",
};
// clang-format on

}  // namespace pushdown::detail
