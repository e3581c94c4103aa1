#pragma once

#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

/// The outermost subscript in an atom, or `no_expr`.
constexpr expr_id element_in(const plan_view& graph, expr_id atom) {
    expr_id element = no_expr;
    any_term(graph, atom, has::column,
             [&](expr_id id) { return graph[id].role == op::element && (element = id, true); });
    return element;
}

/// The constant that an atom is where the subscript finds nothing: 0 if it is known to fail, and `no_expr` if it may
/// pass and the server cannot be asked.
constexpr expr_id said_of_default(plan& graph, expr_id atom, expr_id element) {
    const type values = graph[element].result;
    if (values.nullable || (!values.is(type_family::string) && !is_machine_number(values))) return no_expr;
    const expr_id blank =
        values.is(type_family::string) ? graph.add_string({}) : add_cast(graph, graph.add_integer(0), values.bare());
    const expr_id if_absent = replaced(graph, atom, element, blank);
    const answer passes = graph[if_absent].is_constant() ? evaluator{graph}(if_absent).keeps() : answer::yes;
    if (passes == answer::no) return graph.add_integer(0);
    return passes == answer::unknown && never_throws(graph, atom) ? if_absent : no_expr;
}

///     WHERE facts['model'] != ''                  with an index on mapKeys(facts)
///     WHERE ... AND mapContains(facts, 'model')
///
/// A map gives the type's default for a key that it lacks, so a test that the default fails needs the key. Whether it
/// does is left to the server, unless it is known: `facts['model'] != 'big'` holds without the key.
template <>
constexpr candidates propose<"require_map_key">(read_atom& at) {
    plan& graph = at.read.graph;
    const expr_id element = element_in(graph, at.term);
    if (element == no_expr) return {};
    const expr_id map = graph.operand(element, 0);
    const expr_id key = graph.operand(element, 1);
    if (graph[map].kind != expr_kind::column || !graph[map].result.is(type_family::map) || !graph[key].is_constant() ||
        graph[key].result.nullable)
        return {};
    const expr_id if_absent = said_of_default(graph, at.term, element);
    if (if_absent == no_expr) return {};
    return offer(action::imply, joined(graph, op::or_, add_predicate(graph, "mapContains", map, key), if_absent));
}

}  // namespace pushdown::detail
