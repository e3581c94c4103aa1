#pragma once

#include "pushdown/functions/calls.hpp"
#include "pushdown/parse/binding/reads.hpp"
#include "pushdown/parse/binding/stars.hpp"
#include "pushdown/parse/table_engines.hpp"
#include "pushdown/plan/projection.hpp"
#include "pushdown/support/name_index.hpp"

namespace pushdown::detail::binding {

/// Binds what a table has besides a query: its targets, columns, keys, indexes and projections.
class table_binder {
public:
    constexpr table_binder(binding_state& state, term_binder& terms, const relation& written, relation& bound)
        : state_{state}, terms_{terms}, written_{written}, head_{bound} {}

    constexpr void run() {
        state_.scopes.enter({});
        bind_targets();
        bind_columns();
        head_.engine_arguments = bind_engine_arguments();
        head_.partition_by = terms_.bind(written_.partition_by);
        head_.order_by = terms_.bind(written_.order_by != no_expr ? written_.order_by : written_.primary_key);
        head_.primary_key = written_.primary_key == no_expr ? head_.order_by : terms_.bind(written_.primary_key);
        head_.indexes = terms_.bind(written_.indexes);
        head_.projections = bind_projections();
        head_.folds = folding_of(head_.engine);
        if (!state_.problem.failed) check_primary_key();
    }

private:
    constexpr void bind_targets() {
        head_.targets.first = node_id{state_.graph.node_count()};
        const bool understood = for_each_target(
            written_, state_.context.names, state_.context.current_database, [&](const qualified_name& id) {
                node read{.kind = node_kind::read,
                          .database = id.database,
                          .name = id.name,
                          .span = {written_.position, written_.position}};
                // A Distributed table's shards may hold a table that this schema does not.
                if (const int index = state_.find_relation(id);
                    index != none && state_.context.names.entries[index].problem.empty())
                    resolve(state_, read);
                add_measured(state_, read);
                ++head_.targets.count;
            });
        if (!understood) state_.problem.report(written_.position, "the pattern of this Merge table is not understood");
    }

    constexpr range_of<named_column> columns_as_written() const {
        if (written_.declared.count > 0) return state_.syntax.columns_in(written_.declared);
        if (head_.root != no_node) return columns_of(state_.graph, head_.root);
        return head_.targets.count > 0 ? columns_of(state_.graph, head_.targets.first) : range_of<named_column>{};
    }

    constexpr void bind_columns() {
        columns_.append(columns_as_written());
        state_.own_columns = columns_;
        if (written_.declared.count > 0) check_distinct(columns_);
        for (named_column& column : columns_) {
            if (written_.declared.count == 0)
                column = {.name = column.name, .result = column.result, .named_by_engine = true};
            if (column.value == no_expr) continue;
            declare_aliases_in(state_, column.value);
            column.value = terms_.bind(column.value);
            if (!column.result.is_known())
                column.result = state_.graph[column.value].result.or_null(column.result.nullable);
        }
        for (int i = 0; i < columns_.size() && !state_.problem.failed; ++i)
            if (columns_[i].kind == column_kind::alias) expand_alias(i, 0);
        head_.declared = state_.graph.add_columns(columns_);
    }

    constexpr void check_distinct(range_of<named_column> columns) {
        name_index seen;
        seen.reserve(columns.size);
        for (int i = 0; i < columns.size; ++i) {
            const text& name = columns.data[i].name;
            if (seen.find(name) != none)
                return state_.problem.report(written_.position, "the column `", name, "` is declared twice");
            seen.set(name, i);
        }
    }

    /// Makes an ALIAS column's value one over stored columns, and of the column's own type.
    constexpr expr_id expand_alias(int index, int depth) {
        if (expanded_.contains(index)) return columns_[index].value;
        if (depth > limits::nesting || state_.problem.failed)
            return state_.fail(written_.position, "the ALIAS column `", columns_[index].name, "` is defined by itself");
        const expr_id value = replace_columns(state_.graph, columns_[index].value, [&](expr_id use) {
            const int used = state_.graph[use].index;
            return used != none && columns_[used].kind == column_kind::alias ? expand_alias(used, depth + 1) : use;
        });
        expanded_.push(index);
        const type& declared = columns_[index].result;
        const bool fits = state_.graph[value].result == declared || !state_.graph[value].result.is_known();
        const expr_id whole = fits ? value : add_cast(state_.graph, value, declared);
        return columns_[index].value = checked(state_, state_.graph.place(whole, state_.graph[value].span));
    }

    /// Those of a MergeTree name its columns. Any other engine's are names of other things, or expressions.
    constexpr expr_id bind_engine_arguments() {
        if (written_.engine_arguments == no_expr) return no_expr;
        list<expr_id> arguments;
        for (const expr_id id : state_.syntax.operands(written_.engine_arguments)) {
            const bool names_columns = written_.is_merge_tree() || (written_.kind == relation_kind::distributed &&
                                                                    arguments.size() == 3 && !columns_.empty());
            arguments.push(names_columns ? terms_.bind(id) : copy_expr(state_.syntax, id, state_.graph));
        }
        return state_.graph.add_list(arguments);
    }

    constexpr expr_id bind_projections() {
        if (written_.projections == no_expr) return no_expr;
        state_.sees_own_virtual_columns = true;
        list<expr_id> all;
        for (projection one : projections_of(written_)) {
            const int outer = state_.scopes.enter({});
            for (const expr_id part : {std::exchange(one.with, no_expr), one.outputs, one.where, one.key})
                declare_aliases_in(state_, part);
            one.outputs = bind_with_stars(one.outputs);
            one.where = terms_.bind(one.where);
            one.key = bind_with_stars(one.key);
            all.push(add_projection(state_.graph, one));
            state_.scopes.leave(outer);
        }
        return state_.graph.add_list(all);
    }

    constexpr expr_id bind_with_stars(expr_id items) {
        list<expr_id> bound;
        for (const expr_id item : state_.syntax.operands(items))
            state_.syntax[item].kind == expr_kind::star ? bind_star(state_, terms_, item, bound)
                                                        : void(bound.push(terms_.bind(item)));
        return state_.graph.add_list(bound);
    }

    constexpr void check_primary_key() {
        const range_of<expr_id> primary = state_.graph.operands(head_.primary_key);
        const range_of<expr_id> sorting = state_.graph.operands(head_.order_by);
        for (int i = 0; i < primary.size; ++i)
            if (i >= sorting.size || !same(state_.graph, without_modifiers(state_.graph, primary[i]),
                                           without_modifiers(state_.graph, sorting[i])))
                state_.problem.report(written_.position, "the primary key of ", written_.id,
                                      " must be a prefix of its sorting key");
        if (primary.size == sorting.size) head_.primary_key = head_.order_by;
    }

    binding_state& state_;
    term_binder& terms_;
    const relation& written_;
    relation& head_;
    list<named_column> columns_;
    list<int> expanded_;
};

}  // namespace pushdown::detail::binding
