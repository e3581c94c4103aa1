#pragma once

#include "pushdown/parse/grammar/parser.hpp"

/// Aliases, brackets and lists, which all clauses are made of.
namespace pushdown::detail::grammar {

constexpr bool at_query(const parser& p) { return p.tokens.at("SELECT") || p.tokens.at("WITH"); }

/// DISTINCT or ALL before an expression; a column may be called `all`.
constexpr bool at_modifier(const parser& p, const text& word) {
    if (!p.tokens.at(word)) return false;
    const token next = p.tokens.peek();
    return next.kind != token_kind::symbol || is(next, "(") || is(next, "[") || is(next, "{") || word == "DISTINCT";
}

constexpr expr_id closed(parser& p, expr_id inside) {
    p.tokens.expect(")");
    return inside;
}

constexpr void skip_brackets(parser& p) { p.tokens.at("(") ? p.tokens.skip_balanced() : p.tokens.expect("("); }

constexpr void skip_string(parser& p) {
    p.tokens.current().kind == token_kind::string ? p.tokens.skip() : p.tokens.expected("a string in quotes");
}

constexpr text alias(parser& p, bool without_as) {
    if (p.tokens.accept("AS")) return p.tokens.name("an alias");
    if (!without_as) return {};
    const token& next = p.tokens.current();
    const bool bare =
        next.kind == token_kind::quoted_name ||
        (next.kind == token_kind::word && !clause_words.contains(next.value) &&
         (!is(next, "COMMENT") || p.tokens.peek().kind != token_kind::string) && !p.tokens.at("PARALLEL", "WITH"));
    return bare ? p.tokens.name("an alias") : text{};
}

/// An expression and its alias, if it has one. Only a SELECT list may leave out the AS.
constexpr expr_id aliased(parser& p, bool without_as = false) {
    const int start = p.tokens.position();
    const expr_id value = p.expression();
    const text name = alias(p, without_as);
    return name.empty() ? value : p.spanned(p.make(expr_kind::alias, name, value), start);
}

constexpr list<expr_id> comma_separated(parser& p) {
    list<expr_id> items;
    do items.push(aliased(p));
    while (p.tokens.accept(",") && !p.tokens.at(")") && !p.tokens.at("]"));
    return items;
}

constexpr list<expr_id> bracketed(parser& p, const text& open = "(", const text& close = ")") {
    p.tokens.expect(open);
    list<expr_id> items;
    if (!p.tokens.at(close)) items = comma_separated(p);
    p.tokens.expect(close);
    return items;
}

constexpr list<expr_id> bracketed_or_one(parser& p) {
    if (p.tokens.at("(")) return bracketed(p);
    return {1, aliased(p)};
}

/// `comma_separated`, as one term.
constexpr expr_id expression_list(parser& p) {
    const int start = p.tokens.position();
    return p.spanned(p.list_of(comma_separated(p)), start);
}

/// `bracketed`, as one term.
constexpr expr_id bracketed_list(parser& p) {
    const int start = p.tokens.position();
    return p.spanned(p.list_of(bracketed(p)), start);
}

constexpr node_id bracketed_query(parser& p) {
    p.tokens.expect("(");
    const node_id inner = p.query();
    p.tokens.expect(")");
    return inner;
}

constexpr expr_id sort_key(parser& p) {
    const int start = p.tokens.position();
    expr_id key = aliased(p);
    const auto modify = [&](const text& words, auto... argument) {
        key = p.spanned(p.make(expr_kind::modifier, words, key, argument...), start);
    };
    if (p.tokens.accept("DESC") || p.tokens.accept("DESCENDING"))
        modify("DESC");
    else if (!p.tokens.accept("ASC"))
        p.tokens.accept("ASCENDING");
    if (p.tokens.accept("NULLS", "FIRST")) modify("NULLS FIRST");
    if (p.tokens.accept("NULLS", "LAST")) modify("NULLS LAST");
    if (p.tokens.accept("COLLATE")) modify("COLLATE", p.expression(precedence::unary));
    if (!p.tokens.accept("WITH", "FILL")) return key;
    modify("WITH FILL");
    for (const text& bound : {text{"FROM"}, text{"TO"}, text{"STEP"}, text{"STALENESS"}})
        if (p.tokens.accept(bound)) modify(bound, p.expression());
    return key;
}

constexpr expr_id sort_keys(parser& p) {
    const int start = p.tokens.position();
    list<expr_id> keys;
    do keys.push(sort_key(p));
    while (p.tokens.accept(","));
    return p.spanned(p.list_of(keys), start);
}

}  // namespace pushdown::detail::grammar
