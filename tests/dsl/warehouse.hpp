#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "dsl/schema.hpp"
#include "harness/catch.hpp"
#include "pushdown/embedded/engine.hpp"

namespace schema {

/// A real engine that holds the schema, created from the library's own DDL, and a few rows.
inline embedded::engine& warehouse() {
    static embedded::engine db = [] {
        embedded::engine made;
        for (const std::string layer : {"ods", "dds", "dm"}) made.query("CREATE DATABASE " + layer);
        for (const std::string& definition :
             {to_ddl<event_rep>(), to_ddl<event_dist>(), to_ddl<ods_event>(), to_ddl<dds_event>(), to_ddl<dm_daily>(),
              to_ddl<orders>(), to_ddl<users>()})
            made.query(definition);
        made.query("SYSTEM STOP MERGES");
        made.query(
            "INSERT INTO ods.event_rep SELECT number % 3, toDate('2026-05-30') + number % 4, number % 7, number,"
            " ['View', 'Click'][number % 2 + 1], concat('/p/', toString(number % 5)), 1 FROM numbers(60)");
        made.query(
            "INSERT INTO ods.event_rep SELECT * REPLACE ('Order' AS EventType, 2 AS _load_ts)"
            " FROM ods.event_rep WHERE WatchID % 5 = 0");
        made.query(
            "INSERT INTO orders SELECT number % 3, number, toDate('2026-05-20') + number, number % 7, number * 10 - 50,"
            " ['', 'gift', 'late'][intDiv(number, 2) % 3 + 1], arraySlice(['a', 'b', 'c'], 1, number % 4)"
            " FROM numbers(40)");
        made.query("INSERT INTO users SELECT number + 2, concat('old', toString(number)), number % 2 FROM numbers(8)");
        made.query("INSERT INTO users SELECT number + 2, concat('new', toString(number)), number % 2 FROM numbers(3)");
        return made;
    }();
    return db;
}

inline std::vector<embedded::row> rows_of(const std::string& text, const embedded::parameters& values = {}) {
    std::vector<embedded::row> rows;
    for (embedded::row row : warehouse().query(text, values, "TSVWithNamesAndTypes").rows())
        rows.push_back(std::move(row));
    return rows;
}

/// The names and the types that the library gives to the columns of a query.
inline std::vector<embedded::row> predicted_header(detail::builder build) {
    detail::workspace w;
    build(w);
    std::vector<embedded::row> header(2);
    for (const detail::named_column& output : columns_of(w.result())) {
        detail::string_buffer spelled;
        header[0].emplace_back(output.name.view());
        header[1].emplace_back((spelled << output.result).view());
    }
    return header;
}

inline void check_same_result(const statement& printed, detail::builder build, const std::string& reference) {
    CAPTURE(printed.sql, reference);
    std::vector<embedded::row> actual;
    CHECK_NOTHROW(actual = rows_of(printed.sql, printed.parameters));
    if (actual.empty()) return;
    std::vector<embedded::row> expected = rows_of(reference);
    CHECK(expected.size() > 2);  // two empty results would prove nothing
    CHECK(predicted_header(build) == std::vector<embedded::row>{actual[0], actual[1]});
    if (reference.find("ORDER BY") >= reference.size() || reference.ends_with(")")) {
        std::sort(actual.begin() + 2, actual.end());
        std::sort(expected.begin() + 2, expected.end());
    }
    CHECK(actual == expected);
}

/// On the engine, the query gives the names, types and rows that `reference` does, and the library foresaw the names
/// and types. The order of the rows counts if the reference ends in an ORDER BY.
template <static_query Query>
void check_means(const Query& query, const std::string& reference) {
    check_same_result(to_statement(query), &Query::build, reference);
}

}  // namespace schema
