#pragma once

#include "pushdown/support/string_buffer.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

/// The bytes of the UTF-8 character at a place, or 0 if what stands there is none.
constexpr int character_size(const text& content, int at) {
    const auto byte = [&](int i) { return at + i < content.size ? static_cast<unsigned char>(content[at + i]) : 0; };
    const int lead = byte(0);
    if (lead < 0x80) return 1;
    const int size = lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
    const int lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const int highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (int i = 2; i < size; ++i)
        if (byte(i) >> 6 != 2) return 0;
    return byte(1) >= lowest && byte(1) <= highest ? size : 0;
}

/// Bytes that are no text are escaped, so that the SQL is UTF-8 whatever its strings hold.
constexpr string_buffer& write_quoted(string_buffer& out, const text& content, char quote) {
    constexpr text digits = "0123456789ABCDEF";
    out << quote;
    for (int i = 0, whole_until = 0; i < content.size; ++i) {
        const char c = content.data[i];
        const auto byte = static_cast<unsigned char>(c);
        if (byte >= 0x80 && i >= whole_until) whole_until = i + character_size(content, i);
        if (c == quote || c == '\\')
            out << '\\' << c;
        else if (c == '\n' || c == '\t' || c == '\r' || c == '\0')
            out << '\\' << (c == '\n' ? 'n' : c == '\t' ? 't' : c == '\r' ? 'r' : '0');
        else if (byte < ' ' || (byte >= 0x80 && i >= whole_until))
            out << "\\x" << digits[byte / 16] << digits[byte % 16];
        else
            out << c;
    }
    return out << quote;
}

/// Prints its text so that it stays text, whatever it holds.
struct string_literal {
    text content;
    friend constexpr string_buffer& operator<<(string_buffer& out, const string_literal& s) {
        return write_quoted(out, s.content, '\'');
    }
};

}  // namespace pushdown::detail
