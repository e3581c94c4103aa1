#pragma once

#include "pushdown/analysis/verdict.hpp"
#include "pushdown/plan/relation.hpp"
#include "pushdown/print/expression_printer.hpp"

namespace pushdown::detail {

/// Follows a column back through views, subqueries and unions for as long as it is only renamed.
class lineage {
public:
    /// Where the trail ends on one branch: at a table's column, or at an expression.
    struct source {
        const relation* owner = nullptr;
        text column;
        expr_id computed_by = no_expr;  ///< In the owner's plan.
        bool is_plain = true;           ///< Neither computed, nor converted, nor lost.
    };

    /// `until` ends the trail early, at a view or a Distributed table of that name.
    constexpr lineage(const relation& subject, int index, const qualified_name& until) : until_{until} {
        from_relation(subject, index, false);
    }

    list<source> sources;

private:
    constexpr void from_relation(const relation& owner, int index, bool may_end = true) {
        const named_column column = columns_of(owner)[index];
        const bool ends = may_end && owner.id == until_;
        if (owner.is_view() && !ends) return from_node(owner, owner.root, index);
        if (column.kind == column_kind::alias && !ends) {
            const expr& value = owner.body[column.value];
            if (value.kind == expr_kind::column) return from_relation(owner, value.index);
            sources.push({&owner, column.name, column.value, false});
        } else if (ends || owner.targets.count == 0) {
            sources.push({&owner, column.name});
        }
        if (ends || column.kind == column_kind::alias) return;
        for (const node_id target : owner.targets) {
            const int below = find_column(columns_of(owner.body, target), column.name);
            below == none ? static_cast<void>(sources.push({&owner, column.name}))
                          : from_branch(owner, target, below, column);
        }
    }

    constexpr void from_branch(const relation& owner, node_id id, int index, const named_column& above) {
        const range_of<named_column> own = columns_of(owner.body, id);
        if (index < own.size && own[index].result == above.result)
            from_node(owner, id, index);
        else
            sources.push({&owner, above.name, no_expr, false});
    }

    constexpr void from_node(const relation& owner, node_id id, int index) {
        const plan_view& graph = owner.body;
        const node& n = graph.nodes[id];
        if (n.passes_input) return from_node(owner, n.input, index);
        if (n.table().resolved) return from_relation(*n.table().source, index);
        const named_column& column = graph.columns[n.columns.first + index];
        if (n.kind == node_kind::set_operation) {
            for (const expr_id branch : graph.operands(n.arguments))
                from_branch(owner, graph[branch].node, index, column);
            return;
        }
        const expr_id value = n.kind == node_kind::join && n.join().kind != join_kind::full
                                  ? graph.operand(column.value, n.join().kind == join_kind::right ? 1 : 0)
                                  : column.value;
        if (n.kind != node_kind::array_join && graph[value].kind == expr_kind::column && graph[value].index != none)
            from_node(owner, graph[value].node, graph[value].index);
        else
            sources.push({&owner, column.name, value, false});
    }

    qualified_name until_;
};

/// A relation, and each one that it reads from, however far below.
class relations_below {
public:
    constexpr explicit relations_below(const relation& top) {
        all.push(&top);
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way
        for (int i = 0; i < all.size(); ++i) {
            const relation& next = *all[i];
            searched_.truncate(0);
            if (next.is_view()) search(next.body, next.root);
            for (const node_id target : next.targets) search(next.body, target);
        }
    }

    list<const relation*> all;

private:
    constexpr void search(const plan_view& graph, node_id id) {
        if (id == no_node || searched_.contains(id)) return;
        searched_.push(id);  // a CTE may be read many times
        const node& n = graph.nodes[id];
        if (n.table().resolved && !all.contains(n.table().source)) all.push(n.table().source);
        search(graph, n.input);
        search(graph, n.right);
        if (n.kind == node_kind::set_operation)
            for (const expr_id branch : graph.operands(n.arguments)) search(graph, graph[branch].node);
    }

    list<node_id> searched_;
};

/// Whether the column at `index` is `original` under another name, on every branch; in the relation `table` if named.
constexpr verdict judge_rename(const relation& view, int index, const qualified_name& table, const text& original) {
    const text& name = columns_of(view)[index].name;
    const lineage trail{view, index, table};
    for (const lineage::source& end : trail.sources) {
        if (end.computed_by != no_expr)
            return because(answer::no, '`', name, "` of ", view.id, " is computed in ", end.owner->id, " as `",
                           shown{end.owner->body, end.computed_by}, "`; expose ", original, " by a rename");
        if (!end.is_plain)
            return because(answer::no, '`', name, "` of ", view.id, " is converted to another type in ", end.owner->id,
                           "; give every branch the same type");
        if (end.column != original || (!table.name.empty() && end.owner->id != table))
            return because(answer::no, '`', name, "` of ", view.id, " is ", end.column, " of ", end.owner->id,
                           "; expose ", original, " by a rename");
    }
    return because(answer::yes, '`', name, "` of ", view.id, " is ", original, " of ", trail.sources[0].owner->id);
}

}  // namespace pushdown::detail
