#pragma once

#include <fmt/format.h>

#include <string>

#include "pushdown/lint/diff.hpp"
#include "pushdown/lint/formats.hpp"

namespace pushdown {

inline std::string to_text(const diff_report& report) {
    std::string out;
    for (const affected& one : report.changed)
        for (const change& made : one.changes)
            out += fmt::format("{}:{}:{}: {}: {}{}\n", one.where.file, one.where.line, one.where.column,
                               to_string(made.effect), one.view.empty() ? "" : "in " + one.view + ", ", made.message);
    return out + fmt::format("of {} and {}: {} better, {} worse, {} unknown\n", detail::counted(report.views, "view"),
                             detail::counted(report.queries, "query", "queries"), report.count(effect::better),
                             report.count(effect::worse), report.count(effect::unknown));
}

inline std::string to_json(const diff_report& report) {
    using detail::json;
    json document{{"changes", json::array()}, {"views", report.views}, {"queries", report.queries}};
    for (const affected& one : report.changed)
        for (const change& made : one.changes)
            document["changes"].push_back({{"effect", to_string(made.effect)},
                                           {"message", made.message},
                                           {"view", one.view.empty() ? json{} : json(one.view)},
                                           {"file", one.where.file},
                                           {"line", one.where.line},
                                           {"column", one.where.column}});
    return detail::dumped(document);
}

}  // namespace pushdown
