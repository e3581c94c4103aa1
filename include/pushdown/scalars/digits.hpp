#pragma once

#include <string>
#include <string_view>

/// Little-endian integers of up to 256 bits, from and to decimal text.
namespace pushdown::detail {

struct number_form {
    int bytes = 0;
    bool is_signed = true;
    int scale = 0;      ///< Digits after the point.
    int precision = 0;  ///< Digits in all, or 0 for as many as the bytes hold.
};

/// As the engine does, it drops the zeros that end a fraction.
std::string number_text(const void* number, const number_form& form);

/// Reads `-12.50`. It never rounds: it throws `std::out_of_range` if a digit would be lost, and `std::invalid_argument`
/// for other text.
void read_digits(std::string_view written, const number_form& form, void* number);

/// Throws `std::invalid_argument`.
[[noreturn]] void refuse_text(std::string_view written, std::string_view wanted);

}  // namespace pushdown::detail

#ifndef PUSHDOWN_COMPILED
#include "pushdown/scalars/digits.ipp"
#endif
