#include <fmt/core.h>

#include "conformance/twin.hpp"
#include "harness/catch.hpp"
#include "harness/files.hpp"
#include "rules/answers.hpp"

namespace {

conformance::twin gain_cases() {
    return conformance::twin{harness::read_file(harness::source_path("tests/rules/gain.sql"))};
}

}  // namespace

TEST_CASE("each rule makes the engine read less, returns the same rows, and can be switched off") {
    conformance::twin both = gain_cases();
    const auto defaults = pushdown::profile{}.version(26, 7).enable("follow_materialized_column");
    for (const auto& [name, sql] : both.queries) {
        const std::string rule = name.substr(0, name.find(' '));
        const auto all_rules = rule == "none" ? defaults : defaults.enable(rule);
        const pushdown::query written = both.schema.parse(sql);
        const pushdown::query better = rewrite(written, all_rules);
        const std::string better_sql = rules::sql_of(better);
        INFO(name << "\n" << better_sql);
        if (rule == "none") {
            CHECK(better_sql == sql);
            continue;
        }
        CHECK(rules::fired(better, rule));
        CHECK(rules::answer_to(both.server, better_sql) == rules::answer_to(both.server, sql));
        CHECK(both.server.query(better_sql).bytes_read() < both.server.query(sql).bytes_read());
        CHECK(trace(rewrite(better, all_rules)).empty());
        CHECK(trace(rewrite(both.schema.parse(better_sql), all_rules)).empty());
        CHECK_FALSE(rules::fired(rewrite(written, all_rules.disable(rule)), rule));
    }
}

TEST_CASE("a key lookup finds the same rows on either side of its limit") {
    conformance::twin both = gain_cases();
    const std::string table = GENERATE("client", "maybe");
    for (const int matches : {0, 4, 5, 6, 7, 50}) {
        const std::string sql = fmt::format("SELECT * FROM {} FINAL WHERE length(phone) = 2 AND phone >= 'p{}'", table,
                                            std::max(0, 10 - matches));
        const pushdown::query better = rewrite(both.schema.parse(sql), pushdown::profile{}.lookup_limit(5));
        CHECK_THAT(rules::sql_of(better), harness::contains("LIMIT 6"));
        CHECK(rules::answer_to(both.server, rules::sql_of(better)) == rules::answer_to(both.server, sql));
    }
}

TEST_CASE("far dates keep their place in a page and their rows in a range") {
    conformance::twin both = gain_cases();
    const std::string sql =
        GENERATE("SELECT at, body FROM far_line ORDER BY at DESC LIMIT 2",
                 "SELECT at, body FROM far_line ORDER BY at DESC LIMIT 1 BY body LIMIT 2",
                 "SELECT max(at) FROM far_line WHERE toTimeZone(at, 'UTC') >= '2026-01-20 09:00:00'");
    const std::string better = rules::sql_of(rewrite(both.schema.parse(sql)));
    CHECK(better != sql);
    CHECK_THAT(both.server.query(better).text(), harness::contains("2205-09-01"));
    CHECK(rules::answer_to(both.server, better, {}, true) == rules::answer_to(both.server, sql, {}, true));
}

TEST_CASE("a page keeps its rows whatever its length, and however many ties or replaced rows lie at its edge") {
    conformance::twin both = gain_cases();
    const std::string sql = GENERATE(
        "SELECT id, phone FROM client_v WHERE phone LIKE 'p%' ORDER BY id DESC LIMIT {rows:Int32} OFFSET "
        "{skipped:UInt8}",
        "SELECT region, notes FROM shop LEFT JOIN state_now ON state_now.id = region AND tenant = 1 ORDER BY region "
        "LIMIT {rows:Int32} OFFSET {skipped:UInt8}");
    const int limit = GENERATE(1, 200);
    const std::string better = rules::sql_of(rewrite(both.schema.parse(sql), pushdown::profile{}.lookup_limit(limit)));
    CHECK(better != sql);
    for (const std::string rows : {"0", "3", "60", "20000", "-2"}) {
        const pushdown::embedded::parameters values{{"rows", rows}, {"skipped", "2"}};
        CHECK(rules::answer_to(both.server, better, values, true) == rules::answer_to(both.server, sql, values, true));
    }
}

TEST_CASE("the search for a page under FINAL gets no search of its own") {
    const auto schema = pushdown::catalog::from_text(
        "CREATE TABLE t (id UInt32, s String, note String, tags Array(String)) ENGINE = ReplacingMergeTree "
        "ORDER BY (cityHash64(id), s)");
    const auto page = schema.parse("SELECT id, max(note), max(tags) FROM t FINAL GROUP BY id ORDER BY id LIMIT 2");
    const std::string better = rules::sql_of(rewrite(page, pushdown::profile{}.lookup_limit(GENERATE(1, 200))));
    CHECK_THAT(better, harness::contains("WITH TIES"));
    CHECK(better.find("WITH TIES") == better.rfind("WITH TIES"));
}

TEST_CASE("a view sees its dictionary wherever that is defined") {
    const std::string table = "CREATE TABLE sale (shop UInt32) ENGINE = MergeTree ORDER BY shop;";
    const std::string view = "CREATE VIEW placed AS SELECT shop, dictGet('towns', 'town', shop) AS town FROM sale;";
    const std::string dictionary =
        "CREATE OR REPLACE DICTIONARY towns (shop UInt32, town String) PRIMARY KEY shop SOURCE(NULL()) "
        "LAYOUT(HASHED()) LIFETIME(0);";
    const auto is_spelled = [](const std::string& script) {
        const auto schema = pushdown::catalog::from_text(script);
        return rules::fired(rewrite(schema.parse("SELECT * FROM placed WHERE town = 'a'")), "spell_dictionary_test");
    };
    CHECK(is_spelled(table + dictionary + view));
    CHECK(is_spelled(table + view + dictionary));
}

TEST_CASE("a CTE with more rows than are held is computed for each use") {
    conformance::twin both = gain_cases();
    const std::string sql =
        "WITH every AS (SELECT DISTINCT cents FROM sale) "
        "SELECT count() FROM every UNION ALL SELECT sum(cents) FROM every";
    const pushdown::query better = rewrite(both.schema.parse(sql));
    CHECK(rules::fired(better, "evaluate_once"));
    CHECK(rules::answer_to(both.server, rules::sql_of(better)) == rules::answer_to(both.server, sql));
}

TEST_CASE("an order that would make the engine pass a projection over is not read in order") {
    conformance::twin both = gain_cases();
    const std::string sql = "SELECT at FROM login WHERE account = 7 ORDER BY at";
    const std::string better = rules::sql_of(rewrite(both.schema.parse(sql)));
    CHECK_THAT(both.server.query("EXPLAIN " + better).text(), harness::contains("by_account"));
    CHECK_THAT(better, harness::contains("optimize_read_in_order = 0"));
    CHECK(rules::answer_to(both.server, better, {}, true) == rules::answer_to(both.server, sql, {}, true));
    CHECK(trace(rewrite(both.schema.parse(sql + " LIMIT 1"))).empty());
}

TEST_CASE("a rewrite keeps parameters and the order of rows") {
    conformance::twin both = gain_cases();
    const std::string sql =
        "SELECT cents FROM sale_v WHERE age < {days:UInt16} AND wave = {wave:String} ORDER BY cents DESC";
    const pushdown::embedded::parameters values{{"days", "9"}, {"wave", "pilot"}};
    const std::string better = rules::sql_of(rewrite(both.schema.parse(sql)));
    CHECK(rules::answer_to(both.server, better, values, true) == rules::answer_to(both.server, sql, values, true));
    CHECK(both.server.query(better, values).rows_read() * 20 < both.server.query(sql, values).rows_read());
}

TEST_CASE("the length of a FixedString, which the engine misreads in some plans, is not copied") {
    const auto is_rewritten = [](std::string_view type) {
        const auto schema = pushdown::catalog::from_text(
            fmt::format("CREATE TABLE t (id UInt32, s {}) ENGINE = ReplacingMergeTree ORDER BY (id, s)", type));
        const auto query =
            schema.parse("SELECT id FROM t FINAL WHERE length(s) != 0 SETTINGS optimize_move_to_prewhere_if_final = 1");
        return !trace(rewrite(query)).empty();
    };
    CHECK(is_rewritten("String"));
    CHECK(!is_rewritten("FixedString(8)"));
}

TEST_CASE("a profile decides what the rules may do") {
    const auto schema = pushdown::catalog::from_text(harness::read_file(harness::source_path("tests/rules/gain.sql")));
    const pushdown::profile defaults;
    const auto lookup = schema.parse("SELECT * FROM client FINAL WHERE phone = 'p301'");
    CHECK_THAT(rules::sql_of(rewrite(lookup)), !harness::contains("PREWHERE"));
    CHECK_THAT(rules::sql_of(rewrite(lookup, defaults.set("optimize_move_to_prewhere_if_final", 1))),
               harness::contains("PREWHERE length("));
    CHECK(trace(rewrite(lookup, defaults.set("max_rows_in_set", 2))).empty());
    CHECK(trace(rewrite(lookup, defaults.version(24, 3))).empty());
    CHECK(trace(rewrite(schema.parse("SELECT n FROM stamp WHERE day = '2026-01-09'"))).empty());
    CHECK_THROWS_WITH(defaults.disable("look_up_key"),
                      harness::contains("no rule is called `look_up_key`") && harness::contains("look_up_keys"));
    CHECK_THROWS_AS(defaults.lookup_limit(0), std::invalid_argument);

    const auto pushed =
        push_down(lookup, defaults.set("optimize_move_to_prewhere_if_final", 1).disable("place_relative_to_final"));
    CHECK_THAT(rules::sql_of(pushed), !harness::contains("PREWHERE"));
}

TEST_CASE("a lookup hides a key only from a table whose indexes would misjudge it") {
    const auto lookup_with = [](std::string_view index) {
        const auto schema = pushdown::catalog::from_text(
            fmt::format("CREATE TABLE t (project String, id UInt64, ts DateTime64(3, 'UTC'), n UInt32, body String{}) "
                        "ENGINE = ReplacingMergeTree PARTITION BY toYYYYMM(ts) ORDER BY (project, toDate(ts), id)",
                        index));
        return rules::sql_of(rewrite(schema.parse("SELECT * FROM t FINAL WHERE project = 'p' AND n = 7")));
    };
    CHECK_THAT(lookup_with(""), harness::contains("(project, toDate(ts), id) IN"));
    CHECK_THAT(lookup_with(", INDEX i ts TYPE minmax"), harness::contains("(project, identity(toDate(ts)), id) IN"));
}
