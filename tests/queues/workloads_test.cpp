#include <future>
#include <string>
#include <vector>

#include "pushdown/embedded/engine.hpp"
#include "queues/helpers.hpp"

namespace queues_test {
namespace {

using pushdown::embedded::engine;

int server_code(engine& connection, const std::string& sql) {
    try {
        connection.query(sql);
    } catch (const pushdown::embedded::error& failure) {
        return failure.code();
    }
    return 0;
}

TEST_CASE("the engine enforces exported queues") {
    controller queues{1_GiB};
    queues.create({"it's `all`", {.memory = 30_MiB, .concurrency = 1, .priority = priority::low}});
    queues.create({"all", {.memory = 500_MiB, .priority = priority::highest}});
    const workloads exported = to_workloads(queues);
    const std::string small = " SETTINGS " + exported.settings.at("it's `all`");
    const std::string large = " SETTINGS " + exported.settings.at("all");

    engine database;
    for (int round = 0; round < 2; ++round)  // it can be applied again
        for (const std::string& sql : exported.statements) database.query(sql);

    CHECK(database
              .query("SELECT priority FROM system.scheduler WHERE resource = 'query_threads' AND type = 'workload' "
                     "AND path != '/all_' ORDER BY length(path)")
              .text() == "1\n4\n");

    const std::string greedy = "SELECT uniqExact(number) FROM numbers(3000000)";
    CHECK(server_code(database, greedy + large) == 0);
    CHECK(server_code(database, greedy + small) == 241);
    CHECK(server_code(database, greedy + small + ", max_memory_usage = 0") == 777);

    const auto start = [&](const std::string& sql) {
        return std::async(std::launch::async,
                          [sql, own = database.connect()]() mutable { return server_code(own, sql); });
    };
    const auto becomes_one = [&](const char* sql) {
        return eventually([&] { return database.query(sql).text() == "1\n"; });
    };
    auto running = start("SELECT sum(sleep(0.01)) FROM system.numbers" + small + ", max_execution_time = 100");
    CHECK(becomes_one("SELECT count() FROM system.processes WHERE query LIKE 'SELECT sum(sleep%'"));
    auto waiting = start("SELECT 1" + small);
    CHECK(becomes_one("SELECT sum(queue_length) FROM system.scheduler WHERE resource = 'query_slots'"));
    database.query("KILL QUERY WHERE query LIKE 'SELECT sum(sleep%' ASYNC");
    CHECK(running.get() == 394);
    CHECK(waiting.get() == 0);
}

TEST_CASE("an export gives each user one profile, and says what it loses") {
    controller queues{100};
    run(queues, R"(CREATE RESOURCE QUEUE rest MEMORY = 1, PRIORITY = LOW TO ALL EXCEPT admin;
                   CREATE RESOURCE QUEUE a MEMORY = 2, ISOLATE = 2 TO app, api;
                   CREATE RESOURCE QUEUE b ON CLUSTER other MEMORY = 3 TO api)");
    const workloads exported = to_workloads(queues, {.cluster = "main"});
    CHECK(exported.profiles == std::vector<std::string>{"CREATE SETTINGS PROFILE OR REPLACE queue_a ON CLUSTER main "
                                                        "SETTINGS workload = 'a', max_memory_usage = 2 TO api, app",
                                                        "CREATE SETTINGS PROFILE OR REPLACE queue_rest ON CLUSTER main "
                                                        "SETTINGS workload = 'rest', max_memory_usage = 1 "
                                                        "TO ALL EXCEPT admin, api, app"});
    CHECK_THAT(exported.script(), contains("13005") && contains("b is held to its own pool") &&
                                      !contains("a is held") && contains("User api is spread over 2 queues") &&
                                      contains("ON CLUSTER other"));

    // The embedded engine has neither users nor distributed DDL, so here it can only judge the syntax.
    engine database;
    const auto commands = parse_script(exported.script());
    CHECK(commands.size() == 9);
    for (const command& each : commands) CHECK(server_code(database, "SELECT formatQuery($$" + each.sql + "$$)") == 0);
}

}  // namespace
}  // namespace queues_test
