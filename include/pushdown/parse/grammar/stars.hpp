#pragma once

#include "pushdown/functions/patterns.hpp"
#include "pushdown/parse/grammar/lists.hpp"

/// `*` and COLUMNS, with their modifiers.
namespace pushdown::detail::grammar {

constexpr bool starts_branch(const parser& p) {
    return is(p.tokens.peek(), "SELECT") || is(p.tokens.peek(2), "SELECT");
}

/// The regular expression for the `LIKE 'pattern'` ahead.
constexpr expr_id like_as_regex(parser& p) {
    const bool any_case = is(p.tokens.take(), "ILIKE");
    if (p.tokens.current().kind != token_kind::string) p.tokens.expected("a pattern in quotes");
    const token pattern = p.tokens.take();
    string_buffer regex;
    regex << '^';
    for (int i = 0; i < pattern.value.size; ++i) {
        const bool escaped = pattern.value[i] == '\\' && i + 1 < pattern.value.size;
        const char c = pattern.value[escaped ? ++i : i];
        if (!escaped && (c == '%' || c == '_'))
            regex << (c == '%' ? text{".*"} : text{"."});
        else if (any_case && to_lower(c) >= 'a' && to_lower(c) <= 'z')
            regex << '[' << c << static_cast<char>(c ^ 0x20) << ']';
        else
            regex << (is_regex_operator(c) ? text{"\\"} : text{}) << c;
    }
    return p.graph.add_string(p.tokens.store.keep(regex << '$'));
}

/// What follows `*`, or with `chooses` the word COLUMNS. `qualifier` may be `no_expr`.
constexpr expr_id star(parser& p, expr_id qualifier, bool chooses = false) {
    list<expr_id> parts;
    if (qualifier != no_expr) parts.push(qualifier);
    if (chooses)
        parts.push(p.call("COLUMNS", bracketed(p)));
    else if (p.tokens.at("LIKE") || p.tokens.at("ILIKE"))
        parts.push(p.call("COLUMNS", like_as_regex(p)));
    while (p.tokens.at("REPLACE") || p.tokens.at("APPLY") || (p.tokens.at("EXCEPT") && !starts_branch(p))) {
        const token word = p.tokens.take();
        p.tokens.accept("STRICT");
        const list<expr_id> items = bracketed_or_one(p);
        const text name = is(word, "EXCEPT") ? text{"EXCEPT"} : is(word, "REPLACE") ? text{"REPLACE"} : text{"APPLY"};
        parts.push(p.add({.kind = expr_kind::modifier, .name = name}, items));
    }
    return p.add({.kind = expr_kind::star}, parts);
}

}  // namespace pushdown::detail::grammar
