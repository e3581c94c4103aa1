#pragma once

#include <fmt/format.h>

#include <map>
#include <sstream>
#include <string>
#include <string_view>

#include "generator/reduction.hpp"

namespace generator {

struct counts {
    int queries = 0;    ///< Without those that were refused.
    int compared = 0;   ///< On the engine. The others came back as they were written.
    int rewritten = 0;  ///< By `rewrite` with its defaults.
    int faults = 0;
    int wrong_as_written = 0;
    int refused_by_engine = 0;
    int refused_by_library = 0;
    int schemas = 0;
    int schemas_refused = 0;
    std::map<std::string, int> by_rule{};

    void add(const outcome& result) {
        if (!result.is_understood) ++refused_by_library;
        if (result.is_refused) ++refused_by_engine;
        if (!result.is_understood || result.is_refused) return;
        ++queries;
        if (result.forms_compared > 0) ++compared;
        if (result.is_rewritten) ++rewritten;
        for (const std::string& rule : result.rules) ++by_rule[rule];
        if (result.found) ++(result.found->is_the_engines ? wrong_as_written : faults);
    }

    std::string text() const {
        return fmt::format(
            "{} queries, {} compared, {} rewritten, {} faults, {} wrong as written; "
            "refused: {} by the engine, {} by the library, {} of {} schemas",
            queries, compared, rewritten, faults, wrong_as_written, refused_by_engine, refused_by_library,
            schemas_refused, schemas);
    }
};

inline std::string as_comment(std::string_view title, const std::string& text) {
    constexpr std::size_t widest = 400;
    std::string comment = text.empty() ? "" : fmt::format("-- {}:\n", title);
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line);) comment += "--   " + line.substr(0, widest) + '\n';
    return comment;
}

inline std::string headline(const finding& found) {
    return fmt::format("{}: {} ({})", found.culprit.name, found.kind, fmt::join(found.culprit.rules, ", "));
}

/// A script that runs by itself, with the query as written and as the library gave it back.
inline std::string script_of(const exhibit& shown, const judge& server) {
    const auto& [statements, asked, found] = shown;
    std::string text = fmt::format("-- {}\n-- Sent by {}, with a lookup limit of {}, to {}.\n", headline(found),
                                   asked.user, asked.lookup_limit, server.description());
    text += text_of(statements) + text_of(asked);
    if (!found.culprit.sql.empty()) text += "-- case: given back\n" + found.culprit.sql + ";\n";
    return text + as_comment("Expected", found.expected) + as_comment("Got", found.got);
}

}  // namespace generator
