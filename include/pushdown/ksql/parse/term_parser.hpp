#pragma once

#include "pushdown/ksql/model/statement.hpp"
#include "pushdown/parse/operator_parser.hpp"

namespace pushdown::ksql::detail {

/// ksqlDB's names, types and operands. The operators between them are the core's.
class term_parser : public operator_parser {
public:
    constexpr term_parser(token_stream& source, script& into) : operator_parser{source, into.graph}, result{into} {}

protected:
    constexpr ~term_parser() = default;

    static constexpr bool is_free_name(const token& found) {
        return found.kind == token_kind::quoted_name || (found.kind == token_kind::word && !is_reserved(found.value));
    }

    constexpr void refuse(refusal why, int position, const auto&... parts) {
        result.refuse(why, position, parts...);
        tokens.take();
    }
    constexpr void leave_out(int position, const auto&... what) {
        result.leave_out(position, what...);
        tokens.take();
    }

    /// Takes a name. A bare one is folded to upper case.
    constexpr text name(const text& what) {
        const token found = tokens.current();
        if (found.kind != token_kind::word) return tokens.name(what);
        const text upper = folded(found.value);
        if (is_reserved(upper)) tokens.expected(what, " (a reserved word is one only between backquotes)");
        if (!is_folded_word(upper)) {
            if (upper.contains('$')) leave_out(found.position, "a variable");
            tokens.expected(what, " (this one needs backquotes)");
        }
        tokens.take();
        return upper;
    }

    constexpr text folded(const text& word) {
        if (!has_lower_case(word)) return word;
        string_buffer upper;
        for (const char c : word) upper << upper_case(c);
        return tokens.store.keep(upper);
    }

    constexpr type data_type() {
        const token_stream::level nested{tokens};
        type read = types::unknown;
        if (tokens.accept("ARRAY", "<")) {
            read = data_type().array();
            tokens.expect(">");
        } else {
            read = scalar_type();
        }
        return tokens.accept("ARRAY") ? read.array() : read;
    }

    constexpr expr_id primary() override {
        const expr_id value = operand();
        if (tokens.at(",") || tokens.at("AS")) return value;
        constexpr text clickhouse_only[] = {"==", "<=>", "::", "?", ".", "MOD", "DIV"};
        for (const text& word : clickhouse_only)
            if (tokens.at(word)) tokens.fail(tokens.position(), "ksqlDB has no `", word, "` operator");
        if (tokens.at("->")) leave_out(tokens.position(), "a STRUCT's field");
        if (tokens.at("AT", "TIME")) leave_out(tokens.position(), "AT TIME ZONE");
        if (tokens.at("ESCAPE") && tokens.peek().kind == token_kind::string) leave_out(tokens.position(), "ESCAPE");
        return value;
    }

    constexpr list<expr_id> comma_separated(precedence weakest = precedence::or_) {
        list<expr_id> items;
        do items.push(expression(weakest));
        while (tokens.accept(","));
        return items;
    }

    script& result;

private:
    constexpr type scalar_type() {
        const token word = tokens.current();
        constexpr text others[] = {"DECIMAL", "TIMESTAMP", "DATE", "TIME", "BYTES", "MAP", "STRUCT"};
        if (is_one_of(word.value, others)) leave_out(word.position, "the type ", folded(word.value));
        for (const named_type& scalar : scalar_types) {
            if (is_null(scalar.is) || !tokens.accept(scalar.name)) continue;
            if (tokens.accept("(")) {  // as in VARCHAR(STRING): allowed, and without meaning
                if (tokens.current().kind != token_kind::number && !tokens.at("STRING")) tokens.expected("a length");
                tokens.take();
                tokens.expect(")");
            }
            return scalar.is;
        }
        tokens.expected("a type: BOOLEAN, INT, BIGINT, DOUBLE, STRING or ARRAY<...>");
        return types::unknown;
    }

    constexpr expr_id operand() {
        const token first = tokens.current();
        const int position = first.position;
        if (first.kind == token_kind::number) return decimal_number();
        if (first.kind == token_kind::string) return graph.add_string(tokens.take().value);
        if (tokens.accept("(")) {
            const list<expr_id> items = comma_separated();
            tokens.expect(")");
            return items.size() == 1 ? items[0] : add({.kind = expr_kind::list}, items);
        }
        if (tokens.accept("NULL")) return graph.add({.result = types::null});
        if (tokens.accept("TRUE") || tokens.accept("FALSE"))
            return graph.add({.result = types::boolean, .integer = is(first, "TRUE") ? 1 : 0});
        if (tokens.accept("CASE")) return case_of(position);
        if (tokens.accept("CAST", "(")) return cast_of();
        if (tokens.at("ARRAY", "[") || tokens.at("MAP", "(") || tokens.at("STRUCT", "("))
            leave_out(position, "the constructor ", folded(first.value));
        if (!is_free_name(first)) tokens.expected("an expression");

        const text named = name("an expression");
        if (tokens.accept("(")) return function_call(folded(named));
        const expr_id column = make(expr_kind::identifier, named);
        return tokens.accept(".") ? make(expr_kind::identifier, name("a column"), column) : column;
    }

    constexpr expr_id decimal_number() {
        const token digits = tokens.take();
        for (const char c : digits.value)
            if (c == '_' || to_lower(c) == 'x' || to_lower(c) == 'b')
                tokens.fail(digits.position, "ksqlDB writes a number in decimal digits, without `_`");
        return number(digits, false);
    }

    constexpr expr_id function_call(const text& function) {
        if (tokens.accept(")") || tokens.accept("*", ")")) return call(function);
        const list<expr_id> arguments = comma_separated();
        tokens.expect(")");
        return call(function, arguments);
    }

    constexpr expr_id cast_of() {
        const expr_id value = expression();
        tokens.expect("AS");
        const type target = data_type();
        tokens.expect(")");
        return add({.kind = expr_kind::call, .name = "CAST", .result = target}, {&value, 1});
    }

    constexpr expr_id case_of(int position) {
        if (!tokens.at("WHEN")) leave_out(position, "CASE with a subject");
        list<expr_id> parts;
        while (tokens.accept("WHEN")) {
            parts.push(expression());
            tokens.expect("THEN");
            parts.push(expression());
        }
        parts.push(tokens.accept("ELSE") ? expression() : graph.add({.result = types::null}));
        tokens.expect("END");
        return call("CASE", parts);
    }
};

}  // namespace pushdown::ksql::detail
