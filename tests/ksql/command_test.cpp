#include "harness/cli.hpp"
#include "ksql/fixtures.hpp"

namespace ksql_tests {

TEST_CASE("pushdown ksql shows sources and records") {
    const std::string script = harness::source_path("examples/ksql/clickstream.sql");
    const std::string input = harness::source_path("examples/ksql/clickstream.jsonl");
    const auto as_json = harness::run_cli({"ksql", script, "--input", input, "--format", "json"});
    REQUIRE(as_json.status == 0);
    const json shown = json::parse(as_json.out);
    CHECK(shown["sources"][3]["name"] == "TRANSFORMEDEVENTS");
    CHECK(shown["sources"][3]["type"] == "stream");
    CHECK(shown["sources"][3]["schema"] == "IP STRING KEY, USERID INT, TIME_IN_INT INT, STATUS STRING, BYTES STRING");
    CHECK(shown["outputs"].size() == 7);
    CHECK(shown["outputs"][0] == json::parse(R"({"topic": "events", "key": "192.0.2.1", "timestamp": 0,
        "value": {"USERID": 7, "TIME_IN_INT": 100, "STATUS": "200", "BYTES": "512"}})"));

    CHECK_THAT(
        harness::run_cli({"ksql", script, "--input", input}).out,
        contains("  key    KAFKA: ROWKEY STRING\n") && contains(R"(0  "192.0.2.3"  {"BYTES":"64","IP":"192.0.2.3")"));
}

TEST_CASE("pushdown ksql prints a long output whole, a batch at a time") {
    constexpr int count = 1001;  // two outputs each
    const std::string script = harness::source_path("examples/ksql/clickstream.sql");
    std::string input;
    for (int i = 0; i < count; ++i) input += json(ksql::record{"datagen-topic", "k", json::object(), i}).dump() + '\n';
    const json outputs =
        json::parse(harness::run_cli({"ksql", script, "--input", "-", "--format", "json"}, input).out)["outputs"];
    CHECK(outputs.size() == 2 * count);
    CHECK(outputs.back()["timestamp"] == count - 1);
    CHECK(std::ranges::count(harness::run_cli({"ksql", script, "--input", "-"}, input).out, '{') == 2 * count);

    CHECK(json::parse(harness::run_cli({"ksql", script, "--format", "json"}).out)["outputs"] == json::array());
    CHECK_THAT(harness::run_cli({"ksql", script, "--input", "-"}).out, contains("no records came out"));
}

TEST_CASE("pushdown ksql tells a refused statement from bad input") {
    const auto check = [](const std::vector<std::string>& arguments, const std::string& input, int status,
                          const std::string& why) {
        const auto outcome = harness::run_cli(arguments, input);
        CHECK(outcome.status == status);
        CHECK(outcome.out.empty());
        CHECK_THAT(outcome.err, contains(why));
    };
    check({"ksql", "-"}, shop + "CREATE STREAM s AS SELECT item FROM orders;", 1,
          "<stdin>:7:27: error: S must select its key");
    check({"ksql", "-"}, "CREATE VIEW", 2, "expected STREAM or TABLE");
    check({"ksql", "-"}, "", 2, "creates no stream or table");
    check({"ksql", "-"}, shop + "CREATE STREAM s AS SELECT id, item `\xE4` FROM orders;", 2, "UTF-8");
    check({"ksql", harness::source_path("examples/ksql/clickstream.sql"), "--input", "-"},
          "\n{\"topic\": \"datagen-topic\", \"value\": {\"userid\": \"x\"}}", 2,
          "<stdin>:2:1: error: CLICKSTREAM cannot read");
}

}  // namespace ksql_tests
