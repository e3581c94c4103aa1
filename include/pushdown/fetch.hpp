#pragma once

#include "pushdown/connection.hpp"
#include "pushdown/rows.hpp"

/// Runs a query and streams its typed rows. Destroying them early cancels it.
namespace pushdown {

template <class Row, connection Connection>
row_stream<Row> fetch(Connection& db, const statement& sent) {
    return read_rows<Row>(db.stream_rows(sent));
}

/// Into a Hana struct or a `typed_row`. For a static query, the compiler checks its members too.
template <class Row, connection Connection, any_query Query>
row_stream<Row> fetch(Connection& db, const Query& query) {
    static_assert(detail::well_formed<detail::written_query<Query>>::value);
    if constexpr (static_query<Query>) static_assert(detail::affirmed<detail::fit_of_row<Row, Query>>::value);
    return fetch<Row>(db, to_statement(query));
}

template <connection Connection, static_query Query>
    requires(detail::well_formed<detail::written_query<Query>>::value)
row_stream<row_of<Query>> fetch(Connection& db, const Query& query) {
    return fetch<row_of<Query>>(db, to_statement(query));
}

}  // namespace pushdown
