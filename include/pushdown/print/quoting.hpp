#pragma once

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

/// Words that end an expression or a table, so they are never an alias without AS.
inline constexpr text clause_words[] = {
    "FROM",   "WHERE",     "PREWHERE", "GROUP",  "HAVING", "ORDER",  "LIMIT", "OFFSET", "SETTINGS", "FORMAT", "UNION",
    "EXCEPT", "INTERSECT", "JOIN",     "ON",     "USING",  "INNER",  "LEFT",  "RIGHT",  "FULL",     "CROSS",  "PASTE",
    "ANY",    "ALL",       "ASOF",     "SEMI",   "ANTI",   "GLOBAL", "ARRAY", "FINAL",  "SAMPLE",   "WINDOW", "QUALIFY",
    "WITH",   "INTO",      "FETCH",    "SELECT", "AS",     "AND",    "OR",    "NOT",    "LIKE",     "ILIKE",  "BETWEEN",
    "IN",     "IS",        "COMMENT",  "CREATE", "ALTER",  "DROP",   "INSERT"};

/// Words that mean something else where a name could stand.
inline constexpr text value_words[] = {"NULL",  "TRUE",   "FALSE",    "CASE",       "WHEN",       "THEN",
                                       "ELSE",  "END",    "INTERVAL", "DISTINCT",   "TOP",        "INF",
                                       "NAN",   "EXISTS", "INDEX",    "PROJECTION", "CONSTRAINT", "PRIMARY",
                                       "TABLE", "ROLLUP", "CUBE",     "GROUPING",   "RECURSIVE",  "VALUES"};

constexpr bool is_one_of(const text& word, const auto& words) {
    const unsigned hash = word.hash;
    for (const text& candidate : words)
        if (candidate.hash == hash && equal_ignoring_case(candidate, word)) return true;
    return false;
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
        const bool reserved = is_one_of(id.name, clause_words) || is_one_of(id.name, value_words);
        return reserved ? write_quoted(out, id.name, '`') : out << field_name{id.name};
    }
};

}  // namespace pushdown::detail
