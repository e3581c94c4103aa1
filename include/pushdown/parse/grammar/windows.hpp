#pragma once

#include "pushdown/parse/grammar/lists.hpp"

/// OVER and WINDOW.
namespace pushdown::detail::grammar {

constexpr bool at_frame(const parser& p) {
    return p.tokens.at("ROWS") || p.tokens.at("RANGE") || p.tokens.at("GROUPS");
}

constexpr void frame_bound(parser& p, string_buffer& out) {
    if (p.tokens.accept("CURRENT", "ROW")) return void(out << "CURRENT ROW");
    if (p.tokens.accept("UNBOUNDED")) {
        out << "UNBOUNDED";
    } else if (const int start = p.tokens.position(); p.expression(precedence::sum) != no_expr) {
        // It stays text, in which a name would not be expanded.
        const text distance = p.tokens.source_since(start);
        p.as_written_only = p.as_written_only || !integer_value(distance);
        out << distance;
    }
    const bool precedes = p.tokens.accept("PRECEDING");
    if (!precedes) p.tokens.expect("FOLLOWING");
    out << (precedes ? text{" PRECEDING"} : text{" FOLLOWING"});
}

/// A window's frame, as the engine spells it.
constexpr text frame(parser& p) {
    string_buffer out;
    const token unit = p.tokens.take();
    out << (is(unit, "ROWS") ? text{"ROWS"} : is(unit, "RANGE") ? text{"RANGE"} : text{"GROUPS"}) << " BETWEEN ";
    const bool has_end = p.tokens.accept("BETWEEN");
    frame_bound(p, out);
    out << " AND ";
    if (has_end) p.tokens.expect("AND");
    has_end ? frame_bound(p, out) : void(out << "CURRENT ROW");
    return p.tokens.store.keep(out);
}

/// What follows OVER, applied to `function`.
constexpr expr_id window(parser& p, expr_id function) {
    expr head{.kind = expr_kind::window};
    const int start = p.tokens.position();
    const bool bracket = p.tokens.accept("(");
    expr_id base = no_expr;
    if (!bracket || (is_name(p.tokens.current()) && !p.tokens.at("PARTITION") && !p.tokens.at("ORDER") && !at_frame(p)))
        base = p.spanned(p.make(expr_kind::identifier, p.tokens.name("a window's name")), start);
    const expr_id partition = bracket && p.tokens.accept("PARTITION", "BY") ? expression_list(p) : p.list_of({});
    const expr_id order = bracket && p.tokens.accept("ORDER", "BY") ? sort_keys(p) : p.list_of({});
    if (bracket && at_frame(p)) head.name = frame(p);
    if (bracket) p.tokens.expect(")");
    const expr_id parts[] = {function, partition, order, base};
    return p.add(head, {parts, base == no_expr ? 3 : 4});
}

constexpr expr_id named_windows(parser& p) {
    list<expr_id> items;
    do {
        const int start = p.tokens.position();
        const text name = p.tokens.name("a window's name");
        p.tokens.expect("AS");
        items.push(p.spanned(p.make(expr_kind::binding, name, window(p, p.graph.add_integer(0))), start));
    } while (p.tokens.accept(","));
    return p.list_of(items);
}

}  // namespace pushdown::detail::grammar
