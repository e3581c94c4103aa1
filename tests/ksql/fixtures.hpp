#pragma once

#include <string>
#include <vector>

#include "harness/catch.hpp"
#include "pushdown/ksql/test_driver.hpp"

namespace ksql_tests {

using namespace pushdown;
using harness::contains;
using ksql::refusal;
using nlohmann::json;

inline const std::string shop = R"(
    CREATE STREAM orders (id INT KEY, buyer INT, item STRING, price DOUBLE) WITH (KAFKA_TOPIC='orders', FORMAT='JSON');
    CREATE STREAM parcels (id INT KEY, weight INT) WITH (KAFKA_TOPIC='parcels', FORMAT='JSON');
    CREATE STREAM notes (line STRING, n INT) WITH (KAFKA_TOPIC='notes', VALUE_FORMAT='JSON');
    CREATE TABLE buyers (id INT PRIMARY KEY, city INT, age INT) WITH (KAFKA_TOPIC='buyers', FORMAT='JSON');
    CREATE TABLE cities (id INT PRIMARY KEY, name STRING) WITH (KAFKA_TOPIC='cities', FORMAT='JSON');
)";

/// The schema of the last source that `sql` adds to the shop.
inline std::string schema_of(const std::string& sql) { return ksql::pipeline{shop + sql}.sources().back().schema(); }

inline void check_refused(const std::string& sql, refusal reason, const std::string& sentence) {
    INFO(sql);
    try {
        const std::string accepted = schema_of(sql);
        FAIL_CHECK("accepted as " << accepted);
    } catch (const ksql::refused& problem) {
        CHECK_THAT(problem.cause(), contains(sentence));
        CHECK(problem.reason() == reason);
    }
}

/// Records written as `[topic, key, value]` or `[topic, key, value, timestamp]`.
inline std::vector<ksql::record> records(const std::string& list) {
    std::vector<ksql::record> all;
    for (const json& r : json::parse('[' + list + ']'))
        all.push_back({r[0], r[1], r[2], r.size() > 3 ? r[3].get<int>() : 0});
    return all;
}

/// What comes out on the topic OUT.
inline std::vector<ksql::record> run(const ksql::pipeline& statements, const std::vector<ksql::record>& inputs) {
    ksql::test_driver driver{statements};
    std::vector<ksql::record> outputs;
    for (const ksql::record& input : inputs)
        for (const ksql::record& output : driver.send(input))
            if (output.topic == "OUT") outputs.push_back(output);
    return outputs;
}

inline void check_run(const std::string& sql, const std::string& inputs, const std::string& outputs) {
    INFO(sql);
    CHECK(run(ksql::pipeline{shop + sql}, records(inputs)) == records(outputs));
}

}  // namespace ksql_tests
