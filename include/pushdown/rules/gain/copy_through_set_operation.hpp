#pragma once

#include "pushdown/rules/gain/context.hpp"

namespace pushdown::detail {

/// One branch of a set operation, and the predicates on the result.
struct branch_crossing {
    rewrite_context& c;
    const predicates& above;
    node_id branch = no_node;
    bool is_union = false;

    /// The predicates said of the branch's columns, as far as those have a common type that `suits`.
    constexpr predicates inside(const auto& suits) const {
        plan& graph = c.graph;
        const range_of<named_column> own = columns_of(graph, branch);
        const auto own_column = [&](expr_id use) {
            const int index = graph[use].index;
            const type& common = graph[use].result;
            if (index == none || index >= own.size || !own[index].result.is_known() || !suits(common))
                return add_opaque(graph);
            const expr_id column = graph.add_column_use(branch, index, own[index]);
            return common.bare() == own[index].result.bare() ? column : add_cast(graph, column, common);
        };
        predicates below;
        for (const predicate& n : above) c.pass(below, n, replace_columns(graph, n.term, own_column));
        return below;
    }
};

///     SELECT * FROM (SELECT id FROM a EXCEPT SELECT id FROM b) WHERE id = 7
///     SELECT * FROM (SELECT id FROM a WHERE id = 7 EXCEPT SELECT id FROM b WHERE id = 7) WHERE id = 7
///
/// Whether a row is in the result depends only on the rows that equal it, and those pass or fail with it. They are
/// compared in the common type, so that is what the condition sees: a Date that became a DateTime has a time of day.
template <>
constexpr candidates propose<"copy_through_set_operation">(branch_crossing& at) {
    if (at.is_union) return {};
    return implying(at.inside([](const type& common) { return has_exact_equality(common); }));
}

}  // namespace pushdown::detail
