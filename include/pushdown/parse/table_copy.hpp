#pragma once

#include "pushdown/parse/table_engines.hpp"
#include "pushdown/plan/traversal.hpp"

/// `CREATE TABLE copy AS model`. The model may be bound or not; the copy is not.
namespace pushdown::detail {

constexpr expr_id unbound_copy(const plan_view& from, expr_id id, plan& into) {
    if (id == no_expr) return no_expr;
    return copy_expr(from, id, into, [&](expr_id term) {
        const expr& e = from[term];
        return e.kind == expr_kind::column ? into.add({.kind = expr_kind::identifier, .name = e.name, .span = e.span})
                                           : no_expr;
    });
}

constexpr named_column copy_column(const relation& model, named_column column, plan& into) {
    if (model.is_view()) return {column.name, column.result};
    column.value = unbound_copy(model.body, column.value, into);
    return column;
}

/// Gives a table the model's columns, and its engine and keys, unless it has its own.
constexpr void copy_structure(const relation& model, range_of<named_column> columns, owned_relation& into) {
    const auto copy = [&](expr_id id) { return unbound_copy(model.body, id, into.graph); };
    relation& head = into.head;
    if (head.declared.count == 0) {
        list<named_column> copies;
        for (const named_column& column : columns) copies.push(copy_column(model, column, into.graph));
        head.declared = into.graph.add_columns(copies);
    }
    if (head.engine.empty()) {
        head.engine = model.engine;
        head.engine_arguments = copy(model.engine_arguments);
        head.kind = kind_of_engine(head.engine);
        if (head.options.empty()) head.options = model.options;
    }
    if (!head.is_merge_tree()) return;
    if (head.order_by == no_expr && head.primary_key == no_expr) head.order_by = copy(model.order_by);
    if (head.primary_key == no_expr && model.primary_key != model.order_by) head.primary_key = copy(model.primary_key);
    if (head.partition_by == no_expr) head.partition_by = copy(model.partition_by);
    head.indexes = copy(model.indexes);
    head.projections = copy(model.projections);
}

constexpr void copy_structure(const relation& model, owned_relation& into) {
    copy_structure(model, columns_of(model), into);
}

}  // namespace pushdown::detail
