#pragma once

#include "pushdown/plan/type.hpp"
#include "pushdown/print/quoting.hpp"

/// How ksqlDB spells names, strings and types.
namespace pushdown::ksql::detail {

using namespace pushdown::detail;

constexpr char upper_case(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - ('a' - 'A')) : c; }

constexpr bool has_lower_case(const text& word) {
    for (int i = 0; i < word.size; ++i)
        if (word.data[i] >= 'a' && word.data[i] <= 'z') return true;
    return false;
}

/// The words of ksqlDB's grammar that are a name only in quotes.
inline constexpr text reserved_words[] = {
    "ADVANCE",    "ALL",      "AND",      "AS",           "AT",          "BEGINNING",    "BETWEEN",  "BY",
    "CASE",       "CAST",     "CATALOG",  "CONNECTOR",    "CONNECTORS",  "CREATE",       "DAYS",     "DECIMAL",
    "DELETE",     "DESCRIBE", "DISTINCT", "DROP",         "ELSE",        "END",          "EXISTS",   "EXPORT",
    "EXTENDED",   "FALSE",    "FROM",     "FULL",         "GROUP",       "HAVING",       "HOPPING",  "HOURS",
    "IN",         "INNER",    "INSERT",   "INTO",         "IS",          "JOIN",         "LEFT",     "LIKE",
    "LIMIT",      "LIST",     "LOAD",     "MATERIALIZED", "MILLISECOND", "MILLISECONDS", "MINUTES",  "MONTHS",
    "NAMESPACE",  "NOT",      "NULL",     "ON",           "OR",          "OUTER",        "PAUSE",    "PRINT",
    "PROPERTIES", "QUERIES",  "QUERY",    "RENAME",       "RESUME",      "RETENTION",    "RIGHT",    "RUN",
    "SAMPLE",     "SCRIPT",   "SECONDS",  "SELECT",       "SIZE",        "STREAM",       "STREAMS",  "TABLE",
    "TERMINATE",  "THEN",     "TO",       "TOPIC",        "TOPICS",      "TRUE",         "TUMBLING", "UNSET",
    "VALUES",     "VIEW",     "WHEN",     "WHERE",        "WINDOW",      "WITH",         "WITHIN",   "YEARS"};

/// Most names are told from all of them by their hash, which saves constant evaluation the search.
inline constexpr auto reserved_hashes = [] {
    struct {
        bool has[4096]{};
    } hashes;
    for (const text& word : reserved_words) hashes.has[word.hash % 4096] = true;
    return hashes;
}();

constexpr bool is_reserved(const text& word) {
    return reserved_hashes.has[word.hash % 4096] && is_one_of(word, reserved_words);
}

/// Whether the name is what its own spelling, without quotes, is folded to.
constexpr bool is_folded_word(const text& name) {
    const char* c = name.data;
    const char* const end = c + name.size;
    while (c != end && ((*c >= 'A' && *c <= 'Z') || *c == '_' || (*c >= '0' && *c <= '9' && c != name.data))) ++c;
    return c == end && name.size > 0;
}

/// Text between quotes. ksqlDB knows no backslash escapes: a quote is doubled.
struct in_quotes {
    text content;
    char quote = '\'';

    friend constexpr string_buffer& operator<<(string_buffer& out, const in_quotes& q) {
        out << q.quote;
        if (!q.content.contains(q.quote)) return out << q.content << q.quote;
        for (const char c : q.content) c == q.quote ? out << c << c : out << c;
        return out << q.quote;
    }
};

/// A name, quoted if it would otherwise be folded to upper case or misread.
struct sql_name {
    text name;

    friend constexpr string_buffer& operator<<(string_buffer& out, const sql_name& id) {
        const bool bare = is_folded_word(id.name) && !is_reserved(id.name);
        return bare ? out << id.name : out << in_quotes{id.name, '`'};
    }
};

/// The type of `1.5`. It may only meet a DOUBLE, a comparison or a cast, so no column has it.
inline constexpr type decimal_literal{"Decimal", type_family::decimal};

struct named_type {
    text name;
    type is;
};

/// A type is written with the first of its names.
inline constexpr named_type scalar_types[] = {
    {"STRING", types::string},   {"VARCHAR", types::string},   {"INT", types::int32},
    {"INTEGER", types::int32},   {"BIGINT", types::int64},     {"DOUBLE", types::float64},
    {"BOOLEAN", types::boolean}, {"DECIMAL", decimal_literal}, {"NULL", types::null}};

struct sql_type {
    type is;

    friend constexpr string_buffer& operator<<(string_buffer& out, const sql_type& t) {
        if (t.is.is_array()) return out << "ARRAY<" << sql_type{t.is.element()} << '>';
        for (const named_type& scalar : scalar_types)
            if (scalar.is.base.hash == t.is.base.hash) return out << scalar.name;
        return out;
    }
};

/// BOOLEAN is an integer to the core.
constexpr bool is_boolean(const type& t) { return t.is(type_family::unsigned_integer); }
constexpr bool is_whole(const type& t) { return t.is(type_family::signed_integer); }
constexpr bool is_numeric(const type& t) { return t.is_number() && !is_boolean(t); }
constexpr bool is_null(const type& t) { return t.is(type_family::nothing); }

}  // namespace pushdown::ksql::detail
