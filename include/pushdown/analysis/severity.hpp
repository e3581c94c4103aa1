#pragma once

#include <cstdint>
#include <string_view>

namespace pushdown {

enum class severity : std::uint8_t { wrong_rows, reads_more };

constexpr std::string_view to_string(severity how) { return how == severity::wrong_rows ? "wrong-rows" : "reads-more"; }

}  // namespace pushdown
