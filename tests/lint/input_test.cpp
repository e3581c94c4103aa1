#include <string>

#include "lint/fixtures.hpp"
#include "pushdown/lint/dashboard.hpp"
#include "pushdown/lint/jinja_origin.hpp"

namespace {

std::string with_parameters(const std::string& sql) {
    pushdown::detail::query_finder written;
    written.read({{"q.sql", sql}}, {});
    return to_sql(written.queries.at(0).parse(pushdown::catalog::from_text(std::string{linting::shop})));
}

std::string places_of(const pushdown::lint_report& report) {
    std::string all;
    for (const pushdown::finding& one : report.findings) all += linting::place_of(one.where) + ' ' + one.code + '\n';
    return all;
}

}  // namespace

TEST_CASE("a placeholder is a parameter whose type comes from its use") {
    const std::string head = "SELECT 1 FROM sales WHERE ";
    for (const auto& [written, expected] : std::vector<std::pair<std::string, std::string>>{
             {"day = ? AND ? < shop LIMIT ?", "day = {p1:Date} AND {p2:UInt32} < shop LIMIT {p3:UInt64}"},
             {"day BETWEEN %(a)s AND %s AND shop %% 2 = 0", "day BETWEEN {a:Date} AND {p2:Date} AND shop % 2 = 0"},
             {"shop IN $2 AND name LIKE $1", "shop IN {p2:Array(UInt32)} AND name LIKE {p1:String}"},
             {"shop IN (:a, :b) AND at > now() - INTERVAL @n DAY",
              "shop IN ({a:UInt32}, {b:UInt32}) AND at > now() - INTERVAL {n:Int64} DAY"},
             {"(shop > 1 ? cents :shop) %cents = {limit:UInt8} AND name = '?:a $b'",
              "(shop > 1 ? cents :shop) %cents = {limit:UInt8} AND name = '?:a $b'"},
             {"$__timeFilter(at) AND name = '$who'",
              "at >= {from:DateTime} AND at <= {to:DateTime} AND name = {who:String}"},
             {"$__conditionalAll(shop IN (${s:csv}), $s) AND $more",
              "shop IN ({s:Array(UInt32)}) AND {more:Identifier}"}})
        CHECK(with_parameters(head + written) == head + expected);
    CHECK(with_parameters("SELECT 1 FROM ${database}.sales") == "SELECT 1 FROM sales");
}

TEST_CASE("a finding after a placeholder has its place in the file") {
    const auto report =
        linting::lint_text(linting::shop, "SELECT %(first)s,\n  $__timeInterval(at) FROM sales WHERE name = ?");
    REQUIRE(places_of(report) == "q.sql:2:40 no-index\n");
    CHECK(report.findings[0].where.end_column == 48);
}

TEST_CASE("the queries of a dashboard have their places in its JSON") {
    const std::string json =
        R"json({"panels": [{"datasource": {"type": "postgres"}, "targets": [{"rawSql": "SELECT a FROM b"}]},
 {"targets": [{"rawSql": "SELECT '\u00e9\ud83d\ude00' FROM $t\nWHERE \"name\" = '${who}'"}]}],
 "templating": {"list": [{"name": "t", "type": "custom", "current": {"value": "sales"}}]}})json";
    const pushdown::project whole{{{"s", std::string{linting::shop}}},
                                  pushdown::detail::dashboard_reader{{"d.json", json}}.queries()};
    CHECK(places_of(lint(whole)) == "d.json:2:70 no-index\n");
}

TEST_CASE("what cannot be read is a finding, and the rest is still linted") {
    const std::string schema =
        "CREATE TABEL a (x UInt8);\nCREATE TABLE broken (x UInt8,, y) ENGINE = Log;\nCREATE VIEW lost AS SELECT * FROM "
        "nowhere;\n"
        "CREATE TABLE ${DB}.t (k UInt8, v UInt8) ENGINE = MergeTree ORDER BY k;\nALTER TABLE t DROP COLUMN nosuch;";
    const std::string queries =
        "SELCT 1;\nSELECT x FROM broken, lost;\nSELECT nosuch FROM t;\nSELECT 'open;\nINSERT INTO t (k) SELECT k FROM "
        "t WHERE v = 1";
    CHECK(places_of(linting::lint_text(schema, queries)) ==
          "q.sql:1:1 unreadable\nq.sql:3:8 unreadable\nq.sql:4:8 unreadable\nq.sql:5:41 no-index\n"
          "schema.sql:1:8 unreadable\nschema.sql:2:30 unreadable\nschema.sql:3:35 unreadable\nschema.sql:5:27 "
          "unreadable\n");
}

TEST_CASE("USE holds for the queries after it") {
    const auto report = linting::lint_text("CREATE TABLE d.t (k UInt8, v UInt8) ENGINE = MergeTree ORDER BY k",
                                           "SELECT 1 FROM t; USE d; SELECT 1 FROM t WHERE v = 1");
    CHECK(linting::codes_of(report.findings) == "unreadable no-index");
}

TEST_CASE("a comment ignores a line, a statement or a file") {
    const auto left = [](const std::string& sql) { return linting::lint_text(linting::shop, sql).findings.size(); };
    const std::string two = "SELECT 1\nFROM sales WHERE name = 'a';\nSELECT 1 FROM sales\nWHERE name = 'b'";
    CHECK(left(two) == 2);
    CHECK(left(two + " -- pushdown: ignore[no-index] it is small") == 1);
    CHECK(left(two + "; /* pushdown: ignore */") == 1);
    CHECK(left("-- pushdown: ignore[rewritable, no-index]\n" + two) == 1);
    CHECK(left(two + "\n-- pushdown: ignore-file[no-index]") == 0);
    CHECK(left(two + " -- pushdown: ignore[rewritable]") == 2);
    CHECK(left(two + " || '-- pushdown: ignore'") == 2);
    CHECK(left("SELECT 1 FROM sales\n  -- pushdown: ignore\n  WHERE name = 'b'") == 0);
    CHECK_THAT(linting::lint_text(linting::shop, two + " -- pushdown: ignore[no-idex]").notes.at(0).cause(),
               harness::contains("`no-index`?"));
}

TEST_CASE("compiled SQL leads back to its template through loops and branches") {
    const std::string source =
        "{{ config() }}\n{% if no %}WHERE dead = 1{% endif %}\nSELECT\n{% for c in cs %}\n  sum({{ c }}) AS total,\n{% "
        "endfor %}\nlast FROM {{ ref('t') }}";
    const std::string compiled = "\n\nSELECT\n\n  sum(a) AS total,\n\n  sum(b) AS total,\n\nlast FROM `d`.`t`";
    const pushdown::detail::jinja_origin origin{compiled, {pushdown::detail::share({"m.sql", source})}};
    const auto place = [&](std::string_view words) {
        const auto at = static_cast<int>(compiled.rfind(words));
        return linting::place_of(origin.locate({at, at + 1}));
    };
    CHECK(place("sum(b)") == "m.sql:5:3");
    CHECK(place("b)") == "m.sql:5:7");
    CHECK(place("last") == "m.sql:7:1");
    CHECK(place("`t`") == "m.sql:7:11");
}
