#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "pushdown/plan/type.hpp"
#include "pushdown/scalars/digits.hpp"
#include "pushdown/scalars/scalar.hpp"

namespace pushdown::detail {

__extension__ using wide_unsigned = unsigned __int128;

/// Strict C++ does not count the compilers' 128-bit types as integral.
template <class T>
concept builtin_integer =
    (std::integral<T> && !std::same_as<T, bool>) || std::same_as<T, wide_int> || std::same_as<T, wide_unsigned>;

}  // namespace pushdown::detail

namespace pushdown::scalars {

/// An integer of 128 or 256 bits. It never wraps: what does not fit throws `std::out_of_range`.
template <int Bits, bool Signed>
    requires(Bits == 128 || Bits == 256)
class wide_integer {
public:
    using is_pushdown_scalar = wide_integer;
    static constexpr detail::type sql_type = detail::types::integer(Signed, Bits / 8);

    constexpr wide_integer() = default;

    template <detail::builtin_integer T>
    constexpr wide_integer(T number) : wide_integer{static_cast<detail::wide_unsigned>(number), is_below_zero(number)} {
        if (is_negative() != is_below_zero(number)) overflow();
    }

    explicit wide_integer(std::string_view digits) { detail::read_digits(digits, {Bits / 8, Signed}, words_); }

    template <detail::builtin_integer T>
    constexpr explicit operator T() const {
        const auto low = static_cast<T>(detail::wide_unsigned{words_[1]} << 64U | words_[0]);
        if (wide_integer{low} != *this) overflow();
        return low;
    }

    constexpr explicit operator double() const {
        double sum = 0;
        for (int i = size; i-- > 0;) sum = sum * 0x1p64 + static_cast<double>(is_negative() ? ~words_[i] : words_[i]);
        return is_negative() ? -sum - 1 : sum;
    }

    constexpr wide_integer& operator+=(const wide_integer& other) { return *this = *this + other; }
    constexpr wide_integer& operator-=(const wide_integer& other) { return *this = *this - other; }
    constexpr wide_integer operator-() const { return wide_integer{} - *this; }
    friend constexpr wide_integer operator+(const wide_integer& a, const wide_integer& b) { return a.plus(b, false); }
    friend constexpr wide_integer operator-(const wide_integer& a, const wide_integer& b) { return a.plus(b, true); }

    friend constexpr bool operator==(const wide_integer&, const wide_integer&) = default;
    friend constexpr std::strong_ordering operator<=>(const wide_integer& a, const wide_integer& b) {
        if (a.is_negative() != b.is_negative()) return b.is_negative() <=> a.is_negative();
        int top = size - 1;
        while (top > 0 && a.words_[top] == b.words_[top]) --top;
        return a.words_[top] <=> b.words_[top];
    }

    friend std::string to_string(const wide_integer& x) { return detail::number_text(x.words_, {Bits / 8, Signed}); }

private:
    static constexpr int size = Bits / 64;

    constexpr wide_integer(detail::wide_unsigned low, bool negative)
        : words_{static_cast<std::uint64_t>(low), static_cast<std::uint64_t>(low >> 64U)} {
        for (int i = 2; i < size; ++i) words_[i] = negative ? UINT64_MAX : 0;
    }

    static constexpr bool is_below_zero(auto number) { return number != 0 && !(number > 0); }
    constexpr bool is_negative() const { return Signed && words_[size - 1] >> 63U != 0; }

    constexpr wide_integer plus(const wide_integer& other, bool subtracts) const {
        wide_integer sum;
        detail::wide_unsigned carry = subtracts ? 1 : 0;
        for (int i = 0; i < size; ++i, carry >>= 64U) {
            carry += detail::wide_unsigned{words_[i]} + (subtracts ? ~other.words_[i] : other.words_[i]);
            sum.words_[i] = static_cast<std::uint64_t>(carry);
        }
        const bool should_shrink = other != wide_integer{} && other.is_negative() != subtracts;
        if ((sum < *this) != should_shrink) overflow();
        return sum;
    }

    [[noreturn]] static void overflow() { throw std::out_of_range{"pushdown: the integer does not fit its type"}; }

    std::uint64_t words_[size]{};
};

using int128 = wide_integer<128, true>;
using int256 = wide_integer<256, true>;
using uint128 = wide_integer<128, false>;
using uint256 = wide_integer<256, false>;

}  // namespace pushdown::scalars
