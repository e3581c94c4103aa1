#pragma once

#include <cstdint>

namespace pushdown {

enum class answer : std::uint8_t { no, unknown, yes };

namespace detail {

constexpr answer answer_of(bool holds) { return holds ? answer::yes : answer::no; }
constexpr answer both(answer a, answer b) { return a < b ? a : b; }
constexpr answer either(answer a, answer b) { return a < b ? b : a; }
constexpr answer opposite(answer a) { return a == answer::unknown ? a : answer_of(a == answer::no); }

}  // namespace detail
}  // namespace pushdown
