#pragma once

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/plan/statistics.hpp"
#include "pushdown/tune/server_settings.hpp"

namespace pushdown {

namespace detail {

/// To list the tables of any other, the server would call another system.
inline constexpr std::string_view in_own_databases =
    "database IN (SELECT name FROM system.databases WHERE lower(name) NOT IN ('system', 'information_schema')"
    " AND engine IN ('Atomic', 'Ordinary', 'Replicated', 'Shared', 'Lazy', 'Memory', 'Overlay'))";

}  // namespace detail

/// The sizes of a server's MergeTree tables, for `profile::with_statistics`. It reads only system tables.
/// It never changes, and copies share it.
class statistics {
public:
    explicit statistics(const any_connection& db) {
        using detail::number_in;
        auto read = std::make_shared<state>();
        std::map<std::pair<std::string, std::string>, std::vector<std::pair<std::string, double>>> sizes;
        for (const text_row& row :
             detail::rows_of(db, fmt::format("SELECT database, table, name, data_uncompressed_bytes FROM system.columns"
                                             " WHERE {} AND data_uncompressed_bytes > 0",
                                             detail::in_own_databases)))
            sizes[{row.at(0), row.at(1)}].emplace_back(row.at(2), number_in<double>(row.at(3)));
        // Each part ends with a mark that starts no granule.
        for (const text_row& row : detail::rows_of(
                 db, fmt::format("SELECT database, name, total_rows, greatest(total_marks - active_parts, 0),"
                                 " total_bytes_uncompressed, database = currentDatabase() FROM system.tables"
                                 " WHERE {} AND engine LIKE '%MergeTree'",
                                 detail::in_own_databases))) {
            table_statistics table{read->keep(row.at(0)), read->keep(row.at(1)), number_in(row.at(2)),
                                   number_in(row.at(3)),  number_in(row.at(4)),  {},
                                   row.at(5) == "1"};
            if (table.rows > 0) table.columns = read->widths(table, sizes[{row.at(0), row.at(1)}]);
            read->tables.push_back(table);
        }
        state_ = std::move(read);
    }

    const table_statistics* data() const { return state_->tables.data(); }
    std::size_t size() const { return state_->tables.size(); }
    const table_statistics* begin() const { return data(); }
    const table_statistics* end() const { return data() + size(); }

private:
    struct state {
        std::string_view keep(const std::string& name) { return names.emplace_back(name); }

        /// Compact parts do not count their columns apart, so the others' shares stand for them.
        detail::range_of<column_statistics> widths(const table_statistics& table,
                                                   const std::vector<std::pair<std::string, double>>& sizes) {
            double counted = 0;
            for (const auto& [name, bytes] : sizes) counted += bytes;
            const double per_row =
                std::max(counted, static_cast<double>(table.bytes)) / static_cast<double>(table.rows);
            std::vector<column_statistics>& kept = columns.emplace_back();
            for (const auto& [name, bytes] : sizes)
                kept.push_back(
                    {keep(name), static_cast<int>(std::clamp(std::round(bytes / counted * per_row), 1.0, 1e5))});
            return {kept.data(), static_cast<int>(kept.size())};
        }

        std::deque<std::string> names;
        std::deque<std::vector<column_statistics>> columns;
        std::vector<table_statistics> tables;
    };

    std::shared_ptr<const state> state_;
};

}  // namespace pushdown
