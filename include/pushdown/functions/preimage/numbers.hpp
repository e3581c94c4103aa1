#pragma once

#include "pushdown/functions/monotonicity.hpp"
#include "pushdown/functions/preimage/value_set.hpp"

namespace pushdown::detail::preimages {

/// `x + step`, with a `slack` for a step whose length varies.
constexpr void of_shift(inversion& f, expr_id variable, const bound& step, wide_int slack = 0) {
    const auto back = [&](const interval& results) {
        return widened({f.math.difference(results.low, step), f.math.difference(results.high, step)}, slack);
    };
    f.found(variable, back);
    f.include_overflow(back);
}

/// `constant - x`.
constexpr void of_reflection(inversion& f, expr_id variable, const bound& constant) {
    const auto back = [&](const interval& results) {
        return interval{f.math.difference(constant, results.high), f.math.difference(constant, results.low)};
    };
    f.found(variable, back);
    f.include_overflow(back);
}

/// A sum or a difference with a whole number, or the difference of two moments of one kind.
constexpr void of_sum(inversion& f) {
    const expr_id variable = sole_variable(f.math.graph, f.call);
    if (variable == no_expr) return;
    const bool is_first = variable == f.operand(0);
    const expr_id other = f.operand(is_first ? 1 : 0);
    const type& own = f.math.graph[variable].result;
    const type& others = f.math.graph[other].result;
    if (own.is_temporal() && others.is_temporal() && (own.family != others.family || own.bytes != others.bytes)) return;
    const auto constant = constant_among(f.math, other, others);
    if (!constant || is_wide_moment(others)) return;
    if (f.head().role == op::minus && !is_first) return of_reflection(f, variable, constant->low);
    of_shift(f, variable, f.head().role == op::plus ? constant->low : f.math.negated(constant->low));
}

constexpr void of_negation(inversion& f) { of_reflection(f, f.operand(0), {}); }

/// A literal that the arithmetic of bounds can scale by, or 0.
constexpr wide_int factor_in(const expr& e) {
    return e.is_integer_literal() && e.integer > 0 && e.integer >> 31 == 0 ? e.integer : 0;
}

constexpr void of_product(inversion& f) {
    const int at = f.argument(0).is_constant() ? 1 : 0;
    const wide_int n = factor_in(f.argument(1 - at));
    if (n == 0 || !f.argument(at).result.is_integer()) return;
    const auto back = [&](const interval& results) {
        return interval{f.math.quotient(results.low + (n - 1), n), f.math.quotient(results.high, n)};
    };
    f.found(f.operand(at), back);
    f.include_overflow(back);
}

/// `intDiv` rounds towards zero, so 0 has the numbers on both sides of it.
constexpr void of_quotient(inversion& f) {
    const wide_int n = factor_in(f.argument(1));
    if (n == 0 || !f.argument(0).result.is_integer() || n > highest_of(f.argument(0).result)) return;
    f.found(f.operand(0), [&](const interval& results) {
        return interval{f.math.times(results.low, n) - (results.low.least() > 0 ? 0 : n - 1),
                        f.math.times(results.high, n) + (results.high.most() < 0 ? 0 : n - 1)};
    });
}

/// A function that keeps the number as it is, if its result can hold it.
constexpr void of_identity(inversion& f) { of_shift(f, f.operand(0), {}); }

}  // namespace pushdown::detail::preimages
