#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "pushdown/runtime/query.hpp"

/// What `tune` and `audit` need to know of a query's reads, as plain values.
namespace pushdown {

enum class advice_kind : std::uint8_t { skip_index, projection, summary, view };

namespace detail {

/// A change to the schema that might spare a read. Whether it does is for the model and the server to say.
struct proposal {
    advice_kind kind = advice_kind::skip_index;
    std::string name;  ///< Of the index or the projection; of a view, with its database.
    std::string statement;
    std::string table;        ///< `database.name`, as reports have it.
    std::string from;         ///< The table in SQL, with a WHERE for the conditions that prune already.
    std::string subject;      ///< In SQL over the table: the condition that it serves, or the keys of a summary.
    std::string rehearsal{};  ///< Creates a skip index for `EXPLAIN WHATIF` alone.
    std::string view{};       ///< The view that hides a key column.
    std::string column{};
    bool is_sharded = false;  ///< The table is read through a Distributed one.
};

/// For one condition, a skip index comes before a projection, which costs more to keep.
std::vector<proposal> proposals_for(const query& written, const profile& assumed);

/// Whether the engine might mix up the answers of two skip indexes at some read.
bool may_confuse_skip_indexes(const query& written, const profile& assumed);

/// The tables and views that a query is built on.
std::set<std::string> names_below(const query& written);

/// The settings, in the SETTINGS clauses of a query and of its views, that are not known to be harmless.
std::set<std::string> doubtful_settings_in(const query& written);

/// Of a column of no fixed size, without statistics.
inline constexpr int guessed_width = 32;

/// For each table, about how many bytes the query reads of a row.
std::map<std::string, int> row_widths(const query& written, const profile& assumed);

}  // namespace detail
}  // namespace pushdown

#ifndef PUSHDOWN_COMPILED
#include "pushdown/tune/proposals.ipp"
#endif
