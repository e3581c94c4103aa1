#pragma once

#include "pushdown/parse/operator_parser.hpp"

namespace pushdown::detail {

struct time_unit {
    text name;
    text interval;   ///< The function behind `INTERVAL n unit`.
    text extractor;  ///< The function behind `EXTRACT(unit FROM x)`.
};

inline constexpr time_unit time_units[] = {{"nanosecond", "toIntervalNanosecond", "toNanosecond"},
                                           {"microsecond", "toIntervalMicrosecond", "toMicrosecond"},
                                           {"millisecond", "toIntervalMillisecond", "toMillisecond"},
                                           {"second", "toIntervalSecond", "toSecond"},
                                           {"minute", "toIntervalMinute", "toMinute"},
                                           {"hour", "toIntervalHour", "toHour"},
                                           {"day", "toIntervalDay", "toDayOfMonth"},
                                           {"week", "toIntervalWeek", "toISOWeek"},
                                           {"month", "toIntervalMonth", "toMonth"},
                                           {"quarter", "toIntervalQuarter", "toQuarter"},
                                           {"year", "toIntervalYear", "toYear"}};

/// The index of a unit, singular or plural, in `time_units`; or `none`.
constexpr int find_time_unit(const text& word) {
    const text singular = !word.empty() && to_lower(word[word.size - 1]) == 's' ? word.first(word.size - 1) : word;
    for (int i = 0; i < static_cast<int>(std::size(time_units)); ++i)
        if (equal_ignoring_case(time_units[i].name, singular)) return i;
    return none;
}

/// Literals, names, calls and the forms with keywords of their own. Subqueries are left to `query`.
class expression_parser : public operator_parser {
public:
    using operator_parser::operator_parser;

    /// An expression and its alias, if it has one. Only a SELECT list may leave out the AS.
    constexpr expr_id aliased(bool without_as = false) {
        const expr_id value = expression();
        const int position = tokens.position();
        const text name = alias(without_as);
        return name.empty() ? value : make(expr_kind::alias, name, position, value);
    }

    constexpr list<expr_id> comma_separated() {
        list<expr_id> items;
        do items.push(aliased());
        while (tokens.accept(",") && !tokens.at(")") && !tokens.at("]"));
        return items;
    }

    constexpr list<expr_id> bracketed(const text& open = "(", const text& close = ")") {
        tokens.expect(open);
        list<expr_id> items;
        if (!tokens.at(close)) items = comma_separated();
        tokens.expect(close);
        return items;
    }

    constexpr list<expr_id> bracketed_or_one() {
        if (tokens.at("(")) return bracketed();
        return {1, aliased()};
    }

protected:
    constexpr ~expression_parser() = default;
    constexpr virtual node_id query() = 0;
    /// What follows OVER, applied to `function`.
    constexpr virtual expr_id window(expr_id function) = 0;

    constexpr text alias(bool without_as) {
        if (tokens.accept("AS")) return tokens.name("an alias");
        const token& next = tokens.current();
        const bool bare = next.kind == token_kind::quoted_name ||
                          (next.kind == token_kind::word && !is_one_of(next.value, clause_words));
        return without_as && bare ? tokens.name("an alias") : text{};
    }

    constexpr bool at_query() const { return tokens.at("SELECT") || tokens.at("WITH"); }

    constexpr expr_id primary() override {
        const token& next = tokens.current();
        const int position = next.position;
        if (is_name(next)) return named();
        if (next.kind == token_kind::number) return number(tokens.take(), false);
        if (next.kind == token_kind::string) return graph.add_string(tokens.take().value, position);
        if (tokens.at("(")) return parenthesised();
        if (tokens.at("[")) return call("array", position, bracketed("[", "]"));
        if (tokens.at("{")) return braced();
        if (tokens.accept("*")) return star(none, position);
        tokens.expected("an expression");
        return none;
    }

private:
    constexpr expr_id parenthesised() {
        const int position = tokens.take().position;
        if (at_query()) return closed(subquery(query(), position));
        if (tokens.accept(")")) return call("tuple", position);
        list<expr_id> items;
        items.push(aliased());
        if (items[0] != none && graph[items[0]].kind == expr_kind::subquery && !tokens.at(")") && !tokens.at(","))
            return closed(subquery(set_operations(graph[items[0]].node), position));
        if (tokens.accept(")")) return items[0];
        tokens.expect(tokens.at(",") ? text{","} : text{")"});
        if (!tokens.at(")")) items.append(comma_separated());
        return closed(call("tuple", position, items));
    }

    /// The UNION, EXCEPT and INTERSECT that follow a query.
    constexpr virtual node_id set_operations(node_id first) = 0;

    constexpr expr_id closed(expr_id inside) {
        tokens.expect(")");
        return inside;
    }

    /// `{name:Type}`, or a map as settings take it.
    constexpr expr_id braced() {
        const int position = tokens.take().position;
        if (is_name(tokens.current())) {
            const text name = tokens.take().value;
            tokens.expect(":");
            const type declared = type_parser{tokens}.parse();
            tokens.expect("}");
            return graph.add({.kind = expr_kind::parameter,
                              .traits = has::parameter,
                              .name = name,
                              .result = declared,
                              .position = position});
        }
        list<expr_id> entries;
        while (!tokens.at_end() && !tokens.at("}")) {
            entries.push(expression());
            if (!tokens.at("}")) tokens.expect(entries.size() % 2 == 1 ? text{":"} : text{","});
        }
        tokens.expect("}");
        return call("map", position, entries);
    }

    constexpr expr_id named() {
        const token first = tokens.current();
        const text name = tokens.name("a name");
        if (first.kind == token_kind::word && !tokens.at(",") && !tokens.at("."))
            if (const expr_id special = keyword_form(first); special != none) return special;
        if (tokens.at("(")) return function_call(first);
        if (first.kind == token_kind::word)
            if (const expr_id constant = keyword_constant(first); constant != none) return constant;

        expr_id path = graph.add({.kind = expr_kind::identifier, .name = name, .position = first.position});
        while (tokens.at(".")) {
            if (tokens.accept(".", "*")) return star(path, first.position);
            if (!is_name(tokens.peek())) break;
            tokens.take();
            path = make(expr_kind::identifier, tokens.name("a name"), first.position, path);
        }
        return path;
    }

    constexpr expr_id keyword_constant(const token& word) {
        if (word.value.size > 6) return none;
        if (is(word, "NULL")) return graph.add({.result = types::null, .position = word.position});
        if (is(word, "TRUE") || is(word, "FALSE"))
            return graph.add(
                {.result = types::boolean, .integer = is(word, "TRUE") ? 1 : 0, .position = word.position});
        if (is(word, "inf") || is(word, "nan"))
            return graph.add({.name = is(word, "inf") ? text{"inf"} : text{"nan"},
                              .result = types::float64,
                              .position = word.position});
        if (is(word, "FROM") || is(word, "WHERE") || is(word, "SELECT") || is(word, "AND") || is(word, "OR"))
            tokens.fail(word.position, "expected an expression, found `", word.value, '`');
        return none;
    }

    /// The forms that begin with a word and are no plain call, or `none`.
    constexpr expr_id keyword_form(const token& word) {
        const token& next = tokens.current();
        if (next.kind == token_kind::string && (is(word, "DATE") || is(word, "TIMESTAMP")))
            return call(is(word, "DATE") ? text{"toDate"} : text{"toDateTime"}, word.position, primary());
        if (is(word, "CASE")) return case_of(word.position);
        if (is(word, "INTERVAL") && starts_interval()) return interval(word.position);
        if (!tokens.at("(")) return none;
        if (is(word, "CAST")) return cast_call(word.position);
        if (is(word, "TRIM")) return trim(word.position);
        const bool takes_unit = is(word, "EXTRACT") || is(word, "dateDiff") || is(word, "date_diff") ||
                                is(word, "timestampDiff") || is(word, "timestamp_diff") || shift_of(word) != none;
        return takes_unit ? call_with_unit(word) : none;
    }

    constexpr bool starts_interval() const {
        const token& next = tokens.current();
        if (next.kind == token_kind::word)
            return !is_one_of(next.value, clause_words) && !is(next, "DESC") && !is(next, "ASC");
        return next.kind != token_kind::end &&
               (next.kind != token_kind::symbol || is(next, "(") || is(next, "-") || is(next, "{"));
    }

    constexpr expr_id case_of(int position) {
        list<expr_id> parts;
        const bool has_subject = !tokens.at("WHEN");
        if (has_subject) parts.push(expression());
        do {
            tokens.expect("WHEN");
            parts.push(expression());
            tokens.expect("THEN");
            parts.push(expression());
        } while (tokens.at("WHEN"));
        parts.push(tokens.accept("ELSE") ? expression() : graph.add({.result = types::null}));
        tokens.expect("END");
        return call(has_subject ? text{"caseWithExpression"} : text{"multiIf"}, position, parts);
    }

    constexpr expr_id interval(int position) {
        const token first = tokens.current();
        if (const int space = first.value.find(' '); first.kind == token_kind::string && space < first.value.size) {
            tokens.take();  // INTERVAL '2 days'
            const int unit = find_time_unit(first.value.from(space + 1));
            const bool negative = first.value[0] == '-';
            const auto count = integer_value(first.value.first(space).from(negative ? 1 : 0));
            if (unit != none && count)
                return call(time_units[unit].interval, position, graph.add_integer(negative ? -*count : *count));
            tokens.fail(first.position, "expected one number and one unit of time in this interval");
            return none;
        }
        const expr_id count = expression(precedence::sum);
        const int unit = find_time_unit(tokens.current().value);
        if (unit == none) tokens.expected("a unit of time, such as DAY");
        tokens.take();
        return unit == none ? none : call(time_units[unit].interval, position, count);
    }

    constexpr expr_id cast_call(int position) {
        tokens.expect("(");
        expr_id value = expression();
        if (tokens.at("AS") && (is(tokens.peek(2), "AS") || is(tokens.peek(2), ",")))
            value = make(expr_kind::alias, alias(false), position, value);
        if (tokens.accept("AS")) return closed(cast(value, position));
        tokens.expect(",");
        return closed(call("CAST", position, value, expression()));
    }

    constexpr expr_id trim(int position) {
        const token side = tokens.peek();
        if (!is(side, "BOTH") && !is(side, "LEADING") && !is(side, "TRAILING")) return none;
        tokens.take();
        tokens.take();
        const expr_id characters = expression();
        tokens.expect("FROM");
        const text name = is(side, "BOTH")      ? text{"trimBoth"}
                          : is(side, "LEADING") ? text{"trimLeft"}
                                                : text{"trimRight"};
        return closed(call(name, position, expression(), characters));
    }

    /// 0 for `dateAdd` and its other names, 1 for `dateSub` and its, else `none`.
    static constexpr int shift_of(const token& word) {
        if (is(word, "dateAdd") || is(word, "date_add") || is(word, "timestampAdd") || is(word, "timestamp_add"))
            return 0;
        return is(word, "dateSub") || is(word, "date_sub") || is(word, "timestampSub") || is(word, "timestamp_sub")
                   ? 1
                   : none;
    }

    /// `EXTRACT(DAY FROM x)`, `dateDiff(DAY, a, b)`, `dateAdd(DAY, n, x)` and `dateAdd(x, interval)`.
    constexpr expr_id call_with_unit(const token& word) {
        const int position = word.position;
        const int shift = shift_of(word);
        const text shifter = shift == 0 ? text{"plus"} : text{"minus"};
        const token first = tokens.peek();
        const bool extracts = is(word, "EXTRACT");
        const bool unit_first = is(tokens.peek(2), extracts ? text{"FROM"} : text{","}) &&
                                (first.kind == token_kind::word || shift != none);
        const int unit = unit_first ? find_time_unit(first.value) : none;
        if (unit == none) return shift == none ? none : call(shifter, position, bracketed());
        for (int i = 0; i < 3; ++i) tokens.take();
        list<expr_id> rest = comma_separated();
        if (extracts) return closed(call(time_units[unit].extractor, position, rest));
        if (shift == none) {
            rest.insert(0, graph.add_string(time_units[unit].name));
            return closed(call("dateDiff", position, rest));
        }
        if (rest.size() == 1)
            return closed(call(shifter, position, make(expr_kind::identifier, first.value, position), rest[0]));
        return closed(call(shifter, position, rest[1], call(time_units[unit].interval, position, rest[0])));
    }

    constexpr expr_id function_call(const token& word) {
        expr head{.kind = expr_kind::call, .name = word.value, .position = word.position};
        list<expr_id> operands;
        arguments(head, operands);
        if (tokens.at("(")) {
            head.index = operands.size();
            arguments(head, operands);
        }
        if (tokens.accept("IGNORE", "NULLS")) {
        } else if (tokens.accept("RESPECT", "NULLS")) {
            head.name = joined(head.name, "_respect_nulls");
        }
        if (tokens.accept("FILTER", "(")) {
            tokens.expect("WHERE");
            operands.push(closed(expression()));
            head.name = joined(head.name, "If");
        }
        const expr_id whole = add(head, operands);
        if (is(word, "COLUMNS")) return star(whole, word.position);
        return tokens.accept("OVER") ? window(whole) : whole;
    }

    constexpr void arguments(expr& head, list<expr_id>& out) {
        tokens.expect("(");
        if (tokens.accept("DISTINCT"))
            head.name = joined(equal_ignoring_case(head.name, "count") ? text{"count"} : head.name, "Distinct");
        if (equal_ignoring_case(head.name, "count") && tokens.at("*", ")")) tokens.take();
        if (at_query()) {
            out.push(subquery(query(), head.position));
        } else if (!tokens.at(")")) {
            out.append(comma_separated());
            while (tokens.accept("FROM") || tokens.accept("FOR")) out.push(expression());  // SUBSTRING(s FROM 1 FOR 2)
        }
        tokens.expect(")");
    }

    /// `scope` is the qualifier before `.*`, or the call of COLUMNS, or `none`.
    constexpr expr_id star(expr_id scope, int position) {
        list<expr_id> parts;
        if (scope != none) parts.push(scope);
        while (tokens.at("REPLACE") || tokens.at("APPLY") || (tokens.at("EXCEPT") && !starts_branch())) {
            const token word = tokens.take();
            tokens.accept("STRICT");
            const list<expr_id> items = bracketed_or_one();
            const text name = is(word, "EXCEPT")    ? text{"EXCEPT"}
                              : is(word, "REPLACE") ? text{"REPLACE"}
                                                    : text{"APPLY"};
            parts.push(add({.kind = expr_kind::modifier, .name = name, .position = word.position}, items));
        }
        return add({.kind = expr_kind::star, .position = position}, parts);
    }

    constexpr bool starts_branch() const { return is(tokens.peek(), "SELECT") || is(tokens.peek(2), "SELECT"); }
};

}  // namespace pushdown::detail
