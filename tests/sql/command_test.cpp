// explain, rewrite, check and schema, through the built command.

#include "harness/cli.hpp"
#include "pushdown/report/explain.hpp"
#include "sql/fixtures.hpp"

namespace sql_tests {
namespace {

using harness::cli_outcome;
using harness::run_cli;
using nlohmann::json;

std::string example(const std::string& name) { return harness::source_path("examples/check/" + name).string(); }

/// Runs a command on the schema of examples/check.
cli_outcome on_example(names arguments, std::string_view input = "") {
    arguments.insert(arguments.begin() + 1, {"--schema", example("migrations")});
    return run_cli(arguments, input);
}

constexpr const char* one_day = "SELECT * FROM dm.daily WHERE day = '2026-06-01' AND events > 10";

TEST_CASE("explain shows each condition's way in plain text") {
    const cli_outcome done = on_example({"explain", one_day});
    CHECK(done.status == 0);
    CHECK(done.err.empty());
    CHECK_THAT(done.out, contains("dds.events_v (view)") &&
                             contains("EventDate = '2026-06-01'  → Min-Max, Partition, PrimaryKey") &&
                             contains("count() > 10  → stopped by GROUP BY") && !contains("\x1b"));
    CHECK(on_example({"explain", "-"}, std::string{"\xEF\xBB\xBF"} + one_day + ";\r\n").out == done.out);
    CHECK(on_example({"explain", std::string{"-- a comment comes first\n"} + one_day}).out == done.out);
}

TEST_CASE("explain's JSON has the fixed fields") {
    const auto read_of = [](const names& arguments) {
        return json::parse(on_example(arguments).out).at("reads").at(0);
    };
    const json wanted = {
        {"table", "ods.events"}, {"final", true},       {"in_subquery", false},          {"minmax", true},
        {"partition", true},     {"primary_key", true}, {"skip_indexes", json::array()}, {"prewhere", false}};
    const json read = read_of({"explain", "--format", "json", one_day});
    for (const auto& field : wanted.items()) CHECK(read.at(field.key()) == field.value());

    CHECK(read_of({"explain", "--format=json", "--set", "optimize_move_to_prewhere_if_final=1",
                   "SELECT * FROM ods.events_v WHERE WatchID = 1"})
              .at("prewhere") == true);
    CHECK(read_of({"explain", "--format=json", "--set", "enable_analyzer = 0", one_day}).at("primary_key").is_null());
    CHECK(read_of({"explain", "--format=json", "SELECT 1 IN (SELECT 1 FROM ods.events)"}).at("in_subquery") == true);

    const json warning =
        json::parse(on_example({"explain", "--format=json", "SELECT * FROM ods.events FINAL PREWHERE URL = 'a'"}).out)
            .at("warnings")
            .at(0);
    CHECK(warning.at("code") == "prewhere-before-final");
    CHECK(warning.at("severity") == "wrong-rows");
    CHECK_THAT(warning.at("message").get<std::string>(), contains("URL"));
}

TEST_CASE("users' text stays text in JSON and Graphviz") {
    const std::string sql = R"(SELECT * FROM ods.events WHERE URL = '"];\\é\xFF')";
    const json document = json::parse(on_example({"explain", "--format=json", sql}).out);
    CHECK(document.at("layers").at(0).at("conditions").at(0).at("written") == R"(URL = '"];\\é\xFF')");
    CHECK_THAT(on_example({"explain", "--format=dot", sql}).out, contains(R"([label="URL = '\"];\\\\é\\xFF'")"));
}

TEST_CASE("the drawing has an arrow for each step of a condition") {
    CHECK_THAT(on_example({"explain", "--format=dot", one_day}).out,
               contains("digraph pushdown {") && contains("  condition_0_0 -> condition_1_0;") &&
                   contains("  condition_1_0 -> condition_2_0;") && contains("stopped by GROUP BY") &&
                   !contains("  condition_1_1 ->"));
}

TEST_CASE("rewrite prints one SELECT, and the rules apart from it") {
    const cli_outcome unchanged = on_example({"rewrite", one_day});
    CHECK(unchanged.status == 0);
    CHECK(unchanged.out == std::string{one_day} + '\n');
    CHECK(unchanged.err == "no rule fired\n");

    const cli_outcome lowered = on_example({"rewrite", "--push-down", one_day});
    CHECK_THAT(lowered.out, contains("FROM ods.events FINAL") && contains("WHERE EventDate = '2026-06-01'"));
    CHECK_THAT(lowered.err, contains("inline_view: dm.daily"));
    CHECK(on_example({"explain", "-"}, lowered.out).status == 0);
}

TEST_CASE("rewrite's rules can be switched off") {
    const std::string sql = "SELECT * FROM ods.events_v WHERE toYear(EventDate) = 2026";
    CHECK_THAT(on_example({"rewrite", "--push-down", sql}).err, contains("inline_view"));
    CHECK_THAT(on_example({"rewrite", "--push-down", "--disable", "inline_view", sql}).out,
               contains("FROM ods.events_v"));
    CHECK_THAT(on_example({"rewrite", "--set", "enable_positional_arguments=0", sql}).err,
               contains("the query stays as it is"));
    CHECK(on_example({"rewrite", "--push-down", "--set", "session_timezone=UTC", sql}).out == sql + '\n');
}

TEST_CASE("the example's contracts hold until a view is changed") {
    const cli_outcome before = on_example({"check", example("contracts.sql")});
    CHECK(before.status == 0);
    CHECK(before.out == "5 of 5 contracts hold\n");
    CHECK(before.err == "note: the verdicts are for ClickHouse 26.7; name yours with --server-version\n");

    const cli_outcome after = on_example({"check", "--schema", example("3_day_as_text.sql"), example("contracts.sql")});
    CHECK(after.status == 1);
    CHECK(after.out == "2 of 5 contracts hold\n");
    CHECK_THAT(after.err,
               contains("contracts.sql:2:12: error: prunes_partitions does not hold: ") && contains("dds.events_v"));
    CHECK_THAT(after.err,
               contains("3_day_as_text.sql:") && contains(": note: the cause is here\n") && contains("^~~~"));
}

TEST_CASE("check goes on after a bad file, and then fails as for bad input") {
    const cli_outcome done = on_example({"check", "-", example("contracts.sql")}, "-- expect: speed\nSELECT 1");
    CHECK(done.status == 2);
    CHECK(done.out == "5 of 5 contracts hold\n");
    CHECK_THAT(done.err, contains("<stdin>:1:12: error: no contract `speed`"));
}

TEST_CASE("schema lists what stands, and warns of a view that cannot be resolved") {
    const harness::scratch_folder folder;
    const std::string more = folder.write("more.sql", "CREATE VIEW lost AS SELECT * FROM absent").string();
    const cli_outcome done = on_example({"schema", "--format", "json", "--schema", more});
    CHECK(done.status == 0);
    CHECK_THAT(done.err, contains("more.sql:1:35: warning: lost cannot be resolved"));
    const json relations = json::parse(done.out).at("relations");
    REQUIRE(relations.size() == 5);
    CHECK(relations[0].at("name") == "ods.events");
    CHECK(relations[0].at("primary_key") == json{"CounterID", "EventDate", "WatchID"});
    CHECK(relations[0].at("columns").at(3) == json{{"name", "EventType"}, {"type", "LowCardinality(String)"}});
    CHECK_THAT(on_example({"schema"}).out,
               contains("ods.events (ReplacingMergeTree)\n  partition key: toYYYYMM(EventDate)\n"));
}

TEST_CASE("each relation has its kind") {
    const auto schema = pushdown::catalog::from_text(corpus("migrations"));
    const std::pair<const char*, std::string_view> kinds[] = {
        {"m.events", "table"},       {"m.replaced", "view"}, {"m.feeder", "materialized-view"},
        {"m.spread", "distributed"}, {"m.merged", "merge"},  {"m.buffered", "other"},
        {"m.names", "other"}};
    for (const auto& [name, kind] : kinds) CHECK(schema.at(name).kind() == kind);
}

TEST_CASE("bad input exits with 2, and prints only a message") {
    const std::pair<cli_outcome, std::string> runs[] = {
        {run_cli({}), "Usage"},
        {run_cli({"explian"}), "explian"},
        {run_cli({"explain", one_day}), "--schema"},
        {run_cli({"schema", "--schema", "absent.sql"}), "absent.sql: error: cannot read it"},
        {on_example({"explain", "--format", "yaml", one_day}), "yaml"},
        {on_example({"explain", "--set", "final", one_day}), "--set takes name=value"},
        {on_example({"explain", "--set", "use_primary_ky=0", one_day}),
         "--set: error: no setting `use_primary_ky`; did you mean `use_primary_key`?"},
        {on_example({"rewrite", "SELECT dya FROM dm.daily"}),
         "<query>:1:8: error: no column `dya` in dm.daily; did you mean `day`?"},
        {on_example({"rewrite", "--enable", "magic", one_day}), "no rule is called `magic`"},
        {on_example({"rewrite", "--lookup-limit", "0", one_day}), "the lookup limit is from 1"},
        {on_example({"explain", "-"}, ""), "<stdin>"},
        {on_example({"check", "-"}, "SELECT 1"), "the file has no contract"}};
    for (const auto& [done, message] : runs) {
        CHECK(done.status == 2);
        CHECK(done.out.empty());
        CHECK_THAT(done.err, contains(message));
    }
}

TEST_CASE("--help and --version are answered") {
    CHECK_THAT(run_cli({"--help"}).out, contains("explain") && contains("Exit status"));
    CHECK_THAT(run_cli({"check", "--help"}).out, contains("--schema"));
    CHECK_THAT(run_cli({"--version"}).out, contains("ClickHouse 26.7"));
}

TEST_CASE("the text has colour when it is asked for") {
    const auto found = explain(shop().parse("SELECT * FROM letters WHERE a = 1"));
    CHECK_THAT(to_text(found, pushdown::colours::on), contains("\x1b[32mPrimaryKey"));
}

}  // namespace
}  // namespace sql_tests
