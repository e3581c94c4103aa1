#pragma once

#include "pushdown/analysis/analyzer/period_range.hpp"
#include "pushdown/analysis/atoms.hpp"

/// The passes of the engine's analyzer that work on one test. Each gives what the test becomes, or `no_expr`.
namespace pushdown::detail {

struct analyzer_scope {
    plan& graph;
    text_store& store;
    const settings& active;
};

constexpr bool is_equality(op role) { return role == op::equals || role == op::not_equals; }

/// `(a, b) = (1, 2)` is `a = 1 AND b = 2`.
constexpr expr_id eliminate_tuple_comparison(const analyzer_scope& in, expr_id id) {
    plan& graph = in.graph;
    if (!is_equality(graph[id].role) || graph[graph.operand(id, 0)].role != op::tuple) return no_expr;
    const range_of<expr_id> left = graph.operands(graph.operand(id, 0));
    const range_of<expr_id> right = graph.operands(graph.operand(id, 1));
    if (graph[graph.operand(id, 1)].role != op::tuple || left.size != right.size || left.empty()) return no_expr;
    for (const expr_id member : right)
        if (graph[member].result == types::null) return no_expr;
    list<expr_id> parts;
    for (int i = 0; i < left.size; ++i) parts.push(add_predicate(graph, "equals", left[i], right[i]));
    const expr_id all = add_connective(graph, op::and_, parts);
    return graph[id].role == op::equals ? all : add_predicate(graph, "not", {&all, 1});
}

/// `s = ''` is `empty(s)`.
constexpr expr_id convert_empty_string_comparison(const analyzer_scope& in, expr_id id) {
    const comparison c = comparison_in(in.graph, id);
    if (!is_equality(c.role) || !in.graph[c.constant].is_string_literal() || !in.graph[c.constant].name.empty())
        return no_expr;
    const type& tested = in.graph[c.subject].result;
    if (!tested.is_string() || tested.low_cardinality || tested.nullable ||
        !in.active.does(behaviours::blank_comparison_becomes_empty))
        return no_expr;
    return add_predicate(in.graph, c.role == op::equals ? text{"empty"} : text{"notEmpty"}, {&c.subject, 1});
}

/// `(x > 3) = 1` is `x > 3`.
constexpr expr_id remove_redundant_equals(const analyzer_scope& in, expr_id id) {
    const plan_view& graph = in.graph;
    const comparison c = comparison_in(graph, id);
    if (!is_equality(c.role) || !is_boolean(graph[c.subject])) return no_expr;
    expr_id constant = c.constant;
    while (graph[constant].role == op::to_low_cardinality || graph[constant].role == op::convert)
        constant = graph.operand(constant, 0);
    const expr& truth = graph[constant];
    if (!truth.is_integer_literal() || !graph[c.constant].result.is_integer() || truth.integer < 0 || truth.integer > 1)
        return no_expr;
    return (truth.integer == 1) == (c.role == op::equals) ? c.subject : add_predicate(in.graph, "not", {&c.subject, 1});
}

/// `toYear(x) = 2026` is a range of x.
constexpr expr_id convert_to_preimage(const analyzer_scope& in, expr_id id) {
    const comparison c = comparison_in(in.graph, id);
    return c && in.active.optimize_time_filter_with_preimage ? period_rewriter{in.graph, in.store, in.active}(c)
                                                             : no_expr;
}

constexpr bool spell_constant(const plan_view& graph, expr_id id, string_buffer& out) {
    const expr& e = graph[id];
    if (e.is_string_literal()) out << e.name;
    bool spelled = e.is_string_literal() || e.role == op::concat;
    for (const expr_id part : graph.operands(id)) spelled = spelled && spell_constant(graph, part, out);
    return spelled;
}

/// `x LIKE concat('a', '%')` is `x LIKE 'a%'`.
constexpr expr_id fold_pattern(const analyzer_scope& in, expr_id id) {
    plan& graph = in.graph;
    if (is_comparison(graph[id].role) || graph[graph.operand(id, 1)].role != op::concat) return no_expr;
    string_buffer pattern;
    if (!spell_constant(graph, graph.operand(id, 1), pattern)) return no_expr;
    const expr_id operands[] = {graph.operand(id, 0), graph.add_string(in.store.keep(pattern))};
    return add_like(graph, graph[id], {operands, 2});
}

struct atom_pass {
    const char* name;  ///< In the engine's source.
    expr_id (*run)(const analyzer_scope&, expr_id);
    bool is_revisited = false;  ///< Later passes work on the parts of what it gives.
};

/// For comparisons and LIKE. The first that applies decides.
inline constexpr atom_pass atom_passes[] = {
    {"QueryAnalysisPass", fold_pattern},
    {"ComparisonTupleEliminationPass", eliminate_tuple_comparison, true},
    {"ConvertEmptyStringComparisonToFunctionPass", convert_empty_string_comparison},
    {"LogicalExpressionOptimizerPass", remove_redundant_equals, true},
    {"OptimizeDateOrDateTimeConverterWithPreimagePass", convert_to_preimage},
};

/// Most tests are of a bare column against a number or a text, and no pass need look at them.
constexpr bool is_beyond_atom_passes(const plan_view& graph, expr_id id) {
    const expr& constant = graph.exprs[graph.operand(id, 1)];
    return graph.exprs[graph.operand(id, 0)].kind == expr_kind::column && constant.role != op::concat &&
           (constant.name.size > 0 || constant.result.family != type_family::string);
}

}  // namespace pushdown::detail
