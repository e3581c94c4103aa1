#pragma once

#include "pushdown/functions/table.hpp"
#include "pushdown/plan/traversal.hpp"

/// Calls that the analyses and rules make themselves.
namespace pushdown::detail {

constexpr expr_id add_call(plan& graph, const text& name, const type& result, range_of<expr_id> arguments) {
    const function& callee = find_listed(name);
    return add_like(graph,
                    {.kind = expr_kind::call, .role = callee.role, .name = name, .result = result, .callee = &callee},
                    arguments);
}

constexpr expr_id add_call(plan& graph, const text& name, const type& result, expr_id first, expr_id second) {
    const expr_id both[] = {first, second};
    return add_call(graph, name, result, {both, 2});
}

constexpr expr_id add_predicate(plan& graph, const text& name, range_of<expr_id> arguments) {
    bool nullable = false;
    for (const expr_id argument : arguments) nullable = nullable || graph[argument].result.nullable;
    return add_call(graph, name, types::uint8.or_null(nullable), arguments);
}

constexpr expr_id add_predicate(plan& graph, const text& name, expr_id first, expr_id second) {
    const expr_id both[] = {first, second};
    return add_predicate(graph, name, {both, 2});
}

/// The AND or the OR of the parts: the part itself if there is one, `no_expr` if there are none.
constexpr expr_id add_connective(plan& graph, op connective, range_of<expr_id> parts) {
    if (parts.size < 2) return parts.empty() ? no_expr : parts[0];
    return add_predicate(graph, connective == op::and_ ? text{"and"} : text{"or"}, parts);
}

/// A cast that the engine adds unseen. It has no second operand: its target is its result type.
constexpr expr_id add_cast(plan& graph, expr_id value, const type& target) {
    return add_call(graph, "CAST", target, {&value, 1});
}

/// The comparison that holds with its operands exchanged.
constexpr op mirrored(op role) {
    switch (role) {
    case op::less: return op::greater;
    case op::less_or_equals: return op::greater_or_equals;
    case op::greater: return op::less;
    case op::greater_or_equals: return op::less_or_equals;
    default: return role;
    }
}

/// The operator that `NOT` makes of one, or `op::other`.
constexpr op inverse(op role) {
    constexpr op pairs[][2] = {
        {op::equals, op::not_equals},   {op::less, op::greater_or_equals},  {op::greater, op::less_or_equals},
        {op::in, op::not_in},           {op::global_in, op::global_not_in}, {op::like, op::not_like},
        {op::is_null, op::is_not_null}, {op::empty, op::not_empty},         {op::and_, op::or_}};
    for (const auto& pair : pairs)
        if (pair[0] == role || pair[1] == role) return pair[pair[0] == role ? 1 : 0];
    return op::other;
}

constexpr text name_of(op role) {
    for (const function& entry : entries::operators)
        if (entry.role == role) return entry.name;
    return {};
}

}  // namespace pushdown::detail
