// Contracts in SQL files.

#include "pushdown/check.hpp"
#include "sql/fixtures.hpp"

namespace sql_tests {
namespace {

/// Each contract as `line:column text answer`.
names checked(const std::string& text) {
    names lines;
    for (const auto& one : check_contracts(shop(), {"q.sql", text}))
        lines.push_back(
            fmt::format("{}:{} {} {}", one.where.line, one.where.column, one.contract, to_string(one.result.value())));
    return lines;
}

TEST_CASE("each contract is judged for the query below it") {
    const std::string file =
        "SELECT 'without a contract; -- expect: nothing';\n"
        "-- expect: uses_key_prefix(2), !moves_to_prewhere\n"
        "-- Sales of a day.\n"
        "--EXPECT: uses_skip_index(by_tag)\n"
        "SELECT * FROM shop.sales WHERE user_id = 1 AND sold_on = '2026-01-21';\n"
        "/* -- expect: nothing */\n"
        "# expect: uses_primary_key on shop.users, uses_primary_key\n"
        "SELECT * FROM shop.users, logs WHERE id = 1";
    const names wanted{"2:12 uses_key_prefix(2) yes", "2:32 !moves_to_prewhere yes", "4:11 uses_skip_index(by_tag) no",
                       "7:11 uses_primary_key on shop.users yes", "7:43 uses_primary_key no"};
    CHECK(checked(file) == wanted);
    CHECK(checked("\xEF\xBB\xBF" + replaced(file, "\n", "\r\n")) == wanted);
}

TEST_CASE("contracts about views and tables name them") {
    CHECK(checked("-- expect: exposes_key(shop.daily, day), is_rename_of(shop.sales, month, day)\nSELECT 1") ==
          names{"1:12 exposes_key(shop.daily, day) yes", "1:42 is_rename_of(shop.sales, month, day) no"});
}

TEST_CASE("an unknown verdict satisfies neither a contract nor its negation") {
    CHECK(checked("-- expect: uses_primary_key, !uses_primary_key\nSELECT * FROM letters WHERE a = 1 SETTINGS "
                  "convert_query_to_cnf = 1") ==
          names{"1:12 uses_primary_key unknown", "1:30 !uses_primary_key unknown"});
}

TEST_CASE("a SET holds for the queries below it") {
    const std::string by_key = "-- expect: uses_primary_key\nSELECT * FROM shop.users WHERE id = 1;\n";
    CHECK(
        checked(by_key + "SET max_threads = 2, use_primary_key = 0;\n" + by_key + "set use_primary_key;\n" + by_key) ==
        names{"1:12 uses_primary_key yes", "4:12 uses_primary_key no", "7:12 uses_primary_key yes"});
}

TEST_CASE("prose, custom settings and statements that change no schema may stand among contracts") {
    CHECK(checked("-- Expected: three rows.\n-- We expect this to be fast, except: it's not.\n"
                  "SET SQL_tenant = 'a', param_id = 1, target_resource_queue = 'batch'; SET ROLE reader;\n"
                  "INSERT INTO logs FORMAT CSV it's\n\n"
                  "-- expect: uses_primary_key\nSELECT * FROM shop.users WHERE id = 1") ==
          names{"6:12 uses_primary_key yes"});
}

TEST_CASE("a verdict about a misspelt name holds neither way") {
    namespace verdicts = pushdown::verdicts;
    const pushdown::query by_key = shop().parse("SELECT * FROM shop.users WHERE id = 1");
    CHECK(verdicts::uses_skip_index(by_key, "nosuch").has_unknown_name());
    CHECK(verdicts::is_rename_of(shop().at("shop.daily"), "day", "nosuch").has_unknown_name());
    CHECK(verdicts::is_rename_of(shop().at("shop.daily"), "day", "day", "nosuch").is_unknown());
    CHECK(verdicts::no_wrong_rows(by_key, {}, "nosuch").is_unknown());
    CHECK(verdicts::uses_primary_key(by_key, pushdown::profile{}.set("use_primary_ky", 0)).is_unknown());
    CHECK(verdicts::no_wrong_rows(by_key, pushdown::profile{}.set("fnial", 1)).is_unknown());
    CHECK(verdicts::uses_primary_key(shop().parse("SELECT * FROM shop.users WHERE id = 1 SETTINGS fnial = 1"))
              .is_unknown());
}

TEST_CASE("a contract that would check nothing is an error") {
    const std::pair<std::string, std::string> files[] = {
        {"SELECT 1", "q.sql: error: the file has no contract"},
        {"-- expect: prunes_partition\nSELECT 1",
         "q.sql:1:12: error: no contract `prunes_partition`; did you mean `prunes_partitions`?"},
        {"-- expect:\nSELECT 1", "expected a contract's name"},
        {"-- expect: final_once,\n--   and so on\nSELECT 1",
         "q.sql:1:23: error: expected a contract's name on this line"},
        {"-- expect: uses_key_prefix\nSELECT 1", "write it as `uses_key_prefix(2)`"},
        {"-- expect: uses_key_prefix(0)\nSELECT 1", "from 1 to 64"},
        {"-- expect: final_once no_wrong_rows\nSELECT 1", "expected `,` or the end of the line"},
        {"SELECT 1;\n-- expect: final_once\n", "no query follows this contract"},
        {"SELECT 1\n-- expect: final_once\nSELECT 2", "is a `;` missing before it?"},
        {"SELECT 1; -- expect: final_once\nSELECT 2", "on a line of its own"},
        {"-- expects: final_once\nSELECT 1",
         "q.sql:1:4: error: this contract would not be checked; did you mean `-- expect:`?"},
        {"-- expected: !uses_primary_key\nSELECT 1", "would not be checked"},
        {"-- note; assert: !final_once\nSELECT 1", "would not be checked"},
        {"-- expect uses_key_prefix(2)\nSELECT 1", "would not be checked"},
        {"-- exepct: final_onse\nSELECT 1", "would not be checked"},
        {"-- expect: final_once\n--   no_wrong_rows\nSELECT 1", "q.sql:2:6: error: this contract would not be checked"},
        {"-- expect: no_wrong_rows on shop.user\nSELECT * FROM shop.users",
         "q.sql:1:29: error: no table or view `shop.user`; did you mean `shop.users`?"},
        {"-- expect: !is_rename_of(shop.daily, day, dya)\nSELECT 1",
         "no column `dya` in shop.daily or in what it reads; did you mean `day`?"},
        {"-- expect: !exposes_key(shop.daily, dya)\nSELECT 1", "q.sql:1:13: error: no column `dya`"},
        {"-- expect: !uses_skip_index(by_tga)\nSELECT * FROM shop.sales",
         "no skip index `by_tga` in shop.orders; did you mean `by_tag`?"},
        {"SET max_threads = 1,\n use_primary_ky = 0;",
         "q.sql:2:2: error: no setting `use_primary_ky`; did you mean `use_primary_key`?"},
        {"-- expect: final_once\nSELECT 1 SETTINGS fnial = 1", "q.sql:2:19: error: no setting `fnial`"},
        {"USE shop;", "q.sql:1:1: error: USE is not followed"},
        {"SELECT 1;\nALTER TABLE logs DROP INDEX i;", "q.sql:2:1: error: a change of the schema is not applied"},
        {"CREATE OR REPLACE VIEW v AS SELECT 1;", "a change of the schema is not applied"},
        {"STE final = 1;", "expected a query, found `STE`; did you mean"},
        {"\n-- expect: final_once\nSELECT nothing FROM letters", "q.sql:3:8: error: no column `nothing`"}};
    for (const auto& [text, message] : files) CHECK_THROWS_WITH(checked(text), contains(message));
}

}  // namespace
}  // namespace sql_tests
