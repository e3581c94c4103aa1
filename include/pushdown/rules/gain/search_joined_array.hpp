#pragma once

#include "pushdown/rules/gain/step_crossing.hpp"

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

/// The array that an unfolding step takes an element from, or `no_expr`.
constexpr expr_id array_behind(const step_crossing& at, expr_id element) {
    const plan_view& graph = at.c.graph;
    const expr& e = graph[element];
    if (at.s.kind == node_kind::select)
        return e.role == op::array_join && !graph[graph.operand(element, 0)].uses(has::array_join)
                   ? graph.operand(element, 0)
                   : no_expr;
    if (e.kind != expr_kind::column || e.index == none) return no_expr;
    const expr_id array = graph.columns[at.s.columns.first + e.index].value;
    return array != no_expr && graph[array].kind == expr_kind::column ? array : no_expr;
}

template <>
constexpr candidates propose<"search_joined_array">(step_crossing& at) {
    if (at.crossed.kind != step_kind::unfold) return {};
    plan& graph = at.c.graph;
    const bool pads = at.s.kind == node_kind::array_join && at.s.join().kind == join_kind::left;
    predicates below;
    for (const predicate& n : at.above) {
        bool searches = false;
        predicates parts;
        imply_from_or(at.c, parts, n, 0, [&](expr_id atom) {
            if (!at.uses_element(atom)) return atom;
            const expr_id element = sole_variable(graph, atom);
            const expr_id array = element == no_expr ? no_expr : array_behind(at, element);
            const expr_id search = array == no_expr ? no_expr : search_joined_array(graph, atom, element, array, pads);
            searches = searches || search != no_expr;
            return search;
        });
        if (searches) below.append(parts);
    }
    return implying(below);
}

}  // namespace pushdown::detail
