#pragma once

#include "pushdown/analysis/passes/optimize_prewhere.hpp"
#include "pushdown/rules/gain/add_key_image.hpp"
#include "pushdown/rules/gain/imply_from_or.hpp"

namespace pushdown::detail {

/// A written PREWHERE stops the engine from moving what guards a condition that may throw.
constexpr bool may_write_prewhere(const scan& read) {
    return read.is_final() && !read.is_merge() && !read.is_in_kept_view() && !read.assumes_near_dates() &&
           read.c.allows("filter_keys_before_final") && settings_allow_prewhere(read.active(), true) &&
           !read.active().apply_prewhere_after_final && !read.has_filter_that_may_throw();
}

///     SELECT * FROM t FINAL WHERE client = 5          with ORDER BY (day, intHash32(client))
///     SELECT * FROM t FINAL PREWHERE intHash32(client) = intHash32(CAST(5, 'UInt64')) WHERE client = 5
///
/// A condition on the sorting key keeps or drops all versions of a row together, so it may run before FINAL, if
/// `optimize_move_to_prewhere_if_final` is on. `client = 5` itself may not: it could drop the newest version of a key
/// that two clients share. Nor may one that can throw, as it would meet deleted rows.
///
/// Hands on the part of a predicate that may stand in PREWHERE.
constexpr void pass_before_final(scan& read, predicates& out, const predicate& from) {
    plan& graph = read.graph;
    const auto may_precede = [&](expr_id atom) {
        return atom != no_expr && is_movable(graph, atom) && read.is_uniform(atom) && !misleads_indexes(graph, atom) &&
               suits_prewhere(graph, atom) == answer::yes && !read.ranges(true).misjudge(graph, atom).is_lasting;
    };
    rule_set imaged = 0;
    const int first = out.size();
    imply_from_or(read.c, out, from, 0, [&](expr_id atom) {
        if (may_precede(atom) || (graph[atom].is_constant() && never_throws(graph, atom))) return atom;
        if ((graph[atom].role != op::equals && graph[atom].role != op::in) || !read.c.allows("add_key_image"))
            return no_expr;
        for (const expr_id element : sorting_key_of(read.table())) {
            const expr_id key = read.own(element);
            if (const expr_id image = key_image{graph, read.c.store, key, key}(atom); may_precede(image)) {
                imaged = bit_of("add_key_image");
                return image;
            }
        }
        return no_expr;
    });
    for (int i = first; i < out.size(); ++i) out[i].rules |= imaged;
}

template <>
constexpr candidates propose<"filter_keys_before_final">(filtered_read& at) {
    candidates early;
    if (!may_write_prewhere(at.read)) return early;
    for (const predicate& whole : at.rows) {
        predicates parts;
        pass_before_final(at.read, parts, whole);
        for (const predicate& part : parts)
            early.push({.does = action::precede,
                        .condition = part,
                        .part_of = whole.term,
                        .is_whole = (part.rules & ~whole.rules & bit_of("imply_from_or")) == 0});
    }
    return early;
}

}  // namespace pushdown::detail
