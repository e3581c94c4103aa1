#pragma once

#include "pushdown/rules/gain/scan.hpp"
#include "pushdown/versions/support.hpp"

namespace pushdown::detail {

/// Writes the condition of a lookup: a row's key is among those that a search finds, or the search has found too many.
/// A common value so ends the search early and opens the gate, which costs little and needs no statistics.
///
///     WITH (SELECT groupArray(k) FROM (SELECT (a, b) AS k FROM t WHERE p LIMIT 201)) AS ks
///     ... WHERE length(ks) > 200 OR (a, b) IN (SELECT arrayJoin(ks))
///
/// On a cluster, one server computes a scalar subquery for all, from its own rows. Each builds its sets itself, so
/// there the gate is made of sets, at the price of a second search:
///
///     ... WHERE sign(a) IN (SELECT arrayJoin([-1, 0, 1]) FROM (the search) HAVING count() > 200)
///            OR (a, b) IN (the search)
class lookup_gate {
public:
    /// `filter` and `keys` are over the searched table's own row.
    constexpr lookup_gate(scan& searched, expr_id filter, range_of<expr_id> keys, int limit, bool distinct)
        : read_{searched}, graph_{searched.graph}, filter_{filter}, keys_{keys}, limit_{limit}, distinct_{distinct} {}

    /// The condition on `tested`, which stand for the keys; or `no_expr`.
    constexpr expr_id on(range_of<expr_id> tested) {
        const rewrite_leeway& leeway = read_.c.scope.leeway;
        if (limit_ == 0 || on_rewrite_targets(behaviours::reads_share_snapshot, read_.c.assumed) != answer::yes)
            return no_expr;
        if (!leeway.may_vary || (read_.active().final && !leeway.may_change_settings)) return no_expr;
        return read_.c.scope.remote_reads == 0 ? by_scalar(tested) : by_sets(tested);
    }

private:
    constexpr expr_id by_scalar(range_of<expr_id> tested) {
        const node_id matches = add_search();
        const expr_id key = first_column_of(matches);
        const node_id all = add_select(matches, add_call(graph_, "groupArray", {}, {&key, 1}), true);
        const expr_id found = add_subquery(all, read_.c.fresh_name("_keys"));
        const expr_id count = add_call(graph_, "length", types::uint64, {&found, 1});
        const node_id unpacked = add_select(no_node, add_call(graph_, "arrayJoin", {}, {&found, 1}));
        return gate(add_predicate(graph_, "greater", count, graph_.add_integer(limit_)), tested, unpacked);
    }

    constexpr expr_id by_sets(range_of<expr_id> tested) {
        const expr_id sign = sign_of_a_key(tested);
        if (sign == no_expr) return no_expr;
        const expr_id signs[] = {graph_.add_integer(-1), graph_.add_integer(0), graph_.add_integer(1)};
        const expr_id every_sign = add_call(graph_, "array", types::int16.array(), {signs, 3});
        const node_id overflow = add_select(add_search(), add_call(graph_, "arrayJoin", {}, {&every_sign, 1}), true);
        const expr_id having =
            add_predicate(graph_, "greater", add_call(graph_, "count", types::uint64, {}), graph_.add_integer(limit_));
        graph_.edit(overflow).edit_clauses().having = having;
        const node_id matches = add_search();
        return gate(add_predicate(graph_, "in", sign, add_subquery(overflow)), tested,
                    add_select(matches, first_column_of(matches)));
    }

    constexpr expr_id gate(expr_id found_too_many, range_of<expr_id> tested, node_id found) {
        const expr_id ways[] = {found_too_many, settings_are_unsafe(),
                                add_predicate(graph_, "in", as_one(tested), add_subquery(found))};
        return add_connective(graph_, op::or_, {ways, 3});
    }

    /// The primary index passes over an empty set only if that is tested against a monotone function of a key.
    constexpr expr_id sign_of_a_key(range_of<expr_id> keys) {
        for (expr_id key : keys) {
            const type own = graph_[key].result;
            if (own.nullable || is_hidden_from_indexes(graph_[key])) continue;
            if (own.is(type_family::string)) return add_call(graph_, "empty", types::uint8, {&key, 1});
            if (is_narrow_moment(own)) key = add_call(graph_, "toUInt32", types::uint32, {&key, 1});
            if (is_machine_integer(graph_[key].result)) return add_call(graph_, "sign", types::int8, {&key, 1});
        }
        return no_expr;
    }

    /// The server may have settings that nobody told us of. Those under which a search can silently miss a row open the
    /// gate: limits that cut a result short, and whatever lets the two reads see different data.
    constexpr expr_id settings_are_unsafe() {
        list<expr_id> actual;
        list<expr_id> assumed;
        const auto assume = [&](const text& name, expr_id value) {
            const expr_id argument = graph_.add_string(name);
            actual.push(add_call(graph_, "getSetting", graph_[value].result, {&argument, 1}));
            assumed.push(value);
        };
        assume("set_overflow_mode", graph_.add_string("throw"));
        assume("read_overflow_mode", graph_.add_string("throw"));
        if (has_zoneless_time(graph_, filter_)) assume("session_timezone", graph_.add_string({}));
        if (distinct_) assume("distinct_overflow_mode", graph_.add_string("throw"));
        assume("enable_shared_storage_snapshot_in_query", graph_.add_integer(1));
        assume("enable_parallel_replicas", graph_.add_integer(0));
        if (read_.c.scope.remote_reads > 0) assume("prefer_global_in_and_join", graph_.add_integer(0));
        return add_predicate(graph_, "notEquals", add_call(graph_, "tuple", {}, actual),
                             add_call(graph_, "tuple", {}, assumed));
    }

    /// `groupArray` and IN drop a NULL, but not a tuple that holds one.
    constexpr expr_id as_one(range_of<expr_id> keys) {
        if (keys.size > 1) return add_call(graph_, "tuple", {}, keys);
        return graph_[keys_[0]].result.nullable ? add_call(graph_, "tuple", {}, keys[0], graph_.add_integer(1))
                                                : keys[0];
    }

    /// The search, as a source.
    constexpr node_id add_search() {
        const node_id table = read_.add_read_of_table();
        const expr_id key = read_.over(table, as_one(keys_));
        const named_column output{.name = read_.c.fresh_name("_key"), .result = graph_[key].result, .value = key};
        const node_id matches = graph_.add({.input = table,
                                            .columns = graph_.add_columns({&output, 1}),
                                            .size = 2,
                                            .details = select_clauses{.distinct = distinct_,
                                                                      .traits = graph_[key].traits,
                                                                      .where = read_.over(table, filter_),
                                                                      .limit = graph_.add_integer(limit_ + 1)}});
        return graph_.add({.kind = node_kind::subquery, .input = matches, .passes_input = true, .size = 3});
    }

    constexpr expr_id first_column_of(node_id source) {
        return graph_.add_column_use(source, 0, columns_of(graph_, source)[0]);
    }

    constexpr node_id add_select(node_id input, expr_id value, bool aggregates = false) {
        list<expr_id> settings;
        const auto switch_off = [&](const text& name) {
            settings.push(graph_.add({.kind = expr_kind::binding, .name = name}, graph_.add_integer(0)));
        };
        if (graph_[value].uses(has::aggregate) && read_.c.scope.leeway.may_change_settings)
            switch_off("empty_result_for_aggregation_by_empty_set");
        if (input != no_node && read_.active().final) switch_off("final");
        const named_column output{.result = graph_[value].result, .value = value, .named_by_engine = true};
        return graph_.add(
            {.input = input,
             .columns = graph_.add_columns({&output, 1}),
             .size = input == no_node ? 1 : 4,
             .details = select_clauses{.aggregates = aggregates,
                                       .traits = graph_[value].traits,
                                       .settings = settings.empty() ? no_expr : graph_.add_list(settings)}});
    }

    constexpr expr_id add_subquery(node_id query, const text& name = {}) {
        return graph_.add({.kind = expr_kind::subquery, .traits = has::subquery, .node = query, .name = name});
    }

    scan& read_;
    plan& graph_;
    expr_id filter_;
    range_of<expr_id> keys_;
    int limit_;
    bool distinct_;
};

}  // namespace pushdown::detail
