#pragma once

#include "pushdown/rules/gain/require_map_key.hpp"

namespace pushdown::detail {

/// `arrayExists(x -> x = c, a)` as `has(a, c)`. Gives the atom itself if it is of another kind.
constexpr expr_id exists_as_membership(plan& graph, expr_id atom) {
    if (graph[atom].role != op::array_exists || graph[atom].operands.count != 2) return atom;
    const expr_id lambda = graph.operand(atom, 0);
    const expr_id array = graph.operand(atom, 1);
    if (graph[lambda].kind != expr_kind::lambda || graph[lambda].operands.count != 2) return atom;
    const comparison test = comparison_in(graph, graph.operand(lambda, 1));
    const bool is_plain = test.role == op::equals && graph[test.subject].kind == expr_kind::variable &&
                          !graph[test.constant].result.nullable && !graph[array].result.nullable &&
                          match_exactly(graph[array].result.element(), graph[test.constant].result);
    return is_plain ? add_predicate(graph, "has", array, test.constant) : atom;
}

///     WHERE values[indexOf(keys, 'level')] = 'fatal'          with indexes on keys and on values
///     WHERE ... AND has(keys, 'level') AND has(values, 'fatal')
///
/// An array gives the type's default beyond its ends, and `indexOf` gives 0 for what it does not find. So a test that
/// the default fails is of a real element. `values[1] = ''` also holds for an empty array.
template <>
constexpr candidates propose<"require_array_member">(read_atom& at) {
    plan& graph = at.read.graph;
    const expr_id element = element_in(graph, at.term);
    if (element == no_expr || !graph[graph.operand(element, 0)].result.is_array()) return {};
    const expr_id if_absent = said_of_default(graph, at.term, element);
    if (if_absent == no_expr || !is_false(graph[if_absent])) return {};
    const auto has_member = [&](expr_id array, expr_id member) {
        const bool is_plain = graph[array].kind == expr_kind::column && graph[member].is_constant() &&
                              !graph[member].result.nullable && !graph[array].result.nullable &&
                              match_exactly(graph[array].result.element(), graph[member].result);
        return offer(action::imply, is_plain ? add_predicate(graph, "has", array, member) : no_expr);
    };
    candidates members;
    if (const expr_id place = graph.operand(element, 1); graph[place].role == op::index_of)
        members = has_member(graph.operand(place, 0), graph.operand(place, 1));
    if (const comparison test = comparison_in(graph, at.term); test.role == op::equals && test.subject == element)
        members.append(has_member(graph.operand(element, 0), test.constant));
    return members;
}

}  // namespace pushdown::detail
