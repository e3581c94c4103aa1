#pragma once

#include "pushdown/plan/relation.hpp"
#include "pushdown/plan/traversal.hpp"

/// What logic says of each side of a join. The model, `push_down` and `rewrite` all read these facts.
namespace pushdown::detail {

enum join_side : int { left_input, right_input };

inline constexpr join_side join_inputs[] = {left_input, right_input};

constexpr join_side other(join_side side) { return side == left_input ? right_input : left_input; }
constexpr node_id top_of(const node& join, join_side side) { return side == left_input ? join.input : join.right; }

struct side_facts {
    bool is_padded = false;  ///< Where the other side's row has no match, this side's columns hold defaults or NULLs.
    /// Each result row holds one whole row of this side, and no row's fate depends on that side's other rows. A filter
    /// on this side's columns may then stand inside it.
    bool is_independent = false;
};

constexpr side_facts facts_of(const node& join, join_side side) {
    const bool is_left = side == left_input;
    switch (join.join().kind) {
    case join_kind::cross: return {.is_independent = true};
    case join_kind::inner:
        return {.is_independent =
                    join.join().strict == strictness::all || (join.join().strict == strictness::asof && is_left)};
    case join_kind::left: return {.is_padded = !is_left, .is_independent = is_left};
    case join_kind::right: return {.is_padded = is_left, .is_independent = !is_left};
    case join_kind::full: return {.is_padded = true};
    case join_kind::paste: return {};
    }
    return {.is_padded = true};
}

constexpr bool lies_under(const plan_view& graph, node_id from, node_id source) {
    bool found = false;
    for_each_source(graph, from, [&](node_id id) { found = found || id == source; });
    return found;
}

/// Whether all columns of a term come from the sources under `from`, which is a node of `graph`.
constexpr bool has_columns_under(const plan_view& terms, expr_id term, const plan_view& graph, node_id from) {
    return all_columns(terms, term, [&](const expr& used) { return lies_under(graph, from, used.node); });
}

/// The source that a chain of joins and ARRAY JOINs starts with.
constexpr const node& first_source(const plan_view& graph, node_id from) {
    while (graph.nodes[from].kind == node_kind::join || graph.nodes[from].kind == node_kind::array_join)
        from = graph.nodes[from].input;
    return graph.nodes[from];
}

/// Whether the right side is a table without FINAL that could have it, in a chain whose first table has it.
constexpr bool may_inherit_final(const plan_view& graph, const node& join) {
    if (!is_table(graph, join.right) || graph.nodes[join.right].table().final) return false;
    const relation& table = *graph.nodes[join.right].table().source;
    return (table.folds != folding::no_final || !table.targets.empty()) &&
           first_source(graph, join.input).table().final;
}

}  // namespace pushdown::detail
