#pragma once

#include "pushdown/rules/gain/lookup.hpp"

namespace pushdown::detail {

/// A lookup by the first residual predicate for which `repays(search, predicate, keys)` gives a limit.
constexpr candidates look_up_residual(filtered_read& at, const auto& repays) {
    scan& read = at.read;
    if (at.residual.empty() || !read.is_final() || !lookup::is_possible(read)) return {};
    const list<expr_id> keys = lookup::whole_key(read);
    if (!lookup::leaves_a_key_open(read, keys.size())) return {};
    lookup search{read, at.rows};
    for (const predicate& n : at.residual) {
        const int limit = search.searches_by(n) ? repays(search, n, keys) : 0;
        const expr_id gate = limit == 0 ? no_expr : search.on_own_keys({keys, limit});
        if (gate == no_expr) continue;
        predicate served{gate, n.origin, n.rules};
        for (const predicate& other : at.rows)
            if (search.searches_by(other)) served.rules |= other.rules;
        return {1, {action::look_up, served}};
    }
    return {};
}

/// How many keys a search by this predicate may find, or 0 if it is not likely to gain.
constexpr int limit_if_it_repays(scan& read, const lookup& search, const predicate& n, range_of<expr_id> keys) {
    if (!looks_selective(read.graph, n.term) || lookup::may_stop_early(read)) return 0;
    const int limit = read.c.search_limit(read.table());
    if (search.finds_neighbours(keys) && (lookup{read, predicates{1, n}}.prunes() & by_index::partitions) != 0)
        return limit * pruned_lookup_factor;
    return search.repays_a_scan() || search.has_own_index(n, keys) ? limit : 0;
}

///     SELECT * FROM t FINAL WHERE phone = 'p300'
///     SELECT * FROM t FINAL WHERE phone = 'p300' AND (the keys of the rows of t, without FINAL, that have that phone)
///
/// FINAL returns one of a key's rows. If that passes, the search finds its key, and all versions of the key are read.
/// The written condition must stay: the search also finds keys whose match has been replaced. SummingMergeTree makes
/// rows that no part holds, so there the search would miss.
template <>
constexpr candidates propose<"look_up_keys">(filtered_read& at) {
    return look_up_residual(at, [&](const lookup& search, const predicate& n, range_of<expr_id> keys) {
        return limit_if_it_repays(at.read, search, n, keys);
    });
}

/// The same for a flag, an exclusion, a narrow SELECT or one with a LIMIT, which gain only if few rows pass.
template <>
constexpr candidates propose<"look_up_any_keys">(filtered_read& at) {
    return look_up_residual(at, [&](const lookup& /*search*/, const predicate& /*n*/, range_of<expr_id> /*keys*/) {
        return at.read.c.search_limit(at.read.table());
    });
}

}  // namespace pushdown::detail
