#pragma once

#include <bit>

#include "pushdown/analysis/prediction.hpp"
#include "pushdown/plan/projection.hpp"

/// What the indexes of a read do, as findings and reports ask it.
namespace pushdown::detail {

inline bool mentions(const plan_view& graph, expr_id id, int column) {
    return !all_columns(graph, id, [column](const expr& used) { return used.index != column; });
}

/// The model has seen all that gets to it.
inline bool is_understood(const table_read& read) {
    return read.table->is_merge_tree() && read.doubt.empty() && read.may_get_more.empty() &&
           read.has_rows == answer::yes && read.sample == answer::no;
}

/// Whether EXPLAIN may show the condition at one of the table's own indexes.
inline bool may_reach_index(const arrival& a) {
    answer reaches = either(either(a.minmax.reaches, a.partition.reaches), a.primary.reaches);
    for (const skip_use& use : a.skips) reaches = either(reaches, use.reaches);
    return reaches != answer::no;
}

inline bool may_prune_partitions(const arrival& a) {
    return either(a.minmax.excludes, a.partition.excludes) != answer::no;
}

inline bool may_use_projection(const table_read& read) {
    for (const projection_path& path : read.projections) {
        if (path.serves == answer::no) continue;
        for (const key_use& use : path.uses)
            if (use.reaches != answer::no) return true;
        for (const projection& stored : projections_of(*read.table))
            if (stored.name == path.name && stored.aggregates()) return true;
    }
    return false;
}

/// It is sure that no condition gets to any index.
inline bool is_full_scan(const table_read& read) {
    for (const arrival& a : read.arrivals)
        if (may_reach_index(a)) return false;
    return is_understood(read) && !may_use_projection(read);
}

inline key_use use_of_primary_key(const table_read& read) {
    key_use all;
    for (const arrival& a : read.arrivals) all.and_with(a.primary);
    return all;
}

/// The elements of a key that narrow a search: those with single values from the first on, and one more with a range.
inline int usable_prefix(const key_use& use) {
    const int pinned = std::countr_one(use.pinned);
    return pinned + static_cast<int>(pinned < 64 && (use.bounded & key_bit(pinned)) != 0);
}

/// Whether the column is the next element of the primary key that a condition could narrow the search by.
inline bool is_next_in_key(const table_read& read, int column) {
    const relation& table = *read.table;
    const key_use use = use_of_primary_key(read);
    const int next = std::countr_one(use.pinned);
    const range_of<expr_id> key = table.body.operands(table.primary_key);
    return next < key.size && (use.perhaps & key_bit(next)) == 0 && mentions(table.body, key[next], column);
}

/// Whether a condition on the column would prune what nothing prunes now.
inline bool would_prune(const table_read& read, int column) {
    if (!is_understood(read)) return false;
    for (const arrival& a : read.arrivals)
        if (may_prune_partitions(a)) return is_next_in_key(read, column);
    return is_next_in_key(read, column) || mentions(read.table->body, read.table->partition_by, column);
}

}  // namespace pushdown::detail
