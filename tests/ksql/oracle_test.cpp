// ksqlDB's own query-validation cases, where they lie beside the checkout.
#include <iostream>
#include <map>
#include <regex>

#include "harness/catch.hpp"
#include "harness/files.hpp"
#include "pushdown/ksql/test_driver.hpp"

namespace oracle {
namespace {

using namespace pushdown;
using ksql::refusal;
using nlohmann::json;

/// Words by which to tell what ksqlDB objected to. The first that occurs decides.
const std::vector<std::pair<std::string, refusal>> causes = {
    {"Syntax Error", refusal::syntax},
    {"ambiguous", refusal::ambiguous_name},
    {"cannot be resolved", refusal::unknown_name},
    {"reserved", refusal::reserved_name},
    {"no value columns", refusal::no_value_columns},
    {"more than once", refusal::key_repeated},
    {"must include", refusal::key_missing},
    {"value format", refusal::format},
    {"does not support schema", refusal::format},
    {"Key format specified", refusal::property},
    {"Duplicate value", refusal::duplicate_name},
    {"Duplicate column", refusal::duplicate_name},
    {"clash with key", refusal::duplicate_name},
    {"require a PRIMARY KEY", refusal::key_missing},
    {"missing in projection", refusal::key_missing},
    {"Invalid result type", refusal::wrong_kind},
    {"Source names", refusal::syntax},
    {"Type error", refusal::types},
    {"WITHIN", refusal::join_window},
    {"number of partitions", refusal::join_partitions},
    {"Cannot repartition", refusal::partitioning},
    {"PARTITION BY", refusal::partitioning},
    {"GROUP BY", refusal::grouping},
    {"Aggregate functions", refusal::grouping},
    {"join type", refusal::join_type},
    {"join order", refusal::join_type},
    {"self join", refusal::join_type},
    {"join condition", refusal::join_condition},
    {"comparison expression", refusal::join_condition},
    {"join criteria", refusal::join_condition},
    {"join expression", refusal::join_condition},
    {"side of the join", refusal::join_condition},
    {"types differ", refusal::join_condition},
};

refusal cause_of(const std::string& message) {
    for (const auto& [words, cause] : causes)
        if (message.find(words) != std::string::npos) return cause;
    FAIL("no cause is known for: " << message);
    return refusal::unsupported;
}

std::string upper(std::string name) {
    std::ranges::transform(name, name.begin(), ksql::detail::upper_case);
    return name;
}

/// As ksqlDB's own runner compares: a field may be expected in lower case, and doubles are close.
bool alike(const json& actual, const json& expected) {
    if (actual.is_number_float() && expected.is_number())
        return std::abs(actual.get<double>() - expected.get<double>()) < 1e-6;
    if (!actual.is_object() || !expected.is_object()) return actual == expected;
    for (const auto& [name, held] : expected.items())
        if (const std::string found = actual.contains(name) ? name : upper(name);
            !actual.contains(found) || !alike(actual[found], held))
            return false;
    return actual.size() == expected.size();
}

std::string plainly(std::string schema) {
    for (const auto& [spelling, plain] :
         {std::pair{"`", ""}, {"INTEGER", "INT"}, {"VARCHAR", "STRING"}, {"PRIMARY ", ""}, {" *, *", ", "}})
        schema = std::regex_replace(schema, std::regex{spelling}, plain);
    return schema;
}

void check_sources(const ksql::pipeline& statements, const json& post) {
    for (const json& expected : post.value("sources", json::array())) {
        const ksql::source source = statements[expected["name"].get<std::string>()];
        CHECK(source.is_table() == (expected["type"] == "table"));
        if (expected.contains("schema")) CHECK(plainly(source.schema()) == plainly(expected["schema"]));
        if (expected.contains("keyFormat"))
            CHECK(source.key_format() == expected["keyFormat"]["format"].get<std::string>());
    }
    const json topics = post.value("topics", json::object());
    const auto& last = info_of(statements.sources().back());
    if (!last.joins || topics.empty()) return;
    if (topics.contains("topics") || topics["blacklist"] == ".*-repartition")
        CHECK(last.repartition.empty() ==
              (topics.value("topics", json{}).dump().find("-repartition") == std::string::npos));
}

void check_records(const ksql::pipeline& statements, const json& test) {
    std::map<std::string, std::vector<ksql::record>> actual;
    std::map<std::string, std::vector<json>> expected;
    ksql::test_driver driver{statements};
    for (const json& input : test["inputs"])
        for (const ksql::record& output : driver.send(input.get<ksql::record>()))
            actual[output.topic].push_back(output);
    for (const json& output : test["outputs"]) expected[output["topic"]].push_back(output);

    CHECK(expected.empty() == actual.empty());
    for (const auto& [topic, records] : expected) {
        const std::vector<ksql::record>& written = actual[topic];
        INFO(topic << " has " << json(written) << "\nexpected " << json(records));
        CHECK(std::ranges::equal(written, records, [](const ksql::record& output, const json& wanted) {
            return alike(output.key, wanted.value("key", json{})) && alike(output.value, wanted["value"]) &&
                   output.timestamp == wanted.value("timestamp", output.timestamp);
        }));
    }
}

void check_case(const json& test) {
    std::string script;
    for (const json& statement : test["statements"]) script += statement.get<std::string>() + '\n';
    INFO(script);
    try {
        const ksql::pipeline written{script};
        CHECK_FALSE(test.contains("expectedException"));
        const ksql::pipeline printed{written.statements()};
        CHECK(printed.statements() == written.statements());
        for (const ksql::pipeline& statements : {written, printed}) {
            check_sources(statements, test.value("post", json::object()));
            if (test.contains("inputs")) check_records(statements, test);
        }
    } catch (const ksql::refused& problem) {
        INFO(problem.what());
        REQUIRE(test.contains("expectedException"));
        CHECK(problem.reason() == cause_of(test["expectedException"]["message"]));
    }
}

}  // namespace

TEST_CASE("ksqlDB's own cases give their schemas, records and refusals") {
    const auto folder = harness::shared_path("ksql-tests");
    if (!folder) return;
    int count = 0;
    for (const auto& file : std::filesystem::directory_iterator{*folder}) {
        const json cases = json::parse(harness::read_file(file.path()));
        for (const json& test : cases["tests"]) {
            INFO(file.path().filename() << ": " << test["name"]);
            CHECK_NOTHROW(check_case(test));
            ++count;
        }
    }
    CHECK(count > 0);
    std::cout << count << " of ksqlDB's cases were run\n";
}

}  // namespace oracle
