#pragma once

#include <fmt/os.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace bench {

struct bar_group {
    std::string label;
    std::array<double, 3> milliseconds;
};

/// Draws each case's three times as horizontal bars.
inline void write_chart(const std::string& path, const std::vector<bar_group>& groups) {
    constexpr std::array<std::string_view, 3> names{"as written", "as written, tuned engine", "rewritten"};
    constexpr std::array<std::string_view, 3> colours{"#9aa0a6", "#e8a33d", "#1a73e8"};
    constexpr int left = 240;
    constexpr int width = 440;
    constexpr int row = 42;
    double longest = 0;
    for (const bar_group& group : groups) longest = std::max(longest, std::ranges::max(group.milliseconds));

    auto out = fmt::output_file(path);
    out.print(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="750" height="{}" font-family="sans-serif" font-size="12">)"
        "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n",
        44 + row * groups.size());
    for (std::size_t i = 0; i < names.size(); ++i)
        out.print(R"(<text x="{}" y="20" fill="{}" font-weight="bold">{}</text>)"
                  "\n",
                  left + (i == 0   ? 0
                          : i == 1 ? 100
                                   : 300),
                  colours[i], names[i]);
    int y = 36;
    for (const bar_group& group : groups) {
        out.print(R"(<text x="{}" y="{}" text-anchor="end">{}</text>)"
                  "\n",
                  left - 8, y + 21, group.label);
        for (std::size_t i = 0; i < names.size(); ++i) {
            const double length = group.milliseconds[i] / longest * width;
            out.print(
                R"(<rect x="{}" y="{}" width="{:.0f}" height="10" fill="{}"/><text x="{:.0f}" y="{}" font-size="10">{:.0f} ms</text>)"
                "\n",
                left, y + 11 * i, length, colours[i], left + length + 4, y + 11 * i + 9, group.milliseconds[i]);
        }
        y += row;
    }
    out.print("</svg>\n");
}

}  // namespace bench
