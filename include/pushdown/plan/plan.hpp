#pragma once

#include "pushdown/plan/expr.hpp"
#include "pushdown/plan/node.hpp"
#include "pushdown/support/arena.hpp"
#include "pushdown/support/id_range.hpp"
#include "pushdown/support/limits.hpp"
#include "pushdown/support/list.hpp"

namespace pushdown::detail {

/// A graph of nodes and expressions, read-only. It looks the same frozen in a `constexpr` relation and while it grows.
struct plan_view {
    const expr* exprs = nullptr;
    const expr_id* operand_ids = nullptr;
    const node* nodes = nullptr;
    const named_column* columns = nullptr;

    constexpr const expr& operator[](expr_id id) const { return exprs[id]; }

    /// Nothing for `no_expr`, so an absent clause reads as an empty list.
    constexpr range_of<expr_id> operands(expr_id id) const {
        if (id == no_expr || exprs[id].operands.count == 0) return {};
        return {operand_ids + exprs[id].operands.first, exprs[id].operands.count};
    }
    constexpr expr_id operand(expr_id id, int i) const { return operand_ids[exprs[id].operands.first + i]; }

    constexpr range_of<named_column> columns_in(slice part) const {
        if (part.count == 0) return {};
        return {columns + part.first, part.count};
    }
};

/// A plan that grows. Expressions, operands and columns stay where they are; a reference to a node is good only until
/// the next node is added.
class plan : public plan_view {
public:
    constexpr plan() = default;

    /// Forgets all that was added.
    constexpr void clear() {
        exprs_.size = operands_.size = columns_.size = 0;
        nodes_.truncate(0);
    }

    constexpr int expr_count() const { return exprs_.size; }
    constexpr int operand_count() const { return operands_.size; }
    constexpr int node_count() const { return nodes_.size(); }
    constexpr int column_count() const { return columns_.size; }

    /// All but the first `skipped`.
    constexpr id_range<expr_id> expr_ids(int skipped = 0) const { return {expr_id{skipped}, expr_count() - skipped}; }
    constexpr id_range<node_id> node_ids(int skipped = 0) const { return {node_id{skipped}, node_count() - skipped}; }

    constexpr void reserve(int expressions, int named_columns) {
        exprs_.reserve(exprs_.size + expressions);
        columns_.reserve(columns_.size + named_columns);
        exprs = exprs_.data;
        columns = columns_.data;
    }

    constexpr expr_id add(const expr& leaf) {
        const expr_id id{exprs_.push(leaf)};
        exprs = exprs_.data;
        return id;
    }

    /// Adds `head` over these operands. It keeps the traits it has, and gains theirs.
    constexpr expr_id add(const expr& head, range_of<expr_id> below) { return add(head, head.traits, below); }

    /// The same, with `traits` in the place of those that `head` has.
    constexpr expr_id add(const expr& head, unsigned traits, range_of<expr_id> below) {
        const int first = operands_.size;
        const int count = below.size;
        expr_id* const listed = operands_.extend(count);
        int size = 1;
        int height = 1;
        for (int i = 0; i < count; ++i) {
            const expr& part = exprs[listed[i] = below.data[i]];
            traits |= part.traits;
            if (size <= limits::expression_size) size += part.size;
            if (part.height >= height) height = part.height + 1;
        }
        const expr_id id{exprs_.push(head)};
        expr& added = exprs_.data[id];
        added.traits = traits;
        added.operands = {first, count};
        added.size = size;
        added.height = height;
        exprs = exprs_.data;
        operand_ids = operands_.data;
        return id;
    }

    constexpr expr_id add(const expr& head, expr_id only) { return add(head, range_of<expr_id>{&only, 1}); }
    constexpr expr_id add(const expr& head, expr_id first, expr_id second) {
        const expr_id both[] = {first, second};
        return add(head, range_of<expr_id>{both, 2});
    }

    constexpr expr_id add_list(range_of<expr_id> items) { return add({.kind = expr_kind::list}, items); }
    constexpr expr_id add_integer(wide_int value) { return add({.result = type_of_integer(value), .integer = value}); }
    constexpr expr_id add_string(const text& value) { return add({.name = value, .result = types::string}); }
    constexpr expr_id add_column_use(node_id source, int index, const named_column& used,
                                     const source_span& span = {}) {
        return add({.kind = expr_kind::column,
                    .traits = has::column,
                    .node = source,
                    .index = index,
                    .name = used.name,
                    .result = used.result,
                    .span = span});
    }

    /// Gives the span to a new term and to those below it, as far as they have none.
    constexpr expr_id place(expr_id id, const source_span& span) {
        expr& placed = exprs_.data[id];
        if (placed.span.end != none || span.end == none) return id;
        placed.span = span;
        for (int i = 0; i < placed.operands.count; ++i) place(operand_ids[placed.operands.first + i], span);
        return id;
    }

    constexpr node_id add(const node& added) {
        const node_id id{nodes_.push(added)};
        nodes = nodes_.begin();
        return id;
    }

    constexpr node& edit(node_id id) { return nodes_[id]; }

    constexpr void add_column(const named_column& added) {
        columns_.push(added);
        columns = columns_.data;
    }

    constexpr slice add_columns(range_of<named_column> added) {
        const slice part{columns_.size, added.size};
        if (columns_.size == 0) columns_.reserve(added.size);
        for (int i = 0; i < added.size; ++i) columns_.push(added.data[i]);
        columns = columns_.data;
        return part;
    }

private:
    arena<expr> exprs_;
    arena<expr_id> operands_;
    list<node> nodes_;
    arena<named_column> columns_;
};

}  // namespace pushdown::detail
