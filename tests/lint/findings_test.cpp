#include <map>
#include <string>

#include "harness/files.hpp"
#include "lint/fixtures.hpp"
#include "pushdown/embedded/engine.hpp"
#include "pushdown/embedded/script.hpp"
#include "pushdown/lint/formats.hpp"

namespace {

using linting::codes_of;
using linting::has;
using linting::lint_text;
using linting::shop;

void load(pushdown::embedded::engine& server, std::string_view script) {
    for (const auto& statement : pushdown::embedded::statements(script)) server.query(statement.sql);
}

void check_code(std::string_view code, bool is_expected, std::initializer_list<std::string> queries) {
    for (const std::string& sql : queries) {
        const auto findings = lint_text(shop, sql).findings;
        INFO(sql << "\nhas: " << codes_of(findings));
        CHECK(has(findings, code) == is_expected);
        CHECK_FALSE(has(findings, "unreadable"));
    }
}

const std::string two_versions =
    "SYSTEM STOP MERGES;\nINSERT INTO orders VALUES (1, '2026-02-01', 'open', 1);\nINSERT INTO orders VALUES (1, "
    "'2026-03-01', 'paid', 2);\n";

}  // namespace

TEST_CASE("each kind of finding is in its faulty example, and not in the mended one") {
    for (const pushdown::finding_kind& kind : pushdown::finding_kinds()) {
        INFO(kind.code);
        const auto faulty = lint_text(kind.example.schema, kind.example.faulty).findings;
        const auto mended = lint_text(kind.example.schema, kind.example.mended).findings;
        CHECK(has(faulty, kind.code));
        CHECK_FALSE(has(mended, kind.code));
        CHECK_FALSE(has(mended, "unreadable"));
        for (const pushdown::finding& one : faulty)
            CHECK((one.where && (one.code == "unreadable" || !one.fix.empty())));
    }
}

TEST_CASE("the manual has the table of the headers") {
    CHECK_THAT(harness::read_file(harness::source_path("docs/warnings.md")),
               harness::contains(to_markdown(pushdown::finding_kinds())));
}

TEST_CASE("on the engine, a wrong-rows example returns other rows than its fix") {
    const std::map<std::string, std::string> rows{
        {"filter-before-deduplication", two_versions},
        {"replaced-rows-counted", two_versions},
        {"argmax-skips-null",
         "SYSTEM STOP MERGES;\nINSERT INTO tickets VALUES (1, 'ann', 1);\nINSERT INTO tickets VALUES (1, NULL, 2);\n"},
        {"outer-join-pads-defaults", "INSERT INTO pupils VALUES (1), (2);\nINSERT INTO essays VALUES (1, 9);\n"},
        {"alias-captures-filter", "INSERT INTO sales VALUES ('2026-03-01', 12, 5);\n"}};
    for (const auto& [code, inserts] : rows) {
        INFO(code);
        const auto& example = pushdown::finding_kind_of(code).example;
        pushdown::embedded::engine server;
        load(server, std::string{example.schema} + '\n' + inserts);
        CHECK(server.query(example.faulty).text() != server.query(example.mended).text());
    }
}

TEST_CASE("on the engine, a reads-more example returns the rows of its fix, and reads more") {
    const std::string sales =
        "INSERT INTO sales SELECT toDate('2025-03-10') + number % 365, if(number % 365 > 360, 12, 1), number FROM "
        "numbers(200000);\n";
    const std::map<std::string, std::string> rows{
        {"no-index", sales},
        {"rewritable", sales},
        {"filter-stopped", sales},
        {"cte-read-again", sales},
        {"derived-key-missed",
         "INSERT INTO logs (at) SELECT toDateTime('2026-06-01') + number * 8 FROM numbers(100000);\n"},
        {"skip-index-missed",
         "INSERT INTO journal SELECT number, if(number = 7, 'Disk Full', 'fine') FROM numbers(100000);\n"},
        {"projection-missed",
         "INSERT INTO logins SELECT number, sipHash64(number) % 100000, '' FROM numbers(200000);\n"},
        {"join-before-page",
         "INSERT INTO baskets SELECT * FROM numbers(1000);\nINSERT INTO items SELECT number, 1 FROM "
         "numbers(200000);\n"}};
    for (const auto& [code, inserts] : rows) {
        INFO(code);
        const auto& example = pushdown::finding_kind_of(code).example;
        pushdown::embedded::engine server;
        load(server, std::string{example.schema} + '\n' + inserts);
        const auto sorted = [&](std::string_view sql) {
            return server.query(
                fmt::format("SELECT * FROM ({}) ORDER BY ALL SETTINGS enable_materialized_cte = 1", sql));
        };
        CHECK(sorted(example.faulty).text() == sorted(example.mended).text());
        CHECK(server.query(example.mended).rows_read() < server.query(example.faulty).rows_read());
    }
}

TEST_CASE("an alias is a finding just where the engine keeps other rows by it than by its column") {
    pushdown::embedded::engine server;
    load(server, std::string{shop} +
                     "INSERT INTO sales SELECT toDate(at), number, toDateTime('2026-02-25') + number * 20000 AS at, "
                     "['Ab', 'ab', ''][number % 3 + 1], [NULL, 'x'][number % 2 + 1], number FROM numbers(60);\n");
    struct capture {
        std::string column, alias, filter;
    };
    for (const auto& [column, alias, filter] : std::vector<capture>{
             {"day", "toDate(day)", "@ = '2026-03-01'"},
             {"day", "toStartOfMonth(day)", "toStartOfMonth(@) < '2026-03-01'"},
             {"day", "toStartOfMonth(day)", "toYYYYMM(@) = 202603"},
             {"day", "toStartOfMonth(day)", "@ >= '2026-03-01'"},
             {"day", "toStartOfMonth(day)", "@ < toStartOfMonth(toDate('2026-04-02')) - INTERVAL 1 MONTH"},
             {"day", "toStartOfMonth(day)", "@ >= '2026-03-02'"},
             {"day", "toStartOfMonth(day)", "@ <= '2026-03-01'"},
             {"at", "toDate(at)", "@ < toDate('2026-03-03') - 1"},
             {"at", "toDate(at)", "@ > toDate('2026-03-02')"},
             {"name", "lower(name)", "lower(@) = 'ab' AND @ != ''"},
             {"name", "lower(name)", "@ = 'ab'"},
             {"note", "upper(note)", "@ IS NOT NULL"},
             {"note", "ifNull(note, '')", "@ = 'x'"},
             {"note", "ifNull(note, '')", "NOT @ = 'x'"},
             {"note", "lower(toString(note))", "@ IS NULL"},
             {"name", "lower(assumeNotNull(name))", "@ IS NOT NULL"},
             {"note", "assumeNotNull(note)", "@ IS NULL"},
             {"shop", "toUInt64(shop)", "@ = 7"},
             {"shop", "shop % 10", "@ = 7"}}) {
        const auto query_by = [&](const std::string& name) {
            std::string test = filter;
            for (std::size_t at = 0; (at = test.find('@')) != std::string::npos;) test.replace(at, 1, name);
            return fmt::format("SELECT cents, {} AS {} FROM sales WHERE {} ORDER BY cents", alias, column, test);
        };
        INFO(query_by(column));
        const bool differs = server.query(query_by(column)).text() != server.query(query_by("sales." + column)).text();
        CHECK(has(lint_text(shop, query_by(column)).findings, "alias-captures-filter") == differs);
    }
}

TEST_CASE("a filter below a deduplication is a finding if its column may change") {
    const std::string latest = " ORDER BY version DESC LIMIT 1 BY id";
    check_code("filter-before-deduplication", true,
               {"SELECT id FROM (SELECT * FROM orders WHERE state = 'a')" + latest,
                "SELECT id, argMax(owner, version) FROM orders WHERE state = 'a' GROUP BY id",
                "SELECT state FROM orders WHERE id = 1 AND state != 'gone' ORDER BY version DESC LIMIT 1",
                "SELECT id FROM orders WHERE state = 'a' QUALIFY row_number() OVER (PARTITION BY id ORDER BY version "
                "DESC) = 1"});
    check_code("filter-before-deduplication", false,
               {"SELECT id FROM orders WHERE team = 1 AND version < 9 AND made > '2026-01-01'" + latest,
                "SELECT id FROM orders FINAL WHERE state = 'a'" + latest,
                "SELECT id FROM orders GROUP BY id HAVING argMax(state, version) = 'a'",
                "SELECT id FROM orders WHERE id IN (SELECT id FROM orders WHERE state = 'a')" + latest,
                "SELECT shop, argMax(cents, at) FROM sales WHERE name = 'a' GROUP BY shop"});
}

TEST_CASE("a count of versions is a finding unless the query deals with them") {
    check_code("replaced-rows-counted", true,
               {"SELECT team, sum(version) FROM (SELECT * FROM orders) GROUP BY team",
                "CREATE VIEW v AS SELECT countIf(state = 'a') FROM orders"});
    check_code("replaced-rows-counted", false,
               {"SELECT uniqExact(id), max(made), count() > 0 FROM orders",
                "SELECT count() FROM orders SETTINGS final = 1", "SELECT count() FROM (SELECT DISTINCT id FROM orders)",
                "SELECT team, id, count() FROM orders GROUP BY team, id",
                "SELECT count() FROM orders WHERE (id, version) IN (SELECT id, max(version) FROM orders GROUP BY id)",
                "SELECT count() FROM sales WHERE shop IN (SELECT id FROM orders)",
                "CREATE MATERIALIZED VIEW v ENGINE = Memory AS SELECT count() FROM orders"});
}

TEST_CASE("padding is a finding unless the query deals with the default") {
    const std::string join = " FROM sales AS a LEFT JOIN shops AS b USING (shop)";
    check_code("outer-join-pads-defaults", true,
               {"SELECT coalesce(b.town, 'none')" + join, "SELECT if(b.floors IS NULL, 0, 1)" + join,
                "SELECT avg(floors)" + join, "SELECT 1 FROM (SELECT b.town AS town" + join + ") WHERE town IS NULL"});
    check_code(
        "outer-join-pads-defaults", false,
        {"SELECT coalesce(b.town, ''), ifNull(floors, 0), sum(floors) OVER (), b.phone IS NULL, a.name IS NULL" + join,
         "SELECT 1" + join + " WHERE b.town IS NULL OR b.town = ''",
         "SELECT count(b.town)" + join + " WHERE b.floors > 0", "SELECT if(floors IS NULL, 0, floors * cents)" + join,
         "SELECT count(b.town) FROM sales JOIN shops AS b USING (shop)",
         "SET join_use_nulls = 1; SELECT count(b.town)" + join});
}

TEST_CASE("no-index is said of a filter that could gain, and that nobody else can mend") {
    check_code(
        "no-index", true,
        {"SELECT 1 FROM sales WHERE name = 'a'", "CREATE VIEW v AS SELECT sum(cents) FROM sales WHERE name = 'a'"});
    check_code("no-index", false,
               {"SELECT 1 FROM sales", "SELECT 1 FROM sales WHERE shop = 1 AND name = 'a'",
                "SELECT 1 FROM sales WHERE name != ''", "SELECT 1 FROM sales WHERE name = 'a' AND $filter",
                "CREATE VIEW v AS SELECT day, cents FROM sales WHERE name = 'a'"});
}

TEST_CASE("a CTE in scalar subqueries that are written alike is read once, and is no finding") {
    const std::string sql =
        "WITH total AS (SELECT sum(cents) AS v FROM sales) SELECT (SELECT v FROM total), (SELECT v FROM total) + 1";
    check_code("rewritable", false, {sql});
    check_code("cte-read-again", false, {sql});
}

TEST_CASE("a cause in a view is told there, with the query that meets it") {
    const std::string schema = std::string{shop} +
                               "CREATE VIEW top AS\nSELECT day, cents FROM sales ORDER BY cents LIMIT 10;\n"
                               "CREATE VIEW counted AS SELECT count() AS n FROM orders;";
    const auto findings =
        lint_text(schema, "SELECT * FROM top WHERE day = '2026-01-01';\nSELECT n FROM counted;").findings;
    REQUIRE(codes_of(findings) == "filter-stopped replaced-rows-counted");
    CHECK(linting::place_of(findings[0].where) == "schema.sql:8:51");
    CHECK(linting::place_of(findings[0].via) == "q.sql:1:25");
    CHECK_FALSE(findings[1].via);
}

TEST_CASE("advice that is right only for some data says for which") {
    const auto& example = pushdown::finding_kind_of("skip-index-missed").example;
    const auto fix_for = [&](const std::string& needle) {
        for (const pushdown::finding& one :
             lint_text(example.schema, "SELECT at FROM journal WHERE line ILIKE " + needle).findings)
            if (one.code == "skip-index-missed") return one.fix;
        return std::string{};
    };
    CHECK_THAT(fix_for("'%disk%'"), harness::contains("Kelvin"));
    CHECK_THAT(fix_for("?"), harness::contains("needle is ASCII"));
    CHECK(fix_for("'%quota%'") == "add `lower(line) LIKE lower('%quota%')` beside it");
}

TEST_CASE("a pattern without a whole word misses an index of tokens") {
    const auto is_missed = [](const std::string& type, const std::string& pattern) {
        const std::string schema = "CREATE TABLE journal (at UInt32, line String, INDEX words line TYPE " + type +
                                   ") ENGINE = MergeTree ORDER BY at;";
        return has(lint_text(schema, "SELECT at FROM journal WHERE line LIKE " + pattern).findings,
                   "skip-index-missed");
    };
    CHECK(is_missed("tokenbf_v1(4096, 2, 0)", "'%disk%'"));
    CHECK(is_missed("tokenbf_v1(4096, 2, 0)", "'%disk full%'"));
    CHECK_FALSE(is_missed("tokenbf_v1(4096, 2, 0)", "'%the disk is%'"));
    CHECK_FALSE(is_missed("tokenbf_v1(4096, 2, 0)", "'%d%'"));
    CHECK_FALSE(is_missed("tokenbf_v1(4096, 2, 0)", "?"));
    CHECK_FALSE(is_missed("ngrambf_v1(3, 4096, 2, 0)", "'%disk%'"));
}
