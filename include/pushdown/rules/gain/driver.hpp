#pragma once

#include "pushdown/analysis/model.hpp"
#include "pushdown/rules/gain/pass.hpp"
#include "pushdown/rules/pruning.hpp"

namespace pushdown::detail {

/// Adds to a query the filters by which the engine gains. A view stays inlined only if that helps.
class gain_driver {
public:
    constexpr gain_driver(owned_relation& query, text_store& store, const profile_data& assumed,
                          list<trace_entry>& trace)
        : query_{query}, graph_{query.graph}, store_{store}, assumed_{assumed}, trace_{trace} {}

    /// Says whether it has changed the query.
    constexpr bool run() {
        inline_views(query_.head.root, assumed_.values);
        int changes = 0;
        // What one round adds, the next may take further: from inside one side of a join to the other, for one.
        for (int round = 0; round < most_rounds; ++round) {
            survey as_written;
            engine_model{as_written, assumed_, detail_level::indexes}.run(query_.get());
            // Where the engine's own pushdown changes a result, that is the result, and any filter could change it
            // again.
            if (!as_written.side_effects.empty()) break;
            gain_context context{query_, store_, assumed_, as_written, trace_};
            gain_pass{context, changed_}.visit_query(query_.head.root, {}, assumed_.values);
            if (context.changes == 0) break;
            changes += context.changes;
        }
        const bool inlining_gains = !restore_unchanged_views();
        int kept = 0;
        for (const inlined_view& view : inlined_)
            if (inlining_gains || changed_.contains(view.id))
                trace_.insert(kept++, {name_of(rule_id::inline_view), none, {view.read.database, view.read.name}});
        return changes > 0 || inlining_gains;
    }

private:
    static constexpr int most_rounds = 4;

    struct inlined_view {
        node_id id = none;
        node read;
    };

    /// False if the engine gains by their inlining alone: over a view it turns `x IS NULL` or `s != ''` into a test of
    /// a subcolumn, which no index knows.
    constexpr bool restore_unchanged_views() {
        const auto exchange_all = [this] {
            for (inlined_view& view : inlined_)
                if (!changed_.contains(view.id)) std::swap(graph_.edit(view.id), view.read);
        };
        if (inlined_.empty()) return true;
        const pruning inlined{query_.get(), assumed_};
        exchange_all();
        if (!inlined.beats(pruning{query_.get(), assumed_})) return true;
        exchange_all();
        return false;
    }

    constexpr void inline_views(node_id id, settings active) {
        if (id == none) return;
        apply_settings(active, graph_, graph_.nodes[id].settings);

        if (graph_.nodes[id].kind == node_kind::select)
            for_each_source(graph_, graph_.nodes[id].input, [&](node_id source) {
                const node read = graph_.nodes[source];
                if (inline_view(graph_, id, source, assumed_, active)) inlined_.push({source, read});
            });
        const node n = graph_.nodes[id];
        inline_views(n.input, active);
        inline_views(n.right, active);
        list<node_id> queries;
        for_each_expression(graph_, n, [&](expr_id holder) {
            for_each_term(graph_, holder, has::subquery, [&](expr_id term) {
                if (graph_[term].kind == expr_kind::subquery && !queries.contains(graph_[term].node))
                    queries.push(graph_[term].node);
            });
        });
        for (const node_id query : queries) inline_views(query, active);
    }

    owned_relation& query_;
    plan& graph_;
    text_store& store_;
    const profile_data& assumed_;
    list<trace_entry>& trace_;
    list<inlined_view> inlined_;
    list<node_id> changed_;
};

}  // namespace pushdown::detail
