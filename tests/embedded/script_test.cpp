#include "pushdown/embedded/script.hpp"

#include <vector>

#include "harness/catch.hpp"

namespace {

using pushdown::embedded::script_statement;
using pushdown::embedded::statements;

TEST_CASE("a script splits into statements and named cases, however it was saved") {
    const std::vector<script_statement> expected{
        {"", "CREATE TABLE t\n  (s String)"}, {"first", "SELECT ';'"}, {"", "SELECT 2"}};
    CHECK(
        statements("-- a table;\nCREATE TABLE t\n  (s String);\n\n-- case: first\n  -- why\nSELECT ';'; \nSELECT 2") ==
        expected);
    CHECK(
        statements(
            "\xEF\xBB\xBF-- t\r\nCREATE TABLE t\r\n  (s String);\r\n-- case: first\r\nSELECT ';';\r\nSELECT 2;\r\n") ==
        expected);
    CHECK(statements(";\n-- nothing\n").empty());
}

TEST_CASE("only a semicolon between tokens ends a statement") {
    CHECK(statements("SELECT 'a;\n-- b'; SELECT 1\n  -- why;\n, 2; -- done\nINSERT INTO t FORMAT CSV it's;1\n;") ==
          std::vector<script_statement>{
              {"", "SELECT 'a;\n-- b'"}, {"", "SELECT 1\n, 2"}, {"", "INSERT INTO t FORMAT CSV it's;1\n"}});
    CHECK_THROWS_WITH(statements("SELECT 1;\nSELECT 'a;"), harness::contains("2:8: error: this quote is never closed"));
}

}  // namespace
