#pragma once

#include <iosfwd>
#include <string>
#include <utility>

#include "pushdown/contracts.hpp"

// Included from here, `get<"name">` has its message within the first lines.
#include "pushdown/client/typed_row.hpp"

#include "pushdown/client/row_of.hpp"
#include "pushdown/client/row_stream.hpp"

/// Typed rows from the bytes of a result, whichever client brought them. `Row` is a plain struct, a Hana struct or a
/// `typed_row`, such as `row_of<decltype(query)>`. Names and types are checked at once.
namespace pushdown {

template <class Row>
row_stream<Row> read_rows(chunk_source source, binary_format format = binary_format::row_binary) {
    static_assert(detail::affirmed<detail::readable_row<Row>>::value);
    return row_stream<Row>{detail::row_source{std::move(source), format}};
}

template <class Row>
row_stream<Row> read_rows(std::string whole, binary_format format = binary_format::row_binary) {
    static_assert(detail::affirmed<detail::readable_row<Row>>::value);
    return row_stream<Row>{detail::row_source{detail::source_of(std::move(whole)), format}};
}

/// The stream must outlive the rows.
template <class Row>
row_stream<Row> read_rows(std::istream& in, binary_format format = binary_format::row_binary) {
    static_assert(detail::affirmed<detail::readable_row<Row>>::value);
    return row_stream<Row>{detail::row_source{detail::source_of(in), format}};
}

}  // namespace pushdown
