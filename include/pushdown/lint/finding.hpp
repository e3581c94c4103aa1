#pragma once

#include <string>
#include <string_view>

#include "pushdown/analysis/severity.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown {

/// A cause of wrong rows, or of reading more than is needed.
struct finding {
    std::string code;
    pushdown::severity severity = pushdown::severity::reads_more;
    std::string message;
    std::string fix{};        ///< Where it keeps the rows only for some data, it says what must be true.
    location where{};         ///< Of the cause, which may lie in a view.
    location via{};           ///< Of the part of a query that meets that cause, if it stands elsewhere.
    std::string rewritten{};  ///< The whole query with the fix applied, if `rewrite` can do that.
};

/// What all findings of one code have in common. `lint --explain` and the manual print this.
struct finding_kind {
    struct example_queries {
        std::string_view schema;
        std::string_view faulty;
        std::string_view mended;
    };

    std::string_view code;
    pushdown::severity severity;
    std::string_view summary;
    std::string_view reason;
    std::string_view fix;
    example_queries example;
};

}  // namespace pushdown
