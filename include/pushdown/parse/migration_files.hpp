#pragma once

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/parse/lexer.hpp"
#include "pushdown/support/error.hpp"
#include "pushdown/support/read_number.hpp"

/// The files of a directory of migrations, and what their names say whichever tool runs them.
namespace pushdown::detail {

using file_list = std::vector<std::filesystem::path>;

/// Compares names with their numbers as numbers, so that `2_b.sql` comes before `10_a.sql` and `1_a` before `1.1_a`.
inline bool precedes_as_migration(std::string_view a, std::string_view b) {
    const auto take_number = [](std::string_view& name) {
        const std::string_view digits = leading_digits(name);
        name.remove_prefix(digits.size());
        return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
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

inline bool is_numbered(const std::filesystem::path& file) { return !leading_digits(lower_name(file)).empty(); }

/// `1_name.up.sql`. golang-migrate takes any extension.
inline bool is_way_up(const std::filesystem::path& file) {
    return is_numbered(file) && lower_name(file.stem()).ends_with(".up");
}

/// Migrations that are programs. What they do to the schema cannot be read.
inline bool is_program(const std::filesystem::path& file) {
    const std::set<std::string_view> extensions{".go", ".py",  ".rb", ".js", ".mjs", ".ts", ".java",
                                                ".kt", ".php", ".sh", ".cs", ".exs", ".rs"};
    const std::string name = lower_name(file);
    const bool is_versioned = is_digit(name[0]) || (name[0] == 'v' && is_digit(name[1]));
    return is_versioned && extensions.contains(lower_name(file.extension())) && !name.ends_with("_test.go");
}

inline bool is_sql(const std::filesystem::path& file) {
    return lower_name(file).ends_with(".sql") || (is_way_up(file) && !is_program(file));
}

/// The entries of a directory without the hidden ones, in the order of their numbers.
inline file_list entries_of(const std::filesystem::path& directory) {
    std::error_code problem;
    file_list entries;
    for (std::filesystem::directory_iterator at{directory, problem}; !problem && at != end(at); at.increment(problem))
        if (!lower_name(*at).starts_with('.')) entries.push_back(*at);
    if (problem) throw error{"cannot read it: " + problem.message(), {directory.string()}};
    std::ranges::sort(entries, [](const std::filesystem::path& a, const std::filesystem::path& b) {
        return precedes_as_migration(a.native(), b.native()) ||
               (!precedes_as_migration(b.native(), a.native()) && a < b);
    });
    return entries;
}

/// What stands before `_down.sql` and its like, or nothing.
inline std::string name_before_rollback_word(const std::filesystem::path& file) {
    const std::string stem = lower_name(file.stem());
    const std::size_t separator = stem.find_last_of("_-");
    const std::string_view word = std::string_view{stem}.substr(separator + 1);
    return separator != std::string::npos && (word == "down" || word == "rollback") ? stem.substr(0, separator) : "";
}

/// `*.down.sql`, `*.rollback.sql`, `*.undo.*` and Flyway's `U2__name.sql`. As `5_scale_down.sql` may well be a way up,
/// `*_down.sql` is a rollback only beside the migration of its name, or the way up of its number.
inline bool is_rollback(const std::filesystem::path& file, const file_list& siblings) {
    const std::string name = '.' + lower_name(file);
    const std::size_t version_end = name.find("__");
    if (name.starts_with(".u") && version_end != std::string::npos && is_digit(name[2]) &&
        name.find_first_not_of("0123456789._", 2) > version_end)
        return true;
    const std::string stem = '.' + lower_name(file.stem());
    if (stem.ends_with(".down") || stem.ends_with(".rollback") || name.find(".undo.") != std::string::npos) return true;
    const std::string base = name_before_rollback_word(file);
    return !base.empty() && std::ranges::any_of(siblings, [&](const std::filesystem::path& other) {
        const std::string own = lower_name(other.stem());
        const bool is_up = own.ends_with("_up") || own.ends_with("-up") || own.ends_with(".up");
        const bool has_its_number = is_numbered(file) && (is_up || base == leading_digits(base)) &&
                                    own.substr(0, own.find_first_of("_-")) == base.substr(0, base.find_first_of("_-"));
        return other.filename() != file.filename() &&
               (own == base || own == base + "_up" || own == base + "-up" || own == base + ".up" || has_its_number);
    });
}

}  // namespace pushdown::detail
