// Large input works, and input beyond the limits is refused. Anything exponential would never end here.

#include "pushdown/report/explanation.hpp"
#include "sql/fixtures.hpp"

namespace sql_tests {
namespace {

namespace limits = pushdown::limits;

std::string repeated(int count, std::string_view piece) {
    return joined(count, "", [&](int) { return piece; });
}

/// Views `v1` to `v<count>`, in each of which `@` is the one before.
pushdown::catalog chain_of_views(int count, const std::string& select) {
    return pushdown::catalog::from_text(
        "CREATE TABLE v0 (a UInt64) ENGINE = MergeTree ORDER BY a;" + joined(count, ";", [&](int i) {
            return fmt::format("CREATE VIEW v{} AS {}", i + 1, replaced(select, "@", fmt::format("v{}", i)));
        }));
}

void check_reaches_key(const std::string& condition) {
    const auto written = shop().parse("SELECT * FROM letters_v WHERE " + condition);
    CHECK(explain(written).reads.at(0).primary_key.reaches == pushdown::answer::yes);
    CHECK(pushdown::verdicts::uses_primary_key(shop().parse(to_sql(push_down(written)))).is_yes());
}

TEST_CASE("100,000 values in an IN work") {
    check_reaches_key("b IN (" + joined(100'000, ", ", [](int i) { return std::to_string(i); }) + ')');
}

TEST_CASE("2,000 ORs work") {
    check_reaches_key(joined(2'000, " OR ", [](int i) { return fmt::format("(b = {} AND c = 1)", i); }));
}

TEST_CASE("nesting works up to its limit and is refused beyond it") {
    const auto nested = [](int depth, std::string_view open, std::string_view close) {
        return "SELECT " + repeated(depth, open) + '1' + repeated(depth, close);
    };
    CHECK_NOTHROW(shop().parse(nested(limits::nesting - 2, "(", ")")));
    CHECK_NOTHROW(shop().parse(nested(limits::nesting / 2 - 1, "(SELECT ", ")")));
    const std::pair<std::string_view, std::string_view> forms[] = {{"(", ")"},
                                                                   {"[", "]"},
                                                                   {"abs(", ")"},
                                                                   {"NOT ", ""},
                                                                   {"- ", ""},
                                                                   {"x -> ", ""},
                                                                   {"(SELECT ", ")"},
                                                                   {"* FROM (SELECT ", ")"},
                                                                   {"CASE WHEN 1 THEN ", " END"},
                                                                   {"1 ? 1 : ", ""},
                                                                   {"1 EXCEPT SELECT ", ""}};
    for (const auto& [open, close] : forms) {
        INFO(open);
        CHECK_THROWS_WITH(shop().parse(nested(50'000, open, close)), contains("nested more than 200 deep"));
    }
    CHECK_THROWS_WITH(shop().parse("SELECT 1::" + repeated(50'000, "Array(")), contains("nested more than 200 deep"));
    CHECK_THROWS_WITH(shop().parse("SELECT 1" + repeated(50'000, " + 1")), contains("more than 1000 operators"));
    CHECK_THROWS_WITH(shop().parse("SELECT 1 FROM logs" + repeated(50'000, ", logs")), contains("more than 200 joins"));
}

TEST_CASE("a text beyond the size limit is refused unread") {
    CHECK_THROWS_WITH(pushdown::catalog::from_text(std::string(limits::source_bytes + 1, '(')),
                      contains("longer than 64 MiB"));
}

TEST_CASE("an expression that doubles in each of 40 views stays small") {
    const auto schema = chain_of_views(40, "SELECT t.a + t.a AS a FROM @ AS t");
    const auto written = schema.parse("SELECT * FROM v40 WHERE a = 1");
    CHECK(explain(written).reads.at(0).primary_key.reaches != pushdown::answer::yes);
    CHECK(to_sql(push_down(written)).size() < 100'000);
    CHECK(to_sql(rewrite(written)).size() < 100'000);
}

TEST_CASE("what doubles in any other way is refused") {
    for (const char* select : {"SELECT a FROM @ UNION ALL SELECT a FROM @", "SELECT a FROM @ WHERE a IN @"})
        CHECK_THROWS_WITH(chain_of_views(40, select).parse("SELECT * FROM v40"), contains("more than 100000 SELECTs"));
    const auto doubling = [](const char* form) {
        return joined(40, "", [&](int i) { return fmt::format(fmt::runtime(form), i, i + 1); });
    };
    CHECK_THROWS_WITH(shop().parse("SELECT 1 AS x0" + doubling(", x{0} + x{0} AS x{1}")),
                      contains("more than 2000000 terms"));
    CHECK_THROWS_WITH(
        shop().parse("WITH x -> x AS f0" + doubling(", x -> f{0}(x) + f{0}(x) AS f{1}") + " SELECT f40(1)"),
        contains("expand more than"));
    CHECK_THROWS_WITH(shop().parse("WITH c0 AS (SELECT 1)" + doubling(", c{1} AS (SELECT 1 FROM c{0} a, c{0} b)") +
                                   " SELECT * FROM c40"),
                      contains("more than 100000 SELECTs"));
}

TEST_CASE("a long chain of views is followed, and a longer one fails only its readers") {
    const auto schema = chain_of_views(2'000, "SELECT a FROM @");
    CHECK(pushdown::verdicts::uses_primary_key(schema.parse("SELECT * FROM v250 WHERE a = 1")).is_yes());
    CHECK_THROWS_WITH(schema.parse("SELECT * FROM v2000"), contains("more than 600"));
}

TEST_CASE("a table may grow under a view that is made again each time") {
    const auto schema = pushdown::catalog::from_text(
        "CREATE TABLE t (id UInt8) ORDER BY id;" + joined(5000, "", [](int i) {
            return fmt::format("CREATE OR REPLACE VIEW v AS SELECT * FROM t; ALTER TABLE t ADD COLUMN c{} UInt8;", i);
        }));
    CHECK(schema.at("t").columns().size() == 5001);
    CHECK(schema.at("v").columns().size() == 5000);
}

TEST_CASE("a schema whose size is far beyond that of its text is refused") {
    const std::string table =
        "CREATE TABLE t (" + joined(2100, ", ", [](int i) { return fmt::format("c{} UInt8", i); }) + ") ORDER BY c0;";
    const std::string changes = joined(1000, "", [](int i) {
        return fmt::format("CREATE OR REPLACE VIEW v AS SELECT * FROM t; ALTER TABLE t MODIFY COLUMN c1 {};",
                           i % 2 == 0 ? "Date" : "UInt8");
    });
    CHECK_THROWS_WITH(pushdown::catalog::from_text(table + changes), contains("take more than 2000000 columns"));
}

}  // namespace
}  // namespace sql_tests
