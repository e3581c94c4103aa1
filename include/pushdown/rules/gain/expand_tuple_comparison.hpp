#pragma once

#include "pushdown/rules/gain/predicate.hpp"

namespace pushdown::detail {

/// Whether two tuples can be compared member by member.
constexpr bool are_matching_tuples(const plan_view& graph, expr_id a, expr_id b) {
    return graph[a].role == op::tuple && graph[b].role == op::tuple && graph[a].operands.count > 0 &&
           graph[a].operands.count == graph[b].operands.count && graph[a].operands.count <= 16;
}

constexpr expr_id compared_by_members(plan& graph, op role, expr_id left, expr_id right) {
    const auto members = [&](op how, int i) {
        return add_predicate(graph, name_of(how), graph.operand(left, i), graph.operand(right, i));
    };
    const op strict = role == op::less || role == op::less_or_equals ? op::less : op::greater;
    expr_id rest = members(role, graph[left].operands.count - 1);
    for (int i = graph[left].operands.count - 2; i >= 0; --i) {
        rest = joined(graph, op::and_, members(op::equals, i), rest);
        if (role != op::equals) rest = joined(graph, op::or_, members(strict, i), rest);
    }
    return rest;
}

/// `(a, b) IN ((1, 2), (3, 4))` implies `a IN (1, 3) AND b IN (2, 4)`. A NULL member may match NULL.
constexpr expr_id listed_by_members(plan& graph, expr_id atom) {
    const expr_id subject = graph.operand(atom, 0);
    const range_of<expr_id> items = members_of(graph, atom);
    for (const expr_id item : items)
        if (!are_matching_tuples(graph, subject, item)) return atom;
    list<expr_id> parts;
    for (int i = 0; i < graph[subject].operands.count; ++i) {
        list<expr_id> values;
        bool is_plain = !items.empty() && !graph[graph.operand(subject, i)].result.nullable;
        for (const expr_id item : items) {
            values.push(graph.operand(item, i));
            is_plain = is_plain && graph[values.back()].kind == expr_kind::literal;
        }
        if (is_plain)
            parts.push(add_predicate(graph, "in", graph.operand(subject, i),
                                     values.size() == 1 ? values[0] : add_call(graph, "tuple", {}, values)));
    }
    return parts.empty() ? atom : joined(graph, op::and_, parts);
}

/// `(a, b).1` is `a`.
constexpr expr_id without_tuple_members(plan& graph, expr_id id) {
    const expr& e = graph[id];
    if (e.kind != expr_kind::call || e.is_constant()) return id;
    list<expr_id> operands;
    bool changed = false;
    for (const expr_id operand : graph.operands(id))
        changed = operands[operands.push(without_tuple_members(graph, operand))] != operand || changed;
    if (e.role == op::tuple_element && graph[operands[0]].role == op::tuple) {
        const expr& place = graph[operands[1]];
        if (place.is_integer_literal() && place.integer >= 1 && place.integer <= graph[operands[0]].operands.count)
            return graph.operand(operands[0], static_cast<int>(place.integer) - 1);
    }
    return changed ? add_like(graph, e, operands) : id;
}

///     WHERE (book, line) > (14, 400)
///     WHERE ... AND (book > 14 OR book = 14 AND line > 400)
///
/// That is how the engine defines the order of tuples. `book > 14 AND line > 400` would lose line 1 of book 15.
constexpr expr_id expand_tuple_comparison(plan& graph, expr_id atom) {
    if (!graph[atom].uses(has::column)) return atom;
    const bool picks_member =
        any_term(graph, atom, has::column, [&](expr_id id) { return graph[id].role == op::tuple_element; });
    if (picks_member) atom = without_tuple_members(graph, atom);
    const op role = graph[atom].role;
    if (role == op::in && graph[graph.operand(atom, 0)].role == op::tuple) return listed_by_members(graph, atom);
    if (!is_comparison(role) || role == op::not_equals ||
        !are_matching_tuples(graph, graph.operand(atom, 0), graph.operand(atom, 1)))
        return atom;
    for (const expr_id side : graph.operands(atom))
        for (const expr_id member : graph.operands(side))
            if (!has_exact_equality(graph[member].result)) return atom;
    return compared_by_members(graph, role, graph.operand(atom, 0), graph.operand(atom, 1));
}

}  // namespace pushdown::detail
