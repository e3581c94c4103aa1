#include "sql/fixtures.hpp"

namespace sql_tests {
namespace {

/// Bad SQL with a `‸` where the error must point, and what it must say.
struct mistake {
    std::string marked;
    std::string cause;
};

void check_mistake(const mistake& made, const auto& read) {
    constexpr std::string_view mark = "‸";
    INFO(made.marked);
    const std::string sql = replaced(made.marked, mark, "");
    const pushdown::error refused = refusal([&] { read(sql); });
    CHECK(refused.cause() == made.cause);
    CHECK(refused.where().line == 1);
    CHECK(refused.where().column == static_cast<int>(made.marked.find(mark)) + 1);
}

TEST_CASE("a bad query is told where and why") {
    const mistake mistakes[] = {
        {"‸SELEC 1", "expected `SELECT`, found `SELEC`"},
        {"SELECT ‸FROM letters", "expected an expression, found `FROM`"},
        {"SELECT a FROM letters WHERE‸", "expected an expression, but the text ends"},
        {"SELECT (a + 1 ‸FROM letters", "expected `)`, found `FROM`"},
        {"SELECT ‸'a FROM letters", "this quote is never closed"},
        {"SELECT 1 ‸/* /* */", "this comment is never closed"},
        {"SELECT 1; ‸SELECT 2", "expected the end of the query, found `SELECT`"},
        {"SELECT * FROM letters JOIN logs ‸WHERE 1", "expected ON or USING, found `WHERE`"},
        {"SELECT now() - INTERVAL 1 ‸FORTNIGHT", "expected a unit of time, such as DAY, found `FORTNIGHT`"},
        {"SELECT {day‸}", "expected `:`, found `}`"},
        {"SELECT ‸usr_id FROM shop.sales", "no column `usr_id` in shop.sales; did you mean `user_id`?"},
        {"SELECT ‸Sold_On FROM shop.sales", "no column `Sold_On` in shop.sales; did you mean `sold_on`?"},
        {"SELECT ‸zzzzzz FROM shop.sales", "no column `zzzzzz` in shop.sales"},
        {"SELECT * FROM ‸shop.sails", "no table or view `shop.sails`; did you mean `shop.sales`?"},
        {"SELECT * FROM ‸sales", "no table or view `sales`; did you mean `shop.sales`?"},
        {"SELECT * FROM ‸shop.users FINAL", "shop.users is a MergeTree, which has no FINAL"},
        {"SELECT * FROM ‸(SELECT 1) FINAL", "FINAL cannot stand on a subquery; put it on the table inside"},
        {"SELECT * FROM letters_v PREWHERE ‸a = 1", "PREWHERE needs a table, not a view or a subquery; write WHERE"},
        {"SELECT a FROM letters WHERE ‸count() > 1", "`count() > 1` has an aggregate, so it belongs in HAVING"},
        {"SELECT * FROM shop.users WHERE ‸name = 1", "`name = 1` compares String with UInt8; convert one side"},
        {"SELECT 1 UNION ALL ‸SELECT 1, 2", "this SELECT has 2 columns, and the first of its UNION ALL has 1"},
        {"SELECT ‸array(a) OVER () FROM letters",
         "`array` is neither an aggregate nor a window function, so it takes no OVER"},
        {"‸SELECT * EXCEPT (a, b, c) FROM letters", "this SELECT is left without columns"},
        {"SELECT ‸with_tax(1)", "`with_tax` takes 2 arguments"}};
    for (const mistake& made : mistakes) check_mistake(made, [](const std::string& sql) { shop().parse(sql); });
}

TEST_CASE("a bad schema is told where and why") {
    const std::string table = "CREATE TABLE hits (day Date) ORDER BY day; ";
    const mistake mistakes[] = {
        {"‸CRATE TABLE t", "expected a statement, such as CREATE TABLE, found `CRATE`; did you mean `CREATE`?"},
        {"CREATE ‸TABEL t", "expected what to create, such as TABLE or VIEW, found `TABEL`; did you mean `TABLE`?"},
        {table + "ALTER ‸TABEL hits DROP INDEX i",
         "expected what to alter, such as TABLE, found `TABEL`; did you mean `TABLE`?"},
        {table + "ALTER TABLE hits ‸DORP INDEX i",
         "expected what to alter, such as ADD COLUMN, found `DORP`; did you mean `DROP`?"},
        {table + "ALTER TABLE hits MODIFY ‸COLUM day Date32",
         "expected COLUMN, INDEX or another part of a table, found `COLUM`; did you mean `COLUMN`?"},
        {table + "ALTER TABLE hits DROP PARTITION 1, ‸AD COLUMN a Date",
         "expected what to alter, such as ADD COLUMN, found `AD`; did you mean `ADD`?"},
        {table + "ALTER TABLE hits ADD INDEX by_day day TYPE minmax, DROP INDEX ‸by_dya",
         "hits has no `by_dya`; did you mean `by_day`?"},
        {table + "ALTER TABLE hits COMMENT COLUMN ‸dya ''", "no column `dya` in hits; did you mean `day`?"},
        {table + "DROP ‸TABEL hits",
         "expected what to drop, such as TABLE or VIEW, found `TABEL`; did you mean `TABLE`?"},
        {table + "DROP TABLE hits ‸hats", "expected `;`, found `hats`"},
        {table + "DETACH TABLE hits ‸PERMANENTY", "expected `;`, found `PERMANENTY`"},
        {table + "ATTACH TABLE ‸hots", "no table or view `hots`; did you mean `hits`?"},
        {"TRUNCATE ‸DATABSE d", "expected TABLE or DATABASE, found `DATABSE`; did you mean `DATABASE`?"},
        {"‸RESTORE TABLE t FROM File('b')",
         "what RESTORE brings back is not known; give its CREATE statements in its place"},
        {"SET ‸flaten_nested = 0", "no setting `flaten_nested`; did you mean `flatten_nested`?"},
        {"SET ‸zzzzzz = 0", "no setting `zzzzzz`; a custom one starts with `SQL_` or `custom_`"},
        {"CREATE VIEW v AS SELECT 1 SETTINGS ‸fnial = 1", "no setting `fnial`; did you mean `final`?"},
        {"CREATE TABLE t (a Date) ORDER BY a SETTINGS ‸index_granularty = 1",
         "no setting `index_granularty`; did you mean `index_granularity`?"},
        {"CREATE TABLE t (a Date) TTL a + 1 ‸ODER BY a", "expected `;`, found `ODER`"},
        {"CREATE TABLE t (a Date) ENGINE = ‸ReplacingMergTree",
         "no engine `ReplacingMergTree`; did you mean `ReplacingMergeTree`?"},
        {"CREATE TABLE t (a ‸Strng)", "no type `Strng`; did you mean `String`?"},
        {"CREATE TABLE t (a Date, INDEX i a TYPE ‸blom_filter)",
         "no type of index `blom_filter`; did you mean `bloom_filter`?"},
        {"CREATE FUNCTION fee AS x -> x; CREATE FUNCTION ‸fee AS x -> 1", "the function `fee` exists already"},
        {"CREATE FUNCTION fee AS x -> x; DROP FUNCTION ‸fe", "no function `fe`; did you mean `fee`?"},
        {"CREATE TABLE t (a UInt8 ‸b UInt8)", "expected `,` or `)` after the column `a`, found `b`"},
        {"CREATE TABLE t (‸a, b UInt8)", "the column `a` needs a type"},
        {"‸CREATE TABLE t (a UInt8, a Date) ORDER BY a", "t cannot be resolved: the column `a` is declared twice"},
        {"CREATE TABLE t (day Date) ORDER BY ‸dya", "t cannot be resolved: no column `dya`; did you mean `day`?"},
        {table + "‸CREATE VIEW hits AS SELECT 1", "`hits` exists already"},
        {table + "ALTER TABLE ‸hit DROP COLUMN day", "no table or view `hit`; did you mean `hits`?"},
        {table + "ALTER TABLE hits ADD ‸COLUM a UInt8",
         "expected COLUMN, INDEX or another part of a table, found `COLUM`; did you mean `COLUMN`?"},
        {table + "ALTER TABLE hits ADD COLUMN a UInt8 AFTER ‸days", "no column `days` in hits; did you mean `day`?"},
        {table + "CREATE TABLE copy AS ‸hots", "no table or view `hots`; did you mean `hits`?"},
        {"CREATE VIEW a AS SELECT * FROM ‸a", "the views form a circle: a reads a"},
        {"CREATE VIEW a AS SELECT * FROM b; CREATE VIEW b AS SELECT * FROM c; CREATE VIEW c AS SELECT 1 WHERE 1 IN "
         "(SELECT * FROM ‸a)",
         "the views form a circle: c reads a, which reads b, which reads c"}};
    for (const mistake& made : mistakes)
        check_mistake(made, [](const std::string& sql) { pushdown::catalog::from_text(sql); });
}

TEST_CASE("a diagnostic counts characters, whatever ends the lines, and shows the place") {
    for (const std::string line_end : {"\n", "\r\n", "\r"})
        CHECK_THROWS_WITH(shop().parse(replaced("\xEF\xBB\xBFSELECT 1,\n\t'ёж', levl\nFROM logs", "\n", line_end)),
                          "<query>:2:8: error: no column `levl` in logs; did you mean `level`?\n"
                          "     'ёж', levl\n"
                          "           ^");
}

TEST_CASE("of a long line, only the part around the place is shown") {
    const std::string padding(5000, ' ');
    const pushdown::location where = refusal([&] { shop().parse("SELECT" + padding + "nothing" + padding); }).where();
    CHECK(where.column == 5007);
    CHECK_THAT(where.excerpt, contains("nothing"));
    CHECK(where.excerpt.size() < 400);
}

TEST_CASE("an unknown function is opaque, and no error") {
    const auto found =
        pushdown::verdicts::uses_primary_key(shop().parse("SELECT * FROM letters WHERE frobnicate(a) = 1"));
    CHECK_FALSE(found.is_yes());
}

}  // namespace
}  // namespace sql_tests
