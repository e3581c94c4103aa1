#pragma once

#include "pushdown/parse/infix_operators.hpp"
#include "pushdown/parse/syntax_builder.hpp"
#include "pushdown/parse/type_parser.hpp"

namespace pushdown::detail {

/// Prefix, infix and postfix operators, by precedence climbing. A dialect says in `primary` what stands between them.
class operator_parser : public syntax_builder {
public:
    using syntax_builder::syntax_builder;

    constexpr expr_id expression(precedence weakest = precedence::lambda) {
        const token_stream::level nested{tokens};
        const int start = tokens.position();
        expr_id left = prefixed(start);
        for (int found = operator_at(tokens.current()); found != none; found = operator_at(tokens.current())) {
            const infix_operator& infix = infix_operators[found];
            if (infix.binds < weakest) break;
            const expr_id longer =
                infix.function_name.empty() ? continued(left, weakest) : binary(left, infix, infix.function_name);
            if (longer == no_expr) break;
            left = spanned(longer, start);
        }
        return tokens.problem.failed ? no_expr : left;
    }

    constexpr virtual expr_id primary() = 0;

    /// The type keeps its written names, as the engine names the column by them.
    constexpr expr_id cast(expr_id value) {
        const int start = tokens.position();
        string_buffer usual;
        usual << type_parser{tokens}.parse();
        const text written = tokens.source_since(start);
        if (written == usual.str()) return call("CAST", value, graph.add_string(written));
        const bool is_word = is_plain_word(written);
        const expr_id whole = call("CAST", value, graph.add_string(is_word ? written : tokens.store.keep(usual)));
        return is_word ? whole : with_own_name(whole);
    }

    constexpr expr_id lambda(range_of<expr_id> names, expr_id body) {
        list<expr_id> parts;
        for (const expr_id id : names) {
            if (id == no_expr) return no_expr;
            if (!is_bare_name(id) && graph[id].kind != expr_kind::variable)
                tokens.fail(graph[id].span.begin, "only names can stand before `->`");
            parts.push(make(expr_kind::variable, graph[id].name));
        }
        parts.push(body);
        return add({.kind = expr_kind::lambda}, parts);
    }

    constexpr bool is_bare_name(expr_id id) const {
        return graph[id].kind == expr_kind::identifier && graph[id].operands.count == 0;
    }
    constexpr bool is_call_of(expr_id id, const text& name) const {
        return id != no_expr && graph[id].kind == expr_kind::call && graph[id].name == name;
    }

protected:
    constexpr ~operator_parser() = default;

private:
    static constexpr precedence above(precedence level) { return static_cast<precedence>(static_cast<int>(level) + 1); }

    constexpr expr_id prefixed(int start) {
        if (tokens.accept("NOT")) return spanned(call("not", expression(precedence::not_)), start);
        if (tokens.accept("+")) return expression(precedence::unary);
        if (!tokens.accept("-")) return postfixed(primary(), start);
        if (tokens.current().kind == token_kind::number) return postfixed(number(tokens.take(), true), start);
        if (tokens.accept("inf")) return postfixed(graph.add({.name = "-inf", .result = types::float64}), start);
        return spanned(call("negate", expression(precedence::unary)), start);
    }

    constexpr expr_id postfixed(expr_id value, int start) {
        for (spanned(value, start); tokens.current().kind == token_kind::symbol; spanned(value, start)) {
            if (tokens.accept("[")) {
                value = tokens.at("]") ? make(expr_kind::member, ":`Array(JSON)`", value)
                                       : call("arrayElement", value, expression());
                tokens.expect("]");
            } else if (tokens.at("::")) {
                // The engine casts a literal's spelling, so that `0.1::Decimal(38, 30)` loses no digit.
                if (is_spelled_out(value, start)) value = graph.add_string(tokens.source_since(start));
                tokens.take();
                value = cast(value);
            } else if (tokens.accept(".")) {
                value = member_of(value);
            } else {
                break;
            }
        }
        return value;
    }

    /// Whether the value is written with numbers, strings and brackets alone, and is not just a string.
    constexpr bool is_spelled_out(expr_id value, int start) const {
        if (value == no_expr ||
            (graph[value].kind != expr_kind::literal && !is_call_of(value, "array") && !is_call_of(value, "tuple")))
            return false;
        constexpr text punctuation[] = {"(", ")", "[", "]", ",", "-"};
        failure ignored;
        token_stream parts{tokens.source_since(start).view(), tokens.store, ignored};
        if (parts.current().kind == token_kind::string) return false;
        for (bool after_value = false; !parts.at_end(); parts.skip()) {
            const token& part = parts.current();
            if (is_name(part) || (part.kind == token_kind::symbol && !is_one_of(part.value, punctuation)) ||
                (after_value && is(part, "-")))
                return false;
            after_value = part.kind != token_kind::symbol || is(part, ")") || is(part, "]");
        }
        return true;
    }

    constexpr expr_id member_of(expr_id value) {
        if (tokens.current().kind == token_kind::number)
            return call("tupleElement", value, number(tokens.take(), false));
        if (tokens.current().kind == token_kind::string)
            return call("tupleElement", value, graph.add_string(tokens.take().value));
        if (tokens.at(":") || tokens.at("^")) {  // a JSON path's values of one type, or its objects
            string_buffer name;
            name << tokens.take().value;
            write_quoted(name, tokens.name("a name"), '`');
            return make(expr_kind::member, tokens.store.keep(name), value);
        }
        const text name = tokens.name("a field's name or number");
        if (value != no_expr && graph[value].kind == expr_kind::member) return make(expr_kind::member, name, value);
        return call("tupleElement", value, graph.add_string(name));
    }

    static constexpr int operator_at(const token& found) {
        return found.kind == token_kind::word || found.kind == token_kind::symbol ? infix_index.find(found.value)
                                                                                  : none;
    }

    /// `left` with the longer form that follows it, or `no_expr` if its first word turns out to start none.
    constexpr expr_id continued(expr_id left, precedence weakest) {
        if (tokens.accept("BETWEEN")) return between(left, false);
        if (tokens.accept("IS")) return is_test(left);
        if (tokens.at("NOT")) return negated(left, weakest);
        if (tokens.at("GLOBAL", "IN") || tokens.at("GLOBAL", "NOT")) {
            tokens.skip();
            const text name = tokens.accept("NOT") ? text{"globalNotIn"} : text{"globalIn"};
            tokens.expect("IN");
            return call(name, left, expression(precedence::concat));
        }
        if (tokens.accept("AT", "TIME")) {
            tokens.expect("ZONE");
            return call("toTimeZone", left, expression(precedence::unary));
        }
        if (tokens.accept("?")) {
            const expr_id then = expression(precedence::ternary);
            tokens.expect(":");
            return call("if", left, then, expression(precedence::ternary));
        }
        if (!tokens.accept("->")) return no_expr;
        const expr_id body = expression();
        return lambda(is_call_of(left, "tuple") ? graph.operands(left) : range_of<expr_id>{&left, 1}, body);
    }

    constexpr expr_id negated(expr_id left, precedence weakest) {
        if (weakest <= precedence::between && tokens.accept("NOT", "BETWEEN")) return between(left, true);
        const int found = operator_at(tokens.peek());
        if (found == none || infix_operators[found].negated_name.empty()) return no_expr;
        tokens.skip();
        return binary(left, infix_operators[found], infix_operators[found].negated_name);
    }

    constexpr expr_id binary(expr_id left, const infix_operator& infix, const text& name) {
        tokens.skip();
        if (infix.binds == precedence::comparison && at_quantifier()) return quantified(left, name);
        const bool chains = infix.binds <= precedence::and_ || infix.binds == precedence::concat;
        const expr_id right = expression(above(infix.binds));
        if (!infix.negated_name.empty() && tokens.at("ESCAPE") && tokens.peek().kind == token_kind::string &&
            tokens.accept("ESCAPE"))
            return call(name, left, right, primary());
        if (!chains || !tokens.at(infix.spelling)) return call(name, left, right);
        list<expr_id> operands;
        operands.push(left);
        operands.push(right);
        while (tokens.accept(infix.spelling)) operands.push(expression(above(infix.binds)));
        return call(name, operands);
    }

    constexpr bool at_quantifier() const {
        return (tokens.at("ANY") || tokens.at("ALL") || tokens.at("SOME")) && is(tokens.peek(), "(") &&
               (is(tokens.peek(2), "SELECT") || is(tokens.peek(2), "WITH"));
    }

    /// `x > ALL (query)` is `x > (SELECT max(*) FROM (query))` to the engine, and so on.
    constexpr expr_id quantified(expr_id left, const text& comparison) {
        const bool all = is(tokens.take(), "ALL");
        const expr_id values = primary();
        if (tokens.problem.failed) return no_expr;
        const bool equates = comparison == "equals" || comparison == "notEquals";
        const text name = !equates ? comparison : comparison == "equals" ? text{"in"} : text{"notIn"};
        if (equates && all == (comparison == "notEquals")) return call(name, left, values);
        const text summary = equates                                    ? text{"singleValueOrNull"}
                             : all == comparison.starts_with("greater") ? text{"max"}
                                                                        : text{"min"};
        const source_span span = graph[values].span;
        const named_column only{.value = spanned(call(summary, make(expr_kind::star, {})), span.begin)};
        const node_id source = graph.add(node{.kind = node_kind::subquery, .input = graph[values].node, .span = span});
        const node_id query = graph.add(node{.input = source, .columns = graph.add_columns({&only, 1}), .span = span});
        return call(name, left, subquery(query));
    }

    constexpr expr_id between(expr_id value, bool negated) {
        const expr_id low =
            call(negated ? text{"less"} : text{"greaterOrEquals"}, value, expression(precedence::comparison));
        tokens.expect("AND");
        const expr_id high =
            call(negated ? text{"greater"} : text{"lessOrEquals"}, value, expression(precedence::comparison));
        return call(negated ? text{"or"} : text{"and"}, low, high);
    }

    constexpr expr_id is_test(expr_id value) {
        const bool negated = tokens.accept("NOT");
        if (tokens.accept("NULL") || tokens.accept("UNKNOWN"))
            return call(negated ? text{"isNotNull"} : text{"isNull"}, value);
        if (tokens.accept("DISTINCT", "FROM"))
            return call(negated ? text{"isNotDistinctFrom"} : text{"isDistinctFrom"}, value,
                        expression(precedence::comparison));
        if (!tokens.at("TRUE") && !tokens.at("FALSE")) tokens.expected("NULL, TRUE, FALSE or DISTINCT FROM");
        return call(negated ? text{"isDistinctFrom"} : text{"isNotDistinctFrom"}, value, primary());
    }
};

}  // namespace pushdown::detail
