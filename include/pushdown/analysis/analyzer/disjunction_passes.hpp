#pragma once

#include "pushdown/analysis/analyzer/atom_passes.hpp"
#include "pushdown/analysis/analyzer/comparison_chain.hpp"
#include "pushdown/analysis/folding.hpp"

/// The parts of the engine's `LogicalExpressionOptimizerPass` that work on an OR. Each gives what it becomes, or
/// `no_expr`.
namespace pushdown::detail {

struct disjunction {
    expr_id written;
    range_of<expr_id> branches;  ///< As the passes have left them, with nested ORs flattened.
    bool is_whole_clause;
    bool loses_terms = false;
};

/// Three or more `x = c` are `x IN (...)`, and two if x is LowCardinality.
constexpr expr_id replace_equalities_with_in(const analyzer_scope& in, constant_folder& /*fold*/, disjunction& whole) {
    plan& graph = in.graph;
    const comparison first = comparison_in(graph, whole.branches[0]);
    if (!first || graph[first.subject].result.nullable || is_dictionary_lookup(graph[first.subject]) ||
        whole.branches.size < (graph[first.subject].result.low_cardinality ? 2 : 3))
        return no_expr;
    list<expr_id> constants;
    for (const expr_id branch : whole.branches) {
        const comparison c = comparison_in(graph, branch);
        if (c.role != op::equals || !same(graph, c.subject, first.subject)) return no_expr;
        constants.push(c.constant);
    }
    return add_predicate(graph, "in", first.subject, add_call(graph, "tuple", {}, constants));
}

/// The engine looks for a branch of one test among the parts of the others, but not in their nested ANDs.
constexpr bool lies_nested(const plan_view& graph, expr_id written_or, expr_id test) {
    for (const expr_id branch : graph.operands(written_or)) {
        if (graph[branch].role != op::and_ || contains_same(graph, graph.operands(branch), test)) continue;
        for (const expr_id part : graph.operands(branch))
            if (graph[part].role == op::and_ || equates_tuples(graph, part)) return true;
    }
    return false;
}

constexpr list<expr_id> common_factors(const plan_view& graph, constant_folder& fold, const disjunction& whole) {
    list<expr_id> common = conjuncts_of(graph, whole.branches[0]);
    if (common.size() > comparison_chain::most_compared) return {};
    for (int b = 1; b < whole.branches.size && !common.empty(); ++b) {
        const list<expr_id> parts = conjuncts_of(graph, whole.branches[b]);
        for (int i = common.size() - 1; i >= 0; --i)
            if (!contains_same(graph, parts, common[i])) common.erase(i);
    }
    if (common.empty()) return {};
    for (const expr_id branch : whole.branches) {
        const expr_id folded = fold(branch).term;
        // A branch that has been folded to false shares nothing with the others.
        if (fold.known_truth(folded) == answer::no ||
            (same(graph, folded, common[0]) && lies_nested(graph, whole.written, folded)))
            return {};
    }
    return common;
}

/// `(a AND b) OR (a AND c)` is `a AND (b OR c)`.
constexpr expr_id extract_common_expressions(const analyzer_scope& in, constant_folder& fold, disjunction& whole) {
    plan& graph = in.graph;
    if (!in.active.optimize_extract_common_expressions) return no_expr;
    list<expr_id> common = common_factors(graph, fold, whole);
    if (common.empty() || !in.active.does(behaviours::common_factors_leave_or)) return no_expr;

    list<expr_id> rests;
    for (const expr_id branch : whole.branches) {
        list<expr_id> rest;
        for (const expr_id part : conjuncts_of(graph, branch))
            if (!contains_same(graph, common, part)) rest.push(part);
        whole.loses_terms = whole.loses_terms || rest.empty();
        rests.push(add_connective(graph, op::and_, rest));
    }
    if (!whole.loses_terms) common.push(add_connective(graph, op::or_, rests));
    const expr_id factored = add_connective(graph, op::and_, common);
    // The engine casts the clause back to its old type, and its own indexes cannot see through that cast.
    const type& written_type = graph[whole.written].result;
    return whole.is_whole_clause && written_type.nullable && !graph[factored].result.nullable &&
                   fold.truth_of(factored) == answer::unknown &&
                   in.active.does(behaviours::factored_filter_is_cast_back)
               ? add_cast(graph, factored, written_type)
               : factored;
}

struct disjunction_pass {
    const char* name;  ///< In the engine's source.
    expr_id (*run)(const analyzer_scope&, constant_folder&, disjunction&);
};

/// The first that applies decides.
inline constexpr disjunction_pass disjunction_passes[] = {
    {"tryReplaceOrEqualsChainWithIn", replace_equalities_with_in},
    {"tryOptimizeCommonExpressionsInOr", extract_common_expressions},
};

}  // namespace pushdown::detail
