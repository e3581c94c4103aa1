#pragma once

#include "pushdown/rules/gain/join_sides.hpp"
#include "pushdown/rules/gain/through_select.hpp"

namespace pushdown::detail {

/// What a side of a join may be given, beyond its own predicates if it is independent.
///
///     FROM (SELECT * FROM a WHERE id = 7) AS a LEFT JOIN b ON a.id = b.id
///     FROM (SELECT * FROM a WHERE id = 7) AS a LEFT JOIN (SELECT * FROM b WHERE id = 7) AS b ON a.id = b.id
///
/// A row of one side matters only through the rows that it matches, and those have its key. But dropping it may turn a
/// match into a padded row, so the condition must reject that: in a FULL JOIN, `a.id < 100` keeps the rows with no `a`.
class copy_across_join {
public:
    constexpr copy_across_join(rewrite_context& context, const join_sides& join)
        : c_{context}, graph_{context.graph}, join_{join}, j_{join.j} {}

    predicates to[2];

    constexpr void share(const predicates& above) {
        if (j_.join().kind == join_kind::paste) return;
        predicates on;
        add_conjuncts(c_, on, j_.join().on);
        for (const join_side side : join_inputs) {
            for (const predicate& n : above) {
                share(n, side);
                share_merged(n, side);
            }
            // The other side's rows count only where they match, so what a match needs, they need.
            if (join_.is_padded(side)) continue;
            for (const predicate& n : on) {
                join_.pass_own(c_, to[other(side)], n, other(side));
                pass_across(n, side);
            }
            for (const join_sides::pair& key : join_.keys) pass_facts(key.side[side], side);
        }
    }

private:
    constexpr list<expr_id> keys_of(join_side side) const {
        list<expr_id> keys;
        for (const join_sides::pair& key : join_.keys) keys.push(key.side[side]);
        return keys;
    }

    constexpr void share(const predicate& n, join_side side) {
        predicates own;
        join_.pass_own(c_, own, n, side);
        const bool is_independent = facts_of(j_, side).is_independent;
        const bool picks_rows = !is_independent && j_.join().strict != strictness::all;
        for (const predicate& part : own) {
            if (!is_independent && !picks_rows && join_.rejects_padding(part.term, side)) to[side].push(part);
            predicates on_keys;
            pass_by_keys(c_, on_keys, predicates{1, part}, keys_of(side));
            for (const predicate& keyed : on_keys) {
                if (!join_.rejects_padding(keyed.term, side)) continue;
                if (picks_rows) to[side].push(keyed);
                pass_across(keyed, side);
            }
        }
    }

    /// A USING column is the key of whichever side has a row.
    constexpr void share_merged(const predicate& n, join_side side) {
        for (int i = 0; i < j_.columns.count && i < join_.keys.size(); ++i) {
            const expr_id merged = graph_.add_column_use(join_.id, i, graph_.columns[j_.columns.first + i]);
            predicates on_key;
            pass_by_keys(c_, on_key, predicates{1, n}, {&merged, 1});
            for (const predicate& part : on_key)
                if (j_.join().kind != join_kind::full || join_.rejects_padding(part.term, side))
                    imply_from_or(c_, to[side], part, 0, [&](expr_id atom) {
                        return said_of(graph_, atom, merged, join_.keys[i].side[side]);
                    });
        }
    }

    /// Hands to the other side what a predicate says of this side's keys.
    constexpr void pass_across(const predicate& n, join_side side) {
        imply_from_or(c_, to[other(side)], n, 0, [&](expr_id atom) {
            if (graph_[atom].is_constant()) return atom;
            for (const join_sides::pair& key : join_.keys)
                if (decided_by(graph_, atom, {&key.side[side], 1}))
                    return said_of(graph_, atom, key.side[side], key.side[other(side)]);
            return no_expr;
        });
    }

    constexpr void pass_facts(expr_id key, join_side side) {
        node_id top = top_of(j_, side);
        // Left of an inner or a left join, no row is made up.
        while (graph_[key].kind == expr_kind::column && top != graph_[key].node &&
               graph_.nodes[top].kind == node_kind::join && graph_.nodes[top].join().kind <= join_kind::left)
            top = graph_.nodes[top].input;
        predicates facts;
        if (graph_[key].kind == expr_kind::column && top == graph_[key].node) collect_facts(facts, key, key);
        for (const predicate& fact : facts) pass_across(fact, side);
    }

    /// What the filters inside a subquery say of one of its columns, said of `key`.
    constexpr void collect_facts(predicates& out, expr_id column, expr_id key) {
        const node& source = graph_.nodes[graph_[column].node];
        const int index = graph_[column].index;
        if (source.kind != node_kind::subquery || index == none) return;
        const node s = graph_.nodes[source.input];
        if (s.kind != node_kind::select || s.input == no_node ||
            any_step(graph_, s, [](const step& one) { return facts_of(one.kind).adds_rows; }))
            return;
        const expr_id value = value_of_column(graph_, s, index);
        if (graph_[value].is_constant() || graph_[value].result.bare() != graph_[key].result.bare()) return;
        predicates filters;
        for (const expr_id clause : {s.clauses().prewhere, s.clauses().where, s.clauses().having})
            add_conjuncts(c_, filters, clause);
        predicates on_value;
        pass_by_keys(c_, on_value, filters, {&value, 1});
        for (const predicate& n : on_value) c_.pass(out, n, replaced(graph_, n.term, value, key));
        if (graph_[value].kind == expr_kind::column && graph_[value].node == s.input) collect_facts(out, value, key);
    }

    rewrite_context& c_;
    plan& graph_;
    const join_sides& join_;
    const node& j_;
};

template <>
constexpr candidates propose<"copy_across_join">(join_crossing& at) {
    copy_across_join shared{at.c, at.join};
    shared.share(at.above);
    return implying(shared.to, at.join.j);
}

}  // namespace pushdown::detail
