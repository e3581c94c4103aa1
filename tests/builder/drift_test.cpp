#include "pushdown/embedded/drift.hpp"

#include <fmt/ranges.h>

#include "builder/store.hpp"
#include "harness/catch.hpp"
#include "pushdown/embedded/script.hpp"

using namespace pushdown;
using harness::contains;

namespace {

constexpr std::string_view drifting_schema = R"(
CREATE TABLE d.t (day Date, id UInt64, url String DEFAULT 'x', host String MATERIALIZED LOWER(url), at DATETIME,
                  a JSON(max_dynamic_paths = 1024), b JSON(max_dynamic_paths = 8, max_dynamic_types = 32),
                  q AggregateFunction(quantile(.5), Float64), INDEX by_url url TYPE bloom_filter( 0.010 ))
ENGINE = ReplacingMergeTree(at) PARTITION BY toYYYYMM(day) ORDER BY (id, day) TTL day + INTERVAL 100 YEAR;
CREATE TABLE d.dist AS d.t ENGINE = Distributed(local, d, t, id);
CREATE VIEW d.v AS WITH recent AS (SELECT * FROM d.t FINAL WHERE day BETWEEN '2026-01-01' AND today() - INTERVAL 1 DAY)
SELECT day, COUNT(*) n, id::String AS s, CASE WHEN id > 1 THEN 1.50 ELSE 2 END AS c FROM recent GROUP BY day, id;
CREATE TABLE d.sums (day Date, n UInt64) ENGINE = SummingMergeTree ORDER BY day;
CREATE MATERIALIZED VIEW d.feed TO d.sums AS SELECT day, count() AS n FROM d.t GROUP BY day;
CREATE MATERIALIZED VIEW d.own ENGINE = MergeTree ORDER BY id AS SELECT id FROM d.t;
)";

/// The differences once these statements have run after the schema's own.
std::string drift_after(std::initializer_list<std::string_view> changes) {
    auto& db = shop::db();
    db.query("CREATE DATABASE d");
    for (const auto& step : embedded::statements(drifting_schema)) db.query(step.sql);
    for (const std::string_view change : changes) db.query(change);
    const auto found = drift(catalog::from_text(std::string{drifting_schema}), embedded::live_tables(db));
    db.query("DROP DATABASE d SYNC");
    return fmt::format("{}", fmt::join(found, "\n"));
}

}  // namespace

TEST_CASE("The server's own spelling is no drift", "[drift]") {
    CHECK_THAT(drift_after({}), Catch::Matchers::Equals(""));
    CHECK(drift(relations<shop::daily, shop::customers>, embedded::live_tables(shop::db())).empty());
}

TEST_CASE("Each change to the database is listed", "[drift]") {
    const std::string found =
        drift_after({"ALTER TABLE d.t DROP INDEX by_url", "ALTER TABLE d.sums MODIFY COLUMN n UInt32",
                     "ALTER TABLE d.sums ADD COLUMN k UInt8, MODIFY ORDER BY (day, k)", "DROP TABLE d.dist",
                     "CREATE TABLE d.stray (a UInt8) ENGINE = Memory",
                     "ALTER TABLE d.feed MODIFY QUERY SELECT day, count() AS n FROM d.t WHERE id > 0 GROUP BY day",
                     "CREATE OR REPLACE VIEW d.v AS SELECT a FROM d.stray"});
    CHECK_THAT(found, contains("d.t: index by_url is not in the database"));
    CHECK_THAT(found, contains("d.sums: column n is declared as `UInt64`, and the database has `UInt32`"));
    CHECK_THAT(found, contains("d.sums: column k is in the database but not declared"));
    CHECK_THAT(found, contains("d.sums: sorting key is declared as `(day)`, and the database has `(day, k)`"));
    CHECK_THAT(found, contains("d.dist: definition is not in the database"));
    CHECK_THAT(found, contains("d.stray: definition is in the database but not declared"));
    CHECK_THAT(found, contains("d.feed: query is declared as"));
    CHECK_THAT(found, contains("no table or view `d.stray`"));
    CHECK_THAT(found, !contains("d.own"));
}

TEST_CASE("A changed constant is drift, however small", "[drift]") {
    const auto differs = [](const std::string& declared, const std::string& live) {
        return !drift(catalog::from_text("CREATE VIEW v AS SELECT " + declared + " AS x"),
                      {{"default", "v", "CREATE VIEW default.v AS SELECT " + live + " AS x"}})
                    .empty();
    };
    CHECK_FALSE(differs("1000.0", "1000."));
    CHECK(differs("1000.0", "1000"));
    CHECK(differs("0.1", "0.10000000000000002"));
    CHECK(differs("'1.0'", "'1.'"));
    CHECK(differs("'a'", "'A'"));
}

TEST_CASE("Typed declarations are compared with all that they are built on", "[drift]") {
    auto& db = shop::db();
    db.query("CREATE DATABASE staging");
    db.query("CREATE TABLE staging.orders AS default.orders ENGINE = MergeTree ORDER BY (customer, day, id)");
    db.query("CREATE VIEW staging.current AS SELECT * FROM staging.orders");
    const auto found = drift(relations<shop::current>, embedded::live_tables(db), "staging");
    db.query("DROP DATABASE staging SYNC");
    CHECK(found == std::vector<difference>{{"staging.orders", "engine", "ReplacingMergeTree", "MergeTree"},
                                           {"staging.current", "query", "SELECT *\nFROM staging.orders FINAL",
                                            "SELECT *\nFROM staging.orders"}});
}
