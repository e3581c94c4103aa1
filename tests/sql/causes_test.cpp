// Verdicts, warnings and conditions name the place of their cause.

#include "pushdown/pushdown.hpp"
#include "sql/fixtures.hpp"

namespace sql_tests {
namespace {

const std::string visits =
    "CREATE TABLE t (id UInt32, day Date, tags Array(String)) ENGINE = ReplacingMergeTree "
    "PARTITION BY toYYYYMM(day) ORDER BY id;";

pushdown::catalog with_view(const std::string& select) {
    return pushdown::catalog{{{"t.sql", visits}, {"v.sql", "CREATE VIEW v AS\n" + select}}};
}

/// The file, and what the excerpt marks.
std::string marked(const pushdown::location& where) {
    const std::size_t marks = where.excerpt.find('\n') + 1;
    const std::size_t first = where.excerpt.find('^', marks);
    return where.file + ": " + where.excerpt.substr(first - marks, where.excerpt.size() - first);
}

std::string cause_of_miss(const std::string& view, const std::string& sql = "SELECT * FROM v WHERE id = 1") {
    const pushdown::query written = with_view(view).parse(sql);
    const pushdown::verdict found = pushdown::verdicts::uses_primary_key(written);
    INFO(found.reason());
    REQUIRE(found.is_no());
    CHECK((!found).cause() == found.cause());
    return marked(locate(written, found.cause()));
}

TEST_CASE("a verdict points at what stops its condition in a view") {
    CHECK(cause_of_miss("SELECT id FROM t LIMIT 10") == "v.sql: 10");
    CHECK(cause_of_miss("SELECT id, day FROM t LIMIT 1 BY day") == "v.sql: day");
    CHECK(cause_of_miss("SELECT max(t.id) AS id FROM t GROUP BY day, tags") == "v.sql: day, tags");
    CHECK(cause_of_miss("SELECT id, 1 + rank() OVER (ORDER BY day) AS n FROM t") ==
          "v.sql: rank() OVER (ORDER BY day)");
    CHECK(cause_of_miss("SELECT cityHash64(t.id) AS id FROM t") == "v.sql: cityHash64(t.id)");
    CHECK(cause_of_miss("SELECT x AS id FROM t ARRAY JOIN [1, 2] AS x") == "v.sql: ARRAY JOIN [1, 2] AS x");
}

TEST_CASE("a verdict points into the query where the query is the cause") {
    const std::string view = "SELECT * FROM t";
    CHECK(cause_of_miss(view, "SELECT * FROM v WHERE day < today() AND id % 2 = 1") == "<query>: id % 2 = 1");
    CHECK(cause_of_miss(view, "SELECT * FROM v AS x") == "<query>: v AS x");
    const pushdown::query written = with_view(view).parse("SELECT * FROM v WHERE day < today() AND id = 1");
    CHECK(marked(locate(written, pushdown::verdicts::uses_primary_key(written).cause())) == "<query>: id = 1");
    CHECK(marked(locate(written, pushdown::verdicts::final_once(written).cause())) == "v.sql: t");
}

TEST_CASE("a verdict on a view or a table is located by its catalog") {
    const pushdown::catalog schema = with_view("SELECT id FROM t LIMIT 10");
    CHECK(marked(schema.locate(pushdown::verdicts::exposes_key(schema.at("v"), "id").cause())) == "v.sql: 10");
    CHECK(marked(schema.locate(pushdown::verdicts::versions_share_partition(schema.at("t")).cause())) ==
          "t.sql: toYYYYMM(day)");
}

TEST_CASE("an explanation has the places of its warnings and conditions") {
    const pushdown::query written =
        with_view("SELECT * FROM t FINAL PREWHERE notEmpty(tags) LIMIT 5").parse("SELECT * FROM v\nWHERE id = 1");
    const pushdown::explanation found = explain(written);
    CHECK(marked(found.warnings.at(0).where) == "v.sql: notEmpty(tags)");
    CHECK(marked(found.layers.at(0).conditions.at(0).where) == "<query>: id = 1");
    for (const pushdown::condition_report& line : found.layers.at(1).conditions)
        CHECK(marked(line.where) == (line.stopped ? "v.sql: 5" : "v.sql: notEmpty(tags)"));
    CHECK(nlohmann::json::parse(to_json(found))["layers"][0]["conditions"][0]["place"] ==
          nlohmann::json{{"file", "<query>"}, {"line", 2}, {"column", 7}, {"end_line", 2}, {"end_column", 13}});
}

constexpr auto typed_table = pushdown::ddl<"CREATE TABLE t (id UInt32) ORDER BY id">;

TEST_CASE("a typed query has no place") {
    const pushdown::explanation found = explain(pushdown::from<typed_table>.where(pushdown::col<"id"> == 1));
    CHECK(nlohmann::json::parse(to_json(found))["layers"][0]["conditions"][0].at("place").is_null());
}

}  // namespace
}  // namespace sql_tests
