#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "pushdown/lint/repository.hpp"

/// `pushdown.toml`. This header needs toml++ and nlohmann-json.
namespace pushdown {

struct lint_config {
    repository files{};
    std::optional<std::filesystem::path> baseline{};
    std::string server_version{};
    named_texts settings{};
    std::filesystem::path root = ".";  ///< The directory of the file.
};

namespace detail {

class config_reader {
public:
    explicit config_reader(const std::filesystem::path& file)
        : source_{read_source(file)}, root_{file.parent_path() / "."} {}

    lint_config run() && {
        try {
            for (const toml::table all = toml::parse(source_.text); const auto& [key, value] : all) read(key, value);
        } catch (const toml::parse_error& refused) {
            throw fault(refused.source(), std::string{refused.description()});
        }
        found_.root = root_.lexically_normal();
        return std::move(found_);
    }

private:
    error fault(const toml::source_region& at, std::string cause) const {
        return error{std::move(cause),
                     {source_.name, static_cast<int>(at.begin.line), static_cast<int>(at.begin.column)}};
    }

    std::string one_string(const toml::node& value) const {
        if (!value.is_string()) throw fault(value.source(), "expected a string in quotes");
        return value.as_string()->get();
    }

    /// A list, or one by itself.
    std::vector<std::string> strings(const toml::node& value) const {
        if (!value.is_array()) return {one_string(value)};
        std::vector<std::string> all;
        for (const toml::node& item : *value.as_array()) all.push_back(one_string(item));
        return all;
    }

    std::vector<std::filesystem::path> paths(const toml::node& value) const {
        std::vector<std::filesystem::path> all;
        for (const std::string& item : strings(value)) all.push_back((root_ / item).lexically_normal());
        return all;
    }

    std::vector<std::string> codes(const toml::node& value) const {
        std::vector<std::string> all = strings(value);
        try {
            for (const std::string& code : all) finding_kind_of(code);
        } catch (const error& unknown) {
            throw fault(value.source(), unknown.cause());
        }
        return all;
    }

    const toml::table& table(const toml::node& value) const {
        if (!value.is_table()) throw fault(value.source(), "expected a table");
        return *value.as_table();
    }

    void read_settings(const toml::table& given) {
        for (const auto& [name, value] : given) {
            failure problem;
            check_setting(problem, none, text{name.str()});
            if (problem.failed) throw fault(name.source(), std::string{problem.message.view()});
            const std::optional<std::int64_t> number = value.value<std::int64_t>();
            found_.settings.emplace_back(name.str(), number ? std::to_string(*number) : one_string(value));
        }
    }

    void read_exemptions(const toml::table& given) {
        for (const auto& [pattern, value] : given)
            found_.files.exemptions.emplace_back(repository::exemption{{}, codes(value)})
                .files.add(std::string{pattern.str()}, root_);
    }

    void read(const toml::key& key, const toml::node& value) {
        repository& files = found_.files;
        if (key == "paths")
            files.paths = paths(value);
        else if (key == "schema")
            files.schemas = paths(value);
        else if (key == "dbt")
            files.dbt = paths(value);
        else if (key == "database")
            files.database = one_string(value);
        else if (key == "server-version")
            found_.server_version = one_string(value);
        else if (key == "baseline")
            found_.baseline = (root_ / one_string(value)).lexically_normal();
        else if (key == "ignore")
            files.ignore = codes(value);
        else if (key == "settings")
            read_settings(table(value));
        else if (key == "per-file-ignores")
            read_exemptions(table(value));
        else if (key == "exclude")
            for (const std::string& pattern : strings(value)) files.exclude.add(pattern, root_);
        else
            throw fault(key.source(), string_of("no key `", key.str(),
                                                "`; there are paths, schema, dbt, database, server-version, baseline, "
                                                "exclude, ignore, settings and per-file-ignores"));
    }

    source_text source_;
    std::filesystem::path root_;
    lint_config found_;
};

}  // namespace detail

/// Its paths start at its own directory. Throws `error`.
inline lint_config read_config(const std::filesystem::path& file) { return detail::config_reader{file}.run(); }

/// The `pushdown.toml` of the working directory, or of the nearest one above it within the checkout.
inline std::optional<std::filesystem::path> find_config() {
    std::filesystem::path way;
    for (std::filesystem::path place = std::filesystem::current_path();; place = place.parent_path(), way /= "..") {
        if (exists(place / "pushdown.toml")) return way / "pushdown.toml";
        if (exists(place / ".git") || place == place.parent_path()) return std::nullopt;
    }
}

}  // namespace pushdown
