#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "pushdown/support/failure.hpp"

namespace pushdown {

/// A place in a text. Lines and columns count from 1, columns in characters; line 0 is nowhere.
struct location {
    std::string file;
    int line = 0;
    int column = 0;
    std::string excerpt{};  ///< The line, or the part of a long one around the place, with a caret below.

    /// A message as compilers write it: `file:line:column: severity: message`, then the excerpt.
    std::string diagnostic(std::string_view severity, std::string_view message) const {
        std::string out = file;
        if (line > 0) out += ':' + std::to_string(line) + ':' + std::to_string(column);
        if (!out.empty()) out += ": ";
        out.append(severity).append(": ").append(message);
        return excerpt.empty() ? out : out + '\n' + excerpt;
    }
};

/// Bad input at run time. `what()` is the whole diagnostic.
class error : public std::runtime_error {
public:
    explicit error(std::string cause, location where = {})
        : std::runtime_error{where.diagnostic("error", cause)}, cause_{std::move(cause)}, where_{std::move(where)} {}

    const std::string& cause() const noexcept { return cause_; }
    const location& where() const noexcept { return where_; }

private:
    std::string cause_;
    location where_;
};

namespace detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

/// The place of `source[position]`.
inline location locate(std::string file, std::string_view source, int position) {
    location where{std::move(file)};
    if (position == none) return where;
    const auto at = static_cast<std::size_t>(position);
    std::size_t start = source.starts_with(byte_order_mark) && at > 0 ? byte_order_mark.size() : 0;
    where.line = where.column = 1;
    for (std::size_t i = start; i < at; ++i) {
        if (source[i] == '\n' || (source[i] == '\r' && source.substr(i + 1, 1) != "\n")) {
            start = i + 1;
            ++where.line;
            where.column = 1;
        } else if (!continues_character(source[i])) {
            ++where.column;
        }
    }

    constexpr std::size_t context = 100;
    if (at > start + context) start = at - context;
    while (start < at && continues_character(source[start])) ++start;
    std::string caret;
    for (std::size_t i = start; i < source.size() && source[i] != '\n' && source[i] != '\r'; ++i) {
        const bool begins_character = !continues_character(source[i]);
        if (begins_character && i > at + context) break;
        where.excerpt += static_cast<unsigned char>(source[i]) < ' ' ? ' ' : source[i];
        if (begins_character && i < at) caret += ' ';
    }
    where.excerpt = "    " + where.excerpt + "\n    " + caret + '^';
    return where;
}

inline void throw_if_failed(const failure& problem, std::string_view file = {}, std::string_view source = {}) {
    if (problem.failed)
        throw error{std::string{problem.message.view()},
                    locate(std::string{file}, source, source.empty() ? none : problem.position)};
}

}  // namespace detail
}  // namespace pushdown
