#pragma once

#include "pushdown/plan/plan.hpp"

namespace pushdown::detail {

/// The names that a SELECT declares, as lists. They are gone once it is bound, so a node has no fields for them: until
/// then they are its `arguments`.
struct declarations {
    expr_id with = no_expr;          ///< Aliases, and CTEs: bindings of their subqueries.
    expr_id windows = no_expr;       ///< Bindings.
    expr_id column_names = no_expr;  ///< For its columns, in order.
    expr_id cursor = no_expr;        ///< What a builder's page starts after. It is no list.
};

constexpr expr_id add_declarations(plan& graph, const declarations& declared) {
    if (declared.with == no_expr && declared.windows == no_expr && declared.column_names == no_expr &&
        declared.cursor == no_expr)
        return no_expr;
    const auto or_empty = [&graph](expr_id id) { return id == no_expr ? graph.add_list({}) : id; };
    const expr_id parts[] = {or_empty(declared.with), or_empty(declared.windows), or_empty(declared.column_names),
                             declared.cursor};
    return graph.add_list({parts, declared.cursor == no_expr ? 3 : 4});
}

constexpr declarations declarations_of(const plan_view& syntax, const node& written) {
    if (written.kind != node_kind::select || written.arguments == no_expr) return {};
    const range_of<expr_id> parts = syntax.operands(written.arguments);
    return {parts[0], parts[1], parts[2], parts.size > 3 ? parts[3] : no_expr};
}

}  // namespace pushdown::detail
