#pragma once

#include <string>
#include <vector>

#include "pushdown/plan/relation.hpp"
#include "pushdown/plan/trace_entry.hpp"
#include "pushdown/runtime/statement.hpp"

/// Plans as `std::string`s, whichever way they came in.
namespace pushdown {

/// One use of a rule.
struct rule_use {
    std::string rule;
    std::string condition;  ///< Empty where a view was inlined.
    std::string view;       ///< Where the condition stood; empty in the query itself.
};

namespace detail {

std::string sql_of(const relation& query, const text& source, const text& format);

/// Completes the statement of a rewritten query, once it has its C++ values.
void add_rewrite_parts(statement& sent, const relation& query);

std::string ddl_of(const relation& subject);
std::vector<rule_use> trace_of(const relation& query, range_of<trace_entry> trace);

}  // namespace detail
}  // namespace pushdown

#ifndef PUSHDOWN_COMPILED
#include "pushdown/runtime/printing.ipp"
#endif
