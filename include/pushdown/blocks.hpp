#pragma once

#if __has_include(<clickhouse/base/output.h>)
#include <clickhouse/base/output.h>
#endif

#include <cstddef>
#include <string>
#include <type_traits>

#include "pushdown/rows.hpp"

/// Typed rows from clickhouse-cpp. Its types are taken from the caller's, so this compiles without it.
namespace pushdown {

namespace detail {

template <class Block>
concept native_block = requires(const Block& block) {
    block.GetColumnName(0);
    block[0]->Type()->GetName();
};

template <class Column, class Stream>
Stream* stream_taken_by(void (Column::*save)(Stream*));

/// A column saves itself in the Native format, which is the one way to the values of every type.
template <native_block Block>
std::string native_bytes_of(const Block& block) {
    using column = typename std::remove_cvref_t<decltype(block[0])>::element_type;
    struct sink final : std::remove_pointer_t<decltype(stream_taken_by(&column::SaveBody))> {
        std::size_t DoWrite(const void* data, std::size_t size) override {
            bytes.append({static_cast<const char*>(data), size});
            return size;
        }
        byte_buffer bytes;
    } out;
    if (block.GetColumnCount() == 0) return {};
    out.bytes.put_length(block.GetColumnCount());
    out.bytes.put_length(block.GetRowCount());
    for (std::size_t i = 0; i < block.GetColumnCount(); ++i) {
        if (block[i]->Size() != block.GetRowCount())
            throw error{"the column `" + block.GetColumnName(i) +
                        "` has other rows than its block; call RefreshRowCount"};
        out.bytes.put_string(block.GetColumnName(i));
        out.bytes.put_string(block[i]->Type()->GetName());
        if (block.GetRowCount() == 0) continue;
        block[i]->SavePrefix(&out);
        block[i]->SaveBody(&out);
    }
    return std::string{out.bytes.view()};
}

}  // namespace detail

/// The rows of a `clickhouse::Block`, which they may outlive. One without columns, as ends a result, has none.
template <class Row, detail::native_block Block>
row_stream<Row> read_rows(const Block& block) {
    static_assert(detail::affirmed<detail::readable_row<Row>>::value);
    return row_stream<Row>{detail::row_source{detail::source_of(detail::native_bytes_of(block)), binary_format::native,
                                              detail::row_use::read_without_bool}};
}

}  // namespace pushdown
