#pragma once

#include "pushdown/functions/preimage/zoned_moment.hpp"

/// Functions that count the periods between a moment and a constant.
///
///     dateDiff('day', June 1, x) in [7, 8]   if   x in [June 8, June 9]
namespace pushdown::detail::preimages {

/// The day of a constant, in its own zone.
constexpr std::optional<bound> day_of_constant(calendar_arithmetic& math, expr_id id) {
    const type& own = math.graph[id].result;
    const auto number = own.is_temporal() ? constant_among(math, id, own) : std::nullopt;
    if (!number || (is_wide_moment(own) && !number->low.is_known())) return std::nullopt;
    if (own.is(type_family::date)) return number->low;
    if (own.time_zone() == "UTC") return math.quotient(number->low, seconds_per_day);
    return bound{0, add_call_of(math.graph, "toDate32", types::date32, id), -1, last_day};
}

/// `origin + counts * length`.
constexpr interval counted_from(calendar_arithmetic& math, const bound& origin, const interval& counts, int length) {
    return {math.sum(math.times(counts.low, length), origin), math.sum(math.times(counts.high, length), origin)};
}

/// `dateDiff` counts the boundaries between its arguments, each in its own zone. `age` counts up to two fewer.
constexpr void of_difference(inversion& f) {
    calendar_arithmetic& math = f.math;
    const period unit = f.argument(0).is_string_literal() ? period_named(f.argument(0).name) : period{};
    const bool counts_back = f.argument(2).is_constant();
    const zoned_moment moment = moment_in(f, {.moment = counts_back ? 1 : 2, .zone = 3});
    if (!moment || !unit.is_whole_seconds()) return;

    const expr_id origin = f.operand(counts_back ? 2 : 1);
    const type& origins = math.graph[origin].result;
    const auto day = day_of_constant(math, origin);
    const bool share_a_clock =
        !moment.is_date() && origins.is(type_family::datetime) && origins.time_zone() == moment.zone;
    if (!day || (unit.seconds > 0 && !share_a_clock)) return;

    f.found(moment.id, [&](interval counts) {
        counts = widened(counts, f.head().role == op::age ? 2 : 0);
        if (counts_back) counts = {math.negated(counts.high), math.negated(counts.low)};
        if (unit.seconds > 0) {
            const bound second = constant_among(math, origin, origins)->low;
            return widened(counted_from(math, second, counts, unit.seconds), 2 * unit.seconds);
        }
        if (unit.days > 0)
            return moment.in_days(math, widened(counted_from(math, *day, counts, unit.days), unit.days - 1));
        const bound month = day->is_known() ? math.month_of(*day) : math.month_of(origin);
        const interval periods = counted_from(math, math.quotient(month, unit.months), counts, 1);
        return moment.in_months(math, months_in(math, periods, unit.months));
    });
    include_first_day(f, moment);
}

}  // namespace pushdown::detail::preimages
