#pragma once

#include "pushdown/plan/expr.hpp"
#include "pushdown/print/keywords.hpp"

namespace pushdown::detail {

/// The settings that change what a name means or what type a column has. A SELECT inherits those around it.
struct binding_settings {
    bool prefers_columns = false;
    bool join_use_nulls = false;
    bool group_by_use_nulls = false;
    bool cast_keep_nullable = false;
    bool widens_star = false;  ///< `*` has more columns than those that it usually has.

    /// Takes note of a setting. False if it changes what names mean in a way that the binder does not follow.
    constexpr bool heed(const text& name, const expr& value) {
        const bool on = value.integer != 0 || value.name == "1" || equal_ignoring_case(value.name, "true");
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
