#pragma once

#include "pushdown/analysis/comparison.hpp"

namespace pushdown::detail {

/// Whether a conversion such as `toUInt32OrNull('7')` surely succeeds.
constexpr bool reads_as(const expr& spelled, const type& target) {
    if (!spelled.is_string_literal()) return false;
    const value read = beside(string_constant(spelled.name), target);
    return read.is_known() &&
           (!target.is_integer() || (read.kind == value_kind::integer && !outside_type(target, op::equals, read)));
}

/// Whether a term is NULL for every row. What only the server knows, such as a parameter, is taken not to be.
constexpr answer is_always_null(const plan_view& graph, expr_id id) {
    const expr& e = graph.exprs[id];
    if (e.result.is(type_family::nothing)) return answer::yes;
    if (e.kind != expr_kind::call) return answer::no;
    if (e.role == op::element && is_always_null(graph, graph.operand(id, 1)) == answer::yes) return answer::yes;
    if (!e.result.is_nullable() || e.operands.count == 0 ||
        e.uses(has::row_value | has::parameter | has::subquery | has::query_value))
        return answer::no;
    if (const value known = evaluator{graph}(id); known.is_known()) return answer_of(known.kind == value_kind::null);

    const expr_id first = graph.operand(id, 0);
    if (e.role == op::to_nullable || (e.role == op::cast && (!graph[first].result.is_string() || e.result.is_string())))
        return is_always_null(graph, first);
    answer by_operands = answer::no;
    bool inherits = false;
    for (const expr_id operand : graph.operands(id)) {
        inherits = inherits || graph[operand].result.is_nullable();
        by_operands = either(by_operands, both(is_always_null(graph, operand), answer::unknown));
    }
    if (inherits) return by_operands;
    return reads_as(graph[first], e.result) ? answer::no : answer::unknown;
}

/// The same for a test of two operands, which is NULL if either is.
constexpr answer is_null_test(const plan_view& graph, expr_id id) {
    const expr& e = graph.exprs[id];
    const bool passes_null = is_comparison(e.role) || (e.role >= op::like && e.role <= op::not_ilike) ||
                             e.role == op::starts_with || e.role == op::ends_with || e.role == op::match;
    if (!passes_null) return is_always_null(graph, id);
    return either(is_always_null(graph, graph.operand(id, 0)), is_always_null(graph, graph.operand(id, 1)));
}

}  // namespace pushdown::detail
