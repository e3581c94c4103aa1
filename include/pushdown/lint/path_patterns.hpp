#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace pushdown {

/// Shell patterns. One without a `/` inside is for any file or folder of that name, and any other starts
/// at `root`, unless it is absolute. `*` also crosses folders. What lies in a folder that matches, matches too.
class path_patterns {
public:
    void add(std::string pattern, const std::filesystem::path& root = ".") {
        if (pattern.ends_with('/')) pattern.pop_back();
        const bool is_anchored = pattern.find('/') != std::string::npos;
        for (std::size_t at = 0; (at = pattern.find("**/")) != std::string::npos;) pattern.replace(at, 3, "*");
        all_.push_back({std::filesystem::path{pattern}.lexically_normal().string(), absolute(root).lexically_normal(),
                        is_anchored});
    }

    bool match(const std::filesystem::path& file) const {
        if (all_.empty() || file.empty()) return false;
        const std::filesystem::path whole = absolute(file).lexically_normal();
        return std::ranges::any_of(all_, [&](const entry& one) {
            const std::filesystem::path below =
                one.pattern.starts_with('/') ? whole : whole.lexically_relative(one.root);
            const auto matches = [&](const std::filesystem::path& part) {
                return ::fnmatch(one.pattern.c_str(), part.c_str(), FNM_LEADING_DIR) == 0;
            };
            return one.is_anchored ? matches(below) : std::ranges::any_of(below, matches);
        });
    }

private:
    struct entry {
        std::string pattern;
        std::filesystem::path root;
        bool is_anchored;
    };

    std::vector<entry> all_;
};

}  // namespace pushdown
