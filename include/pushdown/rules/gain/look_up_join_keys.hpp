#pragma once

#include "pushdown/rules/gain/join_sides.hpp"
#include "pushdown/rules/gain/read_choice.hpp"
#include "pushdown/rules/gain/traced_column.hpp"

namespace pushdown::detail {

///     FROM course AS c JOIN grade AS g FINAL ON c.no = g.no WHERE c.school = 3
///     FROM course AS c JOIN (SELECT * FROM grade FINAL WHERE (the numbers of school 3's courses)) AS g ON ...
///
/// A grade counts only if it matches a course that passes. Not in a RIGHT JOIN, which keeps the other grades too.
/// Only under FINAL: without it, the engine's run-time join filter already saves the reading of other columns.
/// Not on a cluster, where the two tables' rows need not lie on one server.
///
/// Narrows the side `to` by the predicates of the other.
constexpr candidates narrow_side(rewrite_context& c, const join_sides& join, node_id select, join_side to,
                                 const predicates (&rows)[2]) {
    if (join.is_padded(other(to)) || join.j.join().kind == join_kind::paste || c.scope.remote_reads > 0) return {};
    for (const join_sides::pair& key : join.keys) {
        if (c.graph[key.side[to]].node != top_of(join.j, to) ||
            c.graph[key.side[other(to)]].node != top_of(join.j, other(to)))
            continue;
        const traced_column target = trace_column(c, key.side[to], select, rows[to]);
        const traced_column source = trace_column(c, key.side[other(to)], select, rows[other(to)]);
        if (!target || !source || !target.rows.empty() || source.rows.empty()) continue;
        scan narrowed{c, target.read, target.select};
        scan searched{c, source.read, source.select};
        if (!narrowed || !searched || !narrowed.is_final() || narrowed.is_merge() || lookup::is_present(narrowed) ||
            !c.reads_as_sender(target.read) || lookup::may_stop_early(narrowed) || !lookup::finds_whole_rows(searched))
            continue;
        const expr_id tested = narrowed.over_own_row(target.column);
        const expr_id found = searched.over_own_row(source.column);
        const type& own = c.graph[tested].result;
        if (!has_exact_equality(own) || own.bare() != c.graph[found].result.bare() ||
            c.graph[found].kind != expr_kind::column || !searched.is_alike_in_each_read(found) ||
            place_among(c.graph, tested, narrowed.table().body, primary_key_of(narrowed.table())) == none)
            continue;
        lookup search{searched, filtered(searched, {source.rows}).rows};
        if ((search.prunes() & (by_index::partitions | by_index::first_key)) == 0) continue;
        const expr_id gate =
            search.gate({&found, 1}, {&tested, 1}, c.search_limit(narrowed.table()) * pruned_lookup_factor, true);
        if (gate == no_expr) break;
        return {1,
                {.does = action::look_up,
                 .condition = {gate, source.rows[0].origin},
                 .target = target.read,
                 .query = target.select}};
    }
    return {};
}

template <>
constexpr candidates propose<"look_up_join_keys">(join_crossing& at) {
    candidates lookups;
    for (const join_side side : join_inputs) lookups.append(narrow_side(at.c, at.join, at.select, side, at.to));
    return lookups;
}

}  // namespace pushdown::detail
