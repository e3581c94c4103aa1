#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <iterator>
#include <string>

/// Figures as people read them.
namespace pushdown::detail {

inline std::string size_in_words(std::uint64_t bytes) {
    constexpr const char* units[] = {"KiB", "MiB", "GiB", "TiB", "PiB"};
    if (bytes < 1024) return fmt::format("{} B", bytes);
    auto size = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; size >= 1024 && unit + 1 < std::size(units); ++unit) size /= 1024;
    return fmt::format("{:.1f} {}", size, units[unit]);
}

inline std::string time_in_words(double seconds) {
    return seconds < 1 ? fmt::format("{:.0f} ms", seconds * 1000) : fmt::format("{:.1f} s", seconds);
}

inline std::string share_in_words(double share) {
    return share < 0.001 ? "under 0.1%" : fmt::format("{:.{}f}%", share * 100, share < 0.1 ? 1 : 0);
}

inline std::string count_in_words(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace pushdown::detail
