#pragma once

#include "pushdown/analysis/comparison.hpp"

namespace pushdown::detail {

/// `today()`, or the start of the period that it lies in.
inline bool is_the_present(const plan_view& terms, expr_id id) {
    const op role = terms[id].role;
    const bool rounds = role == op::convert || role == op::start_of || role == op::start_of_week;
    return role == op::clock || (rounds && is_the_present(terms, terms.operand(id, 0)));
}

/// Whether a condition is of a kind that people write to weed rows out and not to find them, such as `x != ''` and
/// `day < today()`. No index would save much on it, so it is no cause for a finding.
inline bool keeps_most_rows(const plan_view& terms, expr_id id) {
    const op role = terms[id].role;
    if (role == op::not_equals || role == op::not_in || role == op::global_not_in || role == op::not_like ||
        role == op::not_ilike || role == op::is_not_null || role == op::not_empty || role == op::not_)
        return true;
    const comparison test = comparison_in(terms, id);
    if (!test) return is_comparison(role);
    const expr& bound = terms[test.constant];
    if (test.role == op::greater || test.role == op::greater_or_equals)
        return bound.is_integer_literal() && bound.integer == 0 && terms[test.subject].kind == expr_kind::column;
    return (test.role == op::less || test.role == op::less_or_equals) && is_the_present(terms, test.constant);
}

}  // namespace pushdown::detail
