#pragma once

#include <memory>
#include <string>

#include "pushdown/parse/workspace.hpp"
#include "pushdown/runtime/statement.hpp"

namespace pushdown::detail {

/// A query's plan, and whatever that points into.
struct query_state {
    std::shared_ptr<const void> basis;
    std::shared_ptr<const query_state> as_written;  ///< Of a query that rules were applied to.
    std::string text;
    workspace work;
    const relation* plan = nullptr;
    named_texts parameters;
};

}  // namespace pushdown::detail
