#include "pushdown/tune/server.hpp"
#include "server/fixture.hpp"

namespace on_server {
namespace {

bool is_inlined(const std::string& user, const std::string& view, std::vector<std::string> options = {}) {
    const std::string written = "SELECT * FROM " + view + " WHERE age < 3";
    options.insert(options.begin(), {"rewrite", written});
    const auto outcome = run_as(login(user), options);
    INFO(outcome.err << outcome.out);
    REQUIRE(outcome.status == 0);
    CHECK(sorted_rows(as(user), outcome.out) == sorted_rows(as(user), written));
    return outcome.err.find("inline_view") != std::string::npos;
}

/// A server that hides its policies, as one does whose system tables need a grant.
struct secretive {
    query_result query(const statement& sent, std::string_view format) const {
        if (sent.sql.find("row_policies") != std::string::npos)
            throw clickhouse_error{"no", error_codes::access_denied};
        return db.query(sent, format);
    }
    chunk_source stream_rows(const statement& sent) const { return db.stream_rows(sent); }
    secretive connect() const { return {db.connect()}; }

    http::client db;
};

}  // namespace

TEST_CASE("a view is inlined only where the server shows no policy and no definer") {
    CHECK(is_inlined("strict", "aged"));
    CHECK_FALSE(is_inlined("tenant", "guarded"));
    CHECK_FALSE(is_inlined("reader", "guarded", {"--inline-views"}));
    CHECK_FALSE(is_inlined("reader", "lent"));
    CHECK_FALSE(is_inlined("guest", "guarded"));

    const harness::scratch_folder folder;
    CHECK_FALSE(is_inlined("tenant", "guarded", {"--schema", folder.write("shop.sql", shop), "--inline-views"}));

    const server_snapshot hidden{secretive{as()}};
    CHECK_FALSE(hidden.shows_policies());
    CHECK_THAT(to_sql(rewrite(hidden.schema().parse(by_age), hidden.assumed())),
               contains("FROM aged") || contains("default.aged"));
}

TEST_CASE("each command takes the schema, the version and the settings from the server") {
    const auto explained =
        run_as(login("strict"), {"explain", "--format", "json", "SELECT * FROM all_hits WHERE id = 1"});
    const auto report = nlohmann::json::parse(explained.out);
    CHECK(report["server_version_assumed"] == false);
    CHECK(report["reads"][0]["primary_key"] == true);
    CHECK_THAT(run_as(login("guest"), {"schema"}).out, contains("default.orders (ReplacingMergeTree)"));
    CHECK_THAT(run_as(login("reader"), {"codegen"}).out, contains("all_hits"));
    CHECK_THAT(run_as(login("zoned"), {"rewrite", by_age}).err, contains("`session_timezone` may change results"));

    const harness::scratch_folder folder;
    const std::string file =
        folder.write("q.sql", "-- expect: uses_primary_key\nSELECT count() FROM hits WHERE id = 1;");
    CHECK(run_as(login("reader"), {"check", file}).out == "1 of 1 contracts hold\n");
    CHECK_THAT(run_as(login("reader"), {"upgrade", "--to", "26.9", file}).out, contains("from 26.7 to 26.9"));
    CHECK_THAT(run_as(login("reader"), {"lint", "--no-config", folder.write("slow.sql", by_age)}).out,
               contains("slow.sql:1:"));
    CHECK(run_as(login("reader"), {"run", "--format", "TSV", file}).out == "1\n");
    CHECK_THAT(run_as(login("reader"), {"schema", "--database", "absent"}).err, contains("absent"));
}

TEST_CASE("diff applies migrations to the server's schema") {
    const harness::scratch_folder folder;
    const std::string queries = folder.write("q.sql", "SELECT ms FROM hits WHERE url = '/7'");
    const auto after = [&](const std::string& migration) {
        return run_as(login("strict"), {"diff", "--no-config", "--after", folder.write("m.sql", migration), queries});
    };
    const auto indexed = after("ALTER TABLE hits ADD INDEX by_url url TYPE bloom_filter");
    CHECK(indexed.status == 0);
    CHECK_THAT(indexed.out, contains("q.sql:1:1: better"));
    CHECK(after("ALTER TABLE hits DROP COLUMN ms").status == 1);
    CHECK_THAT(harness::run_cli({"diff", "--after", queries}).err, contains("--before or --server is required"));
}

TEST_CASE("a table that the server hides is put down to rights") {
    as().query("CREATE DATABASE hidden");
    as().query("CREATE TABLE hidden.t (k UInt8) ENGINE = MergeTree ORDER BY k");
    const auto refused = run_as(login("guest"), {"explain", "SELECT k FROM hidden.t"});
    as().query("DROP DATABASE hidden SYNC");
    CHECK_THAT(refused.err, contains("no table or view `hidden.t`") && contains("has no right"));
}

TEST_CASE("a server's functions are part of its schema") {
    as().query("CREATE FUNCTION one_id AS (x) -> x = 1");
    const server_snapshot server{as("reader")};
    const harness::scratch_folder folder;
    as().query("CREATE FUNCTION is_home AS (x) -> x = '/'");
    const auto linted = run_as(
        login("reader"), {"lint", "--no-config", folder.write("q.sql", "SELECT ms FROM hits WHERE is_home(url)")});
    as().query("DROP FUNCTION is_home");
    as().query("DROP FUNCTION one_id");
    CHECK_THAT(linted.out, contains("`url = '/'` reaches no index"));
    CHECK(server.notes().empty());
    CHECK(verdicts::uses_primary_key(server.schema().parse("SELECT * FROM hits WHERE one_id(id)"), server.assumed())
              .is_yes());
}

}  // namespace on_server
