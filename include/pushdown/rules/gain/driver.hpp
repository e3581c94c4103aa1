#pragma once

#include "pushdown/analysis/model.hpp"
#include "pushdown/rules/gain/evaluate_once.hpp"
#include "pushdown/rules/gain/filter_inside_view.hpp"
#include "pushdown/rules/gain/opened_views.hpp"
#include "pushdown/rules/gain/pass.hpp"

namespace pushdown::detail {

/// Adds to a query the filters by which the engine gains.
class rewrite_driver {
public:
    constexpr rewrite_driver(owned_relation& query, text_store& store, const rewrite_scope& scope, bool inlines_views,
                             list<trace_entry>& trace, int depth = 0)
        : query_{query},
          graph_{query.graph},
          store_{store},
          scope_{scope},
          trace_{trace},
          views_{query, scope, inlines_views},
          depth_{depth} {}

    /// Says whether it has changed the query.
    constexpr bool run() {
        const int traced_before = trace_.size();
        // What one round adds, the next may take further: from inside one side of a join to the other, for one.
        // A query that is still changing after the last would change again in a second rewrite, so it stays.
        int rounds = 0;
        while (rounds < most_rounds && add_filters()) ++rounds;
        add_inside();
        views_.close(trace_);
        while (names_a_cte_twice(graph_, query_.head.root) && share_a_cte()) {
        }
        return rounds < most_rounds && trace_.size() > traced_before;
    }

private:
    static constexpr int most_rounds = 6;
    static constexpr int deepest_search = 4;  ///< A copy that is rewritten may get a search of its own, and so on.

    /// One round. Says whether it has changed the plan.
    constexpr bool add_filters() {
        prediction as_written;
        predict(as_written, query_.get(), scope_.assumed, detail_level::indexes);
        inside_ = {views_.all.size(), {}};
        // Where the engine's own pushdown changes a result, that is the result, and any filter could change it again.
        if (!as_written.side_effects.empty()) return false;
        rewrite_context context{query_, store_, scope_, as_written, views_.all};
        predicate_pass{context}.visit_query(query_.head.root, {}, settings_of(scope_.assumed));
        for (const wanted_filter& wanted : context.wanted) inside_[wanted.view].push(wanted);
        for (int i = 0; i < views_.all.size(); ++i) inside_[i] = add_outside(context, views_.all[i], inside_[i]);
        for (const rewrite_context::change& made : context.changes) {
            for (int at = context.step_of(made.at); at != none; at = as_written.places[at].above)
                views_.note_change_in(as_written.places[at].node);
            trace(made.served, made.place);
        }
        if (!context.searches.empty() && depth_ < deepest_search) rewrite_apart(context.searches);
        return !context.changes.empty();
    }

    /// The copies within searches, which no round looks into.
    constexpr void rewrite_apart(const list<node_id>& copies) {
        const node_id root = query_.head.root;
        profile_data assumed = scope_.assumed;
        apply_settings(assumed.values, graph_, graph_.nodes[root].clauses().settings);
        const rewrite_scope scope{assumed, scope_.leeway, scope_.remote_reads, scope_.may_throw};
        for (const node_id copy : copies) {
            if (!any_node(graph_, root, [copy](node_id id) { return id == copy; })) continue;
            query_.head.root = copy;
            rewrite_driver{query_, store_, scope, false, trace_, depth_ + 1}.run();
            query_.head.root = root;
        }
    }

    /// Says whether it has changed the plan.
    constexpr bool share_a_cte() {
        prediction as_written;
        predict(as_written, query_.get(), scope_.assumed, detail_level::indexes);
        const list<opened_view> closed;
        rewrite_context context{query_, store_, scope_, as_written, closed};
        finished_query at{context, query_.get()};
        return as_written.side_effects.empty() &&
               try_rules<tried_at::query>(at, scope_.assumed, [&](rule_id rule, const candidates& proposed) {
                   trace_.push({name_of(rule, scope_.assumed), no_expr, {{}, graph_.nodes[proposed[0].target].name}});
                   for (const candidate& one : proposed) share_source(context, one);
                   return true;
               });
    }

    static constexpr bool searches_own_table(const predicate& filter) {
        return (filter.rules & (bit_of("look_up_keys") | bit_of("look_up_any_keys") | bit_of("look_up_groups"))) != 0 &&
               (filter.rules & (bit_of("look_up_join_keys") | bit_of("look_up_set_keys"))) == 0;
    }

    /// A filter stands outside its view where it can. A lookup would rather be inside: it then searches the table only
    /// as long as the view reads that. Gives the filters that are left.
    constexpr list<wanted_filter> add_outside(rewrite_context& c, opened_view& view,
                                              const list<wanted_filter>& wanted) {
        if (wanted.empty() || !c.allows("filter_outside_view")) return wanted;
        const filter_inside_view inside{graph_, store_, scope_, view};
        list<expr_id> outside;
        for (const wanted_filter& one : wanted) {
            const bool stays_inside =
                graph_[one.filter.term].uses(has::subquery) &&
                (scope_.remote_reads > 0 || (searches_own_table(one.filter) && inside.suits(one)));
            outside.push(stays_inside ? no_expr : said_of_view(c, one, view));
        }
        list<wanted_filter> left;
        const node_id place = view.id;
        for (int i = 0; i < wanted.size(); ++i) {
            c.place = wanted[i].place;
            if (outside[i] == no_expr)
                left.push(wanted[i]);
            else if (filter_outside_view(graph_, view, outside[i], wanted[i].filter, scope_))
                c.record(place, wanted[i].filter, bit_of("filter_outside_view"));
        }
        return left;
    }

    constexpr void add_inside() {
        for (int i = 0; i < views_.all.size(); ++i) {
            if (inside_[i].empty()) continue;
            filter_inside_view inside{graph_, store_, scope_, views_.all[i]};
            for (const wanted_filter& wanted : inside_[i]) inside.offer(wanted);
            for (wanted_filter& added : inside.add_to(views_.all[i])) {
                added.filter.rules |= bit_of("filter_inside_view");
                trace(added.filter, added.place);
                views_.note_change_around(i);
            }
        }
    }

    constexpr void trace(const predicate& served, const qualified_name& place) {
        traced_.append(list<rule_set>{graph_.expr_count() - traced_.size(), 0});
        const rule_set fresh = served.rules & ~traced_[served.origin];
        traced_[served.origin] |= served.rules;
        // Users' rules first, as they are tried first.
        for (int i = 0, count = rule_count + scope_.assumed.rules.count; i < count; ++i)
            if (const rule_id rule{(i + rule_count) % count}; (fresh & bit_of(rule)) != 0)
                trace_.push({name_of(rule, scope_.assumed), served.origin, place});
    }

    owned_relation& query_;
    plan& graph_;
    text_store& store_;
    const rewrite_scope& scope_;
    list<trace_entry>& trace_;
    opened_views views_;
    int depth_;                         ///< Of the searches around the root.
    list<list<wanted_filter>> inside_;  ///< By view: what the last round left for `filter_inside_view`.
    list<rule_set> traced_;             ///< By written conjunct.
};

}  // namespace pushdown::detail
