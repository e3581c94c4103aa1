#pragma once

#include "pushdown/ksql/analysis/binder.hpp"

namespace pushdown::ksql::detail {

/// The next of `PREFIX_0`, `PREFIX_1`, ... that no input has. The bare prefix counts as number 0.
constexpr text unused_name(script& result, range_of<input> inputs, const text& prefix, int& next) {
    for (;; ++next) {
        string_buffer name;
        name << prefix << '_' << next;
        bool taken = false;
        for (const input& read : inputs)
            taken = taken || read.from.find(name.str()) != none || (next == 0 && read.from.find(prefix) != none);
        if (taken) continue;
        return next++ == 0 && prefix == "ROWKEY" ? prefix : result.store.keep(name);
    }
}

struct selected {
    text name;
    expr_id value = no_expr;
    int position = none;
};

/// Turns a SELECT list into named columns: stars are expanded, and what has no alias is named as ksqlDB names it.
class select_list {
public:
    /// `synthetic` is the key that the join made up, if it did.
    constexpr select_list(binder& names, expr_id synthetic)
        : names_{names}, graph_{names.graph}, query_{names.query}, synthetic_{synthetic} {}

    /// Binds the query's items in place.
    constexpr list<selected> expand() {
        for (expr_id& item : query_.items) {
            const expr& written = graph_[item];
            position_ = written.span.begin;
            if (written.kind == expr_kind::star) {
                star(written.name.empty() ? no_node : names_.side_called(written.name, position_));
                continue;
            }
            const bool aliased = written.kind == expr_kind::alias;
            const expr_id value = names_.bind(aliased ? graph_.operand(item, 0) : item);
            if (value == no_expr) break;
            item = aliased ? graph_.add(written, value) : value;
            add(aliased ? written.name : default_name(value), value);
            check_name(columns_.back().name, aliased);
        }
        return std::move(columns_);
    }

private:
    constexpr void add(const text& name, expr_id value) {
        if (columns_.size() == most_columns)
            names_.result.leave_out(position_, "a list of more than ", most_columns, " items");
        if (!names_.result.failed() || columns_.empty()) columns_.push({name, value, position_});
    }

    constexpr void check_name(const text& name, bool aliased) {
        if (is_system_name(name))
            names_.result.refuse(refusal::reserved_name, position_, '`', name, "` is a system column; ",
                                 aliased ? text{"choose another alias"} : text{"give it an alias to store it"});
    }

    constexpr text prefixed(node_id side, const text& name) {
        return query_.joins() && side != synthetic_key ? names_.result.keep(query_.inputs[side].alias, '_', name)
                                                       : name;
    }

    constexpr text default_name(expr_id value) {
        const expr& e = graph_[value];
        if (e.kind != expr_kind::column) return unused_name(names_.result, query_.inputs, "KSQL_COL", next_unnamed_);
        const bool on_both_sides =
            query_.joins() && e.node != synthetic_key && query_.inputs[1 - e.node].from.find_readable(e.name) != none;
        return on_both_sides ? prefixed(e.node, e.name) : e.name;
    }

    constexpr void add_column(expr_id column) { add(prefixed(graph_[column].node, graph_[column].name), column); }

    constexpr void star(node_id only) {
        if (!query_.partition_by.empty()) {
            star_after_partitioning(only);
            return;
        }
        if (only == no_node && synthetic_ != no_expr) add_column(synthetic_);
        for (const node_id side : query_.sides())
            for (int i = 0; (only == no_node || only == side) && i < query_.inputs[side].from.fields.size; ++i)
                add_column(names_.column(side, i));
    }

    /// Here a star shows ksqlDB's working row: the new key, then for each source its values and its old key. In a join
    /// the pseudo columns and a computed join key stand in that row under names of their own, so they show too.
    constexpr void star_after_partitioning(node_id only) {
        if (only != no_node && query_.joins())
            names_.result.refuse(refusal::partitioning, position_,
                                 "PARTITION BY after a join takes no qualified star; list the columns");
        int next = 0;
        for (const expr_id key : query_.key) {
            if (graph_[key].kind == expr_kind::column)
                add_column(key);
            else
                add(unused_name(names_.result, query_.joins() ? range_of<input>{} : query_.inputs, "KSQL_COL", next),
                    key);
        }
        for (const node_id side : query_.sides()) {
            const source_info& from = query_.inputs[side].from;
            for (int i = from.key_count; i < (query_.joins() ? from.width() : from.fields.size); ++i)
                add_unless_key(names_.column(side, i));
            for (int i = 0; i < from.key_count; ++i) add_unless_key(names_.column(side, i));
            if (const expr_id on = query_.join.on[side]; on != no_expr && graph_[on].kind != expr_kind::column) {
                if (contains_same(graph_, query_.key, on) || query_.join.keeps(other_side(side)))
                    names_.result.leave_out(position_, "`*` with PARTITION BY after this join on an expression");
                next = 0;
                add(prefixed(side, unused_name(names_.result, {&query_.inputs[side], 1}, "KSQL_COL", next)), on);
            }
        }
        if (synthetic_ != no_expr) add_unless_key(synthetic_);
    }

    constexpr void add_unless_key(expr_id column) {
        if (!contains_same(graph_, query_.key, column)) add_column(column);
    }

    binder& names_;
    plan& graph_;
    statement& query_;
    expr_id synthetic_;
    list<selected> columns_;
    int position_ = none;
    int next_unnamed_ = 0;
};

}  // namespace pushdown::ksql::detail
