#pragma once

#include <cerrno>
#include <cfloat>
#include <charconv>
#include <clocale>
#include <cstdlib>
#include <string>
#include <string_view>

namespace pushdown::detail {

inline std::string_view leading_digits(std::string_view chars) {
    return chars.substr(0, chars.find_first_not_of("0123456789"));
}

/// Reads all of `chars` as `std::from_chars` does, which libc++ has for `double` only from version 20 on.
template <class Number>
bool read_number(std::string_view chars, Number& into) {
    if constexpr (requires(const char* at) { std::from_chars(at, at, into); }) {
        const auto [end, problem] = std::from_chars(chars.data(), chars.data() + chars.size(), into);
        return problem == std::errc{} && end == chars.data() + chars.size();
    } else {
        // Unlike it, strtod takes white space, a plus sign, hexadecimal digits and the locale's decimal point.
        if (chars.empty() || chars[0] == '+' || chars.find_first_of(" \t\n\v\f\r,xX") != std::string_view::npos)
            return false;
        std::string local{chars};
        if (const std::size_t point = local.find('.'); point != std::string::npos)
            local[point] = *std::localeconv()->decimal_point;
        char* end = nullptr;
        errno = 0;
        into = std::strtod(local.c_str(), &end);
        const bool is_subnormal = into != 0 && into > -DBL_MIN && into < DBL_MIN;
        return end == local.c_str() + local.size() && (errno == 0 || is_subnormal);
    }
}

}  // namespace pushdown::detail
