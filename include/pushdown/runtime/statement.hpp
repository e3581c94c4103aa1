#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/plan/rewrite_demands.hpp"

namespace pushdown {

/// Names, each with a value as text.
using named_texts = std::vector<std::pair<std::string, std::string>>;

/// What a client sends.
struct statement {
    std::string sql;           ///< With `{name:Type}` placeholders.
    named_texts parameters{};  ///< Escaped as fields of TSV, which is how the server reads them.
    named_texts settings{};    ///< For this request alone. Those of the query itself are in `sql`.
    detail::rewrite_demands demands{};

    bool operator==(const statement&) const = default;
};

namespace detail {

/// Only these three must be escaped. They are also the ones that clickhouse-cpp escapes by itself.
inline void append_escaped(std::string& out, std::string_view content) {
    std::size_t plain_from = 0;
    for (std::size_t i = 0; i < content.size(); ++i) {
        const char c = content[i];
        if (c != '\\' && c != '\t' && c != '\n') continue;
        out.append(content, plain_from, i - plain_from).append(c == '\\' ? "\\\\" : c == '\t' ? "\\t" : "\\n");
        plain_from = i + 1;
    }
    out.append(content, plain_from);
}

/// A quote is doubled, not escaped: clickhouse-cpp would escape the backslash once more.
inline void append_quoted(std::string& out, std::string_view content) {
    out += '\'';
    for (std::size_t quote = 0; (quote = content.find('\'')) != std::string_view::npos;) {
        append_escaped(out, content.substr(0, quote + 1));
        out += '\'';
        content.remove_prefix(quote + 1);
    }
    append_escaped(out, content);
    out += '\'';
}

inline constexpr std::string_view escaped_null = "\\N";

/// The content of a field of TSV.
inline std::string unescaped(std::string_view field) {
    constexpr std::string_view escapes = "btnfr0";
    constexpr char meanings[] = "\b\t\n\f\r";  // its terminator is the meaning of `\0`
    std::string content;
    for (std::size_t i = 0; i < field.size(); ++i) {
        if (field[i] != '\\' || i + 1 == field.size() || field[i + 1] == 'N') {
            content += field[i];
        } else {
            const std::size_t known = escapes.find(field[++i]);
            content += known == std::string_view::npos ? field[i] : meanings[known];
        }
    }
    return content;
}

}  // namespace detail
}  // namespace pushdown
