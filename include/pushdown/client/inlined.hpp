#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "pushdown/parse/type_parser.hpp"
#include "pushdown/runtime/statement.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown {

namespace detail {

/// Whether the text is a number, a truth or a list of them, which SQL reads alike and in which nothing can hide.
inline bool is_plain_literal(std::string_view value) {
    return value == "true" || value == "false" ||
           (value.find_first_of("0123456789[") != std::string_view::npos &&
            value.find_first_not_of("0123456789+-.e[],") == std::string_view::npos &&
            value.find("--") == std::string_view::npos);
}

/// Writes `['a','b']` or `{'a':'b'}` anew from its tokens. False, with nothing written, if the text is anything else.
inline bool write_strings(string_buffer& out, std::string_view value, bool is_map) {
    text_store store;
    failure problem;
    token_stream tokens{value, store, problem};
    string_buffer made;
    bool is_key = is_map;
    for (text before = is_map ? text{"{"} : text{"["}; tokens.accept(before); is_key = is_map && !is_key) {
        if (tokens.current().kind != token_kind::string) return false;
        made << before << string_literal{tokens.take().value};
        before = is_key ? text{":"} : text{","};
    }
    const text close = is_map ? text{"}"} : text{"]"};
    if (made.view().empty() || !tokens.accept(close) || !tokens.at_end() || problem.failed) return false;
    out << made << close;
    return true;
}

inline void write_literal(string_buffer& out, std::string_view value, const type& declared) {
    const bool reads_alike = declared.family == type_family::unsigned_integer ||
                             declared.family == type_family::signed_integer || declared.base == types::float64.base;
    const bool has_quotes_inside =
        declared.is_array() || declared.is(type_family::map) || declared.is(type_family::tuple);
    const std::string content = has_quotes_inside ? std::string{value} : unescaped(value);
    if (declared == types::string.array() && write_strings(out, value, false)) return;
    // A setting takes a map only as a literal, and nothing else takes that.
    if (out.view().ends_with("additional_table_filters = ")) {
        if (!write_strings(out, value, true)) out << "{}";
        return;
    }
    if (value == escaped_null) {
        out << "NULL";
    } else if (reads_alike && declared.bytes <= 8 && is_plain_literal(value)) {
        const bool would_open_comment = value.starts_with('-') && out.view().ends_with('-');
        out << (would_open_comment ? text{" "} : text{}) << value;
    } else if (declared.base == "Identifier") {
        write_quoted(out, text{content}, '`');
    } else {
        out << string_literal{text{content}};
        if (!declared.is(type_family::string)) out << "::" << declared;
    }
}

}  // namespace detail

/// The SQL with literals in place of its parameters, for logs. A placeholder without a value stays as it is.
/// An integer loses its C++ width, which few functions notice (hashes do). Throws `error` if the text is not SQL.
inline std::string inlined(const statement& sent) {
    const std::string_view source = sent.sql;
    detail::text_store store;
    detail::failure problem;
    detail::token_stream tokens{source, store, problem};
    detail::string_buffer out;
    std::size_t copied = 0;
    while (!tokens.at_end()) {
        const detail::token open = tokens.take();
        if (!is(open, "{") || !is_name(tokens.current()) || !is(tokens.peek(), ":")) continue;
        const std::string_view name = tokens.take().value.view();
        tokens.take();
        const detail::type declared = detail::type_parser{tokens}.parse();
        const auto end = static_cast<std::size_t>(tokens.current().end);
        tokens.expect("}");
        const auto bound = std::ranges::find(sent.parameters, name, &named_texts::value_type::first);
        if (bound == sent.parameters.end() || problem.failed) continue;
        write_literal(out << source.substr(copied, open.position - copied), bound->second, declared);
        copied = end;
    }
    throw_if_failed(problem, "<statement>", source);
    return std::string{(out << source.substr(copied)).view()};
}

}  // namespace pushdown
