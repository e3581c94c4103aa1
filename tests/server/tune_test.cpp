#include "pushdown/tune/tune.hpp"

#include "pushdown/tune/server.hpp"
#include "server/fixture.hpp"

namespace on_server {
namespace {

tuning tuned(const std::string& sql, const tune_options& chosen = {}, const std::string& user = "reader") {
    const server_snapshot server{as(user)};
    return tune(as(user), server.schema().parse(sql), server.assumed(), chosen);
}

}  // namespace

TEST_CASE("tune prints a form that reads less and has the same rows") {
    const std::string user = GENERATE("reader", "strict");
    for (const std::string& sql : {by_age, by_phone}) {
        const auto outcome = run_as(login(user), {"tune", sql});
        INFO(outcome.err << outcome.out);
        REQUIRE(outcome.status == 0);
        CHECK_THAT(outcome.err, contains("  as written") && contains("\n* "));
        CHECK(sorted_rows(as(user), outcome.out) == sorted_rows(as(user), sql));
        CHECK(5 * as().query(outcome.out).bytes_read() < as().query(sql).bytes_read());
    }
}

TEST_CASE("a rewrite that does not gain on the data is not chosen") {
    const tuning found = tuned("SELECT id, note FROM orders FINAL WHERE endsWith(phone, '1')");
    CHECK(found.measurements.size() > 1);
    CHECK(found.chosen == 0);
}

TEST_CASE("a form with other rows is not chosen, whatever the query's FORMAT") {
    // The schema is out of date, so its view is not the one on the server.
    static constexpr auto stale =
        "CREATE TABLE orders (id UInt64, day Date) ENGINE = MergeTree ORDER BY (day, id);"
        "CREATE VIEW aged AS SELECT id, dateDiff('day', day, toDate('2026-03-01')) AS age FROM orders";
    const query written = catalog::from_text(stale).parse("SELECT id FROM aged WHERE age < 3 FORMAT Null");
    const tuning found = tune(as("reader"), written, profile{}.inline_views().disable("filter_inside_view"));
    INFO(to_text(found));
    CHECK(found.chosen == 0);
    CHECK_THAT(found.measurements.at(1).objection, contains("its rows differ"));
}

TEST_CASE("results are alike in any order, and in no other way") {
    const auto digest = [](const char* rows) {
        return detail::row_digest{std::string{"a\tb\nString\tFloat64\n"} + rows};
    };
    CHECK(digest("x\t1\ny\t0.3\n") == digest("y\t0.30000000000000004\nx\t1\n"));
    CHECK(digest("x\t1\ny\t2\n") != digest("x\t2\ny\t1\n"));
    CHECK(digest("x\t1\nx\t1\ny\t1\n") != digest("x\t1\ny\t1\ny\t1\n"));
    CHECK(digest("x\t1\n") != digest("x\t1.00001\n"));
}

TEST_CASE("the limits hold, also for a user who may not set them") {
    const std::string user = GENERATE("reader", "strict");
    CHECK_THROWS_WITH(tuned(by_phone, {.limits = {.bytes_read = 1000}}, user), contains("limit of 1000 B read"));
    CHECK_THROWS_WITH(tuned("SELECT sum(sleepEachRow(0.0002)) FROM hits", {.limits = {.time = 100ms}}, user),
                      contains("limit of 100 ms"));
    const auto refused = run_as(login(user), {"tune", "DROP TABLE hits"});
    CHECK(refused.status == 2);
    CHECK(as().query("EXISTS hits").text() == "1\n");
}

TEST_CASE("no setting lifts the limit of bytes, or lets it cut a result") {
    const std::string sql = "SELECT max(note) FROM orders";
    const run_limits few_bytes{.bytes_read = 1000};
    const auto is_refused = contains("limit of 1000 B read, or the user's own; raise it, or only estimate");
    for (const char* lifted : {"max_bytes_to_read = 0", "read_overflow_mode = 'break'"})
        CHECK_THROWS_WITH(tuned(fmt::format("{} SETTINGS {}", sql, lifted), {.limits = few_bytes}), is_refused);
    CHECK_THROWS_WITH(tuned(sql, {.limits = few_bytes, .settings = {{"read_overflow_mode", "break"}}}), is_refused);
    CHECK_THAT(run_as(login("reader"), {"tune", by_phone + " SETTINGS max_result_rows = 99"}).err,
               contains("no rule is tried under the setting `max_result_rows`"));
}

TEST_CASE("tune tries the rules that gain only on some data") {
    const auto [sql, rule] = GENERATE(Catch::Generators::table<std::string, std::string>(
        {{"SELECT * FROM orders FINAL WHERE phone NOT LIKE 'p_%' LIMIT 9", "look_up_any_keys"},
         {"WITH t AS (SELECT url, sum(ms) AS s FROM hits GROUP BY url) SELECT min(s) FROM t UNION ALL SELECT max(s) "
          "FROM t",
          "evaluate_groups_once"}}));
    const tuning found = tuned(sql);
    INFO(to_text(found));
    const auto tried =
        std::ranges::find(found.measurements, "with " + rule, [](const measurement& one) { return one.variant.name; });
    REQUIRE(tried != found.measurements.end());
    CHECK(tried->bytes_read < found.measurements[0].bytes_read);
    CHECK_THAT(tried->objection, !contains("differ"));
}

TEST_CASE("an estimate does not run the query") {
    const tuning found = tuned("SELECT id, note, throwIf(id > 0) FROM aged WHERE age < 3", {.only_estimates = true});
    INFO(to_text(found));
    CHECK(found.chosen > 0);
    CHECK(tuned(by_phone, {.only_estimates = true}).chosen > 0);
}

TEST_CASE("the embedded engine is a connection like any other") {
    embedded::engine db;
    for (const auto& step : embedded::statements(shop))
        if (step.sql.find("shards") == std::string::npos && step.sql.find("SECURITY") == std::string::npos)
            db.query(step.sql);
    const server_snapshot server{db};
    const tuning found = tune(db, server.schema().parse(by_phone), server.assumed());
    INFO(to_text(found));
    CHECK(found.chosen > 0);
}

TEST_CASE("parameters are sent and stay in the choice") {
    const auto outcome =
        run_as(login("reader"), {"tune", "--param", "p=p500", "SELECT * FROM orders FINAL WHERE phone = {p:String}"});
    INFO(outcome.err);
    CHECK_THAT(outcome.out, contains("{p:String}") && contains("groupArray"));
}

TEST_CASE("with statistics, rewrite chooses as tune does") {
    const http::client db = as();
    db.query("CREATE DATABASE sized");
    const std::string columns =
        " (id UInt64, a String, b String) ENGINE = ReplacingMergeTree ORDER BY id SETTINGS "
        "index_granularity = 64, min_bytes_for_wide_part = 0 AS SELECT number, toString(number), "
        "repeat('x', 300) || toString(number) FROM ";
    db.query("CREATE TABLE sized.large" + columns + "numbers(6400)");
    db.query("CREATE TABLE sized.small" + columns + "numbers(60)");
    const server_snapshot server{db};
    const statistics sizes{db};
    const std::pair<const char*, bool> cases[] = {{"SELECT b FROM sized.large FINAL WHERE a = '5'", true},
                                                  {"SELECT a FROM sized.large FINAL WHERE endsWith(b, 'x5')", false},
                                                  {"SELECT b FROM sized.small FINAL WHERE a = '5'", false}};
    for (const auto& [sql, gains] : cases) {
        const query written = server.schema().parse(sql);
        const tuning found = tune(db, written, server.assumed());
        INFO(sql << '\n' << to_text(found));
        CHECK_FALSE(trace(rewrite(written, server.assumed())).empty());
        CHECK(trace(rewrite(written, server.assumed().with_statistics(sizes))).empty() == !gains);
        CHECK((found.chosen > 0) == gains);
    }
    db.query("DROP DATABASE sized SYNC");
}

}  // namespace on_server
