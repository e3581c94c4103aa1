#pragma once

#include <cstdint>
#include <stdexcept>

#include "pushdown/support/string_buffer.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

/// Where a rule is asked for candidates. The header that chooses among them includes the rule's own.
namespace tried_at {
inline constexpr unsigned nothing = 0;          ///< It is a means by which other rules' candidates are carried out.
inline constexpr unsigned conjunct = 1U << 0U;  ///< By `push_down`, on each `placed_conjunct`.
inline constexpr unsigned select = 1U << 1U;    ///< From here on by `rewrite`: on each `whole_select`.
inline constexpr unsigned step = 1U << 2U;      ///< On each `step_crossing` that not all conditions may make.
inline constexpr unsigned join = 1U << 3U;      ///< On each `join_crossing`.
inline constexpr unsigned read = 1U << 4U;      ///< On each `filtered_read`.
inline constexpr unsigned atom = 1U << 5U;      ///< On each `read_atom` of its predicates.
inline constexpr unsigned key = 1U << 6U;       ///< On each `atom_and_key`, for each indexed expression.
inline constexpr unsigned residual =
    1U << 7U;                                 ///< On the `filtered_read` again, once it is known what no index serves.
inline constexpr unsigned branch = 1U << 8U;  ///< On each `branch_crossing` of a set operation.
inline constexpr unsigned set = 1U << 9U;     ///< On each `subquery_crossing`.
inline constexpr unsigned query = 1U << 10U;  ///< On the `finished_query`.
}  // namespace tried_at

enum class rule_switch : std::uint8_t {
    on,
    off,         ///< Until a profile enables it.
    by_measure,  ///< The same, as it gains only on some data. It keeps the rows of any, so `tune` tries it.
    always_on,   ///< It keeps other rules from going wrong.
};

struct rule_entry {
    text name;
    unsigned places = tried_at::nothing;
    rule_switch by_default = rule_switch::on;
};

/// The library's rules, in the order in which they are tried. Each is a header of its name in `rules/`.
inline constexpr rule_entry library_rules[] = {
    {"inline_view"},
    {"split_conjuncts", tried_at::conjunct},
    {"push_through_group_by", tried_at::conjunct},
    {"stop_at_limit", tried_at::conjunct, rule_switch::always_on},
    {"push_through_projection", tried_at::conjunct},
    {"push_through_union", tried_at::conjunct},
    {"push_through_join", tried_at::conjunct},
    {"place_relative_to_final", tried_at::conjunct, rule_switch::always_on},
    {"move_to_prewhere", tried_at::conjunct},

    {"imply_from_or"},
    {"copy_through_limit_by", tried_at::step},
    {"copy_through_subtotals", tried_at::step},
    {"copy_through_set_operation", tried_at::branch},
    {"copy_across_join", tried_at::join},
    {"copy_into_set", tried_at::set},
    {"bound_asof_join", tried_at::join},
    {"bound_running_window", tried_at::step},
    {"bound_latest_state", tried_at::step},
    {"search_joined_array", tried_at::step},
    {"filter_by_aggregates", tried_at::step},
    {"bound_by_one_row", tried_at::join | tried_at::read},
    {"expand_tuple_comparison"},
    {"strip_time_zone"},
    {"add_preimage", tried_at::atom},
    {"choose_branch", tried_at::atom},
    {"add_string_pattern", tried_at::atom},
    {"parse_spelled_key", tried_at::atom},
    {"require_map_key", tried_at::atom},
    {"require_array_member", tried_at::atom},
    {"follow_materialized_column", tried_at::atom | tried_at::key, rule_switch::off},
    {"list_short_range", tried_at::read},
    {"add_key_image", tried_at::key},
    {"fold_case", tried_at::key},
    {"prune_partitions_before_final", tried_at::read},
    {"prefer_projection", tried_at::read},
    {"filter_keys_before_final", tried_at::residual},
    {"bound_page", tried_at::residual},
    {"look_up_page", tried_at::residual},
    {"look_up_keys", tried_at::residual},
    {"look_up_join_keys", tried_at::join | tried_at::residual},
    {"look_up_set_keys", tried_at::set | tried_at::residual},
    {"look_up_groups", tried_at::step | tried_at::residual},
    {"look_up_whole_side", tried_at::nothing, rule_switch::by_measure},
    {"look_up_any_keys", tried_at::residual, rule_switch::by_measure},
    {"split_or_into_union", tried_at::residual},
    {"decorrelate_exists", tried_at::select},
    {"spell_dictionary_test", tried_at::select},
    {"order_by_key", tried_at::select},
    {"evaluate_once", tried_at::query},
    {"evaluate_groups_once", tried_at::query, rule_switch::by_measure},
    {"filter_outside_view"},
    {"filter_inside_view"},
    {"wrap_view"},
};

inline constexpr int rule_count = sizeof library_rules / sizeof(rule_entry);

/// The place of a rule in `library_rules`.
constexpr int rule_called(const text& name) {
    for (int i = 0; i < rule_count; ++i)
        if (library_rules[i].name == name) return i;
    string_buffer message;
    message << "no rule is called `" << name << "`. There are";
    for (int i = 0; i < rule_count; ++i) message << (i == 0 ? ':' : ',') << ' ' << library_rules[i].name;
    throw std::invalid_argument{std::string{message.view()}};
}

/// One of the library's rules, which code names by a string that the compiler checks; after those, one of a profile's.
struct rule_id {
    int index;

    constexpr explicit rule_id(int place) : index{place} {}
    template <std::size_t N>
    consteval rule_id(const char (&name)[N]) : index{rule_called({name, static_cast<int>(N) - 1})} {}
};

__extension__ using rule_set = unsigned __int128;

constexpr rule_set bit_of(rule_id id) { return rule_set{1} << id.index; }

constexpr rule_set rules_that_are(rule_switch state) {
    rule_set all = 0;
    for (int i = 0; i < rule_count; ++i)
        if (library_rules[i].by_default == state) all |= bit_of(rule_id{i});
    return all;
}

inline constexpr rule_set rules_off_by_default =
    rules_that_are(rule_switch::off) | rules_that_are(rule_switch::by_measure);
inline constexpr rule_set rules_always_on = rules_that_are(rule_switch::always_on);

}  // namespace pushdown::detail
