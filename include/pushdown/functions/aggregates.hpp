#pragma once

#include "pushdown/functions/entries.hpp"

namespace pushdown::detail::entries {

constexpr function fold(const text& name, result_rule rule = unknown, op role = op::other) {
    return {.name = name, .role = role, .kind = function_kind::aggregate, .rule = rule, .any_case = true};
}
constexpr function counter(const text& name) { return fold(name).returns(types::uint64, never_null); }
constexpr function ranking(const text& name) { return counter(name).aggregate(function_kind::window); }
constexpr function neighbour(const text& name) { return fold(name, first).aggregate(function_kind::window); }

inline constexpr function aggregates[] = {
    fold("min", first, op::pick),
    fold("max", first, op::pick),
    fold("any", first, op::pick),
    fold("anyLast", first, op::pick),
    fold("argMin", first),
    fold("argMax", first),
    fold("anyHeavy", first),
    fold("any_value", first),
    fold("first_value", first),
    fold("last_value", first),
    fold("sum", sum),
    counter("count"),
    counter("uniq"),
    counter("uniqExact"),
    fold("uniqCombined").returns(types::uint64),
    fold("uniqCombined64").returns(types::uint64),
    counter("uniqHLL12"),
    fold("avg", mean),
    fold("avgWeighted").returns(types::float64),
    fold("stddevPop", spread),
    fold("stddevSamp", spread),
    fold("varPop", spread),
    fold("varSamp", spread),
    fold("corr"),
    fold("median", quantile),
    fold("quantile", quantile),
    fold("quantiles"),
    fold("quantileExact", first),
    fold("quantilesExact"),
    fold("quantileTDigest"),
    fold("quantilesTDigest"),
    fold("quantileTiming"),
    fold("topK", collected),
    fold("groupArray", collected),
    fold("groupUniqArray", collected),
    fold("array_agg", collected),
    fold("groupBitOr", bitwise),
    fold("groupBitAnd", bitwise),
    fold("sumKahan"),
    fold("sequenceMatch"),
    fold("covarPop"),
    fold("groupBitmap"),
    fold("groupConcat"),
    fold("windowFunnel"),
    fold("retention"),
    fold("histogram"),

    ranking("row_number"),
    ranking("rank"),
    ranking("dense_rank"),
    ranking("ntile"),
    neighbour("nth_value"),
    neighbour("lag"),
    neighbour("lead"),
    neighbour("lagInFrame"),
    neighbour("leadInFrame"),
};

/// Suffixes that make one aggregate of another. Only the first two keep its result type.
inline constexpr text combinators[] = {"If",       "Distinct", "SimpleState", "State",         "Merge",
                                       "Array",    "OrNull",   "OrDefault",   "ForEach",       "Map",
                                       "Resample", "ArgMin",   "ArgMax",      "_respect_nulls"};
inline constexpr function combined_aggregate = fold("");

}  // namespace pushdown::detail::entries
