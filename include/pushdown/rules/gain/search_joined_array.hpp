#pragma once

#include "pushdown/rules/gain/predicate.hpp"

namespace pushdown::detail {

///     SELECT * FROM e ARRAY JOIN tags AS tag WHERE tag = 'sale'
///     SELECT * FROM (SELECT * FROM e WHERE has(tags, 'sale')) ARRAY JOIN tags AS tag WHERE tag = 'sale'
///
/// Each element comes from its row's array. LEFT ARRAY JOIN also makes up a default for an empty one, so there
/// `tag = ''` implies nothing.
constexpr expr_id search_joined_array(plan& graph, expr_id atom, expr_id element, expr_id array, bool pads) {
    const comparison c = comparison_in(graph, atom);
    const bool is_listed = graph[atom].role == op::in && same(graph, graph.operand(atom, 0), element);
    const type& own = graph[array].result.element();
    if (!is_listed && (c.role != op::equals || !same(graph, c.subject, element))) return no_expr;
    if (pads && evaluator{graph, evaluator::columns::defaults}(atom).keeps() != answer::no) return no_expr;
    list<expr_id> searches;
    for (const expr_id wanted : is_listed ? members_of(graph, atom) : range_of<expr_id>{&c.constant, 1}) {
        const type& given = graph[wanted].result;
        const bool fits =
            own.is_integer()
                ? given.is_integer() && (given.family == own.family || given.bytes < own.bytes) && own.bytes <= 8
                : own.is(type_family::string) && given.is(type_family::string);
        if (!fits || given.nullable || !graph[wanted].is_constant()) return no_expr;
        searches.push(add_call(graph, "has", types::uint8, array, wanted));
    }
    return joined(graph, op::or_, searches);
}

}  // namespace pushdown::detail
