// Schemas as people save them: encodings, spellings, directories of migrations.

#include <filesystem>

#include "sql/fixtures.hpp"

namespace sql_tests {
namespace {

using pushdown::catalog;

std::string table_called(const std::string& name) {
    return "CREATE TABLE " + name + " (a UInt8) ENGINE = MergeTree ORDER BY a;\n";
}

TEST_CASE("the way a file is saved or spelled changes nothing") {
    const std::string clean =
        "CREATE TABLE db.t\n(\n    day Date,\n    url String\n)\nENGINE = MergeTree\nORDER BY day;\n"
        "CREATE VIEW db.v AS\nSELECT day AS d, url\nFROM db.t;\n";
    const std::string wanted = to_json(catalog::from_text(clean));
    REQUIRE_THAT(wanted, contains("\"db.v\""));
    const std::string variants[] = {
        replaced(clean, "\n", "\r\n"),
        replaced(clean, "\n", " -- é; 'ü\r"),
        "\xEF\xBB\xBF" + clean,
        replaced(clean, "CREATE",
                 "\xEF\xBB\xBF"
                 "CREATE"),  // files joined by `cat`
        replaced(clean, "    ", "\t"),
        replaced(clean, " ", "\xC2\xA0"),
        replaced(clean, "\n", " # 日本語;\n"),
        replaced(clean, "\n", " // it's\n"),
        replaced(clean, " ", "/* a; /* nested */ ' */"),
        replaced(clean, "\n", " -- caf\xE9\n"),  // Latin-1
        replaced(replaced(replaced(clean, "CREATE", "create"), "ORDER BY", "Order By"), "SELECT", "sElEcT"),
        replaced(replaced(clean, "day", "`day`"), "db.", "\"db\"."),
        replaced(clean, "String", "String,"),
        replaced(clean, ";", ";;"),
        replaced(clean, ";", ""),
        clean.substr(0, clean.size() - 2),
        clean + "-- the end"};
    for (const std::string& variant : variants) {
        INFO(variant);
        CHECK(to_json(catalog::from_text(variant)) == wanted);
    }
}

TEST_CASE("what is not SQL text is named as such") {
    const auto cause = [](const std::string& text) { return refusal([&] { catalog::from_text(text); }).cause(); };
    CHECK_THAT(cause(std::string{"\xFF\xFE"
                                 "C\0R\0",
                                 6}),
               contains("UTF-16"));
    CHECK_THAT(cause(std::string{"C\0R\0E\0", 6}), contains("UTF-16"));
    CHECK_THAT(cause("CREATE TABLE t\\n(\\n a UInt8\\n)"), contains("TSVRaw"));
    CHECK(catalog::from_text("").relations().empty());
}

TEST_CASE("migrations apply in the order of their numbers, without their rollbacks") {
    const harness::scratch_folder folder;
    const auto adding = [](const std::string& column) { return "ALTER TABLE t ADD COLUMN " + column + " UInt8"; };
    for (const char* name : {"11_eleven", ".git"}) std::filesystem::create_directory(folder.path() / name);
    folder.write("1_create.up.sql", table_called("t"));
    folder.write("1.1_patch.sql", adding("b"));
    folder.write("002_two.SQL", adding("c"));
    folder.write("10_ten.sql", "-- +goose Up\n" + adding("d") + ";\n-- +goose Down\nDROP TABLE t; it's anything");
    folder.write("11_eleven/up.sql", adding("e"));
    folder.write("20260101000000000000001_late.sql",
                 "-- migrate:up\r\n" + adding("f") + "\r\n-- migrate:down\r\nDROP TABLE t;");
    for (const char* name :
         {"1_create.down.sql", "11_eleven/down.sql", "U2__undo.sql", "README.md", ".git/x.sql", "._1_create.up.sql"})
        folder.write(name, "DROP TABLE t;");
    CHECK(column_names(catalog::from_files({folder.path()}).at("t")) == names{"a", "b", "c", "d", "e", "f"});
}

TEST_CASE("a rollback ends where the next migration starts") {
    const auto schema = catalog::from_text("-- +goose up\n" + table_called("a") +
                                           "-- +goose down\nDROP TABLE a;\n-- +goose Up\n" + table_called("b"));
    CHECK(relation_names(schema) == names{"default.a", "default.b"});
}

TEST_CASE("a place that cannot be read is named") {
    const harness::scratch_folder folder;
    CHECK_THROWS_WITH(catalog::from_files({folder.path()}), contains("has no .sql file"));
    CHECK_THROWS_WITH(catalog::from_files({folder.path() / "gone.sql"}), contains("gone.sql: error: cannot read it"));
    folder.write("1.sql", table_called("t"));
    folder.write("2.sql", "\nALTER TABLE t DROP COLUMN b");
    CHECK_THROWS_WITH(catalog::from_files({folder.path()}), contains("2.sql:2:27: error: no column `b` in t"));
}

TEST_CASE("a view or a copy may come before its source") {
    const auto schema = catalog::from_text(
        "CREATE VIEW w AS SELECT * FROM v; CREATE VIEW v AS SELECT a AS k FROM copy;"
        "CREATE TABLE copy AS t;" +
        table_called("t"));
    CHECK(schema.at("copy").primary_key() == names{"a"});
    CHECK(pushdown::verdicts::uses_primary_key(schema.parse("SELECT * FROM w WHERE k = 1")).is_yes());
}

TEST_CASE("a view keeps the columns that it was created with") {
    const auto schema =
        catalog::from_text(table_called("t") + "CREATE VIEW v AS SELECT * FROM t; ALTER TABLE t ADD COLUMN b UInt8");
    CHECK(column_names(schema.at("v")) == names{"a"});

    const auto elsewhere = catalog::from_text(
        "USE d;" + table_called("t") + "CREATE VIEW e.v AS SELECT * FROM t; USE e; ALTER TABLE d.t ADD COLUMN b UInt8");
    CHECK(column_names(elsewhere.at("e.v")) == names{"a"});
}

TEST_CASE("a Merge table reads the tables that its pattern matches") {
    const std::string tables = table_called("log") + table_called("logs") + table_called("blog");
    const std::pair<std::string, std::size_t> patterns[] = {{"^logs", 1},    {"^logs?$", 2}, {"^logs*", 2},
                                                            {"^logs|^b", 2}, {"log$", 2},    {"^b?log", 3}};
    for (const auto& [pattern, count] : patterns) {
        const auto schema =
            catalog::from_text(fmt::format("{}CREATE TABLE m AS log ENGINE = Merge(default, '{}')", tables, pattern));
        CHECK(explain(schema.parse("SELECT * FROM m")).reads.size() == count);
    }
}

TEST_CASE("a view over a table that lost a column, and a Buffer, still lead to the table") {
    CHECK(pushdown::verdicts::uses_primary_key(shop().parse("SELECT a FROM narrowed_v WHERE a = 1")).is_yes());
    CHECK_FALSE(pushdown::verdicts::uses_primary_key(shop().parse("SELECT a FROM narrowed_v WHERE b = 1")).is_yes());
    CHECK(
        pushdown::verdicts::uses_primary_key(shop().parse("SELECT id FROM shop.buffered WHERE user_id = 1")).is_yes());
}

TEST_CASE("a view that cannot be resolved fails only the queries that use it") {
    const auto schema = catalog::from_text(table_called("t") +
                                           "CREATE VIEW v AS SELECT * FROM absent;\nCREATE VIEW w AS SELECT * FROM v");
    REQUIRE(schema.at("v").problem());
    CHECK_THAT(schema.at("v").problem()->what(),
               contains("<schema>:2:32: error: v cannot be resolved: no table or view `absent`"));
    CHECK_NOTHROW(schema.parse("SELECT * FROM t"));
    CHECK_THROWS_WITH(schema.parse("SELECT * FROM w"), contains("`w` cannot be used: no table or view `absent`"));
}

TEST_CASE("statements that change no schema are skipped") {
    const auto schema = catalog::from_text(table_called("t") +
                                           "INSERT INTO t VALUES (1); SELECT 'DROP TABLE t;'; SYSTEM STOP MERGES;"
                                           "GRANT CREATE TABLE ON *.* TO u; CREATE USER u; SET SQL_a = 1; ALTER ROLE r "
                                           "SETTINGS a = 1; SHOW CREATE TABLE t;" +
                                           table_called("u"));
    CHECK(relation_names(schema) == names{"default.t", "default.u"});
}

TEST_CASE("a skipped statement without its semicolon does not swallow the next") {
    for (const char* skipped : {"INSERT INTO t VALUES (1)", "ALTER TABLE t MODIFY SETTING index_granularity = 1",
                                "GRANT DROP TABLE ON t TO u"}) {
        const std::string start = table_called("t") + skipped + '\n';
        CHECK(relation_names(catalog::from_text(start + table_called("u"))) == names{"default.t", "default.u"});
        for (const char* change : {"ALTER TABLE t ADD COLUMN b UInt8", "DROP TABLE t", "DROP VIEW v",
                                   "RENAME TABLE t TO u", "EXCHANGE TABLES t AND u"})
            CHECK_THROWS_WITH(catalog::from_text(start + change), contains("<schema>:3:1: error: expected `;`"));
    }
    CHECK_NOTHROW(catalog::from_text("GRANT ALTER TABLE, DROP TABLE ON *.* TO u"));
}

TEST_CASE("names without a database belong to the one that is given") {
    const catalog schema{
        {{"a.sql", table_called("t") + "USE other;" + table_called("t")}, {"b.sql", table_called("u")}}, "mine"};
    CHECK(relation_names(schema) == names{"mine.t", "other.t", "mine.u"});
    CHECK_NOTHROW(schema.parse("SELECT * FROM u"));
}

}  // namespace
}  // namespace sql_tests
