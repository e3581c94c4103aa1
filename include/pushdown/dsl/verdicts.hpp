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

template <class Recipe>
constexpr verdict judge_recipe(const claim& asked, const profile& assumed) {
    if constexpr (first_build<Recipe>.failed) {
        return failure_of<Recipe>;
    } else {
        const relation& subject = frozen<Recipe>().head;
        if (__builtin_is_constant_evaluated()) return judge(subject, asked, data_for(subject, assumed));
        return run_time_judge::query(subject, asked, data_for(subject, assumed));
    }
}

template <class Query, unsigned... Variant>
constexpr verdict judge_variant(unsigned chosen, const claim& asked, const profile& assumed,
                                std::integer_sequence<unsigned, Variant...> /*all*/) {
    constexpr verdict (*judges[])(const claim&, const profile&) = {&judge_recipe<variant_of<Query, Variant>>...};
    return judges[chosen](asked, assumed);
}

template <static_query Query>
constexpr verdict verdict_on(const Query& query, const claim& asked, const profile& assumed) {
    if constexpr (Query::choice_count == 0)
        return judge_recipe<Query>(asked, assumed);
    else
        return judge_variant<Query>(query.variant(), asked, assumed, all_variants<Query>{});
}

}  // namespace detail

/// Each is described beside its form for a catalog's relations, in `runtime/verdicts.hpp`.
namespace verdicts {

template <const auto& View>
constexpr verdict exposes_key(std::string_view column, const profile& assumed = {}, std::string_view table = {}) {
    const detail::relation& view = detail::relation_of<View>;
    const detail::qualified_name below = split_name(detail::text{table});
    if (__builtin_is_constant_evaluated())
        return judge_key_exposure(view, detail::text{column}, below, data_for(view, assumed));
    return detail::run_time_judge::key_exposure(view, detail::text{column}, below, data_for(view, assumed));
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
