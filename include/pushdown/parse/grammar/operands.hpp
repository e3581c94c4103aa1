#pragma once

#include "pushdown/parse/grammar/calls.hpp"
#include "pushdown/parse/grammar/stars.hpp"
#include "pushdown/parse/grammar/time_forms.hpp"

/// What stands between operators: literals, names, brackets and the forms with keywords of their own.
namespace pushdown::detail::grammar {

/// The words that may begin something else than a name or a plain call.
inline constexpr text special_word_list[] = {
    "NULL",          "TRUE",           "FALSE",    "inf",          "infinity",
    "nan",           "WHERE",          "SELECT",   "AND",          "OR",
    "DATE",          "TIMESTAMP",      "CASE",     "INTERVAL",     "CAST",
    "TRIM",          "LTRIM",          "RTRIM",    "EXTRACT",      "SUBSTRING",
    "POSITION",      "OVERLAY",        "GROUPING", "dateDiff",     "date_diff",
    "timestampDiff", "timestamp_diff", "dateAdd",  "date_add",     "timestampAdd",
    "timestamp_add", "dateSub",        "date_sub", "timestampSub", "timestamp_sub",
    "COLUMNS"};
inline constexpr keyword_index special_words{special_word_list};

constexpr expr_id case_of(parser& p) {
    list<expr_id> parts;
    const bool has_subject = !p.tokens.at("WHEN");
    if (has_subject) parts.push(p.expression());
    do {
        p.tokens.expect("WHEN");
        parts.push(p.expression());
        p.tokens.expect("THEN");
        parts.push(p.expression());
    } while (p.tokens.at("WHEN"));
    parts.push(p.tokens.accept("ELSE") ? p.expression() : p.graph.add({.result = types::null}));
    p.tokens.expect("END");
    return p.call(has_subject ? text{"caseWithExpression"} : text{"multiIf"}, parts);
}

constexpr expr_id cast_call(parser& p) {
    p.tokens.expect("(");
    expr_id value = p.expression();
    if (p.tokens.at("AS") && (is(p.tokens.peek(2), "AS") || is(p.tokens.peek(2), ",")))
        value = p.make(expr_kind::alias, alias(p, false), value);
    if (p.tokens.accept("AS")) return closed(p, p.cast(value));
    p.tokens.expect(",");
    return closed(p, p.call("CAST", value, p.expression()));
}

constexpr expr_id trim(parser& p) {
    const token side = p.tokens.peek();
    if (!is(side, "BOTH") && !is(side, "LEADING") && !is(side, "TRAILING")) return p.call("trimBoth", bracketed(p));
    p.tokens.take();
    p.tokens.take();
    const expr_id characters = p.expression();
    p.tokens.expect("FROM");
    const text name = is(side, "BOTH") ? text{"trimBoth"} : is(side, "LEADING") ? text{"trimLeft"} : text{"trimRight"};
    return closed(p, p.call(name, p.expression(), characters));
}

/// `position(needle IN haystack)` too.
constexpr expr_id position_call(parser& p) {
    const list<expr_id> given = bracketed(p);
    if (given.size() != 1 || !p.is_call_of(given[0], "in") || p.graph[given[0]].operands.count != 2)
        return p.call("position", given);
    return p.call("position", p.graph.operand(given[0], 1), p.graph.operand(given[0], 0));
}

/// The forms that begin with a word and are no plain call, or `no_expr`.
constexpr expr_id keyword_form(parser& p, const token& word) {
    const token& next = p.tokens.current();
    if (next.kind == token_kind::string && (is(word, "DATE") || is(word, "TIMESTAMP")))
        return p.call(is(word, "DATE") ? text{"toDate"} : text{"toDateTime"},
                      p.graph.add_string(p.tokens.take().value));
    if (is(word, "CASE")) return case_of(p);
    if (is(word, "INTERVAL") && starts_interval(p)) return interval(p);
    if (!p.tokens.at("(")) return no_expr;
    if (is(word, "COLUMNS")) return star(p, no_expr, true);
    if (is(word, "CAST")) return cast_call(p);
    if (is(word, "TRIM")) return trim(p);
    if (is(word, "POSITION")) return position_call(p);
    if (const int shift = shift_of(word); shift != none) return shifted(p, shift == 0 ? text{"plus"} : text{"minus"});
    if (is(word, "EXTRACT")) return extract(p);
    if (is(word, "dateDiff") || is(word, "date_diff") || is(word, "timestampDiff") || is(word, "timestamp_diff"))
        return difference(p);
    // The engine reads these by rules of their own, and so always spells them alike.
    constexpr text respelled[][2] = {{"LTRIM", "trimLeft"},
                                     {"RTRIM", "trimRight"},
                                     {"SUBSTRING", "substring"},
                                     {"OVERLAY", "overlay"},
                                     {"GROUPING", "grouping"}};
    for (const auto& [written, usual] : respelled)
        if (is(word, written)) return function_call(p, usual);
    return no_expr;
}

constexpr expr_id keyword_constant(parser& p, const token& word) {
    if (is(word, "NULL")) return p.graph.add({.result = types::null});
    if (is(word, "TRUE") || is(word, "FALSE"))
        return p.graph.add({.result = types::boolean, .integer = is(word, "TRUE") ? 1 : 0});
    if (is(word, "inf") || is(word, "infinity") || is(word, "nan"))
        return p.graph.add({.name = is(word, "nan") ? text{"nan"} : text{"inf"}, .result = types::float64});
    if (is(word, "WHERE") || is(word, "SELECT") || is(word, "AND") || is(word, "OR"))
        p.tokens.fail(word.position, "expected an expression, found `", word.value, '`');
    return no_expr;
}

constexpr expr_id named(parser& p) {
    const token first = p.tokens.current();
    p.tokens.name("a name");
    const bool is_special = first.kind == token_kind::word && special_words.contains(first.value);
    if (is_special && !p.tokens.at(",") && !p.tokens.at("."))
        if (const expr_id form = keyword_form(p, first); form != no_expr) return form;
    if (p.tokens.at("(") && is(first, "FROM")) p.tokens.fail(first.position, "expected an expression, found `FROM`");
    if (p.tokens.at("(")) return function_call(p, first.value);
    if (is_special && !p.tokens.at("."))
        if (const expr_id constant = keyword_constant(p, first); constant != no_expr) return constant;

    expr_id path =
        p.graph.add({.kind = expr_kind::identifier, .name = first.value, .span = {first.position, first.end}});
    while (p.tokens.at(".")) {
        if (p.tokens.accept(".", "*")) return star(p, path);
        if (!is_name(p.tokens.peek())) break;
        p.tokens.skip();
        if (p.tokens.at("COLUMNS", "(")) return p.tokens.skip(), star(p, path, true);
        path = p.make(expr_kind::identifier, p.tokens.name("a name"), path);
    }
    return path;
}

/// `{name:Type}`, or a map as settings take it.
constexpr expr_id braced(parser& p) {
    p.tokens.skip();
    if (is_name(p.tokens.current())) {
        const text name = p.tokens.take().value;
        p.tokens.expect(":");
        const type declared = type_parser{p.tokens}.parse();
        p.tokens.expect("}");
        // An Identifier names a column that is not known, so it is no constant.
        const bool names_column = declared.base == "Identifier";
        p.as_written_only = p.as_written_only || names_column;
        return p.graph.add({.kind = expr_kind::parameter,
                            .traits = has::parameter | (names_column ? has::unknown_function | has::randomness : 0),
                            .name = name,
                            .result = names_column ? type{} : declared});
    }
    list<expr_id> entries;
    while (!p.tokens.at_end() && !p.tokens.at("}")) {
        entries.push(p.expression());
        if (!p.tokens.at("}")) p.tokens.expect(entries.size() % 2 == 1 ? text{":"} : text{","});
    }
    p.tokens.expect("}");
    return p.call("map", entries);
}

constexpr expr_id parenthesised(parser& p) {
    p.tokens.skip();
    if (at_query(p)) return closed(p, p.subquery(p.query()));
    if (p.tokens.accept(")")) return p.call("tuple");
    list<expr_id> items;
    items.push(aliased(p));
    if (items[0] != no_expr && p.graph[items[0]].kind == expr_kind::subquery && !p.tokens.at(")") && !p.tokens.at(","))
        return closed(p, p.subquery(p.set_operations(p.graph[items[0]].node)));
    if (p.tokens.accept(")")) return items[0];
    p.tokens.expect(p.tokens.at(",") ? text{","} : text{")"});
    if (!p.tokens.at(")")) items.append(comma_separated(p));
    return closed(p, p.call("tuple", items));
}

constexpr expr_id operand(parser& p) {
    const token& next = p.tokens.current();
    if (is_name(next)) return named(p);
    if (next.kind == token_kind::number) return p.number(p.tokens.take(), false);
    if (next.kind == token_kind::string) return p.graph.add_string(p.tokens.take().value);
    if (p.tokens.at("(")) return parenthesised(p);
    if (p.tokens.at("[")) return p.call("array", bracketed(p, "[", "]"));
    if (p.tokens.at("{")) return braced(p);
    if (p.tokens.accept("*")) return star(p, no_expr);
    p.tokens.expected("an expression");
    return no_expr;
}

}  // namespace pushdown::detail::grammar
