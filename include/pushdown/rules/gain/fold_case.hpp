#pragma once

#include "pushdown/rules/gain/add_key_image.hpp"
#include "pushdown/rules/gain/add_string_pattern.hpp"

namespace pushdown::detail {

/// A pattern of ILIKE with `%` for each letter that matches more than its two ASCII forms: `k` also matches the Kelvin
/// sign, `s` the long s, and `lower` leaves all but ASCII alone.
constexpr expr_id with_ascii_cases_only(rewrite_context& c, const text& pattern) {
    string_buffer plain;
    bool is_open = false;
    for (int i = 0; i < pattern.size; ++i) {
        const char letter = to_lower(pattern[i]);
        const bool is_any = letter == '%' || letter == 'k' || letter == 's' || (letter & 0x80) != 0;
        if (letter == '\\' && (i + 1 == pattern.size || !text{"%_\\"}.contains(pattern[i + 1]))) return no_expr;
        if (letter == '\\')
            plain << letter << pattern[++i];
        else if (!is_any || !is_open)
            plain << (is_any ? '%' : letter);
        is_open = is_any;
    }
    return c.graph.add_string(c.store.keep(plain));
}

/// Tests of a text that follow from a search of it, and hold whatever its case once both sides are in one.
constexpr list<expr_id> tests_but_for_case(scan& read, expr_id atom) {
    plan& graph = read.graph;
    const op role = graph[atom].role;
    const bool is_token = role == op::has_token || role == op::has_token_in_any_case;
    if (role != op::ilike && !is_token) return {1, found_in(read.c, atom, op::position_in_any_case)};
    const expr_id haystack = graph.operand(atom, 0);
    const expr_id needle = graph.operand(atom, 1);
    if (!graph[needle].is_string_literal()) return {};
    if (role == op::ilike) {
        const expr_id pattern = with_ascii_cases_only(read.c, graph[needle].name);
        return {1, pattern == no_expr ? no_expr : add_predicate(graph, "like", haystack, pattern)};
    }
    list<expr_id> tests{1, containing(read.c, haystack, graph[needle].name)};
    for (const index_definition& index : indexes_of(read.table()))
        if (index.kind == index_kind::text) return tests;
    tests.push(add_predicate(graph, "hasToken", haystack, needle));
    return tests;
}

///     WHERE line ILIKE '%Quota%'                  with an index on lower(line)
///     WHERE ... AND lower(line) LIKE '%quota%'
///
/// So too `positionCaseInsensitive`, `hasToken` and `hasTokenCaseInsensitive`. But `ILIKE '%disk%'` gives only `%di%`.
template <>
constexpr candidates propose<"fold_case">(atom_and_key& at) {
    plan& graph = at.read.graph;
    candidates images;
    if (graph[at.key].role != op::lower && graph[at.key].role != op::upper) return images;
    for (const expr_id test : tests_but_for_case(at.read, at.term))
        if (test != no_expr && graph[graph.operand(test, 0)].result.is(type_family::string))
            images.append(offer(action::imply, key_image{graph, at.read.c.store, at.key, at.key}.of_pattern(test)));
    return images;
}

}  // namespace pushdown::detail
