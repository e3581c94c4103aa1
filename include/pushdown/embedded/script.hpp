#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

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

}  // namespace detail

/// Splits a script of cases, in which a statement ends with `;` at the end of a line.
inline std::vector<script_statement> statements(std::string_view script) {
    constexpr std::string_view case_label = "-- case:";
    using pushdown::detail::byte_order_mark;
    if (script.starts_with(byte_order_mark)) script.remove_prefix(byte_order_mark.size());

    std::vector<script_statement> found;
    script_statement open;
    const auto close = [&] {
        open.sql = std::string(detail::trimmed(open.sql));
        if (!open.sql.empty()) found.push_back(open);
        open = {};
    };
    while (!script.empty()) {
        std::string_view line = script.substr(0, script.find('\n'));
        script.remove_prefix(std::min(line.size() + 1, script.size()));
        if (line.ends_with('\r')) line.remove_suffix(1);

        const std::string_view content = detail::trimmed(line);
        if (content.starts_with(case_label)) open.case_name = detail::trimmed(content.substr(case_label.size()));
        if (content.starts_with("--")) continue;
        if (content.ends_with(';')) {
            open.sql += line.substr(0, line.rfind(';'));
            close();
        } else {
            open.sql.append(line).push_back('\n');
        }
    }
    close();
    return found;
}

}  // namespace pushdown::embedded
