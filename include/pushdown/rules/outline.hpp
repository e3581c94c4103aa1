#pragma once

#include "pushdown/plan/index_definition.hpp"
#include "pushdown/plan/reach.hpp"
#include "pushdown/rules/settled_filters.hpp"
#include "pushdown/rules/time_zones.hpp"
#include "pushdown/support/name_index.hpp"

namespace pushdown::detail {

/// What holds of a query or a view as a whole, with all that lies below the views and tables that it reads.
class outline {
public:
    constexpr explicit outline(const relation& query) { enter(query); }

    /// Whether any change to the plan might change the rows, however sound it is in logic.
    constexpr bool is_fragile() const {
        return relabels_zone_ || has_ambiguous_name_ || (remote_reads_ > 0 && (traits_ & has::correlation) != 0) ||
               (traits_ & has::granule_dependence) != 0 ||
               (has_text_index_ && (traits_ & (has::token_search | has::unknown_function)) != 0);
    }

    /// Reads that may send a part of the query to other servers.
    constexpr int remote_reads() const { return remote_reads_; }

    /// Whether some expression is not known to have a value for every row.
    constexpr bool may_throw() const { return may_throw_; }

    /// Whether it reads a table, and no evaluation of it is meant to differ from another.
    constexpr bool is_worth_sharing() const {
        return is_complete_ && reads_merge_tree_ &&
               (traits_ & (has::randomness | has::state | has::unknown_function | has::correlation)) == 0;
    }

    constexpr bool has_row_policy() const { return has_row_policy_; }

    /// How many sources go by this name, in whichever database; `none` if it may read more than can be seen.
    constexpr int sources_called(const text& name) const { return is_complete_ ? names_.find(name) : none; }

private:
    constexpr void enter(const relation& source) {
        has_row_policy_ = has_row_policy_ || source.has_row_policy;
        if (source.is_view())
            return for_each_node(source.body, source.root, [&](node_id id) { note(source.body, id); });
        for (const index_definition& index : indexes_of(source))
            has_text_index_ = has_text_index_ || index.kind == index_kind::text;
        reads_merge_tree_ = reads_merge_tree_ || source.is_merge_tree();
        if (source.kind == relation_kind::distributed) ++remote_reads_;
        if (source.targets.count == 0 && !source.is_merge_tree() && !holds_its_rows(source.engine)) note_unknown();
        for (const node_id id : source.targets) {
            const node& target = source.body.nodes[id];
            // A Distributed table and its local one are one read, and often have one name.
            if (source.kind != relation_kind::distributed || target.name != source.id.name) count(target.name);
            if (!target.table().resolved) {
                is_complete_ = false;
                continue;
            }
            relabels_zone_ = relabels_zone_ || differ_in_zone(columns_of(source), columns_of(*target.table().source));
            enter(*target.table().source);
        }
    }

    constexpr void note(const plan_view& graph, node_id id) {
        const node& n = graph.nodes[id];
        traits_ |= n.clauses().traits;
        for_each_clause(n, [&](expr_id clause) { traits_ |= graph[clause].traits; });
        for_each_expression(graph, n, [&](expr_id term) { may_throw_ = may_throw_ || detail::may_throw(graph, term); });
        relabels_zone_ = relabels_zone_ || relabels_time_zone(graph, n);
        is_complete_ = is_complete_ && !n.as_written_only && (traits_ & has::raw_sql) == 0;
        if (n.kind == node_kind::join) has_ambiguous_name_ = has_ambiguous_name_ || has_ambiguous_name(graph, n);
        if (n.kind > node_kind::subquery) return;
        if (!n.alias.empty() && n.alias != n.name) count(n.alias);
        if (n.kind == node_kind::read) count(n.name);
        if (n.table().resolved)
            enter(*n.table().source);
        else if (n.kind != node_kind::subquery && n.database != "system" && !generates_rows(n))
            note_unknown();
    }

    constexpr void count(const text& name) {
        const int before = names_.find(name);
        names_.set(name, before == none ? 1 : before + 1);
    }

    constexpr void note_unknown() {
        ++remote_reads_;
        is_complete_ = false;
    }

    /// In `t AS a JOIN u AS t`, the engine takes `t.x` for a column of the first until that is put in a subquery.
    static constexpr bool has_ambiguous_name(const plan_view& graph, const node& join) {
        const auto names = [](const node& a, const node& b) { return !a.alias.empty() && a.alias == b.name; };
        const node& right = graph.nodes[join.right];
        bool found = false;
        for_each_source(graph, join.input, [&](node_id id) {
            const node& left = graph.nodes[id];
            found = found || (left.kind <= node_kind::subquery && (names(left, right) || names(right, left)));
        });
        return found;
    }

    static constexpr bool holds_its_rows(const text& engine) {
        return engine == "Memory" || engine == "Log" || engine == "TinyLog" || engine == "StripeLog" ||
               engine == "Join" || engine == "Set" || engine == "Null" || engine == "Dictionary";
    }

    static constexpr bool generates_rows(const node& n) {
        return n.kind == node_kind::table_function && (n.name == "numbers" || n.name == "zeros" || n.name == "values");
    }

    name_index names_;
    unsigned traits_ = 0;
    int remote_reads_ = 0;
    bool relabels_zone_ = false;
    bool has_ambiguous_name_ = false;
    bool may_throw_ = false;
    bool has_row_policy_ = false;
    bool has_text_index_ = false;
    bool reads_merge_tree_ = false;
    bool is_complete_ = true;
};

}  // namespace pushdown::detail
