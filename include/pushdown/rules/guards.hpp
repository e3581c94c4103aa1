#pragma once

#include "pushdown/analysis/steps.hpp"
#include "pushdown/functions/totality.hpp"
#include "pushdown/rules/rule.hpp"

/// What several rules must prove before they move a condition.
namespace pushdown::detail {

/// Whether a term has the same value for a row wherever and whenever it is computed.
constexpr bool is_deterministic(const expr& e) {
    return !e.uses(has::unknown_function | has::randomness | has::state | has::correlation | has::virtual_column);
}

/// Whether it is safe to compute a term once more, beside the written one. A subquery would be run again.
constexpr bool is_repeatable(const expr& e) { return is_deterministic(e) && !e.uses(has::subquery | has::global_set); }

/// Whether the condition gives the same answer for a row wherever it stands, and is harmless on rows that it did not
/// meet before: one that can throw may have been guarded by another.
constexpr bool is_movable(const plan_view& graph, expr_id id) {
    const expr& e = graph[id];
    return e.uses(has::column | has::aggregate) && is_deterministic(e) && !e.uses(has::array_join | has::window) &&
           never_throws(graph, id);
}

constexpr bool uses_column(const plan_view& graph, expr_id term, const expr& column) {
    return !all_columns(graph, term, [&](const expr& used) { return !same_source_column(used, column); });
}

/// Whether two terms, perhaps of two plans, have a column in common.
constexpr bool share_a_column(const plan_view& a, expr_id x, const plan_view& b, expr_id y) {
    return !all_columns(a, x, [&](const expr& used) { return !uses_column(b, y, used); });
}

/// Whether the tables behind a Distributed or a Merge table, which may get the condition, have its columns' types.
constexpr bool is_stored_as_declared(const plan_view& graph, expr_id condition) {
    return all_columns(graph, condition, [&](const expr& used) {
        if (used.node < 0 || !is_table(graph, used.node)) return true;
        const relation& front = *graph.nodes[used.node].table().source;
        for (const node_id target : front.targets) {
            if (!front.body.nodes[target].table().resolved) continue;
            const range_of<named_column> stored = columns_of(front.body, target);
            const int index = find_column(stored, used.name);
            if (index == none || stored[index].result != used.result) return false;
        }
        return true;
    });
}

/// Whether a condition means the same under a query's own SETTINGS as outside them.
constexpr bool settings_leave_alone(const plan_view& graph, const node& query, expr_id condition) {
    for (const expr_id item : graph.operands(query.clauses().settings)) {
        bool harmless = graph[item].name == "max_threads";
        for (const modelled_setting& known : modelled_settings) harmless = harmless || known.name == graph[item].name;
        for (const behaviour_switch& known : behaviour_switches) harmless = harmless || known.name == graph[item].name;
        if (!harmless || graph[condition].uses(has::subquery)) return false;
    }
    return true;
}

/// What a SELECT computes one of its columns from.
constexpr expr_id value_of_column(plan& graph, const node& s, int index) {
    return s.passes_input ? graph.add_column_use(s.input, index, columns_of(graph, s.input)[index])
                          : graph.columns[s.columns.first + index].value;
}

/// The query whose rows a WHERE filters directly, or `no_node`.
constexpr node_id query_below(const placed_conjunct& at) {
    const node_id from = at.query().input;
    if (at.stands_in != clause::where || from == no_node) return no_node;
    const node& source = at.graph.nodes[from];
    return source.kind == node_kind::subquery && source.table().sample.empty() && !source.open ? source.input : no_node;
}

/// The MergeTree table whose rows a WHERE filters directly, perhaps through a Distributed table.
constexpr std::optional<const relation*> table_below(const placed_conjunct& at) {
    if (at.stands_in != clause::where || at.query().input == no_node) return std::nullopt;
    const node& read = at.graph.nodes[at.query().input];
    if (!read.table().resolved) return std::nullopt;
    const relation* table = read.table().source;
    if (table->kind == relation_kind::distributed && table->body.nodes[table->targets.first].table().resolved)
        table = table->body.nodes[table->targets.first].table().source;
    return table->kind == relation_kind::table ? std::optional{table} : std::nullopt;
}

/// The condition over that table's own row, or `no_expr` if it needs a column that the table does not store alike.
constexpr expr_id over_own_row(placed_conjunct& at, const relation& table) {
    bool complete = true;
    const range_of<named_column> columns = columns_of(table);
    const expr_id own = replace_columns(at.graph, at.condition, [&](expr_id use) {
        const int index = find_column(columns, at.graph[use].name);
        complete = complete && index != none && columns[index].kind != column_kind::alias &&
                   columns[index].result == at.graph[use].result;
        return index == none ? use : at.graph.add_column_use(own_row, index, columns[index]);
    });
    return complete ? own : no_expr;
}

}  // namespace pushdown::detail
