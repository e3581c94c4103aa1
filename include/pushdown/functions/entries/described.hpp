#pragma once

#include "pushdown/functions/measured.hpp"

/// The half of the function table that is written by hand: what no probe can tell. See docs/functions.md.
namespace pushdown::detail::entries {

using enum result_rule;

/// Starts from what was measured. Describing a function also says that no index serves it, but as the model knows.
constexpr function described(const text& name, op role = op::other) {
    const function_name known = find_function_name(name);
    function f = known.entry();
    f.any_case = known.is_in_any_case();  // does not compile for a name that no engine has
    f.name = name;
    f.role = role;
    f.is_described = true;
    if (f.to_engine == monotonicity::unknown) f.to_engine = monotonicity::none;
    return f;
}

/// It keeps the order of all values, so a rewrite may rely on that. What the engine believes is no proof: it follows
/// functions that overflow, wrap or turn around.
constexpr function ordered(function f) {
    f.in_truth = monotonicity::always;
    return f;
}

/// How well the engine prunes by a function that it follows, and through which it maps no range to a key.
constexpr function followed(function f, monotonicity how = monotonicity::always) {
    f.to_engine = how;
    f.maps_ranges = false;
    return f;
}

/// The engine shows it on a key because it is a test that the model knows, and not for any order that it keeps.
constexpr function as_test(const function& f) { return followed(f, monotonicity::none); }

}  // namespace pushdown::detail::entries
