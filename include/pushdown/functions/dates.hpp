#pragma once

#include "pushdown/functions/entries.hpp"

namespace pushdown::detail::entries {

/// Rounds a moment down, or counts whole periods up to it.
constexpr function period(const text& name, const type& result, domain accepts = domain::temporal) {
    return {.name = name,
            .rule = result.family == type_family::datetime ? zoned : fixed,
            .accepts = accepts,
            .to_engine = monotonicity::always,
            .in_truth = monotonicity::always,
            .maps_ranges = true,
            .may_throw = false,
            .result = result};
}
constexpr function time_of_day(const text& name) { return period(name, types::datetime, domain::time); }

/// A position within a longer period, so it starts again with each.
constexpr function cyclic(const text& name, const type& result = types::uint8) {
    return total(name, result).monotone(monotonicity::piecewise);
}

constexpr function interval(const text& name) { return trusted(total(name, {name.from(2), type_family::interval})); }

inline constexpr function dates[] = {
    period("toYear", types::uint16),
    period("YEAR", types::uint16).in_any_case(),
    period("toISOYear", types::uint16),
    period("toYYYYMM", types::uint32),
    period("toYYYYMMDD", types::uint32),
    period("toYYYYMMDDhhmmss", types::uint64),
    trusted(total("toYearWeek", types::uint32)),
    period("toStartOfYear", types::date),
    period("toStartOfISOYear", types::date),
    period("toStartOfQuarter", types::date),
    period("toStartOfMonth", types::date),
    period("toLastDayOfMonth", types::date),
    period("toStartOfWeek", types::date),
    period("toLastDayOfWeek", types::date),
    period("toMonday", types::date),
    period("toStartOfDay", types::datetime),
    time_of_day("toStartOfHour"),
    time_of_day("toStartOfFifteenMinutes"),
    time_of_day("toStartOfTenMinutes"),
    time_of_day("toStartOfFiveMinutes"),
    time_of_day("toStartOfFiveMinute"),
    time_of_day("toStartOfMinute"),
    time_of_day("timeSlot"),
    total("toStartOfSecond", first).rounding(),
    total("toStartOfMillisecond", first).rounding(),
    total("toStartOfInterval", truncated).rounding(),
    total("dateTrunc", truncated).rounding(),
    total("DATE_TRUNC", truncated).rounding().in_any_case(),
    period("toRelativeYearNum", types::uint16),
    period("toRelativeQuarterNum", types::uint32),
    period("toRelativeMonthNum", types::uint32),
    period("toRelativeWeekNum", types::uint32),
    period("toRelativeDayNum", types::uint32),
    period("toRelativeHourNum", types::uint32),
    period("toRelativeMinuteNum", types::uint32),
    period("toRelativeSecondNum", types::uint32),
    period("toUnixTimestamp64Second", types::int64),
    period("toUnixTimestamp64Milli", types::int64),
    period("toUnixTimestamp64Micro", types::int64),
    period("toUnixTimestamp64Nano", types::int64),
    total("toTimeZone", zoned).of(domain::time).monotone(),
    total("toTimezone", zoned).of(domain::time).monotone(),

    cyclic("toQuarter"),
    cyclic("toMonth"),
    cyclic("toISOWeek"),
    cyclic("toDayOfYear", types::uint16),
    cyclic("toDayOfMonth"),
    cyclic("toDayOfWeek"),
    cyclic("toHour").of(domain::time),
    cyclic("toMinute").of(domain::time),
    cyclic("toSecond").of(domain::time),
    cyclic("MONTH").in_any_case(),
    cyclic("DAY").in_any_case(),
    cyclic("HOUR").in_any_case(),

    interval("toIntervalNanosecond"),
    interval("toIntervalMicrosecond"),
    interval("toIntervalMillisecond"),
    interval("toIntervalSecond"),
    interval("toIntervalMinute"),
    interval("toIntervalHour"),
    interval("toIntervalDay"),
    interval("toIntervalWeek"),
    interval("toIntervalMonth"),
    interval("toIntervalQuarter"),
    interval("toIntervalYear"),

    // Nearly monotone (they wrap around at the ends of the type), and opaque to the engine.
    total("addDays", first),
    total("addWeeks", first),
    total("addMonths", first),
    total("addQuarters", first),
    total("addYears", first),
    total("subtractDays", first),
    total("subtractWeeks", first),
    total("subtractMonths", first),
    total("subtractQuarters", first),
    total("subtractYears", first),
    total("addHours", unknown),
    total("addMinutes", unknown),
    total("addSeconds", unknown),
    total("subtractHours", unknown),
    total("subtractMinutes", unknown),
    total("subtractSeconds", unknown),
    total("dateDiff", types::int64).in_any_case(),
    total("date_diff", types::int64).in_any_case(),
    total("age", types::int64),

    total("toWeek", types::uint8),
    total("formatDateTime", types::string),
    total("dateName", types::string),
    total("monthName", types::string),
    total("fromUnixTimestamp", unknown),
    total("fromUnixTimestamp64Milli", unknown),
    total("makeDate", types::date),
    partial("parseDateTimeBestEffort", unknown),
    partial("parseDateTime64BestEffort", unknown),
};

}  // namespace pushdown::detail::entries
