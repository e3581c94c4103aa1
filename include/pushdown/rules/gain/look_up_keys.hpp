#pragma once

#include "pushdown/rules/gain/lookup.hpp"

namespace pushdown::detail {

/// Whether a condition may well hold for few rows. Flags, remainders and exclusions rarely do.
constexpr bool looks_selective(const plan_view& graph, expr_id term) {
    const expr& e = graph[term];
    if (e.role == op::and_ || e.role == op::or_) {
        for (const expr_id part : graph.operands(term))
            if (!graph[part].is_constant() && looks_selective(graph, part) == (e.role == op::and_))
                return e.role == op::and_;
        return e.role == op::or_;
    }
    constexpr op exclusions[] = {op::not_,      op::not_equals,  op::not_in,   op::not_like,
                                 op::not_ilike, op::is_not_null, op::not_empty};
    for (const op role : exclusions)
        if (e.role == role) return false;
    if (const comparison c = comparison_in(graph, term)) {
        const expr& subject = graph[c.subject];
        const bool is_flag = subject.result.is_integer() && subject.result.bytes == 1 &&
                             graph[c.constant].is_integer_literal() && graph[c.constant].integer >> 1 == 0;
        if (is_flag || subject.role == op::modulo) return false;
    }
    return e.kind != expr_kind::column;
}

///     SELECT * FROM t FINAL WHERE phone = 'p300'
///     SELECT * FROM t FINAL WHERE phone = 'p300' AND (the keys of the rows of t, without FINAL, that have that phone)
///
/// FINAL returns one of a key's rows. If that passes, the search finds its key, and all versions of the key are read.
/// The written condition must stay: the search also finds keys whose match has been replaced. SummingMergeTree makes
/// rows that no part holds, so there the search would miss.
template <>
constexpr candidates propose<"look_up_keys">(filtered_read& at) {
    scan& read = at.read;
    const relation& table = read.table();
    if (at.residual.empty() || !read.is_final() || !lookup::is_possible(read) ||
        !lookup::leaves_a_key_open(read, table.body.operands(table.primary_key).size) || lookup::may_stop_early(read))
        return {};
    for (const expr_id element : sorting_key_of(table))
        if (!has_exact_equality(table.body[without_modifiers(table.body, element)].result)) return {};
    list<expr_id> keys;
    for (const expr_id element : primary_key_of(table)) keys.push(read.own(element));

    lookup search{read, at.rows};
    for (const predicate& n : at.residual) {
        if (!search.searches_by(n) || !looks_selective(read.graph, n.term)) continue;
        const bool is_cheap =
            search.finds_neighbours(keys) && (lookup{read, predicates{1, n}}.prunes() & by_index::partitions) != 0;
        if (!is_cheap && !search.repays_a_scan(keys)) continue;
        const int limit = read.c.search_limit(table) * (is_cheap ? pruned_lookup_factor : 1);
        const expr_id gate = search.gate(keys, limit, false);
        if (gate == no_expr) continue;
        predicate served{gate, n.origin, n.rules};
        for (const predicate& other : at.rows)
            if (search.searches_by(other)) served.rules |= other.rules;
        return {1, {action::look_up, served}};
    }
    return {};
}

}  // namespace pushdown::detail
