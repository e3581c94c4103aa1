#pragma once

#include <fmt/format.h>

#include <string>

#include "pushdown/pushdown.hpp"
#include "pushdown/support/string_of.hpp"

#include "pushdown/client/inlined.hpp"
#include "pushdown/report/explain.hpp"

/// `fmt::format("{}", x)` for expressions, queries, statements, verdicts and explanations. Values are written out, as
/// for a log; `to_sql` gives the text without them.
namespace pushdown::detail {

/// A term as it was written. It has no source to be bound to, but with its role an operator prints as one.
inline expr_id with_roles(plan& graph, expr_id id) {
    expr head = graph[id];
    list<expr_id> operands;
    for (const expr_id operand : graph.operands(id)) operands.push(with_roles(graph, operand));
    if (head.kind == expr_kind::call) head.role = role_in_call(find_function(head.name), operands.size());
    if (head.role == op::and_ || head.role == op::or_)
        for (const expr_id operand : std::exchange(operands, {})) flatten(graph, operand, head.role, operands);
    if (head.kind == expr_kind::identifier && !operands.empty()) head = {.kind = expr_kind::member, .name = head.name};
    return graph.add(head, operands);
}

template <expression Expression>
statement statement_of_term(const Expression& given) {
    workspace w;
    w.in_query = true;
    w.choices = given.variant();
    plan& graph = w.written.graph;
    const expr_id root = with_roles(graph, Expression::lower(w));
    statement made{string_of(shown{graph, root, limits::source_bytes})};
    bind_values(made.parameters, given);
    return made;
}

struct inlining_formatter : fmt::formatter<fmt::string_view> {
    template <class T>
    auto format(const T& subject, auto& context) const {
        const auto write = [&](const statement& sent) {
            return fmt::formatter<fmt::string_view>::format(inlined(sent), context);
        };
        if constexpr (expression<T>)
            return write(statement_of_term(subject));
        else if constexpr (any_query<T>)
            return write(to_statement(subject));
        else
            return write(subject);
    }
};

}  // namespace pushdown::detail

template <class T>
    requires pushdown::expression<T> || pushdown::any_query<T> || std::same_as<T, pushdown::statement>
struct fmt::formatter<T> : pushdown::detail::inlining_formatter {};
