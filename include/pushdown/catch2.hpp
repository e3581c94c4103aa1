#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers.hpp>
#elif __has_include(<catch2/catch.hpp>)
#include <catch2/catch.hpp>
#else
#error "pushdown/catch2.hpp needs Catch2 2 or 3. On Debian and Ubuntu: apt install catch2"
#endif

#include <string>
#include <string_view>
#include <utility>

#include "pushdown/pushdown.hpp"
#include "pushdown/report/explain.hpp"

/// Matchers and printers for Catch2 2 and 3.
namespace pushdown {

/// A table or view as a type, for `TEMPLATE_TEST_CASE(..., tag<ods_event>, tag<dds_event>)`.
template <const auto& Relation>
struct tag {
    static constexpr const auto& relation = Relation;
};

namespace detail {

/// A matcher for any kind of query. It does not derive from Catch2's, whose `!` would pass on an unknown verdict.
class claim_matcher {
public:
    claim_matcher(std::string name, claim_kind kind, int prefix = 1, std::string_view index = {})
        : name_{std::move(name)}, kind_{kind}, prefix_{prefix}, index_{index} {}

    [[nodiscard]] claim_matcher with(const profile& assumed) const {
        return changed(&claim_matcher::assumed_, assumed);
    }
    [[nodiscard]] claim_matcher on(std::string_view table) const {
        return changed(&claim_matcher::table_, std::string{table});
    }
    claim_matcher operator!() const { return changed(&claim_matcher::negated_, !negated_); }

    bool match(const any_query auto& query) const {
        const verdict found = kind_ == claim_kind::uses_key_prefix
                                  ? verdicts::uses_key_prefix(query, prefix_, assumed_, table_)
                                  : judge_query(query, claim{kind_, prefix_, text{index_}}, assumed_, table_);
        const bool holds = negated_ ? found.is_no() : found.is_yes();
        outcome_ = holds ? "" : fmt::format("\n\nbut the verdict is {}\n\n{}", found, explain(query, assumed_));
        return holds;
    }

    // NOLINTNEXTLINE(readability-identifier-naming): Catch2 calls it by this name
    std::string toString() const {
        return fmt::format("\nshould {}satisfy {}{}{}{}", negated_ ? "not " : "", name_, table_.empty() ? "" : " on ",
                           table_, outcome_);
    }

private:
    template <class T>
    claim_matcher changed(T claim_matcher::* member, T value) const {
        claim_matcher copy = *this;
        copy.*member = std::move(value);
        return copy;
    }

    std::string name_;
    claim_kind kind_;
    int prefix_;
    std::string index_;
    std::string table_;
    profile assumed_;
    bool negated_ = false;
    mutable std::string outcome_;  ///< Catch2 asks for the description after the match, and without the query.
};

}  // namespace detail

/// For `CHECK_THAT(query, matchers::prunes_partitions())`. Each has `.with(profile)`, `.on("database.table")` and `!`.
/// Where the verdict is unknown, neither a matcher nor its negation matches.
namespace matchers {

inline detail::claim_matcher prunes_partitions() {
    return {"prunes_partitions", detail::claim_kind::prunes_partitions};
}
inline detail::claim_matcher uses_primary_key() { return {"uses_primary_key", detail::claim_kind::uses_primary_key}; }
inline detail::claim_matcher uses_key_prefix(int length) {
    return {fmt::format("uses_key_prefix({})", length), detail::claim_kind::uses_key_prefix, length};
}
inline detail::claim_matcher uses_skip_index(std::string_view index = {}) {
    return {fmt::format("uses_skip_index({})", index), detail::claim_kind::uses_skip_index, 1, index};
}
inline detail::claim_matcher moves_to_prewhere() {
    return {"moves_to_prewhere", detail::claim_kind::moves_to_prewhere};
}
inline detail::claim_matcher final_once() { return {"final_once", detail::claim_kind::final_once}; }
inline detail::claim_matcher no_wrong_rows() { return {"no_wrong_rows", detail::claim_kind::no_wrong_rows}; }

}  // namespace matchers
}  // namespace pushdown

template <>
struct Catch::StringMaker<pushdown::answer> {
    static std::string convert(pushdown::answer given) { return std::string{to_string(given)}; }
};

template <>
struct Catch::StringMaker<pushdown::verdict> {
    static std::string convert(const pushdown::verdict& found) { return fmt::format("{}", found); }
};

template <>
struct Catch::StringMaker<pushdown::explanation> {
    static std::string convert(const pushdown::explanation& found) { return to_text(found); }
};

template <pushdown::any_query Query>
struct Catch::StringMaker<Query> {
    static std::string convert(const Query& query) { return to_sql(query); }
};
