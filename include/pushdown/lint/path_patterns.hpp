#pragma once

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace pushdown {

/// Shell patterns. One without a `/` inside is for any file or folder of that name. Any other starts at `root`, and
/// one that starts with `/` may also be absolute. `*` also crosses folders, and `**/` is any folders or none. What lies
/// in a folder that matches, matches too.
class path_patterns {
public:
    void add(std::string pattern, const std::filesystem::path& root = ".") {
        if (pattern.ends_with('/')) pattern.pop_back();
        const bool is_anchored = pattern.find('/') != std::string::npos;
        const std::filesystem::path start = absolute(root).lexically_normal();
        const std::string normal = std::filesystem::path{pattern}.lexically_normal().string();
        all_.push_back({normal, start, is_anchored});
        if (normal.starts_with('/')) all_.push_back({normal.substr(1), start, true});
    }

    bool match(const std::filesystem::path& file) const {
        if (all_.empty() || file.empty()) return false;
        const std::filesystem::path whole = absolute(file).lexically_normal();
        return std::ranges::any_of(all_, [&](const entry& one) {
            const std::filesystem::path below =
                one.pattern.starts_with('/') ? whole : whole.lexically_relative(one.root);
            const auto fits_part = [&](const std::filesystem::path& part) { return fits(one.pattern, part); };
            return one.is_anchored ? fits_part(below) : std::ranges::any_of(below, fits_part);
        });
    }

private:
    static bool fits(const std::string& pattern, const std::filesystem::path& name) {
        const std::size_t at = pattern.find("**/");
        if (at == std::string::npos) return ::fnmatch(pattern.c_str(), name.c_str(), FNM_LEADING_DIR) == 0;
        return fits(std::string{pattern}.erase(at, 3), name) || fits(std::string{pattern}.erase(at, 1), name);
    }

    struct entry {
        std::string pattern;
        std::filesystem::path root;
        bool is_anchored;
    };

    std::vector<entry> all_;
};

}  // namespace pushdown
