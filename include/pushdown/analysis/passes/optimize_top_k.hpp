#pragma once

#include "pushdown/analysis/demand.hpp"
#include "pushdown/analysis/subcolumns.hpp"
#include "pushdown/plan/index_definition.hpp"

namespace pushdown::detail {

/// Follows `ORDER BY x LIMIT n` down to a read. The engine finds it if nothing but one filter lies between the two.
class top_k_search {
public:
    constexpr top_k_search(prediction& found, const table_read& read) : found_{found}, read_{read} {
        visit(read.place);
    }

    /// Whether the engine gives the read a filter by the n-th best x so far.
    constexpr answer applies() const {
        if (applies_ == answer::no || !is_sorted_ || read_.is_planned_as_final) return answer::no;
        const answer found = has_table_filter_ ? answer::unknown : applies_;
        if (column_ == none) return found;
        const type& sorted = columns_of(*read_.table)[column_].result;
        if (sorted.is_string() || sorted.is_array() || (read_.active.optimize_read_in_order && leads_sorting_key()))
            return answer::no;
        const bool is_plain = (sorted.is_number() || sorted.is_temporal()) && !sorted.low_cardinality;
        return is_plain ? found : answer::unknown;
    }

    constexpr bool has_skip_index() const {
        const plan_view& table = read_.table->body;
        for (const expr_id index : table.operands(read_.table->indexes))
            for (const expr_id part : table.operands(table.operand(index, 0)))
                if (is_sort_column(table[part])) return true;
        return false;
    }

private:
    static constexpr int most_rows = 1000;  // query_plan_max_limit_for_top_k_optimization

    constexpr bool is_sort_column(const expr& e) const { return e.kind == expr_kind::column && e.index == column_; }

    constexpr bool leads_sorting_key() const {
        const plan_view& table = read_.table->body;
        const range_of<expr_id> key = table.operands(read_.table->order_by);
        return !key.empty() && is_sort_column(table[without_modifiers(table, key[0])]);
    }

    constexpr void lose() { applies_ = answer::no, is_sorted_ = false, column_ = none; }
    constexpr void doubt() { applies_ = both(applies_, answer::unknown); }

    constexpr void visit(int at) {
        const int above = found_.places[at].above;
        if (above != none) visit(above);
        const node& n = found_.node_at(at);
        const plan_view& graph = found_.places[at].owner->body;
        for (const expr_id item : graph.operands(n.clauses().settings))
            has_table_filter_ = has_table_filter_ || graph[graph.operand(item, 0)].kind == expr_kind::table_filters;
        const bool is_query = n.kind == node_kind::select || n.kind == node_kind::set_operation;
        if (is_query && above != none && found_.node_at(above).kind == node_kind::select) lose();
        if (n.kind == node_kind::select) return for_each_step(graph, n, [&](const step& next) { cross(at, next); });
        if (applies_ == answer::no) return;
        if (n.kind == node_kind::read) return enter_relation(at);
        if (found_.places[at].is_materialized) return lose();
        if (n.kind == node_kind::subquery && is_sorted_) return;
        const bool may_pass = n.kind == node_kind::subquery || (n.name == "UNION ALL" && !is_sorted_);
        may_pass ? doubt() : lose();
    }

    constexpr void cross(int at, const step& next) {
        if (next.kind == step_kind::limit) return start(at);
        if (applies_ == answer::no) return;
        if (next.kind == step_kind::project && is_sorted_) return through_select_list(at);
        if (next.kind == step_kind::sort) return through_sort(at, next.subject);
        if (!facts_of(next.kind).is_row_wise && next.kind != step_kind::stateful && next.kind != step_kind::fill)
            lose();
    }

    constexpr void start(int at) {
        lose();
        const node& s = found_.node_at(at);
        if (s.clauses().limit == no_expr || s.clauses().with_ties || !read_.active.use_top_k_dynamic_filtering) return;
        const auto value_of = [&](expr_id id) {
            return id == no_expr ? integer_constant(0) : evaluator{found_.terms}(found_.import(at, id));
        };
        const value count = value_of(s.clauses().limit);
        const value skipped = value_of(s.clauses().offset);
        const bool is_known = count.kind == value_kind::integer && skipped.kind == value_kind::integer;
        applies_ =
            is_known ? answer_of(count.integer > 0 && count.integer + skipped.integer <= most_rows) : answer::unknown;
    }

    constexpr void through_sort(int at, expr_id keys) {
        // A second sort is removed, and what is left then depends on whether a filter stood between the two.
        if (is_sorted_) return found_.places[at].is_filtered ? void() : doubt();
        const plan_view& graph = found_.places[at].owner->body;
        expr_id first = without_modifiers(graph, graph.operand(keys, 0));
        if (graph[first].role == op::tuple && graph[first].operands.count > 0) first = graph.operand(first, 0);
        is_sorted_ = true;
        if (graph[first].is_constant()) return doubt();
        follow(graph, first);
    }

    /// The sort key is this expression from here on.
    constexpr void follow(const plan_view& graph, expr_id key) {
        column_ = graph[key].kind == expr_kind::column ? graph[key].index : none;
        if (column_ != none) return;
        graph[key].kind == expr_kind::column || may_be_subcolumn(graph, key) || graph[key].role == op::cast ? doubt()
                                                                                                            : lose();
    }

    /// A column that this SELECT computes is a step of its own, unless the filter needs it.
    constexpr void through_select_list(int at) {
        const node& s = found_.node_at(at);
        const plan_view& graph = found_.places[at].owner->body;
        const bool is_filtered = found_.places[at].is_filtered;
        const bool in_subquery = found_.node_at(found_.places[at].above).kind == node_kind::subquery;
        if ((s.clauses().where != no_expr && graph[s.clauses().where].uses(has::subquery)) ||
            (in_subquery && !is_filtered))
            return lose();
        if (s.passes_input) return;
        list<answer> needed;
        if (is_filtered) needed = demand_analysis{found_}.at(at);
        for (int i = 0; is_filtered && i < s.columns.count; ++i) {
            const expr_id value = graph.columns[s.columns.first + i].value;
            if (graph[value].kind == expr_kind::column || graph[value].is_constant() || is_tested(at, i, value))
                continue;
            const answer computed = both(needed[i], may_be_subcolumn(graph, value) ? answer::unknown : answer::yes);
            applies_ = both(applies_, opposite(computed));
        }
        if (applies_ == answer::no) return lose();
        if (column_ != none) follow(graph, graph.columns[s.columns.first + column_].value);
    }

    constexpr bool is_tested(int at, int column, expr_id value) const {
        for (const tracked_predicate& p : found_.predicates)
            if (p.place == at && p.previous != none &&
                !all_columns(found_.terms, found_.predicates[p.previous].term,
                             [column](const expr& used) { return used.index != column; }))
                return true;
        const plan_view& graph = found_.places[at].owner->body;
        return any_term(graph, found_.node_at(at).clauses().where, has::column,
                        [&](expr_id id) { return same(graph, id, value); });
    }

    constexpr void enter_relation(int at) {
        const relation& source = *found_.node_at(at).table().source;
        const node& above = found_.node_at(found_.places[at].above);
        if (source.is_view() && is_sorted_ && read_.active.does(behaviours::top_k_takes_prewhere) &&
            !read_.active.does(behaviours::top_k_enters_view))
            return lose();
        if (above.kind == node_kind::read) enter_target(*above.table().source, source);
        // Each shard is sent the whole SELECT. Whether one further up counts depends on the number of shards.
        if (source.kind == relation_kind::distributed &&
            (above.kind != node_kind::select || above.clauses().limit == no_expr))
            doubt();
        if (!source.is_view() && column_ != none && columns_of(source)[column_].kind == column_kind::alias)
            follow(source.body, columns_of(source)[column_].value);
    }

    constexpr void enter_target(const relation& proxy, const relation& target) {
        if (proxy.kind != relation_kind::distributed && target.kind != relation_kind::distributed) return lose();
        if (column_ == none) return;
        const named_column offered = columns_of(proxy)[column_];
        column_ = find_column(columns_of(target), offered.name, column_);
        if (column_ == none || columns_of(target)[column_].result != offered.result) column_ = none, doubt();
    }

    prediction& found_;
    const table_read& read_;
    answer applies_ = answer::no;
    bool is_sorted_ = false;  ///< The search has passed the ORDER BY.
    int column_ = none;       ///< That it sorts by, if it is a plain one.
    bool has_table_filter_ = false;
};

/// The engine's `optimizeTopK`.
constexpr void optimize_top_k(prediction& found, table_read& read) {
    const top_k_search search{found, read};
    const answer applies = search.applies();
    if (applies == answer::no) return;
    if (read.arrivals.empty() && search.has_skip_index())
        read.may_get_more = "a minmax index may serve ORDER BY with a small LIMIT";
    if (!read.arrivals.empty() && read.active.does(behaviours::top_k_takes_prewhere)) read.top_k = applies;
}

}  // namespace pushdown::detail
