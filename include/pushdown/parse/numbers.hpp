#pragma once

#include <cstdint>
#include <optional>

#include "pushdown/parse/lexer.hpp"

namespace pushdown::detail {

/// The value of an integer token. A fraction has none, nor has a number beyond 64 bits: the engine reads it as a float.
constexpr std::optional<wide_int> integer_value(const text& spelling) {
    const char prefix = spelling.size > 2 && spelling[0] == '0' ? to_lower(spelling[1]) : '\0';
    const int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : 10;
    wide_int value = 0;
    for (int i = base == 10 ? 0 : 2; i < spelling.size; ++i) {
        if (spelling[i] == '_') continue;
        const int digit = hex_value(spelling[i]);
        if (digit == none || digit >= base) return std::nullopt;
        value = value * base + digit;
        if (value > UINT64_MAX) return std::nullopt;
    }
    return value;
}

}  // namespace pushdown::detail
