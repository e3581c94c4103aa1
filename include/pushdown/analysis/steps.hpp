#pragma once

#include <cstdint>

#include "pushdown/analysis/atoms.hpp"
#include "pushdown/plan/settings.hpp"

/// A SELECT as the small steps that compute it, and what logic says of each kind. The model, `push_down` and `rewrite`
/// all read these facts. What the engine makes of them is for `passes/`.
namespace pushdown::detail {

enum class clause : std::uint8_t { prewhere, where, having, qualify, on };

/// What keeps a condition from going further down.
enum class barrier : std::uint8_t {
    limit,
    fill,
    limit_by,
    window,
    aggregate,
    totals,
    subtotals,
    state,
    array_join,
    set_operation,
    constant,
    both_sides,
    padded_side,
    matched_side,
    global_join,
    correlated,
    materialized,
    no_table,
    too_large,
    window_of_version,
    limit_by_of_version,
};

enum class step_kind : std::uint8_t {
    limit,
    fill,
    project,  ///< Above it, conditions are on the SELECT's result; below it, on its FROM.
    limit_by,
    distinct,
    sort,
    filter,
    window,
    totals,
    subtotals,  ///< ROLLUP, CUBE or GROUPING SETS.
    aggregate,
    stateful,  ///< A function such as `rowNumberInAllBlocks()`.
    unfold,    ///< The function `arrayJoin`.
};

/// Which conditions give the same result below a step as above it.
enum class crossing : std::uint8_t {
    all,
    by_keys,     ///< Those that all rows of a group pass or fail together.
    by_sources,  ///< Those that do not use what the step makes.
    nothing,
};

struct step_facts {
    crossing admits = crossing::all;
    barrier stops_as = barrier::limit;  ///< For the conditions that it does not admit.
    bool is_row_wise = false;           ///< It makes at most one row of each row, by that row alone.
    bool buffers = false;               ///< It looks at many rows before it hands one on.
    bool adds_rows = false;             ///< Some of its rows hold values that no row of its input does.
};

constexpr step_facts facts_of(step_kind kind) {
    switch (kind) {
    case step_kind::project:
    case step_kind::filter: return {.is_row_wise = true};
    case step_kind::sort: return {.is_row_wise = true, .buffers = true};
    case step_kind::distinct: return {.buffers = true};
    case step_kind::limit_by: return {.admits = crossing::by_keys, .stops_as = barrier::limit_by, .buffers = true};
    case step_kind::window: return {.admits = crossing::by_keys, .stops_as = barrier::window, .buffers = true};
    case step_kind::aggregate: return {.admits = crossing::by_keys, .stops_as = barrier::aggregate, .buffers = true};
    case step_kind::unfold: return {.admits = crossing::by_sources, .stops_as = barrier::array_join};
    case step_kind::limit: return {.admits = crossing::nothing, .stops_as = barrier::limit};
    case step_kind::fill: return {.admits = crossing::nothing, .stops_as = barrier::fill, .adds_rows = true};
    case step_kind::totals: return {.admits = crossing::nothing, .stops_as = barrier::totals, .adds_rows = true};
    case step_kind::subtotals:
        return {.admits = crossing::nothing, .stops_as = barrier::subtotals, .buffers = true, .adds_rows = true};
    case step_kind::stateful: return {.admits = crossing::nothing, .stops_as = barrier::state};
    }
    return {.admits = crossing::nothing};
}

struct step {
    step_kind kind = step_kind::project;
    expr_id subject = no_expr;  ///< A filter's condition, or the list of a step's keys. Windows have each their own.
    clause written_in = clause::where;
};

constexpr bool fills_gaps(const plan_view& graph, const node& select) {
    for (expr_id key : graph.operands(select.clauses().order_by))
        for (; graph[key].kind == expr_kind::modifier; key = graph.operand(key, 0))
            if (graph[key].name == "WITH FILL") return true;
    return false;
}

/// Visits the steps of a SELECT from its result back to its FROM.
constexpr void for_each_step(const plan_view& graph, const node& select, const auto& visit) {
    const select_clauses& s = select.clauses();
    if (limits_rows(graph, select)) visit(step{step_kind::limit});
    if (s.order_by != no_expr && fills_gaps(graph, select)) visit(step{step_kind::fill});
    visit(step{step_kind::project});
    if (s.limit_by != no_expr) visit(step{step_kind::limit_by, s.limit_by});
    if (s.order_by != no_expr) visit(step{step_kind::sort, s.order_by});
    if (s.distinct) visit(step{step_kind::distinct});
    if (s.qualify != no_expr) visit(step{step_kind::filter, s.qualify, clause::qualify});
    if ((s.traits & has::window) != 0) visit(step{step_kind::window});
    if (s.having != no_expr) visit(step{step_kind::filter, s.having, clause::having});
    if (s.with_totals) visit(step{step_kind::totals});
    if (s.aggregates)
        visit(step{s.groups == grouping::plain ? step_kind::aggregate : step_kind::subtotals, s.group_by});
    if ((s.traits & has::state) != 0) visit(step{step_kind::stateful});
    if (s.where != no_expr) visit(step{step_kind::filter, s.where, clause::where});
    if (s.prewhere != no_expr) visit(step{step_kind::filter, s.prewhere, clause::prewhere});
    if ((s.traits & has::array_join) != 0 || (s.where != no_expr && graph.exprs[s.where].uses(has::array_join)))
        visit(step{step_kind::unfold});
}

constexpr bool any_step(const plan_view& graph, const node& s, const auto& test) {
    bool found = false;
    for_each_step(graph, s, [&](const step& one) { found = found || test(one); });
    return found;
}

/// Visits each window of a SELECT, with the place of the column that holds it, or `none` in another clause.
constexpr void for_each_window(const plan_view& graph, const node& s, const auto& visit) {
    const auto search = [&](expr_id holder, int column) {
        for_each_term(graph, holder, has::window, [&](expr_id id) {
            if (graph[id].kind == expr_kind::window) visit(id, column);
        });
    };
    for (int i = 0; i < s.columns.count; ++i) search(graph.columns[s.columns.first + i].value, i);
    for (const expr_id holder : {s.clauses().qualify, s.clauses().order_by, s.clauses().limit_by}) search(holder, none);
}

constexpr expr_id partition_of(const plan_view& graph, expr_id window) { return graph.operand(window, 1); }

/// Whether rows that are equal in these keys all pass the condition or all fail it.
constexpr bool decided_by(const plan_view& graph, expr_id condition, range_of<expr_id> keys) {
    return built_from(graph, condition, [&](expr_id id) {
        return has_exact_equality(graph[id].result) && contains_same(graph, keys, id);
    });
}

/// Whether a condition on the FROM of `s` keeps the same rows below the step as above it.
constexpr bool may_cross(const plan_view& graph, const node& s, const step& crossed, expr_id condition) {
    switch (facts_of(crossed.kind).admits) {
    case crossing::all: return crossed.kind != step_kind::filter || !graph[crossed.subject].uses(has::state);
    case crossing::by_sources: return !graph[condition].uses(has::array_join);
    case crossing::nothing: return false;
    case crossing::by_keys: break;
    }
    if (crossed.kind != step_kind::window) return decided_by(graph, condition, graph.operands(crossed.subject));
    bool suits_all = true;
    for_each_window(graph, s, [&](expr_id window, int /*column*/) {
        suits_all = suits_all && decided_by(graph, condition, graph.operands(partition_of(graph, window)));
    });
    return suits_all;
}

}  // namespace pushdown::detail
