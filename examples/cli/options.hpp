#pragma once

#include <CLI/CLI.hpp>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "input.hpp"
#include "pushdown/calibration.hpp"
#include "pushdown/catalog.hpp"
#include "pushdown/codegen/profile_text.hpp"
#include "pushdown/plan/setting_names.hpp"
#include "pushdown/tune/proposals.hpp"
#include "pushdown/tune/server.hpp"
#include "pushdown/versions/version_text.hpp"
#include "server_options.hpp"

namespace pushdown::cli {

inline std::pair<std::string, std::string> name_and_value(const std::string& option, const std::string& given) {
    const std::size_t equals = given.find('=');
    if (equals == std::string::npos || equals == 0) throw error{option + " takes name=value, not `" + given + '`'};
    return {CLI::detail::trim_copy(given.substr(0, equals)), given.substr(equals + 1)};
}

/// The options that commands share: what the schema is, and which server the verdicts are for.
class shared_options {
public:
    std::vector<std::string> schemas;
    std::string database;
    server_options server;

    /// `--schema`. A command that has another source of tables may do without it, or without calling `load`.
    CLI::Option* add_schema_option(CLI::App& to) {
        return to.add_option("--schema", schemas, "A file, or a directory of migrations; may be repeated")
            ->allow_extra_args(false)
            ->type_name("PATH");
    }

    /// All the others.
    void add_profile_options(CLI::App& to) {
        server.add_to(to, "The server to take the version, the settings and the schema from");
        to.add_option("--set", settings_, "A setting of the server; may be repeated")
            ->allow_extra_args(false)
            ->type_name("NAME=VALUE");
        to.add_option("--database", database, "The database of the names that have none")->type_name("NAME");
        to.add_option("--server-version", version_, "The version of ClickHouse, or a range such as 25.8..26.7")
            ->type_name("X.Y");
        to.add_option("--profile", profile_file_, "What calibrate printed")->type_name("FILE");
    }

    /// Whether `load` has anything to load.
    bool has_schema() const { return !schemas.empty() || server; }

    catalog load() const {
        if (!has_schema()) throw error{"--schema or --server is required"};
        if (!schemas.empty())
            return load_schema(schemas, server && database.empty() ? snapshot().database() : database);
        for (const error& left_out : snapshot().notes()) diagnose("warning", left_out.where(), left_out.cause());
        return snapshot().schema();
    }

    /// A SELECT, or `-` for standard input.
    query parse(const std::string& sql, const profile& in) const {
        const catalog schema = load();
        const source_text given = sql == "-" ? read_input("-") : source_text{"<query>", sql};
        try {
            return schema.parse(given, 0, given.text.size(), in);
        } catch (const error& refused) {
            throw schemas.empty() ? detail::with_hint_on_rights(refused) : refused;
        }
    }

    /// What `--profile` and `--server-version` say. It refers to these options.
    profile stated() const {
        if (!profile_file_) return version_ ? with_versions({}, *version_) : profile{};
        if (version_) throw error{"a profile names its version, so --server-version cannot go with --profile"};
        if (!calibration_) calibration_ = read_profile(*profile_file_);
        if (server && snapshot().version() != calibration_->version)
            throw error{detail::string_of("it is of ClickHouse ", calibration_->version, ", and the server runs ",
                                          snapshot().version(), ": calibrate again"),
                        {*profile_file_}};
        return profile{*calibration_};
    }

    /// The same, with what the server shows and with `--set`. `inline_views` is the user's word on them.
    profile assumed(bool inline_views = false) const {
        profile result = server ? snapshot().assumed(stated()) : stated();
        for (const auto& [name, value] : settings()) {
            detail::failure problem;
            check_setting(problem, detail::none, detail::text{name});
            throw_if_failed(problem, "--set");
            if (!profile::heeds(name)) std::cerr << "note: no verdict depends on the setting `" << name << "`\n";
            result = result.set(name, value);
        }
        if (!server) return result.inline_views(inline_views);
        // Files do not say which of the server's views have a policy or a definer.
        if (!schemas.empty()) return result.inline_views(inline_views && !snapshot().has_guarded_views());
        return inline_views ? result.inline_views() : result;
    }

    /// The same for a generated header. Of a server's settings it has those that matter.
    server_description described(bool inline_views) const {
        const profile whole = assumed(inline_views);
        server_description made{.inlines_views = inline_views && data_of(whole).inlines_views};
        if (profile_file_)
            made.calibration = read_source(*profile_file_).text;
        else
            made.take_versions(whole);
        for (const auto& [name, value] : server ? snapshot().settings() : named_texts{})
            if (profile::heeds(name) || !profile::allows_rewrites(name, value)) made.settings.emplace_back(name, value);
        for (auto& given : settings()) made.settings.push_back(std::move(given));
        return made;
    }

    /// Those of `--set`.
    named_texts settings() const {
        named_texts all;
        for (const std::string& given : settings_) {
            auto [name, value] = name_and_value("--set", given);
            all.emplace_back(name, CLI::detail::remove_quotes(CLI::detail::trim(value)));
        }
        return all;
    }

    /// Notes what keeps every query as it is written.
    void explain_why_no_rewrite(const profile& in) const {
        named_texts all = server ? snapshot().settings() : named_texts{};
        for (auto& given : settings()) all.push_back(std::move(given));
        for (const auto& [name, value] : all)
            if (!profile::allows_rewrites(name, value))
                std::cerr << "note: the setting `" << name << "` may change results, so the query stays as it is\n";
        if (detail::on_each_version(in).empty())
            std::cerr << detail::string_of("note: ", detail::beyond_measured{data_of(in)},
                                           ", so the query stays as it is")
                      << (server && !profile_file_ ? "; give --profile what calibrate prints\n" : "\n");
    }

    /// The same for SETTINGS clauses, of a query on which no rule fired.
    static void explain_why_no_rewrite(const query& written) {
        for (const std::string& name : detail::doubtful_settings_in(written))
            std::cerr << "note: no rule is tried under the setting `" << name << "`, which may change results\n";
    }

    const http::client& connection() const {
        if (!connection_) connection_ = server.open(database);
        return *connection_;
    }

    const server_snapshot& snapshot() const {
        if (!snapshot_) snapshot_.emplace(connection());
        return *snapshot_;
    }

private:
    static calibration read_profile(const std::string& file) try {
        return read_calibration(read_source(file).text);
    } catch (const std::invalid_argument& refused) {
        throw error{refused.what(), {file}};
    }

    std::optional<std::string> version_;
    std::optional<std::string> profile_file_;
    std::vector<std::string> settings_;

    // Each is read once, when it is first needed.
    mutable std::optional<calibration> calibration_;
    mutable std::optional<http::client> connection_;
    mutable std::optional<server_snapshot> snapshot_;
};

}  // namespace pushdown::cli
