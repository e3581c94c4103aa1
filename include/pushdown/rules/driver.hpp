#pragma once

#include "pushdown/parse/workspace.hpp"
#include "pushdown/print/expression_printer.hpp"
#include "pushdown/rules/gain/driver.hpp"
#include "pushdown/rules/inline_view.hpp"
#include "pushdown/rules/move_to_prewhere.hpp"
#include "pushdown/rules/place_relative_to_final.hpp"
#include "pushdown/rules/pruning.hpp"
#include "pushdown/rules/push_through_group_by.hpp"
#include "pushdown/rules/push_through_join.hpp"
#include "pushdown/rules/push_through_projection.hpp"
#include "pushdown/rules/push_through_union.hpp"
#include "pushdown/rules/server_limits.hpp"
#include "pushdown/rules/split_conjuncts.hpp"
#include "pushdown/rules/stop_at_limit.hpp"
#include "pushdown/support/failure.hpp"

namespace pushdown::detail {

/// In the order in which they are tried: a rule that pins stands before those that it holds back.
inline constexpr built_in_rule built_in_rules[] = {split_conjuncts,         push_through_group_by, stop_at_limit,
                                                   push_through_projection, push_through_union,    push_through_join,
                                                   place_relative_to_final, move_to_prewhere};

/// Applies the rules from the top of a plan down. It ends because each SELECT is visited once, and each of the
/// library's rules splits a condition, pins it or moves it down. Users' rules could go on for ever, so their additions
/// are counted.
class rule_driver {
public:
    constexpr rule_driver(plan& graph, text_store& store, failure& problem, const rewrite_scope& scope,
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
        apply_settings(active, graph_, graph_.nodes[id].settings);
        if (graph_.nodes[id].kind == node_kind::select) {
            for_each_source(graph_, graph_.nodes[id].input, [&](node_id source) {
                if (inlines_views_ && inline_view(graph_, id, source, scope_, active))
                    trace_.push({name_of(rule_id::inline_view), no_expr, name_of_source(source)});
            });
            settle(id, clause::having, &node::having, active, place);
            settle(id, clause::where, &node::where, active, place);
            const expr_id prewhere = with_arrivals(id, &node::prewhere);
            graph_.edit(id).prewhere = prewhere;
        }
        const node n = graph_.nodes[id];
        if (n.kind == node_kind::subquery && !n.name.empty()) place = name_of_source(id);
        for (const node_id below : {n.input, n.right})
            if (below != no_node) visit(below, active, place);
        for (const expr_id term : subqueries_of(graph_, n)) visit(graph_[term].node, active, place);
    }

private:
    static constexpr int most_additions = 1000;

    /// These keep other rules from going wrong, so they cannot be switched off.
    static constexpr bool only_pins(rule_id id) {
        return id == rule_id::stop_at_limit || id == rule_id::place_relative_to_final;
    }

    constexpr qualified_name name_of_source(node_id id) const {
        return {graph_.nodes[id].database, graph_.nodes[id].name};
    }

    constexpr void settle(node_id select, clause which, expr_id node::* member, const settings& active,
                          const qualified_name& place) {
        const expr_id written = graph_.nodes[select].*member;
        const expr_id whole = with_arrivals(select, member);
        graph_.edit(select).*member = whole;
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
        list<expr_id> conditions{1, whole};
        list<expr_id> staying;
        int additions = 0;
        for (int i = 0; i < conditions.size() && !problem_.failed; ++i) {
            site at{graph_, store_, assumed_, active, select, which, conditions[i]};
            if (graph_[at.condition].role != op::and_) additions += apply_own_rules(at, conditions, place);
            if (additions > most_additions)
                problem_.report(none, "the rule `", trace_.back().rule_name, "` keeps adding conditions");
            if (graph_[at.condition].role != op::and_ && (uses_outer_query(at) || may_guard(at.condition, throwing) ||
                                                          (scope_.may_throw && is_true_by_type(graph_, at.condition))))
                at.result = site::outcome::pinned;
            apply_built_in_rules(at, place);
            conditions.append(at.added);
            for (const site::move& move : at.moves) arrivals_at(move.target).push(move);
            if (at.result != site::outcome::gone) staying.push(at.condition);
        }
        graph_.edit(select).*member = add_connective(graph_, op::and_, beside_contradiction(written, staying));
    }

    constexpr list<site::move>& arrivals_at(node_id select) {
        while (arrivals_.size() <= select) arrivals_.push({});
        return arrivals_[select];
    }

    /// A clause, and the conditions that have been moved to it.
    constexpr expr_id with_arrivals(node_id select, expr_id node::* member) {
        const expr_id written = graph_.nodes[select].*member;
        list<expr_id> parts = separable_conjuncts(graph_, written, scope_.may_throw);
        const int own = parts.size();
        for (const site::move& move : arrivals_at(select))
            if (move.member == member) parts.push(move.term);
        return parts.size() == own ? written : add_connective(graph_, op::and_, parts);
    }

    /// A clause that the engine may find false stays as it was written: only copies of its conjuncts go on.
    constexpr list<expr_id> beside_contradiction(expr_id written, const list<expr_id>& staying) const {
        list<expr_id> parts = separable_conjuncts(graph_, written, scope_.may_throw);
        const list<expr_id> conjuncts = conjuncts_of(graph_, written);
        if (parts.size() == conjuncts.size()) return staying;
        for (const expr_id conjunct : staying)
            if (!conjuncts.contains(conjunct) && conjunct != written) parts.push(conjunct);
        return parts;
    }

    constexpr void apply_built_in_rules(site& at, const qualified_name& place) {
        for (const built_in_rule& built_in : built_in_rules) {
            if (at.result != site::outcome::untouched) return;
            if (!assumed_.allows(built_in.id) && !only_pins(built_in.id)) continue;
            if (may_throw_ && built_in.id == rule_id::move_to_prewhere) continue;
            built_in.apply(at);
            if (at.result != site::outcome::untouched) trace_.push({name_of(built_in.id), at.condition, place});
        }
    }

    /// A conjunct may be what keeps another on the same column from throwing, and the engine merges filters in any
    /// order.
    constexpr bool may_guard(expr_id conjunct, range_of<expr_id> throwing) const {
        for (const expr_id other : throwing)
            if (!all_columns(graph_, conjunct, [&](const expr& own) {
                    return all_columns(graph_, other, [&](const expr& used) { return !same_source_column(own, used); });
                }))
                return true;
        return false;
    }

    constexpr bool uses_outer_query(const site& at) const {
        return !all_columns(graph_, at.condition,
                            [&](const expr& used) { return lies_under(graph_, at.query().input, used.node); });
    }

    /// Returns how many conditions they added. One that is there already is not added again.
    constexpr int apply_own_rules(site& at, list<expr_id>& conditions, const qualified_name& place) {
        const int before = conditions.size();
        for (const rule* own : assumed_.rules) {
            if (at.result != site::outcome::untouched) break;
            rule_access::apply(*own, at);
            const int known = conditions.size();
            for (const expr_id added : std::exchange(at.added, {})) {
                if (at.result == site::outcome::gone && same(graph_, added, at.condition))
                    at.result = site::outcome::untouched;
                else if (at.result == site::outcome::gone || !contains_same(graph_, conditions, added))
                    conditions.push(with_origin_of(graph_, at.condition, added));
            }
            if (conditions.size() > known || at.result != site::outcome::untouched)
                trace_.push({text{own->name}, at.condition, place});
        }
        return conditions.size() - before;
    }

    plan& graph_;
    text_store& store_;
    failure& problem_;
    const rewrite_scope& scope_;
    const profile_data& assumed_;
    bool inlines_views_;
    list<trace_entry>& trace_;
    list<bool> visited_;
    list<list<site::move>> arrivals_;  ///< By SELECT.
    bool may_throw_ = false;  ///< A written PREWHERE stops the engine from moving what guards such a condition.
};

enum class rewrite_goal : std::uint8_t { lowest, gain };

/// Conservative: what the query asked for as it was written counts too.
constexpr rewrite_demands demands_of(const relation& query) {
    const plan_view& graph = query.body;
    rewrite_demands demands{.is_rewritten = true};
    for_each_node(graph, query.root, [&](node_id id) {
        for (const expr_id item : graph.operands(graph.nodes[id].settings)) {
            // A lookup pins this one at its default, which a reader may do.
            demands.changes_settings |= graph[item].name != "empty_result_for_aggregation_by_empty_set";
            demands.varies |= graph[item].name == "additional_table_filters";
        }
        for_each_expression(graph, graph.nodes[id], [&](expr_id term) {
            demands.varies |=
                graph[term].uses(has::query_value | has::array_join | has::randomness | has::unknown_function);
        });
    });
    return demands;
}

/// Fills `result` with the query after the rules. False if the query is to stay as it was written.
///
/// Users' own rules see conditions as they move, so for a gain they get a pass of their own, which is kept if the
/// engine then prunes more.
constexpr bool apply_rules(const relation& query, rewrite_goal goal, const profile_data& assumed,
                           owned_relation& result, text_store& store, failure& problem, list<trace_entry>& trace) {
    if (assumed.version != measured_version) return false;
    const rewrite_leeway leeway = leeway_within(query, assumed.leeway);
    if (!leeway.any) return false;
    const outline whole{query};
    if (whole.is_fragile()) return false;
    const rewrite_scope scope{assumed, leeway, whole.remote_reads(), whole.may_throw()};
    const auto start_over = [&] {
        trace.truncate(0);
        result.head = query;
        result.head.root = query_copier{query.body, result.graph, assumed, false}.copy(query.root);
    };
    const auto push_all_down = [&](bool inlines_views) {
        start_over();
        rule_driver{result.graph, store, problem, scope, inlines_views, trace}.visit(result.head.root, assumed.values);
        return !problem.failed;
    };
    const auto own_rule_fired = [&] {
        for (const trace_entry& entry : trace)
            for (const rule* own : assumed.rules)
                if (entry.rule_name.view() == own->name) return true;
        return false;
    };
    const auto gain = [&](bool inlines_views) {
        const bool own_rules_gain = assumed.rules.count > 0 && push_all_down(inlines_views) && own_rule_fired() &&
                                    pruning{result.get(), assumed}.beats(pruning{query, assumed});
        if (!own_rules_gain) start_over();
        return !problem.failed && (gain_driver{result, store, scope, inlines_views, trace}.run() || own_rules_gain);
    };
    // What outgrows the server's limits with its views inlined may still fit with them kept.
    for (const bool inlines_views : {true, false}) {
        if (inlines_views && goal == rewrite_goal::gain && !assumed.inlines_views) continue;
        if (!(goal == rewrite_goal::lowest ? push_all_down(inlines_views) : gain(inlines_views))) break;
        if (!server_limits::admit(result.get(), leeway.max_query_size)) continue;
        result.head.demands = demands_of(result.get());
        return true;
    }
    trace.truncate(0);
    return false;
}

constexpr void apply_rules_in(workspace& w, const relation& query, rewrite_goal goal, const profile_data& assumed) {
    w.transform(
        [&](owned_relation& next) { return apply_rules(query, goal, assumed, next, w.store, w.problem, w.trace); });
}

}  // namespace pushdown::detail
