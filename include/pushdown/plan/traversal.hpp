#pragma once

#include "pushdown/plan/plan.hpp"

namespace pushdown::detail {

/// The traits that a term has of itself, whatever its operands.
constexpr unsigned own_traits(const expr& e) {
    if (e.kind == expr_kind::window) return has::window;
    if (e.kind == expr_kind::raw) return has::raw_sql | has::unknown_function | has::randomness;
    if (e.kind != expr_kind::call) return e.operands.count == 0 ? e.traits : 0;
    const function& f = *e.callee;
    unsigned traits = 0;
    if (f.kind == function_kind::aggregate && e.integer == 0) traits |= has::aggregate;
    if (f.determinism == determinism::unknown) traits |= has::unknown_function;
    if (f.determinism == determinism::per_query) traits |= has::query_value;
    if (f.determinism == determinism::per_row) traits |= has::randomness;
    if (f.determinism == determinism::stateful) traits |= has::state;
    if (f.role == op::array_join) traits |= has::array_join;
    if (f.role == op::global_in || f.role == op::global_not_in) traits |= has::global_set;
    if (f.role == op::index_hint) traits |= has::granule_dependence;
    if (f.searches_tokens || (!f.is_described && f.kind == function_kind::scalar)) traits |= has::token_search;
    return traits;
}

/// The term `like`, over other operands.
constexpr expr_id add_like(plan& into, const expr& like, range_of<expr_id> operands) {
    return into.add(like, own_traits(like), operands);
}

/// Whether two expressions, perhaps of two plans, are written alike. `same_column` compares the columns.
constexpr bool same(const plan_view& a, expr_id x, const plan_view& b, expr_id y, const auto& same_column) {
    const expr& left = a.exprs[x];
    const expr& right = b.exprs[y];
    if (left.kind != right.kind || left.size != right.size) return false;
    if (left.kind == expr_kind::column) return same_column(left, right);
    if (left.name != right.name && (left.kind != expr_kind::call || !is_same_function(*left.callee, *right.callee)))
        return false;
    if (left.integer != right.integer || left.operands.count != right.operands.count || left.index != right.index)
        return false;
    if (left.kind == expr_kind::literal) return left.result == right.result;
    if (left.node != right.node) return false;
    if (left.kind == expr_kind::subquery) return left.span == right.span;
    for (int i = 0; i < left.operands.count; ++i)
        if (!same(a, a.operand(x, i), b, b.operand(y, i), same_column)) return false;
    return true;
}

constexpr bool same_source_column(const expr& a, const expr& b) {
    return a.node == b.node && a.index == b.index && (a.index != none || a.name == b.name);
}

constexpr bool same(const plan_view& a, expr_id x, const plan_view& b, expr_id y) {
    return same(a, x, b, y, same_source_column);
}
constexpr bool same(const plan_view& graph, expr_id x, expr_id y) { return x == y || same(graph, x, graph, y); }

constexpr bool contains_same(const plan_view& graph, range_of<expr_id> items, expr_id wanted) {
    for (const expr_id item : items)
        if (same(graph, item, wanted)) return true;
    return false;
}

/// Whether `test` holds for some term. Only terms with one of the `traits` are looked at, or into.
constexpr bool any_term(const plan_view& graph, expr_id id, unsigned traits, const auto& test) {
    if (id == no_expr || (graph.exprs[id].traits & traits) == 0) return false;
    if (test(id)) return true;
    for (int i = 0; i < graph.exprs[id].operands.count; ++i)
        if (any_term(graph, graph.operand(id, i), traits, test)) return true;
    return false;
}

constexpr void for_each_term(const plan_view& graph, expr_id id, unsigned traits, const auto& visit) {
    any_term(graph, id, traits, [&](expr_id term) {
        visit(term);
        return false;
    });
}

constexpr bool all_columns(const plan_view& graph, expr_id id, const auto& test) {
    return !any_term(graph, id, has::column, [&](expr_id term) {
        return graph.exprs[term].kind == expr_kind::column && !test(graph.exprs[term]);
    });
}

constexpr void for_each_column(const plan_view& graph, expr_id id, const auto& visit) {
    all_columns(graph, id, [&](const expr& used) {
        visit(used);
        return true;
    });
}

/// Copies an expression into a plan, which may be its own. `replace` gives the id to use for a term, or `no_expr`.
constexpr expr_id copy_expr(const plan_view& from, expr_id id, plan& into, const auto& replace) {
    if (const expr_id replacement = replace(id); replacement != no_expr) return replacement;
    const expr& e = from.exprs[id];
    if (e.operands.count == 0) return into.add(e);
    list<expr_id> operands;
    for (int i = 0; i < e.operands.count; ++i) operands.push(copy_expr(from, from.operand(id, i), into, replace));
    return add_like(into, e, operands);
}

constexpr expr_id copy_expr(const plan_view& from, expr_id id, plan& into) {
    return copy_expr(from, id, into, [](expr_id) { return no_expr; });
}

/// The expression with each column replaced by what `replace` gives for it. Parts without columns are shared.
constexpr expr_id replace_columns(plan& graph, expr_id id, const auto& replace) {
    const expr& e = graph.exprs[id];
    if ((e.traits & has::column) == 0) return id;
    if (e.kind == expr_kind::column) {
        const expr_id replacement = replace(id);
        return replacement == no_expr ? graph.add(e) : replacement;
    }
    // A contract comes here for each condition in each view, and most calls have two operands.
    if (e.operands.count == 2) {
        const expr_id* const given = graph.operand_ids + e.operands.first;
        const expr_id both[] = {replace_columns(graph, given[0], replace), replace_columns(graph, given[1], replace)};
        return graph.add(e, own_traits(e), {both, 2});
    }
    list<expr_id> operands;
    for (const expr_id operand : graph.operands(id)) operands.push(replace_columns(graph, operand, replace));
    return add_like(graph, e, operands);
}

/// Appends the operands of nested ANDs, or of nested ORs. Anything else is its own one operand.
constexpr void flatten(const plan_view& graph, expr_id id, op connective, list<expr_id>& out) {
    if (id == no_expr) return;
    if (graph.exprs[id].role != connective) {
        out.push(id);
        return;
    }
    for (const expr_id operand : graph.operands(id)) flatten(graph, operand, connective, out);
}

constexpr list<expr_id> conjuncts_of(const plan_view& graph, expr_id id) {
    list<expr_id> parts;
    flatten(graph, id, op::and_, parts);
    return parts;
}

/// The expression that a sort key sorts by.
constexpr expr_id without_modifiers(const plan_view& graph, expr_id id) {
    while (graph.exprs[id].kind == expr_kind::modifier) id = graph.operand(id, 0);
    return id;
}

}  // namespace pushdown::detail
