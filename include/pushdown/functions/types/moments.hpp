#pragma once

#include "pushdown/functions/types/arguments.hpp"
#include "pushdown/support/string_literal.hpp"

/// The types of dates and times that calls give, without Nullable and LowCardinality.
namespace pushdown::detail {

/// The unit of `IntervalDay` and the like.
constexpr period period_of(const type& interval) {
    constexpr int prefix = text{"Interval"}.size;
    return interval.is(type_family::interval) ? period_named(interval.base.from(prefix)) : period{};
}

/// The `3` of `DateTime64(3)`; nothing for other types.
constexpr text precision_of(const type& t) {
    constexpr int place = text{"DateTime64("}.size;
    return t.is(type_family::datetime) && t.bytes == 8 ? text{value_type_of(t).base.data + place, 1} : text{};
}

/// Hours, minutes and seconds make a time of a date.
constexpr type shifted_type(const type& moment, const period& step) {
    if (!moment.is_temporal() || !step.is_whole_seconds()) return {};
    if (step.is_whole_days() || moment.is(type_family::datetime)) return value_type_of(moment);
    return moment.bytes == 4 ? type{"DateTime64(3)", type_family::datetime, 8} : types::datetime;
}

/// The same for a step of less than a second, where that leaves the zone unnamed or the type as it is.
constexpr type finely_shifted_type(const type& moment, const type& interval) {
    constexpr text finer[][2] = {{"IntervalMillisecond", "DateTime64(3)"},
                                 {"IntervalMicrosecond", "DateTime64(6)"},
                                 {"IntervalNanosecond", "DateTime64(9)"}};
    constexpr int digits_at = sizeof "DateTime64";
    for (const auto& [unit, result] : finer) {
        if (interval.base != unit || !moment.is(type_family::datetime)) continue;
        if (moment.bytes == 8 && moment.base[digits_at] >= result[digits_at]) return value_type_of(moment);
        if (moment.time_zone().empty()) return {result, type_family::datetime, 8};
    }
    return {};
}

constexpr type moment_arithmetic(op role, const type& a, const type& b) {
    if (role != op::plus && role != op::minus) return {};
    if (a.is_temporal() && b.is_temporal())
        return a.family == b.family && a.bytes < 8 && b.bytes < 8 ? types::int32 : type{};
    const type& step = a.is_temporal() ? b : a;
    if (step.is(type_family::interval) && !period_of(step).is_whole_seconds())
        return finely_shifted_type(a.is_temporal() ? a : b, step);
    return shifted_type(a.is_temporal() ? a : b, step.is_integer() ? periods::day : period_of(step));
}

/// A time in the zone that one argument names, or else in that of the argument `moment`.
constexpr type in_zone(const typed_call& call, const text& precision, int zone_argument, int moment) {
    const bool named = call.at(zone_argument).is_string();
    if (named && !call.argument(zone_argument).is_string_literal()) return {};
    if (!named && moment < call.count() && !call.at(moment).is_known()) return {};
    const text zone = named ? call.argument(zone_argument).name : call.at(moment).time_zone();
    if (precision.empty() && zone.empty()) return types::datetime;
    string_buffer spelling;
    spelling << (precision.empty() ? text{"DateTime("} : text{"DateTime64("}) << precision;
    if (!zone.empty()) spelling << (precision.empty() ? text{} : text{", "}) << string_literal{zone};
    spelling << ')';
    const bool unchanged = spelling.str() == call.at(moment).base;
    return {unchanged ? call.at(moment).base : call.store.keep(spelling), type_family::datetime,
            static_cast<std::uint8_t>(precision.empty() ? 4 : 8)};
}

constexpr type zoned_type(const typed_call& call) {
    if (call.callee.role == op::clock) return in_zone(call, {}, 0, 1);
    if (call.at(1).is_integer()) return {};  // a precision, which makes a DateTime64
    return in_zone(call, precision_of(call.callee.result.is_known() ? call.callee.result : call.at(0)), 1, 0);
}

/// `now64(precision, zone)` and `f(x, precision, zone)`.
constexpr type datetime64_type(const typed_call& call) {
    constexpr text digits = "0123456789";
    const bool is_clock = call.callee.role == op::clock;
    const int scale_at = is_clock ? 0 : 1;
    const int moment = is_clock ? 2 : 0;
    if (scale_at >= call.count()) return in_zone(call, "3", 1, 2);
    const expr& scale = call.argument(scale_at);
    if (!scale.is_integer_literal() || scale.integer < 0 || scale.integer > 9) return {};
    if (scale.integer == 0 && !is_clock && call.callee.role != op::convert) return {};
    return in_zone(call, {digits.data + scale.integer, 1}, scale_at + 1, moment);
}

/// Weeks and longer periods start on a date. `dateTrunc` keeps the range of a Date32 or a DateTime64.
constexpr type truncated_type(const typed_call& call) {
    if (call.count() < 2 || (call.count() > 2 && !call.at(2).is_string())) return {};
    const bool unit_first = call.argument(0).is_string_literal();
    const period unit = unit_first ? period_named(call.argument(0).name) : period_of(call.at(1));
    const int at = unit_first ? 1 : 0;
    const type& moment = call.at(at);
    if (!moment.is_temporal() || !unit.is_whole_seconds()) return {};
    const bool is_extended = unit_first && moment.bytes == (moment.is(type_family::date) ? 4 : 8);
    if (unit.days > 1 || unit.months > 0) return is_extended ? types::date32 : types::date;
    return in_zone(call, is_extended ? text{"0"} : text{}, 2, at);
}

}  // namespace pushdown::detail
