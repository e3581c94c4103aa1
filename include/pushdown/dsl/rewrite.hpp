#pragma once

#include "pushdown/dsl/query.hpp"
#include "pushdown/rules/driver.hpp"

namespace pushdown {

namespace detail {

/// In `pushdown::compiled` alone, from `runtime/query.ipp`. The result has its SQL as `source`. Throws `error`.
lasting_plan after_rules_for_good(const lasting_plan& written, rewrite_goal goal, const profile& assumed);

}  // namespace detail

template <class Query, detail::rewrite_goal Goal, const profile& Profile>
struct rewritten_query : detail::tree<Query> {
    using before_rules = Query;
    static constexpr bool is_query = true;
    static constexpr int likely_rule_uses = 32;
    using detail::tree<Query>::tree;

    static constexpr void build(detail::workspace& w) {
        Query::build(w);
        apply_rules_in(w, w.result(), Goal, data_for(w.result(), Profile));
    }

    template <unsigned Variant>
    static detail::lasting_plan rewritten_once() {
        static const detail::lasting_plan made =
            after_rules_for_good(detail::plan_of_variant<Query, Variant>(), Goal, Profile);
        return made;
    }
};

inline namespace words {

/// The query with its views inlined and each condition as low as it may go: to read, or to put contracts on.
template <const profile& Profile = default_profile, static_query Query>
constexpr auto push_down(const Query& written) {
    return rewritten_query<Query, detail::rewrite_goal::lowest, Profile>{written};
}

/// The query to send: with the filters added by which the engine reads less, and as it was written if there are none.
template <const profile& Profile = default_profile, static_query Query>
constexpr auto rewrite(const Query& written) {
    return rewritten_query<Query, detail::rewrite_goal::gain, Profile>{written};
}

}  // namespace words
}  // namespace pushdown
