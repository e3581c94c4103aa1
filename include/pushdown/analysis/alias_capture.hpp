#pragma once

#include "pushdown/analysis/comparison.hpp"
#include "pushdown/analysis/final.hpp"

/// In `SELECT f(x) AS x ... WHERE p(x)` the filter tests `p(f(x))`. That matters only where `p(x)` keeps other rows.
namespace pushdown::detail {

class alias_capture {
public:
    constexpr alias_capture(const plan_view& graph, expr_id capture)
        : graph_{graph}, name_{graph[capture].name}, value_{graph.operand(capture, 0)} {
        for (column_ = value_; graph[column_].kind == expr_kind::call && graph[column_].operands.count > 0;)
            column_ = graph.operand(column_, 0);
    }

    /// Whether the filters of the SELECT keep the same rows by the alias as by the column, for any data.
    constexpr bool is_harmless_in(const select_clauses& select) const {
        const expr& alias = graph_[value_];
        const expr& column = graph_[column_];
        if (column.kind != expr_kind::column || column.name != name_) return false;
        return (is_one_call() && keeps_values(alias, column.result)) ||
               (is_alike(select.where, true) && is_alike(select.prewhere, true));
    }

private:
    constexpr bool is_one_call() const { return value_ != column_ && graph_.operand(value_, 0) == column_; }

    /// A conversion to the column's own type, or to a wider one. Most that are written over an unknown type are such.
    static constexpr bool keeps_values(const expr& call, const type& from) {
        if (call.role == op::to_nullable || call.role == op::to_low_cardinality || call.role == op::materialize)
            return true;
        if (call.role != op::cast && (call.role != op::convert || call.operands.count != 1)) return false;
        const type& to = call.result;
        if (!from.is_known() || from.bare() == to.bare()) return true;
        if (from.is_integer() && to.is_integer())
            return to.bytes > from.bytes && (to.family == from.family || to.is(type_family::signed_integer));
        if (from.is(type_family::date)) return to.is(type_family::date) && to.bytes > from.bytes;
        return to.bare() == types::float64 && from.bytes <= 4 && (from.is_integer() || from.is(type_family::floating));
    }

    /// `is_plain` while only AND and OR stand above, so that NULL counts as false.
    constexpr bool is_alike(expr_id id, bool is_plain) const {
        if (id == no_expr || !graph_[id].uses(has::column)) return true;
        if (same(graph_, id, value_)) return false;
        const op role = graph_[id].role;
        for (const expr_id operand : graph_.operands(id)) {
            const bool alike = same(graph_, operand, value_)
                                   ? hides_difference(id, is_plain)
                                   : is_alike(operand, is_plain && (role == op::and_ || role == op::or_));
            if (!alike) return false;
        }
        return true;
    }

    /// Whether a call gives the same over the alias as over the column.
    constexpr bool hides_difference(expr_id call, bool is_plain) const {
        const expr& outer = graph_[call];
        const expr& alias = graph_[value_];
        if (outer.role == op::is_null || outer.role == op::is_not_null) return has_same_nulls();
        if (!is_one_call()) return false;
        if (changes_case(alias) && (changes_case(outer) || outer.role == op::empty || outer.role == op::not_empty ||
                                    outer.role == op::length || outer.role == op::ilike || outer.role == op::not_ilike))
            return true;
        if (is_idempotent(alias) && is_same_function(*outer.callee, *alias.callee) && outer.operands.count == 1)
            return true;
        if (nests(rounding_of(alias), calendar_grain(outer))) return true;
        const comparison test = comparison_in(graph_, call);
        return test && compares_alike(test, is_plain);
    }

    constexpr bool compares_alike(const comparison& test, bool is_plain) const {
        const expr& alias = graph_[value_];
        const expr& bound = graph_[test.constant];
        if (changes_case(alias)) return bound.is_string_literal() && has_no_letter(bound.name, test.role);
        if (alias.role == op::to_time_zone) return bound.result.is(type_family::datetime);
        if (alias.role == op::if_null && alias.operands.count == 2) {
            const auto order = order_of(evaluator{graph_}(graph_.operand(value_, 1)), constant_of(graph_, test));
            return is_plain && order && !satisfies(test.role, *order);
        }
        return (test.role == op::less || test.role == op::greater_or_equals) &&
               starts_period(test.constant, rounding_of(alias));
    }

    static constexpr bool has_no_letter(const text& bound, op role) {
        for (const char c : bound)
            if (c >= 'A' || c < ' ') return false;
        return role == op::equals || role == op::not_equals;
    }

    static constexpr bool changes_case(const expr& call) { return call.role == op::lower || call.role == op::upper; }

    constexpr bool has_same_nulls() const {
        const auto is_never_null = [this](expr_id id) {
            return graph_[id].result.is_known() && !graph_[id].result.is_nullable();
        };
        if (is_never_null(column_) && is_never_null(value_)) return true;
        for (expr_id id = value_; id != column_; id = graph_.operand(id, 0))
            if (!keeps_nulls(graph_[id]) ||
                (graph_[id].operands.count > 1 && !graph_[graph_.operand(id, 1)].is_constant()))
                return false;
        return true;
    }

    static constexpr bool keeps_nulls(const expr& call) {
        return changes_case(call) || call.role == op::convert || call.role == op::start_of || call.role == op::plus ||
               call.role == op::minus || call.role == op::multiply || call.role == op::divide;
    }

    static constexpr bool is_idempotent(const expr& call) {
        constexpr text others[] = {"abs", "round", "floor", "ceil", "trimBoth", "trimLeft", "trimRight", "lowerUTF8"};
        return call.operands.count == 1 && (call.role == op::convert || call.role == op::start_of ||
                                            call.role == op::start_of_week || is_one_of(call.callee->name, others));
    }

    /// The period to whose start a call rounds a moment, or nothing.
    static constexpr period rounding_of(const expr& call) {
        const bool rounds = call.role == op::convert || call.role == op::start_of;
        return rounds && call.result.is_temporal() ? calendar_grain(call) : period{};
    }

    /// Whether each start of the coarse period is a start of the fine one.
    static constexpr bool nests(const period& fine, const period& coarse) {
        if (fine.months > 0) return coarse.months > 0 && coarse.months % fine.months == 0;
        if (fine.seconds > 0 && coarse.seconds > 0) return coarse.seconds % fine.seconds == 0;
        return (fine.days == 1 || fine.seconds > 0) && coarse.is_whole_days();
    }

    constexpr bool starts_period(expr_id bound, const period& grain) const {
        const expr& e = graph_[bound];
        const bool is_day = e.is_string_literal() && e.name.size == 10;
        if (nests(grain, periods::day) && (is_day || e.result.is(type_family::date))) return true;
        if (is_day) return grain.months == 1 && e.name.ends_with("-01");
        if (e.kind != expr_kind::call || e.operands.count == 0) return false;
        const expr_id first = graph_.operand(bound, 0);
        if (nests(grain, rounding_of(e)) || (e.role == op::convert && starts_period(first, grain))) return true;
        const bool by_interval =
            (e.role == op::plus || e.role == op::minus) && graph_[graph_.operand(bound, 1)].role == op::interval;
        if (!by_interval && e.role != op::add_periods && e.role != op::subtract_periods) return false;
        return nests(grain, (by_interval ? graph_[graph_.operand(bound, 1)] : e).callee->length) &&
               starts_period(first, grain);
    }

    const plan_view& graph_;
    text name_;
    expr_id value_;
    expr_id column_ = no_expr;  ///< What the alias is computed from, by the first argument of each call.
};

}  // namespace pushdown::detail
