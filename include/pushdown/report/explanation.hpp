#pragma once

#include <functional>
#include <string>
#include <vector>

#include "pushdown/analysis/key_search.hpp"
#include "pushdown/analysis/severity.hpp"
#include "pushdown/analysis/verdict.hpp"
#include "pushdown/plan/profile.hpp"
#include "pushdown/plan/relation.hpp"
#include "pushdown/runtime/any_query.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown {

struct warning {
    std::string code;
    pushdown::severity severity = pushdown::severity::wrong_rows;
    std::string message;
    location where{};  ///< Of its cause, which may lie in a view. Nowhere for a typed query.
};

/// What one index makes of a read's conditions.
struct index_report {
    std::string name;                   ///< Of a skip index.
    answer reaches = answer::no;        ///< EXPLAIN shows a condition.
    answer prunes = answer::no;         ///< Some condition is of a kind that can exclude data.
    std::vector<std::string> ranges{};  ///< Those that literals give: `EventDate in [20605, 20605]`.
};

/// A projection, which the engine reads in its table's place if it may serve and leaves fewer granules.
struct projection_report {
    std::string name;
    answer serves = answer::no;
    std::string obstacle{};  ///< Unless it surely may.
    index_report key{};
};

/// One scan of a MergeTree table.
struct read_report {
    std::string table;
    bool final = false;
    bool in_subquery = false;  ///< Inside `IN (...)` or a scalar subquery, which the engine runs beforehand.
    index_report minmax{};
    index_report partition{};
    index_report primary_key{};
    std::vector<index_report> skip_indexes{};  ///< All that the table has.
    answer prewhere = answer::no;
    key_search search = key_search::none;
    std::string doubt{};  ///< Why nothing is known, if so.
    std::vector<projection_report> projections{};
    int key_prefix = 0;  ///< The elements of the primary key that surely narrow the search.
};

/// What becomes of a condition at one layer.
struct condition_report {
    int id = 0;  ///< The same in every layer that the condition passes.
    std::string written;
    std::string form;       ///< What it has become here.
    std::string outcome{};  ///< Empty where it goes on.
    bool starts = false;
    bool stopped = false;
    answer prunes = answer::no;
    location where{};  ///< Of what stops it, or else of the condition as written.
};

/// The query, a view, a subquery or a table. Layers come in the order of a walk from the top.
struct layer_report {
    int parent = -1;
    std::string title;
    int read = -1;  ///< Its place among the reads, for a table.
    std::vector<condition_report> conditions{};
};

/// Where each condition of a query ends up, and why. `report/explain.hpp` prints it.
struct explanation {
    std::vector<layer_report> layers;
    std::vector<read_report> reads;
    std::vector<warning> warnings;
    std::string version{};            ///< That it is for: `26.7`, or `26.3 to 26.9`.
    bool is_version_assumed = false;  ///< The profile names none.
};

namespace detail {

using span_locator = std::function<location(source_span)>;

explanation explanation_of(const relation& query, const profile& assumed, const span_locator& locate);

}  // namespace detail

/// What the engine will do with the query as it stands.
explanation explain(const any_query auto& query, const profile& assumed = {}) {
    return detail::explanation_of(plan_of(query), profile_for(plan_of(query), assumed),
                                  [&]([[maybe_unused]] source_span span) {
                                      if constexpr (requires { locate(query, span); })
                                          return locate(query, span);
                                      else
                                          return location{};
                                  });
}

}  // namespace pushdown

#ifndef PUSHDOWN_COMPILED
#include "pushdown/report/explanation.ipp"
#endif
