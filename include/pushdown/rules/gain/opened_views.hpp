#pragma once

#include "pushdown/rules/gain/filter_outside_view.hpp"
#include "pushdown/rules/pruning.hpp"

namespace pushdown::detail {

/// Opens a query's views, for the rules to see where filters belong, and closes them again: all, or with
/// `inlines_views` those in which nothing has changed.
class opened_views {
public:
    constexpr opened_views(owned_relation& query, const rewrite_scope& scope, bool inlines_views)
        : query_{query}, graph_{query.graph}, scope_{scope}, inlines_{inlines_views} {
        open_views(query.head.root, settings_of(scope.assumed), none);
    }

    constexpr void note_change_in(node_id id) {
        while (changed_.size() <= id) changed_.push(false);
        changed_[id] = true;
    }

    /// An inlined view that holds a changed one must stay inlined.
    constexpr void note_change_around(int view) {
        for (int i = 0; inlines_ && i < view; ++i)
            if (!all[i].is_kept && any_node(graph_, all[i].id, [&](node_id id) { return id == all[view].id; }))
                note_change_in(all[i].id);
    }

    /// Over a view, the engine turns `x IS NULL` or `s != ''` into a test of a subcolumn, which no index knows. Over a
    /// subquery it does not, so a view may gain by being inlined, or by being wrapped in one.
    constexpr void close(list<trace_entry>& trace) {
        if (all.empty()) return;
        changed_.append(list<bool>{graph_.node_count() - changed_.size(), false});
        const auto exchange = [this](const auto& is_meant) {
            for (opened_view& view : all)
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
        for (const opened_view& view : all)
            if (!view.is_kept && (inlining_gains || changed_[view.id]))
                trace.insert(traced++,
                             {name_of("inline_view", scope_.assumed), no_expr, {view.read.database, view.read.name}});
        for (opened_view& view : all)
            if (view.is_kept) wrap_if_that_gains(view, trace);
    }

    list<opened_view> all;  ///< Outer ones first.

private:
    static constexpr int most_wraps = 16;  ///< Each costs two runs of the model.

    /// `kept` is the kept view that the query lies in. Views within it are opened for good, and go when it closes.
    constexpr void open_views(node_id query, settings active, int kept) {
        if (is_search(graph_, query)) return;
        apply_settings(active, graph_, graph_.nodes[query].clauses().settings);
        for_each_source(graph_, graph_.nodes[query].input, [&](node_id source) {
            const node read = graph_.nodes[source];
            const view_access access = open_view(graph_, query, source, scope_, active, view_access::readable);
            int around = kept;
            if (access != view_access::closed) {
                const bool is_kept = !inlines_ || access != view_access::inlinable;
                if (kept == none) all.push({source, query, read, is_kept});
                if (kept == none && is_kept) around = all.size() - 1;
                if (read.table().source->runs_as_definer) all[around].has_definer = true;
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

    constexpr void wrap_if_that_gains(opened_view view, list<trace_entry>& trace) {
        view.read = graph_.nodes[view.id];
        const auto hides_test = [&](expr_id id) {
            return !subcolumn_for(graph_, id).empty() && graph_[graph_.operand(id, 0)].node == view.id;
        };
        if (!scope_.assumed.allows("wrap_view") ||
            !any_term(graph_, graph_.nodes[view.select].clauses().where, has::column, hides_test) ||
            ++wraps_tried_ > most_wraps)
            return;
        const pruning before{query_.get(), scope_.assumed};
        const opened_view as_it_was = view;
        if (wrap_view(graph_, view) && pruning{query_.get(), scope_.assumed}.beats(before))
            trace.push({name_of("wrap_view", scope_.assumed), no_expr, {view.read.database, view.read.name}});
        else
            graph_.edit(as_it_was.id) = as_it_was.read;
    }

    owned_relation& query_;
    plan& graph_;
    const rewrite_scope& scope_;
    bool inlines_;
    list<bool> changed_;  ///< By node: whether something was added in or below it.
    int wraps_tried_ = 0;
};

}  // namespace pushdown::detail
