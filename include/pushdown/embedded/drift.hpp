#pragma once

#include <string>
#include <vector>

#include "pushdown/drift.hpp"
#include "pushdown/embedded/fetch.hpp"

namespace pushdown::embedded {

/// What the engine holds now, for `drift`.
inline std::vector<live_table> live_tables(engine& db) {
    return fetch<live_table>(db, statement{std::string{live_tables_sql}}).to_vector();
}

}  // namespace pushdown::embedded
