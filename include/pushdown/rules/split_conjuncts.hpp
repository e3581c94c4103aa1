#pragma once

#include "pushdown/rules/rule.hpp"

namespace pushdown::detail {

/// `WHERE a AND b` is two filters, and each travels alone: a row passes exactly if it passes both.
/// Not so below an OR or a NOT, where neither part decides by itself.
inline constexpr built_in_rule split_conjuncts{rule_id::split_conjuncts, [](site& at) {
                                                   if (at.graph[at.condition].role != op::and_) return;
                                                   at.added = conjuncts_of(at.graph, at.condition);
                                                   at.result = site::outcome::gone;
                                               }};

}  // namespace pushdown::detail
