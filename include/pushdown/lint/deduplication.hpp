#pragma once

#include <optional>
#include <set>

#include "pushdown/lint/context.hpp"

/// The ways in which people pick the latest version of each row of a ReplacingMergeTree without FINAL.
namespace pushdown::detail {

/// The version column of a ReplacingMergeTree, or `none`. The arguments of Replicated come before it.
inline int version_column_of(const relation& table) {
    for (const expr_id argument : table.body.operands(table.engine_arguments))
        if (table.body[argument].kind == expr_kind::column) return table.body[argument].index;
    return none;
}

inline bool is_descending(const plan_view& graph, expr_id sort_key) {
    for (; graph[sort_key].kind == expr_kind::modifier; sort_key = graph.operand(sort_key, 0))
        if (graph[sort_key].name.starts_with("DESC")) return true;
    return false;
}

inline bool is_arg_max(const expr& e) { return e.role == op::pick_by && e.callee->picks == extreme::greatest; }

/// The columns of a read that have one value in each group of a SELECT: its keys, and those that `=` fixes.
inline std::set<int> columns_fixed_by(const lint_context& c, const table_read& read, int at, expr_id keys) {
    std::set<int> fixed;
    for_each_column(c.graph_at(at), keys, [&](const expr& used) { fixed.insert(c.columns.column_in(read, at, used)); });
    for (const arrival& a : read.arrivals)
        if (const comparison test = comparison_in(c.found.terms, a.term);
            test.role == op::equals && c.found.terms[test.subject].kind == expr_kind::column &&
            mentions(read.table->body, read.table->order_by, c.found.terms[test.subject].index))
            fixed.insert(c.found.terms[test.subject].index);
    return fixed;
}

struct deduplication {
    int place = none;
    text means;          ///< As a message names it.
    std::set<int> keys;  ///< The columns that tell its rows apart.
    int version = none;  ///< The column by which it picks.
};

class deduplication_search {
public:
    deduplication_search(const lint_context& context, const table_read& read) : c_{context}, read_{read} {}

    /// The first step above the read that merges rows, if it is a deduplication.
    std::optional<deduplication> run() const {
        for (int at = read_.place; at != none; at = c_.columns.consumer_of(at)) {
            const select_clauses& s = c_.found.node_at(at).clauses();
            if (c_.found.node_at(at).kind != node_kind::select) continue;
            if (s.aggregates) return by_aggregate(at);
            if (auto made = by_window(at)) return made;
            if (s.limit_by != no_expr || s.limit != no_expr) return by_limit(at);
        }
        return std::nullopt;
    }

private:
    std::optional<deduplication> by_aggregate(int at) const {
        const plan_view& graph = c_.graph_at(at);
        const node& select = c_.found.node_at(at);
        std::optional<deduplication> made;
        for_each_expression(graph, select, [&](expr_id holder) {
            for_each_term(graph, holder, has::aggregate, [&](expr_id id) {
                const expr& e = graph[id];
                if (!made && is_arg_max(e))
                    made = picking(at, "argMax", select.clauses().group_by, graph.operand(id, 1));
                if (!made && read_.in_subquery && e.role == op::pick && e.callee->picks == extreme::greatest)
                    made = picking(at, "max", select.clauses().group_by, graph.operand(id, 0));
            });
        });
        return made;
    }

    std::optional<deduplication> by_window(int at) const {
        const plan_view& graph = c_.graph_at(at);
        std::optional<deduplication> made;
        for_each_window(graph, c_.found.node_at(at), [&](expr_id window, int /*column*/) {
            if (!made && equal_ignoring_case(graph[graph.operand(window, 0)].name, "row_number"))
                made = by_order(at, "row_number", partition_of(graph, window), graph.operand(window, 2));
        });
        return made;
    }

    std::optional<deduplication> by_limit(int at) const {
        const select_clauses& s = c_.found.node_at(at).clauses();
        const bool has_keys = s.limit_by != no_expr;
        const expr& count = c_.graph_at(at)[has_keys ? s.limit_by_count : s.limit];
        if (!count.is_integer_literal() || count.integer != 1) return std::nullopt;
        return by_order(at, has_keys ? text{"LIMIT 1 BY"} : text{"LIMIT 1"}, s.limit_by, s.order_by);
    }

    std::optional<deduplication> by_order(int at, const text& means, expr_id keys, expr_id order) const {
        const plan_view& graph = c_.graph_at(at);
        for (const expr_id item : graph.operands(order))
            if (auto made = is_descending(graph, item) ? picking(at, means, keys, item) : std::nullopt) return made;
        return std::nullopt;
    }

    /// It must pick by the table's version, and among the versions of one row.
    std::optional<deduplication> picking(int at, const text& means, expr_id keys, expr_id by) const {
        const relation& table = *read_.table;
        const int declared = version_column_of(table);
        deduplication made{at, means, columns_fixed_by(c_, read_, at, keys)};
        for_each_column(c_.graph_at(at), by, [&](const expr& used) {
            const int column = c_.columns.column_in(read_, at, used);
            if (column != none &&
                (declared == none ? !mentions(table.body, table.order_by, column) : column == declared))
                made.version = column;
        });
        if (made.version == none || !made.keys.contains(finest_key_column())) return std::nullopt;
        return made;
    }

    /// The last column of the sorting key, which is the row's id. A time counts only if there is nothing else.
    int finest_key_column() const {
        const relation& table = *read_.table;
        int finest = table.declared.count;
        for_each_column(table.body, table.order_by, [&](const expr& used) {
            if (finest == table.declared.count || !used.result.is_temporal()) finest = used.index;
        });
        return finest;
    }

    const lint_context& c_;
    const table_read& read_;
};

}  // namespace pushdown::detail
