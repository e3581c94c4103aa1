#pragma once

#include "pushdown/functions/preimage/numbers.hpp"
#include "pushdown/functions/preimage/zoned_moment.hpp"

/// Functions that move a moment by a constant number of periods.
///
///     addDays(x, 7) in [June 8, June 9]   if   x in [June 1, June 2]
namespace pushdown::detail::preimages {

/// The day of `month` that has the number which `day` has in its own month. Nothing unless both are plain literals.
constexpr std::optional<bound> same_day_in(calendar_arithmetic& math, const bound& month, const bound& day) {
    if (!month.is_known() || month.offset <= first_month || month.offset >= last_month) return std::nullopt;
    if (!day.is_known() || day.offset < 0 || day.offset > last_day) return std::nullopt;
    return math.first_day(month) + (day.offset - math.first_day(math.month_of(day)).offset);
}

/// The days that adding so many months takes into `days`.
constexpr interval days_months_before(calendar_arithmetic& math, const interval& days, const bound& months) {
    constexpr int cut_off = 3;  // January 28 to 31 all give February 28
    const interval earlier{math.difference(math.month_of(days.low), months),
                           math.difference(math.month_of(days.high), months)};
    interval before = math.days_in(earlier);
    if (const auto low = same_day_in(math, earlier.low, days.low)) before.low = *low - cut_off;
    if (const auto high = same_day_in(math, earlier.high, days.high)) before.high = *high + cut_off;
    return before;
}

constexpr void of_months_added(inversion& f, const zoned_moment& moment, const bound& months) {
    calendar_arithmetic& math = f.math;
    f.found(moment.id, [&](const interval& results) {
        const interval days = days_months_before(math, days_of_results(f, results), months);
        return moment.in_days(math, widened(days, moment.is_local() ? 1 : 0));
    });

    // A result in these months or beyond them may have wrapped around, and then be anything.
    const bound too_early{moment.is_local() ? first_month : first_month - 1};
    const bound too_late{moment.of.bare() == types::date ? last_month : wide_int{2106} * 12};
    f.values.push(moment.in_months(math, up_to(math.difference(too_early, months))));
    f.values.push(moment.in_months(math, from(math.difference(too_late, months))));
    include_first_day(f, moment);
}

/// `variable` and `count` times a `unit`, later or earlier.
constexpr void of_periods_added(inversion& f, expr_id variable, const period& unit, expr_id count, bool is_earlier) {
    constexpr int longest_clock_change = 26 * 3600;  // a zone may skip a whole day
    const zoned_moment moment = in_own_zone(f.math.graph, variable);
    const auto given = constant_among(f.math, count, types::int64);
    if (!given || f.math.graph[count].is_string_literal()) return;
    if (!moment.of.is_temporal() || moment.of.bare() != f.head().result.bare()) return;

    const bound steps = is_earlier ? f.math.negated(given->low) : given->low;
    if (unit.months > 0) return of_months_added(f, moment, f.math.times(steps, unit.months));
    const int length = moment.is_date() ? unit.days : unit.seconds + unit.days * seconds_per_day;
    if (length == 0) return;
    of_shift(f, variable, f.math.times(steps, length), unit.days > 0 && moment.is_local() ? longest_clock_change : 0);
    if (unit.days > 0) include_first_day(f, moment);
}

/// `x + INTERVAL n unit`, where the interval is the operand `at`.
constexpr void of_interval_added(inversion& f, int at) {
    of_periods_added(f, f.operand(1 - at), f.argument(at).callee->length, f.math.graph.operand(f.operand(at), 0),
                     f.head().role == op::minus);
}

}  // namespace pushdown::detail::preimages
