#pragma once

#include <cstdint>

#include "pushdown/plan/behaviour.hpp"
#include "pushdown/plan/plan.hpp"
#include "pushdown/plan/planner_settings.hpp"

namespace pushdown::detail {

/// The settings that the model follows, and the versions that it is asked about.
struct settings {
    bool optimize_move_to_prewhere = true;
    bool query_plan_optimize_prewhere = true;
    bool optimize_prewhere_after_pushdown = false;
    bool apply_prewhere_after_final = false;
    bool final = false;
    bool do_not_merge_across_partitions_select_final = false;
    bool enable_automatic_decision_for_merging_across_partitions_for_final = true;
    bool use_primary_key = true;
    bool use_partition_pruning = true;
    bool use_skip_indexes = true;
    bool use_index_for_in_with_subqueries = true;
    bool use_top_k_dynamic_filtering = true;
    bool optimize_time_filter_with_preimage = true;
    bool optimize_extract_common_expressions = true;
    bool optimize_and_compare_chain = true;
    bool optimize_functions_to_subcolumns = true;
    bool optimize_inverse_dictionary_lookup = true;
    bool optimize_read_in_order = true;
    bool join_use_nulls = false;
    bool group_by_use_nulls = false;  ///< Like the next, it is followed only for the types of columns.
    bool cast_keep_nullable = false;
    bool prefer_column_name_to_alias = false;
    bool query_plan_optimize_lazy_final = false;
    bool optimize_use_projections = true;
    bool enable_materialized_cte = false;
    bool reads_from_text_index = true;
    bool text_index_adds_hint = true;
    bool uses_old_analyzer = false;
    bool session_timezone = false;  ///< Whether one is set.
    server_version compatibility;

    // Each switches a behaviour. Unknown if it is not given: then the version decides.
    answer optimize_move_to_prewhere_if_final = answer::unknown;
    answer defer_partition_pruning_after_final = answer::unknown;
    answer use_skip_indexes_if_final = answer::unknown;
    answer use_skip_indexes_if_final_exact_mode = answer::unknown;
    answer apply_final_to_all_joined_tables = answer::unknown;

    expr_id table_filters = no_expr;  ///< Those that a rewrite has added, in the query's own plan.
    text unmeasured;                  ///< A setting whose effect on the plan was never measured, if one is changed.
    text unmeasured_for_prewhere;
    text unmeasured_for_skip_indexes;
    text varies_by_version;  ///< One whose default, and so whose effect, is not the same in all versions.

    version_set versions = 0;
    text* guessed = nullptr;  ///< Where to note one on which those versions do not agree.
    bool is_calibrated = false;
    const probed_behaviours* probed = nullptr;  ///< If so, the server's own answers, which come first.

    constexpr answer answer_to(const behaviour& asked) const {
        return is_calibrated ? probed->on(asked, versions) : asked.on(versions);
    }

    /// Whether the engine behaves so. Ask only where it matters: a guess makes the verdict unknown.
    constexpr bool does(const behaviour& asked, answer switched = answer::unknown) const {
        if (switched != answer::unknown) return switched == answer::yes;
        if (!is_calibrated && (versions & ~asked.present) == 0) return true;
        if (!is_calibrated && (versions & ~asked.absent) == 0) return false;
        const answer known = answer_to(asked);
        if (known == answer::unknown && guessed != nullptr) *guessed = text{std::string_view{asked.clause}};
        return known == answer::yes;
    }
};

struct behaviour_switch {
    text name;
    answer settings::* member;
};

inline constexpr behaviour_switch behaviour_switches[] = {
    {"optimize_move_to_prewhere_if_final", &settings::optimize_move_to_prewhere_if_final},
    {"defer_partition_pruning_after_final", &settings::defer_partition_pruning_after_final},
    {"use_skip_indexes_if_final", &settings::use_skip_indexes_if_final},
    {"use_skip_indexes_if_final_exact_mode", &settings::use_skip_indexes_if_final_exact_mode},
    {"analyzer_compatibility_apply_final_to_all_joined_tables", &settings::apply_final_to_all_joined_tables},
};

struct modelled_setting {
    text name;
    bool settings::* member;
};

inline constexpr modelled_setting modelled_settings[] = {
    {"optimize_move_to_prewhere", &settings::optimize_move_to_prewhere},
    {"query_plan_optimize_prewhere", &settings::query_plan_optimize_prewhere},
    {"optimize_prewhere_after_pushdown", &settings::optimize_prewhere_after_pushdown},
    {"apply_prewhere_after_final", &settings::apply_prewhere_after_final},
    {"final", &settings::final},
    {"do_not_merge_across_partitions_select_final", &settings::do_not_merge_across_partitions_select_final},
    {"enable_automatic_decision_for_merging_across_partitions_for_final",
     &settings::enable_automatic_decision_for_merging_across_partitions_for_final},
    {"use_primary_key", &settings::use_primary_key},
    {"use_partition_pruning", &settings::use_partition_pruning},
    {"use_partition_key", &settings::use_partition_pruning},
    {"use_skip_indexes", &settings::use_skip_indexes},
    {"use_index_for_in_with_subqueries", &settings::use_index_for_in_with_subqueries},
    {"use_top_k_dynamic_filtering", &settings::use_top_k_dynamic_filtering},
    {"optimize_time_filter_with_preimage", &settings::optimize_time_filter_with_preimage},
    {"optimize_extract_common_expressions", &settings::optimize_extract_common_expressions},
    {"optimize_and_compare_chain", &settings::optimize_and_compare_chain},
    {"optimize_functions_to_subcolumns", &settings::optimize_functions_to_subcolumns},
    {"optimize_inverse_dictionary_lookup", &settings::optimize_inverse_dictionary_lookup},
    {"optimize_read_in_order", &settings::optimize_read_in_order},
    {"join_use_nulls", &settings::join_use_nulls},
    {"query_plan_optimize_lazy_final", &settings::query_plan_optimize_lazy_final},
    {"prefer_column_name_to_alias", &settings::prefer_column_name_to_alias},
    {"optimize_use_projections", &settings::optimize_use_projections},
    {"enable_materialized_cte", &settings::enable_materialized_cte},
};

struct setting_default {
    text name;
    text value;
};

/// Settings that bear on the plan in ways that the model does not follow. Any other value makes verdicts unknown.
inline constexpr setting_default unmeasured_settings[] = {
    {"enable_analyzer", "1"},
    {"allow_experimental_analyzer", "1"},
    {"query_plan_enable_optimizations", "1"},
    {"query_plan_filter_push_down", "1"},
    {"query_plan_merge_filters", "1"},
    {"query_plan_merge_expressions", "1"},
    {"query_plan_split_filter", "1"},
    {"query_plan_optimize_primary_key", "1"},
    {"query_plan_remove_unused_columns", "1"},
    {"query_plan_max_optimizations_to_apply", "10000"},
    {"query_plan_max_limit_for_top_k_optimization", "1000"},
    {"query_plan_convert_outer_join_to_inner_join", "1"},
    {"query_plan_convert_any_join_to_semi_or_anti_join", "1"},
    {"query_plan_merge_filter_into_join_condition", "1"},
    {"query_plan_convert_join_to_in", "0"},
    {"use_join_disjunctions_push_down", "1"},
    {"enable_join_transitive_predicates", "1"},
    {"join_default_strictness", "ALL"},
    {"any_join_distinct_right_table_keys", "0"},
    {"convert_query_to_cnf", "0"},
    {"optimize_using_constraints", "0"},
    {"optimize_redundant_comparisons", "1"},
    {"optimize_empty_string_comparisons", "1"},
    {"optimize_or_like_chain", "1"},
    {"optimize_rewrite_array_exists_to_has", "1"},
    {"optimize_aggregators_of_group_by_keys", "1"},
    {"use_index_for_in_with_subqueries_max_values", "0"},
    {"transform_null_in", "0"},
    {"allow_push_predicate_ast_for_distributed_subqueries", "1"},
    {"additional_table_filters", ""},
    {"additional_result_filter", ""},
    {"enable_parallel_replicas", "0"},
    {"group_by_use_nulls", "0"},
    {"cast_keep_nullable", "0"},
    {"enable_positional_arguments", "1"},
    {"rewrite_in_to_join", "0"},
    {"asterisk_include_alias_columns", "0"},
    {"asterisk_include_materialized_columns", "0"},
    {"profile", ""},
};

constexpr void apply_unmeasured_setting(settings& to, const setting_default& known, const text& value) {
    const bool picks_analyzer = known.name.ends_with("_analyzer") && (value == "0" || value == "1");
    if (known.name == "group_by_use_nulls") to.group_by_use_nulls = value != "0";
    if (known.name == "cast_keep_nullable") to.cast_keep_nullable = value != "0";
    if (picks_analyzer) to.uses_old_analyzer = value == "0";
    if (value != known.value) (picks_analyzer ? to.varies_by_version : to.unmeasured) = known.name;
}

enum class setting_effect : std::uint8_t {
    inert,
    perhaps,  ///< It may steer the planner.
    listed,   ///< Verdicts are known to depend on it.
};

/// For a setting in none of the lists above. Says whether it bears on verdicts.
constexpr bool apply_other_setting(settings& to, const text& name, const text& value) {
    if (name == "query_plan_direct_read_from_text_index") return to.reads_from_text_index = value != "0", true;
    if (name == "query_plan_text_index_add_hint") return to.text_index_adds_hint = value != "0", true;
    for (const influential_setting& known : influential_settings) {
        if (name.view() != known.name) continue;
        text& noted = known.scope == bears_on::plan       ? to.unmeasured
                      : known.scope == bears_on::prewhere ? to.unmeasured_for_prewhere
                                                          : to.unmeasured_for_skip_indexes;
        if (value.view() != known.usual) noted = text{std::string_view{known.name}};
        return true;
    }
    text unknown = find_among(engine_names::settings_of_other_versions, name);
    if (unknown.empty() && is_planner_setting(name) && !is_among(inert_settings, name))
        unknown = find_among(engine_names::settings, name);
    if (!unknown.empty()) to.unmeasured = unknown;
    if (!is_setting(name)) to.unmeasured = misspelt_setting;
    return !unknown.empty();
}

constexpr setting_effect apply_setting(settings& to, const text& name, text value) {
    using enum setting_effect;
    if (equal_ignoring_case(value, "true")) value = "1";
    if (equal_ignoring_case(value, "false")) value = "0";
    const auto follow = [&](const auto& known, const auto& on, const auto& off) {
        if (known.name != name) return false;
        if (value != "0" && value != "1") to.unmeasured = known.name;
        to.*known.member = value == "0" ? off : on;
        return true;
    };
    for (const behaviour_switch& known : behaviour_switches)
        if (follow(known, answer::yes, answer::no)) return listed;
    const text varying = find_among(engine_names::settings_with_varying_defaults, name);
    for (const modelled_setting& known : modelled_settings) {
        if (!follow(known, true, false)) continue;
        if (!varying.empty() && value != "0") to.varies_by_version = varying;
        return listed;
    }
    for (const setting_default& known : unmeasured_settings) {
        if (known.name != name) continue;
        apply_unmeasured_setting(to, known, value);
        if (!varying.empty()) to.varies_by_version = varying;
        return listed;
    }
    if (name == "session_timezone") return to.session_timezone = !value.empty(), listed;
    if (name == "compatibility") return to.compatibility = version_from(value), listed;
    return apply_other_setting(to, name, value) ? perhaps : inert;
}

constexpr setting_effect effect_of_setting(const text& name) {
    settings scratch;
    return apply_setting(scratch, name, {});
}

constexpr text setting_value(const expr& value) {
    constexpr text small[] = {"0", "1", "2"};
    if (value.is_integer_literal() && value.integer >= 0 && value.integer <= 2) return small[value.integer];
    return value.is_string_literal() ? value.name : text{"?"};
}

/// Applies a SETTINGS clause.
constexpr void apply_settings(settings& to, const plan_view& graph, expr_id clause) {
    for (const expr_id item : graph.operands(clause)) {
        const expr_id value = graph.operand(item, 0);
        if (graph[value].kind == expr_kind::table_filters)
            to.table_filters = value;
        else
            apply_setting(to, graph[item].name, setting_value(graph[value]));
    }
}

/// Applies a SETTINGS clause that is not the outermost. Two settings steer the whole plan, and so are ignored there.
constexpr void apply_inner_settings(settings& to, const plan_view& graph, expr_id clause) {
    const settings outer = to;
    apply_settings(to, graph, clause);
    to.query_plan_optimize_prewhere = outer.query_plan_optimize_prewhere;
    to.use_top_k_dynamic_filtering = outer.use_top_k_dynamic_filtering;
}

/// Whether a query cuts its result short, by its clauses or by the settings of the same names.
constexpr bool limits_rows(const plan_view& graph, const node& query) {
    for (const expr_id item : graph.operands(query.clauses().settings))
        if ((graph[item].name == "limit" || graph[item].name == "offset") &&
            setting_value(graph[graph.operand(item, 0)]) != "0")
            return true;
    return query.clauses().limit != no_expr || query.clauses().offset != no_expr;
}

}  // namespace pushdown::detail
