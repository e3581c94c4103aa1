#pragma once

#include <cstdint>
#include <string_view>

#include "pushdown/plan/relation.hpp"

namespace pushdown {

struct column_statistics {
    std::string_view name;
    int bytes_per_row = 0;  ///< Uncompressed, as a query counts what it reads.
};

/// How large a MergeTree table is. The figures only steer choices, so stale ones never change a result.
struct table_statistics {
    std::string_view database;
    std::string_view name;
    std::uint64_t rows = 0;
    std::uint64_t granules = 0;
    std::uint64_t bytes = 0;
    detail::range_of<column_statistics> columns{};  ///< None where the server does not count them apart.
    bool is_in_current_database = false;
};

namespace detail {

/// The table's place among the statistics, or `none`.
constexpr int find_statistics(range_of<table_statistics> all, const qualified_name& id) {
    for (int i = 0; i < all.size; ++i)
        if (all[i].name == id.name.view() &&
            (id.database.empty() ? all[i].is_in_current_database : all[i].database == id.database.view()))
            return i;
    return none;
}

/// The bytes of a column in one row, or 0 if they were not measured.
constexpr int measured_width(range_of<table_statistics> all, const qualified_name& table, const text& column) {
    const int place = find_statistics(all, table);
    if (place == none) return 0;
    for (const column_statistics& one : all[place].columns)
        if (one.name == column.view()) return one.bytes_per_row;
    return 0;
}

/// Each key that a search finds may cost a granule, so it gives up at half of them. A few granules need no search.
constexpr int search_limit_for(const table_statistics& table) {
    constexpr std::uint64_t fewest_granules = 8;
    constexpr std::uint64_t most_keys = 2000;
    if (table.granules < fewest_granules) return 0;
    return static_cast<int>(table.granules / 2 < most_keys ? table.granules / 2 : most_keys);
}

}  // namespace detail
}  // namespace pushdown
