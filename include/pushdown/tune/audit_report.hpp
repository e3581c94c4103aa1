#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>

#include "pushdown/report/json.hpp"
#include "pushdown/tune/audit.hpp"

/// An audit as text and as JSON. `audit_page.hpp` has it as HTML.
namespace pushdown {

namespace detail {

inline double share_of(const audit_report& report, const logged_query& one) {
    const bool by_bytes = report.selection.ranked_by == cost::bytes;
    const double whole = by_bytes ? static_cast<double>(report.log.read_bytes) : report.log.seconds;
    return whole > 0 ? (by_bytes ? static_cast<double>(one.read_bytes) : one.seconds) / whole : 0;
}

inline std::string headline_of(const audit_report& report) {
    return fmt::format("ClickHouse {}{}, the last {}: {} of {} read {} in {}.", report.server_version,
                       report.log.cluster.empty() ? "" : ", cluster " + report.log.cluster,
                       count_in_words(report.selection.days, "day"), count_in_words(report.log.runs, "run"),
                       count_in_words(report.log.shapes, "query shape"), size_in_words(report.log.read_bytes),
                       time_in_words(report.log.seconds));
}

inline std::string figures_of(const audit_report& report, const logged_query& one) {
    return fmt::format("{} in {}{}, {}; {} of all {}", size_in_words(one.read_bytes), count_in_words(one.runs, "run"),
                       one.failures > 0 ? fmt::format(" ({} failed)", one.failures) : "", time_in_words(one.seconds),
                       share_in_words(share_of(report, one)),
                       report.selection.ranked_by == cost::bytes ? "bytes" : "time");
}

/// Than the cause and the rewritten form do.
inline bool says_more(const finding& found, const audited_query& of) {
    return !of.cause.starts_with(found.message) && found.code != "rewritable";
}

/// The log holds what any user of the server wrote, which must neither steer a terminal nor spoil UTF-8.
inline std::string printable(std::string_view written) {
    const text all{written};
    std::string out;
    for (int i = 0, size = 0; i < all.size; i += std::max(size, 1)) {
        size = character_size(all, i);
        const auto byte = [&](int at) { return static_cast<unsigned char>(all[i + at]); };
        const bool is_control = (byte(0) < ' ' && all[i] != '\n' && all[i] != '\t') || byte(0) == 0x7F ||
                                (size == 2 && byte(0) == 0xC2 && byte(1) < 0xA0);
        if (all[i] != '\r') out += size == 0 || is_control ? "\uFFFD" : written.substr(i, size);
    }
    return out;
}

inline std::string labelled(std::string_view label, std::string_view lines) {
    std::string out = fmt::format("   {:11}", label);
    for (const char c : lines) out.append(1, c).append(c == '\n' ? 14 : 0, ' ');
    return out + '\n';
}

inline json json_of(const audited_query& one) {
    json findings = json::array();
    for (const finding& found : one.findings)
        findings.push_back({{"code", found.code},
                            {"severity", to_string(found.severity)},
                            {"message", found.message},
                            {"fix", found.fix},
                            {"file", found.where.file},
                            {"line", found.where.line},
                            {"column", found.where.column}});
    json all_advice = json::array();
    for (const advice& given : one.advice)
        all_advice.push_back({{"statement", given.statement},
                              {"kind", to_string(given.kind)},
                              {"reason", given.reason},
                              {"share", given.share ? json(*given.share) : json{}},
                              {"measured", given.is_measured},
                              {"gain", given.gain}});
    return {{"query", one.query},
            {"database", one.database},
            {"runs", one.runs},
            {"failures", one.failures},
            {"read_bytes", one.read_bytes},
            {"read_rows", one.read_rows},
            {"seconds", one.seconds},
            {"cause", one.cause},
            {"findings", std::move(findings)},
            {"rewritten", one.rewritten ? json(*one.rewritten) : json{}},
            {"rules", one.rules},
            {"remark", one.remark.empty() ? json{} : json(one.remark)},
            {"advice", std::move(all_advice)}};
}

}  // namespace detail

/// Without its notes, which belong on standard error.
inline std::string to_text(const audit_report& report) {
    using detail::labelled;
    std::string out = detail::headline_of(report) + '\n';
    for (int rank = 0; const audited_query& one : report.queries) {
        out += fmt::format("\n#{} {}\n", ++rank, detail::figures_of(report, one));
        out += labelled("query", one.query) + labelled("cause", one.cause);
        for (const finding& found : one.findings)
            if (detail::says_more(found, one))
                out += labelled(to_string(found.severity), fmt::format("{} [{}]", found.message, found.code));
        if (one.rewritten) out += labelled("rewritten", *one.rewritten);
        if (!one.remark.empty()) out += labelled("note", one.remark);
        for (const advice& given : one.advice)
            out += labelled("advice", fmt::format("{}\n{}\n{}", given.statement, given.reason, given.gain));
    }
    return detail::printable(out);
}

inline std::string to_json(const audit_report& report) {
    using detail::json;
    json queries = json::array();
    for (const audited_query& one : report.queries) queries.push_back(detail::json_of(one));
    return detail::dumped({{"server_version", report.server_version},
                           {"cluster", report.log.cluster.empty() ? json{} : json(report.log.cluster)},
                           {"days", report.selection.days},
                           {"shapes", report.log.shapes},
                           {"runs", report.log.runs},
                           {"read_bytes", report.log.read_bytes},
                           {"notes", report.log.notes},
                           {"queries", std::move(queries)}});
}

}  // namespace pushdown
