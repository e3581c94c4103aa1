#pragma once

#include "pushdown/rules/gain/context.hpp"

namespace pushdown::detail {

///     SELECT * FROM (SELECT id FROM a EXCEPT SELECT id FROM b) WHERE id = 7
///     SELECT * FROM (SELECT id FROM a WHERE id = 7 EXCEPT SELECT id FROM b WHERE id = 7) WHERE id = 7
///
/// Whether a row is in the result depends only on the rows that equal it, and those pass or fail with it. They are
/// compared in the common type, so that is what the condition sees: a Date that became a DateTime has a time of day.
///
/// Gives the predicates of one branch, of a UNION too.
constexpr predicates copy_through_set_operation(rewrite_context& c, const predicates& above, const node& combined,
                                                node_id branch) {
    plan& graph = c.graph;
    const rule_set by = combined.name.starts_with("UNION") ? 0 : bit_of("copy_through_set_operation");
    const range_of<named_column> own = columns_of(graph, branch);
    predicates below;
    for (const predicate& n : above)
        c.pass(below, n,
               replace_columns(graph, n.term,
                               [&](expr_id use) {
                                   const int index = graph[use].index;
                                   const type& common = graph[use].result;
                                   if (index == none || index >= own.size || !own[index].result.is_known() ||
                                       (by != 0 ? !has_exact_equality(common) : !common.is_known()))
                                       return add_opaque(graph);
                                   const expr_id column = graph.add_column_use(branch, index, own[index]);
                                   return common.bare() == own[index].result.bare() ? column
                                                                                    : add_cast(graph, column, common);
                               }),
               by);
    return below;
}

}  // namespace pushdown::detail
