#pragma once

#include "pushdown/rules/gain/context.hpp"

namespace pushdown::detail {

///     WHERE (k = 3 AND total > 10) OR (k = 4 AND total > 20)
///     WHERE ... AND (k = 3 OR k = 4)
///
/// A row that passes the OR passes some branch, and so each part of that branch. Every branch must keep a part:
/// `k = 3 OR total > 10` implies nothing about `k`.
///
/// Hands on what is left of a predicate once `weaken` has had each of its atoms.
constexpr void imply_from_or(rewrite_context& c, predicates& out, const predicate& from, rule_set by,
                             const auto& weaken) {
    const expr_id term = implied(c.graph, from.term, [&](expr_id atom) {
        const expr_id weaker = weaken(atom);
        if (weaker == no_expr) by |= bit_of("imply_from_or");
        return weaker;
    });
    c.pass(out, from, term, by);
}

/// Hands on the part of each predicate that rows alike in `keys` all pass or all fail.
constexpr void pass_by_keys(rewrite_context& c, predicates& out, const predicates& above, range_of<expr_id> keys,
                            rule_set by = 0) {
    list<expr_id> members;
    for (const expr_id key : keys) flatten(c.graph, key, op::tuple, members);
    for (const predicate& n : above)
        imply_from_or(c, out, n, by, [&](expr_id atom) { return decided_by(c.graph, atom, members) ? atom : no_expr; });
}

}  // namespace pushdown::detail
