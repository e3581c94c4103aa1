#pragma once

#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

/// What a lookup's search returns. Its terms are over the searched table's own row.
struct search_shape {
    range_of<expr_id> keys;
    int limit = 0;
    bool distinct = false;
    expr_id order_by = no_expr;
    bool matches_null = true;    ///< As a row's own key does, and no key of a join.
    expr_id needless = no_expr;  ///< A constant. Where it holds, nothing is searched and all rows pass.
};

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
    constexpr lookup_gate(scan& searched, expr_id filter, const search_shape& shape)
        : read_{searched},
          graph_{searched.graph},
          write_{searched.c, searched.active()},
          filter_{filter},
          shape_{shape} {}

    constexpr explicit operator bool() const { return shape_.limit > 0 && write_.is_allowed(); }

    /// The condition on `tested`, which stand for the keys; or `no_expr`. If the search finds too many, the rows that
    /// pass `beyond` get through.
    constexpr expr_id on(range_of<expr_id> tested, expr_id beyond = no_expr) {
        if (!*this) return no_expr;
        if (read_.c.scope.remote_reads > 0) return by_sets(tested);
        const expr_id overflows = joined(graph_, op::and_, finds_too_many(), beyond);
        return gate(overflows, tested, write_.select(no_node, write_.each_of(found())));
    }

    constexpr expr_id finds_too_many() { return write_.has_more_than(found(), graph_.add_integer(shape_.limit)); }

    /// The `min` or the `max` of one key of the rows that the search finds.
    constexpr expr_id extreme_found(const text& aggregate, int key) {
        const type result = graph_[shape_.keys[key]].result.bare();
        const expr_id all = shape_.keys.size == 1 ? found() : write_.member(found(), key, result.array());
        return add_call_of(graph_, "arrayReduce", result, graph_.add_string(aggregate), all);
    }

private:
    constexpr expr_id found() {
        if (found_ != no_expr) return found_;
        const node_id all = write_.without_final(write_.collect(add_search(), shape_.needless));
        return found_ = write_.subquery(all, read_.c.fresh_name("_keys"));
    }

    constexpr expr_id by_sets(range_of<expr_id> tested) {
        const expr_id sign = sign_of_a_key(tested);
        if (sign == no_expr) return no_expr;
        const expr_id signs[] = {graph_.add_integer(-1), graph_.add_integer(0), graph_.add_integer(1)};
        const expr_id every_sign = add_call(graph_, "array", types::int16.array(), {signs, 3});
        const expr_id having = add_predicate(graph_, "greater", write_.count(), graph_.add_integer(shape_.limit));
        const node_id overflow =
            write_.select(add_search(), write_.each_of(every_sign), {}, {.aggregates = true, .having = having});
        const node_id matches = add_search();
        return gate(add_predicate(graph_, "in", sign, write_.subquery(write_.without_final(overflow))), tested,
                    write_.without_final(write_.select(matches, write_.column_of(matches))));
    }

    constexpr expr_id gate(expr_id found_too_many, range_of<expr_id> tested, node_id found_keys) {
        bool is_zoneless = has_zoneless_time(graph_, filter_);
        for (const expr_id key : shape_.keys)
            is_zoneless = is_zoneless || (graph_[key].kind == expr_kind::call && has_zoneless_time(graph_, key));
        list<expr_id> ways;
        for (const expr_id opens : {shape_.needless, read_.far_dates_if_assumed_away()})
            if (opens != no_expr) ways.push(opens);
        ways.push(found_too_many);
        ways.push(write_.settings_are_unsafe(
            is_zoneless, {"set_overflow_mode", shape_.distinct ? text{"distinct_overflow_mode"} : text{}}));
        ways.push(add_predicate(graph_, "in", as_one(tested), write_.subquery(found_keys)));
        return add_connective(graph_, op::or_, ways);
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

    /// `groupArray` and IN drop a NULL, but not a tuple that holds one.
    constexpr expr_id as_one(range_of<expr_id> keys) {
        if (keys.size > 1) return add_call(graph_, "tuple", {}, keys);
        const bool holds_null = shape_.matches_null && graph_[shape_.keys[0]].result.nullable;
        return holds_null ? add_call(graph_, "tuple", {}, keys[0], graph_.add_integer(1)) : keys[0];
    }

    /// The search, as a source.
    constexpr node_id add_search() {
        const node_id table = read_.add_read_of_table();
        const auto over_table = [&](expr_id term) { return term == no_expr ? no_expr : read_.over(table, term); };
        return write_.as_source(write_.search(table, over_table(as_one(shape_.keys)),
                                              {.distinct = shape_.distinct,
                                               .where = over_table(filter_),
                                               .order_by = over_table(shape_.order_by),
                                               .limit = graph_.add_integer(shape_.limit + 1)}));
    }

    scan& read_;
    plan& graph_;
    search_writer write_;
    expr_id filter_;
    search_shape shape_;
    expr_id found_ = no_expr;
};

}  // namespace pushdown::detail
