#pragma once

#include <cstdint>
#include <optional>

#include "pushdown/plan/expr.hpp"
#include "pushdown/support/answer.hpp"
#include "pushdown/support/calendar.hpp"

namespace pushdown::detail {

enum class value_kind : std::uint8_t { unknown, null, integer, real, string, day, second };

/// A constant, as far as the analysis can know it.
struct value {
    value_kind kind = value_kind::unknown;
    wide_int integer = 0;  ///< Also days or seconds since 1970.
    double real = 0;
    text string{};
    bool wall_clock = false;  ///< Seconds that were counted as if their zone were UTC, which it may not be.
    bool at_least = false;    ///< Only a lower bound, as for what follows from the server's clock.

    constexpr bool is_known() const { return kind != value_kind::unknown; }
    constexpr bool is_number() const { return kind == value_kind::integer || kind == value_kind::real; }
    constexpr bool is_temporal() const { return kind >= value_kind::day; }
    constexpr double as_real() const { return kind == value_kind::real ? real : static_cast<double>(integer); }

    /// Whether a filter with this value keeps its row.
    constexpr answer keeps() const {
        if (kind == value_kind::null) return answer::no;
        return is_number() && !at_least ? answer_of(as_real() != 0) : answer::unknown;
    }
};

inline constexpr value null_value{value_kind::null};
constexpr value integer_constant(wide_int number) { return {value_kind::integer, number}; }
constexpr value truth_constant(bool holds) { return integer_constant(holds ? 1 : 0); }
constexpr value string_constant(const text& content) { return {.kind = value_kind::string, .string = content}; }

/// A plain decimal of at most 18 digits, which is all that the analysis needs to be exact about.
constexpr value number_from(const text& spelled) {
    const bool negative = spelled.starts_with("-");
    long long digits = 0;
    long long scale = 0;
    if (spelled.size == int{negative} || spelled.size > 18) return {};
    for (int i = int{negative}; i < spelled.size; ++i) {
        if (spelled[i] == '.' && scale == 0) {
            scale = 1;
            continue;
        }
        if (!is_digit(spelled[i])) return {};
        digits = digits * 10 + (spelled[i] - '0');
        scale *= 10;
    }
    if (negative) digits = -digits;
    if (scale == 0) return integer_constant(digits);
    return {.kind = value_kind::real, .real = static_cast<double>(digits) / static_cast<double>(scale)};
}

/// `YYYY-MM-DD`, perhaps with ` hh:mm:ss`.
constexpr value moment_from(const text& spelled, const type& target) {
    constexpr text shape = "0000-00-00 00:00:00";
    if (spelled.size != 10 && spelled.size != shape.size) return {};
    int parts[6] = {};
    for (int i = 0, part = 0; i < spelled.size; ++i) {
        if (shape[i] == '0' ? !is_digit(spelled[i]) : spelled[i] != shape[i]) return {};
        if (shape[i] == '0')
            parts[part] = parts[part] * 10 + (spelled[i] - '0');
        else
            ++part;
    }
    // The engine clamps or wraps what lies outside these years, each type in its own way.
    if (parts[0] < 1970 || parts[0] > 2105 || parts[1] < 1 || parts[1] > 12 || parts[2] < 1 ||
        parts[2] > days_in_month(parts[0], parts[1]))
        return {};
    const wide_int days = day_number({parts[0], parts[1], parts[2]});
    if (target.family == type_family::date) return {value_kind::day, days};
    return {.kind = value_kind::second,
            .integer = days * seconds_per_day + (parts[3] * 3600 + parts[4] * 60 + parts[5]),
            .wall_clock = target.time_zone() != "UTC"};
}

/// A constant as the engine reads it beside a value of this type: a string is parsed.
constexpr value beside(const value& constant, const type& other) {
    if (constant.kind != value_kind::string || other.is(type_family::string)) return constant;
    if (other.is_temporal()) return moment_from(constant.string, other);
    return other.is_number() ? number_from(constant.string) : value{};
}

/// What an outer join puts in a column of an unmatched row.
constexpr value default_of(const type& t) {
    if (t.is_nullable()) return null_value;
    if (t.is_number()) return integer_constant(0);
    // A Date32 is padded with 1970, while the optimiser reckons with 1900.
    if (t.is_temporal() && t.bare() != types::date32)
        return {t.family == type_family::date ? value_kind::day : value_kind::second};
    return t.is(type_family::string) ? string_constant({}) : value{};
}

/// As `order_of`, with a lower bound taken for the value itself.
constexpr std::optional<int> order_of_bounds(const value& a, const value& b) {
    const auto sign = [](const auto& x, const auto& y) { return static_cast<int>(y < x) - static_cast<int>(x < y); };
    if (a.kind == value_kind::string && b.kind == value_kind::string) return sign(a.string.view(), b.string.view());
    if (a.is_number() && b.is_number())
        return a.kind == value_kind::integer && b.kind == value_kind::integer ? sign(a.integer, b.integer)
                                                                              : sign(a.as_real(), b.as_real());
    if (!a.is_temporal() || !b.is_temporal()) return std::nullopt;
    const auto seconds = [](const value& v) {
        return v.kind == value_kind::day ? v.integer * seconds_per_day : v.integer;
    };
    const wide_int gap = seconds(a) - seconds(b);
    const bool zones_matter = a.wall_clock != b.wall_clock || a.kind != b.kind;
    if (zones_matter && gap < seconds_per_day && -gap < seconds_per_day) return std::nullopt;
    return sign(gap, 0);
}

/// Negative, zero or positive; nothing if the order is not known.
constexpr std::optional<int> order_of(const value& a, const value& b) {
    const std::optional<int> order = order_of_bounds(a, b);
    return (a.at_least && order <= 0) || (b.at_least && order >= 0) ? std::nullopt : order;
}

constexpr bool satisfies(op comparison, int order) {
    switch (comparison) {
    case op::not_equals: return order != 0;
    case op::less: return order < 0;
    case op::less_or_equals: return order <= 0;
    case op::greater: return order > 0;
    case op::greater_or_equals: return order >= 0;
    default: return order == 0;
    }
}

}  // namespace pushdown::detail
