#pragma once

#include "pushdown/print/keywords.hpp"

namespace pushdown::detail {

struct time_unit {
    text spelling;
    text interval;   ///< The function behind `INTERVAL n unit`.
    text extractor;  ///< The function behind `EXTRACT(unit FROM x)`.
    text short_forms[2];
};

inline constexpr time_unit time_units[] = {{"nanosecond", "toIntervalNanosecond", "toNanosecond", {"ns"}},
                                           {"microsecond", "toIntervalMicrosecond", "toMicrosecond", {"mcs"}},
                                           {"millisecond", "toIntervalMillisecond", "toMillisecond", {"ms"}},
                                           {"second", "toIntervalSecond", "toSecond", {"ss", "s"}},
                                           {"minute", "toIntervalMinute", "toMinute", {"mi", "n"}},
                                           {"hour", "toIntervalHour", "toHour", {"hh", "h"}},
                                           {"day", "toIntervalDay", "toDayOfMonth", {"dd", "d"}},
                                           {"week", "toIntervalWeek", "toISOWeek", {"wk", "ww"}},
                                           {"month", "toIntervalMonth", "toMonth", {"mm", "m"}},
                                           {"quarter", "toIntervalQuarter", "toQuarter", {"qq", "q"}},
                                           {"year", "toIntervalYear", "toYear", {"yyyy", "yy"}}};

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

}  // namespace pushdown::detail
