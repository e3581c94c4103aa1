#pragma once

#include "pushdown/analysis/indexes/indexed_terms.hpp"

/// Tests for whole values, which the Bloom filters and the text index all serve.
namespace pushdown::detail {

/// `subject` against a constant or a list of them. An element of a map is found through an index on its keys or values,
/// unless a missing key would match too.
constexpr skip_use look_up(const indexed_terms& index, expr_id subject, expr_id constant) {
    const plan_view& graph = index.graph;
    if (index.has(subject)) return skip_use::served();
    if (!index.has_map_of(subject)) return {};
    const bool is_list = graph[constant].role == op::tuple;
    for (const expr_id id : is_list ? graph.operands(constant) : range_of<expr_id>{&constant, 1}) {
        const expr& item = graph[id];
        if (item.kind == expr_kind::literal && (!item.name.empty() || item.integer != 0)) continue;
        return item.is_string_literal() ? skip_use{} : skip_use::perhaps(index_doubt::map_element);
    }
    return skip_use::served();
}

constexpr skip_use by_equality(const indexed_terms& index, const comparison& c) {
    const type& own = index.graph[c.subject].result;
    if ((c.role != op::equals && c.role != op::not_equals) || own.is_array() ||
        outside_type(own, op::equals, constant_of(index.graph, c)))
        return {};
    const bool may_be_rounded =
        own.base == types::float32.base && index.graph[c.constant].result.base == types::float64.base;
    return look_up(index, c.subject, c.constant)
        .at_most(may_be_rounded ? answer::unknown : answer::yes, index_doubt::constant_type);
}

/// `has` and its kin, on an indexed array or map, or on a constant array.
constexpr bool finds_in_container(const indexed_terms& index, expr_id atom) {
    const plan_view& graph = index.graph;
    if (graph[atom].operands.count != 2) return false;
    const op role = graph[atom].role;
    const expr_id container = graph.operand(atom, 0);
    const expr_id wanted = graph.operand(atom, 1);
    if (role == op::array_exists && graph[container].kind == expr_kind::lambda && index.has(wanted)) {
        const comparison c = comparison_in(graph, graph.operand(container, graph[container].operands.count - 1));
        return c.role == op::equals && graph[c.subject].kind == expr_kind::variable &&
               index.active.does(behaviours::array_exists_becomes_has);
    }
    if (graph[container].is_constant()) return (role == op::has || role == op::has_any) && index.has(wanted);
    if (!graph[wanted].is_constant() || graph[wanted].result == types::null) return false;
    for (const expr_id item : graph.operands(wanted))
        if (graph[item].result == types::null) return false;
    switch (role) {
    case op::has: return index.has(container) || index.has(op::map_keys, container);
    case op::has_any:
    case op::has_all: return index.has(container);
    case op::has_key: return index.has(op::map_keys, container);
    case op::has_value: return index.has(op::map_values, container);
    default: return false;
    }
}

}  // namespace pushdown::detail
