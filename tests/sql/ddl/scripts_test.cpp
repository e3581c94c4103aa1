// Scripts that are easy to misread, each held against what the engine makes of it.

#include "pushdown/plan/engine_names.hpp"
#include "pushdown/report/explanation.hpp"
#include "sql/ddl/replay.hpp"
#include "sql/fixtures.hpp"

namespace sql_tests {
namespace {

const std::string table_t =
    "CREATE TABLE t (id UInt32, d Date, x UInt32) ENGINE = MergeTree PARTITION BY toYYYYMM(d) ORDER BY id";
const std::string row_of_t = "INSERT INTO t VALUES (1, '2026-02-03', 5), (2, '2026-02-03', 7)";

std::string dictionary(const std::string& name, const std::string& attribute) {
    return "CREATE OR REPLACE DICTIONARY " + name + " (id UInt64, w " + attribute +
           ") PRIMARY KEY id SOURCE(NULL()) LAYOUT(FLAT()) LIFETIME(0)";
}

/// Runs them after `t` is made and filled.
replay agreed(names statements) {
    statements.insert(statements.begin(), {table_t, row_of_t});
    INFO(fmt::format("{}", fmt::join(statements, ";\n")));
    replay run{statements};
    const std::string difference = run.difference();
    INFO(fmt::format("{}\n{}", run.refused, difference));
    CHECK(run.refused.empty());
    CHECK(difference.empty());
    return run;
}

/// Whether `push_down` inlines the view.
bool is_inlined(const replay& run, const std::string& view) {
    return !to_sql(push_down(run.schema().parse("SELECT * FROM " + view))).ends_with(view);
}

names typed_columns(const replay& run, const std::string& name) {
    names all;
    for (const auto& column : run.schema().at(name).columns())
        all.push_back(column.name + ' ' + column.type.value_or("?"));
    return all;
}

TEST_CASE("the generated names are sorted, and have all of the engine's") {
    const auto check = [](const std::string& table, const auto& ours) {
        names wanted;
        for (const auto& row : shared_engine()->query("SELECT name FROM system." + table + " ORDER BY name").rows())
            wanted.push_back(row[0]);
        const names listed(std::begin(ours), std::end(ours));
        CHECK(std::ranges::is_sorted(listed));
        CHECK(std::ranges::includes(listed, wanted));
    };
    namespace generated = pushdown::detail::engine_names;
    check("settings", generated::settings);
    check("merge_tree_settings", generated::merge_tree_settings);
    check("table_engines", generated::table_engines);
    check("data_skipping_index_types", generated::data_skipping_index_types);
    check("data_type_families", generated::data_type_families);
}

TEST_CASE("a function is expanded as it is when a view or a table is created") {
    const replay run =
        agreed({"CREATE FUNCTION ddl_inner AS x -> cityHash64(x)", "CREATE FUNCTION ddl_outer AS x -> ddl_inner(x)",
                "CREATE VIEW v AS SELECT d, ddl_outer(id) AS k FROM t",
                "ALTER TABLE t ADD COLUMN old UInt64 ALIAS ddl_inner(id)",
                "CREATE OR REPLACE FUNCTION ddl_inner AS x -> x", "CREATE FUNCTION IF NOT EXISTS ddl_inner AS x -> 0",
                "CREATE VIEW w AS SELECT d, ddl_outer(id) AS k, old FROM t", "DROP FUNCTION ddl_outer"});
    CHECK(run.inlined_views == 2);
    const auto by_key = [&](const std::string& query) {
        return pushdown::verdicts::uses_primary_key(run.schema().parse(query));
    };
    CHECK(by_key("SELECT d FROM g.v WHERE k = 5").is_no());
    CHECK(by_key("SELECT d FROM g.w WHERE k = 5").is_yes());
    CHECK(by_key("SELECT d FROM g.w WHERE old = 5").is_no());
    CHECK(by_key("SELECT d FROM g.t WHERE ddl_inner(id) = 5").is_yes());
}

TEST_CASE("a temporary table leaves the one of its name alone") {
    const replay run = agreed(
        {"DROP TEMPORARY TABLE IF EXISTS t", "CREATE TEMPORARY TABLE t (z UInt8)", "ALTER TABLE t ADD COLUMN y Date",
         "CREATE TABLE kept ENGINE = Memory AS SELECT * FROM t", "DROP TABLE t", "CREATE TEMPORARY TABLE u (z UInt8)"});
    CHECK(typed_columns(run, "g.kept") == names{"z UInt8", "y Date"});
    CHECK(typed_columns(run, "g.t") == names{"id UInt32", "d Date", "x UInt32"});
}

TEST_CASE("a temporary table hides nothing from a view that is older") {
    const replay run = agreed({"CREATE VIEW v AS SELECT * EXCEPT (x) FROM t", "CREATE TEMPORARY TABLE t (z UInt8)"});
    CHECK(typed_columns(run, "g.v") == names{"id UInt32", "d Date"});
}

TEST_CASE("the name of a Nested column is taken") {
    const replay run =
        agreed({"ALTER TABLE t ADD COLUMN n Nested(p UInt8)", "ALTER TABLE t ADD COLUMN IF NOT EXISTS n UInt32"});
    CHECK(typed_columns(run, "g.t").back() == "n.p Array(UInt8)");
}

TEST_CASE("settings fill in what a CREATE leaves unsaid") {
    const replay run = agreed(
        {"SET default_table_engine = 'ReplacingMergeTree', flatten_nested = 0",
         "CREATE TABLE a (id UInt8, n Nested(p UInt8)) ORDER BY id", "SET flatten_nested = DEFAULT",
         "CREATE TABLE b (id UInt8, n Nested(p UInt8)) ORDER BY id SETTINGS flatten_nested = 0",
         "ALTER TABLE b ADD COLUMN m Nested(q UInt8) SETTINGS flatten_nested = 0",
         "ALTER TABLE b ADD COLUMN o Nested(r UInt8)", "SET data_type_default_nullable = 1",
         "CREATE TABLE c (id UInt8 NOT NULL, p UInt8, q DEFAULT 1) ORDER BY id", "ALTER TABLE c ADD COLUMN r UInt8"});
    CHECK(run.schema().at("g.a").engine() == "ReplacingMergeTree");
    CHECK(typed_columns(run, "g.b") == names{"id UInt8", "n Nested(p UInt8)", "m Nested(q UInt8)", "o.r Array(UInt8)"});
    CHECK(typed_columns(run, "g.c") == names{"id UInt8", "p Nullable(UInt8)", "q Nullable(UInt8)", "r UInt8"});
}

TEST_CASE("a view keeps what the settings of its creation made of it") {
    const replay run = agreed({"CREATE TABLE r (id UInt32, y UInt32) ORDER BY id",
                               "SET join_use_nulls = 1, union_default_mode = 'DISTINCT'",
                               "CREATE VIEW joined AS SELECT d, y FROM t LEFT JOIN r ON t.id = r.id",
                               "CREATE VIEW computed AS SELECT y + 1 AS y FROM t LEFT JOIN r ON t.id = r.id",
                               "CREATE VIEW twice AS SELECT d FROM t UNION SELECT d FROM t",
                               "SET join_use_nulls = 0, aggregate_functions_null_for_empty = 1",
                               "CREATE VIEW total AS SELECT sum(x) AS s FROM t"});
    CHECK(typed_columns(run, "g.joined") == names{"d Date", "y Nullable(UInt32)"});
    CHECK(typed_columns(run, "g.total") == names{"s ?"});
    CHECK(is_inlined(run, "g.joined"));
    CHECK(is_inlined(run, "g.twice"));
}

TEST_CASE("a view keeps its types when its sources change theirs") {
    const replay run = agreed(
        {dictionary("dc", "UInt8 DEFAULT 3"), "CREATE VIEW reduced AS SELECT d, arrayReduce('max', [x]) AS m FROM t",
         "CREATE VIEW untouched AS SELECT arrayReduce('max', [id]) AS m FROM t",
         "CREATE VIEW named (k) AS SELECT x FROM t", "CREATE TABLE ids (id UInt32) ENGINE = Memory",
         "CREATE VIEW member AS SELECT x FROM t WHERE id NOT IN ids",
         "CREATE VIEW weighed AS SELECT d, dictGet('g.dc', 'w', toUInt64(id)) AS w FROM t",
         "ALTER TABLE t MODIFY COLUMN x UInt64", dictionary("dc", "Float64 DEFAULT 3.5")});
    CHECK(typed_columns(run, "g.named") == names{"k UInt32"});
    CHECK(typed_columns(run, "g.member") == names{"x UInt32"});
    CHECK(is_inlined(run, "g.named"));
    CHECK(is_inlined(run, "g.untouched"));
    CHECK_FALSE(is_inlined(run, "g.reduced"));
}

TEST_CASE("a view with parameters has the columns that its sources have now") {
    const replay run{{table_t, "CREATE VIEW v AS SELECT * FROM t WHERE id = {id:UInt32}",
                      "CREATE VIEW w AS SELECT * FROM v(id = 1)",
                      "ALTER TABLE t MODIFY COLUMN x UInt64, ADD COLUMN y Date"}};
    CHECK(typed_columns(run, "g.v") == names{"id UInt32", "d Date", "x UInt64", "y Date"});
    CHECK(typed_columns(run, "g.w") == names{"id UInt32", "d Date", "x UInt32"});
}

TEST_CASE("a view's dictionary is that of the database in which it was created") {
    const replay run = agreed(
        {dictionary("g.names", "String DEFAULT 'of g'"), dictionary("h.names", "String DEFAULT 'of h'"), "USE h",
         "CREATE VIEW g.v AS SELECT dictGet('names', 'w', toUInt64(id)) AS a, dictHas(names, id) AS b FROM g.t"});
    CHECK(run.inlined_views == 1);
    const std::string lookups = "dictGet(n, 'w', toUInt64(id)) AS a, ddl_get('h.names', id) AS b";
    const replay indirect = agreed({dictionary("h.names", "String DEFAULT 'of h'"), "USE h",
                                    "CREATE FUNCTION ddl_get AS (n, k) -> dictGet(n, 'w', toUInt64(k))",
                                    "CREATE VIEW v AS WITH 'names' AS n SELECT " + lookups + " FROM g.t"});
    CHECK(indirect.inlined_views == 1);
    const auto unknown = pushdown::catalog::from_text(
        table_t + "; USE h; CREATE VIEW v AS SELECT dictGet('names', 'w', id) AS a FROM t");
    CHECK(to_sql(push_down(unknown.parse("SELECT * FROM h.v"))).ends_with("FROM h.v"));
}

TEST_CASE("tables are dropped, altered and made from others as on the engine") {
    agreed({"CREATE TABLE a (b UInt8, `b.x` Array(UInt8), n Nested(p UInt8, q UInt8), z UInt8) ORDER BY z",
            "ALTER TABLE a DROP COLUMN b, DROP COLUMN n"});
    agreed({"CREATE TABLE h.a (b UInt8) ORDER BY b", "TRUNCATE ALL TABLES FROM h", "CREATE VIEW h.v AS SELECT 1 AS one",
            "TRUNCATE DATABASE h"});
    agreed({"CREATE TABLE a (b UInt8) ORDER BY b", "DROP TABLE IF EXISTS IF EMPTY a"});
    agreed({"DETACH TABLE t PERMANENTLY SYNC", "CREATE TABLE IF NOT EXISTS t (b UInt8) ORDER BY b", "ATTACH TABLE t"});
    agreed({"CREATE TABLE a ENGINE = Alias(t)", "CREATE VIEW v AS SELECT * FROM a", "ALTER TABLE a ADD COLUMN y UInt8",
            "ALTER TABLE t MODIFY COLUMN x UInt64"});
    agreed({"CREATE TABLE a AS numbers(10)", "CREATE TABLE b AS generateRandom('p UInt8, q String')",
            "CREATE TABLE c AS merge('g', '^t$')", "CREATE TABLE e AS cluster(local, g, t)",
            "CREATE TABLE f ENGINE = Distributed(local, g, t)", "ALTER TABLE t ADD COLUMN y UInt8"});
    agreed({"CREATE TABLE h.t (other Date) ENGINE = Memory", "CREATE TABLE h.a ENGINE = Alias(t)",
            "CREATE TABLE h.m ENGINE = Merge(currentDatabase(), '^t$')"});
    agreed(
        {"ALTER TABLE t MODIFY COLUMN x UInt64 AFTER x", "ALTER TABLE t ADD COLUMN IF NOT EXISTS x Date AFTER gone"});
    agreed({"CREATE TABLE a ENGINE = Alias(later)", "CREATE TABLE b AS a", "RENAME TABLE t TO later"});
    agreed({"CREATE MATERIALIZED VIEW m ORDER BY id AS SELECT id FROM t", "CREATE VIEW v AS SELECT id FROM m",
            "DROP TABLE t SYNC"});
    agreed({"CREATE TABLE s (s String) ENGINE = Null", "INSERT INTO s FORMAT CSV it's\n", "ALTER TABLE t DROP COLUMN x",
            "INSERT INTO s FORMAT CSV that's\n"});
}

TEST_CASE("what the engine takes is not refused") {
    agreed({"CREATE VIEW a AS SELECT id FROM t PARALLEL WITH CREATE TABLE b (id UInt8) ORDER BY id",
            "DROP TABLE b SYNC FORMAT Null", "CREATE VIEW c AS SELECT 1 AS one FORMAT Null SETTINGS max_threads = 1",
            "ALTER TABLE t ADD COLUMN y UInt8 FORMAT Null", "USE DATABASE h", "SET allow_create_index_without_type = 1",
            "CREATE INDEX i ON g.t (x)", "CREATE TABLE f (first Date, z UInt8 TTL first + 1) ORDER BY first",
            "CREATE TABLE e (Date Date, INDEX Date Date TYPE minmax) ORDER BY Date"});
    const std::string uuid = "'00000000-0000-4000-8000-000000000001'";
    agreed({"CREATE MATERIALIZED VIEW m TO INNER UUID " + uuid + " ENGINE = Memory AS SELECT id FROM t"});
    const std::string rules = "d + 1 RECOMPRESS CODEC(ZSTD(1)), d + 2 GROUP BY a, b SET u = max(u), w = min(w)";
    agreed({"CREATE TABLE k (a UInt8, b UInt8, d Date, u UInt8, w UInt8) ORDER BY (a, b) TTL " + rules,
            "ALTER TABLE k UPDATE u = 1, w = 2 WHERE a = 1, ADD COLUMN late UInt8",
            "ALTER TABLE k ADD STATISTICS u, w TYPE tdigest, uniq"});
}

TEST_CASE("a query that is pushed down means what it meant") {
    replay run =
        agreed({"CREATE TABLE m (d Date, m_a ALIAS 2, m_m MATERIALIZED 3, m_p UInt32, tags Array(UInt8)) ORDER BY d",
                "INSERT INTO m VALUES ('2026-02-03', 1, [1, 2])", "CREATE TABLE ids (id UInt32) ENGINE = Set",
                "INSERT INTO ids VALUES (1)", "CREATE TABLE weights (id UInt32, w UInt8) ENGINE = Join(ANY, LEFT, id)",
                "CREATE VIEW v AS SELECT * FROM t", "CREATE VIEW listed AS SELECT id FROM t WHERE id IN ids",
                "CREATE VIEW g AS SELECT id FROM t",
                "CREATE FUNCTION ddl_last AS wanted -> (SELECT max(id) FROM g.t WHERE x = wanted)"});
    const pushdown::catalog schema{{{"schema", fmt::format("{}", fmt::join(run.accepted, ";"))}}, "g"};
    run.use("g");
    for (const std::string query :
         {"SELECT COLUMNS('^m_') FROM m, v WHERE id = 1",
          "SELECT * FROM t AS prev JOIN t ON t.id = prev.id + 1 WHERE prev.id IN (SELECT id FROM v)",
          "SELECT id FROM v WHERE id IN ids OR id NOT IN (g.ids)", "SELECT id IN ids FROM v", "SELECT * FROM listed",
          "SELECT k.id AS k FROM v AS k", "SELECT joinGet(weights, 'w', id) AS w FROM v",
          "SELECT g.id FROM t AS g JOIN v ON g.id = v.id", "SELECT v.id FROM g JOIN v ON g.id = v.id",
          "SELECT id FROM v WHERE id = ddl_last(5)", "SELECT id FROM (SELECT id FROM v) ORDER BY * DESC",
          "SELECT * FROM v GROUP BY *", "SELECT tags FROM m ARRAY JOIN COLUMNS('^tags')",
          "SELECT _table, id FROM v WHERE _table = 'v'",
          "SELECT _part_granule_offset FROM t WHERE id IN (SELECT id FROM v)"}) {
        const std::string sent = to_sql(push_down(schema.parse(query)));
        INFO(query << '\n' << sent);
        CHECK(run.answer_to(sent) == run.answer_to(query));
        CHECK_NOTHROW(explain(schema.parse(query)));
    }
    CHECK_THAT(printed(schema.parse("SELECT {since: DateTime(3, \"UTC\")} AS since")),
               contains("{since:DateTime64(3)}"));
}

bool has_policy(const std::string& script, const std::string& name) {
    return relation_in(pushdown::catalog::from_text(script).at(name)).has_row_policy;
}

TEST_CASE("a row policy belongs to a name, whenever its table is made") {
    const std::string tables =
        "; CREATE TABLE d.a (x UInt8) ORDER BY x; CREATE TABLE d.b AS d.a; CREATE VIEW v AS SELECT 1";
    CHECK(has_policy("CREATE ROW POLICY p ON d.a USING x = 1 TO ALL" + tables, "d.a"));
    CHECK_FALSE(has_policy("CREATE ROW POLICY p ON d.a USING x = 1 TO ALL" + tables, "d.b"));
    CHECK(has_policy("CREATE POLICY OR REPLACE p ON CLUSTER c ON d.* USING 1" + tables, "d.b"));
    CHECK(has_policy("CREATE POLICY IF NOT EXISTS p, q ON d.a, v USING 1" + tables, "v"));
    CHECK(has_policy("CREATE POLICY p ON v, q ON d.b FOR SELECT USING 1" + tables, "d.b"));
    CHECK(has_policy("CREATE POLICY p ON d.a USING 1" + tables + "; CREATE OR REPLACE TABLE d.a AS d.b", "d.a"));
    CHECK(has_policy("CREATE POLICY p ON d.a USING 1" + tables + "; EXCHANGE TABLES d.a AND d.b", "d.a"));
}

TEST_CASE("a view runs as its definer after an ALTER too") {
    const auto runs_as_definer = [](const std::string& script) {
        return relation_in(pushdown::catalog::from_text(script).at("v")).runs_as_definer;
    };
    const std::string view = "CREATE VIEW v AS SELECT 1; ALTER TABLE v MODIFY ";
    CHECK(runs_as_definer(view + "SQL SECURITY DEFINER DEFINER = u"));
    CHECK(runs_as_definer(view + "SQL SECURITY NONE"));
    CHECK(runs_as_definer(view + "DEFINER = u"));
    CHECK(runs_as_definer("SET default_normal_view_sql_security = 'DEFINER'; CREATE VIEW v AS SELECT 1"));
    CHECK_FALSE(runs_as_definer(view + "DEFINER = u; ALTER TABLE v MODIFY SQL SECURITY INVOKER"));
}

TEST_CASE("an ALTER changes a table's settings, TTL and comment") {
    const auto schema = pushdown::catalog::from_text(
        table_t +
        " TTL d + 1 SETTINGS index_granularity = 8, ttl_only_drop_parts = 1; ALTER TABLE t MODIFY SETTING "
        "index_granularity = 4;"
        "ALTER TABLE t RESET SETTING ttl_only_drop_parts; ALTER TABLE t MODIFY COMMENT 'x', MODIFY TTL d + 2");
    CHECK(to_ddl(schema.at("t")).ends_with("ORDER BY id\nTTL d + 2\nSETTINGS index_granularity = 4\nCOMMENT 'x'"));
}

}  // namespace
}  // namespace sql_tests
