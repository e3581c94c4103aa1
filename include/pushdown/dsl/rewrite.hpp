#pragma once

#include "pushdown/dsl/query.hpp"
#include "pushdown/rules/driver.hpp"

namespace pushdown {

template <class Query, detail::rewrite_goal Goal, const profile& Profile>
struct rewritten_query : detail::tree<Query> {
    using before_rules = Query;
    static constexpr bool is_query = true;
    static constexpr int likely_rule_uses = 32;
    using detail::tree<Query>::tree;

    static constexpr void build(detail::workspace& w) {
        Query::build(w);
        apply_rules_in(w, w.result(), Goal, data_of(Profile));
    }
};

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

}  // namespace pushdown
