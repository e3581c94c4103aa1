#pragma once

#include <cstdint>

#include "pushdown/analysis/indexes.hpp"
#include "pushdown/print/expression_printer.hpp"
#include "pushdown/rules/gain/implication.hpp"
#include "pushdown/rules/inline_view.hpp"
#include "pushdown/rules/push_through_projection.hpp"

namespace pushdown::detail {

/// A set of the ways in which a table can be pruned: by partitions, by each key element, by each skip index.
using index_set = std::uint64_t;

namespace by_index {
inline constexpr index_set partitions = 1;
inline constexpr index_set first_key = 2;
inline constexpr index_set any_key = 0xFFFF'FFFE;
inline constexpr index_set any_skip = ~index_set{0xFFFF'FFFF};

constexpr index_set keys(key_set places) { return (places << 1U) & any_key; }
constexpr index_set skip(int place) { return place < 32 ? index_set{1} << (32 + place) : 0; }
}  // namespace by_index

/// What one condition does for a scan.
struct index_use {
    index_set prunes = 0;
    bool drops_versions = false;  ///< It may hide some versions of a row from FINAL, if it tells them apart.
};

/// One read of a MergeTree table, directly or through a Distributed or Merge table. Conditions on it are written over
/// the table's own row.
class scan {
public:
    /// `select` is the SELECT whose FROM holds the read.
    constexpr scan(gain_context& context, node_id read_node, node_id select)
        : c{context}, graph{context.graph}, id{read_node}, select_{select} {
        const node& read = graph.nodes[id];
        if (!read.resolved || !read.sample.empty() || read.source->has_row_policy) return;
        int count = 0;
        for (const table_read& candidate : c.found.reads) {
            if (c.node_of(candidate) != id) continue;
            const bool differs = ++count > 1 && (candidate.final || as_written_->final);
            if (differs || !candidate.doubt.empty() || candidate.table->has_row_policy) return;
            if (count == 1) as_written_ = &candidate;
        }
        const bool is_proxy =
            read.source->kind == relation_kind::distributed || read.source->kind == relation_kind::merge;
        for (int i = 0; is_proxy && i < read.source->targets.count; ++i) {
            const node& target = read.source->body.nodes[read.source->targets.first + i];
            if (!target.resolved || target.source->kind != relation_kind::table) return;
        }
        usable_ = count > 0 && (is_proxy || read.source->kind == relation_kind::table) && !as_written_->reads_nothing;
        source_ = read.source;
    }

    constexpr explicit operator bool() const { return usable_; }
    constexpr const table_read& as_written() const { return *as_written_; }
    constexpr const relation& table() const { return *as_written_->table; }
    constexpr const settings& active() const { return as_written_->active; }
    constexpr bool is_final() const { return as_written_->final; }
    constexpr bool is_local() const { return source_->kind == relation_kind::table; }
    constexpr bool is_merge() const { return source_->kind == relation_kind::merge; }

    /// An expression over the read's columns, over the table's own row. ALIAS columns are expanded.
    constexpr expr_id over_own_row(expr_id term) {
        const range_of<named_column> columns = columns_of(table());
        return replace_columns(graph, term, [&](expr_id use) {
            const int at = graph[use].index;
            const int index = at == none ? none : find_column(columns, graph[use].name, is_local() ? at : 0);
            if (index == none || columns[index].result != columns_of(*source_)[at].result) return add_opaque(graph);
            if (columns[index].kind != column_kind::alias) return graph.add_column_use(own_row, index, columns[index]);
            return is_local() ? own(columns[index].value) : add_opaque(graph);
        });
    }

    /// One of the table's own expressions, such as a key element.
    constexpr expr_id own(expr_id element) {
        return copy_expr(table().body, without_modifiers(table().body, element), graph);
    }

    /// Whether the read has all the columns of an expression over the table's own row.
    constexpr bool offers(expr_id term) const {
        return is_local() || all_columns(graph, term, [&](const expr& used) {
                   const int index = find_column(columns_of(*source_), used.name);
                   return index != none && columns_of(*source_)[index].result == used.result;
               });
    }

    /// The same over the columns of `read`, which reads the same table.
    constexpr expr_id over(node_id read, expr_id term) {
        const range_of<named_column> columns = columns_of(*source_);
        return replace_columns(graph, term, [&](expr_id use) {
            const int index = find_column(columns, graph[use].name, is_local() ? graph[use].index : 0);
            return graph.add_column_use(read, index, columns[index]);
        });
    }

    /// What the engine would make of a condition, on this read or on one without FINAL.
    constexpr index_use use_of(expr_id term, bool final) const {
        table_read read{.table = &table(), .active = active(), .final = final};
        read.arrivals.push({.term = term});
        index_analysis{graph, read}.run();
        const arrival& a = read.arrivals[0];
        index_use use{by_index::keys(a.primary.perhaps), either(a.minmax.reaches, a.partition.reaches) != answer::no};
        if (a.primary.excludes == answer::no) use.prunes = 0;
        if (either(a.minmax.excludes, a.partition.excludes) != answer::no) use.prunes |= by_index::partitions;
        for (int i = 0; i < a.skips.size(); ++i) {
            if (a.skips[i].excludes != answer::no) use.prunes |= by_index::skip(i);
            if (a.skips[i].reaches != answer::no && !active().use_skip_indexes_if_final_exact_mode)
                use.drops_versions = true;
        }
        return use;
    }

    /// What the engine surely makes of one written conjunct, without help.
    constexpr index_set engine_use(expr_id origin) const {
        index_set uses = 0;
        for (const arrival& a : as_written_->arrivals) {
            if (!same(c.found.terms, c.found.written(a.form).term, graph, origin)) continue;
            uses |= by_index::keys(a.primary.bounded);
            if (either(a.minmax.excludes, a.partition.excludes) == answer::yes) uses |= by_index::partitions;
            for (int i = 0; i < a.skips.size(); ++i)
                if (a.skips[i].excludes == answer::yes) uses |= by_index::skip(i);
        }
        return uses;
    }

    constexpr bool is_uniform(expr_id term) const { return same_for_all_versions(graph, term, table()); }

    /// Whether the read has this condition already. By its text, as that is all that a printed rewrite keeps.
    constexpr bool has(expr_id term, bool in_prewhere = false) {
        const string_buffer wanted = spelled(graph, term);
        for (const arrival& a : as_written_->arrivals)
            if ((a.in_prewhere || !in_prewhere) && a.certain == answer::yes &&
                spelled(c.found.terms, a.term).view() == wanted.view())
                return true;
        if (!is_direct()) return false;
        for (const expr_id clause : {graph.nodes[select_].prewhere, in_prewhere ? none : graph.nodes[select_].where})
            for (const expr_id part : conjuncts_of(graph, clause))
                if (spelled(graph, part).view() == wanted.view()) return true;
        return false;
    }

    /// Whether a comparison or a list that the engine has already is at least as strict.
    constexpr bool has_stricter(expr_id term) {
        for (const arrival& a : as_written_->arrivals) {
            const expr& e = c.found.terms[a.term];
            const bool is_simple = (is_comparison(e.role) || e.role == op::in) && e.size < gain_context::most_terms &&
                                   !e.uses(has::subquery);
            if (is_simple && a.certain == answer::yes && implies(graph, copy_expr(c.found.terms, a.term, graph), term))
                return true;
        }
        return false;
    }

    /// Adds a conjunct to the WHERE or PREWHERE directly over the read. False if it can have none.
    constexpr bool add(expr_id node::* clause, const need& served, rule_set by = 0) {
        if (!offers(served.term) || !make_direct()) return false;
        list<expr_id> parts = conjuncts_of(graph, graph.nodes[select_].*clause);
        for (expr_id& part : parts)
            if (part == served.origin) part = with_origin_of(graph, part, without_absorbed_branches(graph, part));
        const expr_id added = with_origin_of(graph, served.origin, over(id, served.term));
        if (!contains_same(graph, parts, added)) parts.push(added);
        graph.edit(select_).*clause = add_connective(graph, op::and_, parts);
        if (graph[served.term].uses(has::subquery)) ++graph.edit(select_).size;
        c.record(served, by);
        return true;
    }

    /// The SELECT that reads nothing but this table, if `make_direct()` was true.
    constexpr node_id select() const { return select_; }

    /// Puts a read that stands in a join into a subquery of its own, which goes by the table's name.
    constexpr bool make_direct() {
        if (is_direct()) return true;
        if (!can_be_wrapped()) return false;
        const node_id place = id;
        id = add_read(graph.nodes[place].final);
        const node_id query = graph.add({.input = id, .passes_input = true, .size = 2, .depth = 2});
        wrap(place, query);
        select_ = query;
        return true;
    }

    /// Another read of the same table.
    constexpr node_id add_read(bool final) {
        node read = graph.nodes[id];
        read.alias = {};
        read.final = final;
        return graph.add(read);
    }

    /// Puts a query with the table's columns in the place of its read.
    constexpr void wrap(node_id place, node_id query) {
        const node read = graph.nodes[place];
        graph.edit(place) = {.kind = node_kind::subquery,
                             .input = query,
                             .alias = read.alias.empty() ? read.name : read.alias,
                             .position = read.position,
                             .passes_input = true};
    }

    /// Whether `SELECT *` of the table serves for it. The left side of a join on a Distributed table runs on the
    /// shards.
    constexpr bool can_be_wrapped() {
        const node& s = graph.nodes[select_];
        if (source_->kind == relation_kind::distributed || s.prewhere != none) return false;
        const list<answer> used = c.demand_for(id);
        const range_of<named_column> columns = columns_of(*source_);
        bool whole = used.back() == answer::no;
        for (int i = 0; i < columns.size; ++i)
            whole = whole && (used[i] == answer::no || (columns[i].in_star() && !columns[i].name.contains('.')));
        for_each_expression(graph, s, [&](expr_id holder) {
            whole = whole && !graph[holder].uses(has::correlation | has::raw_sql) &&
                    !any_term(graph, holder, has::column,
                              [&](expr_id term) { return graph[term].kind == expr_kind::member; });
        });
        return whole && (!graph.nodes[id].alias.empty() || has_unique_name(graph, s.input, id));
    }

    gain_context& c;
    plan& graph;
    node_id id;

private:
    constexpr bool is_direct() const { return graph.nodes[select_].input == id; }

    static constexpr string_buffer spelled(const plan_view& owner, expr_id term) {
        string_buffer out;
        if (owner[term].size <= 10 * gain_context::most_terms) out << shown{owner, term, INT32_MAX / 2};
        return out;
    }

    node_id select_;
    const relation* source_ = nullptr;
    const table_read* as_written_ = nullptr;
    bool usable_ = false;
};

}  // namespace pushdown::detail
