#include "pushdown/insert.hpp"

#include <range/v3/view/iota.hpp>
#include <range/v3/view/transform.hpp>

#include "pushdown/fetch.hpp"
#include "server/fixture.hpp"

namespace on_server {
namespace {

constexpr auto readings = ddl<R"(CREATE TABLE readings (id UInt64, unit LowCardinality(String), day Date, doc JSON)
    ENGINE = MergeTree ORDER BY id)">;

struct reading {
    std::uint64_t id;
    std::string unit;
    std::chrono::sys_days day{};
};

/// A table for one test, and rows for it that fail at some point.
struct with_readings {
    with_readings() { db.query(to_ddl<readings>()); }
    ~with_readings() { db.query("DROP TABLE readings SYNC"); }

    static auto rows(std::uint64_t count, std::uint64_t failing = UINT64_MAX) {
        return ranges::views::iota(std::uint64_t{0}, count) | ranges::views::transform([failing](std::uint64_t i) {
                   if (i == failing) throw std::domain_error{"no more"};
                   return reading{i, std::to_string(i % 300)};
               });
    }

    /// Once the server has dealt with every INSERT.
    std::string count() const {
        CHECK(comes_true(
            [&] { return db.query("SELECT 1 FROM system.processes WHERE query_kind = 'Insert'").text().empty(); }));
        return db.query("SELECT count() FROM readings").text();
    }

    http::client db = as();
};

/// As a proxy might, it ends the request properly when its source fails.
struct forgiving_client : http::client {
    query_result send(const statement& sent, const chunk_source& data) const {
        return http::client::send(sent, [&] {
            try {
                return data();
            } catch (const std::domain_error&) {
                return std::string_view{};
            }
        });
    }
    forgiving_client connect() const { return *this; }
};

}  // namespace

TEST_CASE_METHOD(with_readings, "rows go to a server and come back in blocks") {
    CHECK(insert<readings>(db, rows(200'000)) == 200'000);
    const http::client strict = as("strict");
    std::uint64_t right = 0;
    for (const reading& row : fetch<reading>(strict, statement{"SELECT unit, day, id FROM readings ORDER BY id"}))
        right += row.id == right && row.unit == std::to_string(right % 300) ? 1 : 0;
    CHECK(right == 200'000);
    CHECK(fetch<reading>(db, statement{"SELECT id, unit, day FROM readings WHERE 0"}).to_vector().empty());
    const statement with_format{"SELECT id, unit, day FROM readings LIMIT 3 FORMAT RowBinaryWithNamesAndTypes"};
    CHECK(fetch<reading>(db, with_format).to_vector().size() == 3);
}

TEST_CASE_METHOD(with_readings, "JSON comes as text, whether or not the compiler knew of it") {
    struct document {
        std::string doc;
    };
    insert<readings>(db, {document{R"({"a":"b"})"}});
    CHECK(fetch(db, from<readings>).to_vector().at(0).get<"doc">() == R"({"a":"b"})");
    const any_connection session = db.connect();
    CHECK(fetch<document>(session, statement{"SELECT doc FROM readings"}).to_vector().at(0).doc == R"({"a":"b"})");
}

TEST_CASE_METHOD(with_readings, "a body that is cut is not taken for whole") {
    CHECK_THROWS_AS(insert<readings>(db, rows(400'000, 300'000)), std::domain_error);
    const forgiving_client proxied{db};
    CHECK_THROWS_AS(insert<readings>(proxied, rows(400'000, 300'000)), clickhouse_error);
    CHECK(count() == "0\n");
}

TEST_CASE_METHOD(with_readings, "a server's refusal of an INSERT arrives, however many rows are left") {
    const http::client reader = as("reader");
    CHECK_THAT(failure_of([&] { insert<readings>(reader, rows(3)); }).what(), contains("readonly"));
    db.query("ALTER TABLE readings MODIFY COLUMN day UInt16");
    for (const int size : {1, 2'000'000})
        CHECK_THAT(failure_of([&] { insert<readings>(db, rows(size)); }).what(), contains("TYPE_MISMATCH"));
    CHECK(count() == "0\n");
}

}  // namespace on_server
