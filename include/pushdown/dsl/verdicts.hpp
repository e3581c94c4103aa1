#pragma once

#include <string_view>

#include "pushdown/analysis/judge.hpp"
#include "pushdown/dsl/query.hpp"

namespace pushdown {

namespace detail {

/// A query that was parsed at run time, which has its plan with it.
template <class T>
concept planned_query = requires(const T& query) { workspace_of(query); };

/// A table or view of a catalog.
template <class T>
concept loaded_relation = requires(const T& loaded) { relation_in(loaded); };

template <static_query Query>
constexpr verdict judge_type(const claim& asked, const profile& assumed) {
    if constexpr (first_build<Query>.failed)
        return failure_of<Query>;
    else
        return judge(frozen<Query>().head, asked, data_of(assumed));
}

template <class Query>
constexpr verdict judge_query(const Query& query, claim asked, const profile& assumed, std::string_view table) {
    asked.table = split_name(text{table});
    if constexpr (static_query<Query>)
        return judge_type<Query>(asked, assumed);
    else
        return judge(plan_of(query), asked, data_of(assumed));
}

}  // namespace detail

template <class T>
concept any_query = static_query<T> || detail::planned_query<T>;

/// The contracts as plain values. Each is about every read of the query, or about those of `table` if that is named.
namespace verdicts {

/// A condition of the caller's own gets to the table, and is of a kind that rules partitions out.
constexpr verdict prunes_partitions(const any_query auto& query, const profile& assumed = {},
                                    std::string_view table = {}) {
    return judge_query(query, detail::claim{detail::claim_kind::prunes_partitions}, assumed, table);
}

/// The same for the first column of the primary key, or for a later one once those before it are fixed.
constexpr verdict uses_primary_key(const any_query auto& query, const profile& assumed = {},
                                   std::string_view table = {}) {
    return judge_query(query, detail::claim{detail::claim_kind::uses_primary_key}, assumed, table);
}

/// The first `length` columns of the primary key narrow the search: all but the last by `=` or IN.
constexpr verdict uses_key_prefix(const any_query auto& query, int length, const profile& assumed = {},
                                  std::string_view table = {}) {
    if (length < 1) return {answer::unknown, "a key prefix has at least one column"};
    return judge_query(query, detail::claim{detail::claim_kind::uses_key_prefix, length}, assumed, table);
}

/// That skip index, or any if none is named, can rule granules out.
constexpr verdict uses_skip_index(const any_query auto& query, std::string_view index = {}, const profile& assumed = {},
                                  std::string_view table = {}) {
    return judge_query(query, detail::claim{detail::claim_kind::uses_skip_index, 1, detail::text{index}}, assumed,
                       table);
}

constexpr verdict moves_to_prewhere(const any_query auto& query, const profile& assumed = {},
                                    std::string_view table = {}) {
    return judge_query(query, detail::claim{detail::claim_kind::moves_to_prewhere}, assumed, table);
}

/// Each table that has versions is read with FINAL, and no view above it has one too.
constexpr verdict final_once(const any_query auto& query, const profile& assumed = {}, std::string_view table = {}) {
    return judge_query(query, detail::claim{detail::claim_kind::final_once}, assumed, table);
}

/// No warning of the `wrong-rows` kind.
constexpr verdict no_wrong_rows(const any_query auto& query, const profile& assumed = {}) {
    return judge_query(query, detail::claim{detail::claim_kind::no_wrong_rows}, assumed, {});
}

/// Any `=` or range on this column of the view prunes, by partitions or by the primary key.
template <const auto& View>
constexpr verdict exposes_key(std::string_view column, const profile& assumed = {}, std::string_view table = {}) {
    return judge_key_exposure(detail::relation_of<View>, detail::text{column}, split_name(detail::text{table}),
                              data_of(assumed));
}
verdict exposes_key(const detail::loaded_relation auto& view, std::string_view column, const profile& assumed = {},
                    std::string_view table = {}) {
    return judge_key_exposure(relation_in(view), detail::text{column}, split_name(detail::text{table}),
                              data_of(assumed));
}

/// The column is `original` of the table below, or of the relation `table`, and nothing is computed on the way.
template <const auto& View>
constexpr verdict is_rename_of(std::string_view column, std::string_view original, std::string_view table = {}) {
    return judge_rename(detail::relation_of<View>, detail::text{column}, split_name(detail::text{table}),
                        detail::text{original});
}
verdict is_rename_of(const detail::loaded_relation auto& view, std::string_view column, std::string_view original,
                     std::string_view table = {}) {
    return judge_rename(relation_in(view), detail::text{column}, split_name(detail::text{table}),
                        detail::text{original});
}

/// All versions of a row lie in one partition, so `do_not_merge_across_partitions_select_final = 1` is safe.
template <const auto& Table>
constexpr verdict versions_share_partition() {
    return judge_versions(detail::relation_of<Table>);
}
verdict versions_share_partition(const detail::loaded_relation auto& table) {
    return judge_versions(relation_in(table));
}

}  // namespace verdicts
}  // namespace pushdown
