#pragma once

#include "pushdown/functions/preimage/numbers.hpp"
#include "pushdown/functions/preimage/zoned_moment.hpp"

/// Functions that give a period a number.
///
///     toYYYYMM(x) in [202606, 202607]   if   x in [June 1, July 31]
namespace pushdown::detail::preimages {

/// `months_for` gives the months that have some numbers.
constexpr void by_months(inversion& f, const zoned_moment& moment, const auto& months_for) {
    if (moment)
        f.found(moment.id, [&](const interval& numbers) { return moment.in_months(f.math, months_for(numbers)); });
}

/// `toDate` and `toRelativeDayNum`.
constexpr void of_day(inversion& f) {
    const zoned_moment moment = moment_in(f);
    if (!moment) return;
    f.found(moment.id, [&](const interval& days) { return moment.in_days(f.math, days); });
    if (!f.head().result.is_temporal()) include_first_day(f, moment);
}

/// `toYear` and `toRelativeYearNum`.
constexpr void of_year(inversion& f) {
    f.never_wraps = f.head().role == op::year;
    by_months(f, moment_in(f), [&](const interval& years) { return months_in(f.math, years, 12); });
}

/// `toRelativeDayNum` and its kin. The months count from 1, where ours do from 0.
constexpr void of_period_number(inversion& f) {
    const period& length = f.head().callee->length;
    if (length.days == 1) of_day(f);
    if (length.months == 12) of_year(f);
    if (length.months == 1)
        by_months(f, moment_in(f), [](const interval& numbers) { return interval{numbers.low - 1, numbers.high - 1}; });
}

/// The numbers `year * scale + place`, where `place` counts periods of `months` from 1 within the year.
struct year_numbering {
    wide_int scale = 100;
    int months = 1;

    constexpr int places() const { return 12 / months; }

    /// A bound with an impossible place, such as 202599, moves to the nearest real period.
    constexpr interval months_of(calendar_arithmetic& math, const interval& numbers) const {
        constexpr int last_year = 3000;
        const auto period_of = [&](const bound& number, int last_place) {
            if (number.is_endless()) return number;
            const bound from_zero = math.clamped(number - 1, 0, scale * last_year);
            const bound in_earlier_years = math.times(math.quotient(from_zero, scale), places());
            return math.sum(in_earlier_years, math.clamped(math.remainder(from_zero, scale), 0, last_place));
        };
        return months_in(math, {period_of(numbers.low, places()), period_of(numbers.high, places() - 1)}, months);
    }
};

/// `toYYYYMM`.
constexpr void of_year_month(inversion& f) {
    f.never_wraps = true;
    by_months(f, moment_in(f), [&](const interval& numbers) { return year_numbering{}.months_of(f.math, numbers); });
}

/// The day that a literal such as 20260615 spells, if a Date holds it.
constexpr std::optional<bound> day_spelled_by(const bound& number) {
    if (!number.is_known() || number.offset < 1970'01'01 || number.offset > 2149'06'06) return std::nullopt;
    const auto digits = static_cast<int>(number.offset);
    const civil_date date{digits / 10'000, digits / 100 % 100, digits % 100};
    if (date.month < 1 || date.month > 12 || date.day < 1 || date.day > days_in_month(date.year, date.month))
        return std::nullopt;
    return bound{day_number(date)};
}

/// `toYYYYMMDD`: to the day for a literal that is a date, and else to the month.
constexpr void of_year_month_day(inversion& f) {
    const zoned_moment moment = moment_in(f);
    if (!moment) return;
    f.never_wraps = true;
    f.found(moment.id, [&](const interval& numbers) {
        const interval without_days{f.math.quotient(numbers.low, 100), f.math.quotient(numbers.high, 100)};
        const interval whole_months = f.math.days_in(year_numbering{}.months_of(f.math, without_days));
        return moment.in_days(f.math, {day_spelled_by(numbers.low).value_or(whole_months.low),
                                       day_spelled_by(numbers.high).value_or(whole_months.high)});
    });
}

/// `(toYear(moment) - epoch) * scale`, where the epoch may be missing.
struct scaled_year {
    expr_id moment = no_expr;
    wide_int scale = 0;
    wide_int epoch = 0;
};

constexpr scaled_year scaled_year_in(const plan_view& graph, expr_id product) {
    if (graph[product].role != op::multiply) return {};
    const int year_at = graph[graph.operand(product, 0)].is_constant() ? 1 : 0;
    expr_id year = graph.operand(product, year_at);
    const wide_int epoch = graph[year].role == op::minus ? factor_in(graph[graph.operand(year, 1)]) : 0;
    if (epoch > 0 && epoch < 3000) year = graph.operand(year, 0);
    if (graph[year].role != op::year || graph[year].operands.count != 1) return {};
    return {graph.operand(year, 0), factor_in(graph[graph.operand(product, 1 - year_at)]), epoch};
}

/// `toYear(x) * k + toMonth(x)`, or with `toQuarter`. With k below 12, or 4, the years would overlap.
constexpr void of_year_arithmetic(inversion& f) {
    const plan_view& graph = f.math.graph;
    const int product_at = f.argument(0).role == op::multiply ? 0 : 1;
    const expr_id place = f.operand(1 - product_at);
    const op counted = graph[place].role;
    if ((counted != op::month && counted != op::quarter) || graph[place].operands.count != 1) return;

    const expr_id moment = graph.operand(place, 0);
    const scaled_year year = scaled_year_in(graph, f.operand(product_at));
    const year_numbering numbering{year.scale, counted == op::month ? 1 : 3};
    if (year.scale < numbering.places() || !same(graph, year.moment, moment) || !graph[moment].result.is_temporal())
        return;
    f.never_wraps = true;
    const wide_int skipped = year.epoch * year.scale;
    by_months(f, in_own_zone(graph, moment), [&](const interval& numbers) {
        return numbering.months_of(f.math, {numbers.low + skipped, numbers.high + skipped});
    });
}

}  // namespace pushdown::detail::preimages
