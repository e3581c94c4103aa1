#pragma once

#include "pushdown/functions/preimage/texts.hpp"
#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

/// `LIKE '%needle%'`, in which the needle's own `%`, `_` and `\` stay text.
constexpr expr_id containing(rewrite_context& c, expr_id haystack, const text& needle) {
    string_buffer pattern;
    pattern << '%';
    for (const char letter : needle) {
        if ((letter & 0x80) != 0) return no_expr;  // LIKE reads UTF-8, and `position` bytes
        if (letter == '%' || letter == '_' || letter == '\\') pattern << '\\';
        pattern << letter;
    }
    return add_predicate(c.graph, "like", haystack, c.graph.add_string(c.store.keep(pattern << '%')));
}

/// `position(s, needle)` or its kin by itself, or compared so that 0 fails.
constexpr expr_id found_in(rewrite_context& c, expr_id atom, op searches = op::position) {
    plan& graph = c.graph;
    const comparison test = comparison_in(graph, atom);
    const expr_id search = test ? test.subject : atom;
    if (graph[search].role != searches || graph[search].operands.count != 2) return no_expr;
    const expr_id haystack = graph.operand(search, 0);
    const expr_id needle = graph.operand(search, 1);
    if (!graph[haystack].result.is(type_family::string) || !graph[needle].is_constant() ||
        !graph[needle].result.is(type_family::string))
        return no_expr;
    if (test) {
        const expr& place = graph[test.constant];
        if (!place.is_integer_literal() ||
            satisfies(test.role, *order_of(integer_constant(0), integer_constant(place.integer))))
            return no_expr;
        if (test.role == op::equals && place.integer == 1) return add_predicate(graph, "startsWith", haystack, needle);
    }
    return graph[needle].is_string_literal() ? containing(c, haystack, graph[needle].name) : no_expr;
}

///     WHERE left(s, 2) = 'GR'                 WHERE position(s, 'word') > 0
///     WHERE ... AND startsWith(s, 'GR')       WHERE ... AND s LIKE '%word%'
///
/// A string starts with each of its beginnings. `startsWith` and not LIKE, for which a prefix `a\` would escape the
/// `%`. Only `=` and IN: `left(s, 2) != 'G'` says nothing about whether `s` starts with G.
constexpr expr_id add_string_pattern(rewrite_context& c, expr_id atom) {
    plan& graph = c.graph;
    const comparison test = comparison_in(graph, atom);
    const bool is_listed = graph[atom].role == op::in;
    const expr_id whole = test.role == op::equals ? preimages::beginning_of(graph, test.subject)
                          : is_listed             ? preimages::beginning_of(graph, graph.operand(atom, 0))
                                                  : no_expr;
    if (whole == no_expr) return found_in(c, atom);
    list<expr_id> prefixes;
    for (const expr_id prefix : is_listed ? members_of(graph, atom) : range_of<expr_id>{&test.constant, 1}) {
        if (!graph[prefix].is_constant() || !graph[prefix].result.is(type_family::string)) return no_expr;
        prefixes.push(add_predicate(graph, "startsWith", whole, prefix));
    }
    return joined(graph, op::or_, prefixes);
}

template <>
constexpr candidates propose<"add_string_pattern">(read_atom& at) {
    return offer(action::imply, add_string_pattern(at.read.c, at.term));
}

}  // namespace pushdown::detail
