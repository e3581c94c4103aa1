#pragma once

#include "pushdown/analysis/join_facts.hpp"
#include "pushdown/parse/token_stream.hpp"
#include "pushdown/plan/reach.hpp"
#include "pushdown/rules/time_zones.hpp"
#include "pushdown/versions/support.hpp"

/// What some versions read otherwise than the binder does. Printed again, such a query could mean something else there.
namespace pushdown::detail {

/// A node that the query reads, with the query or the view that it is in.
struct hazard_site {
    const relation& owner;
    node_id id;

    constexpr const node& self() const { return owner.body.nodes[id]; }
};

constexpr bool joins_to_final(const hazard_site& at) {
    return at.self().kind == node_kind::join && may_inherit_final(at.owner.body, at.self());
}

constexpr bool has_final_on_remote_view(const hazard_site& at) {
    const table_details& read = at.self().table();
    return read.resolved && read.final && read.source->is_view() && reads_distributed(*read.source);
}

constexpr bool replaces_columns(const hazard_site& at) { return at.self().clauses().replaces_columns; }

constexpr bool has_alias_in_other_zone(const hazard_site& at) {
    if (!is_table(at.owner.body, at.id)) return false;
    const plan_view& table = at.self().table().source->body;
    for (const named_column& column : columns_of(*at.self().table().source)) {
        if (column.kind != column_kind::alias) continue;
        const expr_id value = table[column.value].role == op::cast ? table.operand(column.value, 0) : column.value;
        if (differ_in_zone(table[value].result, column.result)) return true;
    }
    return false;
}

constexpr bool selects_subquery_in_view(const hazard_site& at) {
    if (at.owner.id.name.empty()) return false;
    for (const named_column& column : at.owner.body.columns_in(at.self().columns))
        if (column.value != no_expr && at.owner.body[column.value].uses(has::subquery)) return true;
    return false;
}

/// `NOT (a) = b`, where an operator follows the bracket.
constexpr bool continues_negated_bracket(const hazard_site& at) {
    if (at.id != at.owner.root) return false;
    constexpr text operators[] = {"=",   "==",   "!=",    "<>",      "<",      "<=",  ">",   ">=",    "<=>", "+",
                                  "-",   "*",    "/",     "%",       "||",     "::",  ".",   "[",     "IS",  "IN",
                                  "NOT", "LIKE", "ILIKE", "BETWEEN", "GLOBAL", "DIV", "MOD", "REGEXP"};
    const auto is_operator = [&](const token& next) {
        for (const text& spelling : operators)
            if (is(next, spelling)) return true;
        return false;
    };
    text_store store;
    failure ignored;
    list<bool> is_negated;
    bool after_not = false;
    for (token_stream tokens{at.owner.query_text.view(), store, ignored}; !tokens.at_end(); tokens.skip()) {
        if (tokens.at("(")) is_negated.push(after_not);
        after_not = tokens.at("NOT");
        if (!tokens.at(")") || is_negated.empty()) continue;
        if (is_negated.back() && is_operator(tokens.peek())) return true;
        is_negated.pop();
    }
    return false;
}

struct version_hazard {
    const behaviour* decided_by;
    answer is_harmless_if;
    bool (*is_at)(const hazard_site&);
};

inline constexpr version_hazard version_hazards[] = {
    {&behaviours::final_spreads_to_joined_tables, answer::no, joins_to_final},
    {&behaviours::final_on_view_reaches_distributed, answer::no, has_final_on_remote_view},
    {&behaviours::filter_sees_replaced_column, answer::yes, replaces_columns},
    {&behaviours::alias_column_has_declared_zone, answer::yes, has_alias_in_other_zone},
    {&behaviours::view_keeps_subquery_nullable, answer::yes, selects_subquery_in_view},
    {&behaviours::not_binds_loosely, answer::yes, continues_negated_bracket},
};

constexpr bool has_hazard(const relation& query, range_of<const version_hazard*> hazards) {
    return any_node(query.body, query.root, [&](node_id id) {
        for (const version_hazard* hazard : hazards)
            if (hazard->is_at({query, id})) return true;
        const node& n = query.body.nodes[id];
        return n.table().resolved && n.table().source->is_view() && has_hazard(*n.table().source, hazards);
    });
}

/// Whether the query has a hazard on some server for which the rewrite is made.
constexpr bool may_mean_otherwise(const relation& query, const profile_data& assumed) {
    list<const version_hazard*> possible;
    for (const version_hazard& hazard : version_hazards)
        if (on_rewrite_targets(*hazard.decided_by, assumed) != hazard.is_harmless_if) possible.push(&hazard);
    return !possible.empty() && has_hazard(query, possible);
}

}  // namespace pushdown::detail
