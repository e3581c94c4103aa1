#pragma once

#include "pushdown/rules/gain/bound_latest_state.hpp"
#include "pushdown/rules/gain/copy_through_limit_by.hpp"
#include "pushdown/rules/gain/copy_through_subtotals.hpp"
#include "pushdown/rules/gain/expand_tuple_comparison.hpp"
#include "pushdown/rules/gain/filter_by_aggregates.hpp"
#include "pushdown/rules/gain/look_up_groups.hpp"
#include "pushdown/rules/gain/page.hpp"
#include "pushdown/rules/gain/search_joined_array.hpp"
#include "pushdown/rules/gain/strip_time_zone.hpp"

namespace pushdown::detail {

/// Hands on a new form of a predicate, without the atoms that may differ when they are computed a second time.
constexpr void pass_repeatable(rewrite_context& c, predicates& out, const predicate& from, expr_id term) {
    if (c.graph[term].size > rewrite_context::most_terms) return;
    predicate own{term, from.origin, from.rules};
    const int first = out.size();
    imply_from_or(c, out, own, 0, [&](expr_id atom) {
        if (!is_repeatable(c.graph[atom])) return no_expr;
        const auto restate = [&](rule_id rule, expr_id (*as)(plan&, expr_id)) {
            const expr_id restated = c.allows(rule) ? as(c.graph, atom) : atom;
            if (std::exchange(atom, restated) != restated) own.rules |= bit_of(rule);
        };
        restate("expand_tuple_comparison", expand_tuple_comparison);
        restate("strip_time_zone", strip_time_zone);
        restate("require_array_member", exists_as_membership);
        return atom;
    });
    for (int i = first; i < out.size(); ++i) out[i].rules |= own.rules;
}

/// Starts the conjuncts of a clause on their way.
constexpr void add_conjuncts(rewrite_context& c, predicates& out, expr_id clause) {
    for (const expr_id conjunct : conjuncts_of(c.graph, clause))
        pass_repeatable(c, out, {.origin = conjunct}, conjunct);
}

/// Hands on the groups of which some row passes `witness`, unless their keys decide that.
constexpr void require_groups(rewrite_context& c, list<group_predicate>& out, const predicate& witness,
                              range_of<expr_id> keys, expr_id picked_by) {
    predicates parts;
    pass_repeatable(c, parts, witness, witness.term);
    for (const predicate& part : parts)
        if (!c.graph[part.term].uses(has::window | has::aggregate | has::array_join) &&
            !decided_by(c.graph, part.term, keys))
            out[out.push({part, {}, picked_by})].keys.append(keys);
}

/// Takes across a step what its facts admit, and then all that the rules propose: a further predicate costs nothing
/// until it is at a table.
constexpr requirement cross(step_crossing at) {
    rewrite_context& c = at.c;
    const crossing admits = facts_of(at.crossed.kind).admits;
    // Without keys, an aggregation makes a row even of none.
    if (at.crossed.kind == step_kind::aggregate && at.keys().empty())
        at.above = {};
    else if (at.above.empty())
        return {};
    if (admits == crossing::by_sources) {
        for (const predicate& n : at.above)
            if (!at.uses_element(n.term))
                at.below.push(n);
            else
                imply_from_or(c, at.below, n, 0, [&](expr_id atom) { return at.uses_element(atom) ? no_expr : atom; });
    } else if (at.crossed.kind == step_kind::window) {
        at.windows = at.used_terms(has::window);
        at.below = at.above;
        for (const expr_id window : at.windows)
            pass_by_keys(c, at.below, std::exchange(at.below, {}), c.graph.operands(partition_of(c.graph, window)));
    } else if (admits == crossing::by_keys) {
        pass_by_keys(c, at.below, at.above, at.keys());
    }
    list<group_predicate> groups;
    try_rules<tried_at::step>(at, c.assumed, [&](rule_id /*rule*/, const candidates& proposed) {
        for (const candidate& one : proposed)
            if (one.does == action::require_groups)
                require_groups(c, groups, one.condition, c.graph.operands(one.keys), one.picked_by);
            else
                merge_into(c.graph, at.below, one.condition);
        return false;
    });
    return {std::move(at.below), std::move(groups)};
}

/// Takes predicates through the steps of one SELECT, from its result back to its FROM.
class select_predicates {
public:
    constexpr select_predicates(rewrite_context& context, node_id select)
        : c_{context}, graph_{context.graph}, id_{select}, s_{graph_.nodes[select]} {}

    constexpr requirement below(const requirement& above) {
        if (s_.input == no_node || sees_other_rows()) return {};
        own_ = above;
        for_each_step(graph_, s_, [this](const step& one) { through(one); });
        if (s_.clauses().where == no_expr && c_.assumed.rules.count > 0) through_filter(no_expr, clause::where);
        return std::move(own_);
    }

    /// A term over the SELECT's result, over its FROM. `now()` is one value throughout a query, unless it has an alias.
    constexpr expr_id inside(expr_id term) {
        return replace_columns(graph_, term, [this](expr_id use) {
            if (graph_[use].index == none) return add_opaque(graph_);
            const expr_id value = value_of_column(graph_, s_, graph_[use].index);
            return graph_[value].callee->determinism == determinism::per_query ? add_opaque(graph_) : value;
        });
    }

private:
    /// Any further filter would change the blocks that a stateful function sees.
    constexpr bool sees_other_rows() const {
        return any_step(graph_, s_, [this](const step& one) {
            return one.kind == step_kind::stateful ||
                   (one.kind == step_kind::filter && graph_[one.subject].uses(has::state));
        });
    }

    constexpr void through(const step& one) {
        const crossing admits = facts_of(one.kind).admits;
        if (one.kind == step_kind::project) return through_select_list();
        if (one.kind == step_kind::filter) return through_filter(one.subject, one.written_in);
        if (one.kind == step_kind::sort && s_.clauses().limit != no_expr) return seek_page();
        if (admits == crossing::all) return;
        requirement crossed = cross({c_, id_, s_, one, std::move(own_.rows)});
        own_.rows = std::move(crossed.rows);
        // A witness is a row of the source, however that is unfolded.
        if (admits != crossing::by_sources) own_.groups = std::move(crossed.groups);
    }

    constexpr void seek_page() {
        if (!c_.allows("look_up_page") && !c_.allows("bound_page")) return;
        if (page first_rows{c_, id_}; first_rows && first_rows.may_waste()) own_.rows.append(first_rows.sought());
    }

    constexpr void through_select_list() {
        const requirement above = std::exchange(own_, {});
        for (const predicate& n : above.rows) pass_repeatable(c_, own_.rows, n, inside(n.term));
        for (const group_predicate& group : above.groups) {
            list<expr_id> keys;
            for (const expr_id key : group.keys) keys.push(inside(key));
            require_groups(c_, own_.groups, {inside(group.witness.term), group.witness.origin, group.witness.rules},
                           keys, group.picked_by);
        }
    }

    /// Users' rules see the written conjuncts whole, and the predicates that have come this far.
    constexpr void through_filter(expr_id written, clause which) {
        if (c_.assumed.rules.count == 0 || (which != clause::where && which != clause::having))
            return add_conjuncts(c_, own_.rows, written);
        predicates all = std::exchange(own_.rows, {});
        for (const expr_id conjunct : conjuncts_of(graph_, written)) all.push({conjunct, conjunct});
        for (int i = 0; i < all.size(); ++i) {
            const predicate seen = all[i];
            if (is_sought(graph_[seen.term])) {
                own_.rows.push(seen);
                continue;
            }
            placed_conjunct at{graph_, c_.store, c_.assumed, c_.assumed.values,
                               id_,    which,    seen.term,  c_.view_at(s_.input)};
            if (try_own_rules(
                    at, [&](rule_id rule, const candidates& proposed) { return take(seen, rule, proposed, all); }))
                continue;
            if (seen.is_verbatim && !is_repeatable(graph_[seen.term]) &&
                !graph_[seen.term].uses(has::randomness | has::state))
                own_.rows.push(seen);
            const int first = own_.rows.size();
            pass_repeatable(c_, own_.rows, seen, seen.term);
            for (int k = first; k < own_.rows.size(); ++k) own_.rows[k].is_verbatim = seen.is_verbatim;
        }
    }

    /// The written conditions stay, so a replacement stands beside them. Says whether the rule pins the predicate.
    constexpr bool take(const predicate& from, rule_id rule, const candidates& proposed, predicates& all) const {
        bool is_pinned = false;
        for (const candidate& one : proposed) {
            is_pinned = is_pinned || one.does == action::pin;
            if (one.does == action::pin || (from.rules & bit_of(rule)) != 0) continue;
            for (const expr_id part : conjuncts_of(graph_, one.condition.term))
                if (all.size() < rewrite_context::most_predicates)
                    all.push(
                        {.term = part, .origin = from.origin, .rules = from.rules | bit_of(rule), .is_verbatim = true});
        }
        return is_pinned;
    }

    rewrite_context& c_;
    plan& graph_;
    node_id id_;
    node s_;
    requirement own_;
};

}  // namespace pushdown::detail
