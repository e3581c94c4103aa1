#pragma once

#include <compare>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "pushdown/scalars/wide_integer.hpp"

namespace pushdown::detail {

template <class Number>
constexpr Number power_of_ten(int exponent) {
    Number power = 1;
    while (exponent-- > 0) {
        const Number twice = power + power;
        const Number five_times = twice + twice + power;
        power = five_times + five_times;
    }
    return power;
}

struct decimal_name {
    char chars[sizeof "Decimal(76, 76)"]{};
    int size = 0;

    constexpr decimal_name(int precision, int scale) {
        string_buffer out;
        out << "Decimal(" << precision << ", " << scale << ')';
        for (const char c : out.view()) chars[size++] = c;
    }
};

}  // namespace pushdown::detail

namespace pushdown::scalars {

/// `Precision` digits, `Scale` of them after the point. It neither rounds nor wraps, but throws `std::out_of_range`.
template <int Precision, int Scale>
    requires(Precision >= 1 && Precision <= 76 && Scale >= 0 && Scale <= Precision)
class decimal {
    static constexpr detail::decimal_name name{Precision, Scale};
    using wide_units = wide_integer<(Precision <= 38 ? 128 : 256), true>;

public:
    using is_pushdown_scalar = decimal;
    static constexpr detail::type sql_type{{name.chars, name.size}, detail::type_family::decimal};

    using units_type = std::conditional_t<(Precision <= 18),
                                          std::conditional_t<(Precision <= 9), std::int32_t, std::int64_t>, wide_units>;

    constexpr decimal() = default;
    explicit decimal(std::string_view digits) { detail::read_digits(digits, form, &units_); }

    /// `decimal<9, 2>::from_units(1250)` is 12.5.
    static constexpr decimal from_units(const wide_units& units) {
        if (units <= -bound || units >= bound) overflow();
        decimal made;
        made.units_ = static_cast<units_type>(units);
        return made;
    }
    constexpr units_type units() const { return units_; }

    /// The engine's arithmetic can leave more digits in a value than its type has.
    constexpr void check_precision() const {
        if (units_ <= -bound || units_ >= bound) overflow();
    }

    constexpr explicit operator double() const {
        constexpr auto one = static_cast<double>(detail::power_of_ten<units_type>(Scale));
        return static_cast<double>(units_) / one;
    }

    constexpr decimal& operator+=(const decimal& other) { return *this = *this + other; }
    constexpr decimal& operator-=(const decimal& other) { return *this = *this - other; }
    constexpr decimal operator-() const { return decimal{} - *this; }
    friend constexpr decimal operator+(const decimal& a, const decimal& b) { return from_units(a.wide() + b.units_); }
    friend constexpr decimal operator-(const decimal& a, const decimal& b) { return from_units(a.wide() - b.units_); }

    friend constexpr std::strong_ordering operator<=>(const decimal&, const decimal&) = default;
    friend std::string to_string(const decimal& x) { return detail::number_text(&x.units_, form); }

private:
    static constexpr detail::number_form form{sizeof(units_type), true, Scale, Precision};
    static constexpr auto bound = detail::power_of_ten<units_type>(Precision);

    constexpr wide_units wide() const { return units_; }

    [[noreturn]] static void overflow() {
        throw std::out_of_range{"pushdown: the number has too many digits for a " + std::string{name.chars}};
    }

    units_type units_{};
};

}  // namespace pushdown::scalars
