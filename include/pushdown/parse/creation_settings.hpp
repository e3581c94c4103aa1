#pragma once

#include "pushdown/parse/assignments.hpp"

namespace pushdown::detail {

/// The settings by which the engine fills in what a CREATE leaves unsaid. It stores the result, so they count only
/// once.
struct creation_settings {
    text table_engine = "MergeTree";
    text union_mode{};
    text except_mode = "ALL";
    text intersect_mode = "ALL";
    bool flattens_nested = true;
    bool nullable_by_default = false;
    bool views_run_as_definer = false;

    /// Takes note of a setting, and says whether it is one of these.
    constexpr bool heed(const assignment& given) {
        const creation_settings usual{};
        const auto set = [&](const text& name, auto member, const auto& value) {
            if (given.name == name) this->*member = given.resets ? usual.*member : value;
            return given.name == name;
        };
        return set("default_table_engine", &creation_settings::table_engine, given.value) ||
               set("union_default_mode", &creation_settings::union_mode, given.value) ||
               set("except_default_mode", &creation_settings::except_mode, given.value) ||
               set("intersect_default_mode", &creation_settings::intersect_mode, given.value) ||
               set("flatten_nested", &creation_settings::flattens_nested, given.is_on()) ||
               set("data_type_default_nullable", &creation_settings::nullable_by_default, given.is_on()) ||
               set("default_normal_view_sql_security", &creation_settings::views_run_as_definer,
                   !equal_ignoring_case(given.value, "INVOKER"));
    }

    friend constexpr bool operator==(const creation_settings&, const creation_settings&) = default;
};

}  // namespace pushdown::detail
