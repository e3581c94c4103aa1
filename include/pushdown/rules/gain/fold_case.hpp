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

/// The same of a pattern that only the server knows, in the case of `key`. Escapes become `%` too.
constexpr expr_id folded_by_server(rewrite_context& c, expr_id pattern, expr_id key, bool is_unicode) {
    plan& graph = c.graph;
    string_buffer unsure;
    unsure << any_escape << (is_unicode ? text{"[ksKS]|[^ -~]"} : text{"[^ -~]"});
    return add_call_of(graph, "replaceRegexpAll", types::string,
                       add_call_of(graph, graph[key].name, types::string, pattern),
                       graph.add_string(c.store.keep(unsure)), graph.add_string("%"));
}

/// A search of a text for a constant.
struct text_search {
    expr_id haystack = no_expr;
    expr_id needle = no_expr;
    bool is_pattern = false;
    bool is_unicode = false;  ///< It folds more than ASCII.
    bool is_token = false;
};

constexpr text_search text_search_in(const plan_view& graph, expr_id atom) {
    const op role = graph[atom].role;
    const bool is_pattern = role == op::like || role == op::ilike;
    const bool is_token = role == op::has_token || role == op::has_token_in_any_case;
    const expr_id call = is_pattern || is_token ? atom : position_in(graph, atom);
    if (call == no_expr) return {};
    const expr& needle = graph[graph.operand(call, 1)];
    if (!needle.is_constant() || needle.result.nullable || !needle.result.is(type_family::string) ||
        !graph[graph.operand(call, 0)].result.is(type_family::string))
        return {};
    return {graph.operand(call, 0), graph.operand(call, 1), is_pattern,
            role == op::ilike || graph[call].role == op::position_in_any_unicode_case, is_token};
}

/// The tests that follow from a search for a literal, and hold whatever its case once both sides are in one.
constexpr list<expr_id> tests_but_for_case(scan& read, const text_search& search) {
    plan& graph = read.graph;
    expr_id test = search.is_pattern ? add_predicate(graph, "like", search.haystack, search.needle)
                                     : containing(read.c, search.haystack, graph[search.needle].name);
    if (test != no_expr && search.is_unicode) {
        const expr_id pattern = with_ascii_cases_only(read.c, graph[graph.operand(test, 1)].name);
        test = pattern == no_expr ? no_expr : add_predicate(graph, "like", search.haystack, pattern);
    }
    list<expr_id> tests{1, test};
    bool has_text_index = false;
    for (const index_definition& index : indexes_of(read.table())) has_text_index |= index.kind == index_kind::text;
    if (search.is_token && !has_text_index)
        tests.push(add_predicate(graph, "hasToken", search.haystack, search.needle));
    return tests;
}

///     WHERE line ILIKE '%Quota%'                  with an index on lower(line)
///     WHERE ... AND lower(line) LIKE '%quota%'
///
/// So too `position`, `hasToken` and their kin. But `ILIKE '%disk%'` gives only `%di%`.
template <>
constexpr candidates propose<"fold_case">(atom_and_key& at) {
    plan& graph = at.read.graph;
    candidates images;
    if (graph[at.key].role != op::lower && graph[at.key].role != op::upper) return images;
    const text_search search = text_search_in(graph, at.term);
    if (search.haystack == no_expr || !same(graph, graph.operand(at.key, 0), search.haystack)) return images;
    if (!graph[search.needle].is_string_literal()) {
        const expr_id any = graph.add_string("%");
        const expr_id pattern =
            search.is_pattern ? search.needle : add_call_of(graph, "concat", types::string, any, search.needle, any);
        return offer(action::imply, add_predicate(graph, "like", at.key,
                                                  folded_by_server(at.read.c, pattern, at.key, search.is_unicode)));
    }
    for (const expr_id test : tests_but_for_case(at.read, search))
        if (test != no_expr)
            images.append(offer(action::imply, key_image{graph, at.read.c.store, at.key, at.key}.of_pattern(test)));
    return images;
}

}  // namespace pushdown::detail
