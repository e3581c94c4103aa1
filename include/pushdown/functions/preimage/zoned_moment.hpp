#pragma once

#include "pushdown/functions/monotonicity.hpp"
#include "pushdown/functions/preimage/value_set.hpp"

/// What the preimages of all functions of a moment share. Each goes by way of days or months, so that one conversion
/// serves every type and zone.
namespace pushdown::detail::preimages {

/// The argument that is a date or a time, and the zone in which the function sees it.
struct zoned_moment {
    expr_id id = no_expr;
    type of;
    text zone{};

    constexpr explicit operator bool() const { return id != no_expr; }
    constexpr bool is_date() const { return of.is(type_family::date); }
    /// Whether its days may start at other seconds than UTC's, and differ in length.
    constexpr bool is_local() const { return of.is(type_family::datetime) && zone != "UTC"; }

    /// Its values in these days.
    constexpr interval in_days(calendar_arithmetic& math, const interval& days) const {
        return is_date() ? days : math.seconds_in(days, zone);
    }
    /// Its values in these months.
    constexpr interval in_months(calendar_arithmetic& math, const interval& months) const {
        return in_days(math, math.days_in(months));
    }
};

constexpr zoned_moment in_own_zone(const plan_view& graph, expr_id moment) {
    return {moment, graph[moment].result, graph[moment].result.time_zone()};
}

/// Where a function takes its moment, and perhaps a zone, which is then its last argument.
struct moment_places {
    int moment = 0;
    int zone = 1;
};

/// Nothing unless the moment is all that varies, and the zone is a literal.
constexpr zoned_moment moment_in(const inversion& f, moment_places at = {}) {
    const int count = f.head().operands.count;
    if (at.moment >= count || count > at.zone + 1 || !f.argument(at.moment).result.is_temporal() ||
        sole_variable(f.math.graph, f.call) != f.operand(at.moment))
        return {};
    if (count <= at.zone) return in_own_zone(f.math.graph, f.operand(at.moment));
    if (!f.argument(at.zone).is_string_literal()) return {};
    return {f.operand(at.moment), f.argument(at.moment).result, f.argument(at.zone).name};
}

/// West of Greenwich the first hours of DateTime lie in 1969, which a result cannot always hold.
constexpr void include_first_day(inversion& f, const zoned_moment& moment) {
    if (moment.is_local()) f.values.push(up_to({seconds_per_day - 1}));
}

/// The days of results that are moments themselves.
constexpr interval days_of_results(inversion& f, const interval& results) {
    const type& result = f.head().result;
    return result.is(type_family::date) ? results : f.math.days_of(results, result.time_zone());
}

/// The months of these periods of `length` months each: quarters 2 to 3 are months 6 to 11.
constexpr interval months_in(calendar_arithmetic& math, const interval& periods, int length) {
    return {math.times(periods.low, length), math.times(periods.high + 1, length) - 1};
}

}  // namespace pushdown::detail::preimages
