#pragma once

#include "pushdown/analysis/survey.hpp"
#include "pushdown/functions/preimage/moments.hpp"
#include "pushdown/rules/gain/need.hpp"

/// A true condition still loses rows if an index misjudges it. These say where the engine's are known to be right.
namespace pushdown::detail {

/// Whether the engine is known to go wrong on this term: its indexes on floats and on `toDayOfWeek` in a zone, and its
/// reads on the length of a FixedString, which is 0 in some plans.
constexpr bool misleads_indexes(const plan_view& graph, expr_id term) {
    return any_term(graph, term, has::column, [&](expr_id id) {
        const text& callee =
            graph[id].callee->stands_for.empty() ? graph[id].callee->name : graph[id].callee->stands_for;
        return graph[id].result.family == type_family::floating || callee == "toDayOfWeek" ||
               (callee == "length" && graph[graph.operand(id, 0)].result.is(type_family::fixed_string));
    });
}

/// Whether the engine turns a range on a time into one on this indexed expression, which does not keep its order.
constexpr bool maps_ranges_wrongly(const plan_view& graph, expr_id indexed) {
    return any_term(graph, indexed, has::column, [&](expr_id id) {
        const expr_id variable = graph[id].kind == expr_kind::call ? sole_variable(graph, id) : no_expr;
        return variable != no_expr && graph[variable].result.is_temporal() && maps_ranges(graph, id, variable) &&
               !keeps_order(graph, id, variable);
    });
}

constexpr bool has_zoneless_time(const plan_view& graph, expr_id term) {
    return !all_columns(graph, term, [](const expr& used) {
        return used.result.family != type_family::datetime || !used.result.time_zone().empty();
    });
}

/// Under a `session_timezone` that nobody told us of, a DateTime without a zone is in the server's zone to some
/// functions and indexes and in the session's to others. A condition on one then lets every row pass.
constexpr expr_id unless_session_has_zone(plan& graph, expr_id term) {
    if (!has_zoneless_time(graph, term) || graph[term].uses(has::subquery)) return term;
    const expr_id name = graph.add_string("session_timezone");
    const expr_id zone = add_call(graph, "getSetting", types::string, {&name, 1});
    return joined(graph, op::or_, term, add_predicate(graph, "notEquals", zone, graph.add_string({})));
}

/// Whether the engine may prune by a function of a time that wraps around for far dates. It then loses rows or not as
/// its search falls out, and any change to the filter can tip that. For DateTime64 and Date32 that takes FINAL.
constexpr bool prunes_by_wrapping_function(const plan_view& graph, const arrival& a, const table_read& read) {
    if (a.primary.reaches == answer::no && a.minmax.reaches == answer::no) return false;
    const plan_view& table = read.table->body;
    return any_term(graph, a.term, has::column, [&](expr_id id) {
        const expr& e = graph[id];
        const expr_id variable = e.callee->to_engine == monotonicity::none ? no_expr : sole_variable(graph, id);
        if (variable == no_expr || !graph[variable].result.is_temporal() ||
            place_among(graph, id, table, table.operands(read.table->order_by)) != none ||
            place_among(graph, id, table, table.operands(read.table->partition_by)) != none)
            return false;
        if (is_wide_moment(graph[variable].result)) return read.final && !is_wide_moment(e.result);
        const bool only_converts =
            (e.role == op::convert || e.role == op::cast || e.role == op::if_null) &&
            (e.result.is_string() || is_wide_moment(e.result) || e.result.bare() == graph[variable].result.bare());
        return engine_monotonicity(graph, id, variable) == monotonicity::always && !only_converts &&
               !keeps_order(graph, id, variable);
    });
}

/// Whether a constant is known to lie, in every zone, within the years that a DateTime holds.
constexpr bool is_near_date(const plan_view& graph, expr_id constant) {
    const expr& e = graph[constant];
    if (e.role == op::convert || e.role == op::cast || e.callee->rule == result_rule::datetime64)
        return e.result.is_temporal() && e.operands.count > 0 && is_near_date(graph, graph.operand(constant, 0));
    const value earliest = e.is_string_literal() && e.name.size >= 10 ? moment_from(e.name.first(10), types::date)
                                                                      : evaluator{graph}.lower_bound(constant);
    return earliest.is_temporal() && order_of(earliest, {value_kind::day, 0}) > 0;
}

/// Whether the primary key gets a range on the column that is not known to start after 1970 and end before 2106.
constexpr bool admits_far_dates(const plan_view& graph, const table_read& read, const expr& column) {
    const auto is_on_column = [&](const comparison& c) {
        return c && graph[c.subject].kind == expr_kind::column && graph[c.subject].index == column.index;
    };
    bool is_tested = false;
    bool has_start = false;
    bool has_end = false;
    for (const arrival& a : read.arrivals) {
        if (a.primary.reaches == answer::no) continue;
        is_tested = is_tested || any_term(graph, a.term, has::column,
                                          [&](expr_id id) { return is_on_column(comparison_in(graph, id)); });
        const comparison c = comparison_in(graph, a.term);
        if (!is_on_column(c) || c.role == op::not_equals || !is_near_date(graph, c.constant)) continue;
        has_start = has_start || (c.role != op::less && c.role != op::less_or_equals);
        has_end = has_end || (c.role != op::greater && c.role != op::greater_or_equals);
    }
    return is_tested && !(has_start && has_end);
}

/// The same where the function is in the sorting key, as `toDate(ts)` of a DateTime64, and the range is on the column.
constexpr bool prunes_by_wrapping_key(const plan_view& graph, const table_read& read) {
    const plan_view& table = read.table->body;
    for (const expr_id element : table.operands(read.table->order_by))
        if (any_term(table, element, has::column, [&](expr_id id) {
                const expr_id variable = table[id].kind == expr_kind::call ? sole_variable(table, id) : no_expr;
                return variable != no_expr && table[variable].kind == expr_kind::column &&
                       is_wide_moment(table[variable].result) && !is_wide_moment(table[id].result) &&
                       maps_ranges(table, id, variable) && admits_far_dates(graph, read, table[variable]);
            }))
            return true;
    return false;
}

/// The engine prunes by `CAST(id, 'Bool')` as if it were `id`, and loses more rows the narrower its search is.
constexpr bool converts_to_bool(const plan_view& graph, expr_id term) {
    return any_term(graph, term, has::column, [&](expr_id id) {
        return graph[id].kind == expr_kind::call && graph[id].result.base == types::boolean.base &&
               (graph[id].role == op::cast || graph[id].name == "toBool");
    });
}

/// Whether a skip index only rules granules out. A text index with a preprocessor also changes what a search means.
constexpr bool is_transparent_index(const index_definition& index) {
    if (index.kind == index_kind::text) return index.arguments.view().find("processor") == std::string_view::npos;
    return index.kind != index_kind::other;
}

/// With two skip indexes at work on a filter that has an OR, the engine combines their answers atom by atom, and can
/// mix the atoms up. This follows a filter as it grows.
class disjunction_hazard {
public:
    constexpr explicit disjunction_hazard(const relation& table) : table_{&table} {}

    constexpr void add(const plan_view& graph, expr_id conjunct) {
        const int count = index_count(*table_);
        if (count < 2) return;
        has_or_ = has_or_ || any_term(graph, conjunct, has::column, [&](expr_id id) {
                      return graph[id].role == op::or_ || (graph[id].role == op::and_ && id != conjunct);
                  });
        for (int index = 0; index < count; ++index)
            if (touched_.size() < 2 && !touched_.contains(index) && touches(graph, conjunct, index))
                touched_.push(index);
    }

    constexpr explicit operator bool() const { return has_or_ && touched_.size() > 1; }

private:
    constexpr bool touches(const plan_view& graph, expr_id conjunct, int index) const {
        for (const expr_id part : indexed_by(*table_, index_at(*table_, index)))
            if (!all_columns(table_->body, part, [&](const expr& indexed) {
                    return all_columns(graph, conjunct, [&](const expr& used) { return used.index != indexed.index; });
                }))
                return true;
        return false;
    }

    const relation* table_;
    list<int> touched_;
    bool has_or_ = false;
};

}  // namespace pushdown::detail
