#pragma once

#include <cstdint>

namespace pushdown {

/// How the engine goes through the primary index: by two binary searches, or by excluding ranges one by one.
enum class key_search : std::uint8_t { none, binary, generic, unknown };

}  // namespace pushdown
