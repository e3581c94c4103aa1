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

/// Clang prints an array as numbers unless it is ASCII and its last NUL was written too.
template <std::size_t N>
constexpr sentence<N> sentence_from(std::string_view words, bool for_compiler = true) {
    sentence<N> made;
    const char* const chars = words.data();
    for (std::size_t i = 0; i + 1 < N; ++i) made.text[i] = (chars[i] & 0x80) != 0 && for_compiler ? '?' : chars[i];
    made.text[N - 1] = '\0';
    return made;
}

/// The reason of a `constexpr` verdict with static storage.
template <const verdict& Verdict>
inline constexpr auto sentence_of = sentence_from<Verdict.reason().size() + 1>(Verdict.reason());

/// Clang shows `Why` only where it is a template parameter, and each level of templates above that costs three lines.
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
