#pragma once

#include "pushdown/plan/node.hpp"

/// The functions that stand for a table, or name one.
namespace pushdown::detail {

/// The one column of a table function that only counts, or one without a name.
constexpr named_column generated_column(const text& table_function) {
    if (table_function == "numbers" || table_function == "numbers_mt") return {"number", types::uint64};
    if (table_function == "zeros" || table_function == "zeros_mt") return {"zero", types::uint8};
    if (table_function == "generate_series" || table_function == "generateSeries")
        return {"generate_series", types::uint64};
    return {};
}

/// Whether a function's first argument is the name of a dictionary or of a Join table.
constexpr bool names_a_table(const text& function_name) {
    return function_name.size > 6 && (function_name[0] == 'd' || function_name[0] == 'j') &&
           (function_name.starts_with("dict") || function_name.starts_with("joinGet"));
}

}  // namespace pushdown::detail
