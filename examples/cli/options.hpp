#pragma once

#include <CLI/CLI.hpp>
#include <iostream>
#include <optional>
#include <regex>
#include <string>
#include <utility>
#include <vector>

#include "input.hpp"
#include "pushdown/catalog.hpp"
#include "pushdown/plan/setting_names.hpp"

namespace pushdown::cli {

/// `26.3`, `26.3.9.8`, or the range `25.8..26.7`.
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

/// The options that commands share: what the schema is, and which server the verdicts are for.
class shared_options {
public:
    std::vector<std::string> schemas;
    std::string database;

    /// `--schema`. A command that has another source of tables may do without it, or without calling `load`.
    CLI::Option* add_schema_option(CLI::App& to) {
        return to.add_option("--schema", schemas, "A file, or a directory of migrations; may be repeated")
            ->allow_extra_args(false)
            ->type_name("PATH");
    }

    /// All the others.
    void add_profile_options(CLI::App& to) {
        to.add_option("--set", settings_, "A setting of the server; may be repeated")
            ->allow_extra_args(false)
            ->type_name("NAME=VALUE");
        to.add_option("--database", database, "The database of the names that have none")->type_name("NAME");
        to.add_option("--server-version", version_, "The version of ClickHouse, or a range such as 25.8..26.7")
            ->type_name("X.Y");
    }

    /// Whether `load` has anything to load.
    bool has_schema() const { return !schemas.empty(); }

    catalog load() const {
        if (!has_schema()) throw error{"--schema is required"};
        return load_schema(schemas, database);
    }

    profile assumed() const {
        profile result = version_ ? with_versions({}, *version_) : profile{};
        for (const auto& [name, value] : settings()) {
            detail::failure problem;
            check_setting(problem, detail::none, detail::text{name});
            throw_if_failed(problem, "--set");
            if (!profile::heeds(name)) std::cerr << "note: no verdict depends on the setting `" << name << "`\n";
            result = result.set(name, value);
        }
        return result;
    }

    /// Those of `--set`.
    named_texts settings() const {
        named_texts all;
        for (const std::string& given : settings_) {
            const std::size_t equals = given.find('=');
            if (equals == std::string::npos || equals == 0) throw error{"--set takes name=value, not `" + given + '`'};
            std::string value = CLI::detail::trim_copy(given.substr(equals + 1));
            all.emplace_back(CLI::detail::trim_copy(given.substr(0, equals)), CLI::detail::remove_quotes(value));
        }
        return all;
    }

private:
    std::optional<std::string> version_;
    std::vector<std::string> settings_;
};

}  // namespace pushdown::cli
