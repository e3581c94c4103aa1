#pragma once

#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

///     WHERE facts['model'] != ''                  with an index on mapKeys(facts)
///     WHERE ... AND mapContains(facts, 'model')
///
/// A map gives the type's default for a key that it lacks, so a test that the default fails needs the key. Whether it
/// does is left to the server, unless it is known: `facts['model'] != 'big'` holds without the key.
template <>
constexpr candidates propose<"require_map_key">(read_atom& at) {
    plan& graph = at.read.graph;
    expr_id element = no_expr;
    for_each_term(graph, at.term, has::column, [&](expr_id id) {
        if (graph[id].role == op::element && graph[graph.operand(id, 0)].result.is(type_family::map)) element = id;
    });
    if (element == no_expr) return {};
    const expr_id map = graph.operand(element, 0);
    const expr_id key = graph.operand(element, 1);
    const type values = graph[element].result;
    if (graph[map].kind != expr_kind::column || !graph[key].is_constant() || graph[key].result.nullable ||
        values.nullable || (!values.is(type_family::string) && !is_machine_number(values)))
        return {};
    const expr_id blank =
        values.is(type_family::string) ? graph.add_string({}) : add_cast(graph, graph.add_integer(0), values.bare());
    const expr_id if_absent = replaced(graph, at.term, element, blank);
    if (!graph[if_absent].is_constant()) return {};
    const answer passes = evaluator{graph}(if_absent).keeps();
    if (passes == answer::yes || (passes == answer::unknown && !never_throws(graph, at.term))) return {};
    const expr_id present = add_predicate(graph, "mapContains", map, key);
    return offer(action::imply, passes == answer::no ? present : joined(graph, op::or_, present, if_absent));
}

}  // namespace pushdown::detail
