#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/parse/statement_splitter.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown::embedded {

struct script_statement {
    std::string case_name;  ///< empty unless a `-- case: name` line precedes it
    std::string sql;        ///< without comment lines and the closing semicolon

    bool operator==(const script_statement&) const = default;
};

namespace detail {

inline std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// The name after the last `-- case:` in a stretch of comments and white space.
inline std::string_view case_named_in(std::string_view gap) {
    constexpr std::string_view label = "-- case:";
    const std::size_t at = gap.rfind(label);
    if (at == std::string_view::npos) return {};
    gap.remove_prefix(at + label.size());
    return trimmed(gap.substr(0, gap.find_first_of("\r\n")));
}

/// Appends what stands between two tokens, without its comment lines and with LF for CRLF.
inline void append_gap(std::string& sql, std::string_view gap) {
    bool starts_line = false;
    for (std::size_t end = 0; (end = gap.find('\n')) != std::string_view::npos; starts_line = true) {
        const std::string_view line = gap.substr(0, gap.substr(0, end).ends_with('\r') ? end - 1 : end);
        if (!starts_line || !trimmed(line).starts_with("--") || line.find("*/") != std::string_view::npos)
            sql.append(line).push_back('\n');
        gap.remove_prefix(end + 1);
    }
    sql += gap;
}

}  // namespace detail

/// Splits a script of cases at its semicolons. Throws `error` for a quote or a comment that is never closed.
inline std::vector<script_statement> statements(std::string_view script) {
    std::vector<script_statement> found;
    int done = 0;
    const auto up_to = [&](int end) {
        const int begin = std::exchange(done, end);
        return script.substr(begin, end - begin);
    };
    pushdown::detail::statement_splitter splitter{script};
    for (auto lexed = splitter.next(); !lexed.tokens.empty(); lexed = splitter.next()) {
        script_statement& added = found.emplace_back();
        added.case_name = detail::case_named_in(up_to(lexed.begin));
        for (const pushdown::detail::token& each : lexed.tokens) {
            detail::append_gap(added.sql, up_to(each.position));
            added.sql += up_to(each.end);
        }
        added.sql += up_to(lexed.end);
    }
    throw_if_failed(splitter.problem, "script", script);
    return found;
}

}  // namespace pushdown::embedded
