#pragma once

#include "pushdown/connection.hpp"
#include "pushdown/rows.hpp"

/// Runs a query and streams its typed rows. Destroying them early cancels it.
namespace pushdown {

namespace detail {

/// Older servers refuse the setting for JSON, so it is sent only where a result is known, or turns out, to have some.
template <connection Connection>
row_source request_rows(Connection& db, const statement& sent, bool has_json = false) {
    const bool takes_blocks = offers_blocks(db) && sent.sql.find(row_format) == std::string::npos;
    const binary_format format = takes_blocks ? binary_format::native : binary_format::row_binary;
    const auto ask = [=, &db](const statement& asked) {
        if constexpr (block_connection<Connection>)
            if (format == binary_format::native) return db.stream_blocks(asked);
        return db.stream_rows(asked);
    };
    const auto ask_for_text = [ask, &sent, format] { return ask(asking_for_json_text(sent, format)); };
    if (has_json || asks_for_json_text(sent, format)) return {ask_for_text(), format};
    return {ask(sent), format, row_use::read, ask_for_text};
}

}  // namespace detail

template <class Row, connection Connection>
row_stream<Row> fetch(Connection& db, const statement& sent) {
    static_assert(detail::affirmed<detail::readable_row<Row>>::value);
    return row_stream<Row>{detail::request_rows(db, sent)};
}

/// For a static query, the compiler checks the row's members too.
template <class Row, connection Connection, any_query Query>
row_stream<Row> fetch(Connection& db, const Query& query) {
    static_assert(detail::well_formed<detail::unrewritten<Query>>::value);
    if constexpr (static_query<Query>) {
        static_assert(detail::affirmed<detail::fit_of_row<Row, Query>>::value);
        return row_stream<Row>{detail::request_rows(db, to_statement(query), detail::returns_json<Query>)};
    } else {
        static_assert(detail::affirmed<detail::readable_row<Row>>::value);
        return row_stream<Row>{detail::request_rows(db, to_statement(query))};
    }
}

template <class Row, connection Connection, class Other>
    requires(!any_query<Other> && !std::convertible_to<Other, statement>)
row_stream<Row> fetch(Connection& db, const Other& /*mistaken*/) {
    static_assert(
        sizeof(Other) == 0,
        "pushdown: fetch takes a query or a statement; write statement{text}, or call build(schema) on a builder");
    return fetch<Row>(db, statement{});
}

template <connection Connection, static_query Query>
    requires(detail::well_formed<detail::unrewritten<Query>>::value)
row_stream<row_of<Query>> fetch(Connection& db, const Query& query) {
    return row_stream<row_of<Query>>{detail::request_rows(db, to_statement(query), detail::returns_json<Query>)};
}

}  // namespace pushdown
