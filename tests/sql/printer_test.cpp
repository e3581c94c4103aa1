#include "fuzz/exercise.hpp"
#include "harness/property.hpp"
#include "pushdown/embedded/script.hpp"
#include "pushdown/support/string_of.hpp"
#include "sql/fixtures.hpp"
#include "sql/random_query.hpp"

namespace sql_tests {
namespace {

std::string reprinted(const std::string& sql) { return printed(shop().parse(sql)); }

TEST_CASE("print, parse, print is stable") {
    harness::check_property(
        [] {
            const std::string sql =
                random_query{*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()))}.select();
            RC_LOG(sql);
            const pushdown::query written = shop().parse(sql);
            RC_PRE(is_printable(written));
            RC_ASSERT(reprinted(printed(written)) == printed(written));
        },
        500);

    for (const char* file : {"expressions", "clauses", "names"}) {
        for (const auto& one : pushdown::embedded::statements(corpus(file))) {
            const pushdown::query written = shop().parse(one.sql);
            if (is_printable(written)) CHECK(reprinted(printed(written)) == printed(written));
        }
    }
}

TEST_CASE("any bytes stay what they are, in a string and in a name") {
    harness::check_property([](const std::vector<char>& bytes) {
        const std::string content = 'x' + std::string{bytes.begin(), bytes.end()};
        const pushdown::detail::text given{content};
        const std::string sql = pushdown::detail::string_of("SELECT ", pushdown::detail::string_literal{given}, " AS ",
                                                            pushdown::detail::identifier{given});
        nlohmann::json(sql).dump();  // throws unless it is UTF-8
        const pushdown::query parsed = shop().parse(sql);
        const auto& only = columns_of(plan_of(parsed))[0];
        RC_ASSERT(std::string{only.name.view()} == content);
        RC_ASSERT(std::string{plan_of(parsed).body[only.value].name.view()} == content);
    });
}

TEST_CASE("the printer keeps brackets only where they are needed") {
    CHECK(
        reprinted("select ((a - (b - c)) - (a * b)) as x from letters where (not (a = 1)) and ((b = 1) or (c = 1))") ==
        "SELECT a - (b - c) - a * b AS x\nFROM letters\nWHERE NOT (a = 1) AND (b = 1 OR c = 1)");
}

TEST_CASE("parameters and FORMAT stay, and a query that no rule changes comes back as it was written") {
    const auto written =
        shop().parse("-- mine\nselect id from shop.current where user_id in { ids : Array(UInt32) } format JSON;\n");
    CHECK(to_sql(rewrite(written)) ==
          "select id from shop.current where user_id in { ids : Array(UInt32) } format JSON");
    CHECK_THAT(to_sql(push_down(written)),
               contains("{ids:Array(UInt32)}") && contains("FROM shop.orders FINAL") && contains("FORMAT JSON"));
}

TEST_CASE("a view is printed with the columns that it declares") {
    const auto schema = pushdown::catalog::from_text(
        "CREATE TABLE t (a UInt8) ORDER BY a; CREATE MATERIALIZED VIEW m TO t (a Int64) AS SELECT a FROM t;"
        "CREATE VIEW v (a String) AS SELECT a FROM t ORDER BY ALL; CREATE VIEW w (a Date) AS SELECT a FROM t");
    for (const char* name : {"m", "v", "w"}) {
        const auto again = pushdown::catalog::from_text(to_ddl(schema.at("t")) + ';' + to_ddl(schema.at(name)));
        CHECK(again.at(name).columns().at(0).type == schema.at(name).columns().at(0).type);
        CHECK(again.at(name).columns().at(0).type != "UInt8");
    }
}

TEST_CASE("a long expression is cut short in a message") {
    const std::string sum = joined(200, " + ", [](int) { return "a"; });
    const std::string cause = refusal([&] { shop().parse("SELECT 1 FROM letters WHERE max(a) > " + sum); }).cause();
    CHECK_THAT(cause, contains("a + ...` has an aggregate"));
}

TEST_CASE("the fuzzer's seeds and findings do no harm") {
    int count = 0;
    for (const char* file : {"tests/fuzz/seeds.sql", "tests/fuzz/findings.sql"}) {
        std::istringstream lines{harness::read_file(harness::source_path(file))};
        for (std::string line; std::getline(lines, line); ++count) {
            INFO(line);
            CHECK_NOTHROW(fuzz::exercise(replaced(line, "¶", "\n")));
        }
    }
    CHECK(count >= 17);
}

}  // namespace
}  // namespace sql_tests
