#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <initializer_list>
#include <regex>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "pushdown/catalog.hpp"
#include "pushdown/embedded/script.hpp"
#include "pushdown/support/string_of.hpp"
#include "versions/wheel_engine.hpp"

namespace versions {

using pushdown::server_version;

inline std::string name_of(const server_version& version) { return pushdown::detail::string_of(version); }
inline pushdown::profile profile_of(const server_version& version) {
    return pushdown::profile{}.version(version.year, version.month);
}

/// The versions in a text of words, or of lines that start with one.
inline std::vector<server_version> versions_in(const std::string& words) {
    std::set<server_version> found;
    std::istringstream in{words};
    for (std::string word; in >> word;)
        if (const auto version = pushdown::detail::version_from(pushdown::detail::text{word}); name_of(version) == word)
            found.insert(version);
    return {found.begin(), found.end()};
}

inline std::vector<server_version> installable_versions() {
    return versions_in(harness::read_file(harness::source_path("tests/versions/engines.txt")));
}

/// Some versions lack some kinds of table. The queries on those are then refused too.
inline void try_statement(wheel_engine& engine, std::string_view sql) {
    try {
        engine.query(sql);
    } catch (const pushdown::embedded::error& refusal) {
        fmt::print("refused with code {}: {:.60}\n", refusal.code(), sql.substr(0, sql.find('\n')));
    }
}

/// A script of the tests, with its queries apart.
struct script {
    struct query {
        std::string label;
        std::string sql;
    };

    explicit script(const std::filesystem::path& file)
        : text{harness::read_file(file)}, schema{pushdown::catalog::from_text(text)} {
        static const std::regex blanks{R"(\s+)"};
        const std::string stem = (file.parent_path().filename() / file.stem()).string();
        for (const auto& [name, sql] : pushdown::embedded::statements(text)) {
            if (name.empty() && !sql.starts_with("SELECT") && !sql.starts_with("WITH"))
                setup.push_back(sql);
            else
                queries.push_back({stem + ": " + (name.empty() ? std::regex_replace(sql, blanks, " ") : name), sql});
        }
    }

    /// Empties the engine, and runs the statements.
    void load(wheel_engine& engine) const {
        constexpr auto drops =
            "SELECT 'DROP DATABASE ' || name FROM system.databases WHERE engine = 'Atomic' AND name != 'default' AND "
            "name NOT IN ('system', '_local') UNION ALL "
            "SELECT if(startsWith(create_table_query, 'CREATE DICTIONARY'), 'DROP DICTIONARY ', 'DROP TABLE ') || name "
            "FROM system.tables WHERE database = currentDatabase()";
        for (const auto& row : engine.query(drops).rows()) engine.query(row.at(0));
        for (const std::string& sql : setup) try_statement(engine, sql);
    }

    std::string text;
    pushdown::catalog schema;
    std::vector<std::string> setup;
    std::vector<query> queries;
};

inline std::vector<script> scripts_in(std::initializer_list<std::string_view> folders) {
    std::vector<script> all;
    for (const std::string_view folder : folders) {
        const std::filesystem::directory_iterator files{harness::source_path("tests") / folder};
        for (const auto& file : std::set<std::filesystem::path>{begin(files), end(files)}) all.emplace_back(file);
    }
    return all;
}

}  // namespace versions
