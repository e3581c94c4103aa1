#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>

#include "pushdown/embedded/engine.hpp"
#include "pushdown/rows.hpp"

/// Runs a query on the embedded engine and streams its typed rows. The connection
/// takes no other statement until they are read to the end or destroyed.
namespace pushdown::embedded {

namespace detail {

/// chDB writes each block as a result of its own, so all but the first lose their header here.
inline chunk_source as_one_result(block_stream blocks) {
    return [blocks = std::make_shared<block_stream>(std::move(blocks)), header_size = std::size_t{0}]() mutable {
        const std::string_view block = blocks->next();
        if (header_size > 0 || block.empty()) return block.substr(std::min(header_size, block.size()));
        pushdown::detail::byte_reader in{[rest = block]() mutable { return std::exchange(rest, {}); }};
        read_header(in);
        header_size = in.offset();
        return block;
    };
}

}  // namespace detail

template <class Row>
row_stream<Row> fetch(engine& db, const statement& sent) {
    return read_rows<Row>(detail::as_one_result(db.stream(sent, row_format)));
}

/// Into a Hana struct or a `typed_row`. For a static query, the compiler checks its members too.
template <class Row, any_query Query>
    requires pushdown::detail::well_formed<Query>
row_stream<Row> fetch(engine& db, const Query& query) {
    if constexpr (static_query<Query>)
        static_assert(pushdown::detail::affirmed<pushdown::detail::fit_of_row<Row, Query>>);
    return fetch<Row>(db, to_statement(query));
}

template <static_query Query>
    requires pushdown::detail::well_formed<Query>
row_stream<row_of<Query>> fetch(engine& db, const Query& query) {
    return fetch<row_of<Query>>(db, to_statement(query));
}

}  // namespace pushdown::embedded
