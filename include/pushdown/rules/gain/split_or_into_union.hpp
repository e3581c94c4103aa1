#pragma once

#include "pushdown/rules/gain/key_conditions.hpp"

namespace pushdown::detail {

///     SELECT * FROM t WHERE id = 10 OR region = 3             PARTITION BY region ORDER BY id
///     SELECT * FROM (SELECT * FROM t WHERE id = 10
///                    UNION ALL SELECT * FROM t WHERE region = 3 AND NOT ifNull(id = 10, 0)) WHERE ...
///
/// The engine prunes by an OR only if one index serves every branch. Apart, each side has its own. The second leaves
/// out what the first returns, or a row that passes both would count twice.
///
/// `either` is over the table's own row. Says whether it has split the read.
constexpr bool split_or_into_union(scan& read, const need& either) {
    plan& graph = read.graph;
    const node s = graph.nodes[read.select()];
    if (graph[either.term].role != op::or_ || read.is_final() || !read.is_local() || s.input != read.id ||
        s.limit != none || s.passes_input || !read.c.allows(rule_id::split_or_into_union) ||
        !is_movable(graph, either.term) || misleads_indexes(graph, either.term))
        return false;
    key_conditions indexes{read, false};
    list<expr_id> sides[2];
    for (const expr_id branch : graph.operands(either.term)) {
        needs derived;
        indexes.derive(derived, {branch});
        index_set use = 0;
        for (const need& n : derived) use |= n.rules == 0 ? indexes.use_of(n.term) : 0;
        if ((use & (by_index::first_key | by_index::partitions)) == 0 || indexes.needs_shield(branch)) return false;
        sides[(use & by_index::first_key) != 0 ? 0 : 1].push(branch);
    }
    if (sides[0].empty() || sides[1].empty() || !read.can_be_wrapped()) return false;

    const expr_id by_key = joined(graph, op::or_, sides[0]);
    const expr_id returned = add_call(graph, "ifNull", types::uint8, by_key, graph.add_integer(0));
    const expr_id rest =
        joined(graph, op::and_, joined(graph, op::or_, sides[1]), add_predicate(graph, "not", {&returned, 1}));
    list<expr_id> branches;
    for (const expr_id filter : {by_key, rest}) {
        const node_id table = read.add_read(false);
        const expr_id where = with_origin_of(graph, either.origin, read.over(table, filter));
        const node_id branch = graph.add({.input = table, .passes_input = true, .where = where, .size = 2});
        branches.push(graph.add({.kind = expr_kind::subquery, .traits = has::subquery, .node = branch}));
    }
    list<named_column> columns;
    for (const named_column& column : columns_of(read.table()))
        columns.push({column.name, column.result, none, column.kind});
    read.wrap(read.id, graph.add({.kind = node_kind::set_operation,
                                  .columns = graph.add_columns(columns),
                                  .name = "UNION ALL",
                                  .arguments = graph.add_list(branches),
                                  .size = 5}));
    read.c.record(either, bit_of(rule_id::split_or_into_union));
    return true;
}

}  // namespace pushdown::detail
