#pragma once

#include "pushdown/rules/gain/add_preimage.hpp"

namespace pushdown::detail {

/// The bound that a condition puts on how far into an ORDER BY the wanted rows can lie, within groups alike in `keys`.
constexpr expr_id bound_on_order(rewrite_context& c, expr_id condition, range_of<expr_id> order,
                                 range_of<expr_id> keys) {
    const plan_view& graph = c.graph;
    for (const expr_id item : order) {
        const expr_id sorted = without_modifiers(graph, item);
        if (decided_by(graph, sorted, keys)) continue;
        const bool descends = item != sorted && graph[item].name == "DESC" && graph.operand(item, 0) == sorted;
        return item == sorted || descends ? one_sided_bound(c, condition, sorted, descends, sorted) : no_expr;
    }
    return no_expr;
}

/// Whether a window's value depends on no row after its own and its peers.
constexpr bool looks_only_back(const plan_view& graph, expr_id window) {
    const expr& call = graph[graph.operand(window, 0)];
    constexpr text backward[] = {"row_number", "rank", "dense_rank", "lag", "lagInFrame", "first_value", "last_value"};
    bool known = call.callee->kind == function_kind::aggregate;
    for (const text& name : backward) known = known || call.callee->name == name;
    const text& frame = graph[window].name;
    for (int i = 0; i + 9 <= frame.size; ++i) known = known && !equal_ignoring_case({frame.data + i, 9}, "FOLLOWING");
    return known;
}

///     SELECT * FROM (SELECT day, sum(n) OVER (ORDER BY day) FROM e) WHERE day = '2026-02-01'
///     ... FROM e WHERE day <= '2026-02-01' ...
///
/// A running value depends only on the rows up to its own, and so does `row_number() OVER (... ORDER BY day DESC)`,
/// which picks the newest row. The other bound would restart the sum, and `lead` or `ntile` look ahead.
constexpr expr_id bound_running_window(rewrite_context& c, expr_id condition, expr_id window) {
    const plan_view& graph = c.graph;
    if (!c.allows("bound_running_window") || !looks_only_back(graph, window)) return no_expr;
    return bound_on_order(c, condition, graph.operands(graph.operand(window, 2)),
                          graph.operands(graph.operand(window, 1)));
}

}  // namespace pushdown::detail
