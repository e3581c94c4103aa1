#pragma once

#include <cstddef>

#include "pushdown/analysis/verdict.hpp"

/// Makes a compiler print a computed sentence in its first error, which C++20's `static_assert` cannot.
namespace pushdown {

template <std::size_t N>
struct sentence {
    char text[N]{};
};

/// Only named in a compiler's message: `no member named 'operator says<sentence{"..."}>' in 'mistake'`.
struct mistake {};
template <sentence Why>
struct says;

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

/// `static_assert(upheld<Why, Holds>::value)` stops the build with the sentence, once in a file. Each template between
/// that and the user's line makes the message three lines longer.
template <sentence Why, bool Holds = Why.text[0] == 0>
struct upheld {
    static constexpr bool value = true;
    template <class T>
    using then = T;
};

/// The name of a conversion is the one place in an error where clang does not cut a string to 34 characters.
template <sentence Why>
struct upheld<Why, false> : upheld<Why, true> {
    using see_the_sentence_above = decltype(mistake{}.operator says<Why>&());
};

/// The same for a `constexpr` verdict with static storage, which must be yes.
template <const verdict& Verdict>
using affirmed = upheld<sentence_of<Verdict>, Verdict.is_yes()>;

}  // namespace detail
}  // namespace pushdown
