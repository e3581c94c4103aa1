#pragma once

#include "pushdown/parse/grammar/keys.hpp"

/// What stands between a table's brackets.
namespace pushdown::detail::grammar {

constexpr bool at_element_end(const parser& p) {
    return p.tokens.at(",") || p.tokens.at(")") || p.tokens.at(";") || p.tokens.at_end() || p.tokens.at("AFTER") ||
           p.tokens.at("FIRST") || (p.tokens.at("SETTINGS") && !is(p.tokens.peek(), "(")) || p.tokens.at("FORMAT") ||
           p.tokens.at("PARALLEL") || p.tokens.at("CREATE");
}

constexpr bool at_default(const parser& p) {
    return p.tokens.at("DEFAULT") || p.tokens.at("MATERIALIZED") || p.tokens.at("ALIAS") || p.tokens.at("EPHEMERAL");
}

constexpr bool at_column_option(const parser& p) {
    return p.tokens.at("CODEC") || p.tokens.at("COMMENT") || p.tokens.at("TTL") || p.tokens.at("STATISTICS") ||
           p.tokens.at("SETTINGS", "(") || p.tokens.at("COLLATE") || p.tokens.at("AUTO_INCREMENT");
}

constexpr type other_type(parser& p) {
    const token name = p.tokens.current();
    const type found = type_parser{p.tokens}.parse();
    if (found.family == type_family::other && found.base.starts_with(name.value))
        refuse_near_miss(p.tokens, name, engine_names::data_type_families, "type");
    return found;
}

constexpr text column_options(parser& p) {
    const int start = p.tokens.position();
    do {
        if (p.tokens.accept("TTL"))
            p.expression();
        else if (!is(p.tokens.take(), "AUTO_INCREMENT"))
            p.tokens.skip_balanced();
    } while (!p.tokens.at(",") && at_column_option(p));
    return p.tokens.source_since(start);
}

constexpr void column_properties(parser& p, relation& head, named_column& added) {
    while (!at_element_end(p)) {
        if (p.tokens.accept("NOT", "NULL")) {
            added.result.nullable = added.result.nullable && !p.assumed.nullable_by_default;
        } else if (p.tokens.accept("NULL")) {
            added.result.nullable = true;
        } else if (p.tokens.accept("PRIMARY", "KEY")) {
            head.primary_key = appended(p, head.primary_key, p.make(expr_kind::identifier, added.name));
        } else if (at_default(p)) {
            const token word = p.tokens.take();
            added.kind = is(word, "DEFAULT")        ? column_kind::defaulted
                         : is(word, "MATERIALIZED") ? column_kind::materialized
                         : is(word, "ALIAS")        ? column_kind::alias
                                                    : column_kind::ephemeral;
            if (added.kind != column_kind::ephemeral || (!at_element_end(p) && !at_column_option(p)))
                added.value = p.expression();
        } else if (at_column_option(p)) {
            added.options = column_options(p);
        } else {
            p.tokens.expected("`,` or `)` after the column `", added.name, '`');
        }
    }
}

constexpr void nested_column(parser& p, relation& head, const text& name, list<named_column>& out) {
    do {
        const text field = p.tokens.name("a field's name");
        out.push({.name = p.joined(name, '.', field), .result = type_parser{p.tokens}.parse().array()});
    } while (p.tokens.accept(",") && !p.tokens.at(")"));
    p.tokens.expect(")");
    named_column whole{.name = name};
    column_properties(p, head, whole);
}

/// A column after its name. `Nested` gives several.
constexpr void column(parser& p, relation& head, const text& name, list<named_column>& out) {
    named_column added{.name = name};
    const bool is_simple = simple_type_index.contains(p.tokens.current().value);
    if (!is_simple && p.assumed.flattens_nested && p.tokens.accept("Nested", "("))
        return nested_column(p, head, name, out);
    if (is_simple)
        added.result = type_parser{p.tokens}.parse();
    else if (!at_element_end(p) && !at_default(p) && !at_column_option(p) && !p.tokens.at("NULL") &&
             !p.tokens.at("NOT"))
        added.result = other_type(p);
    if (p.assumed.nullable_by_default) added.result.nullable = true;
    if (!p.tokens.at(",")) column_properties(p, head, added);
    out.push(added);
}

/// `index UInt8,` is a column.
constexpr bool accept_element(parser& p, const text& word) {
    return p.tokens.at(word) && !is(p.tokens.peek(2), ",") && !is(p.tokens.peek(2), ")") && p.tokens.accept(word);
}

/// Reads an element of a table that is no column, if one stands here.
constexpr bool other_element(parser& p, relation& head) {
    if (!value_words.contains(p.tokens.current().value)) return false;
    if (accept_element(p, "INDEX")) {
        const token name = p.tokens.take();
        head.indexes = appended(p, head.indexes, index_type(p, name, key(p)));
    } else if (accept_element(p, "PROJECTION")) {
        head.projections = appended(p, head.projections, projection_named(p, p.tokens.take()));
    } else if (accept_element(p, "CONSTRAINT") || p.tokens.accept("FOREIGN", "KEY")) {
        p.source_until([&] { return p.tokens.at(","); });
    } else if (p.tokens.accept("PRIMARY", "KEY")) {
        head.primary_key = key(p);
    } else {
        return false;
    }
    check_index_count(p, head, p.tokens.position());
    return true;
}

constexpr void elements(parser& p, relation& head, bool needs_types) {
    list<named_column> columns;
    p.tokens.expect("(");
    do {
        if (other_element(p, head)) continue;
        const int position = p.tokens.position();
        column(p, head, p.tokens.name("a column's name"), columns);
        named_column& added = columns.back();
        if (added.result.is_known() || added.value != no_expr) continue;
        added.named_by_engine = true;
        if (needs_types) p.tokens.fail(position, "the column `", added.name, "` needs a type");
    } while (p.tokens.accept(",") && !p.tokens.at(")"));
    p.tokens.expect(")");
    head.declared = p.graph.add_columns(columns);
}

}  // namespace pushdown::detail::grammar
