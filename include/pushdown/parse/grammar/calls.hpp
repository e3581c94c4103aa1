#pragma once

#include "pushdown/parse/grammar/windows.hpp"

/// Calls of functions and aggregates.
namespace pushdown::detail::grammar {

/// In `arrayMap(x, y -> x + y, a, b)`, `x` is the lambda's too.
constexpr void gather_lambda_variables(parser& p, list<expr_id>& items) {
    if (p.tokens.problem.failed) return;
    int count = 0;
    while (count < items.size() && p.is_bare_name(items[count])) ++count;
    if (count == 0 || count == items.size() || p.graph[items[count]].kind != expr_kind::lambda ||
        p.graph[items[count]].operands.count != 2)
        return;
    const expr_id last = items[count];
    items[count] = p.graph.operand(last, 0);
    list<expr_id> gathered{1, p.lambda({items.begin(), count + 1}, p.graph.operand(last, 1))};
    gathered.append({items.begin() + count + 1, items.size() - count - 1});
    items = std::move(gathered);
}

constexpr void arguments(parser& p, expr& head, list<expr_id>& out) {
    p.tokens.expect("(");
    if (at_modifier(p, "DISTINCT") && p.tokens.accept("DISTINCT"))
        head.name = p.joined(head.name, "Distinct");
    else if (at_modifier(p, "ALL"))
        p.tokens.skip();
    if (equal_ignoring_case(head.name, "count") && p.tokens.at("*", ")")) p.tokens.skip();
    if (at_query(p)) {
        out.push(p.subquery(p.query()));
    } else if (!p.tokens.at(")")) {
        out.append(comma_separated(p));
        // SUBSTRING(s FROM 1 FOR 2)
        while (p.tokens.accept("PLACING") || p.tokens.accept("FROM") || p.tokens.accept("FOR"))
            out.push(p.expression());
        gather_lambda_variables(p, out);
    }
    p.tokens.expect(")");
}

constexpr expr_id function_call(parser& p, const text& name) {
    expr head{.kind = expr_kind::call, .name = name};
    list<expr_id> operands;
    arguments(p, head, operands);
    if (p.tokens.at("(")) {
        head.index = operands.size();
        arguments(p, head, operands);
    }
    if (!p.tokens.accept("IGNORE", "NULLS") && p.tokens.accept("RESPECT", "NULLS")) {
        head.name = p.joined(head.name, "_respect_nulls");
        head.traits = has::own_name;
    }
    if (p.tokens.accept("FILTER", "(")) {
        p.tokens.expect("WHERE");
        operands.push(closed(p, p.expression()));
        head.name = p.joined(head.name, "If");
    }
    if (head.name == "lambda" && operands.size() == 2 && p.is_call_of(operands[0], "tuple"))
        return p.lambda(p.graph.operands(operands[0]), operands[1]);
    const expr_id whole = p.add(head, operands);
    return p.tokens.accept("OVER") ? window(p, whole) : whole;
}

}  // namespace pushdown::detail::grammar
