#pragma once

#include "pushdown/functions/preimage/bounds.hpp"
#include "pushdown/support/calendar.hpp"
#include "pushdown/support/text_store.hpp"

namespace pushdown::detail {

inline constexpr wide_int last_day = 65'535;
inline constexpr wide_int last_second = 4'294'967'295;
inline constexpr wide_int last_whole_day = last_second / seconds_per_day - 2;  ///< Of a DateTime, in every zone.
inline constexpr wide_int first_month = 1970 * 12;
inline constexpr wide_int last_month = 2149 * 12 + 5;

/// Date32 and DateTime64. Beyond the years of DateTime, the engine's functions wrap around or clamp, each its own way.
constexpr bool is_wide_moment(const type& t) { return t.is_temporal() && t.bytes == (t.is(type_family::date) ? 4 : 8); }

/// Converts bounds between seconds, days and months. What depends on a time zone other than UTC is left to the server.
class calendar_arithmetic : public bound_arithmetic {
public:
    constexpr calendar_arithmetic(plan& into, text_store& texts) : bound_arithmetic{into}, store{texts} {}

    /// The seconds that lie in these days. At the ends of DateTime, where midnights wrap around, it errs outwards.
    constexpr interval seconds_in(const interval& days, const text& zone) {
        if (zone == "UTC") return {times(days.low, seconds_per_day), times(days.high + 1, seconds_per_day) - 1};
        interval seconds;
        if (days.low.most() > 1) seconds.low = first_second(days.low, zone);
        if (days.high.least() < last_whole_day) seconds.high = final_second(days.high, zone);
        return seconds;
    }

    /// The days that these seconds touch.
    constexpr interval days_of(const interval& seconds, const text& zone) {
        if (zone == "UTC") return {quotient(seconds.low, seconds_per_day), quotient(seconds.high, seconds_per_day)};
        const auto day_of = [&](const bound& b) -> bound {
            if (b.is_endless()) return b;
            const wide_int least = floor_quotient(b.least(), seconds_per_day) - 1;
            const wide_int most = b.most() / seconds_per_day + 1;
            return {0, zoned("toDate", types::date, as_datetime(b), zone, true), least < 0 ? 0 : least,
                    most > last_day ? last_day
                    : most < 1      ? 1
                                    : most};
        };
        return {day_of(seconds.low), day_of(seconds.high)};
    }

    constexpr interval days_in(const interval& months) {
        return {first_day(months.low), first_day(months.high + 1) - 1};
    }

    constexpr bound month_of(const bound& day) {
        if (day.is_endless()) return day;
        if (!day.is_known()) return month_of(as_date(day));
        const civil_date date = date_of(static_cast<int>(clamped(day, 0, last_day).offset));
        return {date.year * 12 + date.month - 1};
    }

    constexpr bound month_of(expr_id moment) {
        return {-1, add_call_of(graph, "toRelativeMonthNum", types::uint32, moment), 0, last_day};
    }

    constexpr bound first_day(const bound& month) {
        if (month.is_endless()) return month;
        const bound within = clamped(month, first_month, last_month + 1);
        if (within.is_known())
            return {day_number({static_cast<int>(within.offset / 12), static_cast<int>(within.offset % 12) + 1})};
        return {0,
                add_call_of(graph, "makeDate32", types::date32, value(quotient(within, 12)),
                            value(remainder(within, 12) + 1), graph.add_integer(1)),
                0, last_day + 25};
    }

    /// The nearest Date.
    constexpr expr_id as_date(const bound& day) {
        if (!day.is_known() && day.offset == 0 && graph[day.term].result.bare() == types::date) return day.term;
        const bound within = clamped(day, 0, last_day);
        return add_call_of(graph, "toDate", types::date,
                           within.is_known() ? spelled(within.offset, false)
                                             : add_call_of(graph, "toUInt16", types::uint16, value(within)));
    }

    /// The nearest DateTime.
    constexpr expr_id as_datetime(const bound& second) {
        if (!second.is_known() && second.offset == 0 && graph[second.term].result.is(type_family::datetime) &&
            graph[second.term].result.bytes == 4)
            return second.term;
        const bound within = clamped(second, 0, last_second);
        return add_call_of(
            graph, "toDateTime", types::datetime,
            within.is_known() ? value(within) : add_call_of(graph, "toUInt32", types::uint32, value(within)));
    }

    /// A day, or a second in UTC, as a string.
    constexpr expr_id spelled(wide_int moment, bool is_second) {
        string_buffer out;
        write_date(out, date_of(static_cast<int>(is_second ? moment / seconds_per_day : moment)));
        if (is_second) {
            const auto of_day = static_cast<long long>(moment % seconds_per_day);
            write_padded(out << ' ', of_day / 3600, 2);
            write_padded(out << ':', of_day / 60 % 60, 2);
            write_padded(out << ':', of_day % 60, 2);
        }
        return graph.add_string(store.keep(out));
    }

    /// `name(argument, 'zone')`. An empty zone is the server's, which must be named if the argument may have another.
    constexpr expr_id zoned(const text& name, const type& result, expr_id argument, const text& zone,
                            bool has_own_zone = false) {
        if (!zone.empty()) return add_call_of(graph, name, result, argument, graph.add_string(zone));
        if (!has_own_zone) return add_call_of(graph, name, result, argument);
        return add_call_of(graph, name, result, argument, add_call(graph, "timezone", types::string, {}));
    }

    text_store& store;

private:
    /// From a Date, and never from a string: a midnight that a zone skipped is parsed as one day too early.
    constexpr bound midnight(const bound& day, const text& zone) {
        const bound within = clamped(day, 1, last_whole_day);
        return {0, zoned("toDateTime", types::datetime, as_date(within), zone), (within.least() - 1) * seconds_per_day,
                (within.most() + 1) * seconds_per_day};
    }

    constexpr bound first_second(const bound& day, const text& zone) {
        return day.least() > 1 ? midnight(day, zone) : unless_beyond("greater", day, 1, midnight(day, zone), 0);
    }

    constexpr bound final_second(const bound& day, const text& zone) {
        const bound before_next = midnight(day + 1, zone) - 1;
        return day.most() < last_whole_day ? before_next
                                           : unless_beyond("less", day, last_whole_day, before_next, last_second);
    }

    constexpr bound unless_beyond(const text& comparison_name, const bound& day, wide_int edge, const bound& usual,
                                  wide_int otherwise) {
        const expr_id is_usual = add_predicate(graph, comparison_name, value(day), graph.add_integer(edge));
        return {0, add_call_of(graph, "if", types::datetime, is_usual, as_datetime(usual), as_datetime({otherwise})), 0,
                last_second};
    }
};

}  // namespace pushdown::detail
