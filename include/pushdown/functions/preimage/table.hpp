#pragma once

#include "pushdown/functions/preimage/dates.hpp"

namespace pushdown::detail::preimages {

struct entry {
    text name;
    void (*peel)(peeling&);
};

/// The functions whose preimage is known, by their names in the function table. Conversions go by their role.
inline constexpr entry entries[] = {
    {"plus", of_plus_or_minus},
    {"minus", of_plus_or_minus},
    {"negate", of_negation},
    {"multiply", of_product},
    {"intDiv", of_quotient},
    {"identity", of_identity},
    {"materialize", of_identity},
    {"toNullable", of_identity},
    {"toTimeZone", of_identity},
    {"toTimezone", of_identity},
    {"toYear", of_year},
    {"YEAR", of_year},
    {"toRelativeYearNum", of_year},
    {"toYYYYMM", of_year_and_month},
    {"toRelativeMonthNum", of_month_number},
    {"toYYYYMMDD", of_day_number},
    {"toRelativeDayNum", of_day},
    {"toStartOfYear", of_start},
    {"toStartOfQuarter", of_start},
    {"toStartOfMonth", of_start},
    {"toStartOfDay", of_start},
    {"toStartOfHour", of_start},
    {"toStartOfMinute", of_start},
    {"toStartOfWeek", of_week},
    {"toMonday", of_monday},
    {"toStartOfFiveMinutes", of_minutes<300>},
    {"toStartOfTenMinutes", of_minutes<600>},
    {"toStartOfFifteenMinutes", of_minutes<900>},
    {"toStartOfInterval", of_interval_start},
    {"dateTrunc", of_truncation},
    {"DATE_TRUNC", of_truncation},
    {"dateDiff", of_difference},
    {"date_diff", of_difference},
    {"age", of_difference},
    {"addSeconds", of_addition},
    {"addMinutes", of_addition},
    {"addHours", of_addition},
    {"addDays", of_addition},
    {"addWeeks", of_addition},
    {"addMonths", of_addition},
    {"addQuarters", of_addition},
    {"addYears", of_addition},
    {"subtractSeconds", of_addition},
    {"subtractMinutes", of_addition},
    {"subtractHours", of_addition},
    {"subtractDays", of_addition},
    {"subtractWeeks", of_addition},
    {"subtractMonths", of_addition},
    {"subtractQuarters", of_addition},
    {"subtractYears", of_addition},
};

/// Takes the outermost function off a subject, and narrows its values to those of the argument. False if it cannot.
constexpr bool peel(calendar_arithmetic& math, expr_id& subject, value_set& values) {
    const expr& e = math.graph[subject];
    if (e.kind != expr_kind::call || e.operands.count == 0 || e.role != e.callee->role) return false;
    peeling p{math, subject, values};
    if (e.role == op::convert || e.role == op::cast) of_conversion(p);
    for (const entry& known : entries)
        if (known.name == e.callee->name) known.peel(p);
    if (p.inner == no_expr || math.graph[p.inner].is_constant() || !has_whole_values(math.graph[p.inner].result))
        return false;
    value_set inner{math.graph[p.inner].result, p.is_tame()};
    for (const interval& part : p.values) inner.add(part);
    subject = p.inner;
    values = std::move(inner);
    return !math.overflowed && !values.is_useless();
}

}  // namespace pushdown::detail::preimages
