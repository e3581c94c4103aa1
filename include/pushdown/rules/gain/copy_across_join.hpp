#pragma once

#include "pushdown/rules/gain/bound_asof_join.hpp"
#include "pushdown/rules/gain/through_select.hpp"

namespace pushdown::detail {

/// Shares predicates out to the two sides of a join.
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
        if (j_.join == join_kind::paste) return;
        predicates on;
        add_conjuncts(c_, on, j_.on);
        for (const int side : {left, right}) {
            for (const predicate& n : above) {
                share(n, side);
                share_merged(n, side);
            }
            // The other side's rows count only where they match, so what a match needs, they need.
            if (join_.is_padded(side)) continue;
            for (const predicate& n : on) {
                pass_own(to[1 - side], n, 1 - side, across);
                pass_across(n, side);
            }
            for (const join_sides::pair& key : join_.keys) pass_facts(key.side[side], side);
        }
        for (const predicate& n : above)
            if (j_.strict == strictness::asof && j_.columns.count == 0) bound_asof_join(c_, join_, n, to);
    }

private:
    static constexpr int left = join_sides::left;
    static constexpr int right = join_sides::right;
    static constexpr rule_set across = bit_of("copy_across_join");

    constexpr list<expr_id> keys_of(int side) const {
        list<expr_id> keys;
        for (const join_sides::pair& key : join_.keys) keys.push(key.side[side]);
        return keys;
    }

    /// USING converts a column to the type that both sides have in common.
    constexpr bool is_converted(const expr& used) const {
        for (const named_column& merged : graph_.columns_in(j_.columns))
            for (const expr_id own : graph_.operands(merged.value))
                if (same_source_column(graph_[own], used) && graph_[own].result.bare() != merged.result.bare())
                    return true;
        return false;
    }

    constexpr void pass_own(predicates& out, const predicate& n, int side, rule_set by) {
        imply_from_or(c_, out, n, by, [&](expr_id atom) {
            const bool is_own = join_.belongs_to(atom, side) &&
                                all_columns(graph_, atom, [this](const expr& used) { return !is_converted(used); });
            return is_own ? atom : no_expr;
        });
    }

    constexpr void share(const predicate& n, int side) {
        predicates own;
        pass_own(own, n, side, join_.is_padded(side) ? across : 0);
        const bool picks_rows =
            j_.strict != strictness::all &&
            (j_.join == join_kind::inner ? side == right || j_.strict != strictness::asof : join_.is_padded(side));
        for (const predicate& part : own) {
            if (!picks_rows && join_.rejects_padding(part.term, side)) to[side].push(part);
            predicates on_keys;
            pass_by_keys(c_, on_keys, predicates{1, part}, keys_of(side), across);
            for (const predicate& keyed : on_keys) {
                if (!join_.rejects_padding(keyed.term, side)) continue;
                if (picks_rows) to[side].push(keyed);
                pass_across(keyed, side);
            }
        }
    }

    /// A USING column is the key of whichever side has a row.
    constexpr void share_merged(const predicate& n, int side) {
        for (int i = 0; i < j_.columns.count && i < join_.keys.size(); ++i) {
            const expr_id merged = graph_.add_column_use(join_.id, i, graph_.columns[j_.columns.first + i]);
            predicates on_key;
            pass_by_keys(c_, on_key, predicates{1, n}, {&merged, 1}, across);
            for (const predicate& part : on_key)
                if (j_.join != join_kind::full || join_.rejects_padding(part.term, side))
                    imply_from_or(c_, to[side], part, 0, [&](expr_id atom) {
                        return said_of(graph_, atom, merged, join_.keys[i].side[side]);
                    });
        }
    }

    /// Hands to the other side what a predicate says of this side's keys.
    constexpr void pass_across(const predicate& n, int side) {
        imply_from_or(c_, to[1 - side], n, across, [&](expr_id atom) {
            if (graph_[atom].is_constant()) return atom;
            for (const join_sides::pair& key : join_.keys)
                if (decided_by(graph_, atom, {&key.side[side], 1}))
                    return said_of(graph_, atom, key.side[side], key.side[1 - side]);
            return no_expr;
        });
    }

    constexpr void pass_facts(expr_id key, int side) {
        node_id top = join_.top_of(side);
        // Left of an inner or a left join, no row is made up.
        while (graph_[key].kind == expr_kind::column && top != graph_[key].node &&
               graph_.nodes[top].kind == node_kind::join && graph_.nodes[top].join <= join_kind::left)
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
        if (s.kind != node_kind::select || s.input == no_node || s.groups != grouping::plain || s.with_totals ||
            fills_gaps(graph_, s))
            return;
        const expr_id value = s.passes_input ? graph_.add_column_use(s.input, index, columns_of(graph_, s.input)[index])
                                             : graph_.columns[s.columns.first + index].value;
        if (graph_[value].is_constant() || graph_[value].result.bare() != graph_[key].result.bare()) return;
        predicates filters;
        for (const expr_id clause : {s.prewhere, s.where, s.having}) add_conjuncts(c_, filters, clause);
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

}  // namespace pushdown::detail
