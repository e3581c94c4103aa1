#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include "pushdown/support/string_buffer.hpp"

namespace pushdown::detail {

string_buffer& operator<<(string_buffer& out, const std::same_as<std::string> auto& more) {
    return out << std::string_view{more};
}

/// The parts, one after another, as a `string_buffer` prints them.
inline std::string string_of(const auto&... parts) {
    string_buffer out;
    return std::string{(out << ... << parts).view()};
}

}  // namespace pushdown::detail
