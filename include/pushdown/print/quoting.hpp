#pragma once

#include "pushdown/print/keywords.hpp"
#include "pushdown/support/string_buffer.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

constexpr string_buffer& write_quoted(string_buffer& out, const text& content, char quote) {
    constexpr text digits = "0123456789ABCDEF";
    out << quote;
    for (const char c : content) {
        const auto byte = static_cast<unsigned char>(c);
        if (c == quote || c == '\\')
            out << '\\' << c;
        else if (c == '\n' || c == '\t' || c == '\r' || c == '\0')
            out << '\\' << (c == '\n' ? 'n' : c == '\t' ? 't' : c == '\r' ? 'r' : '0');
        else if (byte < ' ')
            out << "\\x" << digits[byte / 16] << digits[byte % 16];
        else
            out << c;
    }
    return out << quote;
}

constexpr bool is_plain_word(const text& name) {
    for (const char c : name)
        if (c != '_' && !is_digit(c) && (to_lower(c) < 'a' || to_lower(c) > 'z')) return false;
    return !name.empty() && !is_digit(name[0]);
}

/// Each of these prints its text so that it stays text, whatever it holds.
struct string_literal {
    text content;
    friend constexpr string_buffer& operator<<(string_buffer& out, const string_literal& s) {
        return write_quoted(out, s.content, '\'');
    }
};

struct field_name {
    text name;
    friend constexpr string_buffer& operator<<(string_buffer& out, const field_name& f) {
        return is_plain_word(f.name) ? out << f.name : write_quoted(out, f.name, '`');
    }
};

struct identifier {
    text name;
    friend constexpr string_buffer& operator<<(string_buffer& out, const identifier& id) {
        const bool reserved = clause_words.contains(id.name) || value_words.contains(id.name);
        return reserved ? write_quoted(out, id.name, '`') : out << field_name{id.name};
    }
};

}  // namespace pushdown::detail
