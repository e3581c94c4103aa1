#pragma once

#include "pushdown/analysis/atoms.hpp"
#include "pushdown/analysis/index_doubt.hpp"
#include "pushdown/plan/index_definition.hpp"
#include "pushdown/plan/settings.hpp"
#include "pushdown/versions/behaviours.hpp"

/// What the kinds of skip index share.
namespace pushdown::detail {

/// What a skip index makes of a condition. Unlike a key, it shows as soon as one atom suits it, even below an OR.
struct skip_use {
    answer reaches = answer::no;
    answer excludes = answer::no;
    index_doubt doubt = index_doubt::absent;

    static constexpr skip_use served(bool serves = true) { return {answer_of(serves), answer_of(serves)}; }
    static constexpr skip_use perhaps(index_doubt why) { return {answer::unknown, answer::unknown, why}; }

    constexpr void and_with(const skip_use& other) {
        *this = {either(reaches, other.reaches), either(excludes, other.excludes), first_of(doubt, other.doubt)};
    }
    constexpr void or_with(const skip_use& other) {
        *this = {either(reaches, other.reaches), both(excludes, other.excludes), first_of(doubt, other.doubt)};
    }
    constexpr skip_use at_most(answer certain, index_doubt why = index_doubt::absent) const {
        return {both(reaches, certain), both(excludes, certain), certain == answer::yes ? doubt : first_of(doubt, why)};
    }
};

/// The expressions of a skip index, with an ALIAS column as what it stands for.
constexpr list<expr_id> indexed_by(const relation& table, const index_definition& index) {
    list<expr_id> parts;
    for (const expr_id id : table.body.operands(index.key)) {
        const expr& e = table.body.exprs[id];
        const bool is_alias =
            e.kind == expr_kind::column && e.index != none && columns_of(table)[e.index].kind == column_kind::alias;
        parts.push(is_alias ? unwrapped(table.body, columns_of(table)[e.index].value) : id);
    }
    return parts;
}

constexpr bool is_on_arrays(const relation& table, const index_definition& index) {
    for (const expr_id part : table.body.operands(index.key))
        if (table.body[part].result.is_array() || !table.body[part].result.is_known()) return true;
    return false;
}

/// One skip index, beside the terms of the conditions that are put to it.
struct indexed_terms {
    const plan_view& graph;
    const plan_view& table;
    list<expr_id> parts;
    text arguments;
    const settings& active;

    constexpr bool has(expr_id id) const { return place_among(graph, unwrapped(graph, id), table, parts) != none; }

    /// Whether the index is on this function of the term, as in `mapKeys(map)`.
    constexpr bool has(op function, expr_id argument) const {
        for (const expr_id id : parts)
            if (table[id].role == function && same(graph, argument, table, table.operand(id, 0))) return true;
        return false;
    }

    /// Whether the term is an element of a map whose keys or values are indexed.
    constexpr bool has_map_of(expr_id element) const {
        if (graph[element].role != op::element) return false;
        const expr_id map = graph.operand(element, 0);
        const expr& key = graph[graph.operand(element, 1)];
        return key.is_constant() && key.result != types::null && (has(op::map_keys, map) || has(op::map_values, map));
    }

    constexpr bool has_member_of(expr_id tuple) const {
        for (const expr_id member : graph.operands(tuple))
            if (has(member)) return true;
        return false;
    }

    constexpr bool shares_a_column(expr_id id) const {
        return !all_columns(graph, id, [this](const expr& used) {
            for (const expr_id part : parts)
                if (!all_columns(table, part, [&](const expr& own) { return own.index != used.index; })) return false;
            return true;
        });
    }
};

}  // namespace pushdown::detail
