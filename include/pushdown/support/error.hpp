#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/support/failure.hpp"
#include "pushdown/support/source_span.hpp"

namespace pushdown {

/// A place in a text. Lines and columns count from 1, columns in characters; line 0 is nowhere.
struct location {
    std::string file;
    int line = 0;
    int column = 0;
    std::string excerpt{};  ///< The line, or the part of a long one around the place, with `^~~` below.
    int end_line = line;
    int end_column = column;  ///< Just after the last character.

    explicit operator bool() const { return line > 0; }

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

/// Finds places in a text. Asked for them in order, it counts no line twice.
class locator {
public:
    struct cursor {
        std::size_t offset = 0;
        std::size_t line_start = 0;
        int line = 1;
        int column = 1;
    };
    static constexpr std::size_t stride = 4096;

    locator(std::string file, std::string_view source) : file_{std::move(file)}, source_{source} {}
    locator(std::string file, std::string_view source, const cursor& start)
        : file_{std::move(file)}, source_{source}, at_{start} {}

    /// The place of `source[position]`.
    location operator()(int position) { return (*this)(source_span{position, position}); }

    location operator()(source_span span) {
        if (!span) return {file_};
        const auto offset = [this](std::size_t position) {
            return position < source_.size() ? position : source_.size();
        };
        const std::size_t end = offset(span.end < span.begin ? span.begin : span.end);
        advance_to(offset(span.begin));
        const cursor begin = at_;
        std::string marked = excerpt(end);
        if (end > begin.offset) advance_to(end);
        const cursor last = std::exchange(at_, begin);
        return {file_, begin.line, begin.column, std::move(marked), last.line, last.column};
    }

    /// A cursor to start from for each `stride` bytes of the text.
    std::vector<cursor> landmarks() && {
        std::vector<cursor> all;
        for (std::size_t offset = 0; offset <= source_.size(); offset += stride) advance_to(offset), all.push_back(at_);
        return all;
    }

private:
    void advance_to(std::size_t offset) {
        if (offset < at_.offset) at_ = {};
        if (at_.offset == 0 && offset > 0 && source_.starts_with(byte_order_mark))
            at_.offset = at_.line_start = byte_order_mark.size();
        for (std::size_t& i = at_.offset; i < offset; ++i) {
            if (source_[i] == '\n' || (source_[i] == '\r' && source_.substr(i + 1, 1) != "\n"))
                at_ = {i, i + 1, at_.line + 1};
            else if (!continues_character(source_[i]))
                ++at_.column;
        }
    }

    std::string excerpt(std::size_t end) const {
        constexpr std::size_t context = 100;
        const std::size_t at = at_.offset;
        std::size_t start = at > at_.line_start + context ? at - context : at_.line_start;
        while (start < at && continues_character(source_[start])) ++start;
        std::string line;
        std::string caret;
        std::string rest;
        for (std::size_t i = start; i < source_.size() && source_[i] != '\n' && source_[i] != '\r'; ++i) {
            const bool begins_character = !continues_character(source_[i]);
            if (begins_character && i > at + context) break;
            line += static_cast<unsigned char>(source_[i]) < ' ' ? ' ' : source_[i];
            if (begins_character && i < at) caret += ' ';
            if (begins_character && i > at && i < end) rest += '~';
        }
        return "    " + line + "\n    " + caret + '^' + rest;
    }

    std::string file_;
    std::string_view source_;
    cursor at_;
};

inline location locate(std::string file, std::string_view source, int position) {
    return locator{std::move(file), source}(position);
}

inline void throw_if_failed(const failure& problem, std::string_view file = {}, std::string_view source = {}) {
    if (problem.failed)
        throw error{std::string{problem.message.view()},
                    locate(std::string{file}, source, source.empty() ? none : problem.position)};
}

}  // namespace detail
}  // namespace pushdown
