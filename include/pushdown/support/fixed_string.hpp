#pragma once

#include <cstddef>
#include <string_view>

#include "pushdown/support/text.hpp"

namespace pushdown {

/// A string as a template argument: the `"EventDate"` of `col<"EventDate">`.
template <std::size_t N>
struct fixed_string {
    char chars[N]{};

    constexpr fixed_string() = default;
    constexpr fixed_string(const char (&literal)[N]) {
        for (std::size_t i = 0; i < N; ++i) chars[i] = literal[i];
    }
    constexpr std::string_view view() const { return {chars, N - 1}; }
};

namespace detail {

/// Hashed once for each distinct name in a translation unit.
template <fixed_string String>
inline constexpr text text_of{String.chars, static_cast<int>(sizeof String.chars) - 1};

template <int Size>
constexpr fixed_string<Size + 1> fixed_copy(const char* chars) {
    fixed_string<Size + 1> copy;
    for (int i = 0; i < Size; ++i) copy.chars[i] = chars[i];
    return copy;
}

}  // namespace detail
}  // namespace pushdown
