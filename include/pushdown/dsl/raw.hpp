#pragma once

#include "pushdown/dsl/expression.hpp"

namespace pushdown {

namespace detail {

/// The index after the character at `at`, or after the whole of a quoted text that opens there. It is past the end if
/// that is not closed.
constexpr int after_character_or_quote(const text& sql, int at) {
    const char quote = sql[at++];
    if (quote != '\'' && quote != '"' && quote != '`') return at;
    while (at < sql.size && sql[at] != quote) at += sql[at] == '\\' ? 2 : 1;
    return at + 1;
}

constexpr bool has_pair(const text& sql, int at, char first, char second) {
    return at + 1 < sql.size && sql[at] == first && sql[at + 1] == second;
}

/// Whether the text ends where the brackets that are printed around it do, and so cannot reach into the query.
constexpr bool is_self_contained(const text& sql) {
    int depth = 0;
    int at = 0;
    for (; at < sql.size && depth >= 0; at = after_character_or_quote(sql, at)) {
        if (sql[at] == ';' || sql[at] == '#' || has_pair(sql, at, '-', '-') || has_pair(sql, at, '/', '*') ||
            has_pair(sql, at, '/', '/'))
            return false;
        depth += sql[at] == '(' ? 1 : sql[at] == ')' ? -1 : 0;
    }
    return depth == 0 && at == sql.size && !sql.empty();
}

/// Where the next `{}` outside quotes starts, or the size.
constexpr int find_placeholder(const text& sql, int at) {
    while (at < sql.size && !has_pair(sql, at, '{', '}')) at = after_character_or_quote(sql, at);
    return at < sql.size ? at : sql.size;
}

constexpr expr_id lower_raw(workspace& w, const text& sql, const type& result, range_of<expr_id> arguments) {
    plan& graph = w.written.graph;
    list<expr_id> parts;
    int placeholders = 0;
    for (int start = 0;; ++placeholders) {
        const int end = find_placeholder(sql, start);
        parts.push(graph.add_string(sql.first(end).from(start)));
        if (end == sql.size) break;
        if (placeholders < arguments.size) parts.push(arguments[placeholders]);
        start = end + 2;
    }
    if (!is_self_contained(sql))
        w.problem.report(none, "the raw SQL `", sql,
                         "` must be one expression, with its brackets and quotes closed and without comments");
    if (placeholders != arguments.size)
        w.problem.report(none, "the raw SQL `", sql, "` has ", placeholders, " of `{}`, and is given ", arguments.size,
                         " arguments");
    return graph.add({.kind = expr_kind::raw, .result = result}, parts);
}

}  // namespace detail

template <fixed_string Sql, class Type, class... Arguments>
struct raw_sql : detail::tree<Arguments...> {
    using is_expression = void;
    using detail::tree<Arguments...>::tree;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        const detail::expr_id arguments[] = {Arguments::lower(w)..., detail::no_expr};
        return lower_raw(w, detail::text_of<Sql>, Type::value, {arguments, sizeof...(Arguments)});
    }
};

inline namespace words {

/// An expression in SQL that the library does not read, with its type: `raw<"{}.1 + {}", UInt64>(col<"pair">, step)`.
/// Each `{}` takes an argument. No rule moves it, and no contract counts on it.
template <fixed_string Sql, class Type, class... Arguments>
constexpr auto raw(const Arguments&... arguments) {
    return raw_sql<Sql, Type, detail::lifted_t<Arguments>...>{detail::lifted(arguments)...};
}

}  // namespace words
}  // namespace pushdown
