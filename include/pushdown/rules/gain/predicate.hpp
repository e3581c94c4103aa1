#pragma once

#include "pushdown/rules/guards.hpp"

namespace pushdown::detail {

/// The result depends only on those groups of rows, alike in `keys`, of which some row passes the witness.
struct group_predicate {
    predicate witness;
    list<expr_id> keys{};
    expr_id picked_by = no_expr;  ///< Witnesses that have this in common are one row.
};

/// All that a node hands to the one below it.
struct requirement {
    predicates rows;
    list<group_predicate> groups{};
};

constexpr bool is_false(const expr& e) { return e.is_integer_literal() && e.integer == 0; }

/// The opposite of an atom, in SQL's three-valued logic. NaN fails both `<` and `>=`.
constexpr expr_id negation_of(plan& graph, expr_id atom) {
    const op role = graph[atom].role;
    bool invertible = inverse(role) != op::other;
    for (const expr_id operand : graph.operands(atom)) {
        const type& t = graph[operand].result;
        if (is_comparison(role) && !has_exact_equality(t)) invertible = false;
        if (is_membership(role) && t.nullable) invertible = false;
    }
    return invertible ? add_predicate(graph, name_of(inverse(role)), graph.operands(atom))
                      : add_predicate(graph, "not", {&atom, 1});
}

/// The AND or the OR of some conditions, of which `no_expr` is true and the literal 0 is false.
constexpr expr_id joined(plan& graph, op connective, range_of<expr_id> conditions) {
    list<expr_id> kept;
    for (const expr_id condition : conditions) {
        const bool is_constant = condition == no_expr || is_false(graph[condition]);
        if (is_constant && (condition == no_expr) == (connective == op::or_)) return condition;
        if (is_constant) continue;
        list<expr_id> parts;
        flatten(graph, condition, connective, parts);
        for (const expr_id part : parts)
            if (!contains_same(graph, kept, part)) kept.push(part);
    }
    return kept.empty() && connective == op::or_ ? graph.add_integer(0) : add_connective(graph, connective, kept);
}

constexpr expr_id joined(plan& graph, op connective, expr_id first, expr_id second) {
    const expr_id both[] = {first, second};
    return joined(graph, connective, {both, 2});
}

/// A condition that holds wherever this one does, or `no_expr`. With each NOT pushed down to the atoms, a condition
/// only gets weaker as they do; so `weaken` gives for each atom something that it implies, or `no_expr`.
constexpr expr_id implied(plan& graph, expr_id id, const auto& weaken, bool negated = false) {
    const op role = graph[id].role;
    if (role == op::not_) return implied(graph, graph.operand(id, 0), weaken, !negated);
    if (role != op::and_ && role != op::or_) return weaken(negated ? negation_of(graph, id) : id);
    const op connective = negated ? inverse(role) : role;
    list<expr_id> parts;
    for (const expr_id operand : graph.operands(id)) {
        parts.push(implied(graph, operand, weaken, negated));
        if (connective == op::or_ && parts.back() == no_expr) return no_expr;
    }
    return joined(graph, connective, parts);
}

/// Whether `test` holds for each operand of the ANDs and ORs of a condition.
constexpr bool all_atoms(const plan_view& graph, expr_id id, const auto& test) {
    if (graph[id].role != op::and_ && graph[id].role != op::or_) return test(id);
    for (const expr_id operand : graph.operands(id))
        if (!all_atoms(graph, operand, test)) return false;
    return true;
}

/// The expression with one subterm replaced wherever it stands.
constexpr expr_id replaced(plan& graph, expr_id id, expr_id subterm, expr_id replacement) {
    return copy_expr(graph, id, graph, [&](expr_id term) {
        return same(graph, term, subterm) ? replacement : graph[term].operands.count == 0 ? term : no_expr;
    });
}

/// Stands for a value of which nothing may be assumed. An atom that holds it is dropped.
constexpr expr_id add_opaque(plan& graph) {
    return graph.add({.kind = expr_kind::variable, .traits = has::randomness});
}

}  // namespace pushdown::detail
