#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "harness/answer.hpp"
#include "pushdown/catalog.hpp"
#include "pushdown/embedded/engine.hpp"

namespace rules {

/// A result's names, its types and its rows, which are sorted unless their order counts.
inline std::vector<pushdown::embedded::row> answer_to(pushdown::embedded::engine& server, const std::string& sql,
                                                      const pushdown::embedded::parameters& values = {},
                                                      bool ordered = false) {
    return harness::answer_in(server.query(sql, values, harness::answer_format), ordered);
}

inline std::string sql_of(const pushdown::query& query) { return std::string{to_sql(query)}; }

inline bool fired(const pushdown::query& query, std::string_view rule) {
    return std::ranges::any_of(trace(query), [&](const pushdown::rule_use& use) { return use.rule == rule; });
}

}  // namespace rules
