#pragma once

#include "pushdown/rules/gain/imply_from_or.hpp"

namespace pushdown::detail {

/// A step of a SELECT, or an ARRAY JOIN, with the predicates above it and those that have crossed it so far.
struct step_crossing {
    rewrite_context& c;
    node_id id = no_node;
    const node& s;
    step crossed;
    predicates above{};
    predicates below{};
    list<expr_id> windows{};  ///< Of a window step: those that the query uses.

    constexpr range_of<expr_id> keys() const { return c.graph.operands(crossed.subject); }

    /// Whether an atom uses what an unfolding step makes.
    constexpr bool uses_element(expr_id atom) const {
        if (s.kind == node_kind::select) return c.graph[atom].uses(has::array_join);
        return !all_columns(c.graph, atom, [this](const expr& used) { return used.node != id; });
    }

    /// Whether a predicate is all that it was below the step, so that no lookup can add to it.
    constexpr bool has_crossed(const predicate& n) const {
        for (const predicate& other : below)
            if (is_sought(c.graph[n.term])
                    ? other.term == n.term
                    : other.origin == n.origin && c.graph[other.term].role == c.graph[n.term].role)
                return true;
        return false;
    }

    /// The outermost terms with a trait in all that the query uses of the SELECT.
    constexpr list<expr_id> used_terms(unsigned trait) const {
        const plan_view& graph = c.graph;
        list<expr_id> found;
        const auto collect = [&](expr_id holder) {
            for_each_term(graph, holder, trait, [&](expr_id term) {
                if ((own_traits(graph[term]) & trait) != 0 && !contains_same(graph, found, term)) found.push(term);
            });
        };
        const list<answer> used = c.demand_for(id);
        for (int i = 0; i < s.columns.count; ++i) {
            const expr_id value = graph.columns[s.columns.first + i].value;
            if (used[i] != answer::no || is_computed_anyway(graph, s, value)) collect(value);
        }
        for (const expr_id holder :
             {s.clauses().having, s.clauses().qualify, s.clauses().order_by, s.clauses().limit_by})
            collect(holder);
        return found;
    }
};

/// Adds a predicate that a rule proposes. If logic or another rule has brought the same, it shares the credit.
constexpr void merge_into(const plan_view& graph, predicates& all, const predicate& proposed) {
    for (predicate& known : all)
        if (known.origin == proposed.origin && same(graph, known.term, proposed.term))
            return void(known.rules |= proposed.rules);
    if (all.size() < rewrite_context::most_predicates) all.push(proposed);
}

}  // namespace pushdown::detail
