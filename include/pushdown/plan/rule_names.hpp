#pragma once

#include <cstdint>
#include <stdexcept>

#include "pushdown/support/string_buffer.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

/// The library's rules. They are in `rules/`, and from `imply_from_or` on in `rules/gain/`.
enum class rule_id : std::uint8_t {
    inline_view,
    split_conjuncts,
    push_through_group_by,
    stop_at_limit,
    push_through_projection,
    push_through_union,
    push_through_join,
    place_relative_to_final,
    move_to_prewhere,

    imply_from_or,
    copy_through_limit_by,
    copy_through_subtotals,
    copy_through_set_operation,
    copy_across_join,
    bound_asof_join,
    bound_running_window,
    bound_latest_state,
    search_joined_array,
    follow_materialized_column,
    choose_branch,
    expand_tuple_comparison,
    add_preimage,
    add_string_pattern,
    list_short_range,
    add_key_image,
    filter_keys_before_final,
    prune_partitions_before_final,
    look_up_keys,
    look_up_groups,
    look_up_join_keys,
    split_or_into_union,
    decorrelate_exists,
    filter_outside_view,
    filter_inside_view,
    wrap_view,
};

inline constexpr text rule_names[] = {
    "inline_view",
    "split_conjuncts",
    "push_through_group_by",
    "stop_at_limit",
    "push_through_projection",
    "push_through_union",
    "push_through_join",
    "place_relative_to_final",
    "move_to_prewhere",
    "imply_from_or",
    "copy_through_limit_by",
    "copy_through_subtotals",
    "copy_through_set_operation",
    "copy_across_join",
    "bound_asof_join",
    "bound_running_window",
    "bound_latest_state",
    "search_joined_array",
    "follow_materialized_column",
    "choose_branch",
    "expand_tuple_comparison",
    "add_preimage",
    "add_string_pattern",
    "list_short_range",
    "add_key_image",
    "filter_keys_before_final",
    "prune_partitions_before_final",
    "look_up_keys",
    "look_up_groups",
    "look_up_join_keys",
    "split_or_into_union",
    "decorrelate_exists",
    "filter_outside_view",
    "filter_inside_view",
    "wrap_view",
};

inline constexpr int rule_count = sizeof rule_names / sizeof(text);
static_assert(rule_count == static_cast<int>(rule_id::wrap_view) + 1);

using rule_set = std::uint64_t;

constexpr rule_set bit_of(rule_id id) { return rule_set{1} << static_cast<int>(id); }
constexpr const text& name_of(rule_id id) { return rule_names[static_cast<int>(id)]; }

constexpr rule_id rule_called(const text& name) {
    for (int i = 0; i < rule_count; ++i)
        if (rule_names[i] == name) return static_cast<rule_id>(i);
    string_buffer message;
    message << "no rule is called `" << name << "`. There are";
    for (int i = 0; i < rule_count; ++i) message << (i == 0 ? ':' : ',') << ' ' << rule_names[i];
    throw std::invalid_argument{std::string{message.view()}};
}

}  // namespace pushdown::detail
