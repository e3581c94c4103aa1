#pragma once

#include "pushdown/functions/patterns.hpp"
#include "pushdown/parse/operator_parser.hpp"
#include "pushdown/parse/time_units.hpp"

namespace pushdown::detail {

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
        if (!without_as) return {};
        const token& next = tokens.current();
        const bool bare =
            next.kind == token_kind::quoted_name ||
            (next.kind == token_kind::word && !clause_words.contains(next.value) &&
             (!is(next, "COMMENT") || tokens.peek().kind != token_kind::string) && !tokens.at("PARALLEL", "WITH"));
        return bare ? tokens.name("an alias") : text{};
    }

    /// DISTINCT or ALL before an expression; a column may be called `all`.
    constexpr bool at_modifier(const text& word) const {
        if (!tokens.at(word)) return false;
        const token next = tokens.peek();
        return next.kind != token_kind::symbol || is(next, "(") || is(next, "[") || is(next, "{") || word == "DISTINCT";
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
        if (tokens.accept("*")) return star(no_expr, position);
        tokens.expected("an expression");
        return no_expr;
    }

private:
    constexpr expr_id parenthesised() {
        const int position = tokens.take().position;
        if (at_query()) return closed(subquery(query(), position));
        if (tokens.accept(")")) return call("tuple", position);
        list<expr_id> items;
        items.push(aliased());
        if (items[0] != no_expr && graph[items[0]].kind == expr_kind::subquery && !tokens.at(")") && !tokens.at(","))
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
            // An Identifier names a column that is not known, so it is no constant.
            const bool names_column = declared.base == "Identifier";
            as_written_only = as_written_only || names_column;
            return graph.add({.kind = expr_kind::parameter,
                              .traits = has::parameter | (names_column ? has::unknown_function | has::randomness : 0),
                              .name = name,
                              .result = names_column ? type{} : declared,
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
        tokens.name("a name");
        const bool is_special = first.kind == token_kind::word && special_words.contains(first.value);
        if (is_special && !tokens.at(",") && !tokens.at("."))
            if (const expr_id form = keyword_form(first); form != no_expr) return form;
        if (tokens.at("(") && is(first, "FROM")) tokens.fail(first.position, "expected an expression, found `FROM`");
        if (tokens.at("(")) return function_call(first);
        if (is_special && !tokens.at("."))
            if (const expr_id constant = keyword_constant(first); constant != no_expr) return constant;

        expr_id path = graph.add({.kind = expr_kind::identifier, .name = first.value, .position = first.position});
        while (tokens.at(".")) {
            if (tokens.accept(".", "*")) return star(path, first.position);
            if (!is_name(tokens.peek())) break;
            tokens.skip();
            if (tokens.at("COLUMNS", "(")) return star(path, tokens.take().position, true);
            path = make(expr_kind::identifier, tokens.name("a name"), first.position, path);
        }
        return path;
    }

    constexpr expr_id keyword_constant(const token& word) {
        if (is(word, "NULL")) return graph.add({.result = types::null, .position = word.position});
        if (is(word, "TRUE") || is(word, "FALSE"))
            return graph.add(
                {.result = types::boolean, .integer = is(word, "TRUE") ? 1 : 0, .position = word.position});
        if (is(word, "inf") || is(word, "infinity") || is(word, "nan"))
            return graph.add({.name = is(word, "nan") ? text{"nan"} : text{"inf"},
                              .result = types::float64,
                              .position = word.position});
        if (is(word, "WHERE") || is(word, "SELECT") || is(word, "AND") || is(word, "OR"))
            tokens.fail(word.position, "expected an expression, found `", word.value, '`');
        return no_expr;
    }

    /// The forms that begin with a word and are no plain call, or `no_expr`.
    constexpr expr_id keyword_form(const token& word) {
        const token& next = tokens.current();
        if (next.kind == token_kind::string && (is(word, "DATE") || is(word, "TIMESTAMP")))
            return call(is(word, "DATE") ? text{"toDate"} : text{"toDateTime"}, word.position, primary());
        if (is(word, "CASE")) return case_of(word.position);
        if (is(word, "INTERVAL") && starts_interval()) return interval(word.position);
        if (!tokens.at("(")) return no_expr;
        if (is(word, "COLUMNS")) return star(no_expr, word.position, true);
        if (is(word, "CAST")) return cast_call(word.position);
        if (is(word, "TRIM")) return trim(word.position);
        if (is(word, "POSITION")) return position_call(word.position);
        if (const int shift = shift_of(word); shift != none)
            return shifted(shift == 0 ? text{"plus"} : text{"minus"}, word.position);
        if (is(word, "EXTRACT")) return extract(word.position);
        if (is(word, "dateDiff") || is(word, "date_diff") || is(word, "timestampDiff") || is(word, "timestamp_diff"))
            return difference(word.position);
        // The engine reads these by rules of their own, and so always spells them alike.
        constexpr text respelled[][2] = {{"LTRIM", "trimLeft"},
                                         {"RTRIM", "trimRight"},
                                         {"SUBSTRING", "substring"},
                                         {"OVERLAY", "overlay"},
                                         {"GROUPING", "grouping"}};
        for (const auto& [written, usual] : respelled)
            if (is(word, written)) return function_call({word.kind, usual, word.position});
        return no_expr;
    }

    /// A column may be called `interval`.
    constexpr bool starts_interval() const {
        const token& next = tokens.current();
        if (next.kind == token_kind::word)
            return !clause_words.contains(next.value) && !is(next, "DESC") && !is(next, "ASC") && !is(next, "THEN") &&
                   !is(next, "ELSE") && !is(next, "END") && !is(next, "WHEN") &&
                   (find_time_unit(next.value) == none || tokens.peek().kind == token_kind::symbol ||
                    find_time_unit(tokens.peek().value) != none);
        if (is(next, "-")) return is(tokens.peek(), "(") || find_time_unit(tokens.peek(2).value) != none;
        return next.kind != token_kind::end && (next.kind != token_kind::symbol || is(next, "(") || is(next, "{"));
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
        if (tokens.current().kind == token_kind::string && tokens.current().value.contains(' '))
            return spelled_interval(tokens.take());
        const expr_id count = expression(precedence::sum);
        const int unit = find_time_unit(tokens.current().value);
        if (unit == none) tokens.expected("a unit of time, such as DAY");
        tokens.take();
        return unit == none ? no_expr : call(time_units[unit].interval, position, count);
    }

    /// `'2 days'`, or `'1 day 2 hours'`, which is a tuple of intervals.
    constexpr expr_id spelled_interval(const token& spelled) {
        failure ignored;
        token_stream words{spelled.value.view(), tokens.store, ignored};
        list<expr_id> parts;
        do {
            const bool negative = words.accept("-");
            const token count = words.take();
            const int unit = find_time_unit(words.take().value);
            if (count.kind != token_kind::number || unit == none) {
                tokens.fail(spelled.position, "expected numbers and units of time in this interval");
                return no_expr;
            }
            parts.push(call(time_units[unit].interval, spelled.position,
                            number({count.kind, count.value, spelled.position}, negative)));
        } while (!words.at_end());
        return parts.size() == 1 ? parts[0] : call("tuple", spelled.position, parts);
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
        if (!is(side, "BOTH") && !is(side, "LEADING") && !is(side, "TRAILING"))
            return call("trimBoth", position, bracketed());
        tokens.take();
        tokens.take();
        const expr_id characters = expression();
        tokens.expect("FROM");
        const text name = is(side, "BOTH")      ? text{"trimBoth"}
                          : is(side, "LEADING") ? text{"trimLeft"}
                                                : text{"trimRight"};
        return closed(call(name, position, expression(), characters));
    }

    /// `position(needle IN haystack)` too.
    constexpr expr_id position_call(int position) {
        const list<expr_id> given = bracketed();
        if (given.size() != 1 || !is_call_of(given[0], "in") || graph[given[0]].operands.count != 2)
            return call("position", position, given);
        return call("position", position, graph.operand(given[0], 1), graph.operand(given[0], 0));
    }

    /// 0 for `dateAdd` and its other names, 1 for `dateSub` and its, else `none`.
    static constexpr int shift_of(const token& word) {
        if (is(word, "dateAdd") || is(word, "date_add") || is(word, "timestampAdd") || is(word, "timestamp_add"))
            return 0;
        return is(word, "dateSub") || is(word, "date_sub") || is(word, "timestampSub") || is(word, "timestamp_sub")
                   ? 1
                   : none;
    }

    /// Takes `(unit` and the word after it, if they stand ahead.
    constexpr int leading_unit(const text& then) {
        const token first = tokens.peek();
        const int unit =
            first.kind == token_kind::word && is(tokens.peek(2), then) ? find_time_unit(first.value) : none;
        for (int i = 0; i < 3 && unit != none; ++i) tokens.skip();
        return unit;
    }

    constexpr expr_id extract(int position) {
        if (const int unit = leading_unit("FROM"); unit != none)
            return closed(call(time_units[unit].extractor, position, expression()));
        if (!is(tokens.peek(2), "FROM")) return call("extract", position, bracketed());
        tokens.skip();
        const token field = tokens.take();
        tokens.skip();
        const expr_id time = closed(expression());
        if (is(field, "DOW")) return call("toDayOfWeek", position, time, graph.add_integer(2));
        for (const auto& [name, extractor] : other_time_fields)
            if (is(field, name)) return call(extractor, position, time);
        tokens.fail(field.position, "expected a unit of time, such as DAY, found `", field.value, '`');
        return no_expr;
    }

    /// `dateDiff(DAY, a, b)` too.
    constexpr expr_id difference(int position) {
        const int unit = leading_unit(",");
        if (unit == none) return call("dateDiff", position, bracketed());
        list<expr_id> operands = comma_separated();
        operands.insert(0, graph.add_string(time_units[unit].spelling));
        return closed(call("dateDiff", position, operands));
    }

    /// `dateAdd(DAY, n, x)` and `dateAdd(x, interval)`, where `x` may be called `day`.
    constexpr expr_id shifted(const text& name, int position) {
        const text first = tokens.peek().value;
        const int unit = leading_unit(",");
        if (unit == none) return call(name, position, bracketed());
        const list<expr_id> rest = comma_separated();
        if (rest.size() == 1)
            return closed(call(name, position, make(expr_kind::identifier, first, position), rest[0]));
        return closed(call(name, position, rest[1], call(time_units[unit].interval, position, rest[0])));
    }

    constexpr expr_id function_call(const token& word) {
        expr head{.kind = expr_kind::call, .name = word.value, .position = word.position};
        list<expr_id> operands;
        arguments(head, operands);
        if (tokens.at("(")) {
            head.index = operands.size();
            arguments(head, operands);
        }
        if (!tokens.accept("IGNORE", "NULLS") && tokens.accept("RESPECT", "NULLS")) {
            head.name = joined(head.name, "_respect_nulls");
            head.traits = has::own_name;
        }
        if (tokens.accept("FILTER", "(")) {
            tokens.expect("WHERE");
            operands.push(closed(expression()));
            head.name = joined(head.name, "If");
        }
        if (head.name == "lambda" && operands.size() == 2 && is_call_of(operands[0], "tuple"))
            return lambda(graph.operands(operands[0]), operands[1], word.position);
        const expr_id whole = add(head, operands);
        return tokens.accept("OVER") ? window(whole) : whole;
    }

    constexpr void arguments(expr& head, list<expr_id>& out) {
        tokens.expect("(");
        if (at_modifier("DISTINCT") && tokens.accept("DISTINCT"))
            head.name = joined(head.name, "Distinct");
        else if (at_modifier("ALL"))
            tokens.skip();
        if (equal_ignoring_case(head.name, "count") && tokens.at("*", ")")) tokens.skip();
        if (at_query()) {
            out.push(subquery(query(), head.position));
        } else if (!tokens.at(")")) {
            out.append(comma_separated());
            // SUBSTRING(s FROM 1 FOR 2)
            while (tokens.accept("PLACING") || tokens.accept("FROM") || tokens.accept("FOR")) out.push(expression());
            gather_lambda_variables(out);
        }
        tokens.expect(")");
    }

    /// In `arrayMap(x, y -> x + y, a, b)`, `x` is the lambda's too.
    constexpr void gather_lambda_variables(list<expr_id>& items) {
        if (tokens.problem.failed) return;
        int count = 0;
        while (count < items.size() && is_bare_name(items[count])) ++count;
        if (count == 0 || count == items.size() || graph[items[count]].kind != expr_kind::lambda ||
            graph[items[count]].operands.count != 2)
            return;
        const expr_id last = items[count];
        items[count] = graph.operand(last, 0);
        list<expr_id> gathered{1, lambda({items.begin(), count + 1}, graph.operand(last, 1), graph[last].position)};
        gathered.append({items.begin() + count + 1, items.size() - count - 1});
        items = std::move(gathered);
    }

    /// What follows `*`, or with `chooses` the word COLUMNS. `qualifier` may be `no_expr`.
    constexpr expr_id star(expr_id qualifier, int position, bool chooses = false) {
        list<expr_id> parts;
        if (qualifier != no_expr) parts.push(qualifier);
        if (chooses)
            parts.push(call("COLUMNS", position, bracketed()));
        else if (tokens.at("LIKE") || tokens.at("ILIKE"))
            parts.push(call("COLUMNS", position, like_as_regex()));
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

    /// The regular expression for the `LIKE 'pattern'` ahead.
    constexpr expr_id like_as_regex() {
        const bool any_case = is(tokens.take(), "ILIKE");
        if (tokens.current().kind != token_kind::string) tokens.expected("a pattern in quotes");
        const token pattern = tokens.take();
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
        return graph.add_string(tokens.store.keep(regex << '$'), pattern.position);
    }

    constexpr bool starts_branch() const { return is(tokens.peek(), "SELECT") || is(tokens.peek(2), "SELECT"); }
};

}  // namespace pushdown::detail
