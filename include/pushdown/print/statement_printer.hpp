#pragma once

#include "pushdown/print/query_printer.hpp"

namespace pushdown::detail {

/// A whole query with its FORMAT, or the text that it was parsed from if that still stands for it.
constexpr void write_sql(string_buffer& out, const relation& query, const text& source, const text& format) {
    if (!source.empty()) {
        out << source;
        return;
    }
    print_query(out, query.body, query.root);
    if (!format.empty()) out << "\nFORMAT " << field_name{format};
}

}  // namespace pushdown::detail
