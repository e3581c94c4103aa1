#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "pushdown/parse/migration_files.hpp"

/// What `flyway migrate` runs on an empty database, with its default names.
namespace pushdown::detail {

struct flyway_file {
    enum class role : std::uint8_t { versioned, baseline, repeatable, callback };

    std::filesystem::path path;
    role kind = role::callback;
    std::string version{};  ///< With dots, and without the zeros that may end it.
    std::string description{};
    std::string event{};

    /// `V1.2__name.sql`, `B1.2__name.sql`, `R__name.sql`, or `afterMigrate.sql` with or without a description.
    static std::optional<flyway_file> from(const std::filesystem::path& file) {
        const std::string stem = file.stem().string();
        const std::string prefix = stem.substr(0, stem.find("__"));
        flyway_file found{file};
        found.description = stem.substr(std::min(prefix.size() + 2, stem.size()));
        std::ranges::replace(found.description, '_', ' ');
        if (prefix == "R" && prefix != stem) {
            found.kind = role::repeatable;
        } else if ((prefix[0] == 'V' || prefix[0] == 'B') && is_digit(prefix[1]) &&
                   prefix.find_first_not_of("0123456789._", 1) == std::string::npos) {
            found.kind = prefix[0] == 'V' ? role::versioned : role::baseline;
            found.version = prefix.substr(1);
            std::ranges::replace(found.version, '_', '.');
            while (found.version.ends_with(".0")) found.version.resize(found.version.size() - 2);
        } else if (is_event(prefix)) {
            found.event = prefix;
        } else {
            return std::nullopt;
        }
        return found;
    }

    friend bool is_older(const flyway_file& a, const flyway_file& b) {
        return precedes_as_migration(a.version, b.version);
    }

private:
    static bool is_event(std::string_view name) {
        const auto is_about_moment = [name](std::string_view start) {
            return name.starts_with(start) && name.size() > start.size() &&
                   name[start.size()] != to_lower(name[start.size()]);
        };
        return is_about_moment("before") || is_about_moment("after") || name == "createSchema";
    }
};

class flyway_run {
public:
    explicit flyway_run(std::vector<flyway_file> found) : files_{std::move(found)} {
        std::ranges::sort(files_, [](const flyway_file& a, const flyway_file& b) {
            return is_older(a, b) ||
                   (!is_older(b, a) && std::tie(a.description, a.path) < std::tie(b.description, b.path));
        });
    }

    /// The later of two migrations that have one version, which Flyway refuses.
    const flyway_file* duplicate() const {
        const flyway_file* last = nullptr;
        for (const flyway_file& one : files_) {
            if (one.kind != flyway_file::role::versioned) continue;
            if (last != nullptr && !is_older(*last, one)) return &one;
            last = &one;
        }
        return nullptr;
    }

    /// The latest baseline stands for all versions up to its own.
    file_list in_order() && {
        using enum flyway_file::role;
        for (const std::string_view event : {"beforeCreateSchema", "createSchema", "beforeMigrate"}) call(event);
        const auto latest = std::ranges::find(files_.rbegin(), files_.rend(), baseline, &flyway_file::kind);
        if (latest != files_.rend()) migrate(*latest);
        for (const flyway_file& one : files_)
            if (one.kind == versioned && (latest == files_.rend() || is_older(*latest, one))) migrate(one);
        call("afterVersioned");
        call("beforeRepeatables");
        for (const flyway_file& one : files_)
            if (one.kind == repeatable) migrate(one);
        call("afterMigrateApplied");
        call("afterMigrate");
        return std::move(order_);
    }

private:
    void migrate(const flyway_file& migration) {
        call("beforeEachMigrate");
        order_.push_back(migration.path);
        call("afterEachMigrate");
    }

    /// Files without a version come first.
    void call(std::string_view event) {
        for (auto at = files_.begin(); at != files_.end() && at->version.empty(); ++at)
            if (at->event == event) order_.push_back(at->path);
    }

    std::vector<flyway_file> files_;
    file_list order_;
};

}  // namespace pushdown::detail
