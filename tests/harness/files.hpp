#pragma once

#include <filesystem>
#include <iostream>
#include <optional>
#include <string_view>

#include "harness/scratch_folder.hpp"

namespace harness {

inline std::filesystem::path source_path(std::string_view relative) {
    return std::filesystem::path(PUSHDOWN_SOURCE_DIR) / relative;
}

/// A path among the third-party material beside the checkout, or nothing (and a note saying so) where it is absent.
inline std::optional<std::filesystem::path> shared_path(std::string_view relative) {
    auto path = std::filesystem::path(PUSHDOWN_SHARED_DIR) / relative;
    if (std::filesystem::exists(path)) return path;
    std::cout << "skipped: " << path.string() << " is absent\n";
    return std::nullopt;
}

}  // namespace harness
