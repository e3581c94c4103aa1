#pragma once

#include "pushdown/plan/function.hpp"

/// Shorthand for the function table's families.
namespace pushdown::detail::entries {

using enum result_rule;

constexpr function scalar(const text& name, result_rule rule, op role = op::other) {
    return {.name = name, .role = role, .rule = rule};
}
constexpr function scalar(const text& name, const type& result, op role = op::other) {
    return {.name = name, .role = role, .rule = fixed, .result = result};
}

/// The engine takes it for monotone. It can overflow, wrap or turn around, so no rewrite may.
constexpr function trusted(function f, monotonicity how = monotonicity::always) {
    f.to_engine = how;
    return f;
}

/// As `trusted`, and the engine also turns a range on `x` into one on a key `f(x)`.
constexpr function trusted_in_keys(function f) {
    f.maps_ranges = true;
    return trusted(f);
}

}  // namespace pushdown::detail::entries
