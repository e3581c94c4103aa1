#pragma once

#include "pushdown/functions/entries/described.hpp"

namespace pushdown::detail::entries {

using periods::day, periods::hour, periods::minute, periods::month, periods::quarter, periods::second, periods::week,
    periods::year;

constexpr function by_period(const text& name, op role, const period& length) {
    function f = described(name, role);
    f.length = length;
    return f;
}

/// Rounds a moment down, or counts whole periods up to it. Those that are not `ordered` go back somewhere: at an end
/// of their argument's type, or where clocks do.
constexpr function of_moment(const text& name, op role = op::other, const period& length = {}) {
    function f = by_period(name, role, length);
    f.accepts = length.seconds > 0 ? domain::time : domain::temporal;
    f.total_for = "w|cS";
    return f;
}
constexpr function first_day(const text& name, const period& length) {
    return ordered(of_moment(name, op::start_of, length));
}
constexpr function first_second(const text& name, const period& length) {
    return first_day(name, length).returns(types::datetime, zoned);
}

/// A position within a longer period, so it starts again with each.
constexpr function cyclic(const text& name, op role = op::other) {
    return followed(described(name, role), monotonicity::piecewise).total("w");
}
constexpr function within_day(const text& name) { return cyclic(name).of(domain::time).total("c"); }

constexpr function interval(const text& name, const period& length = {}) {
    return followed(by_period(name, op::interval, length)).returns({name.from(2), type_family::interval});
}

/// Nearly monotone (they wrap around at the ends of the type), and opaque to the engine.
constexpr function adds(const text& name, const period& length, op role = op::add_periods) {
    return by_period(name, role, length).returns(shifted).total("tI");
}
constexpr function subtracts(const text& name, const period& length) {
    return adds(name, length, op::subtract_periods);
}

constexpr function to_time(const text& name, const type& result = types::datetime) {
    return described(name).returns(result, zoned);
}
constexpr type with_digits(const text& spelling) { return {spelling, type_family::datetime, 8}; }

inline constexpr function dates[] = {
    ordered(of_moment("toYear", op::year)),
    ordered(of_moment("toISOYear")),
    ordered(of_moment("toYYYYMM", op::year_month)),
    ordered(of_moment("toYYYYMMDD", op::year_month_day)),
    of_moment("toYYYYMMDDhhmmss"),
    described("toYearWeek").total("w"),
    first_day("toStartOfYear", year),
    ordered(of_moment("toStartOfISOYear")),
    first_day("toStartOfQuarter", quarter),
    first_day("toStartOfMonth", month),
    of_moment("toLastDayOfMonth"),
    ordered(of_moment("toStartOfWeek", op::start_of_week, week)),
    of_moment("toLastDayOfWeek"),
    first_day("toMonday", week),
    first_second("toStartOfDay", day),
    first_second("toStartOfHour", hour),
    first_second("toStartOfFifteenMinutes", 15 * minute),
    first_second("toStartOfTenMinutes", 10 * minute),
    first_second("toStartOfFiveMinutes", 5 * minute),
    first_second("toStartOfMinute", minute),
    ordered(of_moment("timeSlot")).of(domain::time).returns(types::datetime, zoned),
    ordered(described("toStartOfSecond")).returns(precise),
    ordered(described("toStartOfMillisecond")).returns(precise),
    ordered(described("toStartOfMicrosecond")),
    ordered(described("toStartOfInterval", op::start_of_interval)).returns(truncated).total("tV"),
    ordered(described("dateTrunc", op::start_of_unit)).returns(truncated).total("Ut"),
    ordered(of_moment("toRelativeYearNum", op::period_number, year)),
    ordered(of_moment("toRelativeQuarterNum")),
    ordered(of_moment("toRelativeMonthNum", op::period_number, month)),
    ordered(of_moment("toRelativeWeekNum")),
    of_moment("toRelativeDayNum", op::period_number, day),
    ordered(of_moment("toRelativeHourNum")),
    ordered(of_moment("toRelativeMinuteNum")),
    of_moment("toRelativeSecondNum"),
    ordered(of_moment("toDaysSinceYearZero")),
    ordered(of_moment("toUnixTimestamp64Second")),
    ordered(of_moment("toUnixTimestamp64Milli")),
    ordered(of_moment("toUnixTimestamp64Micro")),
    ordered(described("toUnixTimestamp64Nano")).of(domain::temporal),
    ordered(described("toTimezone", op::to_time_zone)).of(domain::time).returns(zoned).total("cS"),

    cyclic("toQuarter", op::quarter),
    cyclic("toMonth", op::month),
    cyclic("toISOWeek"),
    cyclic("toDayOfYear"),
    cyclic("toDayOfMonth"),
    cyclic("toDayOfWeek", op::day_of_week),
    within_day("toHour"),
    within_day("toMinute"),
    within_day("toSecond"),
    within_day("toMillisecond"),
    described("toWeek").total("w"),

    interval("toIntervalNanosecond"),
    interval("toIntervalMicrosecond"),
    interval("toIntervalMillisecond"),
    interval("toIntervalSecond", second),
    interval("toIntervalMinute", minute),
    interval("toIntervalHour", hour),
    interval("toIntervalDay", day),
    interval("toIntervalWeek", week),
    interval("toIntervalMonth", month),
    interval("toIntervalQuarter", quarter),
    interval("toIntervalYear", year),

    adds("addSeconds", second),
    adds("addMinutes", minute),
    adds("addHours", hour),
    adds("addDays", day),
    adds("addWeeks", week),
    adds("addMonths", month),
    adds("addQuarters", quarter),
    adds("addYears", year),
    subtracts("subtractSeconds", second),
    subtracts("subtractMinutes", minute),
    subtracts("subtractHours", hour),
    subtracts("subtractDays", day),
    subtracts("subtractWeeks", week),
    subtracts("subtractMonths", month),
    subtracts("subtractQuarters", quarter),
    subtracts("subtractYears", year),
    described("dateDiff", op::date_difference).total("Uww"),
    described("age", op::age).total("Uww"),

    described("formatDateTime", op::format_moment),
    to_time("parseDateTimeBestEffort"),
    to_time("parseDateTimeBestEffortOrZero"),
    to_time("parseDateTimeBestEffortOrNull", types::datetime.or_null()),
    to_time("toDateTimeOrZero"),
    to_time("toDateTimeOrNull", types::datetime.or_null()),
    to_time("fromUnixTimestamp64Milli", with_digits("DateTime64(3)")),
    to_time("fromUnixTimestamp64Micro", with_digits("DateTime64(6)")),
    to_time("fromUnixTimestamp64Nano", with_digits("DateTime64(9)")),
    described("parseDateTime64BestEffort").returns(datetime64),
    described("parseDateTime64BestEffortOrZero").returns(datetime64),
    described("parseDateTime64BestEffortOrNull").returns(types::datetime.or_null(), datetime64),
};

}  // namespace pushdown::detail::entries
