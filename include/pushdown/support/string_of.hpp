#pragma once

#include <string>

#include "pushdown/support/string_buffer.hpp"

namespace pushdown::detail {

/// The parts, one after another, as a `string_buffer` prints them.
inline std::string string_of(const auto&... parts) {
    string_buffer out;
    return std::string{(out << ... << parts).view()};
}

}  // namespace pushdown::detail
