#pragma once

#include <string_view>

#include "pushdown/analysis/claim.hpp"
#include "pushdown/analysis/verdict.hpp"
#include "pushdown/plan/profile.hpp"
#include "pushdown/runtime/any_query.hpp"

namespace pushdown {

namespace detail {

/// What `analysis/judge.hpp` offers, for callers that need not see it.
struct run_time_judge {
    static verdict query(const relation& subject, const claim& asked, const profile_data& assumed);
    static verdict key_exposure(const relation& view, const text& name, const qualified_name& table,
                                const profile_data& assumed);
    static verdict rename(const relation& view, const text& name, const qualified_name& table, const text& original);
    static verdict versions(const relation& table);
};

/// Each kind of query brings its own `verdict_on`.
constexpr verdict judge_query(const any_query auto& query, claim asked, const profile& assumed,
                              std::string_view table) {
    asked.table = split_name(text{table});
    return verdict_on(query, asked, assumed);
}

}  // namespace detail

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

/// No warning of the `wrong-rows` kind, on any read. A `table` must be among those read.
constexpr verdict no_wrong_rows(const any_query auto& query, const profile& assumed = {}, std::string_view table = {}) {
    return judge_query(query, detail::claim{detail::claim_kind::no_wrong_rows}, assumed, table);
}

/// Any `=` or range on this column of the view prunes, by partitions or by the primary key.
verdict exposes_key(const detail::loaded_relation auto& view, std::string_view column, const profile& assumed = {},
                    std::string_view table = {}) {
    return detail::run_time_judge::key_exposure(relation_in(view), detail::text{column},
                                                split_name(detail::text{table}), data_for(relation_in(view), assumed));
}

/// The column is `original` of the table below, or of the relation `table`, and nothing is computed on the way.
verdict is_rename_of(const detail::loaded_relation auto& view, std::string_view column, std::string_view original,
                     std::string_view table = {}) {
    return detail::run_time_judge::rename(relation_in(view), detail::text{column}, split_name(detail::text{table}),
                                          detail::text{original});
}

/// All versions of a row lie in one partition, so `do_not_merge_across_partitions_select_final = 1` is safe.
verdict versions_share_partition(const detail::loaded_relation auto& table) {
    return detail::run_time_judge::versions(relation_in(table));
}

}  // namespace verdicts
}  // namespace pushdown

#ifndef PUSHDOWN_COMPILED
#include "pushdown/runtime/verdicts.ipp"
#endif
