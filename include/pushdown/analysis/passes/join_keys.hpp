#pragma once

#include "pushdown/analysis/join_facts.hpp"
#include "pushdown/analysis/passes/descent.hpp"

namespace pushdown::detail {

/// The expressions that the engine knows to be equal on the two sides of a join.
class join_keys {
    // It stands before its uses, or clang would leave it undefined in constant evaluation.
    constexpr expr_id carried_by(expr_id term, join_side side, const auto& twin_for) const {
        bool complete = !terms_[term].uses(has::randomness | has::state);
        const expr_id carried = replace_columns(terms_, term, [&](expr_id use) {
            if (lies_under(join_.graph, top_of(join_.self, side), terms_[use].node)) return use;
            const expr_id twin = twin_for(use);
            complete = complete && twin != no_expr;
            return twin == no_expr ? use : twin;
        });
        return complete ? carried : no_expr;
    }

public:
    constexpr join_keys(filter_editor& join, const descent& above, const pushed_filter& on)
        : join_{join}, terms_{join.terms}, active_{above.active} {
        const node& j = join.self;
        if (j.join().strict == strictness::asof) return;
        const bool is_comma = j.join().kind == join_kind::cross;
        // `(a, b) = (c, d)` is one key, and no condition on a or b crosses by it.
        for (const pushed_conjunct& c : is_comma ? above.filter : on)
            if (!equates_tuples(terms_, join.found.predicates[c.predicate].term)) note_equality(c.term);
        for (const named_column& merged : join.graph.columns_in(j.columns))
            note_pair(join.import(join.graph.operand(merged.value, left_input)),
                      join.import(join.graph.operand(merged.value, right_input)));
        for (node_id below = j.input; join.graph.nodes[below].kind == node_kind::join;
             below = join.graph.nodes[below].input)
            inherit_equalities(join.graph.nodes[below]);
        if (is_comma)
            for (const pushed_conjunct& c : above.filter) inherit_equality(c.term);
    }

    constexpr bool empty() const { return pairs_.empty(); }

    /// Whether this column of a side is a key.
    constexpr bool has_column(join_side side, node_id source, int index) const {
        for (const pair& keys : pairs_)
            if (const expr& key = terms_[keys.side[side]];
                key.kind == expr_kind::column && key.node == source && key.index == index)
                return true;
        return false;
    }

    /// The condition over this side's columns alone, by way of the keys; or `no_expr`.
    constexpr expr_id carried_to(expr_id term, join_side side) const {
        return carried_by(term, side, [&](expr_id use) { return twin_of(use, side); });
    }

    /// The same, whatever the types of the keys.
    constexpr expr_id cast_to(expr_id term, join_side side) const {
        return carried_by(term, side, [&](expr_id use) {
            for (const pair& keys : pairs_of_any_type_)
                if (same(terms_, keys.side[other(side)], use))
                    return add_cast(terms_, keys.side[side], terms_[use].result);
            return no_expr;
        });
    }

private:
    struct pair {
        expr_id side[2] = {no_expr, no_expr};
    };

    constexpr expr_id twin_of(expr_id use, join_side side) const {
        const type& own = terms_[use].result;
        if (active_.join_use_nulls && facts_of(join_.self, other(side)).is_padded && !own.nullable) return no_expr;
        for (const pair& keys : pairs_) {
            if (!same(terms_, keys.side[other(side)], use)) continue;
            if (active_.join_use_nulls && facts_of(join_.self, side).is_padded &&
                !active_.does(behaviours::filter_crosses_under_nulls))
                break;
            const expr_id twin = keys.side[side];
            if (terms_[twin].result == own) return twin;
            if (widens_to(terms_[twin].result, own) && active_.does(behaviours::filter_crosses_to_narrower_key))
                return add_cast(terms_, twin, own);
        }
        return no_expr;
    }

    static constexpr bool widens_to(const type& from, const type& to) {
        return from == from.bare() && to == to.bare() && from.is_integer() && from.family == to.family &&
               from.bytes < to.bytes;
    }

    constexpr bool is_key_of(expr_id term, join_side side) const {
        return !terms_[term].is_constant() && has_columns_under(terms_, term, join_.graph, top_of(join_.self, side));
    }

    constexpr void note_pair(expr_id left, expr_id right) {
        const type& a = terms_[left].result;
        const type& b = terms_[right].result;
        if (!is_key_of(left, left_input) || !is_key_of(right, right_input)) return;
        pairs_of_any_type_.push({{left, right}});
        if (a == b || widens_to(a, b) || widens_to(b, a)) pairs_.push({{left, right}});
    }

    constexpr void note_equality(expr_id term) {
        if (terms_[term].role != op::equals && terms_[term].role != op::not_distinct) return;
        for (const int first : {0, 1}) note_pair(terms_.operand(term, first), terms_.operand(term, 1 - first));
    }

    /// What an inner join further left makes equal to a key is a key too.
    constexpr void inherit_equalities(const node& earlier) {
        if (earlier.join().kind != join_kind::inner || earlier.join().strict != strictness::all) return;
        for (const expr_id id : conjuncts_of(join_.graph, earlier.join().on))
            if (join_.graph[id].role == op::equals) inherit_equality(join_.import(id));
    }

    constexpr void inherit_equality(expr_id term) {
        if (terms_[term].role != op::equals) return;
        for (int k = pairs_.size() - 1; k >= 0 && pairs_.size() < limits::nesting; --k)
            for (const int known : {0, 1}) {
                const expr_id further = terms_.operand(term, 1 - known);
                if (same(terms_, pairs_[k].side[left_input], terms_.operand(term, known)) &&
                    is_key_of(further, left_input) && active_.does(behaviours::join_keys_are_transitive))
                    note_pair(further, pairs_[k].side[right_input]);
            }
    }

    filter_editor& join_;
    plan& terms_;
    const settings& active_;
    list<pair> pairs_;
    list<pair> pairs_of_any_type_;
};

}  // namespace pushdown::detail
