#pragma once

#include <fmt/color.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>

#include "pushdown/support/error.hpp"

namespace pushdown::cli {

inline bool shows_colour(int descriptor) { return isatty(descriptor) != 0 && std::getenv("NO_COLOR") == nullptr; }

/// Writes an error or a warning as compilers do.
inline void diagnose(std::string_view severity, const location& where, std::string_view message) {
    const auto colour = severity == "error" ? fmt::terminal_color::red : fmt::terminal_color::yellow;
    const std::string label = shows_colour(STDERR_FILENO)
                                  ? fmt::format(fg(colour) | fmt::emphasis::bold, "{}", severity)
                                  : std::string{severity};
    std::cerr << where.diagnostic(label, message) << '\n';
}

}  // namespace pushdown::cli
