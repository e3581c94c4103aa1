#pragma once

#include "pushdown/plan/expr.hpp"
#include "pushdown/plan/harmless_settings.hpp"
#include "pushdown/print/keywords.hpp"

namespace pushdown::detail {

/// Whether the binder is known to get a view's types right under a setting. One that only permits something changes
/// none.
constexpr bool keeps_types(const text& name) {
    constexpr text followed[] = {"join_use_nulls", "group_by_use_nulls", "cast_keep_nullable",
                                 "prefer_column_name_to_alias"};
    constexpr text of_migrations[] = {"alter_sync",
                                      "mutations_sync",
                                      "lightweight_deletes_sync",
                                      "replication_alter_partitions_sync",
                                      "distributed_ddl_output_mode",
                                      "distributed_ddl_task_timeout",
                                      "database_atomic_wait_for_drop_and_detach_synchronously",
                                      "check_table_dependencies",
                                      "materialize_ttl_after_modify",
                                      "max_table_size_to_drop",
                                      "max_partition_size_to_drop",
                                      "allow_create_index_without_type",
                                      "enable_full_text_index",
                                      "enable_json_type",
                                      "enable_dynamic_type",
                                      "enable_variant_type",
                                      "union_default_mode",
                                      "except_default_mode",
                                      "intersect_default_mode"};
    if (name.ends_with("_analyzer")) return false;
    return is_one_of(name, followed) || is_one_of(name, of_migrations) || is_harmless_setting(name) ||
           name.starts_with("allow_experimental_") || name.starts_with("allow_suspicious_") ||
           name.starts_with("param_");
}

/// The settings that change what a name means or what type a column has. A SELECT inherits those around it.
struct binding_settings {
    bool prefers_columns = false;
    bool join_use_nulls = false;
    bool group_by_use_nulls = false;
    bool cast_keep_nullable = false;
    bool widens_star = false;  ///< `*` has more columns than those that it usually has.
    bool may_retype = false;   ///< In a view: some other setting may change what functions return.

    constexpr bool changes_types() const {
        return join_use_nulls || group_by_use_nulls || cast_keep_nullable || may_retype;
    }

    /// Takes note of a setting. False if it changes what names mean in a way that the binder does not follow.
    constexpr bool heed(const text& name, const expr& value) {
        return heed(name, value.integer != 0 || value.name == "1" || equal_ignoring_case(value.name, "true"));
    }

    constexpr bool heed(const text& name, bool on) {
        if (name == "prefer_column_name_to_alias") prefers_columns = on;
        if (name == "join_use_nulls") join_use_nulls = on;
        if (name == "group_by_use_nulls") group_by_use_nulls = on;
        if (name == "cast_keep_nullable") cast_keep_nullable = on;
        if (name.starts_with("asterisk_include_")) {
            widens_star = widens_star || on;
            return !on;
        }
        constexpr text assumed_on[] = {"enable_positional_arguments", "enable_order_by_all",
                                       "enable_global_with_statement", "enable_scopes_for_with_statement",
                                       "single_join_prefer_left_table"};
        if (is_one_of(name, assumed_on)) return on;
        return !on ||
               !(name == "enable_named_columns_in_function_tuple" || name.starts_with("analyzer_compatibility_"));
    }
};

}  // namespace pushdown::detail
