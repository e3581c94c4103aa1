#pragma once

#include "pushdown/analysis/demand.hpp"
#include "pushdown/rules/gain/searches.hpp"
#include "pushdown/rules/gain/sought_keys.hpp"
#include "pushdown/rules/inline_view.hpp"

namespace pushdown::detail {

/// A view whose query stands in the plan, for the rules to look into.
struct opened_view {
    node_id id = no_node;      ///< The subquery that stands in the place of its read.
    node_id select = no_node;  ///< Whose FROM holds that.
    node read;
    bool is_kept = false;      ///< It will be sent as the read that it was, so nothing inside it may be changed.
    bool has_definer = false;  ///< It reads some table with other rights and policies than the sender's.
};

/// A filter that belongs at a table inside a kept view, and must get there from outside.
struct wanted_filter {
    int view = none;
    node_id read = no_node;
    predicate filter;  ///< Over the table's own row.
    qualified_name place;
    bool in_expression = false;  ///< The read is in a subquery of one of the view's expressions.
};

/// What the rules of one pass over a query share.
class rewrite_context {
public:
    constexpr rewrite_context(owned_relation& rewritten, text_store& texts, const rewrite_scope& whole,
                              const prediction& as_written, const list<opened_view>& views)
        : graph{rewritten.graph},
          store{texts},
          scope{whole},
          assumed{whole.assumed},
          found{as_written},
          rewritten_{rewritten},
          views_{views},
          nodes_{graph.node_count(), {}},
          next_read_{found.reads.size(), none} {
        for (int i = 0; i < views.size(); ++i)
            if (views[i].is_kept) nodes_[views[i].id].kept_view = i;
        for (int at = 0; at < found.places.size(); ++at) {
            const plan_place& here = found.places[at];
            if (!here.own || nodes_[here.node].step != none) continue;
            nodes_[here.node].step = at;
            const int around = here.above == none ? none : kept_view_around(found.places[here.above].node);
            if (around != none) nodes_[here.node].kept_view = around;
        }
        for (int i = found.reads.size() - 1; i >= 0; --i) {
            int at = found.reads[i].place;
            while (!found.places[at].own) at = found.places[at].above;
            next_read_[i] = std::exchange(nodes_[found.places[at].node].first_read, i);
        }
    }

    constexpr bool allows(rule_id id) const { return assumed.allows(id); }

    /// How many matches a search of this table may find before it gives up. At 0, a search could not gain.
    constexpr int search_limit(const relation& table) const {
        const int known = assumed.names_lookup_limit ? none : find_statistics(assumed.statistics, table.id);
        return known == none ? assumed.lookup_limit : search_limit_for(assumed.statistics[known]);
    }

    /// Hands on `term`, which the rules in `by` have made of a predicate.
    constexpr void pass(predicates& out, const predicate& from, expr_id term, rule_set by = 0) {
        if (term == no_expr || (by & assumed.disabled) != 0) return;
        for (const expr_id part : conjuncts_of(graph, term))
            if (!graph[part].is_constant() && out.size() < most_predicates)
                out.push({part, from.origin, from.rules | by});
    }

    // A node that this pass has added is not in the prediction.

    constexpr int step_of(node_id id) const { return id < nodes_.size() ? nodes_[id].step : none; }
    constexpr int kept_view_around(node_id id) const { return id < nodes_.size() ? nodes_[id].kept_view : none; }

    /// The view whose query stands in the place of this source, if the query itself reads one there.
    constexpr qualified_name view_at(node_id source) const {
        for (const opened_view& view : views_)
            if (view.id == source) return view.read.table().source->id;
        return {};
    }

    /// Whether a search beside this read would see its table as the read does.
    constexpr bool reads_as_sender(node_id id) const {
        return kept_view_around(id) == none || !views_[kept_view_around(id)].has_definer;
    }

    /// The scans that belong to a read. Those of a Distributed or a Merge table lie below it.
    constexpr void for_each_scan(node_id id, const auto& visit) const {
        for (int i = id < nodes_.size() ? nodes_[id].first_read : none; i != none; i = next_read_[i])
            visit(found.reads[i]);
    }

    /// Whether `test(node, the id below it)` holds for a node above this one, before `ends(node, the id below)` does.
    constexpr bool any_above(node_id id, const auto& test, const auto& ends) const {
        for (int at = step_of(id); at != none && found.places[at].above != none; at = found.places[at].above) {
            const node& above = graph.nodes[found.places[found.places[at].above].node];
            if (ends(above, found.places[at].node)) break;
            if (test(above)) return true;
        }
        return false;
    }

    /// Which columns of a node the query uses.
    constexpr list<answer> demand_for(node_id id) {
        rewritten_.get();  // which refreshes the prediction's view of the growing plan
        if (step_of(id) == none) return {columns_of(graph, id).size + 1, answer::yes};
        return demand_analysis{found}.at(step_of(id));
    }

    /// A copy of a part of the query, with its views closed.
    constexpr node_id copy_as_sent(node_id query) {
        query_copier copier{graph, graph, assumed, false};
        for (const opened_view& view : views_) copier.substitutes.push({view.id, view.read});
        return copier.copy(query);
    }

    /// Whether a part of the query could mean something else in another part, by the SETTINGS of either.
    constexpr bool has_inner_settings() const {
        const node_id root = rewritten_.head.root;
        return any_node(graph, root, [&](node_id id) {
            for (const expr_id item : graph.operands(graph.nodes[id].clauses().settings))
                if (id != root && graph[item].name != drops_empty_aggregation && graph[item].name != buffers_in_order)
                    return true;
            return false;
        });
    }

    /// A name that no column, alias or other lookup of the query has.
    constexpr text fresh_name(const text& stem) {
        if (!std::exchange(has_names_, true)) note_names();
        // A stem's entry counts the names that have been tried with it.
        for (int tried = names_.find(stem); tried != none; ++tried) {
            string_buffer name;
            if (names_.find((name << stem << tried + 1).str()) != none) continue;
            names_.set(stem, tried + 1);
            return store.keep(name);
        }
        return names_.set(stem, 1), stem;
    }

    /// Asks for a filter at a read in a kept view.
    constexpr void want(node_id read, const predicate& filter) {
        wanted_filter asked{kept_view_around(read), read, filter, place};
        for (int at = step_of(read); found.places[at].node != views_[asked.view].id; at = found.places[at].above) {
            const node& above = graph.nodes[found.places[found.places[at].above].node];
            const bool is_source = above.input == found.places[at].node || above.right == found.places[at].node;
            asked.in_expression = asked.in_expression || (!is_source && above.kind != node_kind::set_operation);
        }
        wanted.push(asked);
    }

    /// A change to the query at a node, for the predicate that it serves.
    struct change {
        node_id at = no_node;
        predicate served;
        qualified_name place;
    };

    constexpr void record(node_id at, const predicate& served, rule_set by = 0) {
        changes.push({at, {served.term, served.origin, served.rules | by}, place});
    }

    static constexpr int most_predicates = 200;
    static constexpr int most_terms = 1000;  ///< Of a condition that is still followed.

    plan& graph;
    text_store& store;
    const rewrite_scope& scope;
    const profile_data& assumed;
    const prediction& found;
    qualified_name place;  ///< The view that the pass is in.
    list<change> changes;
    list<wanted_filter> wanted;
    list<key_source> sources;
    list<node_id> searches;  ///< Copies of parts of the query, within searches. Each is rewritten by itself.

private:
    constexpr void note_names() {
        const auto note = [this](const text& name) {
            if (!name.empty() && name[0] == '_') names_.set(name, 1);
        };
        for (const node_id id : graph.node_ids()) {
            note(graph.nodes[id].alias);
            for (const named_column& column : columns_of(graph, id)) note(column.name);
        }
        for (const expr_id id : graph.expr_ids())
            if (graph[id].kind != expr_kind::literal) note(graph[id].name);
    }

    struct node_facts {
        int step = none;
        int first_read = none;
        int kept_view = none;
    };

    owned_relation& rewritten_;
    const list<opened_view>& views_;
    list<node_facts> nodes_;
    list<int> next_read_;
    name_index names_;
    bool has_names_ = false;
};

/// The witnesses of each picked row as one.
constexpr list<group_predicate> witnessed_together(plan& graph, const list<group_predicate>& groups) {
    list<group_predicate> together;
    for (const group_predicate& group : groups) {
        bool is_new = true;
        for (group_predicate& known : together) {
            if (!same(graph, known.picked_by, group.picked_by) || is_sought(graph[known.witness.term]) ||
                is_sought(graph[group.witness.term]))
                continue;
            known.witness.term = joined(graph, op::and_, known.witness.term, group.witness.term);
            is_new = false;
        }
        if (is_new) together.push(group);
    }
    return together;
}

/// A SELECT that may be changed.
struct whole_select {
    rewrite_context& c;
    node_id id = no_node;
};

}  // namespace pushdown::detail
