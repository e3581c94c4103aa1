#pragma once

#include "pushdown/analysis/join_facts.hpp"
#include "pushdown/analysis/subcolumns.hpp"
#include "pushdown/rules/gain/context.hpp"
#include "pushdown/rules/gain/filtered_source.hpp"

namespace pushdown::detail {

/// A condition on the rows that a SELECT reads, said of `result`, the source that it is the query of; or `no_expr`.
constexpr expr_id condition_outside(plan& graph, node_id select, node_id result, expr_id condition) {
    const node s = graph.nodes[select];
    // The engine takes nothing down through LIMIT BY with an offset.
    if (s.clauses().limit_by_offset != no_expr ||
        any_step(graph, s, [&](const step& one) { return !may_cross(graph, s, one, condition); }))
        return no_expr;
    const range_of<named_column> outputs = columns_of(graph, select);
    bool is_exposed = true;
    const expr_id outside = copy_expr(graph, condition, graph, [&](expr_id term) {
        if (!graph[term].uses(has::column)) return term;
        if (s.passes_input && graph[term].kind == expr_kind::column && outputs[graph[term].index].in_star())
            return graph.add_column_use(result, graph[term].index, outputs[graph[term].index]);
        for (int i = 0; !s.passes_input && i < outputs.size; ++i)
            if (same(graph, outputs[i].value, term) && outputs[i].result == graph[term].result)
                return graph.add_column_use(result, i, outputs[i]);
        is_exposed = is_exposed && graph[term].kind != expr_kind::column;
        return no_expr;
    });
    return is_exposed ? outside : no_expr;
}

///     CREATE VIEW v AS SELECT day AS d, dateDiff('day', day, today()) AS age FROM e FINAL
///     SELECT * FROM v WHERE age < 3 AND d > today() - 3
///
/// Each step between the table and the view's result treats a row apart from those that the filter drops. So the filter
/// may as well stand on the result, and the engine takes it down again. Not over a LIMIT, nor over one branch of a
/// UNION.
///
/// Gives the filter over the view's columns, or `no_expr`.
constexpr expr_id said_of_view(rewrite_context& c, const wanted_filter& wanted, const opened_view& view) {
    plan& graph = c.graph;
    const range_of<named_column> columns = columns_of(graph, wanted.read);
    expr_id term = replace_columns(graph, wanted.filter.term, [&](expr_id use) {
        const int index = find_column(columns, graph[use].name);
        return graph.add_column_use(wanted.read, index, columns[index]);
    });
    for (int at = c.step_of(wanted.read); term != no_expr && c.found.places[at].node != view.id;) {
        const node_id below = c.found.places[at].node;
        at = c.found.places[at].above;
        const node_id id = c.found.places[at].node;
        const node n = graph.nodes[id];
        if (n.kind == node_kind::select && n.input == below) {
            at = c.found.places[at].above;
            const node_id result = c.found.places[at].node;
            const bool is_source = graph.nodes[result].kind == node_kind::subquery && !graph.nodes[result].open;
            term = is_source ? condition_outside(graph, id, result, term) : no_expr;
        } else if (n.kind != node_kind::join || (below != n.input && below != n.right) || n.columns.count > 0 ||
                   !facts_of(n, below == n.input ? left_input : right_input).is_independent) {
            term = no_expr;
        }
    }
    // A definer's view is where rights on single columns are given, so the filter must ask for no further one.
    if (term != no_expr && view.has_definer) {
        const list<answer> used = c.demand_for(view.id);
        if (!all_columns(graph, term, [&](const expr& column) { return used[column.index] == answer::yes; }))
            return no_expr;
    }
    // Over a view, the engine turns `x IS NULL` or `s != ''` into a test of a subcolumn, which no index knows.
    return any_term(graph, term, has::column, [&](expr_id id) { return may_be_subcolumn(graph, id); }) ? no_expr : term;
}

/// Gives a view a SELECT of its own. False if it can have none.
constexpr bool wrap_view(plan& graph, opened_view& view) {
    if (view.read.open || !can_read_through_subquery(graph, view.select, view.id)) return false;
    view.select = wrap_source(graph, view.id);
    view.id = graph.nodes[view.select].input;
    view.read.alias = {};
    return true;
}

/// Adds a filter that `said_of_view` gave. False if it has no place, or stands there already.
constexpr bool filter_outside_view(plan& graph, opened_view& view, expr_id term, const predicate& served,
                                   const rewrite_scope& scope) {
    if (graph.nodes[view.select].input != view.id && !wrap_view(graph, view)) return false;
    term = replace_columns(graph, term, [&](expr_id use) {
        return graph.add_column_use(view.id, graph[use].index, {graph[use].name, graph[use].result});
    });
    if (has_conjunct(graph, graph.nodes[view.select].clauses().where, term)) return false;
    add_conjunct(graph, view.select, &select_clauses::where, term, served, scope);
    return true;
}

}  // namespace pushdown::detail
