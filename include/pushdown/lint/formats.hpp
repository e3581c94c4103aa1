#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "pushdown/lint/baseline.hpp"
#include "pushdown/lint/project.hpp"
#include "pushdown/report/explain.hpp"
#include "pushdown/report/json.hpp"

/// Findings as text, JSON, SARIF and GitHub's annotations. This header needs nlohmann-json.
namespace pushdown {

namespace detail {

inline std::string counted(std::size_t count, std::string_view one, std::string_view many = {}) {
    return fmt::format("{} {}{}", count, count == 1 || many.empty() ? one : many,
                       count == 1 || !many.empty() ? "" : "s");
}

inline std::string indented(std::string_view lines) {
    std::string out = "    ";
    for (const char c : lines) out += c == '\n' ? std::string{"\n    "} : std::string(1, c);
    return out;
}

inline std::string percent_encoded(std::string_view raw, const auto& is_special) {
    std::string out;
    for (const char c : raw)
        out += is_special(c) ? fmt::format("%{:02X}", static_cast<unsigned char>(c)) : std::string(1, c);
    return out;
}

/// Code hosts want a file's path from the root of the checkout, which is where their jobs run.
inline std::filesystem::path from_working_directory(const std::string& file) {
    const std::filesystem::path whole = std::filesystem::absolute(file).lexically_normal();
    const std::filesystem::path below = whole.lexically_relative(std::filesystem::current_path());
    return below.empty() || *below.begin() == ".." ? whole : below;
}

inline json sarif_location(const location& where) {
    const std::filesystem::path file = from_working_directory(where.file);
    const std::string uri = percent_encoded(file.generic_string(), [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) == 0 && !text{"/-._~"}.contains(c);
    });
    json place{{"artifactLocation", {{"uri", file.is_absolute() ? "file://" + uri : uri}}}};
    if (where)
        place["region"] = {{"startLine", where.line},
                           {"startColumn", where.column},
                           {"endLine", where.end_line},
                           {"endColumn", where.end_column}};
    return {{"physicalLocation", std::move(place)}};
}

inline std::string_view level_of(severity how) { return how == severity::wrong_rows ? "error" : "warning"; }

inline std::string with_fix(const finding& one) {
    return one.fix.empty() ? one.message : one.message + "\nFix: " + one.fix;
}

}  // namespace detail

inline std::string to_text(const finding& one, colours use = colours::off) {
    constexpr std::size_t longest_shown = 1000;
    std::string label = fmt::format("{} [{}]", to_string(one.severity), one.code);
    if (use == colours::on)
        label = fmt::format(
            fg(one.severity == severity::wrong_rows ? fmt::terminal_color::red : fmt::terminal_color::yellow) |
                fmt::emphasis::bold,
            "{}", label);
    std::string out = one.where.diagnostic(label, one.message) + '\n';
    if (one.via)
        out += fmt::format("  from: {}:{}:{}\n{}\n", one.via.file, one.via.line, one.via.column, one.via.excerpt);
    if (!one.fix.empty()) out += "  fix: " + one.fix + '\n';
    if (!one.rewritten.empty())
        out += detail::indented(one.rewritten.size() <= longest_shown ? one.rewritten
                                                                      : "(it is long; --format json has it)") +
               '\n';
    return out;
}

/// Such as `3 findings in 2 views and 5 queries; 1 ignored`.
inline std::string summary_of(const lint_report& report) {
    using detail::counted;
    return fmt::format("{} in {} and {}{}{}",
                       report.findings.empty() ? "no findings" : counted(report.findings.size(), "finding"),
                       counted(report.views, "view"), counted(report.queries, "query", "queries"),
                       report.ignored > 0 ? fmt::format("; {} ignored", report.ignored) : "",
                       report.accepted > 0 ? fmt::format("; {} in the baseline", report.accepted) : "");
}

inline std::string to_text(const lint_report& report, colours use = colours::off) {
    std::string out;
    for (const finding& one : report.findings) out += to_text(one, use) + '\n';
    return out + summary_of(report) + '\n';
}

/// What `lint --explain` prints.
inline std::string to_text(const finding_kind& kind) {
    using detail::indented;
    return fmt::format(
        "{} ({})\n\n{}.\n{}\n\nFix: {}.\n\nWith\n\n{}\n\nthis has the finding\n\n{}\n\nand this has not\n\n{}\n",
        kind.code, to_string(kind.severity), kind.summary, kind.reason, kind.fix, indented(kind.example.schema),
        indented(kind.example.faulty), indented(kind.example.mended));
}

/// The manual's table.
inline std::string to_markdown(std::span<const finding_kind> kinds) {
    std::string out = "| Code | Severity | Cause | Fix |\n|---|---|---|---|\n";
    for (const finding_kind& kind : kinds)
        out += fmt::format("| `{}` | {} | {} | {} |\n", kind.code, to_string(kind.severity), kind.summary, kind.fix);
    return out;
}

inline std::string to_json(const lint_report& report) {
    using detail::json;
    json document{{"findings", json::array()},  {"notes", json::array()},    {"other_files", report.other_files},
                  {"views", report.views},      {"queries", report.queries}, {"ignored", report.ignored},
                  {"accepted", report.accepted}};
    for (const finding& one : report.findings)
        document["findings"].push_back({{"code", one.code},
                                        {"severity", to_string(one.severity)},
                                        {"message", one.message},
                                        {"file", one.where.file},
                                        {"line", one.where.line},
                                        {"column", one.where.column},
                                        {"end_line", one.where.end_line},
                                        {"end_column", one.where.end_column},
                                        {"excerpt", one.where.excerpt},
                                        {"fix", one.fix},
                                        {"via", detail::json_of(one.via)},
                                        {"rewritten", one.rewritten.empty() ? json{} : json(one.rewritten)}});
    for (const error& note : report.notes)
        document["notes"].push_back({{"file", note.where().file}, {"message", note.cause()}});
    return detail::dumped(document);
}

/// SARIF 2.1.0. `kinds` describe the codes of the findings.
inline std::string to_sarif(const lint_report& report, std::span<const finding_kind> kinds = finding_kinds()) {
    using detail::json;
    const auto words = [](std::string_view content) { return json{{"text", content}}; };
    json rules = json::array();
    for (const finding_kind& kind : kinds)
        rules.push_back({{"id", kind.code},
                         {"shortDescription", words(kind.summary)},
                         {"fullDescription", words(kind.reason)},
                         {"help", words(kind.fix)},
                         {"defaultConfiguration", {{"level", detail::level_of(kind.severity)}}}});
    json results = json::array();
    for (const finding& one : report.findings) {
        json result{{"ruleId", one.code},
                    {"level", detail::level_of(one.severity)},
                    {"message", words(detail::with_fix(one))},
                    {"locations", json::array({detail::sarif_location(one.where)})},
                    {"partialFingerprints", {{"pushdown/v1", detail::fingerprint_of(one)}}}};
        if (one.via) result["relatedLocations"] = json::array({detail::sarif_location(one.via)});
        results.push_back(std::move(result));
    }
    json notes = json::array();
    for (const error& note : report.notes)
        notes.push_back(
            {{"level", "note"},
             {"message", words(note.cause())},
             {"locations",
              note.where().file.empty() ? json::array() : json::array({detail::sarif_location(note.where())})}});
    const json run{
        {"tool",
         {{"driver", {{"name", "pushdown"}, {"version", PUSHDOWN_VERSION_STRING}, {"rules", std::move(rules)}}}}},
        {"invocations",
         json::array({{{"executionSuccessful", true}, {"toolExecutionNotifications", std::move(notes)}}})},
        {"columnKind", "unicodeCodePoints"},
        {"results", std::move(results)}};
    return detail::dumped({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                           {"version", "2.1.0"},
                           {"runs", json::array({run})}});
}

/// Workflow commands, which GitHub Actions shows at their lines.
inline std::string to_github(const lint_report& report) {
    const auto in_message = [](char c) { return c == '%' || c == '\n' || c == '\r'; };
    const auto in_property = [&](char c) { return in_message(c) || c == ':' || c == ','; };
    std::string out;
    for (const finding& one : report.findings) {
        const location& at = one.where;
        const std::string via = one.via ? fmt::format("\nFrom {}:{}", one.via.file, one.via.line) : "";
        // GitHub takes columns only within one line.
        out += fmt::format(
            "::{} file={},line={},{},title={}::{}\n", detail::level_of(one.severity),
            detail::percent_encoded(detail::from_working_directory(at.file).generic_string(), in_property), at.line,
            at.end_line == at.line ? fmt::format("col={},endColumn={}", at.column, at.end_column)
                                   : fmt::format("endLine={}", at.end_line),
            one.code, detail::percent_encoded(detail::with_fix(one) + via, in_message));
    }
    return out;
}

}  // namespace pushdown
