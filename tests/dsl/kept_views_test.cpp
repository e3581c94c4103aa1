#include <fmt/format.h>

#include "dsl/warehouse.hpp"
#include "harness/catch.hpp"
#include "pushdown/client/inlined.hpp"
#include "pushdown/client/transport.hpp"
#include "pushdown/pushdown.hpp"
#include "rules/answers.hpp"

namespace kept_views {

using namespace pushdown;

#define KEPT_TABLE                                                                                  \
    "CREATE TABLE logs (day Date, id UInt32, url String, body String) ENGINE = ReplacingMergeTree " \
    "PARTITION BY toYYYYMM(day) ORDER BY (day, id) SETTINGS index_granularity = 16"
#define KEPT_VIEW \
    "CREATE VIEW aged AS SELECT url, body, dateDiff('day', day, toDate('2026-06-29')) AS age FROM logs FINAL"

inline constexpr auto logs = ddl<KEPT_TABLE>;
inline constexpr auto aged = ddl<KEPT_VIEW, logs>;
inline constexpr auto inlining = profile{}.inline_views();
inline constexpr auto reader = profile{}.set("readonly", 1);

inline constexpr auto recent = from<aged>.where(col<"age"> < 3);
static_assert(prunes_partitions(rewrite(recent)));
static_assert(prunes_partitions(rewrite<inlining>(recent)));
static_assert(!prunes_partitions(rewrite<reader>(recent)));

#define KEPT_EXPOSED "CREATE VIEW exposed AS SELECT * FROM logs FINAL"

/// The schema, both in the library and in a session of its own.
struct filled {
    filled() {
        for (const char* name : {"logs", "aged", "exposed"}) server.query(fmt::format("DROP TABLE IF EXISTS {}", name));
        for (const char* definition : {KEPT_TABLE, KEPT_VIEW, KEPT_EXPOSED}) server.query(definition);
        server.query(R"(INSERT INTO logs SELECT toDate('2026-01-01') + intDiv(number, 10), number,
            if(number = 7, 'it''s \\'' \t\n\0 {p1:String}\xFF', toString(number)), repeat('x', 99) FROM numbers(1800))");
    }

    catalog schema = catalog::from_text(KEPT_TABLE ";" KEPT_VIEW ";" KEPT_EXPOSED);
    embedded::engine server = schema::warehouse().connect();
};

bool reads_less_of_the_same(embedded::engine& server, const statement& written, const statement& rewritten) {
    const auto before = server.query(written);
    const auto after = server.query(rewritten);
    INFO(rewritten.sql);
    CHECK(after.text() == before.text());
    CHECK(server.query(inlined(rewritten)).text() == before.text());
    return !before.text().empty() && after.bytes_read() * 3 < before.bytes_read();
}

inline constexpr rule day_of_id{
    "day_of_id", [](filter& at) {
        const term test = at.condition();
        if (!at.is_over("logs") || !test.is_call("equals") || test[0].name() != "id" || !test[1].integer()) return;
        at.add(at.call("equals", *at.column("day"), at.call("toDate", at.literal(20454 + *test[1].integer() / 10))));
    }};

}  // namespace kept_views

TEST_CASE("C++ values reach a filter inside a view, and stay values") {
    using namespace kept_views;
    filled both;
    CHECK(reads_less_of_the_same(both.server, to_statement(recent), to_statement(rewrite(recent))));

    const auto by_url = from<aged>.where(col<"url"> == std::string{"it's \\' \t\n\0 {p1:String}\xFF", 24});
    CHECK(reads_less_of_the_same(both.server, to_statement(by_url), to_statement(rewrite(by_url))));

    const auto by_list = from<aged>.where(in(col<"url">, std::vector<std::string>{"8", "a'\\"}));
    CHECK(reads_less_of_the_same(both.server, to_statement(by_list), to_statement(rewrite(by_list))));

    const auto by_long_url = from<aged>.where(col<"url"> == std::string(300'000, 'x'));
    CHECK(both.server.query(to_statement(rewrite(by_long_url))).text().empty());
}

TEST_CASE("a view is inlined only on the user's word, and never past a known policy") {
    using namespace kept_views;
    const auto fires = [](const std::string& more, const profile& assumed) {
        const auto schema = catalog::from_text(KEPT_TABLE ";" KEPT_VIEW ";" + more);
        return rules::fired(rewrite(schema.parse("SELECT * FROM aged WHERE age < 3"), assumed), "inline_view");
    };
    CHECK_FALSE(fires("", {}));
    CHECK(fires("", inlining));
    CHECK_FALSE(fires("", inlining.disable("inline_view")));
    CHECK_FALSE(fires("CREATE ROW POLICY p ON aged USING url = 'a' TO ALL", inlining));
}

TEST_CASE("a filter inside a view never replaces the session's own") {
    using namespace kept_views;
    filled both;
    both.server.query("SET additional_table_filters = {'logs': 'id < 5'}");
    CHECK_THROWS_WITH(both.server.query(to_statement(rewrite(recent))),
                      harness::contains("Disable filter_inside_view"));
    const auto told = profile{}.set("additional_table_filters", "{'logs': 'id < 5'}");
    CHECK(trace(rewrite(both.schema.parse("SELECT * FROM aged WHERE age < 3"), told)).empty());
}

TEST_CASE("a placeholder whose value is not known stays out of a setting's text") {
    using namespace kept_views;
    filled both;
    CHECK(trace(rewrite(both.schema.parse("SELECT * FROM aged WHERE age < {days:UInt8}"))).empty());
    const std::string sql = "SELECT * FROM exposed WHERE url = {url:String}";
    CHECK(reads_less_of_the_same(both.server, {sql, {{"url", "8"}}},
                                 {to_sql(rewrite(both.schema.parse(sql))), {{"url", "8"}}}));
}

TEST_CASE("a reader who may change no setting still gets a lookup") {
    using namespace kept_views;
    filled both;
    const query written = both.schema.parse("SELECT * FROM exposed WHERE url = '8'");
    CHECK_THAT(to_sql(rewrite(written, reader)), !harness::contains("SETTINGS"));
    CHECK(reads_less_of_the_same(both.server, to_statement(written), to_statement(rewrite(written, reader))));
    for (const profile& same : {profile{}.set("readonly", 2), profile{}.set("compatibility", "26.7")})
        CHECK(to_sql(rewrite(written, same)) == to_sql(rewrite(written)));
}

TEST_CASE("a rule of one's own is applied to the table inside a kept view") {
    using namespace kept_views;
    filled both;
    const query written = both.schema.parse("SELECT day FROM exposed WHERE id = 777");
    const query better = rewrite(written, profile{}.with(day_of_id));
    CHECK(rules::fired(better, "day_of_id"));
    CHECK_FALSE(rules::fired(better, "inline_view"));
    CHECK(reads_less_of_the_same(both.server, to_statement(written), to_statement(better)));
}

TEST_CASE("the settings of a request are checked against the rewrite") {
    using namespace kept_views;
    const auto schema = catalog::from_text(KEPT_TABLE ";" KEPT_VIEW);
    const query written = schema.parse("SELECT * FROM aged WHERE url = '8'");
    const named_texts unsafe = GENERATE(named_texts{{"max_rows_in_set", "10"}}, named_texts{{"readonly", "1"}},
                                        named_texts{{"use_query_cache", "1"}}, named_texts{{"max_query_size", "100"}},
                                        named_texts{{"optimize_of_a_later_version", "1"}});
    CHECK(to_statement(rewrite(rewrite(written)), unsafe) == to_statement(written, unsafe));
    CHECK(to_statement(rewrite(rewrite(recent)), unsafe) == to_statement(recent, unsafe));
    CHECK(to_statement(rewrite(written), {{"max_threads", "2"}}).sql == to_sql(rewrite(written)));

    statement changed_later = to_statement(rewrite(written));
    changed_later.settings = unsafe;
    CHECK_THROWS_WITH(to_query_string(changed_later), harness::contains(unsafe[0].first));
}

TEST_CASE("a rewrite stays within the server's limits") {
    using namespace kept_views;
    std::string views = "CREATE VIEW v0 AS SELECT * FROM aged WHERE length(url) IN (1";
    const int stacked = GENERATE(1, 110);
    for (int i = 0; stacked == 1 && i < 22'000; ++i) views += fmt::format(",{}", 100'000 + i);
    views += ");\n";
    for (int i = 1; i <= stacked; ++i) views += fmt::format("CREATE VIEW v{} AS SELECT * FROM v{};\n", i, i - 1);
    const auto schema = catalog::from_text(KEPT_TABLE ";" KEPT_VIEW ";" + views);
    const query written = schema.parse(
        fmt::format("SELECT * FROM v{0} WHERE age < 3 UNION ALL SELECT * FROM v{0} WHERE age > 170", stacked));
    CHECK(to_sql(rewrite(written, inlining)) == to_sql(rewrite(written)));
    CHECK(rules::fired(rewrite(written), "filter_inside_view"));
    CHECK_FALSE(rules::fired(push_down(written), "inline_view"));
}
