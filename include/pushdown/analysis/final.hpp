#pragma once

#include "pushdown/analysis/atoms.hpp"
#include "pushdown/plan/relation.hpp"
#include "pushdown/plan/settings.hpp"
#include "pushdown/versions/behaviours.hpp"

/// What may happen before FINAL has folded the versions of a row: only what treats them all alike.
namespace pushdown::detail {

/// ORDER BY, and for VersionedCollapsingMergeTree its version, which the engine appends.
constexpr list<expr_id> sorting_key_of(const relation& table) {
    list<expr_id> key;
    key.append(table.body.operands(table.order_by));
    const range_of<expr_id> arguments = table.body.operands(table.engine_arguments);
    if (table.folds == folding::versioned_collapsing && !arguments.empty() &&
        place_among(table.body, arguments[arguments.size - 1], table.body, key) == none)
        key.push(arguments[arguments.size - 1]);
    return key;
}

constexpr list<expr_id> primary_key_of(const relation& table) {
    list<expr_id> key;
    key.append(table.body.operands(table.primary_key));
    return key;
}

/// The columns that the partition key is computed from: the key of the Min-Max index.
constexpr list<expr_id> partition_columns_of(const relation& table) {
    list<expr_id> columns;
    for_each_term(table.body, table.partition_by, has::column, [&](expr_id term) {
        if (table.body[term].kind == expr_kind::column && !contains_same(table.body, columns, term)) columns.push(term);
    });
    return columns;
}

/// Whether every column of the expression is itself an element of the sorting key.
constexpr bool over_bare_sorting_columns(const plan_view& graph, expr_id id, const relation& table,
                                         range_of<expr_id> sorting_key) {
    return built_from(graph, id, [&](expr_id term) {
        return graph[term].kind == expr_kind::column && place_among(graph, term, table.body, sorting_key) != none;
    });
}

/// Whether the expression has one value for all versions of a row. A float has not: 0 and -0 are one key.
constexpr bool same_for_all_versions(const plan_view& graph, expr_id id, const relation& table) {
    const list<expr_id> key = sorting_key_of(table);
    return !graph[id].uses(has::randomness | has::state) && built_from(graph, id, [&](expr_id term) {
        return has_exact_equality(graph[term].result) && place_among(graph, term, table.body, key) != none;
    });
}

/// The engine's own test for pruning partitions before FINAL.
constexpr bool engine_trusts_partitions(const relation& table) {
    const list<expr_id> key = sorting_key_of(table);
    for (const expr_id element : table.body.operands(table.partition_by))
        if (place_among(table.body, element, table.body, key) == none &&
            !over_bare_sorting_columns(table.body, element, table, key))
            return false;
    return true;
}

/// Whether all versions of a row are sure to share a partition, which makes merging each partition by itself safe.
constexpr bool versions_stay_in_partition(const relation& table) {
    return table.partition_by == no_expr || same_for_all_versions(table.body, table.partition_by, table);
}

/// How a function cuts the calendar: into runs of whole months or of whole days, or into parts of a day. Nothing for
/// others, and for a call that names a zone.
constexpr period calendar_grain(const expr& call) {
    if (call.operands.count != 1) return {};
    switch (call.role) {
    case op::year: return periods::year;
    case op::year_month: return periods::month;
    case op::year_month_day: return periods::day;
    case op::start_of_week: return periods::week;
    case op::start_of: return call.callee->length;
    case op::convert: return call.result.is(type_family::date) ? periods::day : period{};
    default: return {};
    }
}

/// Whether the sorting key fixes the partition, also by the calendar, as a day does its month. Rewrites do not rely on
/// that: beyond the years of a Date, two days share a number.
constexpr bool key_decides_partition(const relation& table) {
    if (versions_stay_in_partition(table)) return true;
    const plan_view& graph = table.body;
    const list<expr_id> key = sorting_key_of(table);
    const auto fixes = [&](expr_id element, expr_id term) {
        const period fine = calendar_grain(graph[element]);
        const period coarse = calendar_grain(graph[term]);
        const bool nests = fine.months > 0 ? coarse.months > 0 && coarse.months % fine.months == 0
                                           : (fine.days == 1 || fine.seconds > 0) && coarse.is_whole_days();
        return nests && graph[graph.operand(term, 0)].result.is_temporal() &&
               same(graph, graph.operand(element, 0), graph.operand(term, 0));
    };
    return built_from(graph, table.partition_by, [&](expr_id term) {
        for (const expr_id element : key)
            if (fixes(without_modifiers(graph, element), term)) return true;
        return has_exact_equality(graph[term].result) && place_among(graph, term, graph, key) != none;
    });
}

constexpr bool prunes_partitions_before_final(const relation& table, const settings& active) {
    if (active.do_not_merge_across_partitions_select_final) return true;
    if (active.compatibility.year != 0 && active.compatibility < oldest_default_target &&
        active.does(behaviours::partition_pruning_has_setting))
        return true;
    const auto floats_wait = [&] {
        const bool is_primary = built_from(table.body, table.partition_by, table.body, primary_key_of(table));
        return active.does(is_primary ? behaviours::float_keys_wait_for_final
                                      : behaviours::floats_beyond_primary_key_wait);
    };
    const bool is_trusted = engine_trusts_partitions(table) && (versions_stay_in_partition(table) || !floats_wait());
    return is_trusted ||
           !active.does(behaviours::partitions_wait_for_final, active.defer_partition_pruning_after_final);
}

constexpr bool has_skip_indexes(const settings& active, bool final) {
    return active.use_skip_indexes &&
           (!final || active.does(behaviours::skip_indexes_under_final, active.use_skip_indexes_if_final));
}

/// Whether a skip index under FINAL keeps the granules with newer versions of the rows that it finds.
constexpr bool has_exact_skip_indexes(const settings& active) {
    return active.does(behaviours::skip_indexes_are_exact_under_final, active.use_skip_indexes_if_final_exact_mode);
}

}  // namespace pushdown::detail
