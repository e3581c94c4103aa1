#pragma once

#include <cstdint>

#include "pushdown/parse/syntax_builder.hpp"
#include "pushdown/parse/type_parser.hpp"

namespace pushdown::detail {

enum class precedence : std::uint8_t {
    lambda,
    ternary,
    or_,
    and_,
    not_,
    is,
    between,
    comparison,
    concat,
    sum,
    product,
    unary
};

struct infix_operator {
    text spelling;
    text function_name;
    precedence binds;
    text negated_name;  ///< After NOT.
};

inline constexpr infix_operator infix_operators[] = {{"AND", "and", precedence::and_},
                                                     {"OR", "or", precedence::or_},
                                                     {"=", "equals", precedence::comparison},
                                                     {"==", "equals", precedence::comparison},
                                                     {"!=", "notEquals", precedence::comparison},
                                                     {"<>", "notEquals", precedence::comparison},
                                                     {"<", "less", precedence::comparison},
                                                     {"<=", "lessOrEquals", precedence::comparison},
                                                     {">", "greater", precedence::comparison},
                                                     {">=", "greaterOrEquals", precedence::comparison},
                                                     {"<=>", "isNotDistinctFrom", precedence::comparison},
                                                     {"IN", "in", precedence::comparison, "notIn"},
                                                     {"LIKE", "like", precedence::comparison, "notLike"},
                                                     {"ILIKE", "ilike", precedence::comparison, "notILike"},
                                                     {"REGEXP", "match", precedence::comparison},
                                                     {"||", "concat", precedence::concat},
                                                     {"+", "plus", precedence::sum},
                                                     {"-", "minus", precedence::sum},
                                                     {"*", "multiply", precedence::product},
                                                     {"/", "divide", precedence::product},
                                                     {"%", "modulo", precedence::product},
                                                     {"MOD", "modulo", precedence::product},
                                                     {"DIV", "intDiv", precedence::product}};

/// Prefix, infix and postfix operators, by precedence climbing. What stands between them is left to `primary`.
class operator_parser : public syntax_builder {
public:
    using syntax_builder::syntax_builder;

    constexpr expr_id expression(precedence weakest = precedence::lambda) {
        const token_stream::level nested{tokens};
        expr_id left = prefixed();
        while (!tokens.at_end() && !tokens.at(",") && !tokens.at(")")) {
            const expr_id longer = continued(left, weakest);
            if (longer == none) break;
            left = longer;
        }
        return tokens.problem.failed ? none : left;
    }

protected:
    constexpr ~operator_parser() = default;
    constexpr virtual expr_id primary() = 0;

    constexpr expr_id cast(expr_id value, int position) {
        const type target = type_parser{tokens}.parse();
        return call("CAST", position, value, graph.add_string(joined(target)));
    }

private:
    static constexpr precedence above(precedence level) { return static_cast<precedence>(static_cast<int>(level) + 1); }

    constexpr expr_id prefixed() {
        const int position = tokens.position();
        if (tokens.accept("NOT")) return call("not", position, expression(precedence::not_));
        if (tokens.accept("+")) return expression(precedence::unary);
        if (!tokens.accept("-")) return postfixed(primary(), position);
        if (tokens.current().kind == token_kind::number) return postfixed(number(tokens.take(), true), position);
        return call("negate", position, expression(precedence::unary));
    }

    constexpr expr_id postfixed(expr_id value, int start) {
        while (tokens.current().kind == token_kind::symbol) {
            const int position = tokens.position();
            if (tokens.accept("[")) {
                value = call("arrayElement", position, value, expression());
                tokens.expect("]");
            } else if (tokens.at("::")) {
                // The engine casts a literal's spelling, so that `0.1::Decimal(38, 30)` loses no digit.
                if (is_spelled_out(value) && !graph[value].is_string_literal())
                    value = graph.add_string(tokens.source_since(start));
                tokens.take();
                value = cast(value, position);
            } else if (tokens.accept(".")) {
                value = member_of(value, position);
            } else {
                break;
            }
        }
        return value;
    }

    constexpr bool is_spelled_out(expr_id id) const {
        if (id == none) return false;
        const expr& e = graph[id];
        if (e.kind == expr_kind::literal) return e.result != types::null && e.result != types::boolean;
        bool all = e.kind == expr_kind::call && e.name == "array";
        for (const expr_id item : graph.operands(id)) all = all && is_spelled_out(item);
        return all;
    }

    constexpr expr_id member_of(expr_id value, int position) {
        if (tokens.current().kind == token_kind::number)
            return call("tupleElement", position, value, number(tokens.take(), false));
        if (tokens.current().kind == token_kind::string)
            return call("tupleElement", position, value, graph.add_string(tokens.take().value));
        if (tokens.accept(":"))  // a JSON path's values of one type
            return make(expr_kind::member, joined(':', type_parser{tokens}.parse()), position, value);
        return make(expr_kind::member, tokens.name("a field's name or number"), position, value);
    }

    /// `left` with the operator that follows it, or `none` if there is none that binds strongly enough.
    constexpr expr_id continued(expr_id left, precedence weakest) {
        const int position = tokens.position();
        if (const infix_operator* infix = operator_at(tokens.current()); infix != end_of_operators)
            return infix->binds < weakest ? none : binary(left, *infix, infix->function_name);
        if (weakest <= precedence::comparison && (tokens.at("GLOBAL", "IN") || tokens.at("GLOBAL", "NOT"))) {
            tokens.take();
            const bool negated = tokens.accept("NOT");
            tokens.expect("IN");
            return call(negated ? text{"globalNotIn"} : text{"globalIn"}, position, left,
                        expression(precedence::concat));
        }
        if (weakest <= precedence::between && tokens.accept("BETWEEN")) return between(left, position, false);
        if (weakest <= precedence::between && tokens.accept("NOT", "BETWEEN")) return between(left, position, true);
        if (weakest <= precedence::comparison && tokens.at("NOT")) {
            const infix_operator* infix = operator_at(tokens.peek());
            if (infix == end_of_operators || infix->negated_name.empty()) return none;
            tokens.take();
            return binary(left, *infix, infix->negated_name);
        }
        if (weakest <= precedence::is && tokens.accept("IS")) return is_test(left, position);
        if (weakest <= precedence::ternary && tokens.accept("?")) {
            const expr_id then = expression(precedence::ternary);
            tokens.expect(":");
            return call("if", position, left, then, expression(precedence::ternary));
        }
        if (weakest == precedence::lambda && tokens.accept("->")) return lambda(left, position);
        return none;
    }

    static constexpr const infix_operator* end_of_operators = std::end(infix_operators);

    static constexpr const infix_operator* operator_at(const token& found) {
        const unsigned hash = found.value.hash;
        const infix_operator* infix = infix_operators;
        while (infix != end_of_operators && (infix->spelling.hash != hash || !is(found, infix->spelling))) ++infix;
        return infix;
    }

    constexpr expr_id binary(expr_id left, const infix_operator& infix, const text& name) {
        const int position = tokens.take().position;
        const bool chains = infix.binds <= precedence::and_ || infix.binds == precedence::concat;
        list<expr_id> operands;
        operands.push(left);
        do operands.push(expression(above(infix.binds)));
        while (chains && tokens.accept(infix.spelling));
        return call(name, position, operands);
    }

    constexpr expr_id between(expr_id value, int position, bool negated) {
        const expr_id low =
            call(negated ? text{"less"} : text{"greaterOrEquals"}, position, value, expression(precedence::comparison));
        tokens.expect("AND");
        const expr_id high =
            call(negated ? text{"greater"} : text{"lessOrEquals"}, position, value, expression(precedence::comparison));
        return call(negated ? text{"or"} : text{"and"}, position, low, high);
    }

    constexpr expr_id is_test(expr_id value, int position) {
        const bool negated = tokens.accept("NOT");
        if (tokens.accept("NULL") || tokens.accept("UNKNOWN"))
            return call(negated ? text{"isNotNull"} : text{"isNull"}, position, value);
        if (tokens.accept("DISTINCT", "FROM"))
            return call(negated ? text{"isNotDistinctFrom"} : text{"isDistinctFrom"}, position, value,
                        expression(precedence::comparison));
        if (!tokens.at("TRUE") && !tokens.at("FALSE")) tokens.expected("NULL, TRUE, FALSE or DISTINCT FROM");
        return call(negated ? text{"isDistinctFrom"} : text{"isNotDistinctFrom"}, position, value, primary());
    }

    constexpr expr_id lambda(expr_id variables, int position) {
        if (variables == none) return none;
        const bool several = graph[variables].kind == expr_kind::call && graph[variables].name == "tuple";
        list<expr_id> parts;
        for (const expr_id id : several ? graph.operands(variables) : range_of<expr_id>{&variables, 1}) {
            if (graph[id].kind != expr_kind::identifier || graph[id].operands.count > 0)
                tokens.fail(position, "only names can stand before `->`");
            parts.push(make(expr_kind::variable, graph[id].name, position));
        }
        parts.push(expression());
        return add({.kind = expr_kind::lambda, .position = position}, parts);
    }
};

}  // namespace pushdown::detail
