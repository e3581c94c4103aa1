#pragma once

#include <memory>

#include "pushdown/parse/source_map.hpp"
#include "pushdown/parse/workspace.hpp"
#include "pushdown/runtime/statement.hpp"

namespace pushdown::detail {

/// A query's plan, and whatever that points into.
struct query_state {
    std::shared_ptr<const void> basis;
    std::shared_ptr<const query_state> as_written;  ///< Of a query that rules were applied to.
    std::shared_ptr<const source_file> file;        ///< Of one that was parsed.
    const source_map* schema_files = nullptr;
    workspace work;
    const relation* plan = nullptr;
    named_texts parameters;

    location locate(source_span span) const {
        if (span.begin >= first_schema_position) return schema_files->locate(span);
        return span && file ? file->locate(span) : location{};
    }
};

}  // namespace pushdown::detail
