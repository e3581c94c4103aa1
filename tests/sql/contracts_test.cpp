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
                  "enable_analyzer = 0") == names{"1:12 uses_primary_key unknown", "1:30 !uses_primary_key unknown"});
}

TEST_CASE("a SET holds for the queries below it") {
    const std::string by_key = "-- expect: uses_primary_key\nSELECT * FROM shop.users WHERE id = 1;\n";
    CHECK(
        checked(by_key + "SET max_threads = 2, use_primary_key = 0;\n" + by_key + "set use_primary_key;\n" + by_key) ==
        names{"1:12 uses_primary_key yes", "4:12 uses_primary_key no", "7:12 uses_primary_key yes"});
}

TEST_CASE("a contract that would check nothing is an error") {
    const std::pair<std::string, std::string> files[] = {
        {"SELECT 1", "q.sql: error: the file has no contract"},
        {"-- expect: prunes_partition\nSELECT 1",
         "q.sql:1:12: error: no contract `prunes_partition`; did you mean `prunes_partitions`?"},
        {"-- expect:\nSELECT 1", "expected a contract's name"},
        {"-- expect: final_once,\n--   no_wrong_rows\nSELECT 1",
         "q.sql:1:23: error: expected a contract's name on this line"},
        {"-- expect: uses_key_prefix\nSELECT 1", "write it as `uses_key_prefix(2)`"},
        {"-- expect: uses_key_prefix(0)\nSELECT 1", "from 1 to 64"},
        {"-- expect: final_once no_wrong_rows\nSELECT 1", "expected `,` or the end of the line"},
        {"SELECT 1;\n-- expect: final_once\n", "no query follows this contract"},
        {"SELECT 1\n-- expect: final_once\nSELECT 2", "is a `;` missing before it?"},
        {"SELECT 1; -- expect: final_once\nSELECT 2", "on a line of its own"},
        {"\n-- expect: final_once\nSELECT nothing FROM letters", "q.sql:3:8: error: no column `nothing`"}};
    for (const auto& [text, message] : files) CHECK_THROWS_WITH(checked(text), contains(message));
}

}  // namespace
}  // namespace sql_tests
