#pragma once

#include "pushdown/analysis/model.hpp"
#include "pushdown/rules/gain/filter_inside_view.hpp"
#include "pushdown/rules/gain/pass.hpp"
#include "pushdown/rules/pruning.hpp"

namespace pushdown::detail {

/// Adds to a query the filters by which the engine gains. It opens the views to see where those belong, and closes them
/// again: all, or with `inlines_views` those in which it has changed nothing.
class gain_driver {
public:
    constexpr gain_driver(owned_relation& query, text_store& store, const rewrite_scope& scope, bool inlines_views,
                          list<trace_entry>& trace)
        : query_{query}, graph_{query.graph}, store_{store}, scope_{scope}, inlines_{inlines_views}, trace_{trace} {}

    /// Says whether it has changed the query.
    constexpr bool run() {
        const int traced_before = trace_.size();
        open_views(query_.head.root, scope_.assumed.values, none);
        // What one round adds, the next may take further: from inside one side of a join to the other, for one.
        // A query that is still changing after the last would change again in a second rewrite, so it stays.
        int rounds = 0;
        while (rounds < most_rounds && add_filters()) ++rounds;
        add_inside();
        close_views();
        return rounds < most_rounds && trace_.size() > traced_before;
    }

private:
    static constexpr int most_rounds = 6;

    /// `kept` is the kept view that the query lies in. Views within it are opened for good, and go when it closes.
    constexpr void open_views(node_id query, settings active, int kept) {
        apply_settings(active, graph_, graph_.nodes[query].settings);
        for_each_source(graph_, graph_.nodes[query].input, [&](node_id source) {
            const node read = graph_.nodes[source];
            const view_access access = open_view(graph_, query, source, scope_, active, view_access::readable);
            int around = kept;
            if (access != view_access::closed) {
                const bool is_kept = !inlines_ || access != view_access::inlinable;
                if (kept == none) views_.push({source, query, read, is_kept});
                if (kept == none && is_kept) around = views_.size() - 1;
                if (read.source->runs_as_definer) views_[around].has_definer = true;
            }
            if (graph_.nodes[source].kind == node_kind::subquery)
                open_views(graph_.nodes[source].input, active, around);
            if (read.kind != node_kind::read) open_views_in_subqueries(source, active, kept);
        });
        open_views_in_subqueries(query, active, kept);
    }

    constexpr void open_views_in_subqueries(node_id id, const settings& active, int kept) {
        for (const expr_id term : subqueries_of(graph_, graph_.nodes[id])) open_views(graph_[term].node, active, kept);
    }

    /// One round. Says whether it has changed the plan.
    constexpr bool add_filters() {
        survey as_written;
        engine_model{as_written, scope_.assumed, detail_level::indexes}.run(query_.get());
        inside_ = {views_.size(), {}};
        // Where the engine's own pushdown changes a result, that is the result, and any filter could change it again.
        if (!as_written.side_effects.empty()) return false;
        gain_context context{query_, store_, scope_, as_written, views_};
        gain_pass{context}.visit_query(query_.head.root, {}, scope_.assumed.values);
        for (const wanted_filter& wanted : context.wanted) inside_[wanted.view].push(wanted);
        for (int i = 0; i < views_.size(); ++i) inside_[i] = add_outside(context, views_[i], inside_[i]);
        changed_.append(list<bool>{graph_.node_count() - changed_.size(), false});
        for (const gain_context::change& made : context.changes) {
            for (int at = context.step_of(made.at); at != none; at = as_written.steps[at].above)
                changed_[as_written.steps[at].node] = true;
            trace(made.served, made.place);
        }
        return !context.changes.empty();
    }

    /// A filter stands outside its view where it can. A lookup would rather be inside: it then searches the table only
    /// as long as the view reads that. Gives the filters that are left.
    constexpr list<wanted_filter> add_outside(gain_context& c, opened_view& view, const list<wanted_filter>& wanted) {
        if (wanted.empty() || !c.allows(rule_id::filter_outside_view)) return wanted;
        const filter_inside_view inside{graph_, store_, scope_, view};
        list<expr_id> outside;
        for (const wanted_filter& one : wanted) {
            const bool stays_inside =
                graph_[one.filter.term].uses(has::subquery) && (inside.suits(one) || scope_.remote_reads > 0);
            outside.push(stays_inside ? none : said_of_view(c, one, view));
        }
        list<wanted_filter> left;
        const node_id place = view.id;
        for (int i = 0; i < wanted.size(); ++i) {
            c.place = wanted[i].place;
            if (outside[i] == none)
                left.push(wanted[i]);
            else if (filter_outside_view(graph_, view, outside[i], wanted[i].filter.origin))
                c.record(place, wanted[i].filter, bit_of(rule_id::filter_outside_view));
        }
        return left;
    }

    constexpr void add_inside() {
        for (int i = 0; i < views_.size(); ++i) {
            if (inside_[i].empty()) continue;
            filter_inside_view inside{graph_, store_, scope_, views_[i]};
            for (const wanted_filter& wanted : inside_[i]) inside.offer(wanted);
            for (wanted_filter& added : inside.add_to(views_[i])) {
                added.filter.rules |= bit_of(rule_id::filter_inside_view);
                trace(added.filter, added.place);
                mark_inlined_around(i);
            }
        }
    }

    /// An inlined view that holds a changed one must stay inlined.
    constexpr void mark_inlined_around(int view) {
        for (int i = 0; inlines_ && i < view; ++i)
            if (!views_[i].is_kept && any_node(graph_, views_[i].id, [&](node_id id) { return id == views_[view].id; }))
                changed_[views_[i].id] = true;
    }

    /// Over a view, the engine turns `x IS NULL` or `s != ''` into a test of a subcolumn, which no index knows. Over a
    /// subquery it does not, so a view may gain by being inlined, or by being wrapped in one.
    constexpr void close_views() {
        if (views_.empty()) return;
        changed_.append(list<bool>{graph_.node_count() - changed_.size(), false});
        const auto exchange = [this](const auto& is_meant) {
            for (opened_view& view : views_)
                if (is_meant(view)) std::swap(graph_.edit(view.id), view.read);
        };
        const auto is_kept = [](const opened_view& view) { return view.is_kept; };
        const auto is_unchanged = [this](const opened_view& view) { return !view.is_kept && !changed_[view.id]; };
        exchange(is_kept);
        bool inlining_gains = false;
        if (inlines_) {
            const pruning inlined{query_.get(), scope_.assumed};
            exchange(is_unchanged);
            inlining_gains = inlined.beats(pruning{query_.get(), scope_.assumed});
            if (inlining_gains) exchange(is_unchanged);
        }
        int traced = 0;
        for (const opened_view& view : views_)
            if (!view.is_kept && (inlining_gains || changed_[view.id]))
                trace_.insert(traced++, {name_of(rule_id::inline_view), none, {view.read.database, view.read.name}});
        for (opened_view& view : views_)
            if (view.is_kept) wrap_if_that_gains(view);
    }

    constexpr void wrap_if_that_gains(opened_view view) {
        view.read = graph_.nodes[view.id];
        const auto hides_test = [&](expr_id id) {
            return !subcolumn_for(graph_, id).empty() && graph_[graph_.operand(id, 0)].node == view.id;
        };
        if (!scope_.assumed.allows(rule_id::wrap_view) ||
            !any_term(graph_, graph_.nodes[view.select].where, has::column, hides_test) || ++wraps_tried_ > most_wraps)
            return;
        const pruning before{query_.get(), scope_.assumed};
        const opened_view as_it_was = view;
        if (wrap_view(graph_, view) && pruning{query_.get(), scope_.assumed}.beats(before))
            trace_.push({name_of(rule_id::wrap_view), none, {view.read.database, view.read.name}});
        else
            graph_.edit(as_it_was.id) = as_it_was.read;
    }

    constexpr void trace(const need& served, const qualified_name& place) {
        if (!served.own_rule.empty()) trace_.push({served.own_rule, served.origin, place});
        traced_.append(list<rule_set>{graph_.expr_count() - traced_.size(), 0});
        const rule_set fresh = served.rules & ~traced_[served.origin];
        traced_[served.origin] |= served.rules;
        for (int i = 0; i < rule_count; ++i)
            if ((fresh >> i & 1U) != 0) trace_.push({rule_names[i], served.origin, place});
    }

    static constexpr int most_wraps = 16;  ///< Each costs two runs of the model.

    owned_relation& query_;
    plan& graph_;
    text_store& store_;
    const rewrite_scope& scope_;
    bool inlines_;
    list<trace_entry>& trace_;
    list<opened_view> views_;
    list<list<wanted_filter>> inside_;  ///< By view: what the last round left for `filter_inside_view`.
    list<bool> changed_;                ///< By node: whether something was added in or below it.
    list<rule_set> traced_;             ///< By written conjunct.
    int wraps_tried_ = 0;
};

}  // namespace pushdown::detail
