#include "pushdown/scalars/digits.hpp"  // NOLINT(misc-header-include-cycle)

#include <array>
#include <cstring>
#include <span>
#include <stdexcept>
#include <utility>

#include "pushdown/support/linkage.hpp"

namespace pushdown::detail {

using number_bytes = std::span<unsigned char>;

inline void negate_bytes(number_bytes number) {
    unsigned carry = 1;
    for (unsigned char& byte : number) {
        carry += 0xFFU - byte;
        byte = static_cast<unsigned char>(carry);
        carry >>= 8U;
    }
}

/// False if it overflows.
inline bool append_digit(number_bytes number, unsigned digit) {
    for (unsigned char& byte : number) {
        digit += byte * 10U;
        byte = static_cast<unsigned char>(digit);
        digit >>= 8U;
    }
    return digit == 0;
}

PUSHDOWN_INLINE std::string number_text(const void* number, const number_form& form) {
    std::array<unsigned char, 32> room{};
    const number_bytes magnitude = number_bytes{room}.first(form.bytes);
    std::memcpy(room.data(), number, magnitude.size());
    const bool negative = form.is_signed && magnitude.back() >= 0x80;
    if (negative) negate_bytes(magnitude);
    std::string digits;
    for (std::size_t used = magnitude.size(); used > 0 || std::ssize(digits) <= form.scale;) {
        unsigned rest = 0;
        for (std::size_t i = used; i-- > 0; rest %= 10) {
            rest = rest * 256 + magnitude[i];
            magnitude[i] = static_cast<unsigned char>(rest / 10);
        }
        digits += static_cast<char>('0' + rest);
        while (used > 0 && magnitude[used - 1] == 0) --used;
    }
    const std::size_t zeros = digits.substr(0, form.scale).substr(0, digits.find_first_not_of('0')).size();
    if (std::cmp_less(zeros, form.scale)) digits.insert(form.scale, 1, '.');
    digits.erase(0, zeros);
    if (negative) digits += '-';
    return {digits.rbegin(), digits.rend()};
}

PUSHDOWN_INLINE void read_digits(std::string_view written, const number_form& form, void* number) {
    const bool has_minus = written.starts_with('-');
    std::string digits{written.substr(has_minus || written.starts_with('+') ? 1 : 0)};
    const std::size_t point = digits.substr(0, digits.find('.')).size();
    digits.erase(point, 1);
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) refuse_text(written, "number");

    const auto refuse = [&](const std::string& fault) {
        throw std::out_of_range{"pushdown: " + std::string{written} + fault};
    };
    if (digits.find_first_not_of('0', point + form.scale) != std::string::npos)
        refuse(" has more than " + std::to_string(form.scale) + " digits after the point");
    digits.resize(point + form.scale, '0');
    digits.erase(0, digits.find_first_not_of('0'));
    if (form.precision > 0 && std::ssize(digits) > form.precision)
        refuse(" has more than " + std::to_string(form.precision - form.scale) + " digits before the point");

    std::array<unsigned char, 32> room{};
    const number_bytes made = number_bytes{room}.first(form.bytes);
    bool fits = true;
    for (const char digit : digits) fits = fits && append_digit(made, digit - '0');
    const bool negative = has_minus && !digits.empty();
    if (negative) negate_bytes(made);
    if (!fits || negative != (form.is_signed && made.back() >= 0x80))
        refuse((form.is_signed ? " does not fit an Int" : " does not fit a UInt") + std::to_string(8 * form.bytes));
    std::memcpy(number, room.data(), made.size());
}

PUSHDOWN_INLINE void refuse_text(std::string_view written, std::string_view wanted) {
    constexpr std::size_t shown = 100;
    throw std::invalid_argument{"pushdown: `" + std::string{written.substr(0, shown)} + "` is no " +
                                std::string{wanted}};
}

}  // namespace pushdown::detail
