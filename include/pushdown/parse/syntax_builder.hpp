#pragma once

#include <concepts>

#include "pushdown/parse/numbers.hpp"
#include "pushdown/parse/token_stream.hpp"
#include "pushdown/plan/plan.hpp"

namespace pushdown::detail {

namespace has {
/// Only before names are bound: sugar whose column the engine names otherwise than the calls that stand for it.
inline constexpr unsigned own_name = 1U << 30U;
}  // namespace has

/// What the parsers share: their tokens, the plan that they fill, and the making of terms. Names stay unbound here, and
/// sugar such as BETWEEN and CASE becomes the calls that the engine makes of it.
class syntax_builder {
public:
    constexpr syntax_builder(token_stream& source, plan& into) : tokens{source}, graph{into} {}

    /// Adds a term over operands, unless that passes the limits. A failed parse has `no_expr` among its operands.
    constexpr expr_id add(const expr& head, range_of<expr_id> operands) {
        if (tokens.problem.failed) return no_expr;
        const expr_id id = graph.add(head, operands);
        if (graph[id].height > limits::expression_height)
            tokens.fail(tokens.position(), "more than ", limits::expression_height,
                        " operators stand above each other");
        else if (graph[id].size > limits::expression_size)
            tokens.fail(tokens.position(), "the expression has more than ", limits::expression_size, " terms");
        return id;
    }

    constexpr expr_id make(expr_kind kind, const text& name, std::same_as<expr_id> auto... operands) {
        const expr_id ids[] = {operands..., no_expr};
        const unsigned traits = kind == expr_kind::alias ? has::alias : 0;
        return add({.kind = kind, .traits = traits, .name = name}, {ids, sizeof...(operands)});
    }
    constexpr expr_id call(const text& name, std::same_as<expr_id> auto... operands) {
        return make(expr_kind::call, name, operands...);
    }
    constexpr expr_id call(const text& name, range_of<expr_id> operands) {
        return add({.kind = expr_kind::call, .name = name}, operands);
    }
    constexpr expr_id list_of(range_of<expr_id> items) { return add({.kind = expr_kind::list}, items); }
    constexpr expr_id with_own_name(expr_id id) {
        if (id == no_expr) return no_expr;
        expr marked = graph[id];
        marked.traits |= has::own_name;
        return graph.add(marked);
    }
    constexpr expr_id subquery(node_id query) {
        return add(
            {.kind = expr_kind::subquery, .traits = has::subquery, .node = query, .span = graph.nodes[query].span}, {});
    }

    /// From `start` to the end of the last token taken.
    constexpr source_span since(int start) const { return {start, tokens.taken_end()}; }

    /// Terms are made without a span. Once a form is read whole, this gives its span to all that were made for it.
    constexpr expr_id spanned(expr_id id, int start) {
        if (id != no_expr && graph.exprs[id].span.end == none) graph.place(id, since(start));
        return id;
    }

    constexpr text joined(const auto&... parts) {
        string_buffer whole;
        (whole << ... << parts);
        return tokens.store.keep(whole);
    }

    constexpr expr_id number(const token& digits, bool negative) {
        if (const auto value = integer_value(digits.value); value && (!negative || -*value >= INT64_MIN))
            return graph.add_integer(negative ? -*value : *value);
        return graph.add({.name = negative ? joined('-', digits.value) : digits.value, .result = types::float64});
    }

    /// The source of the tokens up to where `stops` holds or the enclosing bracket or statement ends.
    constexpr text source_until(const auto& stops) {
        const int start = tokens.position();
        while (!tokens.at_end() && !tokens.at(")") && !tokens.at(";") && !stops()) tokens.skip_balanced();
        return tokens.source_since(start);
    }

    token_stream& tokens;
    plan& graph;
    bool as_written_only = false;  ///< The statement has syntax that the printer cannot give back.
};

}  // namespace pushdown::detail
