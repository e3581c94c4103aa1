#pragma once

#include "pushdown/rules/gain/sought_lookup.hpp"

namespace pushdown::detail {

/// Whether the engine reads the wide columns of all rows of a page's own table, and there are enough of those.
constexpr bool reads_all_wide_rows(scan& read, const page_facts& page) {
    const bool reads_late = behaviours::pages_read_columns_late.on(versions_for_verdicts(read.c.assumed)) != answer::no;
    const bool stops_early = page.follows_key && (reads_late || !page.is_joined);
    const bool reads_all = !stops_early && (page.is_buffered || page.limits_by || !reads_late);
    const int others = width_as_written(read) - page.width;
    return reads_all && others >= least_saving && 2 * others >= page.width;
}

///     SELECT * FROM basket AS b LEFT JOIN totals AS t ON t.no = b.no ORDER BY b.made DESC LIMIT 25
///     ... FROM line WHERE no IN (SELECT no FROM basket ORDER BY made DESC LIMIT 25 WITH TIES) GROUP BY no ...
///
/// A page needs only its own rows, and what they match. So its keys are found first, and the rest is read for those.
/// Not in an INNER JOIN, which may drop a row of the page and so move another up. And the first pass must deduplicate
/// as the query does: without FINAL, a replaced row could take a place.
template <>
constexpr candidates propose<"look_up_page">(filtered_read& at) {
    for (const sought_key& key : at.sought) {
        const key_source& source = at.read.c.sources[key.source];
        if (source.is != key_source::kind::page || !sought_lookup::is_possible(at.read) ||
            (source.read == at.read.id && !reads_all_wide_rows(at.read, source.page)))
            continue;
        if (const predicate gate = sought_lookup{at, at.sought, key.source}.on_indexes(); gate.term != no_expr)
            return {1, {action::look_up, gate}};
    }
    return {};
}

}  // namespace pushdown::detail
