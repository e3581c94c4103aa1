#pragma once

#include "pushdown/lint/context.hpp"

/// The findings that `analysis/warnings.hpp` makes, as contracts need them at compile time too.
namespace pushdown::detail {

inline void report_warning(lint_context& c, const model_warning& one) {
    const std::string_view message = one.message.view();
    const std::size_t fix = message.rfind("; ");
    const bool is_own = one.predicate != none && c.found.predicates[one.predicate].own;
    const source_span via = !is_own                         ? c.way_to(one.place)
                            : c.found.places[one.place].own ? source_span{}
                                                            : span_of_predicate(c.found, one.predicate);
    c.report(one.cause, std::string{message.substr(0, fix)}, std::string{message.substr(fix + 2)}, via);
}

inline bool weeds_out(const lint_context& c, const model_warning& one) {
    return keeps_most_rows(c.found.terms, c.found.written(one.predicate).term);
}

/// Reports the warnings that have the code of the running check.
inline void report_warnings(lint_context& c) {
    for (const model_warning& one : c.warnings) {
        const table_read* const read = c.columns.read_at(one.place);
        if (one.code.view() != c.code() || (read != nullptr && c.is_inserted_block(*read))) continue;
        if (one.how == severity::reads_more && one.code != "index-lost-to-subcolumn" && weeds_out(c, one)) continue;
        report_warning(c, one);
        if (read != nullptr && one.how == severity::reads_more) c.explain(*read);
    }
}

}  // namespace pushdown::detail
