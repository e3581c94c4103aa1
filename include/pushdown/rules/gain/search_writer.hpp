#pragma once

#include "pushdown/functions/preimage/bounds.hpp"
#include "pushdown/rules/gain/context.hpp"
#include "pushdown/versions/support.hpp"

namespace pushdown::detail {

/// Writes the subqueries that rules add to a query. The server runs each scalar one once, before it plans the reads,
/// and takes its value for a constant.
class search_writer {
public:
    /// `active` are the settings where the subqueries will stand.
    constexpr search_writer(rewrite_context& context, const settings& active)
        : c_{context}, graph_{context.graph}, has_final_setting_{active.final} {}

    /// Whether a subquery may be added, and sees the very parts that the query reads.
    constexpr bool is_allowed() const {
        return c_.scope.leeway.may_vary && (!has_final_setting_ || c_.scope.leeway.may_change_settings) &&
               on_rewrite_targets(behaviours::reads_share_snapshot, c_.assumed) == answer::yes;
    }

    constexpr expr_id column_of(node_id source, int index = 0) {
        return graph_.add_column_use(source, index, columns_of(graph_, source)[index]);
    }

    constexpr node_id select(node_id input, range_of<named_column> outputs, select_clauses clauses = {}) {
        for (const named_column& output : outputs) clauses.traits |= graph_[output.value].traits;
        clauses.aggregates = clauses.aggregates || (clauses.traits & has::aggregate) != 0;
        return graph_.add({.input = input,
                           .columns = graph_.add_columns(outputs),
                           .size = input == no_node ? 1 : graph_.nodes[input].size + 1,
                           .details = clauses});
    }

    /// Of one value, which the engine names if `name` is empty.
    constexpr node_id select(node_id input, expr_id value, const text& name = {}, const select_clauses& clauses = {}) {
        const named_column output{
            .name = name, .result = graph_[value].result, .value = value, .named_by_engine = name.empty()};
        return select(input, {&output, 1}, clauses);
    }

    /// The same of one value that `is_search` knows it by.
    constexpr node_id search(node_id input, expr_id value, const select_clauses& clauses = {}) {
        return select(input, value, c_.fresh_name(search_stem), clauses);
    }

    constexpr node_id as_source(node_id query) {
        return graph_.add(
            {.kind = node_kind::subquery, .input = query, .passes_input = true, .size = graph_.nodes[query].size + 1});
    }

    /// One that is used twice gets a name.
    constexpr expr_id subquery(node_id query, const text& name = {}, const type& result = {}) {
        return graph_.add(
            {.kind = expr_kind::subquery, .traits = has::subquery, .node = query, .name = name, .result = result});
    }

    /// Lets a query read its tables as they are stored, whatever the setting `final` says.
    constexpr node_id without_final(node_id query) { return has_final_setting_ ? switch_off("final", query) : query; }

    /// The query for an array of the values in a source's first column, which is empty where `needless` holds.
    constexpr node_id collect(node_id source, expr_id needless = no_expr) {
        const expr_id value = column_of(source);
        const node_id all =
            select(source, add_call_of(graph_, "groupArray", graph_[value].result.bare().array(), value), {},
                   {.where = needless == no_expr ? no_expr : add_predicate(graph_, "not", {&needless, 1})});
        return c_.scope.leeway.may_change_settings ? switch_off(drops_empty_aggregation, all) : all;
    }

    /// The elements of such an array, as rows.
    constexpr expr_id each_of(expr_id found) {
        return add_call_of(graph_, "arrayJoin", graph_[found].result.element(), found);
    }

    constexpr expr_id has_more_than(expr_id found, expr_id count) {
        return add_predicate(graph_, "greater", add_call_of(graph_, "length", types::uint64, found), count);
    }

    constexpr expr_id member(expr_id tuple, int index, const type& result) {
        return add_call_of(graph_, "tupleElement", result, tuple, graph_.add_integer(index + 1));
    }

    constexpr expr_id count() { return add_call(graph_, "count", types::uint64, {}); }

    /// The one value of a query, or a stand-in where some setting leaves it none.
    constexpr expr_id scalar(node_id query, int otherwise, const text& name = {}) {
        const type result = columns_of(graph_, query)[0].result;
        return add_call_of(graph_, "ifNull", result, subquery(query, name, result.or_null()),
                           graph_.add_integer(otherwise));
    }

    /// The server may have settings that nobody told us of. Under these a search can silently miss a row: limits that
    /// cut a result short, and whatever lets two reads see different data. `further` are overflow modes and flags.
    constexpr expr_id settings_are_unsafe(bool has_zoneless_time, std::initializer_list<text> further = {}) {
        list<expr_id> actual;
        list<expr_id> assumed;
        const auto assume = [&](const text& name, expr_id value) {
            actual.push(add_call_of(graph_, "getSetting", graph_[value].result, graph_.add_string(name)));
            assumed.push(value);
        };
        for (const text& name : further)
            if (!name.empty())
                assume(name, name.ends_with("_mode") ? graph_.add_string("throw") : graph_.add_integer(0));
        assume("read_overflow_mode", graph_.add_string("throw"));
        if (has_zoneless_time) assume("session_timezone", graph_.add_string({}));
        assume("enable_shared_storage_snapshot_in_query", graph_.add_integer(1));
        assume("enable_parallel_replicas", graph_.add_integer(0));
        if (c_.scope.remote_reads > 0) assume("prefer_global_in_and_join", graph_.add_integer(0));
        return add_predicate(graph_, "notEquals", add_call(graph_, "tuple", {}, actual),
                             add_call(graph_, "tuple", {}, assumed));
    }

    /// The same for a second evaluation of a part of the query. A page also leaves fewer rows before its LIMIT.
    constexpr expr_id second_evaluation_is_unsafe(bool has_zoneless_time) {
        return settings_are_unsafe(has_zoneless_time,
                                   {"set_overflow_mode", "sort_overflow_mode", "group_by_overflow_mode",
                                    "distinct_overflow_mode", "exact_rows_before_limit"});
    }

private:
    constexpr node_id switch_off(const text& name, node_id query) {
        add_setting(graph_, query, name, graph_.add_integer(0));
        return query;
    }

    rewrite_context& c_;
    plan& graph_;
    bool has_final_setting_;
};

}  // namespace pushdown::detail
