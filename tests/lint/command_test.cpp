#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "harness/cli.hpp"
#include "lint/fixtures.hpp"

namespace {

using harness::contains;
using harness::run_cli;

/// A folder that is the working directory for as long as it lives.
class checkout : public harness::scratch_folder {
public:
    checkout() {
        std::filesystem::current_path(path());
        add("migrations/1_shop.sql", linting::shop);
        add("queries/by_name.sql", "SELECT cents\nFROM sales WHERE name = ?;\n");
    }
    checkout(const checkout&) = delete;
    checkout& operator=(const checkout&) = delete;
    ~checkout() { std::filesystem::current_path(before_); }

    void add(const std::string& name, std::string_view text) const {
        create_directories((path() / name).parent_path());
        write(name, text);
    }

private:
    std::filesystem::path before_ = std::filesystem::current_path();
};

nlohmann::json json_of(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--format", "json"});
    return nlohmann::json::parse(run_cli(arguments).out);
}

}  // namespace

TEST_CASE("lint reads a folder as it sits, and names what it passes over") {
    const checkout repo;
    repo.add("migrations/2_drop.down.sql", "DROP TABLE sales;");
    repo.add("migrations/orig/1_shop.sql", "DROP TABLE sales;");
    repo.add("migrations/3_more.rb", "create_table :more");
    repo.add("tinybird/hits.datasource", "ENGINE MergeTree");
    repo.add("notes.txt", "");
    const auto outcome = run_cli({"lint"});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.out, contains("queries/by_name.sql:2:18: reads-more [no-index]: "));
    CHECK_THAT(outcome.out, contains("    FROM sales WHERE name = ?;\n                     ^~~~~~~~\n  fix: "));
    CHECK_THAT(outcome.out, contains("1 finding in 0 views and 1 query"));
    for (const char* const name : {"2_drop.down.sql", "migrations/orig", "3_more.rb", "hits.datasource", "notes.txt"})
        CHECK_THAT(outcome.err, contains(name));
    CHECK(run_cli({"lint", "--schema", "migrations", "-"}, "SELECT 1 FROM sales WHERE day = :day").status == 0);
}

TEST_CASE("a run that has nothing to lint, or bad options, fails") {
    const checkout repo;
    for (const auto& [arguments, message] : std::vector<std::pair<std::vector<std::string>, std::string>>{
             {{"lint", "queries"}, "no table or view"},
             {{"lint", "--schema", "migrations"}, "no view or query"},
             {{"lint", "nosuch"}, "cannot read"},
             {{"lint", "--dbt", "."}, "dbt compile"},
             {{"lint", "--baseline", "nosuch"}, "cannot read"},
             {{"lint", "--ignore", "no-idex"}, "`no-index`?"},
             {{"lint", "--write-baseline", "nosuch/b.json"}, "cannot write"},
             {{"lint", "--explain", "x"}, "no finding has"}}) {
        const auto outcome = run_cli(arguments);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, contains(message));
    }
}

TEST_CASE("a run that can know nothing says so") {
    const checkout repo;
    CHECK_THAT(run_cli({"lint", "--server-version", "99.1", "--format", "sarif"}).err,
               contains("nothing is known of indexes"));
}

TEST_CASE("each format has the finding and its place") {
    const checkout repo;
    std::filesystem::rename("queries/by_name.sql", "queries/a, 5%.sql");
    const auto found = json_of({"lint"})["findings"].at(0);
    CHECK((found["code"] == "no-index" && found["severity"] == "reads-more" && found["file"] == "queries/a, 5%.sql" &&
           found["line"] == 2 && found["column"] == 18));
    const auto result = nlohmann::json::parse(run_cli({"lint", "--format", "sarif"}).out)["runs"][0]["results"].at(0);
    CHECK(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "queries/a%2C%205%25.sql");
    CHECK_THAT(run_cli({"lint", "--format", "github"}).out,
               contains("::warning file=queries/a%2C 5%25.sql,line=2,col=18,endColumn=26,title=no-index::"));
    CHECK_THAT(run_cli({"lint", "--explain", "no-index"}).out, contains("WHERE shop = 12"));
}

TEST_CASE("a baseline survives moved lines, and accepts no more than it has") {
    const checkout repo;
    SECTION("as it is written now") { CHECK(run_cli({"lint", "--write-baseline", "baseline.json"}).status == 0); }
    SECTION("of version 1") { copy_file(harness::source_path("tests/lint/data/baseline-1.json"), "baseline.json"); }
    repo.add("queries/by_name.sql", "-- moved\n\nSELECT cents\n    FROM sales  WHERE name = ?;\n");
    CHECK(run_cli({"lint", "--baseline", "baseline.json"}).status == 0);
    CHECK(run_cli({"lint", "--baseline", (repo.path() / "baseline.json").string(), repo.path().string()}).status == 0);
    repo.add("queries/by_name.sql", "SELECT 1\nFROM sales WHERE name = ?;\nSELECT 2\nFROM sales WHERE name = ?;\n");
    CHECK(json_of({"lint", "--baseline", "baseline.json"})["findings"].size() == 1);
    repo.add("baseline.json", R"({"version": 2})");
    CHECK_THAT(run_cli({"lint", "--baseline", "baseline.json"}).err, contains("has the version 2"));
}

TEST_CASE("a baseline replaces no other file") {
    const checkout repo;
    repo.add("package.json", R"({"version": "1.0"})");
    for (const char* const other : {"queries/by_name.sql", "package.json"}) {
        const auto size = std::filesystem::file_size(other);
        CHECK(run_cli({"lint", "--write-baseline", other}).status == 2);
        CHECK(std::filesystem::file_size(other) == size);
    }
    for (const char* const earlier : {"", R"({"version": 2, "findings": []})"}) {
        repo.add("baseline.json", earlier);
        CHECK(run_cli({"lint", "--write-baseline", "baseline.json"}).status == 0);
    }
}

TEST_CASE("a pattern excludes whole names") {
    const checkout repo;
    for (const char* const pattern : {"**/by_name.sql", "queries/**/by_name.sql", "**/queries", "/queries"})
        CHECK_THAT(run_cli({"lint", "--exclude", pattern}).err, contains("no view or query"));
    for (const char* const pattern : {"**/name.sql", "queries/**/name.sql", "**/ries", "/by_name.sql"})
        CHECK(run_cli({"lint", "--exclude", pattern}).status == 1);
}

TEST_CASE("a pushdown.toml that names only the schema leaves no query out") {
    const checkout repo;
    repo.add("pushdown.toml", "schema = 'migrations'");
    CHECK(json_of({"lint"})["findings"].size() == 1);
    CHECK_THAT(run_cli({"diff", "--before", "migrations", "--after", "migrations"}).out, contains("and 1 query"));
    std::filesystem::current_path("migrations");
    CHECK(json_of({"lint"})["findings"].size() == 1);
}

TEST_CASE("mutations and temporary tables do not make a script part of the schema") {
    const checkout repo;
    const auto report_on = [&](const std::string& statement) {
        repo.add("jobs/a.sql", statement + ";\nSELECT 1 FROM sales WHERE name = ?;");
        return json_of({"lint", "--schema", "migrations", "jobs"});
    };
    for (const char* const statement :
         {"ALTER TABLE sales DELETE WHERE day = ?", "ALTER TABLE default.sales ON CLUSTER c DROP PARTITION 1",
          "ALTER TABLE sales UPDATE name = '', cents = 0 WHERE 1", "CREATE TEMPORARY TABLE t (x UInt8)"})
        CHECK(report_on(statement)["findings"].size() == 1);
    const auto hidden = report_on(
        "CREATE TEMPORARY TABLE IF NOT EXISTS shops AS SELECT cents FROM sales WHERE name = 'a';\n"
        "SELECT cents FROM shops");
    CHECK((hidden["findings"].size() == 2 && hidden["queries"] == 2 && hidden["notes"].size() == 1));
    repo.add("jobs/a.sql", "ALTER TABLE sales DELETE WHERE 1, DROP COLUMN name");
    CHECK_THAT(run_cli({"lint", "--schema", "migrations", "jobs", "queries"}).err, contains("it changes the schema"));
}

TEST_CASE("pushdown.toml holds from any folder below it") {
    const checkout repo;
    repo.add("queries/old/bad.sql", "SELCT");
    repo.add("queries/joined.sql", "SELECT count(town) FROM sales LEFT JOIN shops USING (shop)");
    const std::string base = "schema = 'migrations'\npaths = ['queries']\nexclude = ['old']\n";
    std::filesystem::current_path("queries");
    const auto left_with = [&](const std::string& more) {
        repo.add("pushdown.toml", base + more);
        return json_of({"lint"})["findings"].size();
    };
    CHECK(left_with("") == 2);
    CHECK(left_with("ignore = ['no-index']") == 1);
    CHECK(left_with("[settings]\njoin_use_nulls = true") == 1);
    CHECK(left_with("[per-file-ignores]\n'queries/by_*' = ['no-index']") == 1);
    repo.add("pushdown.toml", "\nexlude = []");
    CHECK_THAT(run_cli({"lint"}).err, contains("pushdown.toml:2:1: error: no key `exlude`"));
}

TEST_CASE("a dbt model has the keys of its config, and its findings are in its own file") {
    const checkout repo;
    const auto model = [&](const std::string& name, const nlohmann::json& config, const std::string& raw,
                           const std::string& compiled) {
        repo.add("dbt/models/" + name + ".sql", "\r\n" + raw);
        return nlohmann::json{{"resource_type", "model"},
                              {"schema", "d"},
                              {"name", name},
                              {"config", config},
                              {"original_file_path", "models/" + name + ".sql"},
                              {"raw_code", raw},
                              {"compiled_code", compiled}};
    };
    const nlohmann::json table{{"materialized", "table"}, {"engine", "ReplacingMergeTree()"}, {"order_by", {"k"}}};
    const nlohmann::json nodes{
        {"model.p.t", model("t", table, "SELECT 1 AS k, 2 AS v", "SELECT 1 AS k, 2 AS v")},
        {"model.p.a", model("a", {{"materialized", "view"}}, "{# c\n#}SELECT count() FROM {{ ref('t') }} WHERE v = 2",
                            "SELECT count() FROM `d`.`t` WHERE v = 2")}};
    repo.add("dbt/target/manifest.json", nlohmann::json{{"nodes", nodes}}.dump());
    const auto findings = json_of({"lint", "--dbt", "dbt"})["findings"];
    REQUIRE(findings.size() == 1);
    CHECK(json_of({"lint", "--dbt", "dbt/target", "--dbt", "dbt"})["views"] == 1);
    CHECK(json_of({"lint", "--dbt", "dbt", "--dbt", "dbt/target"})["findings"] == findings);
    CHECK((findings[0]["code"] == "no-index" && findings[0]["file"] == "dbt/models/a.sql" && findings[0]["line"] == 3 &&
           findings[0]["column"] == 44));
}

TEST_CASE("diff says what a migration makes better and worse") {
    const checkout repo;
    repo.add("migrations/2_view.sql", "CREATE VIEW daily AS SELECT day, shop, cents FROM sales;");
    repo.add("queries/more.sql", "SELECT 1 FROM daily WHERE day = ?;\nSELECT 1 FROM daily WHERE shop = ?;");
    const auto after = [&](const std::string& migration) {
        repo.add("next.sql", migration);
        return run_cli({"diff", "--before", "migrations", "--after", "migrations", "--after", "next.sql", "queries"});
    };
    const auto reordered =
        after("CREATE TABLE next AS sales ENGINE = MergeTree ORDER BY (shop, day); EXCHANGE TABLES next AND sales;");
    CHECK(reordered.status == 1);
    CHECK_THAT(reordered.out, contains("more.sql:1:1: worse: default.sales goes from a binary search"));
    CHECK_THAT(reordered.out, contains("more.sql:2:1: better: default.sales goes from a generic"));
    CHECK_THAT(reordered.out, contains("worse: in default.daily, a filter on `day` no longer prunes"));
    const auto indexed = after("ALTER TABLE sales ADD INDEX by_name name TYPE bloom_filter;");
    CHECK(indexed.status == 0);
    CHECK_THAT(indexed.out, contains("1 better, 0 worse"));
    CHECK_THAT(after("ALTER TABLE sales DROP COLUMN cents;").out, contains("more.sql:1:1: worse: it no longer runs"));
    CHECK(after("RENAME TABLE sales TO s2; CREATE VIEW sales AS SELECT * FROM s2;").status == 0);
    CHECK(run_cli({"diff", "--before", "migrations", "--after", "migrations", "--after", "next.sql", "."}).err.empty());
    CHECK(after("ALTER TABEL sales DROP COLUMN cents;").status == 2);
}

TEST_CASE("check takes directories and the formats of lint") {
    const checkout repo;
    CHECK(run_cli({"check", "--schema", "migrations", "."}).status == 2);
    repo.add("queries/deep/c.sql", "-- expect: uses_primary_key\nSELECT 1 FROM sales WHERE name = 'a';");
    const auto outcome = run_cli({"check", "--schema", "migrations", "--format", "github", "."});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.out, contains("::warning file=queries/deep/c.sql,line=1,col=12"));
    CHECK_THAT(outcome.err, contains("by_name.sql"));
    CHECK(json_of({"check", "--schema", "migrations", "queries"})["findings"].at(0)["code"] == "contract");
}

TEST_CASE("explain warns of a full scan") {
    const checkout repo;
    CHECK(json_of({"explain", "--schema", "migrations", "SELECT 1 FROM sales WHERE name = 'a'"})["warnings"].at(
              0)["code"] == "no-index");
}
