#pragma once

#include <cstdint>

#include "pushdown/analysis/prediction.hpp"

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

/// The indexes by which a condition may prune.
constexpr index_set prunes_by(const arrival& a) {
    index_set uses = a.primary.excludes == answer::no ? 0 : by_index::keys(a.primary.perhaps);
    if (either(a.minmax.excludes, a.partition.excludes) != answer::no) uses |= by_index::partitions;
    for (int i = 0; i < a.skips.size(); ++i)
        if (a.skips[i].excludes != answer::no) uses |= by_index::skip(i);
    return uses;
}

/// What one condition does for a scan.
struct index_use {
    index_set prunes = 0;
    bool drops_versions = false;  ///< It may hide some versions of a row from FINAL, if it tells them apart.
    bool is_transparent = true;   ///< No index that it reaches may change its meaning.
};

}  // namespace pushdown::detail
