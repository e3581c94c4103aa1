#pragma once

#include "pushdown/functions/entries.hpp"

namespace pushdown::detail::entries {

constexpr function fold(const text& name, result_rule rule = unknown, op role = op::other) {
    return {.name = name,
            .role = role,
            .kind = function_kind::aggregate,
            .rule = rule,
            .may_throw = false,
            .any_case = true};
}
constexpr function counter(const text& name) { return fold(name).returns(types::uint64, never_null); }
constexpr function statistic(const text& name) { return fold(name).returns(types::float64); }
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
    counter("uniqCombined"),
    counter("uniqCombined64"),
    counter("uniqHLL12"),
    statistic("avg"),
    statistic("avgWeighted"),
    statistic("stddevPop"),
    statistic("stddevSamp"),
    statistic("varPop"),
    statistic("varSamp"),
    statistic("corr"),
    fold("median"),
    fold("quantile"),
    fold("quantiles"),
    fold("quantileExact"),
    fold("quantilesExact"),
    fold("quantileTDigest"),
    fold("quantilesTDigest"),
    fold("quantileTiming"),
    fold("topK"),
    fold("groupArray"),
    fold("groupUniqArray"),
    fold("array_agg"),
    fold("groupBitOr"),
    fold("groupBitmap"),
    fold("groupConcat"),
    fold("windowFunnel"),
    fold("retention"),
    fold("histogram"),

    ranking("row_number"),
    ranking("rank"),
    ranking("dense_rank"),
    ranking("ntile"),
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
