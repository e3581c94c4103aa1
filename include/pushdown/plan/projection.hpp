#pragma once

#include <cstdint>

#include "pushdown/plan/relation.hpp"

/// A table's projections. Each is stored as one term of its plan, whose layout only this header knows.
namespace pushdown::detail {

enum class projection_kind : std::uint8_t {
    sorted,       ///< `(SELECT ... ORDER BY key)`.
    aggregating,  ///< `(SELECT ... [GROUP BY key])`.
    index,        ///< `INDEX key TYPE basic`: it holds its key, and where each row stands in the table.
    other,        ///< An INDEX of another type. Its key is not known to be the order of its rows.
};

/// Its expressions are over the table's own row. Once they are bound, aliases and `*` are expanded in them.
struct projection {
    text name{};
    projection_kind kind = projection_kind::other;
    text definition{};          ///< All that follows the name, as written.
    expr_id outputs = no_expr;  ///< A list: what it selects. It stores its key too.
    expr_id key = no_expr;      ///< A list.
    expr_id where = no_expr;
    expr_id with = no_expr;  ///< Only before names are bound.

    constexpr bool aggregates() const { return kind == projection_kind::aggregating; }
};

constexpr expr_id add_projection(plan& graph, const projection& added) {
    const auto or_empty = [&graph](expr_id id) { return id == no_expr ? graph.add_list({}) : id; };
    const expr_id parts[] = {graph.add_string(added.definition), or_empty(added.outputs), or_empty(added.key),
                             or_empty(added.where), or_empty(added.with)};
    return graph.add({.kind = expr_kind::binding, .index = static_cast<int>(added.kind), .name = added.name},
                     {parts, 5});
}

constexpr list<projection> projections_of(const relation& table) {
    const plan_view& graph = table.body;
    list<projection> all;
    for (const expr_id id : graph.operands(table.projections)) {
        const range_of<expr_id> parts = graph.operands(id);
        all.push({graph[id].name, static_cast<projection_kind>(graph[id].index), graph[parts[0]].name, parts[1],
                  parts[2], graph[parts[3]].kind == expr_kind::list ? no_expr : parts[3], parts[4]});
    }
    return all;
}

/// Whether a projection stores the table's column of this index as it is.
constexpr bool stores_column(const relation& table, const projection& stored, int column) {
    for (const expr_id part : {stored.outputs, stored.key})
        for (const expr_id id : table.body.operands(part))
            if (table.body[id].kind == expr_kind::column && table.body[id].index == column) return true;
    return false;
}

}  // namespace pushdown::detail
