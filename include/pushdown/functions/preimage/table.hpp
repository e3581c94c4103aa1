#pragma once

#include "pushdown/functions/preimage/differences.hpp"
#include "pushdown/functions/preimage/numbering.hpp"
#include "pushdown/functions/preimage/rounding.hpp"
#include "pushdown/functions/preimage/shifts.hpp"

/// The roles whose preimage is known.
namespace pushdown::detail::preimages {

/// `+` and `-`, whatever they join.
constexpr void of_plus_or_minus(inversion& f) {
    const bool adds = f.head().role == op::plus;
    const int step_at = adds && f.argument(0).is_constant() ? 0 : 1;
    if (f.argument(step_at).role == op::interval) return of_interval_added(f, step_at);
    if (adds && sole_variable(f.math.graph, f.call) == no_expr) return of_year_arithmetic(f);
    of_sum(f);
}

/// A conversion keeps the number, or goes between days and seconds.
constexpr void of_conversion(inversion& f) {
    const type& own = f.argument(0).result;
    const type& result = f.head().result;
    if (result.bare() == types::boolean || !has_whole_values(own)) return;
    if (result.is_integer()) {
        if (!own.is(type_family::date) || !counts_seconds(f.head())) of_identity(f);
    } else if (own.is_integer()) {
        if (!is_wide_moment(result)) of_identity(f);
    } else if (own.family == result.family) {
        of_identity(f);
    } else if (own.is(type_family::date)) {
        if (!is_wide_moment(result)) of_rounding(f, {f.operand(0), own}, periods::day);
    } else if (f.head().role == op::convert) {
        of_day(f);
    } else {  // CAST names a type where `toDate` may name a zone
        f.found(f.operand(0), [&](const interval& days) { return f.math.seconds_in(days, own.time_zone()); });
    }
}

constexpr void of_call(inversion& f) {
    const op role = f.head().role;
    const period& length = f.head().callee->length;
    switch (role) {
    case op::plus:
    case op::minus: return of_plus_or_minus(f);
    case op::negate: return of_negation(f);
    case op::multiply: return of_product(f);
    case op::int_div: return of_quotient(f);
    case op::cast:
    case op::convert: return of_conversion(f);
    case op::identity:
    case op::materialize:
    case op::to_nullable:
    case op::to_time_zone: return of_identity(f);
    case op::year: return of_year(f);
    case op::year_month: return of_year_month(f);
    case op::year_month_day: return of_year_month_day(f);
    case op::period_number: return of_period_number(f);
    case op::start_of: return of_rounding(f, moment_in(f), length);
    case op::start_of_week: return of_rounding(f, moment_in(f, {.zone = 2}), length);
    case op::start_of_unit: return of_unit_start(f);
    case op::start_of_interval: return of_interval_start(f);
    case op::add_periods:
    case op::subtract_periods: return of_periods_added(f, f.operand(0), length, f.operand(1), role != op::add_periods);
    case op::date_difference:
    case op::age: return of_difference(f);
    default: return;
    }
}

/// Takes the outermost function off a subject, and narrows its values to those of the argument. False if it cannot.
constexpr bool invert(calendar_arithmetic& math, expr_id& subject, value_set& values) {
    const expr& e = math.graph[subject];
    if (e.kind != expr_kind::call || e.operands.count == 0) return false;
    inversion f{math, subject, values};
    of_call(f);
    if (f.inner == no_expr || math.graph[f.inner].is_constant() || !has_whole_values(math.graph[f.inner].result))
        return false;
    value_set inner{math.graph[f.inner].result, f.is_tame()};
    for (const interval& part : f.values) inner.add(part);
    subject = f.inner;
    values = std::move(inner);
    return !math.overflowed && !values.is_useless();
}

}  // namespace pushdown::detail::preimages
