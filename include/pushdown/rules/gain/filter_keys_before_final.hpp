#pragma once

#include "pushdown/analysis/prewhere.hpp"
#include "pushdown/rules/gain/add_key_image.hpp"
#include "pushdown/rules/gain/key_conditions.hpp"

namespace pushdown::detail {

constexpr bool may_write_prewhere(const scan& read) {
    return read.is_final() && !read.is_merge() && !read.is_in_kept_view() &&
           read.c.allows(rule_id::filter_keys_before_final) && settings_allow_prewhere(read.active(), true) &&
           !read.active().apply_prewhere_after_final;
}

///     SELECT * FROM t FINAL WHERE client = 5          with ORDER BY (day, intHash32(client))
///     SELECT * FROM t FINAL PREWHERE intHash32(client) = intHash32(CAST(5, 'UInt64')) WHERE client = 5
///
/// A condition on the sorting key keeps or drops all versions of a row together, so it may run before FINAL, if
/// `optimize_move_to_prewhere_if_final` is on. `client = 5` itself may not: it could drop the newest version of a key
/// that two clients share. Nor may one that can throw, as it would meet deleted rows.
///
/// Hands on the part of a need that may stand in PREWHERE.
constexpr void filter_keys_before_final(scan& read, needs& out, const need& from) {
    plan& graph = read.graph;
    const auto may_precede = [&](expr_id atom) {
        return atom != no_expr && is_movable(graph, atom) && read.is_uniform(atom) && !misleads_indexes(graph, atom) &&
               suits_prewhere(graph, atom) == answer::yes;
    };
    rule_set imaged = 0;
    const int first = out.size();
    imply_from_or(read.c, out, from, bit_of(rule_id::filter_keys_before_final), [&](expr_id atom) {
        if (may_precede(atom) || (graph[atom].is_constant() && never_throws(graph, atom))) return atom;
        if ((graph[atom].role != op::equals && graph[atom].role != op::in) || !read.c.allows(rule_id::add_key_image))
            return no_expr;
        for (const expr_id element : sorting_key_of(read.table())) {
            const expr_id key = read.own(element);
            if (const expr_id image = key_image{graph, read.c.store, key, key}(atom); may_precede(image)) {
                imaged = bit_of(rule_id::add_key_image);
                return image;
            }
        }
        return no_expr;
    });
    for (int i = first; i < out.size(); ++i) out[i].rules |= imaged;
}

}  // namespace pushdown::detail
