#pragma once

#include "pushdown/rules/gain/range_indexes.hpp"
#include "pushdown/rules/gain/search_writer.hpp"

namespace pushdown::detail {

/// That a table may hold far dates in a column, on which functions wrap around. Most tables have none, and then neither
/// an index nor a rule goes wrong on them. If the column is in the partition key, the server knows without reading.
///
/// `column` is of `table`, which is a read without FINAL.
constexpr expr_id add_far_check(rewrite_context& c, const settings& active, node_id table, expr_id column,
                                const text& name) {
    plan& graph = c.graph;
    search_writer write{c, active};
    const expr_id is_far =
        with_far_dates(graph,
                       add_predicate(graph, "or", add_predicate(graph, "less", column, graph.add_string("1970-01-08")),
                                     add_predicate(graph, "greaterOrEquals", column, graph.add_string("2105-12-01"))),
                       column);
    const expr_id has_some =
        add_predicate(graph, "or", add_predicate(graph, "greater", write.count(), graph.add_integer(0)),
                      write.settings_are_unsafe(true));
    return write.scalar(write.without_final(write.search(table, has_some, {.where = is_far})), 1, name);
}

}  // namespace pushdown::detail
