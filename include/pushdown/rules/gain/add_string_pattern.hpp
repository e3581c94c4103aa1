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

/// The call of `position` or its kin that an atom is, or compares so that 0 fails; or `no_expr`.
constexpr expr_id position_in(const plan_view& graph, expr_id atom) {
    const comparison test = comparison_in(graph, atom);
    const expr_id search = test ? test.subject : atom;
    const op role = graph[search].role;
    if (role < op::position || role > op::position_in_any_unicode_case || graph[search].operands.count != 2)
        return no_expr;
    const expr& needle = graph[graph.operand(search, 1)];
    if (!graph[graph.operand(search, 0)].result.is(type_family::string) || !needle.is_constant() ||
        !needle.result.is(type_family::string))
        return no_expr;
    const bool needs_a_place =
        !test ||
        (graph[test.constant].is_integer_literal() &&
         !satisfies(test.role, *order_of(integer_constant(0), integer_constant(graph[test.constant].integer))));
    return needs_a_place ? search : no_expr;
}

/// What such a call of `position` itself says of its text.
constexpr expr_id found_in(rewrite_context& c, expr_id atom) {
    plan& graph = c.graph;
    const expr_id search = position_in(graph, atom);
    if (search == no_expr || graph[search].role != op::position) return no_expr;
    const expr_id haystack = graph.operand(search, 0);
    const expr_id needle = graph.operand(search, 1);
    if (const comparison test = comparison_in(graph, atom);
        test.role == op::equals && graph[test.constant].integer == 1)
        return add_predicate(graph, "startsWith", haystack, needle);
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
