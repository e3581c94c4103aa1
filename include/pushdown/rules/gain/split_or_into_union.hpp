#pragma once

#include "pushdown/rules/gain/key_conditions.hpp"

namespace pushdown::detail {

///     SELECT * FROM t WHERE id = 10 OR region = 3             PARTITION BY region ORDER BY id
///     SELECT * FROM (SELECT * FROM t WHERE region = 3
///                    UNION ALL SELECT * FROM t WHERE id = 10 AND NOT (region = 3)) WHERE ...
///
/// The engine prunes by an OR only if one index serves every branch. Apart, each side has its own. The second leaves
/// out what the first returns, or a row that passes both would count twice. As the first picks whole partitions, no
/// part is read by both.
///
/// Gives the union, or `no_node`.
constexpr node_id split_by(scan& read, const predicate& either) {
    plan& graph = read.graph;
    const node s = graph.nodes[read.select()];
    if (graph[either.term].role != op::or_ || read.is_final() || !read.is_local() || read.is_in_kept_view() ||
        read.assumes_near_dates() || s.input != read.id || s.clauses().limit != no_expr || s.passes_input ||
        !is_movable(graph, either.term) || !read.tolerates(either.term) || !read.is_alike_in_each_read(either.term) ||
        has_zoneless_time(graph, either.term))
        return no_node;
    key_conditions indexes{read, false};
    list<expr_id> by_partition;
    list<expr_id> by_key;
    for (const expr_id branch : graph.operands(either.term)) {
        const bool is_safe = all_atoms(graph, branch, [&](expr_id atom) { return indexes.is_safe_for_indexes(atom); });
        const bool prunes_by_key = (indexes.use_of(branch) & by_index::first_key) != 0;
        if (!is_safe || (!prunes_by_key && (!indexes.picks_whole_partitions(branch) || graph[branch].result.nullable)))
            return no_node;
        (prunes_by_key ? by_key : by_partition).push(branch);
    }
    if (by_key.empty() || by_partition.empty() || !read.can_be_wrapped()) return no_node;

    const expr_id first = joined(graph, op::or_, by_partition);
    const expr_id rest =
        joined(graph, op::and_, joined(graph, op::or_, by_key), add_predicate(graph, "not", {&first, 1}));
    list<expr_id> branches;
    for (const expr_id filter : {first, rest}) {
        const node_id table = read.add_read_of_table();
        const expr_id where = with_origin_of(graph, either.origin, read.over(table, filter));
        const node_id branch =
            graph.add({.input = table, .passes_input = true, .size = 2, .details = select_clauses{.where = where}});
        branches.push(graph.add({.kind = expr_kind::subquery, .traits = has::subquery, .node = branch}));
    }
    list<named_column> columns;
    for (const named_column& column : columns_of(read.table()))
        columns.push({column.name, column.result, no_expr, column.kind});
    return graph.add({.kind = node_kind::set_operation,
                      .columns = graph.add_columns(columns),
                      .name = "UNION ALL",
                      .arguments = graph.add_list(branches),
                      .size = 5});
}

template <>
constexpr candidates propose<"split_or_into_union">(filtered_read& at) {
    if (at.residual.size() < at.rows.size()) return {};
    for (const predicate& either : at.residual)
        if (const node_id both = split_by(at.read, either); both != no_node)
            return {1, {.does = action::set_source, .condition = either, .target = at.read.id, .query = both}};
    return {};
}

}  // namespace pushdown::detail
