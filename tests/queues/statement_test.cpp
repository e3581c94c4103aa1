#include <string>
#include <vector>

#include "harness/property.hpp"
#include "queues/helpers.hpp"

namespace queues_test {
namespace {

using rows = std::vector<listing::row>;

TEST_CASE("options come in any order and letter case, and have defaults") {
    controller queues{1000};
    run(queues,
        R"(create resource queue if not exists a on cluster c set isolate = 2, Memory = 1_00, priority = lowest to x, 'y z';
                   CREATE RESOURCE QUEUE b MEMORY = 0x10 TO ALL EXCEPT x)");
    CHECK(run(queues, "SHOW CREATE RESOURCE QUEUE a").rows ==
          rows{{"CREATE RESOURCE QUEUE a ON CLUSTER c SET MEMORY = 100, CONCURRENCY = 20, PRIORITY = LOWEST, ISOLATE = "
                "2 TO x, `y z`"}});
    CHECK(run(queues, "SHOW RESOURCE QUEUES").rows == rows{{"a", "20", "100", "2", "LOWEST", "['x','y z']"},
                                                           {"b", "20", "16", "0", "NORMAL", "['ALL','EXCEPT x']"}});
}

TEST_CASE("CURRENT is the asker's queue, and the default of STAT") {
    controller queues{1000};
    run(queues, "CREATE RESOURCE QUEUE a MEMORY = 10 TO x; CREATE RESOURCE QUEUE b MEMORY = 20");
    ticket running = queues.admit({"x"});
    running.allocate(3);
    const listing::row a{"a", "1", "0", "0", "3", "0", "7"};
    const listing::row b{"b", "0", "0", "0", "0", "0", "20"};
    CHECK(run(queues, "SHOW RESOURCE QUEUE STAT", {"x"}).rows == rows{a});
    CHECK(run(queues, "SHOW RESOURCE QUEUE STAT CURRENT", {"x", "b"}).rows == rows{b});
    CHECK(run(queues, "SHOW RESOURCE QUEUE STAT ALL").rows == rows{a, b});
    CHECK(run(queues, "SHOW RESOURCE QUEUE STAT").rows.empty());
    CHECK(run(queues, "SHOW CREATE RESOURCE QUEUE CURRENT").rows.empty());
    CHECK(run(queues, "SHOW CREATE RESOURCE QUEUE CURRENT", {"x"}).rows ==
          run(queues, "SHOW CREATE RESOURCE QUEUE a").rows);
}

TEST_CASE("statements meet an existing or a missing queue") {
    controller queues{1000};
    const auto after = [&](const char* sql) {
        run(queues, sql);
        return queues.all().back().definition;
    };
    const definition first = after("CREATE RESOURCE QUEUE q MEMORY = 10, CONCURRENCY = 2 TO x");
    const ticket running = queues.admit({"x"});
    CHECK(after("CREATE RESOURCE QUEUE IF NOT EXISTS q MEMORY = 99") == first);
    CHECK(after("ALTER RESOURCE QUEUE IF NOT EXISTS r SET MEMORY = 1; ALTER RESOURCE QUEUE IF EXISTS r MEMORY = 1") ==
          first);
    CHECK(after("DROP RESOURCE QUEUE IF EXISTS r ON CLUSTER c") == first);
    CHECK(after("ALTER RESOURCE QUEUE q SET MEMORY = 11") == definition{"q", {11, 2}, to("x")});
    CHECK(after("ALTER RESOURCE QUEUE OR REPLACE q TO y") == definition{"q", {11, 2}, to("y")});
    CHECK(after("ALTER RESOURCE QUEUE q TO NONE") == definition{"q", {11, 2}});
    CHECK(after("CREATE RESOURCE QUEUE OR REPLACE q MEMORY = 12") == definition{"q", {12}});
    CHECK(after("CREATE OR REPLACE RESOURCE QUEUE q MEMORY = 13 TO ALL") == definition{"q", {13}, to_all});
    CHECK(queues.named("q").running_query == 1);
    CHECK(after("ALTER RESOURCE QUEUE OR REPLACE r MEMORY = 5") == definition{"r", {5}});
    CHECK(after("DROP RESOURCE QUEUE r").name == "q");

    const auto before = queues.all();
    CHECK(code_of([&] { run(queues, "CREATE RESOURCE QUEUE q MEMORY = 1"); }) == 36);
    CHECK(code_of([&] { run(queues, "CREATE RESOURCE QUEUE r MEMORY = 988"); }) == 36);
    CHECK(code_of([&] { run(queues, "ALTER RESOURCE QUEUE OR REPLACE r CONCURRENCY = 1"); }) == 36);
    for (const char* sql :
         {"ALTER RESOURCE QUEUE r MEMORY = 1", "DROP RESOURCE QUEUE r", "SHOW CREATE RESOURCE QUEUE r"})
        CHECK(code_of([&] { run(queues, sql); }) == 13006);
    CHECK(queues.all() == before);
}

TEST_CASE("a bad statement gets its place and cause") {
    // `^` marks the place.
    const std::pair<std::string, std::string> cases[] = {
        {"CREATE RESOURCE QUEUE ^q CONCURRENCY = 1", "a new queue needs MEMORY = bytes"},
        {"CREATE RESOURCE QUEUE q MEMORY = ^0", "MEMORY must be more than 0"},
        {"CREATE RESOURCE QUEUE q MEMORY = ^1GB", "expected a whole number of bytes, found `1GB`"},
        {"CREATE RESOURCE QUEUE q MEMORY = ^-1", "expected a whole number of bytes"},
        {"CREATE RESOURCE QUEUE q MEMORY = ^1.5", "expected a whole number of bytes"},
        {"CREATE RESOURCE QUEUE q MEMORY = ^18446744073709551616", "expected a whole number of bytes"},
        {"CREATE RESOURCE QUEUE q MEMORY = 1, ^MEMORY = 2", "MEMORY is given twice"},
        {"CREATE RESOURCE QUEUE q MEMORY = 1 ^ISOLATE = 2", "expected a comma, TO or the end"},
        {"CREATE RESOURCE QUEUE ^IF NOT EXISTS OR REPLACE q MEMORY = 1", "exclude each other"},
        {"CREATE RESOURCE QUEUE ^`` MEMORY = 1", "expected the queue's name"},
        {"ALTER RESOURCE QUEUE q CONCURRENCY = ^0", "CONCURRENCY must be at least 1"},
        {"ALTER RESOURCE QUEUE q CONCURRENCY = ^4294967296", "expected a whole number of queries"},
        {"ALTER RESOURCE QUEUE q ISOLATE = ^3", "ISOLATE must be 0, 1 or 2"},
        {"ALTER RESOURCE QUEUE q PRIORITY = ^URGENT", "expected LOWEST, LOW, NORMAL, HIGH or HIGHEST"},
        {"ALTER RESOURCE QUEUE q ^MEMROY = 1", "expected MEMORY, CONCURRENCY, PRIORITY or ISOLATE"},
        {"ALTER RESOURCE QUEUE q^", "but the text ends"},
        {"ALTER RESOURCE QUEUE q TO a, ^ALL", "expected a user's name"},
        {"ALTER RESOURCE QUEUE q TO ^'a", "never closed"},
        {"DROP RESOURCE QUEUE a^, b", "expected the end of the statement"},
        {"SHOW RESOURCE QUEUE ^STATS", "expected `STAT`"},
        {"SELECT 1 SETTINGS target_resource_queue = ^q", "in single quotes"},
        {"SELECT 1 SETTINGS resource_queue_max_wait_ms = ^-1", "milliseconds"},
        {"SELECT (SELECT 1 SETTINGS ^target_resource_queue = 'q')", "outermost SETTINGS"},
        {"SELECT 1; ^SELECT 2", "expected one statement"},
    };
    for (auto [sql, cause] : cases) {
        const std::size_t place = sql.find('^');
        sql.erase(place, 1);
        CHECK_THROWS_WITH(parse("\n" + sql),
                          contains("query:2:" + std::to_string(place + 1) + ": ") && contains(cause));
    }
}

TEST_CASE("SHOW CREATE parses back to the same queue, whatever its names") {
    harness::check_property(
        [] {
            const auto keyword =
                rc::gen::element<std::string>("all", "NONE", "Current", "if", "OR", "on", "set", "to", "memory",
                                              "except", "current_user", "1e3", "a`; DROP", "\\", "--");
            const auto name = rc::gen::oneOf(keyword, rc::gen::nonEmpty<std::string>());
            const definition original{
                *name,
                {*rc::gen::nonZero<std::uint64_t>(), *rc::gen::nonZero<std::uint32_t>(),
                 static_cast<priority>(*rc::gen::inRange(1, 6)), *rc::gen::inRange(0, 3)},
                {*rc::gen::resize(3, rc::gen::container<std::vector<std::string>>(name)), *rc::gen::arbitrary<bool>()},
                *rc::gen::oneOf(name, rc::gen::just(std::string{}))};
            controller queues{UINT64_MAX};
            run(queues, to_sql(original));
            RC_ASSERT(queues.all().at(0).definition == original);
            RC_ASSERT(run(queues, "SHOW CREATE RESOURCE QUEUE " + detail::sql_name(original.name)).rows ==
                      rows{{to_sql(original)}});
        },
        300);
}

}  // namespace
}  // namespace queues_test
