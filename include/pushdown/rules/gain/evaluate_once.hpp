#pragma once

#include "pushdown/print/query_printer.hpp"
#include "pushdown/rules/gain/packed_rows.hpp"

namespace pushdown::detail {

/// A query with its views closed again, to which nothing more will be added.
struct finished_query {
    rewrite_context& c;
    const relation& whole;
};

/// The uses of CTEs in a query, outer ones first.
constexpr void find_uses_of_ctes(const plan_view& graph, node_id id, list<node_id>& uses) {
    if (id == no_node || is_search(graph, id)) return;
    const node& n = graph.nodes[id];
    if (n.kind == node_kind::subquery && !n.name.empty()) uses.push(id);
    find_uses_of_ctes(graph, n.input, uses);
    find_uses_of_ctes(graph, n.right, uses);
    for (const expr_id term : subqueries_of(graph, n))
        if (!graph[term].uses(has::correlation)) find_uses_of_ctes(graph, graph[term].node, uses);
}

constexpr bool names_a_cte_twice(const plan_view& graph, node_id root) {
    list<node_id> uses;
    find_uses_of_ctes(graph, root, uses);
    name_index names;
    for (const node_id use : uses) {
        if (names.find(graph.nodes[use].name) != none) return true;
        names.set(graph.nodes[use].name, 0);
    }
    return false;
}

/// The uses of one CTE that can share their rows.
class repeated_cte {
public:
    static constexpr int most_rows = 10'000;

    constexpr repeated_cte(finished_query& at, range_of<node_id> all, node_id first)
        : c_{at.c}, graph_{at.c.graph}, query_{graph_.nodes[first].input} {
        relation part = at.whole;
        part.root = query_;
        if (graph_.nodes[query_].kind != node_kind::select || !outline{part}.is_worth_sharing()) return;
        const string_buffer wanted = printed(query_);
        for (const node_id use : all) {
            if (graph_.nodes[use].name != graph_.nodes[first].name || gets_filter(use) ||
                printed(graph_.nodes[use].input).view() != wanted.view())
                continue;
            const list<answer> own = c_.demand_for(use);
            if (uses_.push(use) == 0) used_ = own;
            for (int i = 0; i < own.size(); ++i) used_[i] = either(used_[i], own[i]);
        }
    }

    /// Whether its result is known to be small, or a look at its first rows tells.
    constexpr bool is_cheap_to_hold() const { return is_small() || (clauses().distinct && !clauses().aggregates); }

    constexpr bool reduces_rows() const { return clauses().distinct || clauses().aggregates || is_small(); }

    constexpr candidates shared() {
        if (count_evaluations() < 2 || !packed_rows::can_hold(graph_, query_, used_) || clauses().with_totals)
            return {};
        packed_rows rows{c_, query_, used_, is_small() ? 0 : most_rows};
        candidates all;
        for (const node_id use : uses_) all.push({.does = action::share_source, .target = use, .query = rows.unpack()});
        return all;
    }

private:
    constexpr const select_clauses& clauses() const { return graph_.nodes[query_].clauses(); }

    constexpr string_buffer printed(node_id query) const {
        string_buffer sql;
        print_query(sql, graph_, query);
        return sql;
    }

    /// The engine computes scalar subqueries that are written alike once.
    constexpr int count_evaluations() const {
        name_index seen;
        int count = 0;
        for (const node_id use : uses_) {
            const node_id around = expression_around(use);
            const text sql = around == no_node ? text{} : c_.store.keep(printed(around));
            if (around != no_node && seen.find(sql) != none) continue;
            seen.set(sql, ++count);
        }
        return count;
    }

    /// The outermost scalar subquery that a use stands in, or `no_node`.
    constexpr node_id expression_around(node_id use) const {
        node_id around = no_node;
        c_.any_above(
            use, [](const node& /*above*/) { return false; },
            [&](const node& above, node_id below) {
                if (above.kind == node_kind::select && above.input != below && !is_set(above, below)) around = below;
                return false;
            });
        return around;
    }

    constexpr bool is_set(const node& select, node_id query) const {
        bool found = false;
        for_each_expression(graph_, select, [&](expr_id holder) {
            found = found || any_term(graph_, holder, has::subquery, [&](expr_id id) {
                        return is_membership(graph_[id].role) && graph_[graph_.operand(id, 1)].node == query;
                    });
        });
        return found;
    }

    /// Whether a condition from outside reaches a table in it.
    constexpr bool gets_filter(node_id use) const {
        const int place = c_.step_of(use);
        for (const table_read& read : c_.found.reads)
            for (const arrival& a : read.arrivals)
                if (c_.found.leads_to(place, read.place) &&
                    !c_.found.leads_to(place, c_.found.written(a.predicate).place))
                    return true;
        return place == none;
    }

    constexpr bool is_small() const {
        const select_clauses& s = clauses();
        if (s.limit != no_expr && !s.with_ties && graph_[s.limit].is_integer_literal())
            return graph_[s.limit].integer >= 0 && graph_[s.limit].integer <= most_rows;
        const range_of<expr_id> keys = graph_.operands(s.group_by);
        if (!s.aggregates || (s.traits & has::array_join) != 0 || s.groups != grouping::plain || keys.size > 1)
            return false;
        if (keys.empty()) return true;
        const type& key = graph_[keys[0]].result;
        return key.low_cardinality || key.is(type_family::enumeration) || key.is(type_family::date) ||
               (key.is_integer() && key.bytes <= 2);
    }

    rewrite_context& c_;
    plan& graph_;
    node_id query_;
    list<node_id> uses_;
    list<answer> used_;
};

constexpr candidates share_first_cte(finished_query& at, const auto& suits) {
    if (at.c.scope.remote_reads > 0 || !search_writer{at.c, {}}.is_allowed() || at.c.has_inner_settings()) return {};
    list<node_id> uses;
    find_uses_of_ctes(at.c.graph, at.whole.root, uses);
    name_index tried;
    for (const node_id use : uses) {
        if (tried.find(at.c.graph.nodes[use].name) != none) continue;
        tried.set(at.c.graph.nodes[use].name, 0);
        repeated_cte cte{at, uses, use};
        if (candidates all = suits(cte) ? cte.shared() : candidates{}; !all.empty()) return all;
    }
    return {};
}

///     WITH broken AS (SELECT DISTINCT run FROM step WHERE ...) SELECT ... FROM broken UNION ALL SELECT ... FROM broken
///     ... FROM (SELECT arrayJoin((SELECT groupArray(run) FROM broken)) AS run) ...
///
/// The engine reads a CTE again for each use, and computes a scalar subquery once. Not if it is random, as each use
/// then has rows of its own; nor where a filter enters it.
template <>
constexpr candidates propose<"evaluate_once">(finished_query& at) {
    return share_first_cte(at, [](const repeated_cte& cte) { return cte.is_cheap_to_hold(); });
}

/// The same for any GROUP BY. If it has too many groups, it is computed once more than before.
template <>
constexpr candidates propose<"evaluate_groups_once">(finished_query& at) {
    return share_first_cte(at, [](const repeated_cte& cte) { return cte.reduces_rows(); });
}

}  // namespace pushdown::detail
