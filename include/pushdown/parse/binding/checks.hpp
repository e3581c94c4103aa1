#pragma once

#include "pushdown/functions/result_type.hpp"
#include "pushdown/parse/binding/call_checks.hpp"
#include "pushdown/plan/relation.hpp"
#include "pushdown/plan/traversal.hpp"
#include "pushdown/print/expression_printer.hpp"
#include "pushdown/support/failure.hpp"

/// What the engine refuses in a query whose names are all right. Where a type is not known, nothing is refused.
namespace pushdown::detail::binding {

constexpr void check_set(const plan_view& graph, const expr& membership, const expr& tested, const expr& set,
                         failure& problem) {
    if (set.kind != expr_kind::subquery || graph.nodes[set.node].open) return;
    const int given = columns_of(graph, set.node).size;
    const bool is_single = tested.result.is_number() || tested.result.is_string() || tested.result.is_temporal();
    const int wanted = tested.role == op::tuple ? tested.operands.count : is_single ? 1 : given;
    if (given > 1 && given != wanted)
        problem.report(membership.span.begin, "the subquery after IN has ", given, " columns, and needs ", wanted);
}

constexpr void check_call(const plan_view& graph, expr_id call, range_of<expr_id> arguments, failure& problem) {
    const expr& e = graph.exprs[call];
    if (is_comparison(e.role) && !comparable(graph.exprs[arguments.data[0]], graph.exprs[arguments.data[1]]))
        problem.report(e.span.begin, '`', shown{graph, call}, "` compares ", graph[arguments[0]].result, " with ",
                       graph[arguments[1]].result, "; convert one side");
    if (is_membership(e.role)) check_set(graph, e, graph[arguments[0]], graph[arguments[1]], problem);
    if (e.callee->kind == function_kind::window && e.integer == 0)
        problem.report(e.span.begin, '`', e.name, "` is a window function, so it needs OVER");
    if (e.callee->kind == function_kind::scalar && e.integer != 0)
        problem.report(e.span.begin, '`', e.name,
                       "` is neither an aggregate nor a window function, so it takes no OVER");
    if (e.callee->accepts == domain::any) return;
    if (arguments.empty()) return problem.report(e.span.begin, '`', e.name, "` needs an argument");
    constexpr text wanted[] = {"", "a number", "a date or a time", "a DateTime", "a string"};
    const expr& first = graph[arguments[0]];
    if (!first.is_constant() && !within(e.callee->accepts, first.result) && !escapes_checks(graph, arguments))
        problem.report(e.span.begin, '`', e.name, "` takes ", wanted[static_cast<int>(e.callee->accepts)], ", and `",
                       shown{graph, arguments[0]}, "` is ", first.result);
}

/// `refused` are the traits that cannot stand in this clause.
constexpr void check_filter(const plan_view& graph, expr_id filter, unsigned refused, int position, failure& problem) {
    if (filter == no_expr) return;
    const expr& e = graph[filter];
    if (e.span.begin != none) position = e.span.begin;
    if (e.uses(refused & has::window))
        problem.report(position, '`', shown{graph, filter}, "` has a window function, so it belongs in QUALIFY");
    if (e.uses(refused & has::aggregate))
        problem.report(position, '`', shown{graph, filter}, "` has an aggregate, so it belongs in HAVING");
    if (e.result.is_string() || e.result.is_temporal() || e.result.is_array())
        problem.report(position, '`', shown{graph, filter}, "` is ", e.result,
                       ", and no condition; compare it with something");
}

constexpr void check_prewhere(const plan_view& graph, const node& select, failure& problem) {
    if (select.clauses().prewhere == no_expr) return;
    node_id first = select.input;
    while (first != no_node && graph.nodes[first].kind >= node_kind::join) first = graph.nodes[first].input;
    const bool is_view =
        first != no_node && graph.nodes[first].table().resolved && graph.nodes[first].table().source->is_view();
    if (first == no_node || graph.nodes[first].kind == node_kind::subquery || (is_view && first == select.input))
        problem.report(graph[select.clauses().prewhere].span.begin,
                       "PREWHERE needs a table, not a view or a subquery; write WHERE");
}

constexpr void check_filters(const plan_view& graph, const node& select, failure& problem) {
    check_filter(graph, select.clauses().prewhere, has::aggregate | has::window, select.span.begin, problem);
    check_filter(graph, select.clauses().where, has::aggregate | has::window, select.span.begin, problem);
    check_filter(graph, select.clauses().having, has::window, select.span.begin, problem);
    check_prewhere(graph, select, problem);
}

constexpr bool holds_parameter(const plan_view& graph, range_of<expr_id> terms) {
    bool found = false;
    for (const expr_id term : terms) found = found || graph[term].uses(has::parameter);
    return found;
}

constexpr void check_grouped(const plan_view& graph, expr_id id, range_of<expr_id> keys, failure& problem) {
    if (id == no_expr || !graph[id].uses(has::column) || graph[id].callee->kind == function_kind::aggregate ||
        graph[id].uses(has::unknown_function) || contains_same(graph, keys, id))
        return;
    if (graph[id].kind == expr_kind::column)
        problem.report(
            none, '`', graph[id].name, "` is neither aggregated nor in group_by",
            holds_parameter(graph, keys) ? text{"; a key with a C++ value in it is named by its alias"} : text{});
    for (const expr_id operand : graph.operands(id)) check_grouped(graph, operand, keys, problem);
}

}  // namespace pushdown::detail::binding
