#pragma once

#include "pushdown/functions/preimage/numbers.hpp"

/// Functions of a moment. Each goes by way of days or months, so one conversion serves every type and zone.
namespace pushdown::detail::preimages {

/// A length of time: exactly one of these is not zero.
struct period {
    int seconds = 0;
    int days = 0;
    int months = 0;
};

/// The unit that a name ends with, in the singular or the plural: `addDays`, `toIntervalMonth`, `'hour'`.
constexpr std::optional<period> unit_in(text name) {
    struct named {
        text name;
        period length;
    };
    constexpr named units[] = {{"Second", {1}},  {"Minute", {60}},     {"Hour", {3600}},       {"Day", {0, 1}},
                               {"Week", {0, 7}}, {"Month", {0, 0, 1}}, {"Quarter", {0, 0, 3}}, {"Year", {0, 0, 12}}};
    if (name.ends_with("s")) name = name.first(name.size - 1);
    for (const named& unit : units)
        if (equal_ignoring_case(name, unit.name) || name.ends_with(unit.name)) return unit.length;
    return std::nullopt;
}

/// The argument that is a moment, and the zone in which the function sees it.
struct zoned_moment {
    expr_id id = no_expr;
    type of;
    text zone{};

    constexpr explicit operator bool() const { return id != no_expr; }
    constexpr bool is_shifted() const { return of.is(type_family::datetime) && zone != "UTC"; }

    constexpr interval in_days(calendar_arithmetic& math, const interval& days) const {
        return of.is(type_family::date) ? days : math.seconds_in(days, zone);
    }
    constexpr interval in_months(calendar_arithmetic& math, const interval& months) const {
        return in_days(math, math.days_in(months));
    }
};

constexpr zoned_moment moment_in(const peeling& p, int at = 0, int zone_at = 1) {
    const int count = p.head().operands.count;
    if (at >= count || count > zone_at + 1 || !p.argument(at).result.is_temporal() ||
        sole_variable(p.math.graph, p.call) != p.operand(at))
        return {};
    if (zone_at == count - 1 && !p.argument(zone_at).is_string_literal()) return {};
    const type& own = p.argument(at).result;
    return {p.operand(at), own, zone_at < count ? p.argument(zone_at).name : own.time_zone()};
}

/// West of Greenwich the first hours of DateTime lie in 1969, which a result cannot always hold.
constexpr void include_first_day(peeling& p, const zoned_moment& moment) {
    if (moment.is_shifted()) p.values.push(up_to({seconds_per_day - 1}));
}

/// The days of the results, which are moments themselves.
constexpr interval days_of_results(peeling& p, const interval& results) {
    return p.head().result.is(type_family::date) ? results : p.math.days_of(results, p.head().result.time_zone());
}

constexpr interval months_in(calendar_arithmetic& math, const interval& periods, int months) {
    return {math.times(periods.low, months), math.times(periods.high + 1, months) - 1};
}

/// `toDate` and `toRelativeDayNum`.
constexpr void of_day(peeling& p) {
    const zoned_moment moment = moment_in(p);
    if (!moment) return;
    p.found(moment.id, [&](const interval& days) { return moment.in_days(p.math, days); });
    if (!p.head().result.is_temporal()) include_first_day(p, moment);
}

/// Rounds down to a multiple of `length`, as `toStartOfHour` does and `toDateTime` of a Date.
constexpr void of_rounding(peeling& p, const zoned_moment& moment, const period& length) {
    if (!moment || !p.head().result.is_temporal()) return;
    if (length.seconds > 0) {
        if (!moment.of.is(type_family::datetime)) return;
        const wide_int longest = length.seconds + (moment.is_shifted() ? 3600 : 0);
        p.found(moment.id, [&](const interval& starts) { return interval{starts.low, starts.high + (longest - 1)}; });
        return include_first_day(p, moment);
    }
    p.found(moment.id, [&](const interval& starts) {
        const interval days = days_of_results(p, starts);
        if (length.days > 0) return moment.in_days(p.math, {days.low, days.high + (length.days - 1)});
        const auto period_of = [&](const bound& day) { return p.math.quotient(p.math.month_of(day), length.months); };
        const bool is_exact = days.low.is_known() && days.low.offset > 0 && p.head().result.is(type_family::date);
        return moment.in_months(
            p.math,
            months_in(p.math, {is_exact ? period_of(days.low - 1) + 1 : period_of(days.low), period_of(days.high)},
                      length.months));
    });
    include_first_day(p, moment);
    if (moment.of.is(type_family::date) && p.head().result.is(type_family::datetime)) {
        p.values.push(from({last_whole_day}));
        if (p.head().result.time_zone() != "UTC") p.values.push(up_to({0}));
    }
}

/// `toStartOfDay`, `toStartOfMonth` and the others that end with their unit.
constexpr void of_start(peeling& p) { of_rounding(p, moment_in(p), *unit_in(p.head().name)); }

template <int Seconds>
constexpr void of_minutes(peeling& p) {
    of_rounding(p, moment_in(p), {Seconds});
}

constexpr void of_monday(peeling& p) { of_rounding(p, moment_in(p), {0, 7}); }
constexpr void of_week(peeling& p) { of_rounding(p, moment_in(p, 0, 2), {0, 7}); }

constexpr void of_truncation(peeling& p) {
    if (p.head().operands.count < 2 || !p.argument(0).is_string_literal()) return;
    if (const auto unit = unit_in(p.argument(0).name)) of_rounding(p, moment_in(p, 1, 2), *unit);
}

/// Periods of several months start where the engine counts from, which is not followed here.
constexpr void of_interval_start(peeling& p) {
    if (p.head().operands.count < 2 || !p.argument(1).name.starts_with("toInterval") ||
        p.argument(1).operands.count != 1)
        return;
    const auto unit = unit_in(p.argument(1).name);
    const auto count = static_cast<int>(factor_in(p.math.graph[p.math.graph.operand(p.operand(1), 0)]));
    if (unit && count > 0 && count < 100'000 && (unit->months == 0 || count == 1))
        of_rounding(p, moment_in(p, 0, 2), {unit->seconds * count, unit->days * count, unit->months});
}

/// The numbers `year * scale + place`, where `place` counts periods of `months` from 1. A bound with an impossible
/// place, such as 202599, moves to the nearest real period.
constexpr interval months_numbered(calendar_arithmetic& math, const interval& numbers, wide_int scale, int months) {
    const int places = 12 / months;
    const auto period_of = [&](const bound& number, int last_place) {
        if (number.is_endless()) return number;
        const bound within = math.clamped(number - 1, 0, scale * 3000);
        return math.sum(math.times(math.quotient(within, scale), places),
                        math.clamped(math.remainder(within, scale), 0, last_place));
    };
    return months_in(math, {period_of(numbers.low, places), period_of(numbers.high, places - 1)}, months);
}

constexpr void by_months(peeling& p, const zoned_moment& moment, const auto& months_for) {
    if (moment)
        p.found(moment.id, [&](const interval& numbers) { return moment.in_months(p.math, months_for(numbers)); });
}

constexpr void of_year(peeling& p) {
    p.never_wraps = p.head().name != "toRelativeYearNum";
    by_months(p, moment_in(p), [&](const interval& years) { return months_in(p.math, years, 12); });
}

constexpr void of_year_and_month(peeling& p) {
    p.never_wraps = true;
    by_months(p, moment_in(p), [&](const interval& numbers) { return months_numbered(p.math, numbers, 100, 1); });
}

constexpr void of_month_number(peeling& p) {
    by_months(p, moment_in(p), [](const interval& numbers) { return interval{numbers.low - 1, numbers.high - 1}; });
}

/// `toYYYYMMDD`: to the day for a literal that is a date, and else to the month.
constexpr void of_day_number(peeling& p) {
    const zoned_moment moment = moment_in(p);
    if (!moment) return;
    p.never_wraps = true;
    const auto sharpen = [](const bound& number, bound& day) {
        if (!number.is_known() || number.offset < 1970'01'01 || number.offset > 2149'06'06) return;
        const auto digits = static_cast<int>(number.offset);
        const civil_date date{digits / 10'000, digits / 100 % 100, digits % 100};
        if (date.month >= 1 && date.month <= 12 && date.day >= 1 && date.day <= days_in_month(date.year, date.month))
            day = {day_number(date)};
    };
    p.found(moment.id, [&](const interval& numbers) {
        interval days = p.math.days_in(
            months_numbered(p.math, {p.math.quotient(numbers.low, 100), p.math.quotient(numbers.high, 100)}, 100, 1));
        sharpen(numbers.low, days.low);
        sharpen(numbers.high, days.high);
        return moment.in_days(p.math, days);
    });
}

/// `toYear(x) * k + toMonth(x)`, or with `toQuarter`, or from a later year. With k below 12, or 4, the years would
/// overlap.
constexpr void of_year_arithmetic(peeling& p) {
    const plan& graph = p.math.graph;
    const int at = p.argument(0).role == op::multiply ? 0 : 1;
    const expr& place = p.argument(1 - at);
    const int months = place.name == "toMonth" ? 1 : place.name == "toQuarter" ? 3 : 0;
    if (p.argument(at).role != op::multiply || months == 0 || place.operands.count != 1) return;
    const int year_at = graph[graph.operand(p.operand(at), 0)].is_constant() ? 1 : 0;
    expr_id year = graph.operand(p.operand(at), year_at);
    const wide_int epoch = graph[year].role == op::minus ? factor_in(graph[graph.operand(year, 1)]) : 0;
    if (epoch > 0 && epoch < 3000) year = graph.operand(year, 0);
    const wide_int scale = factor_in(graph[graph.operand(p.operand(at), 1 - year_at)]);
    const expr_id moment = graph.operand(p.operand(1 - at), 0);
    if (graph[year].name != "toYear" || graph[year].operands.count != 1 || scale < 12 / months ||
        !same(graph, graph.operand(year, 0), moment) || !graph[moment].result.is_temporal())
        return;
    p.never_wraps = true;
    by_months(p, {moment, graph[moment].result, graph[moment].result.time_zone()}, [&](const interval& numbers) {
        return months_numbered(p.math, {numbers.low + epoch * scale, numbers.high + epoch * scale}, scale, months);
    });
}

/// January 28 to 31 all give February 28, so the last days of a month stay in.
constexpr void of_months_added(peeling& p, const zoned_moment& moment, const bound& months) {
    calendar_arithmetic& math = p.math;
    const auto back = [&](const interval& results) {
        const interval days = days_of_results(p, results);
        const bound low_month = math.difference(math.month_of(days.low), months);
        const bound high_month = math.difference(math.month_of(days.high), months);
        interval before = math.days_in({low_month, high_month});
        const auto same_day_in = [&](const bound& month, const bound& day, bound& end, int slack) {
            if (month.is_known() && month.offset > first_month && month.offset < last_month && day.is_known() &&
                day.offset >= 0 && day.offset <= last_day)
                end = math.first_day(month) + (day.offset - math.first_day(math.month_of(day)).offset + slack);
        };
        same_day_in(low_month, days.low, before.low, -3);
        same_day_in(high_month, days.high, before.high, 3);
        return moment.in_days(math, widened(before, moment.is_shifted() ? 1 : 0));
    };
    p.found(moment.id, back);
    const wide_int last = moment.of.bare() == types::date ? last_month - 1 : 2105 * 12 + 11;
    p.values.push(
        moment.in_months(math, up_to(math.difference({first_month - (moment.is_shifted() ? 0 : 1)}, months))));
    p.values.push(moment.in_months(math, from(math.difference({last + 1}, months))));
    include_first_day(p, moment);
}

/// `x` and `count` units. A day on the wall clock can be an hour longer, or missing altogether.
constexpr void of_units_added(peeling& p, expr_id variable, const text& unit_name, expr_id count, bool subtracts) {
    const type& own = p.math.graph[variable].result;
    const auto unit = unit_in(unit_name);
    const auto given = constant_among(p.math, count, types::int64);
    if (!unit || !given || !own.is_temporal() || own.bare() != p.head().result.bare() ||
        p.math.graph[count].is_string_literal())
        return;
    const zoned_moment moment{variable, own, own.time_zone()};
    const bound steps = subtracts ? p.math.negated(given->low) : given->low;
    if (unit->months > 0) return of_months_added(p, moment, p.math.times(steps, unit->months));
    const int length = own.is(type_family::date) ? unit->days : unit->seconds + unit->days * seconds_per_day;
    if (length == 0) return;
    of_shift(p, variable, p.math.times(steps, length), unit->days > 0 && moment.is_shifted() ? 26 * 3600 : 0);
    if (unit->days > 0) include_first_day(p, moment);
}

/// `addDays`, `subtractMonths` and their kin.
constexpr void of_addition(peeling& p) {
    if (p.head().operands.count == 2)
        of_units_added(p, p.operand(0), p.head().name, p.operand(1), p.head().name.starts_with("subtract"));
}

/// `+` and `-`, whatever they join.
constexpr void of_plus_or_minus(peeling& p) {
    const bool adds = p.head().role == op::plus;
    const int at = adds && p.argument(0).is_constant() ? 0 : 1;
    if (const expr& step = p.argument(at); step.name.starts_with("toInterval") && step.operands.count == 1)
        return of_units_added(p, p.operand(1 - at), step.name, p.math.graph.operand(p.operand(at), 0), !adds);
    adds&& sole_variable(p.math.graph, p.call) == no_expr ? of_year_arithmetic(p) : of_sum(p);
}

/// The day of a constant, in its own zone.
constexpr std::optional<bound> day_of_constant(calendar_arithmetic& math, expr_id id) {
    const type& own = math.graph[id].result;
    const auto number = own.is_temporal() ? constant_among(math, id, own) : std::nullopt;
    if (!number || (is_wide_moment(own) && !number->low.is_known())) return std::nullopt;
    if (own.is(type_family::date)) return number->low;
    if (own.time_zone() == "UTC") return math.quotient(number->low, seconds_per_day);
    return bound{0, add_call_of(math.graph, "toDate32", types::date32, id), -1, last_day};
}

/// `dateDiff` counts the boundaries between its arguments, each in its own zone. `age` counts up to two fewer.
constexpr void of_difference(peeling& p) {
    if (p.head().operands.count != 3 || !p.argument(0).is_string_literal()) return;
    calendar_arithmetic& math = p.math;
    const bool counts_back = p.argument(2).is_constant();
    const zoned_moment moment = moment_in(p, counts_back ? 1 : 2, 3);
    const expr_id other = p.operand(counts_back ? 2 : 1);
    const auto unit = unit_in(p.argument(0).name);
    const auto day = moment && unit ? day_of_constant(math, other) : std::nullopt;
    const type& others = math.graph[other].result;
    if (!day || (unit->seconds > 0 && (!moment.of.is(type_family::datetime) || !others.is(type_family::datetime) ||
                                       others.time_zone() != moment.zone)))
        return;
    p.found(moment.id, [&](interval counts) {
        counts = widened(counts, p.head().name == "age" ? 2 : 0);
        if (counts_back) counts = {math.negated(counts.high), math.negated(counts.low)};
        const auto around = [&](const bound& origin, int length) {
            return interval{math.sum(math.times(counts.low, length), origin),
                            math.sum(math.times(counts.high, length), origin)};
        };
        if (unit->seconds > 0)
            return widened(around(constant_among(math, other, others)->low, unit->seconds), 2 * unit->seconds);
        if (unit->days > 0) return moment.in_days(math, widened(around(*day, unit->days), unit->days - 1));
        const bound month = day->is_known() ? math.month_of(*day) : math.month_of(other);
        return moment.in_months(math, months_in(math, around(math.quotient(month, unit->months), 1), unit->months));
    });
    include_first_day(p, moment);
}

/// A conversion keeps the number, or goes between days and seconds.
constexpr void of_conversion(peeling& p) {
    const type& own = p.argument(0).result;
    const type& result = p.head().result;
    const bool is_cast = p.head().role == op::cast;
    if (result.bare() == types::boolean || !has_whole_values(own)) return;
    if (result.is_integer())
        return own.is(type_family::date) && p.head().name == "toUnixTimestamp" ? void() : of_identity(p);
    if (own.is_integer()) return is_wide_moment(result) ? void() : of_identity(p);
    if (own.family == result.family) return of_identity(p);
    if (is_wide_moment(result) && result.is(type_family::datetime)) return;
    if (own.is(type_family::date)) return of_rounding(p, {p.operand(0), own}, {0, 1});
    if (!is_cast) return of_day(p);
    p.found(p.operand(0), [&](const interval& days) { return p.math.seconds_in(days, own.time_zone()); });
}

}  // namespace pushdown::detail::preimages
