#pragma once

#include "pushdown/parse/grammar/parser.hpp"

namespace pushdown::detail::grammar {

/// `name = value`, in SETTINGS or as the argument of a view. A setting without a value is switched on.
constexpr expr_id binding(parser& p) {
    const int start = p.tokens.position();
    const text name = p.tokens.name("a setting's name");
    if (!p.tokens.accept("=")) return p.spanned(p.make(expr_kind::binding, name, p.graph.add_integer(1)), start);
    p.as_written_only = p.as_written_only || p.tokens.at("DEFAULT") || (p.tokens.at("{") && !is_name(p.tokens.peek()));
    return p.spanned(p.make(expr_kind::binding, name, p.expression()), start);
}

constexpr expr_id settings_clause(parser& p, expr_id earlier = no_expr) {
    list<expr_id> items;
    items.append(p.graph.operands(earlier));
    do {
        if (token_stream ahead = p.tokens; p.in_definition) p.note_setting(read_assignment(ahead));
        items.push(binding(p));
    } while (p.tokens.accept(","));
    return p.list_of(items);
}

}  // namespace pushdown::detail::grammar
