#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/embedded/engine.hpp"

namespace harness {

inline constexpr std::string_view answer_format = "TSVWithNamesAndTypes";

/// The names, the types and the rows of a result in that format. The rows are sorted unless their order counts.
inline std::vector<pushdown::embedded::row> answer_in(const pushdown::embedded::result& reply, bool ordered = false) {
    std::vector<pushdown::embedded::row> lines;
    for (auto line : reply.rows()) lines.push_back(std::move(line));
    if (!ordered) std::sort(lines.begin() + 2, lines.end());
    return lines;
}

}  // namespace harness
