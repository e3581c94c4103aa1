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
            .result = result,
            .total_for = "w|cS"};
}
constexpr function time_of_day(const text& name) { return period(name, types::datetime, domain::time); }

/// The same, but its value goes back somewhere: at an end of its argument's type, or where clocks do.
constexpr function almost(function f) {
    f.in_truth = monotonicity::none;
    return f;
}

/// A position within a longer period, so it starts again with each.
constexpr function cyclic(const text& name, const type& result = types::uint8) {
    return scalar(name, result).monotone(monotonicity::piecewise).total("w");
}

constexpr function within_day(const text& name, const type& result = types::uint8) {
    return cyclic(name, result).of(domain::time).total("c");
}

/// Adds or subtracts a number of some unit.
constexpr function shift(const text& name, result_rule rule) { return scalar(name, rule).total("tI"); }

constexpr function interval(const text& name) { return trusted(scalar(name, {name.from(2), type_family::interval})); }

inline constexpr function dates[] = {
    period("toYear", types::uint16),
    period("YEAR", types::uint16).alias_of("toYear"),
    period("toISOYear", types::uint16),
    period("toYYYYMM", types::uint32),
    period("toYYYYMMDD", types::uint32),
    almost(period("toYYYYMMDDhhmmss", types::uint64)),
    trusted_in_keys(scalar("toYearWeek", types::uint32)).total("w"),
    period("toStartOfYear", types::date),
    period("toStartOfISOYear", types::date),
    period("toStartOfQuarter", types::date),
    period("toStartOfMonth", types::date),
    almost(period("toLastDayOfMonth", types::date)),
    period("toStartOfWeek", types::date),
    almost(period("toLastDayOfWeek", types::date)),
    period("toMonday", types::date),
    period("toStartOfDay", types::datetime),
    time_of_day("toStartOfHour"),
    time_of_day("toStartOfFifteenMinutes"),
    time_of_day("toStartOfTenMinutes"),
    time_of_day("toStartOfFiveMinutes"),
    time_of_day("toStartOfFiveMinute").alias_of("toStartOfFiveMinutes"),
    time_of_day("toStartOfMinute"),
    time_of_day("timeSlot"),
    scalar("toStartOfSecond", precise).rounding(),
    scalar("toStartOfMillisecond", precise).rounding(),
    scalar("toStartOfMicrosecond", unknown).rounding(),
    scalar("toStartOfInterval", truncated).rounding().total("tV"),
    scalar("dateTrunc", truncated).rounding().total("Ut"),
    scalar("DATE_TRUNC", truncated).rounding().alias_of("dateTrunc").total("Ut"),
    period("toRelativeYearNum", types::uint16),
    period("toRelativeQuarterNum", types::uint32),
    period("toRelativeMonthNum", types::uint32),
    period("toRelativeWeekNum", types::uint32),
    almost(period("toRelativeDayNum", types::uint32)),
    period("toRelativeHourNum", types::uint32),
    period("toRelativeMinuteNum", types::uint32),
    almost(period("toRelativeSecondNum", types::uint32)),
    period("toDaysSinceYearZero", types::uint32),
    period("toUnixTimestamp64Second", types::int64),
    period("toUnixTimestamp64Milli", types::int64),
    period("toUnixTimestamp64Micro", types::int64),
    period("toUnixTimestamp64Nano", types::int64).total({}),
    scalar("toTimeZone", zoned).of(domain::time).rounding().in_any_case().total("cS"),

    cyclic("toQuarter"),
    cyclic("toMonth"),
    cyclic("toISOWeek"),
    cyclic("toDayOfYear", types::uint16),
    cyclic("toDayOfMonth"),
    cyclic("toDayOfWeek"),
    within_day("toHour"),
    within_day("toMinute"),
    within_day("toSecond"),
    cyclic("MONTH").alias_of("toMonth"),
    cyclic("DAY").alias_of("toDayOfMonth"),
    within_day("HOUR").alias_of("toHour"),
    within_day("MINUTE").alias_of("toMinute"),
    within_day("SECOND").alias_of("toSecond"),
    cyclic("QUARTER").alias_of("toQuarter"),
    cyclic("DAYOFWEEK").alias_of("toDayOfWeek"),
    cyclic("DAYOFMONTH").alias_of("toDayOfMonth"),
    cyclic("DAYOFYEAR", types::uint16).alias_of("toDayOfYear"),
    within_day("toMillisecond", types::uint16),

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
    shift("addDays", later_day),
    shift("addWeeks", later_day),
    shift("addMonths", later_day),
    shift("addQuarters", later_day),
    shift("addYears", later_day),
    shift("subtractDays", later_day),
    shift("subtractWeeks", later_day),
    shift("subtractMonths", later_day),
    shift("subtractQuarters", later_day),
    shift("subtractYears", later_day),
    shift("addHours", later_time),
    shift("addMinutes", later_time),
    shift("addSeconds", later_time),
    shift("subtractHours", later_time),
    shift("subtractMinutes", later_time),
    shift("subtractSeconds", later_time),
    scalar("dateDiff", types::int64).in_any_case().total("Uww"),
    scalar("date_diff", types::int64).alias_of("dateDiff").total("Uww"),
    scalar("age", types::int64).total("Uww"),
    scalar("timeDiff", types::int64),
    scalar("addDate", unknown),
    scalar("subDate", unknown),

    scalar("toWeek", types::uint8).total("w"),
    scalar("formatDateTime", types::string),
    scalar("dateName", types::string),
    scalar("monthName", types::string),
    scalar("fromUnixTimestamp", unknown),
    scalar("FROM_UNIXTIME", unknown).in_any_case(),
    scalar("fromUnixTimestamp64Micro", unknown),
    scalar("fromUnixTimestamp64Nano", unknown),
    scalar("fromUnixTimestamp64Milli", unknown),
    scalar("makeDate", types::date),
    scalar("makeDate32", types::date32),
    scalar("YYYYMMDDToDate", types::date),
    scalar("parseDateTimeBestEffort", unknown),
    scalar("parseDateTimeBestEffortOrNull", unknown),
    scalar("parseDateTimeBestEffortOrZero", unknown),
    scalar("parseDateTime64BestEffortOrNull", unknown),
    scalar("parseDateTime", unknown),
    scalar("makeDateTime", unknown),
    scalar("parseDateTime64BestEffort", unknown),
};

}  // namespace pushdown::detail::entries
