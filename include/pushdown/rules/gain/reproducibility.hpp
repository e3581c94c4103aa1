#pragma once

#include "pushdown/rules/gain/key_order.hpp"

namespace pushdown::detail {

/// Decides whether a SELECT over one table has the same values of some terms each time it is evaluated on the same
/// parts, and throws on none of them. Which row `argMax` or `LIMIT 1 BY` picks among equals is left to chance, so only
/// what those rows have in common counts.
class reproducibility {
public:
    constexpr explicit reproducibility(rewrite_context& context) : c_{context}, graph_{context.graph} {}

    /// `terms` are over `from`, which is the SELECT's source or stands for it. Its own LIMIT is left aside.
    constexpr bool holds(const node& s, node_id select, node_id from, list<expr_id> terms) {
        bool is_alike = true;
        for_each_step(graph_, s, [&](const step& one) {
            is_alike = is_alike && ((one.kind == step_kind::limit && depth_ == 0) || crosses(s, one, terms));
        });
        columns.truncate(0);
        for (const expr_id term : terms) {
            if (!is_alike || !is_steady(term)) return false;
            for_each_term(graph_, term, has::column, [&](expr_id id) {
                if (graph_[id].kind == expr_kind::column && !contains_same(graph_, columns, id)) columns.push(id);
            });
        }
        for (const expr_id column : columns)
            if (graph_[column].node != from || graph_[column].index == none) return false;
        return is_alike && from != no_node && holds_of_source(from, select);
    }

    /// Whether all rows that a group and a place in its order may pick are alike in the terms.
    constexpr bool are_picked_by(expr_id groups, expr_id order, list<expr_id>& terms) {
        list<expr_id> keys;
        keys.append(graph_.operands(groups));
        for (const expr_id item : graph_.operands(order)) {
            if (!is_plain_sort_key(graph_, item)) return false;
            keys.push(without_modifiers(graph_, item));
        }
        for (const expr_id term : terms)
            if (!contains_same(graph_, keys, term) && !decided_by(graph_, term, keys)) return false;
        terms.append(keys);
        return true;
    }

    node_id read = no_node;
    node_id select_of_read = no_node;
    list<expr_id> columns;     ///< Those of the read that the terms depend on.
    bool is_buffered = false;  ///< A step looks at all rows, besides the SELECT's own sort.

private:
    constexpr bool holds_of_source(node_id from, node_id select) {
        const node source = graph_.nodes[from];
        if (source.kind == node_kind::read) return holds_of_table(from, select);
        if (source.kind != node_kind::subquery || source.open || !source.table().sample.empty()) return false;
        const node s = graph_.nodes[source.input];
        if (s.kind != node_kind::select || s.input == no_node) return false;
        list<expr_id> values;
        for (const expr_id column : columns) {
            values.push(value_of_column(graph_, s, graph_[column].index));
            if (graph_[values.back()].uses(has::query_value)) return false;
        }
        ++depth_;
        return holds(s, source.input, s.input, std::move(values));
    }

    constexpr bool holds_of_table(node_id id, node_id select) {
        scan table{c_, id, select};
        read = id;
        select_of_read = select;
        if (!table || !table.is_local() || !c_.reads_as_sender(id) || (table.is_final() && !table.final_picks_rows()))
            return false;
        for (const expr_id column : columns) {
            const expr_id stored = table.over_own_row(column);
            if (!is_steady(stored) || !table.is_alike_in_each_read(stored)) return false;
        }
        return true;
    }

    /// A view looks at the clock each time that it is read, and a dictionary may be loaded again.
    constexpr bool is_steady(expr_id term) const {
        const expr& e = graph_[term];
        const auto may_change = [&](expr_id id) {
            const expr& call = graph_[id];
            return call.callee->determinism == determinism::per_query && call.role != op::setting &&
                   (call.role != op::clock || e.uses(has::view_origin));
        };
        return is_repeatable(e) && !e.uses(has::window | has::array_join) && !may_throw(graph_, term) &&
               !any_term(graph_, term, has::query_value, may_change);
    }

    constexpr bool crosses(const node& s, const step& one, list<expr_id>& terms) {
        is_buffered = is_buffered || (facts_of(one.kind).buffers &&
                                      (depth_ > 0 || (one.kind != step_kind::sort && one.kind != step_kind::limit_by)));
        switch (one.kind) {
        case step_kind::project:
        case step_kind::sort: return true;
        case step_kind::filter: return terms.append(conjuncts_of(graph_, one.subject)), true;
        case step_kind::distinct:
            for (int i = 0; !s.passes_input && i < s.columns.count; ++i) terms.push(value_of_column(graph_, s, i));
            return !s.passes_input;
        case step_kind::limit_by: return are_picked_by(one.subject, s.clauses().order_by, terms);
        case step_kind::window: return crosses_window(terms);
        case step_kind::aggregate: return crosses_aggregation(one.subject, terms);
        default: return false;
        }
    }

    /// Of windows, only one that numbers its rows.
    constexpr bool crosses_window(list<expr_id>& terms) {
        expr_id window = no_expr;
        for (const expr_id term : terms)
            for_each_term(graph_, term, has::window, [&](expr_id id) {
                if (graph_[id].kind == expr_kind::window) window = id;
            });
        if (window == no_expr) return true;
        const expr& call = graph_[graph_.operand(window, 0)];
        if (call.role != op::looks_back || call.operands.count > 0) return false;
        for (expr_id& term : terms) term = replaced(graph_, term, window, graph_.add_integer(1));
        return are_picked_by(partition_of(graph_, window), graph_.operand(window, 2), terms);
    }

    constexpr bool crosses_aggregation(expr_id keys, list<expr_id>& terms) {
        const auto minds_order = [this](expr_id id) {
            const expr& e = graph_[id];
            const bool is_extreme = e.role == op::pick && e.callee->picks != extreme::neither;
            return (own_traits(e) & has::aggregate) != 0 && e.role != op::count &&
                   ((e.role != op::sum && !is_extreme) || !has_exact_equality(e.result));
        };
        for (const expr_id term : terms)
            if (any_term(graph_, term, has::aggregate, minds_order)) return false;
        terms.append(graph_.operands(keys));
        return true;
    }

    rewrite_context& c_;
    plan& graph_;
    int depth_ = 0;
};

}  // namespace pushdown::detail
