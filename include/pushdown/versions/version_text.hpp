#pragma once

#include <regex>
#include <string>

#include "pushdown/plan/profile.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown {

/// The profile for `26.3`, `26.3.9.8`, or the range `25.8..26.7`. Throws `error` for any other text.
inline profile with_versions(const profile& base, const std::string& given) {
    static const std::regex shape{R"((\d\d)\.(\d\d?)(?:\.\d+)*(?:-lts|-stable)?(?:\.\.(\d\d)\.(\d\d?))?)"};
    std::smatch parts;
    if (!std::regex_match(given, parts, shape))
        throw error{"a version is written as 26.3, and a range of them as 25.8..26.7, not `" + given + '`'};
    const auto version_at = [&](int first) {
        return server_version{std::stoi(parts[first]), std::stoi(parts[first + 1])};
    };
    return base.versions(version_at(1), version_at(parts[3].matched ? 3 : 1));
}

}  // namespace pushdown
