#pragma once

#include "pushdown/plan/relation.hpp"

namespace pushdown::detail {

/// One use of a rule.
struct trace_entry {
    text rule_name;
    expr_id condition = no_expr;
    qualified_name place;  ///< The view in which it stood, or the view that was inlined.
};

}  // namespace pushdown::detail
