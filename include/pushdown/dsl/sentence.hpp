#pragma once

#include <cstddef>

#include "pushdown/analysis/verdict.hpp"

/// Makes a compiler print a computed sentence, which C++20's `static_assert` cannot. g++ prints a template argument
/// whole where it names an instantiation; clang does so only where it explains an unsatisfied concept.
namespace pushdown {

template <std::size_t N>
struct sentence {
    char text[N]{};
};

namespace detail {

template <std::size_t N>
constexpr sentence<N> sentence_from(std::string_view words) {
    sentence<N> made;
    const char* const chars = words.data();
    for (std::size_t i = 0; i + 1 < N; ++i) made.text[i] = chars[i];
    return made;
}

/// Use it as `static_assert(upheld<...>)` in the very function that the user calls: each further level of templates,
/// and each macro, pushes clang's note three lines down.
#ifdef __clang__
template <sentence Why, bool Holds>
concept upheld = Holds;
#else
template <sentence Why, bool Holds>
struct check {
    static_assert(Holds, "pushdown: see the sentence above");
    static constexpr bool done = true;
};

template <sentence Why, bool Holds>
inline constexpr bool upheld = check<Why, Holds>::done;
#endif

}  // namespace detail
}  // namespace pushdown
