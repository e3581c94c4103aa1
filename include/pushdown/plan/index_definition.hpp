#pragma once

#include <cstdint>

#include "pushdown/plan/relation.hpp"

/// A table's skip indexes. Each is stored as one term of its plan, whose layout only this header knows.
namespace pushdown::detail {

enum class index_kind : std::uint8_t { minmax, set, bloom_filter, tokenbf_v1, ngrambf_v1, text, other };

/// The engine takes these names in any letter case.
constexpr index_kind index_kind_named(const text& name) {
    constexpr text names[] = {"minmax", "set", "bloom_filter", "tokenbf_v1", "ngrambf_v1", "text"};
    for (int kind = 0; kind < static_cast<int>(index_kind::other); ++kind)
        if (equal_ignoring_case(name, names[kind])) return static_cast<index_kind>(kind);
    return index_kind::other;
}

/// `INDEX name key TYPE kind_name arguments`.
struct index_definition {
    text name;
    expr_id key = no_expr;  ///< A list of expressions over the table's own row.
    index_kind kind = index_kind::other;
    text kind_name;
    text arguments;  ///< All that follows the kind, as written: `(0.01) GRANULARITY 4`.
};

constexpr expr_id add_index(plan& graph, const text& name, expr_id key, const text& kind_name, const text& arguments) {
    const expr_id parts[] = {key, graph.add_string(kind_name), graph.add_string(arguments)};
    return graph.add({.kind = expr_kind::binding, .index = static_cast<int>(index_kind_named(kind_name)), .name = name},
                     {parts, 3});
}

constexpr int index_count(const relation& table) { return table.body.operands(table.indexes).size; }

constexpr index_definition index_at(const relation& table, int place) {
    const plan_view& graph = table.body;
    const expr_id id = graph.operand(table.indexes, place);
    const range_of<expr_id> parts = graph.operands(id);
    return {graph[id].name, parts[0], static_cast<index_kind>(graph[id].index), graph[parts[1]].name,
            graph[parts[2]].name};
}

constexpr list<index_definition> indexes_of(const relation& table) {
    list<index_definition> all;
    for (int i = 0, count = index_count(table); i < count; ++i) all.push(index_at(table, i));
    return all;
}

}  // namespace pushdown::detail
