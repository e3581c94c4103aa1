#pragma once

#include "pushdown/support/list.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

/// A length of time, in just one of three measures: days differ in seconds, and months in days.
/// Less than a second is all zeros.
struct period {
    int seconds = 0;
    int days = 0;
    int months = 0;

    constexpr bool is_whole_days() const { return days > 0 || months > 0; }
    constexpr bool is_whole_seconds() const { return seconds > 0 || is_whole_days(); }
    friend constexpr period operator*(int count, const period& one) {
        return {count * one.seconds, count * one.days, count * one.months};
    }
};

namespace periods {

inline constexpr period second{.seconds = 1};
inline constexpr period minute = 60 * second;
inline constexpr period hour = 60 * minute;
inline constexpr period day{.days = 1};
inline constexpr period week = 7 * day;
inline constexpr period month{.months = 1};
inline constexpr period quarter = 3 * month;
inline constexpr period year = 12 * month;

}  // namespace periods

struct time_unit {
    text spelling;
    period length;
    text interval;   ///< The function behind `INTERVAL n unit`.
    text extractor;  ///< The function behind `EXTRACT(unit FROM x)`.
    text short_forms[2];
};

inline constexpr time_unit time_units[] = {{"nanosecond", {}, "toIntervalNanosecond", "toNanosecond", {"ns"}},
                                           {"microsecond", {}, "toIntervalMicrosecond", "toMicrosecond", {"mcs"}},
                                           {"millisecond", {}, "toIntervalMillisecond", "toMillisecond", {"ms"}},
                                           {"second", periods::second, "toIntervalSecond", "toSecond", {"ss", "s"}},
                                           {"minute", periods::minute, "toIntervalMinute", "toMinute", {"mi", "n"}},
                                           {"hour", periods::hour, "toIntervalHour", "toHour", {"hh", "h"}},
                                           {"day", periods::day, "toIntervalDay", "toDayOfMonth", {"dd", "d"}},
                                           {"week", periods::week, "toIntervalWeek", "toISOWeek", {"wk", "ww"}},
                                           {"month", periods::month, "toIntervalMonth", "toMonth", {"mm", "m"}},
                                           {"quarter", periods::quarter, "toIntervalQuarter", "toQuarter", {"qq", "q"}},
                                           {"year", periods::year, "toIntervalYear", "toYear", {"yyyy", "yy"}}};

/// What else EXTRACT takes, and the function behind each.
inline constexpr text other_time_fields[][2] = {
    {"EPOCH", "toUnixTimestamp"}, {"DOY", "toDayOfYear"}, {"ISODOW", "toDayOfWeek"}, {"ISOYEAR", "toISOYear"}};

/// The index of a unit in `time_units`, by its singular, its plural or a short form; or `none`.
constexpr int find_time_unit(text word) {
    if (word.empty()) return none;
    if (word.size > 8 && equal_ignoring_case(word.first(8), "SQL_TSI_")) word = word.from(8);
    const text singular = to_lower(word[word.size - 1]) == 's' ? word.first(word.size - 1) : word;
    for (int i = 0; const time_unit& unit : time_units) {
        if (equal_ignoring_case(unit.spelling, singular) || is_one_of(word, unit.short_forms)) return i;
        ++i;
    }
    return none;
}

/// The length of a unit, as in `dateTrunc('hour', x)`. All zeros if the word names none.
constexpr period period_named(const text& word) {
    const int unit = find_time_unit(word);
    return unit == none ? period{} : time_units[unit].length;
}

}  // namespace pushdown::detail
