#pragma once

#include "pushdown/parse/grammar/lists.hpp"
#include "pushdown/plan/time_units.hpp"

/// INTERVAL, EXTRACT and the functions that take a unit of time as a bare word.
namespace pushdown::detail::grammar {

/// A column may be called `interval`.
constexpr bool starts_interval(const parser& p) {
    const token& next = p.tokens.current();
    if (next.kind == token_kind::word)
        return !clause_words.contains(next.value) && !is(next, "DESC") && !is(next, "ASC") && !is(next, "THEN") &&
               !is(next, "ELSE") && !is(next, "END") && !is(next, "WHEN") &&
               (find_time_unit(next.value) == none || p.tokens.peek().kind == token_kind::symbol ||
                find_time_unit(p.tokens.peek().value) != none);
    if (is(next, "-")) return is(p.tokens.peek(), "(") || find_time_unit(p.tokens.peek(2).value) != none;
    return next.kind != token_kind::end && (next.kind != token_kind::symbol || is(next, "(") || is(next, "{"));
}

/// `'2 days'`, or `'1 day 2 hours'`, which is a tuple of intervals.
constexpr expr_id spelled_interval(parser& p, const token& spelled) {
    failure ignored;
    token_stream words{spelled.value.view(), p.tokens.store, ignored};
    list<expr_id> parts;
    do {
        const bool negative = words.accept("-");
        const token count = words.take();
        const int unit = find_time_unit(words.take().value);
        if (count.kind != token_kind::number || unit == none) {
            p.tokens.fail(spelled.position, "expected numbers and units of time in this interval");
            return no_expr;
        }
        parts.push(p.call(time_units[unit].interval, p.number(count, negative)));
    } while (!words.at_end());
    return parts.size() == 1 ? parts[0] : p.call("tuple", parts);
}

constexpr expr_id interval(parser& p) {
    if (p.tokens.current().kind == token_kind::string && p.tokens.current().value.contains(' '))
        return spelled_interval(p, p.tokens.take());
    const expr_id count = p.expression(precedence::sum);
    const int unit = find_time_unit(p.tokens.current().value);
    if (unit == none) p.tokens.expected("a unit of time, such as DAY");
    p.tokens.take();
    return unit == none ? no_expr : p.call(time_units[unit].interval, count);
}

/// 0 for `dateAdd` and its other names, 1 for `dateSub` and its, else `none`.
constexpr int shift_of(const token& word) {
    if (is(word, "dateAdd") || is(word, "date_add") || is(word, "timestampAdd") || is(word, "timestamp_add")) return 0;
    return is(word, "dateSub") || is(word, "date_sub") || is(word, "timestampSub") || is(word, "timestamp_sub") ? 1
                                                                                                                : none;
}

/// Takes `(unit` and the word after it, if they stand ahead.
constexpr int leading_unit(parser& p, const text& then) {
    const token first = p.tokens.peek();
    const int unit = first.kind == token_kind::word && is(p.tokens.peek(2), then) ? find_time_unit(first.value) : none;
    for (int i = 0; i < 3 && unit != none; ++i) p.tokens.skip();
    return unit;
}

constexpr expr_id extract(parser& p) {
    if (const int unit = leading_unit(p, "FROM"); unit != none)
        return closed(p, p.call(time_units[unit].extractor, p.expression()));
    if (!is(p.tokens.peek(2), "FROM")) return p.call("extract", bracketed(p));
    p.tokens.skip();
    const token field = p.tokens.take();
    p.tokens.skip();
    const expr_id time = closed(p, p.expression());
    if (is(field, "DOW")) return p.call("toDayOfWeek", time, p.graph.add_integer(2));
    for (const auto& [name, extractor] : other_time_fields)
        if (is(field, name)) return p.call(extractor, time);
    p.tokens.fail(field.position, "expected a unit of time, such as DAY, found `", field.value, '`');
    return no_expr;
}

/// `dateDiff(DAY, a, b)` too.
constexpr expr_id difference(parser& p) {
    const int unit = leading_unit(p, ",");
    if (unit == none) return p.call("dateDiff", bracketed(p));
    list<expr_id> operands = comma_separated(p);
    operands.insert(0, p.graph.add_string(time_units[unit].spelling));
    return closed(p, p.call("dateDiff", operands));
}

/// `dateAdd(DAY, n, x)` and `dateAdd(x, interval)`, where `x` may be called `day`.
constexpr expr_id shifted(parser& p, const text& name) {
    const text first = p.tokens.peek().value;
    const int unit = leading_unit(p, ",");
    if (unit == none) return p.call(name, bracketed(p));
    const list<expr_id> rest = comma_separated(p);
    if (rest.size() == 1) return closed(p, p.call(name, p.make(expr_kind::identifier, first), rest[0]));
    return closed(p, p.call(name, rest[1], p.call(time_units[unit].interval, rest[0])));
}

}  // namespace pushdown::detail::grammar
