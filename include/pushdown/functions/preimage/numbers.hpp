#pragma once

#include "pushdown/functions/monotonicity.hpp"
#include "pushdown/functions/preimage/value_set.hpp"

namespace pushdown::detail::preimages {

/// `x + step`, with a `slack` for a step whose length varies.
constexpr void of_shift(peeling& p, expr_id variable, const bound& step, wide_int slack = 0) {
    const auto back = [&](const interval& results) {
        return widened({p.math.difference(results.low, step), p.math.difference(results.high, step)}, slack);
    };
    p.found(variable, back);
    p.include_overflow(back);
}

/// `constant - x`.
constexpr void of_reflection(peeling& p, expr_id variable, const bound& constant) {
    const auto back = [&](const interval& results) {
        return interval{p.math.difference(constant, results.high), p.math.difference(constant, results.low)};
    };
    p.found(variable, back);
    p.include_overflow(back);
}

/// A sum or a difference with a whole number, or the difference of two moments of one kind.
constexpr void of_sum(peeling& p) {
    const expr_id variable = sole_variable(p.math.graph, p.call);
    if (variable == no_expr) return;
    const bool is_first = variable == p.operand(0);
    const expr_id other = p.operand(is_first ? 1 : 0);
    const type& own = p.math.graph[variable].result;
    const type& others = p.math.graph[other].result;
    if (own.is_temporal() && others.is_temporal() && (own.family != others.family || own.bytes != others.bytes)) return;
    const auto constant = constant_among(p.math, other, others);
    if (!constant || is_wide_moment(others)) return;
    if (p.head().role == op::minus && !is_first) return of_reflection(p, variable, constant->low);
    of_shift(p, variable, p.head().role == op::plus ? constant->low : p.math.negated(constant->low));
}

constexpr void of_negation(peeling& p) { of_reflection(p, p.operand(0), {}); }

/// A literal that the arithmetic of bounds can scale by, or 0.
constexpr wide_int factor_in(const expr& e) {
    return e.is_integer_literal() && e.integer > 0 && e.integer >> 31 == 0 ? e.integer : 0;
}

constexpr void of_product(peeling& p) {
    const int at = p.argument(0).is_constant() ? 1 : 0;
    const wide_int n = factor_in(p.argument(1 - at));
    if (n == 0 || !p.argument(at).result.is_integer()) return;
    const auto back = [&](const interval& results) {
        return interval{p.math.quotient(results.low + (n - 1), n), p.math.quotient(results.high, n)};
    };
    p.found(p.operand(at), back);
    p.include_overflow(back);
}

/// `intDiv` rounds towards zero, so 0 has the numbers on both sides of it.
constexpr void of_quotient(peeling& p) {
    const wide_int n = factor_in(p.argument(1));
    if (n == 0 || !p.argument(0).result.is_integer() || n > highest_of(p.argument(0).result)) return;
    p.found(p.operand(0), [&](const interval& results) {
        return interval{p.math.times(results.low, n) - (results.low.least() > 0 ? 0 : n - 1),
                        p.math.times(results.high, n) + (results.high.most() < 0 ? 0 : n - 1)};
    });
}

/// A function that keeps the number as it is, if its result can hold it.
constexpr void of_identity(peeling& p) { of_shift(p, p.operand(0), {}); }

}  // namespace pushdown::detail::preimages
