#pragma once

#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

/// What users' own rules add to a need at a table, over its own row. Elsewhere they see conditions as `push_down` moves
/// them, which it cannot do into a kept view.
constexpr needs added_by_own_rules(scan& read, const need& from) {
    needs added;
    if (read.graph.nodes[read.select()].input != read.id || !read.offers(from.term)) return added;
    for (const rule* own : read.c.assumed.rules) {
        site at{read.graph,
                read.c.store,
                read.c.assumed,
                read.active(),
                read.select(),
                clause::where,
                read.over(read.id, from.term)};
        rule_access::apply(*own, at);
        for (const expr_id term : at.added)
            if (const expr_id own_term = read.over_own_row(term); !read.graph[own_term].uses(has::randomness))
                added.push({own_term, from.origin, from.rules, text{own->name}});
    }
    return added;
}

}  // namespace pushdown::detail
