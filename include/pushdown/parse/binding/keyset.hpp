#pragma once

#include "pushdown/functions/calls.hpp"
#include "pushdown/functions/types/spelled.hpp"
#include "pushdown/parse/binding/checks.hpp"
#include "pushdown/parse/binding/latent_nulls.hpp"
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
    bool may_be_null = false;
};

/// Whether a cursor of that type drops digits of the key. A page would then repeat the rows that end the one before.
constexpr bool is_coarser(const type& cursor, const type& key) {
    if (key.is(type_family::date)) return cursor.is(type_family::date) && cursor.bytes < key.bytes;
    if (key.is(type_family::datetime)) {
        const auto fraction = [](const type& t) {
            return t.bytes == 8 ? arguments_in(value_type_of(t).base)[0][0] : '0';
        };
        return cursor.is(type_family::date) || (cursor.is(type_family::datetime) && fraction(cursor) < fraction(key));
    }
    if (key.is(type_family::floating))
        return cursor.is_integer() || (cursor.is(key.family) && cursor.bytes < key.bytes);
    const int scale = cursor.is(type_family::decimal) ? digits_of(cursor).scale : 0;
    return key.is(type_family::decimal) && cursor.is_number() && scale < digits_of(key).scale;
}

constexpr paged_key paged_by(binding_state& state, const node& select, expr_id sorted, expr_id value) {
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
    if (!has_exact_equality(sort) && !sort.is(type_family::floating))
        state.problem.report(none, "`after` cannot page by `", shown{graph, made.key},
                             "`; cast it to a number, a String, a date or a DateTime");
    if (const expr& given = graph[value]; given.uses(has::parameter) && is_coarser(given.result, sort))
        state.problem.report(none, "`", shown{graph, made.key}, "` is ", sort, ", which a cursor of type ",
                             given.result, " cannot hold");
    made.may_be_null = sort.nullable || has_latent_nulls(graph, select, made.key);
    return made;
}

/// Whether the key sorts after the value, or with `or_equal` also beside it. NaN sorts at one end, and NULL beyond it.
constexpr expr_id sorts_after(binding_state& state, const paged_key& paged, bool or_equal) {
    plan& graph = state.graph;
    constexpr text comparisons[2][2] = {{"greater", "greaterOrEquals"}, {"less", "lessOrEquals"}};
    const expr_id ordered = add_predicate(graph, comparisons[paged.descends][or_equal], paged.key, paged.value);
    check_call(graph, ordered, graph.operands(ordered), state.problem);

    const expr_id outer = paged.nulls_first ? paged.value : paged.key;
    const expr_id inner = paged.nulls_first ? paged.key : paged.value;
    const auto is = [&](const text& test, expr_id term) { return add_call(graph, test, types::uint8, {&term, 1}); };
    const auto unless = [&](expr_id condition, expr_id exception) {
        return add_predicate(graph, "and", condition, add_predicate(graph, "not", {&exception, 1}));
    };
    list<expr_id> ways;
    ways.push(ordered);
    if (graph[paged.key].result.is(type_family::floating)) {
        const expr_id is_nan = is("isNaN", outer);
        if (!or_equal)
            ways.push(unless(is_nan, is("isNaN", inner)));
        else
            ways.push(paged.may_be_null ? unless(is_nan, is("isNull", inner)) : is_nan);
    }
    if (paged.may_be_null) ways.push(or_equal ? is("isNull", outer) : unless(is("isNull", outer), is("isNull", inner)));
    return add_connective(graph, op::or_, ways);
}

/// The last filter that the rows pass before they are sorted, unless an earlier one keeps the same rows.
constexpr expr_id& filter_for_cursor(select_clauses& s, const expr& condition) {
    if ((s.traits & has::window) != 0) return s.qualify;
    return condition.uses(has::aggregate) || s.groups != grouping::plain || s.with_totals ? s.having : s.where;
}

/// `cursor` is one value, or a tuple of them.
constexpr void start_after(binding_state& state, node& select, expr_id cursor) {
    plan& graph = state.graph;
    select_clauses& s = select.edit_clauses();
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
        const paged_key paged = paged_by(state, select, keys[i], values[i]);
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
