#pragma once

#include "pushdown/analysis/join_facts.hpp"
#include "pushdown/rules/gain/imply_from_or.hpp"

namespace pushdown::detail {

/// A join's two sides, and what it matches them by.
class join_sides {
public:
    /// An expression of each side.
    struct pair {
        expr_id side[2] = {no_expr, no_expr};
    };

    /// Without ON, the equalities among the predicates `above` serve as keys.
    constexpr join_sides(plan& into, node_id join, const predicates& above, bool pads_with_nulls)
        : graph{into}, id{join}, j{into.nodes[join]}, pads_with_nulls_{pads_with_nulls} {
        for (const expr_id conjunct : conjuncts_of(graph, j.join().on)) note(conjunct);
        for (const predicate& n : above)
            if (j.join().kind == join_kind::cross) note(n.term);
        for (const named_column& merged : graph.columns_in(j.columns))
            keys.push({{graph.operand(merged.value, left_input), graph.operand(merged.value, right_input)}});
        if (j.join().strict == strictness::asof && !keys.empty() && j.columns.count > 0) {
            order = keys.back();
            keys.pop();
        }
    }

    constexpr bool belongs_to(expr_id term, join_side side) const {
        return has_columns_under(graph, term, graph, top_of(j, side));
    }

    constexpr bool is_padded(join_side side) const { return facts_of(j, side).is_padded; }

    /// Whether a term is of one side's columns as they are inside it.
    constexpr bool is_own(expr_id term, join_side side) const {
        return belongs_to(term, side) &&
               all_columns(graph, term, [this](const expr& used) { return !is_converted(used); });
    }

    /// Hands on the part of a predicate that is such a term.
    constexpr void pass_own(rewrite_context& c, predicates& out, const predicate& n, join_side side) const {
        imply_from_or(c, out, n, 0, [&](expr_id atom) { return is_own(atom, side) ? atom : no_expr; });
    }

    /// Whether a condition on one side keeps out every row in which that side is padded.
    constexpr bool rejects_padding(expr_id term, join_side side) const {
        if (!is_padded(side)) return true;
        if (j.join().strict == strictness::anti || j.join().strict == strictness::semi) return false;
        // The server may have `join_use_nulls` without the profile knowing.
        const auto rejects = [&](evaluator::columns contents) {
            return evaluator{graph, contents}(term).keeps() == answer::no;
        };
        return rejects(evaluator::columns::nulls) && (pads_with_nulls_ || rejects(evaluator::columns::defaults));
    }

    plan& graph;
    node_id id;
    node j;
    list<pair> keys;
    pair order;              ///< What ASOF compares.
    bool looks_back = true;  ///< Whether its match is the last row at or before the left one.

private:
    /// USING converts a column to the type that both sides have in common.
    constexpr bool is_converted(const expr& used) const {
        for (const named_column& merged : graph.columns_in(j.columns))
            for (const expr_id own : graph.operands(merged.value))
                if (same_source_column(graph[own], used) && graph[own].result.bare() != merged.result.bare())
                    return true;
        return false;
    }

    constexpr void note(expr_id term) {
        const op role = graph[term].role;
        if (!is_comparison(role) || role == op::not_equals) return;
        for (const join_side first : join_inputs) {
            const pair both{{graph.operand(term, first), graph.operand(term, other(first))}};
            if (!is_key(both.side[left_input], left_input) || !is_key(both.side[right_input], right_input)) continue;
            if (role == op::equals) {
                keys.push(both);
            } else if (j.join().strict == strictness::asof) {
                order = both;
                looks_back = (role == op::greater || role == op::greater_or_equals) == (first == left_input);
            }
        }
    }

    constexpr bool is_key(expr_id term, join_side side) const {
        const expr& e = graph[term];
        return e.uses(has::column) && is_repeatable(e) && !e.uses(has::array_join) && belongs_to(term, side);
    }

    bool pads_with_nulls_;
};

/// A join, the predicates above it, and those that each side has got so far.
struct join_crossing {
    rewrite_context& c;
    const join_sides& join;
    node_id select = no_node;  ///< Whose FROM holds it.
    const predicates& above;
    predicates to[2]{};
};

constexpr candidates implying(const predicates (&to)[2], const node& join) {
    candidates proposed;
    for (const join_side side : join_inputs) proposed.append(implying(to[side], top_of(join, side)));
    return proposed;
}

/// An atom said of `to` in place of `from`, for rows in which the two are equal; or `no_expr`.
/// Integers of different types are alike only to a comparison: `-x` and `bitNot(x)` depend on the type.
constexpr expr_id said_of(plan& graph, expr_id atom, expr_id from, expr_id to) {
    const type& old_type = graph[from].result;
    const type& new_type = graph[to].result;
    if (!has_exact_equality(old_type)) return no_expr;
    if (old_type.bare() == new_type.bare()) return replaced(graph, atom, from, to);
    if (is_sought(graph[atom]) && same(graph, graph.operand(atom, 0), from))
        return match_exactly(old_type, new_type) ? replaced(graph, atom, from, to) : no_expr;
    const comparison c = comparison_in(graph, atom);
    const bool is_listed = graph[atom].role == op::in && same(graph, graph.operand(atom, 0), from);
    if (!old_type.is_integer() || !new_type.is_integer() || (!is_listed && (!c || !same(graph, c.subject, from))))
        return no_expr;
    for (const expr_id constant : is_listed ? members_of(graph, atom) : range_of<expr_id>{&c.constant, 1})
        if (!graph[constant].is_constant() || !graph[constant].result.is_integer()) return no_expr;
    return replaced(graph, atom, from, to);
}

}  // namespace pushdown::detail
