#pragma once

#include "pushdown/analysis/through_select.hpp"
#include "pushdown/rules/guards.hpp"

namespace pushdown::detail {

constexpr bool counts_or_adds_rows(const plan_view& graph, const node& query) {
    return limits_rows(graph, query) || fills_gaps(graph, query);
}

///     SELECT * FROM (SELECT * FROM score ORDER BY points DESC LIMIT 50) WHERE player < 1000
///
/// asks which of the best 50 are early players. Below the LIMIT it would ask for the best 50 early players, so the
/// filter stays. OFFSET, the `limit` setting and WITH FILL are barriers in the same way.
inline constexpr built_in_rule stop_at_limit{
    rule_id::stop_at_limit, [](site& at) {
        const node_id inner = query_below(at);
        if (inner != no_node && counts_or_adds_rows(at.graph, at.graph.nodes[inner])) at.result = site::outcome::pinned;
    }};

}  // namespace pushdown::detail
