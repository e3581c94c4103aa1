#include <string>

#include "harness/catch.hpp"
#include "harness/files.hpp"
#include "pushdown/catalog.hpp"
#include "pushdown/report/explain.hpp"
#include "pushdown/report/json.hpp"

namespace {

pushdown::catalog reported_schema(const std::string& name, const std::string& more = {}) {
    return pushdown::catalog::from_text(harness::read_file(harness::source_path("tests/conformance/reported") / name) +
                                        more);
}

std::string reason_of(const pushdown::verdict& given) { return std::string{given.reason()}; }

}  // namespace

TEST_CASE("a projection's key counts as a primary key where the projection can serve") {
    using harness::contains;
    const auto schema = reported_schema("projection.sql");
    const auto by_two = [&](const std::string& rest) {
        return pushdown::verdicts::uses_key_prefix(
            schema.parse("SELECT cost, job FROM steps WHERE tenant = 1 AND started >= '2026-05-19'" + rest), 2);
    };
    CHECK(by_two("").is_yes());
    CHECK_THAT(reason_of(by_two("")), contains("the key (tenant, started) of the projection by_time"));
    CHECK(by_two(" SETTINGS optimize_use_projections = 0").is_no());
    CHECK(by_two(" ORDER BY tenant, job").is_unknown());
    CHECK_THAT(reason_of(by_two(" ORDER BY tenant, job")), contains("optimize_read_in_order = 0"));
    CHECK(by_two(" ORDER BY tenant, job SETTINGS optimize_read_in_order = 0").is_yes());

    // A window may use the table's order too.
    CHECK(pushdown::verdicts::uses_key_prefix(
              schema.parse("SELECT sum(cost) OVER (PARTITION BY tenant ORDER BY job) FROM steps "
                           "WHERE tenant = 1 AND started >= '2026-05-19'"),
              2)
              .is_unknown());

    const auto wider = reported_schema("projection.sql", "ALTER TABLE steps ADD COLUMN note String;");
    const auto query = wider.parse("SELECT note FROM steps WHERE tenant = 1 AND started >= '2026-05-19'");
    CHECK(pushdown::verdicts::uses_key_prefix(query, 2).is_no());
    CHECK_THAT(to_text(explain(query)), contains("projection by_time cannot serve: it lacks a column"));
}

TEST_CASE("a view's filter is the caller's where it tests the caller's argument") {
    const auto schema = reported_schema("view-argument.sql", R"(
        CREATE VIEW handed_on AS SELECT * FROM my_notes(tenant = {whose:UInt32});
        CREATE VIEW fixed AS SELECT * FROM my_notes(tenant = 7) WHERE body = {word:String};
        CREATE VIEW mixed AS SELECT id FROM notes WHERE tenant = 7 AND body = {word:String};)");
    const auto uses_key = [&](const char* sql) { return pushdown::verdicts::uses_primary_key(schema.parse(sql)); };
    CHECK(uses_key("SELECT * FROM my_notes(tenant = 7)").is_yes());
    CHECK(uses_key("SELECT * FROM my_notes(tenant = {t:UInt32})").is_yes());
    CHECK(uses_key("SELECT * FROM handed_on(whose = 7)").is_yes());
    CHECK(uses_key("SELECT * FROM fixed(word = 'x')").is_no());
    CHECK(uses_key("SELECT * FROM mixed(word = 'x')").is_no());
}

TEST_CASE("a verdict names what hides a filter or leaves it in doubt") {
    using harness::contains;
    const auto schema = reported_schema("constants-and-wrappers.sql");
    const auto reason = [&](const char* sql) {
        return reason_of(pushdown::verdicts::uses_primary_key(schema.parse(sql)));
    };
    CHECK_THAT(reason("WITH m AS MATERIALIZED (SELECT * FROM s) SELECT a.p FROM m AS a, m AS b WHERE b.k = 5 "
                      "SETTINGS enable_materialized_cte = 1"),
               contains("a MATERIALIZED CTE that is used more than once"));
    CHECK_THAT(reason("SELECT p FROM v WHERE indexHint(id = 40)"), contains("indexHint counts only"));
    CHECK_THAT(reason("SELECT p FROM s WHERE dictGet('absent', 'r', k) = '1'"), contains("only for some dictionaries"));
    CHECK_THAT(reason("SELECT p FROM c WHERE id <= 1e10"), contains("the constant's type"));
    CHECK_THAT(reason("SELECT p FROM c WHERE id = 1 SETTINGS analyzer_inline_views = 1"),
               contains("`analyzer_inline_views`"));
}

TEST_CASE("a test of dictGet on the key prunes unless the attribute's default passes it") {
    using pushdown::answer;
    const auto schema = reported_schema("dictionary-in-the-filter.sql", R"(
        CREATE DICTIONARY cached (store UInt64, town String) PRIMARY KEY store
        SOURCE(CLICKHOUSE(TABLE 'store_list')) LAYOUT(CACHE(SIZE_IN_CELLS 10)) LIFETIME(0);)");
    const auto prunes = [&](const std::string& test, const pushdown::profile& assumed = {}) {
        const auto query = schema.parse("SELECT cents FROM till WHERE " + test);
        return pushdown::verdicts::uses_primary_key(query, assumed).value();
    };
    const std::string town = "dictGet('stores', 'town', store)";
    CHECK(prunes(town + " = 'town7'") == answer::yes);
    CHECK(prunes(town + " != 'nowhere'") == answer::yes);
    CHECK(prunes(town + " = 'nowhere'") == answer::no);
    CHECK(prunes(town + " LIKE 'no%'") == answer::no);
    CHECK(prunes(town + " = 'town7' SETTINGS optimize_inverse_dictionary_lookup = 0") == answer::no);
    CHECK(prunes(town + " = 'town7'", pushdown::profile{}.version(25, 8)) == answer::no);
    CHECK(prunes(town + " = 'nowhere'", pushdown::profile{}.version(26, 3)) == answer::unknown);
    CHECK(prunes(town + " = {town:String}") == answer::unknown);
    CHECK(prunes("dictGet('cached', 'town', store) = 'town7'") == answer::unknown);
}

TEST_CASE("a test of an element is no denial of an index on its array in a version that may use it") {
    const auto schema = pushdown::catalog::from_text(
        "CREATE TABLE t (id UInt8, tags Array(String), INDEX i tags TYPE bloom_filter) ENGINE = MergeTree ORDER BY id");
    const auto query = schema.parse("SELECT id FROM t ARRAY JOIN tags AS tag WHERE tag = 'a' AND id = 1");
    const auto newer = pushdown::profile{}.version(26, 9);
    CHECK(pushdown::verdicts::uses_skip_index(query).is_no());
    CHECK(pushdown::verdicts::uses_skip_index(query, "i", newer).is_unknown());
    CHECK(pushdown::verdicts::uses_primary_key(query, newer).is_yes());
}

TEST_CASE("a doubt about one conjunct leaves the others their verdicts, and is null in JSON") {
    const auto schema = reported_schema("implied-filters.sql");
    const auto query = schema.parse("SELECT p FROM t WHERE id = 1 AND NOT (v BETWEEN 3 AND 1 OR n != 1)");
    CHECK(pushdown::verdicts::uses_primary_key(query).is_yes());
    CHECK(pushdown::verdicts::uses_skip_index(query).is_unknown());
    const auto conditions = nlohmann::json::parse(to_json(explain(query)))["layers"].back()["conditions"];
    CHECK(conditions.at(0).at("prunes") == true);
    CHECK(conditions.at(1).at("prunes").is_null());
}

TEST_CASE("a finer period in the sorting key decides a coarser partition") {
    const auto shares = [](const std::string& partition, const std::string& key) {
        const auto schema = pushdown::catalog::from_text(
            "CREATE TABLE t (id UInt64, ts DateTime, seen DateTime) ENGINE = ReplacingMergeTree PARTITION BY " +
            partition + " ORDER BY (id, " + key + ")");
        return pushdown::verdicts::versions_share_partition(schema.at("t")).is_yes();
    };
    CHECK(shares("toYYYYMM(ts)", "toDate(ts)"));
    CHECK(shares("toMonday(ts)", "toStartOfHour(ts)"));
    CHECK(shares("(id % 4, toYear(ts))", "toStartOfMonth(ts)"));
    CHECK_FALSE(shares("toDate(ts)", "toYYYYMM(ts)"));
    CHECK_FALSE(shares("toYYYYMM(ts)", "toMonday(ts)"));
    CHECK_FALSE(shares("toYYYYMM(seen)", "toDate(ts)"));
    CHECK_FALSE(shares("toYYYYMM(ts)", "toDate(ts, 'Asia/Tokyo')"));
}
