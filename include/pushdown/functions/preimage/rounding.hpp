#pragma once

#include "pushdown/functions/preimage/numbers.hpp"
#include "pushdown/functions/preimage/zoned_moment.hpp"

/// Functions that round a moment down to the start of a period.
///
///     toStartOfMonth(x) in [June 1, July 1]   if   x in [June 1, July 31]
namespace pushdown::detail::preimages {

/// Where clocks go back, a period lasts up to an hour longer.
constexpr interval seconds_starting_in(const interval& starts, const zoned_moment& moment, int length) {
    const wide_int longest = length + (moment.is_local() ? 3600 : 0);
    return {starts.low, starts.high + (longest - 1)};
}

/// The months of the periods of `length` months that start in these days.
constexpr interval months_starting_in(inversion& f, const interval& days, int length) {
    const auto period_of = [&](const bound& day) { return f.math.quotient(f.math.month_of(day), length); };
    // A period that began before the first day is left out, where that day is exact.
    const bool is_exact = days.low.is_known() && days.low.offset > 0 && f.head().result.is(type_family::date);
    const bound first = is_exact ? period_of(days.low - 1) + 1 : period_of(days.low);
    return months_in(f.math, {first, period_of(days.high)}, length);
}

/// As `toStartOfHour`, and as `toDateTime` of a Date.
constexpr void of_rounding(inversion& f, const zoned_moment& moment, const period& length) {
    const type& result = f.head().result;
    if (!moment || !result.is_temporal() || !length.is_whole_seconds() || (length.seconds > 0 && moment.is_date()))
        return;
    f.found(moment.id, [&](const interval& starts) {
        if (length.seconds > 0) return seconds_starting_in(starts, moment, length.seconds);
        const interval days = days_of_results(f, starts);
        return length.days > 0 ? moment.in_days(f.math, {days.low, days.high + (length.days - 1)})
                               : moment.in_months(f.math, months_starting_in(f, days, length.months));
    });
    include_first_day(f, moment);
    if (moment.is_date() && result.is(type_family::datetime)) {  // whose midnights wrap around at both ends
        f.values.push(from({last_whole_day}));
        if (result.time_zone() != "UTC") f.values.push(up_to({0}));
    }
}

/// `dateTrunc('hour', x)`.
constexpr void of_unit_start(inversion& f) {
    if (f.argument(0).is_string_literal())
        of_rounding(f, moment_in(f, {.moment = 1, .zone = 2}), period_named(f.argument(0).name));
}

/// `toStartOfInterval(x, INTERVAL n unit)`. Periods of several months start where the engine counts from, which is not
/// followed here.
constexpr void of_interval_start(inversion& f) {
    constexpr int most_units = 100'000;
    if (f.argument(1).role != op::interval) return;
    const period& unit = f.argument(1).callee->length;
    const auto count = static_cast<int>(factor_in(f.math.graph[f.math.graph.operand(f.operand(1), 0)]));
    if (count < most_units && (unit.months == 0 || count == 1)) of_rounding(f, moment_in(f, {.zone = 2}), count * unit);
}

}  // namespace pushdown::detail::preimages
