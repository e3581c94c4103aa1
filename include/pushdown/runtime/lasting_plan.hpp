#pragma once

#include "pushdown/plan/relation.hpp"
#include "pushdown/plan/trace_entry.hpp"

namespace pushdown::detail {

/// A static query's plan, which lasts as long as the program.
struct lasting_plan {
    const relation* head;
    text source;  ///< SQL that stands for it, if there is any at hand.
    text format;
    range_of<trace_entry> trace;
};

}  // namespace pushdown::detail
