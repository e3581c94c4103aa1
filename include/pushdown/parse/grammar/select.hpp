#pragma once

#include "pushdown/parse/grammar/sources.hpp"
#include "pushdown/parse/grammar/windows.hpp"

/// One SELECT and its clauses.
namespace pushdown::detail::grammar {

/// `name [(columns)] AS [MATERIALIZED] (`.
constexpr bool at_cte(const parser& p) {
    token_stream ahead = p.tokens;
    if (!is_name(ahead.take())) return false;
    if (ahead.accept("(")) {
        while (is_name(ahead.current()) || ahead.at(",")) ahead.skip();
        if (!ahead.accept(")")) return false;
    }
    return ahead.accept("AS") && (ahead.at("(") || ahead.at("MATERIALIZED", "("));
}

constexpr expr_id cte(parser& p) {
    const token name = p.tokens.take();
    const expr_id names = p.tokens.at("(") ? bracketed_list(p) : no_expr;
    p.tokens.expect("AS");
    const bool materialized = p.tokens.accept("MATERIALIZED");
    p.as_written_only = p.as_written_only || materialized;
    const expr_id body = p.subquery(renamed(p, bracketed_query(p), names));
    return p.spanned(
        p.add({.kind = expr_kind::binding, .name = name.value, .integer = materialized ? 1 : 0}, {&body, 1}),
        name.position);
}

/// A CTE is a binding of its subquery, with the `integer` 1 if it is MATERIALIZED; anything else is an alias.
constexpr expr_id with_clause(parser& p) {
    if (p.tokens.at("RECURSIVE") && !is(p.tokens.peek(), "AS") && p.tokens.accept("RECURSIVE"))
        p.as_written_only = true;
    list<expr_id> items;
    do items.push(at_cte(p) ? cte(p) : aliased(p));
    while (p.tokens.accept(",") && !p.tokens.at("SELECT"));
    return p.list_of(items);
}

/// A column may be called `from`.
constexpr bool at_from_clause(const parser& p) {
    if (!p.tokens.at("FROM")) return false;
    const token next = p.tokens.peek();
    constexpr text after_a_column[] = {"FROM", "AS", "IN", "NOT", "LIKE", "ILIKE", "IS", "BETWEEN"};
    return next.kind == token_kind::symbol ? is(next, "(") || is(next, "{") : !is_one_of(next.value, after_a_column);
}

constexpr void select_list(parser& p, node& s) {
    if (at_from_clause(p)) p.tokens.expected("an expression");
    list<named_column> items;
    do {
        const expr_id value = p.expression();
        items.push({.name = alias(p, true), .value = value});
    } while (p.tokens.accept(",") && !at_from_clause(p));
    s.columns = p.graph.add_columns(items);
}

constexpr expr_id grouping_sets(parser& p) {
    const int start = p.tokens.position();
    list<expr_id> sets;
    p.tokens.expect("(");
    do sets.push(p.list_of(bracketed_or_one(p)));
    while (p.tokens.accept(","));
    p.tokens.expect(")");
    return p.spanned(p.list_of(sets), start);
}

constexpr void group_by(parser& p, select_clauses& s) {
    if (p.tokens.accept("GROUP", "BY")) {
        if (p.tokens.accept("ALL")) {
            s.group_by_all = true;
        } else if (p.tokens.accept("GROUPING", "SETS")) {
            s.groups = grouping::sets;
            s.group_by = grouping_sets(p);
        } else if (p.tokens.at("ROLLUP", "(") || p.tokens.at("CUBE", "(")) {
            s.groups = is(p.tokens.take(), "CUBE") ? grouping::cube : grouping::rollup;
            s.group_by = bracketed_list(p);
        } else {
            s.group_by = expression_list(p);
        }
    }
    if (p.tokens.accept("WITH", "ROLLUP")) s.groups = grouping::rollup;
    if (p.tokens.accept("WITH", "CUBE")) s.groups = grouping::cube;
    s.with_totals = p.tokens.accept("WITH", "TOTALS");
}

constexpr void limits_of(parser& p, select_clauses& s) {
    while (s.limit == no_expr && p.tokens.accept("LIMIT")) {
        expr_id count = p.expression();
        expr_id skipped = no_expr;
        if (p.tokens.accept(","))
            skipped = std::exchange(count, p.expression());
        else if (p.tokens.accept("OFFSET"))
            skipped = p.expression();
        if (s.limit_by == no_expr && p.tokens.accept("BY")) {
            s.limit_by = expression_list(p);
            s.limit_by_count = count;
            s.limit_by_offset = skipped;
        } else {
            s.limit = count;
            s.offset = skipped;
            s.with_ties = p.tokens.accept("WITH", "TIES");
            return;
        }
    }
    if (p.tokens.accept("OFFSET")) s.offset = p.expression();
    if (!p.tokens.accept("ROWS")) p.tokens.accept("ROW");
    if (!p.tokens.accept("FETCH", "FIRST") && !p.tokens.accept("FETCH", "NEXT")) return;
    s.limit = p.expression();
    if (!p.tokens.accept("ROW")) p.tokens.expect("ROWS");
    s.with_ties = p.tokens.accept("WITH", "TIES");
    if (!s.with_ties) p.tokens.expect("ONLY");
}

constexpr node_id select(parser& p) {
    const int start = p.tokens.position();
    node query;
    select_clauses& s = query.edit_clauses();
    declarations declared;
    if (p.tokens.accept("WITH")) declared.with = with_clause(p);
    if (p.tokens.accept("FROM")) query.input = sources(p);
    p.tokens.expect("SELECT");
    if (p.tokens.accept("DISTINCT", "ON")) {
        s.limit_by = bracketed_list(p);
        s.limit_by_count = p.graph.add_integer(1);
    } else if (!at_modifier(p, "ALL") || is(p.tokens.peek(), "FROM") || !p.tokens.accept("ALL")) {
        s.distinct = p.tokens.accept("DISTINCT");
    }
    if (p.tokens.at("TOP") && (p.tokens.peek().kind == token_kind::number || is(p.tokens.peek(), "(")) &&
        p.tokens.accept("TOP")) {
        const int count = p.tokens.position();
        s.limit = p.spanned(p.primary(), count);
        s.with_ties = p.tokens.accept("WITH", "TIES");
    }
    select_list(p, query);
    if (p.tokens.accept("FROM")) query.input = sources(p);
    if (p.tokens.accept("PREWHERE")) s.prewhere = aliased(p);
    if (p.tokens.accept("WHERE")) s.where = aliased(p);
    group_by(p, s);
    if (p.tokens.accept("HAVING")) s.having = aliased(p);
    if (p.tokens.accept("WINDOW")) declared.windows = named_windows(p);
    if (p.tokens.accept("QUALIFY")) s.qualify = aliased(p);
    if (p.tokens.accept("ORDER", "BY")) s.order_by = sort_keys(p);
    if (p.tokens.accept("INTERPOLATE")) {
        if (p.tokens.at("(")) p.tokens.skip_balanced();
        p.as_written_only = true;
    }
    limits_of(p, s);
    if (p.tokens.accept("SETTINGS")) s.settings = settings_clause(p);
    query.as_written_only = p.as_written_only;
    query.arguments = add_declarations(p.graph, declared);
    query.span = p.since(start);
    return p.graph.add(query);
}

}  // namespace pushdown::detail::grammar
