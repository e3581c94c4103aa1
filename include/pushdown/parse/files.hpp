#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/support/error.hpp"
#include "pushdown/support/limits.hpp"

namespace pushdown {

/// SQL and the name by which messages call it.
struct source_text {
    std::string name;
    std::string text;
};

/// Throws `error` if the file cannot be read, or is beyond the limit.
inline source_text read_source(const std::filesystem::path& file) {
    std::error_code problem;
    if (std::filesystem::is_directory(file, problem))
        throw error{"this is a directory, and a file is needed", {file.string()}};
    if (const auto size = std::filesystem::file_size(file, problem); !problem && size > limits::source_bytes)
        throw error{"the file is longer than " + std::to_string(limits::source_bytes >> 20) + " MiB", {file.string()}};
    std::ifstream in{file, std::ios::binary};
    if (!in) throw error{"cannot read it: " + std::generic_category().message(errno), {file.string()}};
    std::ostringstream content;
    content << in.rdbuf();
    return {file.string(), std::move(content).str()};
}

namespace detail {

/// Compares names with their numbers as numbers, so that `2_b.sql` comes before `10_a.sql` and `1_a` before `1.1_a`.
inline bool precedes_as_migration(std::string_view a, std::string_view b) {
    const auto take_number = [](std::string_view& name) {
        const std::size_t end = std::min(name.find_first_not_of("0123456789"), name.size());
        const std::string_view digits = name.substr(0, end);
        name.remove_prefix(end);
        return digits.substr(std::min(digits.find_first_not_of('0'), end));
    };
    const auto rank = [](std::string_view name) {
        return name.size() > 1 && (name[0] == '.' || name[0] == '_') && is_digit(name[1])
                   ? 256
                   : static_cast<unsigned char>(name[0]);
    };
    while (!a.empty() && !b.empty()) {
        if (is_digit(a[0]) && is_digit(b[0])) {
            const std::string_view x = take_number(a);
            const std::string_view y = take_number(b);
            if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
        } else if (rank(a) != rank(b)) {
            return rank(a) < rank(b);
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.size() < b.size();
}

inline std::string lower_name(const std::filesystem::path& file) {
    std::string name = file.filename().string();
    std::ranges::transform(name, name.begin(), to_lower);
    return name;
}

/// `*.down.sql`, `down.sql`, and Flyway's `U2__name.sql`.
inline bool is_rollback(const std::filesystem::path& file) {
    const std::string name = lower_name(file);
    const std::size_t version_end = name.find("__");
    const bool undoes = name.starts_with('u') && version_end != std::string::npos && is_digit(name[1]) &&
                        name.find_first_not_of("0123456789._", 1) > version_end;
    return undoes || ('.' + name).ends_with(".down.sql");
}

}  // namespace detail

/// The file itself, or the `*.sql` files below a directory in the order of their migrations. Rollbacks (`*.down.sql`
/// and `down.sql`) and hidden files are left out.
inline std::vector<std::filesystem::path> schema_files(const std::filesystem::path& place) {
    namespace fs = std::filesystem;
    std::error_code problem;
    if (!fs::is_directory(place, problem))
        return detail::is_rollback(place) ? std::vector<fs::path>{} : std::vector{place};
    std::vector<fs::path> files;
    for (fs::recursive_directory_iterator at{place, problem}; !problem && at != fs::end(at); at.increment(problem)) {
        const std::string name = detail::lower_name(at->path());
        if (name.starts_with('.'))
            at.disable_recursion_pending();
        else if (name.ends_with(".sql") && !detail::is_rollback(at->path()) && !at->is_directory(problem))
            files.push_back(at->path());
    }
    if (problem) throw error{"cannot read it: " + problem.message(), {place.string()}};
    if (files.empty()) throw error{"the directory has no .sql file", {place.string()}};
    std::ranges::sort(files, [](const fs::path& a, const fs::path& b) {
        if (detail::precedes_as_migration(a.generic_string(), b.generic_string())) return true;
        return !detail::precedes_as_migration(b.generic_string(), a.generic_string()) && a < b;
    });
    return files;
}

}  // namespace pushdown
