#pragma once

#include <array>
#include <cfloat>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "pushdown/functions/types/spelled.hpp"
#include "pushdown/runtime/statement.hpp"
#include "pushdown/scalars/digits.hpp"
#include "pushdown/support/calendar.hpp"
#include "pushdown/support/error.hpp"
#include "pushdown/support/read_number.hpp"
#include "pushdown/support/string_of.hpp"

/// Whether a value is one of its placeholder's type. The engine wraps an integer, clamps a date, cuts a Decimal and
/// reads a time in the placeholder's zone, all without a word. Each file that builds a query includes this, so it does
/// without `<algorithm>` and `<cmath>`.
namespace pushdown::detail {

inline bool is_all_digits(std::string_view chars) { return !chars.empty() && leading_digits(chars) == chars; }

/// Whether the text is a whole number of that type, which may be wider than any of C++.
inline bool integer_fits(std::string_view number, const type& wanted) try {
    std::array<char, types::int256.bytes> room{};
    read_digits(number, {wanted.bytes, wanted.family == type_family::signed_integer}, room.data());
    return true;
} catch (const std::logic_error&) {
    return false;
}

/// Whether the text is a number that the type holds with all its digits.
inline bool decimal_fits(std::string_view number, const decimal_digits& room) {
    if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
    std::int16_t exponent = 0;
    if (const std::size_t mark = number.find_first_of("eE"); mark != std::string_view::npos) {
        if (!read_number(number.substr(mark + (number.substr(mark + 1).starts_with('+') ? 2 : 1)), exponent))
            return false;
        number = number.substr(0, mark);
    }
    const std::size_t point = number.substr(0, number.find('.')).size();
    const std::string digits = std::string{number}.erase(point, 1);
    if (!is_all_digits(digits)) return false;
    if (digits.find_first_not_of('0') == std::string::npos) return true;
    const long long units = static_cast<long long>(point) + exponent;
    return units - static_cast<long long>(digits.find_first_not_of('0')) <= room.precision - room.scale &&
           static_cast<long long>(digits.find_last_not_of('0')) + 1 - units <= room.scale;
}

/// The date that a text starts with, as `2026-01-31` or `2026-1-31`. It need not exist.
inline std::optional<civil_date> leading_date(std::string_view chars) {
    int parts[3]{};
    for (int i = 0; i < 3; ++i) {
        const std::size_t size = leading_digits(chars).size();
        if ((i == 0 ? size != 4 : size > 2) || !read_number(chars.substr(0, size), parts[i])) return std::nullopt;
        chars.remove_prefix(size < chars.size() ? size + 1 : size);
    }
    return civil_date{parts[0], parts[1], parts[2]};
}

inline bool is_uuid(std::string_view chars) {
    int digits = 0;
    for (const char c : chars) digits += c == '-' ? 0 : 1;
    return digits == 32 && chars.find_first_not_of("0123456789abcdefABCDEF-") == std::string_view::npos;
}

/// A value of the type `given` for the placeholder `{name:declared}`. Whatever is refused throws `error`.
class parameter_value {
public:
    parameter_value(std::string_view name, const type& declared, const type& given)
        : name_{name}, declared_{declared}, given_{given}, want_{element_of(declared)}, have_{element_of(given)} {
        if (!is_whole_text() && (given.array_depth != declared.array_depth || !may_convert()) && !takes_anything())
            refuse("is given a value of type ", given);
    }

    void check_null() const {
        if (!declared_.is_nullable() && !declared_.may_hold_any_type())
            refuse("is given an empty optional; declare it Nullable");
    }

    /// The text to send, which means to the placeholder what `spelled` means as a value of the given type.
    std::string fitted(std::string_view spelled) const {
        if (is_whole_text() || takes_anything() || have_.is(type_family::tuple)) return std::string{spelled};
        if (!given_.is_array()) return fitted_element(spelled);
        const std::string_view quote = want_.is_number() ? "" : "'";
        std::string out = "[";
        for (std::size_t at = 1, end = 0; at + 1 < spelled.size(); at = end + 1) {
            end = end_of_element(spelled, at);
            const std::size_t quotes = spelled[at] == '\'' ? 1 : 0;
            out.append(at > 1 ? "," : "").append(quote);
            out.append(fitted_element(spelled.substr(at + quotes, end - at - 2 * quotes))).append(quote);
        }
        return out + ']';
    }

private:
    static constexpr int timestamp_digits = 10;  ///< The engine takes a shorter number for something else.

    [[noreturn]] void refuse(const auto&... parts) const {
        throw error{string_of("the parameter `", name_, "` is ", declared_, ", and ", parts...)};
    }

    static type element_of(const type& t) { return {value_type_of(t).base, t.family, t.bytes}; }

    /// A quote inside a string is doubled.
    static std::size_t end_of_element(std::string_view list, std::size_t at) {
        for (bool is_quoted = false; at + 1 < list.size() && (is_quoted || list[at] != ','); ++at)
            is_quoted = is_quoted != (list[at] == '\'');
        return at;
    }

    bool is_checked_other() const {
        return want_.base == types::uuid.base || want_.base == types::ipv4.base || want_.base == types::ipv6.base ||
               want_.base == "Identifier";
    }

    /// Such as Dynamic, JSON and Time, whose texts are left to the server.
    bool takes_anything() const { return want_.is(type_family::other) && !is_checked_other(); }

    /// What no C++ value spells is passed as a string.
    bool is_whole_text() const {
        return given_.is_string() && (want_.is(type_family::map) || want_.is(type_family::tuple) ||
                                      declared_.array_depth > 1 || (declared_.is_array() && declared_.nullable));
    }

    bool may_convert() const {
        if (want_.is_integer()) return have_.is_integer() || (have_.is_string() && want_.bytes > 8);
        switch (want_.family) {
        case type_family::floating: return have_.is_number();
        case type_family::decimal: return have_.is_number() || have_.is_string();
        case type_family::date: return have_.is(type_family::date) || have_.is_string();
        case type_family::datetime:
            if (have_.is(type_family::datetime)) return have_.bytes <= want_.bytes;
            // In an array the engine takes a number for the ticks of a DateTime64, and alone for seconds.
            if (have_.is_integer()) return want_.bytes == 4 || !declared_.is_array();
            return have_.is(type_family::date) || have_.is_string();
        case type_family::string:
        case type_family::fixed_string: return have_.is_string() || have_.is(type_family::enumeration);
        case type_family::enumeration: return have_.is_string() || have_.is_integer() || have_.family == want_.family;
        case type_family::interval: return have_.is_integer() || have_.base == want_.base;
        case type_family::other:
            return have_.is_string() || have_.base == want_.base ||
                   (have_.base == types::ipv4.base && want_.base == types::ipv6.base);
        case type_family::tuple: return have_.base == want_.base;
        default: return have_.family == want_.family;
        }
    }

    std::string fitted_element(std::string_view value) const {
        if (have_.base == types::boolean.base && want_.base != types::boolean.base) value = value == "true" ? "1" : "0";
        if (!fits(value)) {
            constexpr std::size_t longest_shown = 80;
            refuse("cannot hold ", have_.is_string() ? text{"`"} : text{}, value.substr(0, longest_shown),
                   have_.is_string() ? text{"`"} : text{});
        }
        if (want_.is(type_family::datetime) && have_.is(type_family::datetime) && want_.time_zone() != "UTC")
            return as_timestamp(value);
        if (want_.is(type_family::datetime) && have_.is_integer())
            return std::string(timestamp_digits - value.size(), '0').append(value);
        return std::string{value};
    }

    bool fits(std::string_view value) const {
        if (want_.base == types::boolean.base) return have_.base == want_.base || value == "0" || value == "1";
        if (want_.is_integer()) return integer_fits(value, want_);
        if (want_.is(type_family::decimal)) return decimal_fits(value, digits_of(want_));
        if (want_.is_temporal()) return moment_fits(value);
        if (want_.base == types::uuid.base) return is_uuid(value);
        double number = 0;
        if (want_.base != types::float32.base || !read_number(value, number)) return true;
        const double size = number < 0 ? -number : number;
        const bool overflows = size > double{FLT_MAX} && size <= DBL_MAX;
        return !overflows;
    }

    /// A text that is neither a date nor a number is left to the server, which reads or refuses it.
    bool moment_fits(std::string_view value) const {
        const bool is_date = want_.is(type_family::date);
        const bool is_wide = want_.bytes == (is_date ? 4 : 8);
        const std::optional<civil_date> date = is_date && value.size() == 8 && is_all_digits(value)
                                                   ? leading_date(std::string{value}.insert(6, "-").insert(4, "-"))
                                                   : leading_date(value);
        if (have_.is_integer()) return integer_fits(value, types::uint32);
        if (!date) return is_wide || !is_all_digits(value) || integer_fits(value, types::uint32);
        if (date->month < 1 || date->month > 12 || date->day < 1 || date->day > days_in_month(date->year, date->month))
            return false;
        if (is_wide) return date->year >= 1900 && date->year < 2300;
        if (have_.is(type_family::datetime)) return true;
        // A DateTime ends within its last day, at an hour that depends on the zone.
        const int last = is_date ? UINT16_MAX : static_cast<int>(UINT32_MAX / seconds_per_day) - 2;
        return date->year >= 1970 && day_number(*date) <= last;
    }

    /// `2026-01-31 09:00:00.5` in UTC as seconds since 1970, which are the same in all zones.
    std::string as_timestamp(std::string_view moment) const {
        const auto two_digits = [&](std::size_t at) { return (moment[at] - '0') * 10LL + (moment[at + 1] - '0'); };
        long long seconds = day_number(leading_date(moment).value_or(civil_date{})) * (seconds_per_day + 0LL) +
                            two_digits(11) * 3600 + two_digits(14) * 60 + two_digits(17);
        const std::string_view fraction = moment.size() > 20 ? moment.substr(20) : std::string_view{};
        long long ticks = 0;
        read_number(fraction, ticks);
        // The engine reads -0.5 as 0.5.
        if (seconds == -1 && ticks > 0) refuse("cannot hold ", moment, " unless its zone is 'UTC'");
        string_buffer out;
        if (seconds < 0) {
            long long per_second = 1;
            for (std::size_t i = 0; i < fraction.size(); ++i) per_second *= 10;
            seconds = ticks > 0 ? -seconds - 1 : -seconds;
            ticks = ticks > 0 ? per_second - ticks : 0;
            out << '-';
        }
        write_padded(out, seconds, timestamp_digits);
        if (!fraction.empty()) write_padded(out << '.', ticks, static_cast<int>(fraction.size()));
        return std::string{out.view()};
    }

    std::string_view name_;
    type declared_;
    type given_;
    type want_;  ///< Without Array, Nullable and LowCardinality, as the next.
    type have_;
};

}  // namespace pushdown::detail
