#pragma once

#include "pushdown/functions/entries/described.hpp"

namespace pushdown::detail::entries {

constexpr function picking(const text& name, op role, extreme which = extreme::neither) {
    function f = described(name, role);
    f.picks = which;
    return f;
}
constexpr function per_level(const text& name, result_rule each) {
    return described(name).returns(types::unknown.array(), each);
}

inline constexpr function aggregates[] = {
    picking("min", op::pick, extreme::least),
    picking("max", op::pick, extreme::greatest),
    picking("any", op::pick),
    picking("anyLast", op::pick),
    picking("argMin", op::pick_by, extreme::least),
    picking("argMax", op::pick_by, extreme::greatest),
    described("count", op::count),
    described("sum", op::sum).returns(sum),
    described("uniq"),
    described("uniqExact"),
    described("avg").returns(mean),
    described("stddevPop").returns(spread),
    described("stddevSamp").returns(spread),
    described("varPop").returns(spread),
    described("varSamp").returns(spread),
    described("covarPop").returns(spread),
    described("covarSamp").returns(spread),
    described("corr").returns(spread),
    described("quantile").returns(quantile),
    described("quantileBFloat16").returns(quantile),
    described("quantileDeterministic").returns(quantile),
    described("quantileTDigest").returns(digest),
    described("quantileTDigestWeighted").returns(digest),
    per_level("quantiles", quantile),
    per_level("quantilesBFloat16", quantile),
    per_level("quantilesDeterministic", quantile),
    per_level("quantilesTDigest", digest),
    per_level("quantilesTDigestWeighted", digest),
    per_level("quantilesExact", first),
    per_level("quantilesExactWeighted", first),
    described("topK").returns(collected),
    described("groupArray").returns(collected),
    described("groupUniqArray").returns(collected),
    described("sequenceMatch").varies(determinism::pure),

    described("row_number", op::looks_back),
    described("rank", op::looks_back),
    described("denseRank", op::looks_back),
    described("lag", op::looks_back),
    described("lagInFrame", op::looks_back),
};

/// What stands for an aggregate with combinators, such as `sumIf`; and for one made of an aggregate that is opaque.
inline constexpr function combined_aggregate{.kind = function_kind::aggregate, .rule = combined};
inline constexpr function opaque_aggregate = combined_aggregate.varies(determinism::unknown);

}  // namespace pushdown::detail::entries
