#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>

#include "pushdown/contracts.hpp"

#include "pushdown/client/block_writer.hpp"
#include "pushdown/client/row_shape.hpp"
#include "pushdown/connection.hpp"

namespace pushdown {

namespace detail {

struct member_writer {
    wire_column* column;

    void operator()(const auto&... members) { ((write_value(*column, members), ++column), ...); }
};

template <class Row, class Iterator, class Sentinel>
class row_writer final : public block_writer {
public:
    row_writer(const relation& table, Iterator first, Sentinel last)
        : block_writer{table, row_shape<Row>::description}, at_(std::move(first)), end_(std::move(last)) {}

private:
    bool fill() override {
        for (; at_ != end_; ++at_) {
            if (!has_room()) return true;
            add(*at_);
        }
        return false;
    }

    void add(const Row& row) {
        member_writer writer{columns_.data()};
        try {
            if constexpr (is_row<Row>) row_shape<Row>::apply(row, writer);
        } catch (const std::logic_error& cause) {
            refuse(*writer.column, cause);
        }
        ++rows_;
    }

    Iterator at_;
    Sentinel end_;
};

template <class Row, const auto& Table>
inline constexpr verdict fit_for_insert = [] {
    failure problem;
    match_table(row_shape<Row>::description, relation_of<Table>, problem);
    return verdict_after(problem);
}();

template <const auto& Table, class Row, class Iterator, class Sentinel>
std::uint64_t insert_rows(auto& db, Iterator first, Sentinel last, named_texts settings) {
    row_writer<Row, Iterator, Sentinel> writer{relation_of<Table>, std::move(first), std::move(last)};
    if (chunk_source body = writer.body()) db.send(writer.request(std::move(settings)), std::move(body));
    return writer.rows_written();
}

}  // namespace detail

/// Inserts any range of rows, which it walks once and sends in blocks, and returns their number. The compiler checks
/// the members against the table, and the server checks again; a column without a member takes its default.
///
/// A value that its column cannot hold throws `error`, and what the range throws is passed on. The INSERT then fails:
/// the server keeps only the parts that it had written, each of `min_insert_block_size_rows`. It is never repeated.
template <const auto& Table, writable_connection Connection, class Rows>
    requires detail::relation_definition<decltype(Table)>
std::uint64_t insert(Connection& db, Rows&& rows, named_texts settings = {}) {
    // Not `std::ranges::range`, which refuses those of range-v3's views that count 64-bit numbers.
    using std::begin, std::end;
    constexpr bool is_range = requires { begin(rows) != end(rows); };
    static_assert(is_range, "pushdown: insert takes a range of rows; put a single one in braces, as {row}");
    if constexpr (is_range) {
        using row = std::iter_value_t<decltype(begin(rows))>;
        static_assert(detail::affirmed<detail::fit_for_insert<row, Table>>::value);
        return detail::insert_rows<Table, row>(db, begin(rows), end(rows), std::move(settings));
    } else {
        return 0;
    }
}

template <const auto& Table, writable_connection Connection, class Row>
    requires detail::relation_definition<decltype(Table)>
std::uint64_t insert(Connection& db, std::initializer_list<Row> rows, named_texts settings = {}) {
    static_assert(detail::affirmed<detail::fit_for_insert<Row, Table>>::value);
    return detail::insert_rows<Table, Row>(db, rows.begin(), rows.end(), std::move(settings));
}

}  // namespace pushdown
