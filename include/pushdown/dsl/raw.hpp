#pragma once

#include "pushdown/dsl/expression.hpp"

namespace pushdown {

namespace detail {

/// Where the next `{}` outside quotes starts, or the size.
constexpr int find_placeholder(const text& sql, int start) {
    char quote = '\0';
    for (int i = start; i + 1 < sql.size; ++i) {
        if (quote == '\0' && sql[i] == '{' && sql[i + 1] == '}') return i;
        if (quote == '\0' && (sql[i] == '\'' || sql[i] == '"' || sql[i] == '`'))
            quote = sql[i];
        else if (quote != '\0' && sql[i] == '\\')
            ++i;
        else if (sql[i] == quote)
            quote = '\0';
    }
    return sql.size;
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
        const detail::expr_id arguments[] = {Arguments::lower(w)..., detail::none};
        return lower_raw(w, detail::text_of<Sql>, Type::value, {arguments, sizeof...(Arguments)});
    }
};

/// An expression in SQL that the library does not read, with its type: `raw<"{}.1 + {}", UInt64>(col<"pair">, step)`.
/// Each `{}` takes an argument. No rule moves it, and no contract counts on it.
template <fixed_string Sql, class Type, class... Arguments>
constexpr auto raw(const Arguments&... arguments) {
    return raw_sql<Sql, Type, detail::lifted_t<Arguments>...>{detail::lifted(arguments)...};
}

}  // namespace pushdown
