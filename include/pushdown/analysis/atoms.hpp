#pragma once

#include "pushdown/analysis/comparison.hpp"
#include "pushdown/analysis/dictionaries.hpp"

namespace pushdown::detail {

/// Takes off the wrappers that the engine's indexes look through.
constexpr expr_id unwrapped(const plan_view& graph, expr_id id) {
    while (true) {
        const expr& e = graph.exprs[id];
        if (e.role != op::materialize && e.role != op::cast) return id;
        const expr_id inner = graph.operand(id, 0);
        if (e.role == op::cast && (!e.result.is_known() || e.result != graph[inner].result)) return id;
        id = inner;
    }
}

constexpr bool is_boolean(const expr& e) { return e.role >= op::and_ && e.role <= op::is_not_null; }

/// Does what `unwrapped` does for a whole condition, which may also stand in `indexHint(p)`, `p IS TRUE` or `ifNull(p,
/// 0)`.
constexpr expr_id unwrapped_condition(const plan_view& graph, expr_id id, bool negated) {
    while (true) {
        id = unwrapped(graph, id);
        const expr& e = graph.exprs[id];
        const bool tests_truth = !negated && (e.role == op::not_distinct || e.role == op::if_null) &&
                                 e.operands.count == 2 && is_boolean(graph[graph.operand(id, 0)]) &&
                                 graph[graph.operand(id, 1)].is_integer_literal() &&
                                 graph[graph.operand(id, 1)].integer == (e.role == op::not_distinct ? 1 : 0);
        if (!tests_truth && (e.role != op::index_hint || e.operands.count != 1)) return id;
        id = graph.operand(id, 0);
    }
}

/// Whether the condition has a constant part whose value the model cannot tell, and which may fold it away.
constexpr bool hangs_on_constant(const plan_view& graph, expr_id id) {
    const expr& e = graph.exprs[id];
    if (e.role == op::if_) return graph[graph.operand(id, 0)].is_constant();
    if (e.role < op::and_ || e.role > op::not_) return false;
    for (const expr_id operand : graph.operands(id))
        if (graph.exprs[operand].is_constant() ? !evaluator{graph}(operand).is_known()
                                               : hangs_on_constant(graph, operand))
            return true;
    return false;
}

/// Judges a condition by its atoms, with each NOT pushed down to them. `atom(id, negated)` gives a judgement that has
/// `and_with` and `or_with`.
constexpr auto judge_atoms(const plan_view& graph, expr_id id, bool negated, const auto& atom)
    -> decltype(atom(id, negated)) {
    id = unwrapped_condition(graph, id, negated);
    const op role = graph.exprs[id].role;
    if (role == op::not_) return judge_atoms(graph, graph.operand(id, 0), !negated, atom);
    if (role != op::and_ && role != op::or_ && role != op::index_hint) return atom(id, negated);
    auto judgement = judge_atoms(graph, graph.operand(id, 0), negated, atom);
    for (int i = 1; i < graph.exprs[id].operands.count; ++i) {
        const auto next = judge_atoms(graph, graph.operand(id, i), negated, atom);
        (role == op::or_) != negated ? judgement.or_with(next) : judgement.and_with(next);
    }
    return judgement;
}

/// Whether an expression depends on its row only through the terms that `is_key` accepts.
constexpr bool built_only_from(const plan_view& graph, expr_id id, const auto& is_key, unsigned row_traits) {
    const expr& e = graph.exprs[id];
    if (!e.uses(row_traits) || is_key(id)) return true;
    if (e.kind == expr_kind::column || (own_traits(e) & row_traits) != 0) return false;
    for (const expr_id operand : graph.operands(id))
        if (!built_only_from(graph, operand, is_key, row_traits)) return false;
    return true;
}

constexpr bool built_from(const plan_view& graph, expr_id id, const auto& is_key) {
    return built_only_from(graph, id, is_key, has::column | has::aggregate | has::window | has::array_join);
}

/// The place of a term among `keys`, which belong to `owner`; or `none`.
constexpr int place_among(const plan_view& graph, expr_id id, const plan_view& owner, range_of<expr_id> keys) {
    for (int i = 0; i < keys.size; ++i)
        if (same(graph, id, owner, without_modifiers(owner, keys.data[i]))) return i;
    return none;
}

constexpr bool built_from(const plan_view& graph, expr_id id, const plan_view& owner, range_of<expr_id> keys) {
    return built_from(graph, id, [&](expr_id term) { return place_among(graph, term, owner, keys) != none; });
}

}  // namespace pushdown::detail
