#pragma once

#include "pushdown/analysis/survey.hpp"
#include "pushdown/print/quoting.hpp"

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
           (e.callee->name == "tupleElement" && graph[graph.operand(id, 0)].kind == expr_kind::column);
}

constexpr bool may_be_subcolumn(const plan_view& graph, expr_id id) {
    constexpr text measures[] = {"length", "empty", "notEmpty", "isNull", "isNotNull", "mapKeys", "mapValues"};
    const expr& e = graph.exprs[id];
    return is_field(graph, id) ||
           (e.kind == expr_kind::call && e.operands.count == 1 &&
            graph[graph.operand(id, 0)].kind == expr_kind::column && is_one_of(e.name, measures));
}

/// Whether a condition got an element of a map in the SELECT that reads the table. No index on `m['a']` matches it.
constexpr bool takes_map_element_at_table(const survey& found, int form_index) {
    for (; form_index != none; form_index = found.forms[form_index].previous) {
        const form& at = found.forms[form_index];
        const int before = at.previous;
        const auto has_element = [&](expr_id term, const auto& test) {
            return any_term(found.terms, term, has::column,
                            [&](expr_id id) { return is_map_element(found.terms, id) && test(id); });
        };
        if (before != none && has_element(found.forms[before].term, [](expr_id) { return true; })) continue;
        return has_element(at.term, [&](expr_id id) {
            const node_id source = found.terms[found.terms.operand(id, 0)].node;
            const node* const nodes = found.steps[at.step].owner->body.nodes;
            return source >= 0 && nodes[source].resolved && !nodes[source].source->is_view();
        });
    }
    return false;
}

}  // namespace pushdown::detail
