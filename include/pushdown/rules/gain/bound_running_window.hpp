#pragma once

#include "pushdown/rules/gain/add_preimage.hpp"
#include "pushdown/rules/gain/step_crossing.hpp"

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
    const bool is_aggregate = call.callee->kind == function_kind::aggregate && !call.uses(has::unknown_function);
    bool known = is_aggregate || call.role == op::looks_back;
    const text& frame = graph[window].name;
    for (int i = 0; i + 9 <= frame.size; ++i) known = known && !equal_ignoring_case({frame.data + i, 9}, "FOLLOWING");
    return known;
}

/// Hands on what a predicate says of the rows that one window needs.
constexpr void pass_window(rewrite_context& c, predicates& out, const predicate& n, expr_id window) {
    const plan_view& graph = c.graph;
    const range_of<expr_id> keys = graph.operands(partition_of(graph, window));
    pass_by_keys(c, out, predicates{1, n}, keys);
    if (looks_only_back(graph, window))
        c.pass(out, n, bound_on_order(c, n.term, graph.operands(graph.operand(window, 2)), keys),
               bit_of("bound_running_window"));
}

constexpr bool suits_window(rewrite_context& c, const predicate& n, expr_id window) {
    predicates again;
    pass_window(c, again, n, window);
    for (const predicate& other : again)
        if (same(c.graph, other.term, n.term)) return true;
    return false;
}

///     SELECT * FROM (SELECT day, sum(n) OVER (ORDER BY day) FROM e) WHERE day = '2026-02-01'
///     ... FROM e WHERE day <= '2026-02-01' ...
///
/// A running value depends only on the rows up to its own, and so does `row_number() OVER (... ORDER BY day DESC)`,
/// which picks the newest row. The other bound would restart the sum, and `lead` or `ntile` look ahead.
template <>
constexpr candidates propose<"bound_running_window">(step_crossing& at) {
    if (at.crossed.kind != step_kind::window) return {};
    predicates left = at.above;
    for (const expr_id window : at.windows)
        for (const predicate& n : std::exchange(left, {})) pass_window(at.c, left, n, window);
    // A predicate may get weaker at each window, so what is left is put to them all once more.
    predicates bounds;
    for (const predicate& n : left) {
        bool is_bound = (n.rules & bit_of("bound_running_window")) != 0;
        for (const expr_id window : at.windows) is_bound = is_bound && suits_window(at.c, n, window);
        if (is_bound) bounds.push(n);
    }
    return implying(bounds);
}

}  // namespace pushdown::detail
