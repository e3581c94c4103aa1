#pragma once

#include "pushdown/rules/gain/step_crossing.hpp"

namespace pushdown::detail {

///     SELECT * FROM (SELECT shop, sum(n) FROM e GROUP BY ROLLUP(shop, day)) WHERE shop = 3
///     SELECT * FROM (SELECT shop, sum(n) FROM e WHERE shop = 3 GROUP BY ROLLUP(shop, day)) WHERE shop = 3
///
/// A row of the result either has a real value of the key, and sums up only rows with that value, or has the default.
/// So the condition must fail on the default: `shop < 5` keeps the grand total, which needs every shop.
template <>
constexpr candidates propose<"copy_through_subtotals">(step_crossing& at) {
    if (at.crossed.kind != step_kind::subtotals) return {};
    plan& graph = at.c.graph;
    predicates below;
    list<expr_id> keys;
    for (const expr_id item : at.keys())
        for (const expr_id key :
             at.s.clauses().groups == grouping::sets ? graph.operands(item) : range_of<expr_id>{&item, 1})
            if (!contains_same(graph, keys, key)) keys.push(key);
    for (const expr_id key : keys) {
        predicates on_key;
        pass_by_keys(at.c, on_key, at.above, {&key, 1});
        const expr_id padded = graph.add_column_use(no_node, 0, {.result = graph[key].result});
        for (const predicate& n : on_key) {
            // Another key that is a function of this one has a default of its own.
            const bool uses_other_key = any_term(graph, n.term, has::column, [&](expr_id id) {
                return graph[id].size > graph[key].size && contains_same(graph, keys, id);
            });
            const expr_id of_default = replaced(graph, n.term, key, padded);
            // Under `group_by_use_nulls`, which the profile may not know of, the default is NULL.
            const auto fails = [&](evaluator::columns contents) {
                return evaluator{graph, contents}(of_default).keeps() == answer::no;
            };
            if (!uses_other_key && fails(evaluator::columns::defaults) && fails(evaluator::columns::nulls))
                below.push(n);
        }
    }
    return implying(below);
}

}  // namespace pushdown::detail
