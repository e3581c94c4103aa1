#pragma once

#include "pushdown/analysis/prediction.hpp"

/// The SELECT that reads a table may read a part of a column in place of a function of the whole: `m.key_a` for
/// `m['a']`. A SELECT further up never does.
namespace pushdown::detail {

constexpr bool is_map_element(const plan_view& graph, expr_id id) {
    if (graph.exprs[id].role != op::element) return false;
    const expr& map = graph[graph.operand(id, 0)];
    return map.kind == expr_kind::column && map.result.is(type_family::map) &&
           graph[graph.operand(id, 1)].is_constant();
}

/// Whether the term picks a field of a tuple, a map or a JSON column.
constexpr bool is_field(const plan_view& graph, expr_id id) {
    const expr& e = graph.exprs[id];
    return e.kind == expr_kind::member || is_map_element(graph, id) ||
           (e.role == op::tuple_element && graph[graph.operand(id, 0)].kind == expr_kind::column);
}

/// The subcolumn from which the engine can answer a call on a column, or nothing.
constexpr text subcolumn_for(const plan_view& graph, expr_id id) {
    const expr& e = graph.exprs[id];
    if (e.kind != expr_kind::call || e.operands.count == 0 ||
        graph.exprs[graph.operand(id, 0)].kind != expr_kind::column)
        return {};
    const type& whole = graph.exprs[graph.operand(id, 0)].result;
    if (whole.low_cardinality && !whole.is_array()) return {};
    if (whole.is_nullable())
        return e.role == op::is_null || e.role == op::is_not_null || e.role == op::count ? text{"null"} : text{};
    if (!whole.is_array() && whole.family != type_family::string && whole.family != type_family::map &&
        whole.family != type_family::tuple)
        return {};
    const expr& last = graph.exprs[graph.operand(id, e.operands.count - 1)];
    const bool against_blank =
        (e.role == op::equals || e.role == op::not_equals) && last.is_string_literal() && last.name.empty();
    if (against_blank || e.role == op::empty || e.role == op::not_empty || e.role == op::length) return "size";
    if (e.role == op::map_keys || e.role == op::has_key) return "keys";
    if (e.role == op::map_values) return "values";
    return is_field(graph, id) ? text{"element"} : text{};
}

constexpr bool may_be_subcolumn(const plan_view& graph, expr_id id) {
    return graph.exprs[id].kind == expr_kind::member || !subcolumn_for(graph, id).empty();
}

/// Where a condition has a subcolumn in place of its column, that column; else `no_expr`.
constexpr expr_id column_behind_subcolumn(const plan_view& graph, expr_id term) {
    expr_id column = no_expr;
    for_each_term(graph, term, has::column, [&](expr_id id) {
        const expr& e = graph.exprs[id];
        const bool made_by_engine =
            e.role == op::subcolumn || (e.kind == expr_kind::member && e.result.is_known() &&
                                        !graph[graph.operand(id, 0)].result.is(type_family::tuple));
        if (made_by_engine && e.operands.count > 0 && graph[graph.operand(id, 0)].kind == expr_kind::column)
            column = graph.operand(id, 0);
    });
    return column;
}

/// Whether a condition got an element of a map in the SELECT that reads the table. No index on `m['a']` matches it.
constexpr bool takes_map_element_at_table(const prediction& found, int predicate_index) {
    for (; predicate_index != none; predicate_index = found.predicates[predicate_index].previous) {
        const tracked_predicate& at = found.predicates[predicate_index];
        const int before = at.previous;
        const auto has_element = [&](expr_id term, const auto& test) {
            return any_term(found.terms, term, has::column,
                            [&](expr_id id) { return is_map_element(found.terms, id) && test(id); });
        };
        if (before != none && has_element(found.predicates[before].term, [](expr_id) { return true; })) continue;
        return has_element(at.term, [&](expr_id id) {
            const node_id source = found.terms[found.terms.operand(id, 0)].node;
            const node* const nodes = found.places[at.place].owner->body.nodes;
            return source >= 0 && nodes[source].table().resolved &&
                   nodes[source].table().source->kind != relation_kind::distributed &&
                   !nodes[source].table().source->is_view();
        });
    }
    return false;
}

}  // namespace pushdown::detail
