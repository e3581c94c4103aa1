#pragma once

#include <string_view>
#include <type_traits>

#include "pushdown/plan/engine_names.hpp"
#include "pushdown/support/failure.hpp"

/// Which settings there are, so that a misspelt one is never taken for one that does not matter.
namespace pushdown::detail {

/// The list's own copy of the name, which lasts; or nothing.
template <int Size>
constexpr text find_among(const char* const (&sorted)[Size], const text& name) {
    const std::string_view wanted = name.view();
    for (int low = 0, high = Size; low < high;) {
        const int middle = (low + high) / 2;
        const int order = wanted.compare(sorted[middle]);
        if (order == 0) return text{std::string_view{sorted[middle]}};
        (order < 0 ? high : low) = order < 0 ? middle : middle + 1;
    }
    return {};
}

constexpr bool is_among(const auto& sorted, const text& name) { return !find_among(sorted, name).empty(); }

/// The pseudo-setting that loads a profile, and those of the resource queues.
inline constexpr const char* unlisted_settings[] = {"profile", "resource_queue_max_wait_ms", "target_resource_queue"};

/// Older names that `system.merge_tree_settings` does not list.
inline constexpr const char* merge_tree_aliases[] = {"allow_experimental_block_number_column"};

/// A setting of queries. `param_` gives a parameter its value; the other two prefixes are those of custom settings.
constexpr bool is_setting(const text& name) {
    return is_among(engine_names::settings, name) || is_among(engine_names::settings_of_other_versions, name) ||
           is_among(unlisted_settings, name) || name.starts_with("param_") || name.starts_with("SQL_") ||
           name.starts_with("custom_");
}

/// Stands for the name in what outlives it.
inline constexpr text misspelt_setting = "?";

/// A MergeTree's SETTINGS may hold those of the query that creates it too.
enum class setting_of : bool { query, merge_tree };

/// Reports a name that is no setting.
constexpr void check_setting(failure& problem, int position, const text& name, setting_of owner = setting_of::query) {
    const bool of_table = owner == setting_of::merge_tree;
    if (of_table && (is_among(engine_names::merge_tree_settings, name) || is_among(merge_tree_aliases, name))) return;
    if (problem.failed || is_setting(name)) return;
    problem.report(position, "no setting `", name, '`');
    if (std::is_constant_evaluated()) return;  // the search would pass the compiler's limit on steps
    suggestion hint{name};
    const auto offer = [&hint](const auto& names) {
        for (const std::string_view known : names) hint.offer(text{known});
    };
    if (of_table) offer(engine_names::merge_tree_settings);
    offer(engine_names::settings);
    offer(unlisted_settings);
    problem.message << hint;
    if (hint.best().empty() && !of_table) problem.message << "; a custom one starts with `SQL_` or `custom_`";
}

}  // namespace pushdown::detail
