#pragma once

#include <fmt/core.h>

#include <fstream>
#include <map>
#include <string>

#include "conformance/grading.hpp"
#include "pushdown/versions/probes.hpp"
#include "pushdown/versions/support.hpp"
#include "versions/replay.hpp"

namespace versions {

/// What an engine answered. For a probe, by its name: `+`, `-`, or `.` if it refused the query. For a query of the
/// conformance tests, by its label: the indexes of each read as JSON, or `null` if it refused.
using recording = std::map<std::string, std::string>;

inline const std::vector<script>& graded_scripts() {
    static const auto all =
        scripts_in({"conformance/cases", "conformance/traps", "conformance/probes", "conformance/doubts"});
    return all;
}

inline bool has_evidence(wheel_engine& engine, const pushdown::detail::probe& asked) {
    using enum pushdown::detail::evidence;
    if (asked.looks_for == result) return engine.query(asked.select).text() == "1\n";
    for (const pushdown::embedded::read& read : engine.explain(asked.select)) {
        if (!read.table.ends_with('.' + std::string{asked.table})) continue;
        const bool shown[] = {read.minmax, read.partition, read.primary_key, !read.skip_indexes.empty(), read.prewhere};
        return shown[static_cast<int>(asked.looks_for)];
    }
    throw std::logic_error{fmt::format("the probe {} does not read {}", asked.name, asked.table)};
}

inline nlohmann::json indexes_of(const std::vector<pushdown::embedded::read>& reads) {
    nlohmann::json tables = nlohmann::json::object();
    for (const pushdown::embedded::read& read : reads) {
        auto names = nlohmann::json::array();
        const auto usage = conformance::usage_of({read});
        for (const auto& [name, reached] : usage.at(read.table).at(0))
            if (reached == pushdown::answer::yes) names.push_back(name);
        // Newer versions plan no PREWHERE once the indexes have left no part, which only the data decides.
        if (!read.prewhere && read.parts.selected == 0 && read.parts.initial > 0) names.push_back("no part");
        tables[read.table].push_back(names);
    }
    for (auto& same_table : tables) std::ranges::sort(same_table.get_ref<nlohmann::json::array_t&>(), std::less{});
    return tables;
}

inline conformance::usage_by_table usage_in(const nlohmann::json& indexes) {
    conformance::usage_by_table tables;
    for (const auto& [table, reads] : indexes.items())
        for (const std::vector<std::string> names : reads) {
            conformance::usage& use =
                tables[table].emplace_back(conformance::usage{{"PREWHERE", pushdown::answer::no}});
            for (const std::string& name : names)
                name == "no part" ? use["PREWHERE"] = pushdown::answer::unknown : use[name] = pushdown::answer::yes;
        }
    return tables;
}

inline recording ask(const server_version& version) {
    wheel_engine engine{name_of(version)};
    recording answers;
    const auto note = [&](const std::string& key, const std::string& if_refused, const auto& answer) {
        try {
            answers[key] = answer();
        } catch (const pushdown::embedded::error&) {
            answers[key] = if_refused;
        }
    };
    for (const std::string_view sql : pushdown::detail::probe_schema) try_statement(engine, sql);
    for (const pushdown::detail::probe& one : pushdown::detail::probes)
        note(std::string{one.name}, ".", [&] { return has_evidence(engine, one) == one.shows ? "+" : "-"; });
    for (const script& one : graded_scripts()) {
        one.load(engine);
        for (const script::query& query : one.queries)
            note(query.label, "null", [&] { return indexes_of(engine.explain(query.sql)).dump(); });
    }
    return answers;
}

inline std::filesystem::path file_of(const server_version& version) {
    return harness::source_path("tests/versions/recorded") / (name_of(version) + ".tsv");
}

inline recording with_file_of(const server_version& version, recording answers = {}) {
    std::istringstream lines{harness::read_file(file_of(version))};
    for (std::string key; std::getline(lines, key, '\t');) std::getline(lines, answers[key]);
    return answers;
}

/// The file of each other version holds only what differs from the default one.
inline recording recorded(const server_version& version) {
    static const recording usual = with_file_of(pushdown::default_version);
    return version == pushdown::default_version ? usual : with_file_of(version, usual);
}

inline void record(const server_version& version, const recording& answers) {
    recording usual;
    if (version != pushdown::default_version) usual = recorded(pushdown::default_version);
    std::ofstream file{file_of(version)};
    file.exceptions(std::ios::failbit);
    for (const auto& [key, answer] : answers)
        if (usual[key] != answer) file << key << '\t' << answer << '\n';
}

/// The text of versions/behaviours.hpp, from the recordings.
inline std::string behaviours_header() {
    std::string versions;
    std::vector<recording> answers;
    for (const server_version& version : installable_versions()) {
        versions += fmt::format("{}{{{}, {}}}", versions.empty() ? "" : ", ", version.year, version.month);
        answers.push_back(recorded(version));
    }
    std::string behaviours;
    for (const pushdown::detail::probe& one : pushdown::detail::probes) {
        std::string marks;
        for (const recording& of_version : answers) marks += of_version.at(std::string{one.name});
        behaviours +=
            fmt::format("inline constexpr behaviour {}{{\n    \"{}\", \"{}\"}};\n", one.name, marks, one.clause);
    }
    return fmt::format(R"(// Generated by tests/versions/measure from versions/probes.hpp. Do not edit.
#pragma once

#include "pushdown/plan/behaviour.hpp"

namespace pushdown::detail {{
// clang-format off

inline constexpr server_version measured_versions[] = {{
    {}}};

/// Each with one mark for each of those versions.
namespace behaviours {{

{}
}}  // namespace behaviours
// clang-format on
}}  // namespace pushdown::detail
)",
                       versions, behaviours);
}

}  // namespace versions
