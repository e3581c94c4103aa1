#pragma once

#include "pushdown/plan/relation.hpp"

/// A DateTime may get another zone on its way up without a conversion: in a UNION, by USING, or as a column that a
/// view, a Merge or a Distributed table declares. The engine takes the two types for one, and computes `toDate` in the
/// old zone or the new as its plan falls out. No rule can know which, and any change to the plan may switch it.
namespace pushdown::detail {

constexpr bool differ_in_zone(const type& a, const type& b) {
    return a.family == type_family::datetime && b.family == type_family::datetime && a.time_zone() != b.time_zone();
}

constexpr bool branches_differ_in_zone(const plan_view& graph, const node& combined) {
    const range_of<named_column> outputs = graph.columns_in(combined.columns);
    for (const expr_id branch : graph.operands(combined.arguments)) {
        const range_of<named_column> own = columns_of(graph, graph[branch].node);
        for (int i = 0; i < own.size && i < outputs.size; ++i)
            if (differ_in_zone(own[i].result, outputs[i].result)) return true;
    }
    return false;
}

/// For the columns of USING and those that a view declares, whose operands are what they are made of.
constexpr bool operands_differ_in_zone(const plan_view& graph, const node& n) {
    for (const named_column& column : graph.columns_in(n.columns))
        for (const expr_id operand : graph.operands(column.value))
            if (differ_in_zone(graph[operand].result, column.result)) return true;
    return false;
}

constexpr bool differ_in_zone(range_of<named_column> declared, range_of<named_column> stored) {
    for (int i = 0; i < declared.size; ++i) {
        const int index = find_column(stored, declared[i].name, i < stored.size ? i : 0);
        if (index != none && differ_in_zone(declared[i].result, stored[index].result)) return true;
    }
    return false;
}

constexpr bool relabels_time_zone(const plan_view& graph, const node& n) {
    if (n.kind == node_kind::set_operation) return branches_differ_in_zone(graph, n);
    return (n.kind == node_kind::join || n.clauses().converts_to_declared) && operands_differ_in_zone(graph, n);
}

}  // namespace pushdown::detail
