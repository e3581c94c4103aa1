#pragma once

#include <string_view>

#include "pushdown/parse/grammar/lists.hpp"
#include "pushdown/plan/index_definition.hpp"
#include "pushdown/plan/projection.hpp"

/// A table's keys, skip indexes and projections.
namespace pushdown::detail::grammar {

/// Other builds and versions of the server know further names, so only one that is near a known one is misspelt.
constexpr void refuse_near_miss(token_stream& tokens, const token& name, const auto& known, const text& what) {
    if (is_among(known, name.value)) return;
    suggestion hint{name.value};
    for (const std::string_view one : known) hint.offer(text{one});
    if (!hint.best().empty() && !equal_ignoring_case(hint.best(), name.value))
        tokens.fail(name.position, "no ", what, " `", name.value, '`', hint);
}

constexpr expr_id appended(parser& p, expr_id items, expr_id item) {
    list<expr_id> all;
    all.append(p.graph.operands(items));
    all.push(item);
    return p.list_of(all);
}

/// Whether the brackets ahead hold ASC or DESC, which no expression can.
constexpr bool is_sorted_tuple(const parser& p) {
    token_stream ahead = p.tokens;
    ahead.accept("tuple");
    return ahead.at("(") && ahead.brackets_hold([](const token& t) { return is(t, "DESC") || is(t, "ASC"); });
}

/// `x`, `(x, y DESC)` or `tuple()`, as a list.
constexpr expr_id key(parser& p) {
    const int start = p.tokens.position();
    if (is_sorted_tuple(p)) {
        p.tokens.accept("tuple");
        p.tokens.skip();
        const expr_id keys = sort_keys(p);
        p.tokens.expect(")");
        return keys;
    }
    const expr_id whole = p.expression();
    if (whole == no_expr) return no_expr;
    if (p.tokens.accept("DESC"))
        return p.spanned(p.list_of(list<expr_id>{1, p.make(expr_kind::modifier, "DESC", whole)}), start);
    p.tokens.accept("ASC");
    return p.spanned(p.list_of(p.is_call_of(whole, "tuple") ? p.graph.operands(whole) : range_of<expr_id>{&whole, 1}),
                     start);
}

/// The rest of an index, from its TYPE.
constexpr expr_id index_type(parser& p, const token& name, expr_id expressions) {
    p.tokens.expect("TYPE");
    refuse_near_miss(p.tokens, p.tokens.current(), engine_names::data_skipping_index_types, "type of index");
    const text kind = p.tokens.name("an index's type");
    const int start = p.tokens.position();
    const bool spaced = !p.tokens.at("(");
    if (!spaced) p.tokens.skip_balanced();
    if (p.tokens.accept("GRANULARITY")) p.tokens.skip();
    const text rest = p.tokens.source_since(start);
    if (p.tokens.problem.failed) return no_expr;
    const text given = spaced && !rest.empty() ? p.joined(' ', rest) : rest;
    return p.spanned(add_index(p.graph, name.value, expressions, kind, given), name.position);
}

/// `a, b` or `(a, b)`.
constexpr expr_id projection_key(parser& p) {
    const list<expr_id> parts = comma_separated(p);
    return p.list_of(parts.size() == 1 && p.is_call_of(parts[0], "tuple") ? p.graph.operands(parts[0]) : parts);
}

constexpr projection projection_index(parser& p) {
    const expr_id indexed = projection_key(p);
    p.tokens.expect("TYPE");
    const bool is_basic = equal_ignoring_case(p.tokens.name("an index's type"), "basic");
    if (p.tokens.at("(")) p.tokens.skip_balanced();
    return {.kind = is_basic ? projection_kind::index : projection_kind::other, .key = indexed};
}

/// The engine wants an ORDER BY in each that does not aggregate, and in no other.
constexpr projection projection_query(parser& p) {
    projection read{.kind = projection_kind::aggregating};
    p.tokens.expect("(");
    if (p.tokens.accept("WITH")) read.with = p.list_of(comma_separated(p));
    p.tokens.expect("SELECT");
    list<expr_id> outputs;
    do outputs.push(aliased(p, true));
    while (p.tokens.accept(","));
    read.outputs = p.list_of(outputs);
    if (p.tokens.accept("WHERE")) read.where = aliased(p);
    if (p.tokens.accept("GROUP", "BY")) {
        read.key = p.list_of(comma_separated(p));
    } else if (p.tokens.accept("ORDER", "BY")) {
        read.kind = projection_kind::sorted;
        read.key = projection_key(p);
    }
    p.tokens.expect(")");
    return read;
}

/// A projection after its name.
constexpr expr_id projection_named(parser& p, const token& name) {
    const int start = p.tokens.position();
    projection read = p.tokens.accept("INDEX") ? projection_index(p) : projection_query(p);
    if (p.tokens.accept("WITH", "SETTINGS")) skip_brackets(p);
    read.name = name.value;
    read.definition = p.tokens.source_since(start);
    return p.tokens.problem.failed ? no_expr : p.spanned(add_projection(p.graph, read), name.position);
}

constexpr void check_index_count(parser& p, relation& head, int position) {
    if (p.graph.operands(head.indexes).size + p.graph.operands(head.projections).size > limits::table_indexes)
        p.tokens.fail(position, "a table has at most ", limits::table_indexes, " indexes and projections");
}

}  // namespace pushdown::detail::grammar
