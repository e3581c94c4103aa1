#pragma once

#include <string_view>

#include "pushdown/parse/query_parser.hpp"
#include "pushdown/plan/index_definition.hpp"
#include "pushdown/plan/projection.hpp"

namespace pushdown::detail {

/// Other builds and versions of the server know further names, so only one that is near a known one is misspelt.
constexpr void refuse_near_miss(token_stream& tokens, const token& name, const auto& known, const text& what) {
    if (is_among(known, name.value)) return;
    suggestion hint{name.value};
    for (const std::string_view one : known) hint.offer(text{one});
    if (!hint.best().empty() && !equal_ignoring_case(hint.best(), name.value))
        tokens.fail(name.position, "no ", what, " `", name.value, '`', hint);
}

/// What stands between a table's brackets: columns, indexes, projections and constraints.
class element_parser : public query_parser {
public:
    constexpr element_parser(token_stream& source, owned_relation& into)
        : query_parser{source, into.graph}, head{into.head} {}

protected:
    constexpr ~element_parser() = default;

    constexpr void elements(bool needs_types) {
        list<named_column> columns;
        tokens.expect("(");
        do {
            if (other_element()) continue;
            const int position = tokens.position();
            column(tokens.name("a column's name"), columns);
            named_column& added = columns.back();
            if (added.result.is_known() || added.value != no_expr) continue;
            added.named_by_engine = true;
            if (needs_types) tokens.fail(position, "the column `", added.name, "` needs a type");
        } while (tokens.accept(",") && !tokens.at(")"));
        tokens.expect(")");
        head.declared = graph.add_columns(columns);
    }

    /// A column after its name. `Nested` gives several.
    constexpr void column(const text& name, list<named_column>& out) {
        named_column added{.name = name};
        const bool is_simple = simple_type_index.contains(tokens.current().value);
        if (!is_simple && assumed.flattens_nested && tokens.accept("Nested", "(")) return nested(name, out);
        if (is_simple)
            added.result = type_parser{tokens}.parse();
        else if (!at_element_end() && !at_default() && !at_column_option() && !tokens.at("NULL") && !tokens.at("NOT"))
            added.result = other_type();
        if (assumed.nullable_by_default) added.result.nullable = true;
        if (!tokens.at(",")) column_properties(added);
        out.push(added);
    }

    /// The rest of an index, from its TYPE.
    constexpr expr_id index(const token& name, expr_id expressions) {
        tokens.expect("TYPE");
        refuse_near_miss(tokens, tokens.current(), engine_names::data_skipping_index_types, "type of index");
        const text kind = tokens.name("an index's type");
        const int start = tokens.position();
        const bool spaced = !tokens.at("(");
        if (!spaced) tokens.skip_balanced();
        if (tokens.accept("GRANULARITY")) tokens.skip();
        const text rest = tokens.source_since(start);
        if (tokens.problem.failed) return no_expr;
        return add_index(graph, name.value, expressions, kind, spaced && !rest.empty() ? joined(' ', rest) : rest);
    }

    /// A projection after its name.
    constexpr expr_id projection_named(const token& name) {
        const int start = tokens.position();
        projection read = tokens.accept("INDEX") ? projection_index() : projection_query();
        if (tokens.accept("WITH", "SETTINGS")) skip_brackets();
        read.name = name.value;
        read.definition = tokens.source_since(start);
        return tokens.problem.failed ? no_expr : add_projection(graph, read);
    }

    /// `x`, `(x, y DESC)` or `tuple()`, as a list.
    constexpr expr_id key() {
        if (is_sorted_tuple()) {
            tokens.accept("tuple");
            tokens.skip();
            const expr_id keys = sort_keys();
            tokens.expect(")");
            return keys;
        }
        const expr_id whole = expression();
        if (whole == no_expr) return no_expr;
        if (tokens.accept("DESC"))
            return list_of(list<expr_id>{1, make(expr_kind::modifier, "DESC", graph[whole].position, whole)});
        tokens.accept("ASC");
        return list_of(is_call_of(whole, "tuple") ? graph.operands(whole) : range_of<expr_id>{&whole, 1});
    }

    constexpr expr_id appended(expr_id items, expr_id item) {
        list<expr_id> all;
        all.append(graph.operands(items));
        all.push(item);
        return list_of(all);
    }

    constexpr void check_index_count(int position) {
        if (graph.operands(head.indexes).size + graph.operands(head.projections).size > limits::table_indexes)
            tokens.fail(position, "a table has at most ", limits::table_indexes, " indexes and projections");
    }

    constexpr void skip_brackets() { tokens.at("(") ? tokens.skip_balanced() : tokens.expect("("); }

    constexpr void skip_string() {
        tokens.current().kind == token_kind::string ? tokens.skip() : tokens.expected("a string in quotes");
    }

    relation& head;

private:
    constexpr projection projection_index() {
        const expr_id indexed = projection_key();
        tokens.expect("TYPE");
        const bool is_basic = equal_ignoring_case(tokens.name("an index's type"), "basic");
        if (tokens.at("(")) tokens.skip_balanced();
        return {.kind = is_basic ? projection_kind::index : projection_kind::other, .key = indexed};
    }

    /// The engine wants an ORDER BY in each that does not aggregate, and in no other.
    constexpr projection projection_query() {
        projection read{.kind = projection_kind::aggregating};
        tokens.expect("(");
        if (tokens.accept("WITH")) read.with = list_of(comma_separated());
        tokens.expect("SELECT");
        list<expr_id> outputs;
        do outputs.push(aliased(true));
        while (tokens.accept(","));
        read.outputs = list_of(outputs);
        if (tokens.accept("WHERE")) read.where = aliased();
        if (tokens.accept("GROUP", "BY")) {
            read.key = list_of(comma_separated());
        } else if (tokens.accept("ORDER", "BY")) {
            read.kind = projection_kind::sorted;
            read.key = projection_key();
        }
        tokens.expect(")");
        return read;
    }

    /// `a, b` or `(a, b)`.
    constexpr expr_id projection_key() {
        const list<expr_id> parts = comma_separated();
        return list_of(parts.size() == 1 && is_call_of(parts[0], "tuple") ? graph.operands(parts[0]) : parts);
    }

    constexpr bool at_element_end() const {
        return tokens.at(",") || tokens.at(")") || tokens.at(";") || tokens.at_end() || tokens.at("AFTER") ||
               tokens.at("FIRST") || (tokens.at("SETTINGS") && !is(tokens.peek(), "(")) || tokens.at("FORMAT") ||
               tokens.at("PARALLEL") || tokens.at("CREATE");
    }
    constexpr bool at_default() const {
        return tokens.at("DEFAULT") || tokens.at("MATERIALIZED") || tokens.at("ALIAS") || tokens.at("EPHEMERAL");
    }
    constexpr bool at_column_option() const {
        return tokens.at("CODEC") || tokens.at("COMMENT") || tokens.at("TTL") || tokens.at("STATISTICS") ||
               tokens.at("SETTINGS", "(") || tokens.at("COLLATE") || tokens.at("AUTO_INCREMENT");
    }

    /// Whether the brackets ahead hold ASC or DESC, which no expression can.
    constexpr bool is_sorted_tuple() const {
        token_stream ahead = tokens;
        ahead.accept("tuple");
        return ahead.at("(") && ahead.brackets_hold([](const token& t) { return is(t, "DESC") || is(t, "ASC"); });
    }

    constexpr type other_type() {
        const token name = tokens.current();
        const type found = type_parser{tokens}.parse();
        if (found.family == type_family::other && found.base.starts_with(name.value))
            refuse_near_miss(tokens, name, engine_names::data_type_families, "type");
        return found;
    }

    constexpr void nested(const text& name, list<named_column>& out) {
        do {
            const text field = tokens.name("a field's name");
            out.push({.name = joined(name, '.', field), .result = type_parser{tokens}.parse().array()});
        } while (tokens.accept(",") && !tokens.at(")"));
        tokens.expect(")");
        named_column whole{.name = name};
        column_properties(whole);
    }

    constexpr void column_properties(named_column& added) {
        while (!at_element_end()) {
            if (tokens.accept("NOT", "NULL")) {
                added.result.nullable = added.result.nullable && !assumed.nullable_by_default;
            } else if (tokens.accept("NULL")) {
                added.result.nullable = true;
            } else if (tokens.accept("PRIMARY", "KEY")) {
                head.primary_key =
                    appended(head.primary_key, make(expr_kind::identifier, added.name, tokens.position()));
            } else if (at_default()) {
                const token word = tokens.take();
                added.kind = is(word, "DEFAULT")        ? column_kind::defaulted
                             : is(word, "MATERIALIZED") ? column_kind::materialized
                             : is(word, "ALIAS")        ? column_kind::alias
                                                        : column_kind::ephemeral;
                if (added.kind != column_kind::ephemeral || (!at_element_end() && !at_column_option()))
                    added.value = expression();
            } else if (at_column_option()) {
                added.options = column_options();
            } else {
                tokens.expected("`,` or `)` after the column `", added.name, '`');
            }
        }
    }

    constexpr text column_options() {
        const int start = tokens.position();
        do {
            if (tokens.accept("TTL"))
                expression();
            else if (!is(tokens.take(), "AUTO_INCREMENT"))
                tokens.skip_balanced();
        } while (!tokens.at(",") && at_column_option());
        return tokens.source_since(start);
    }

    /// `index UInt8,` is a column.
    constexpr bool accept_element(const text& word) {
        return tokens.at(word) && !is(tokens.peek(2), ",") && !is(tokens.peek(2), ")") && tokens.accept(word);
    }

    /// Reads an element of a table that is no column, if one stands here.
    constexpr bool other_element() {
        if (!value_words.contains(tokens.current().value)) return false;
        if (accept_element("INDEX")) {
            const token name = tokens.take();
            head.indexes = appended(head.indexes, index(name, key()));
        } else if (accept_element("PROJECTION")) {
            head.projections = appended(head.projections, projection_named(tokens.take()));
        } else if (accept_element("CONSTRAINT") || tokens.accept("FOREIGN", "KEY")) {
            source_until([this] { return tokens.at(","); });
        } else if (tokens.accept("PRIMARY", "KEY")) {
            head.primary_key = key();
        } else {
            return false;
        }
        check_index_count(tokens.position());
        return true;
    }
};

}  // namespace pushdown::detail
