#pragma once

#include "pushdown/functions/calls.hpp"
#include "pushdown/parse/binding/checks.hpp"
#include "pushdown/parse/binding/state.hpp"

/// Keyset paging: the condition that a row sorts after a cursor, made from the query's own ORDER BY.
/// The index does not follow `(a, b) > (x, y)`, so it is `a >= x AND (a > x OR b > y)`.
namespace pushdown::detail::binding {

/// One key of the ORDER BY, and the cursor's value for it.
struct paged_key {
    expr_id key;
    expr_id value;
    bool descends = false;
    bool nulls_first = false;
};

constexpr paged_key paged_by(binding_state& state, expr_id sorted, expr_id value) {
    const plan& graph = state.graph;
    paged_key made{without_modifiers(graph, sorted), value};
    for (; sorted != made.key; sorted = graph.operand(sorted, 0)) {
        const text& words = graph[sorted].name;
        made.descends = made.descends || words == "DESC";
        made.nulls_first = made.nulls_first || words == "NULLS FIRST";
        if (words != "DESC" && words != "NULLS FIRST")
            state.problem.report(none, "`after` cannot page a key WITH FILL; wrap the query in `subquery(...)`");
    }
    // For these, `<` is the order of ORDER BY, but for NULL or NaN.
    const type& sort = graph[made.key].result;
    if (!has_exact_equality(sort) && (!sort.is(type_family::floating) || sort.nullable))
        state.problem.report(none, "`after` cannot page by `", shown{graph, made.key}, "`, ",
                             sort.is_known() ? text{"which is "} : text{"whose type is "}, sort,
                             "; cast it to a number, a string or a time");
    return made;
}

/// Whether the key sorts after the value, or with `or_equal` also beside it. NULL and NaN sort at one end.
constexpr expr_id sorts_after(binding_state& state, const paged_key& paged, bool or_equal) {
    plan& graph = state.graph;
    constexpr text comparisons[2][2] = {{"greater", "greaterOrEquals"}, {"less", "lessOrEquals"}};
    const expr_id ordered = add_predicate(graph, comparisons[paged.descends][or_equal], paged.key, paged.value);
    check_call(graph, ordered, graph.operands(ordered), state.problem);

    const type sort = graph[paged.key].result;
    if (!sort.nullable && !sort.is(type_family::floating)) return ordered;
    const auto is_at_end = [&](expr_id term) {
        return add_call(graph, sort.nullable ? text{"isNull"} : text{"isNaN"}, types::uint8, {&term, 1});
    };
    expr_id beyond = is_at_end(paged.nulls_first ? paged.value : paged.key);
    if (!or_equal) {
        const expr_id tied = is_at_end(paged.nulls_first ? paged.key : paged.value);
        beyond = add_predicate(graph, "and", beyond, add_predicate(graph, "not", {&tied, 1}));
    }
    return add_predicate(graph, "or", ordered, beyond);
}

/// The last filter that the rows pass before they are sorted, unless an earlier one keeps the same rows.
constexpr expr_id& filter_for_cursor(select_clauses& s, const expr& condition) {
    if ((s.traits & has::window) != 0) return s.qualify;
    return condition.uses(has::aggregate) || s.groups != grouping::plain || s.with_totals ? s.having : s.where;
}

/// `cursor` is one value, or a tuple of them.
constexpr void start_after(binding_state& state, select_clauses& s, expr_id cursor) {
    plan& graph = state.graph;
    const range_of<expr_id> keys = graph.operands(s.order_by);
    const range_of<expr_id> values =
        graph[cursor].role == op::tuple ? graph.operands(cursor) : range_of<expr_id>{&cursor, 1};
    if (keys.size < values.size && state.context.is_draft) return;
    if (keys.size != values.size || keys.empty())
        return state.problem.report(none, "`after` takes one value for each key of `order_by`, which has ", keys.size,
                                    ", and is given ", values.size);
    if (s.limit_by != no_expr)
        return state.problem.report(none, "`after` would change what `limit_by` keeps; wrap that in `subquery(...)`");

    expr_id condition = no_expr;
    for (int i = keys.size - 1; i >= 0; --i) {
        const paged_key paged = paged_by(state, keys[i], values[i]);
        const expr_id after = sorts_after(state, paged, false);
        condition = condition == no_expr ? after
                                         : add_predicate(graph, "and", sorts_after(state, paged, true),
                                                         add_predicate(graph, "or", after, condition));
    }
    expr_id& filter = filter_for_cursor(s, graph[condition]);
    list<expr_id> conjuncts = conjuncts_of(graph, filter);
    flatten(graph, condition, op::and_, conjuncts);
    filter = add_connective(graph, op::and_, conjuncts);
}

}  // namespace pushdown::detail::binding
