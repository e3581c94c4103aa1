#pragma once

#include "pushdown/analysis/simplify.hpp"
#include "pushdown/rules/inline_view.hpp"
#include "pushdown/rules/move_to_prewhere.hpp"
#include "pushdown/rules/place_relative_to_final.hpp"
#include "pushdown/rules/push_through_group_by.hpp"
#include "pushdown/rules/push_through_join.hpp"
#include "pushdown/rules/push_through_projection.hpp"
#include "pushdown/rules/push_through_union.hpp"
#include "pushdown/rules/split_conjuncts.hpp"
#include "pushdown/rules/stop_at_limit.hpp"
#include "pushdown/support/failure.hpp"

namespace pushdown::detail {

/// Applies the rules from the top of a plan down. It ends because each SELECT is visited once, and each of the
/// library's rules splits a condition, pins it or moves it down. Users' rules could go on for ever, so their additions
/// are counted.
class push_down_driver {
public:
    constexpr push_down_driver(plan& graph, text_store& store, failure& problem, const rewrite_scope& scope,
                               bool inlines_views, list<trace_entry>& trace)
        : graph_{graph},
          store_{store},
          problem_{problem},
          scope_{scope},
          assumed_{scope.assumed},
          inlines_views_{inlines_views},
          trace_{trace} {}

    constexpr void visit(node_id id, settings active, qualified_name place = {}) {
        while (visited_.size() <= id) visited_.push(false);
        if (std::exchange(visited_[id], true)) return;
        apply_settings(active, graph_, graph_.nodes[id].clauses().settings);
        if (graph_.nodes[id].kind == node_kind::select) {
            for_each_source(graph_, graph_.nodes[id].input, [&](node_id source) {
                if (inlines_views_ && inline_view(graph_, id, source, scope_, active))
                    trace_.push({name_of("inline_view", assumed_), no_expr, name_of_source(source)});
            });
            settle(id, clause::having, &select_clauses::having, active, place);
            settle(id, clause::where, &select_clauses::where, active, place);
            const expr_id prewhere = with_arrivals(id, &select_clauses::prewhere);
            graph_.edit(id).edit_clauses().prewhere = prewhere;
        }
        const node n = graph_.nodes[id];
        if (n.kind == node_kind::subquery && !n.name.empty()) place = name_of_source(id);
        for (const node_id below : {n.input, n.right})
            if (below != no_node) visit(below, active, place);
        for (const expr_id term : subqueries_of(graph_, n)) visit(graph_[term].node, active, place);
    }

private:
    static constexpr int most_additions = 1000;

    /// The conjuncts of one clause, as the rules work through them.
    struct worklist {
        list<expr_id> all;
        int additions = 0;
        bool stays = true;  ///< The one at hand.
    };

    constexpr qualified_name name_of_source(node_id id) const {
        return {graph_.nodes[id].database, graph_.nodes[id].name};
    }

    constexpr void settle(node_id select, clause which, expr_id select_clauses::* member, const settings& active,
                          const qualified_name& place) {
        const expr_id written = graph_.nodes[select].clauses().*member;
        const expr_id whole = with_arrivals(select, member);
        graph_.edit(select).edit_clauses().*member = whole;
        // A stateful conjunct sees the rows that the others leave, and a subquery that is correlated is tied to its
        // place.
        if (whole == no_expr || graph_[whole].uses(has::state | has::correlation) ||
            graph_[whole].operands.count > clause_simplifier::most_compared)
            return;
        list<expr_id> throwing;
        for (const expr_id conjunct : conjuncts_of(graph_, whole))
            if (!graph_[conjunct].uses(has::unknown_function) && !never_throws(graph_, conjunct))
                throwing.push(conjunct);
        may_throw_ = may_throw_ || !throwing.empty();
        worklist work{{1, whole}};
        list<expr_id> staying;
        for (int i = 0; i < work.all.size() && !problem_.failed; ++i) {
            placed_conjunct at{graph_, store_, assumed_, active, select, which, work.all[i], {}, may_throw_};
            const auto choose = [&](rule_id rule, const candidates& proposed) {
                return take({name_of(rule, assumed_), at.condition, place}, proposed, work);
            };
            work.stays = true;
            if (graph_[at.condition].role == op::and_ || (!try_own_rules(at, choose) && !is_tied(at, throwing)))
                try_rules<tried_at::conjunct>(at, assumed_, choose);
            if (work.stays) staying.push(at.condition);
        }
        graph_.edit(select).edit_clauses().*member = add_connective(graph_, op::and_, beside_settled(written, staying));
    }

    constexpr candidates& arrivals_at(node_id select) {
        while (arrivals_.size() <= select) arrivals_.push({});
        return arrivals_[select];
    }

    /// A clause, and the conditions that have been moved to it.
    constexpr expr_id with_arrivals(node_id select, expr_id select_clauses::* member) {
        const expr_id written = graph_.nodes[select].clauses().*member;
        list<expr_id> parts = separable_conjuncts(graph_, written, scope_.may_throw);
        const int own = parts.size();
        for (const candidate& move : arrivals_at(select))
            if (move.clause == member) parts.push(move.condition.term);
        return parts.size() == own ? written : add_connective(graph_, op::and_, parts);
    }

    /// A clause in which the engine may settle something stays as it was written: only copies of its conjuncts go on.
    constexpr list<expr_id> beside_settled(expr_id written, const list<expr_id>& staying) const {
        list<expr_id> parts = separable_conjuncts(graph_, written, scope_.may_throw);
        const list<expr_id> conjuncts = conjuncts_of(graph_, written);
        if (parts.size() == conjuncts.size()) return staying;
        for (const expr_id conjunct : staying)
            if (!conjuncts.contains(conjunct) && conjunct != written) parts.push(conjunct);
        return parts;
    }

    /// Carries out all that one rule proposes. Says whether that has decided where the conjunct goes.
    constexpr bool take(const trace_entry& use, const candidates& proposed, worklist& work) {
        const int known = work.all.size();
        bool is_pinned = false;
        bool leaves = false;
        bool is_its_own_replacement = false;
        for (const candidate& one : proposed) {
            const expr_id term = one.condition.term;
            const bool is_itself = one.does == action::replace && same(graph_, term, use.condition);
            is_its_own_replacement = is_its_own_replacement || is_itself;
            is_pinned = is_pinned || one.does == action::pin;
            leaves = leaves || one.does == action::move || one.does == action::replace;
            if (one.does == action::move)
                arrivals_at(one.target)
                    .push({one.does, {with_origin_of(graph_, use.condition, term)}, one.target, one.clause});
            else if (one.does == action::replace ? !is_itself
                                                 : one.does == action::imply && !contains_same(graph_, work.all, term))
                work.all.push(term);
        }
        work.stays = is_pinned || !leaves || is_its_own_replacement;
        if (is_pinned || !work.stays || work.all.size() > known) trace_.push(use);
        if (graph_[use.condition].role != op::and_) work.additions += work.all.size() - known;
        if (work.additions > most_additions)
            problem_.report(none, "the rule `", use.rule_name, "` keeps adding conditions");
        return is_pinned || !work.stays;
    }

    /// Whether a conjunct must stay whatever the rules say. It may be what keeps another on the same column from
    /// throwing, and the engine merges filters in any order.
    constexpr bool is_tied(const placed_conjunct& at, range_of<expr_id> throwing) const {
        for (const expr_id other : throwing)
            if (share_a_column(graph_, at.condition, graph_, other)) return true;
        return (scope_.may_throw && is_true_by_type(graph_, at.condition)) ||
               !has_columns_under(graph_, at.condition, graph_, at.query().input);
    }

    plan& graph_;
    text_store& store_;
    failure& problem_;
    const rewrite_scope& scope_;
    const profile_data& assumed_;
    bool inlines_views_;
    list<trace_entry>& trace_;
    list<bool> visited_;
    list<candidates> arrivals_;  ///< By SELECT.
    bool may_throw_ = false;     ///< Some filter that has been visited.
};

}  // namespace pushdown::detail
