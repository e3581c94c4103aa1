#pragma once

#include <string_view>

#include "pushdown/analysis/judge.hpp"
#include "pushdown/dsl/query.hpp"
#include "pushdown/runtime/verdicts.hpp"

/// Verdicts on what is declared in C++. At run time they go through `run_time_judge`, so that a program which links
/// `pushdown::compiled` generates no code for the model. Unoptimised, g++ drops the other branch only for the
/// builtin, not for `std::is_constant_evaluated`.
namespace pushdown {

namespace detail {

template <static_query Query>
constexpr verdict judge_type(const claim& asked, const profile& assumed) {
    if constexpr (first_build<Query>.failed) {
        return failure_of<Query>;
    } else {
        if (__builtin_is_constant_evaluated()) return judge(frozen<Query>().head, asked, data_of(assumed));
        return run_time_judge::query(frozen<Query>().head, asked, data_of(assumed));
    }
}

template <static_query Query>
constexpr verdict verdict_on(const Query& /*query*/, const claim& asked, const profile& assumed) {
    return judge_type<Query>(asked, assumed);
}

}  // namespace detail

/// Each is described beside its form for a catalog's relations, in `runtime/verdicts.hpp`.
namespace verdicts {

template <const auto& View>
constexpr verdict exposes_key(std::string_view column, const profile& assumed = {}, std::string_view table = {}) {
    const detail::relation& view = detail::relation_of<View>;
    const detail::qualified_name below = split_name(detail::text{table});
    if (__builtin_is_constant_evaluated())
        return judge_key_exposure(view, detail::text{column}, below, data_of(assumed));
    return detail::run_time_judge::key_exposure(view, detail::text{column}, below, data_of(assumed));
}

template <const auto& View>
constexpr verdict is_rename_of(std::string_view column, std::string_view original, std::string_view table = {}) {
    const detail::relation& view = detail::relation_of<View>;
    const detail::qualified_name below = split_name(detail::text{table});
    if (__builtin_is_constant_evaluated())
        return judge_rename(view, detail::text{column}, below, detail::text{original});
    return detail::run_time_judge::rename(view, detail::text{column}, below, detail::text{original});
}

template <const auto& Table>
constexpr verdict versions_share_partition() {
    if (__builtin_is_constant_evaluated()) return judge_versions(detail::relation_of<Table>);
    return detail::run_time_judge::versions(detail::relation_of<Table>);
}

}  // namespace verdicts
}  // namespace pushdown
