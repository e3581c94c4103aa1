#include "pushdown/embedded/drift.hpp"

#include <fmt/ranges.h>

#include <regex>

#include "builder/store.hpp"
#include "harness/catch.hpp"
#include "harness/files.hpp"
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
CREATE TABLE d.copied ENGINE = MergeTree ORDER BY id AS SELECT id, url, id + 1 AS next FROM d.t;
CREATE TABLE d.aliased (k UInt32, s String, m UInt32 MATERIALIZED mod(k, 3), u String DEFAULT SUBSTR(s, 1, 2),
                        PROJECTION counts (select k, COUNT(*) as n group by k), PROJECTION by_s (SELECT * ORDER BY s))
ENGINE = MergeTree ORDER BY (k, lcase(s));
CREATE TABLE d.here AS d.t ENGINE = Distributed(local, currentDatabase(), t);
CREATE DICTIONARY d.names (k UInt64, s String) PRIMARY KEY k SOURCE(NULL()) LAYOUT(FLAT()) LIFETIME(0);
CREATE VIEW d.spelled AS SELECT mod(k, 2), substr(s, 1) AS z, dictGet('names', 's', k) AS y, database() AS e FROM d.aliased;
CREATE VIEW d.grouped AS SELECT mod(k, 2), count() FROM d.aliased GROUP BY mod(k, 2);
CREATE VIEW d.renamed (a, n) AS SELECT k + 1, count() FROM d.aliased GROUP BY k + 1 UNION ALL SELECT 1, 2 AS two;
CREATE VIEW d.widened (a UInt64) AS SELECT k AS a FROM d.aliased;
)";

/// The differences once these statements have run after the schema's own.
std::string drift_after(std::initializer_list<std::string_view> changes) {
    auto db = shop::db().connect();
    db.query("DROP DATABASE IF EXISTS d SYNC");
    db.query("CREATE DATABASE d");
    db.query("USE d");
    for (const auto& step : embedded::statements(drifting_schema)) db.query(step.sql);
    for (const std::string_view change : changes) db.query(change);
    const auto found = drift(catalog::from_text(std::string{drifting_schema}), embedded::live_tables(db));
    db.query("DROP DATABASE d SYNC");
    return fmt::format("{}", fmt::join(found, "\n"));
}

/// The statements of a schema, without its rollbacks, for one server without Keeper and in the database `app`.
std::vector<embedded::script_statement> for_one_server(const std::string& schema) {
    const std::pair<std::regex, const char*> edits[] = {
        {std::regex{R"(ON\s+CLUSTER\s+('[^']*'|\w+))", std::regex::icase}, ""},
        {std::regex{R"((Replicated|Shared)(\w*MergeTree)\s*(\()\s*'[^']*',\s*'[^']*',?)"}, "$2$3"},
        {std::regex{R"((Replicated|Shared)(\w*MergeTree))"}, "$2"},
        {std::regex{R"('\{cluster\}')"}, "local"},
        {std::regex{R"(\bdefault\.)"}, "app."}};
    const std::regex rollback{R"(^-- *(\+goose down|migrate:down))", std::regex::icase};
    std::string forward;
    std::istringstream lines{schema};
    bool is_rollback = false;
    for (std::string line; std::getline(lines, line);) {
        is_rollback = !line.starts_with("-- file:") && (is_rollback || std::regex_search(line, rollback));
        if (!is_rollback) forward += line + '\n';
    }
    auto all = embedded::statements(forward);
    for (auto& one : all)
        for (const auto& [pattern, replacement] : edits) one.sql = std::regex_replace(one.sql, pattern, replacement);
    return all;
}

/// Runs the statements that define tables and views and reach for nothing outside. Returns those that succeeded.
std::string create_what_can_be(embedded::engine& db, const std::string& schema) {
    const std::regex defines{
        R"(^(CREATE|ALTER|DROP|RENAME|EXCHANGE)\s+(OR REPLACE\s+)?(TABLE|VIEW|MATERIALIZED|INDEX|FUNCTION))",
        std::regex::icase};
    const std::regex reaches_out{R"(\b(s3|url|remote|remoteSecure)\s*\(|\bREFRESH\b)", std::regex::icase};
    const std::regex in_database{R"(^CREATE[A-Z ]+ (\w+)\.)", std::regex::icase};
    db.query("CREATE DATABASE app");
    db.query("USE app");
    std::string accepted;
    for (const auto& one : for_one_server(schema)) {
        if (!std::regex_search(one.sql, defines) || std::regex_search(one.sql, reaches_out)) continue;
        if (std::smatch found; std::regex_search(one.sql, found, in_database))
            db.query("CREATE DATABASE IF NOT EXISTS " + found.str(1));
        try {
            db.query(one.sql);
            accepted += one.sql + "\n;\n";
        } catch (const embedded::error& refused) {
            UNSCOPED_INFO(refused.what());  // it is written for an older engine, or needs a table that the file lacks
        }
    }
    return accepted;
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

TEST_CASE("Projections, definers and inner engines are compared", "[drift]") {
    const std::string found =
        drift_after({"ALTER TABLE d.aliased DROP PROJECTION by_s", "ALTER TABLE d.aliased DROP PROJECTION counts",
                     "ALTER TABLE d.aliased ADD PROJECTION counts (SELECT s, count() GROUP BY s)",
                     "CREATE OR REPLACE VIEW d.widened (a UInt64) SQL SECURITY DEFINER AS SELECT k AS a FROM d.aliased",
                     "CREATE OR REPLACE VIEW d.renamed (a, n) AS SELECT k + 2, count() FROM d.aliased GROUP BY k + 2",
                     "DROP TABLE d.own SYNC",
                     "CREATE MATERIALIZED VIEW d.own ENGINE = SummingMergeTree ORDER BY id AS SELECT id FROM d.t",
                     "ALTER TABLE d.copied MODIFY COLUMN next UInt32"});
    CHECK_THAT(found, contains("d.aliased: projection by_s is not in the database"));
    CHECK_THAT(found, contains("d.aliased: projection counts is declared as"));
    CHECK_THAT(found, contains("d.widened: security is declared as `SQL SECURITY INVOKER`"));
    CHECK_THAT(found, contains("d.renamed: query is declared as"));
    CHECK_THAT(found, contains("the database has `MaterializedView ENGINE = SummingMergeTree`"));
    CHECK_THAT(found, contains("d.copied: column next is declared as `UInt64`"));
}

TEST_CASE("Public schemas have not drifted from themselves", "[drift][.long]") {
    const auto folder = harness::shared_path("real");
    if (!folder) return;
    std::size_t compared = 0;
    for (const auto& file : std::filesystem::directory_iterator{*folder}) {
        if (file.path().extension() != ".sql" || file.path().stem() == "pytorch-queries") continue;
        INFO(file.path());
        auto db = shop::db().connect();
        const catalog declared{{{"schema", create_what_can_be(db, harness::read_file(file.path()))}}, "app"};
        auto found = drift(declared, live_tables(db));
        std::erase_if(found, [](const difference& one) { return one.relation.starts_with("default."); });
        INFO(fmt::format("{}", fmt::join(found, "\n")));
        CHECK(found.empty());
        compared += declared.relations().size();
        for (const auto& row :
             db.query("SELECT name FROM system.databases WHERE engine = 'Atomic' AND name != 'default'").rows())
            db.query("DROP DATABASE " + row[0] + " SYNC");
    }
    CHECK(compared > 380);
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
