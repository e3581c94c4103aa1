#pragma once

#include "pushdown/rules/guards.hpp"

namespace pushdown::detail {

///     SELECT * FROM (SELECT * FROM score ORDER BY points DESC LIMIT 50) WHERE player < 1000
///
/// asks which of the best 50 are early players. Below the LIMIT it would ask for the best 50 early players, so the
/// filter stays. OFFSET, the `limit` setting and WITH FILL are barriers in the same way.
template <>
constexpr candidates propose<"stop_at_limit">(placed_conjunct& at) {
    const node_id inner = query_below(at);
    const bool is_barrier = inner != no_node && any_step(at.graph, at.graph.nodes[inner], [](const step& one) {
                                return one.kind == step_kind::limit || one.kind == step_kind::fill;
                            });
    return offer(action::pin, is_barrier ? at.condition : no_expr);
}

}  // namespace pushdown::detail
