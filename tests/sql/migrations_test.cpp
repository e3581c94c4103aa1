// Directories of migrations apply as their tools apply them.

#include <filesystem>

#include "sql/fixtures.hpp"

namespace sql_tests {
namespace {

/// A directory with these files, each holding the same text.
struct migrations {
    explicit migrations(const names& files, const std::string& text = "") {
        for (const std::string& name : files) add(name, text);
    }

    void add(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories((folder.path() / name).parent_path());
        folder.write(name, text);
    }

    names order() const {
        names all;
        for (const auto& file : pushdown::schema_files(folder.path()))
            all.push_back(file.lexically_relative(folder.path()));
        return all;
    }

    /// The names of the files that there is a note on.
    names noted() const {
        names all;
        for (const pushdown::error& note : pushdown::catalog::from_files({folder.path()}).notes())
            all.push_back(std::filesystem::path{note.where().file}.filename());
        return all;
    }

    harness::scratch_folder folder;
};

TEST_CASE("Flyway runs versions in one order, then repeatables, between its callbacks") {
    const migrations given{{"R__b.sql", "views/R__a.sql", "V1__a.sql", "z/V1_1__b.sql", "a/V10__d.sql", "V2.0__c.sql",
                            "U2__c.sql", "beforeClean.sql", "afterMigrateError.sql", "afterMigrate__grants.sql",
                            "beforeMigrate.sql", "V3_typo.sql", "V4__code.java"}};
    CHECK(given.order() == names{"beforeMigrate.sql", "V1__a.sql", "z/V1_1__b.sql", "V2.0__c.sql", "a/V10__d.sql",
                                 "views/R__a.sql", "R__b.sql", "afterMigrate__grants.sql"});
    CHECK(given.noted() == names{"V3_typo.sql", "V4__code.java"});
}

TEST_CASE("Flyway's latest baseline stands for the versions up to its own") {
    CHECK(migrations{{"V1__a.sql", "B2__old.sql", "V5__b.sql", "B5__all.sql", "V6__c.sql"}}.order() ==
          names{"B5__all.sql", "V6__c.sql"});
}

TEST_CASE("two Flyway migrations have one version only in separate folders") {
    CHECK(migrations{{"a/V1__a.sql", "a/R__a.sql", "b/V1__b.sql"}}.order() ==
          names{"a/V1__a.sql", "a/R__a.sql", "b/V1__b.sql"});
    CHECK_THROWS_WITH(migrations({"V1__a.sql", "V1.0__b.sql"}).order(),
                      contains("another migration has the version 1"));
}

TEST_CASE("goose, dbmate and golang-migrate take only the numbered files of one folder") {
    const names files{"2_b.sql", "10_c.sql", "3_code.go", "3_code_test.go", "seed.sql", "old/1_a.sql"};
    const migrations of_goose{files, "-- +goose Up\n"};
    CHECK(of_goose.order() == names{"2_b.sql", "10_c.sql"});
    CHECK(of_goose.noted() == names{"3_code.go", "old", "seed.sql"});
    CHECK(migrations{files, "-- migrate:up\n"}.order() == names{"10_c.sql", "2_b.sql"});
    CHECK(
        migrations{{"1_a.up.clickhouse", "1_a.down.clickhouse", "2_b.up.sql", "seed.sql", "old/3_c.up.sql"}}.order() ==
        names{"1_a.up.clickhouse", "2_b.up.sql"});
    CHECK(migrations{files}.order() == names{"2_b.sql", "10_c.sql", "old/1_a.sql", "seed.sql"});
}

TEST_CASE("dbmate's dump is no migration") {
    const migrations given{{"migrations/1_a.sql"}, "-- migrate:up\n"};
    given.add("schema.sql", "");
    CHECK(given.order() == names{"migrations/1_a.sql"});
}

TEST_CASE("a file that ends in `down` is a rollback only beside its migration") {
    const migrations given{{"1_a.sql", "1_a.rollback.sql", "2_b_up.sql", "2_b_down.sql", "3_c.sql", "3_down.sql",
                            "4_scale_down.sql", "rollback/1_a.sql"}};
    CHECK(given.order() == names{"1_a.sql", "2_b_up.sql", "3_c.sql", "4_scale_down.sql"});
    CHECK(given.noted() == names{"4_scale_down.sql"});
    CHECK(pushdown::schema_files(given.folder.path() / "2_b_down.sql").empty());
}

TEST_CASE("a file that may not be meant as it is taken gets a note") {
    const migrations same_number{{"2_add.sql", "2_scale_down.sql"}};
    CHECK(same_number.order() == names{"2_add.sql", "2_scale_down.sql"});
    CHECK(same_number.noted() == names{"2_scale_down.sql"});
    CHECK(migrations{{"1_a.up.sql", "3_fix.sql"}}.noted() == names{"3_fix.sql"});
}

TEST_CASE("what follows the rollback mark of tern or MyBatis is not applied") {
    const std::string mark = GENERATE("---- create above / drop below ----", "-- //@UNDO");
    const auto schema =
        pushdown::catalog::from_text("CREATE TABLE a (x UInt8) ORDER BY x;\n" + mark + "\nDROP TABLE a;");
    CHECK(relation_names(schema) == names{"default.a"});
}

TEST_CASE("a linked folder is read, once") {
    const migrations elsewhere{{"2_b.sql"}};
    const migrations given{{"1_a.sql"}};
    std::filesystem::create_directory_symlink(elsewhere.folder.path(), given.folder.path() / "linked");
    std::filesystem::create_directory_symlink(given.folder.path(), elsewhere.folder.path() / "back");
    CHECK(given.order() == names{"1_a.sql", "linked/2_b.sql"});
    std::filesystem::create_directory_symlink("gone", given.folder.path() / "broken");
    CHECK_THROWS_WITH(given.order(), contains("broken: error: this link leads nowhere"));
}

TEST_CASE("a tool's mark ends a statement") {
    for (const std::string mark :
         {"-- +goose StatementEnd\n-- +goose StatementBegin", "--changeset ann:2 runOnChange:true", "--bun:split",
          "-- +migrate StatementEnd", "-- migrate:down\nDROP TABLE a\n-- migrate:up", "--ignoreLines:1\nDROP TABLE a;",
          "--ignoreLines:start\nDROP TABLE a;\n--ignoreLines:end"}) {
        const std::string script =
            "--liquibase formatted sql\nCREATE TABLE a (x UInt8) ORDER BY x SETTINGS index_granularity = 8\n" + mark +
            "\nRENAME TABLE a TO b";
        INFO(script);
        CHECK(relation_names(pushdown::catalog::from_text(script)) == names{"default.b"});
        CHECK(relation_names(pushdown::catalog::from_text(replaced(script, "\n", "\r\n"))) == names{"default.b"});
    }
    CHECK_THROWS_WITH(pushdown::catalog::from_text("SELECT 1;\n-- +goose Dwon\n"),
                      contains("<schema>:2:11: error: no annotation `Dwon`; did you mean `Down`?"));
}

TEST_CASE("the rows of an INSERT end where a statement starts") {
    for (const std::string rows : {"CSV 1,it's\n;", "CSV\n1,it's;\n", "CSV\n1,it's\n\n", "TSV it's; ",
                                   "JSONEachRow {\"s\": \"it's; \\\"\"}\n\n{}; -- done\n"}) {
        const std::string insert = "INSERT INTO a FORMAT " + rows;
        INFO(insert);
        const auto script = fmt::format("CREATE TABLE a (x UInt8) ORDER BY x;{0}RENAME TABLE a TO b;{0}", insert);
        CHECK(relation_names(pushdown::catalog::from_text(script)) == names{"default.b"});
    }
}

}  // namespace
}  // namespace sql_tests
