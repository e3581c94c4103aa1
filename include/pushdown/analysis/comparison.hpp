#pragma once

#include "pushdown/functions/calls.hpp"
#include "pushdown/functions/evaluate.hpp"

namespace pushdown::detail {

/// `subject role constant`, whichever way round it was written.
struct comparison {
    op role = op::other;
    expr_id subject = no_expr;
    expr_id constant = no_expr;

    constexpr explicit operator bool() const { return subject != no_expr; }
};

constexpr comparison comparison_in(const plan_view& graph, expr_id id) {
    const op role = graph.exprs[id].role;
    if (!is_comparison(role) && role != op::not_distinct) return {};
    const expr_id left = graph.operand(id, 0);
    const expr_id right = graph.operand(id, 1);
    const bool constant_first = graph.exprs[left].is_constant();
    if (constant_first == graph.exprs[right].is_constant()) return {};
    return constant_first ? comparison{mirrored(role), right, left} : comparison{role, left, right};
}

constexpr bool equates_tuples(const plan_view& graph, expr_id id) {
    return graph[id].role == op::equals && graph[graph.operand(id, 0)].role == op::tuple;
}

constexpr value constant_of(const plan_view& graph, const comparison& c) {
    return beside(evaluator{graph}(c.constant), graph[c.subject].result);
}

/// The values that comparisons with known constants leave to their subject.
struct value_range {
    value low;  ///< Unknown for no bound.
    value high;
    bool low_open = false;
    bool high_open = false;

    constexpr void restrict(op role, const value& bound) {
        if (role != op::less && role != op::less_or_equals) tighten(low, low_open, bound, role == op::greater, 1);
        if (role != op::greater && role != op::greater_or_equals) tighten(high, high_open, bound, role == op::less, -1);
    }

    constexpr bool is_point() const { return order_of(low, high) == 0 && !low_open && !high_open; }
    constexpr bool is_empty() const { return order_of(low, high) > 0 || (order_of(low, high) == 0 && !is_point()); }

private:
    static constexpr void tighten(value& end, bool& open, const value& bound, bool strict, int inwards) {
        const auto order = order_of(bound, end);
        if (end.is_known() && (!order || *order * inwards < 0 || (*order == 0 && !strict))) return;
        end = bound;
        open = strict;
    }
};

/// Whether no value of an integer type meets the comparison.
constexpr bool outside_type(const type& subject, op role, const value& bound) {
    if (role == op::not_equals || !bound.is_number() || !subject.is_integer() || subject.bytes > 8) return false;
    // The whole numbers on either side of the bound, which are one if it is whole itself.
    wide_int below = bound.integer;
    wide_int above = below;
    if (bound.kind == value_kind::real) {
        const auto whole = static_cast<wide_int>(bound.real);
        below = static_cast<double>(whole) > bound.real ? whole - 1 : whole;
        above = static_cast<double>(whole) < bound.real ? whole + 1 : whole;
    }
    switch (role) {
    case op::less: return above <= lowest_of(subject);
    case op::less_or_equals: return below < lowest_of(subject);
    case op::greater: return below >= highest_of(subject);
    case op::greater_or_equals: return above > highest_of(subject);
    default: return below != above || below < lowest_of(subject) || above > highest_of(subject);
    }
}

}  // namespace pushdown::detail
