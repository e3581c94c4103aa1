#pragma once

#include <optional>

#include "pushdown/analysis/steps.hpp"
#include "pushdown/plan/reach.hpp"

namespace pushdown::detail {

/// How far `SELECT 1 FROM view WHERE 0` makes the engine run the subqueries of row policies. It runs those on the
/// sources of each SELECT that the false filter gets into, and that passes only projections, filters and UNION ALL.
class policy_check {
public:
    constexpr explicit policy_check(const relation& view) { enter(view.body, view.root, true); }

    /// Whether it finds every policy that reads this table. The table's own cannot: it would apply to itself.
    constexpr bool covers(const relation& table) const {
        return !reads_rows_ && !misses_several_ && (!missed_ || *missed_ == &table);
    }

private:
    static constexpr bool lets_filter_through(const plan_view& graph, const node& s) {
        return !s.clauses().distinct && !s.clauses().aggregates && s.clauses().order_by == no_expr &&
               s.clauses().limit_by == no_expr && s.clauses().having == no_expr && s.clauses().qualify == no_expr &&
               !limits_rows(graph, s) && (s.clauses().traits & (has::window | has::state)) == 0 &&
               (s.input == no_node || graph.nodes[s.input].kind <= node_kind::subquery);
    }

    constexpr void enter(const plan_view& graph, node_id query, bool is_reached) {
        const node& n = graph.nodes[query];
        if (n.kind == node_kind::set_operation) {
            for (const expr_id branch : graph.operands(n.arguments))
                enter(graph, graph[branch].node, is_reached && n.name == "UNION ALL");
            return;
        }
        reads_rows_ = reads_rows_ || n.clauses().groups != grouping::plain;
        const bool goes_on = is_reached && lets_filter_through(graph, n);
        for_each_source(graph, n.input, [&](node_id id) {
            const node& source = graph.nodes[id];
            if (source.table().resolved && !is_reached) miss(*source.table().source);
            if (source.table().resolved && source.table().source->is_view())
                enter(source.table().source->body, source.table().source->root, goes_on);
            if (source.kind == node_kind::subquery) enter(graph, source.input, goes_on);
            for (const expr_id term : subqueries_of(graph, source)) enter(graph, graph[term].node, false);
        });
        // A subquery of a SELECT that is reached runs whole.
        for (const expr_id term : subqueries_of(graph, n))
            if (!is_reached || graph[term].uses(has::correlation)) enter(graph, graph[term].node, false);
    }

    constexpr void miss(const relation& source) {
        if (!missed_) missed_ = &source;
        misses_several_ = misses_several_ || *missed_ != &source;
    }

    std::optional<const relation*> missed_;  ///< The first source whose policies do not run.
    bool misses_several_ = false;
    bool reads_rows_ = false;  ///< Below subtotals the table is read in spite of the false filter, a false alarm.
};

}  // namespace pushdown::detail
