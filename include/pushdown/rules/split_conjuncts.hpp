#pragma once

#include "pushdown/rules/rule.hpp"

namespace pushdown::detail {

/// `WHERE a AND b` is two filters, and each travels alone: a row passes exactly if it passes both.
/// Not so below an OR or a NOT, where neither part decides by itself.
template <>
constexpr candidates propose<"split_conjuncts">(placed_conjunct& at) {
    candidates parts;
    if (at.graph[at.condition].role == op::and_)
        for (const expr_id part : conjuncts_of(at.graph, at.condition)) parts.push({action::replace, {part}});
    return parts;
}

}  // namespace pushdown::detail
