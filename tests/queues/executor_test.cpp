#include "pushdown/queues/executor.hpp"

#include <future>
#include <stop_token>
#include <string>

#include "queues/helpers.hpp"

namespace queues_test {
namespace {

using pushdown::embedded::engine;

/// Holds about `mebibytes`, a power of two, until it is stopped, and a quarter more while it grows to that.
/// The engine counts in steps of 4 MiB a thread, so leave room on both sides.
std::string hog(int mebibytes) {
    return fmt::format(
        "SELECT uniqExact(number % {}), sum(sleep(0.001)) FROM system.numbers SETTINGS max_execution_time = 100"
        ", low_priority_query_wait_time_ms = 1",  // or it would crawl beside one of a higher priority
        mebibytes * 65536 - 1000);
}

struct served_engine {
    /// A query in a session and a thread of its own, which is cancelled when this goes.
    struct background {
        background(executor& owner, const std::string& queue, const std::string& sql)
            : outcome{std::async(std::launch::async, [&owner, queue, sql, stop = cancel.get_token()] {
                  return code_of([&] { session{owner, forcing(queue, 100s)}.query(sql, "TSV", stop); });
              })} {}
        ~background() { cancel.request_stop(); }

        std::stop_source cancel;
        std::future<int> outcome;
    };

    std::string text(std::string_view sql, std::string_view format = "TSV") { return user.query(sql, format).text(); }
    int code(std::string_view sql) {
        return code_of([&] { text(sql); });
    }

    engine database;
    controller queues{4_GiB};
    executor enforcer{queues, database, 5ms};
    session user{enforcer};
};

TEST_CASE_METHOD(served_engine, "the vendor's example") {
    text(
        "CREATE RESOURCE QUEUE IF NOT EXISTS test_queue ON CLUSTER cluster SET MEMORY = 1073741824, CONCURRENCY = 20, "
        "ISOLATE = 0, PRIORITY = NORMAL TO default;");
    text(
        "CREATE RESOURCE QUEUE IF NOT EXISTS anonymous_queue ON CLUSTER cluster SET MEMORY = 1073741824, "
        "CONCURRENCY = 20, ISOLATE = 1, PRIORITY = LOW;");
    const std::string created =
        "CREATE RESOURCE QUEUE test_queue ON CLUSTER cluster SET MEMORY = 1073741824, CONCURRENCY = 20, "
        "PRIORITY = NORMAL, ISOLATE = 0 TO default\n";
    CHECK(text("SHOW CREATE resource queue test_queue") == created);
    CHECK(text("SHOW CREATE resource queue CURRENT") == created);
    CHECK(text("SHOW RESOURCE QUEUES FORMAT TSVWithNamesAndTypes") ==
          "name\tconcurrency\tmemory\tisolate\tpriority\troles\n"
          "String\tUInt32\tUInt64\tUInt8\t"
          R"(Enum8(\'LOWEST\' = 1, \'LOW\' = 2, \'NORMAL\' = 3, \'HIGH\' = 4, \'HIGHEST\' = 5))"
          "\tArray(String)\n"
          "anonymous_queue\t20\t1073741824\t1\tLOW\t[]\n"
          "test_queue\t20\t1073741824\t0\tNORMAL\t['default']\n");

    const std::string count =
        "SELECT count (distinct intDiv(number, 10)) FROM numbers(100000) settings "
        "target_resource_queue='anonymous_queue'";
    CHECK(text(count) == "10000\n");
    text("DROP RESOURCE QUEUE IF EXISTS test_queue");
    text("DROP RESOURCE QUEUE IF EXISTS anonymous_queue");
    CHECK(code(count) == 13006);
    CHECK(text("SHOW RESOURCE QUEUE STAT ALL", "CSVWithNames") ==
          R"("name","running_query","waiting_query","grabbing_query","allocated_memory","grabbed_memory","free_memory")"
          "\n");
}

TEST_CASE_METHOD(served_engine, "names stay text on their way through the engine") {
    const std::string name = "a'); DROP\\\n`";
    queues.create({name, {.memory = 1}, {{name}}});
    const auto shown = nlohmann::json::parse(text("SHOW RESOURCE QUEUES", "JSONEachRow"));
    CHECK(shown["name"] == name);
    CHECK(shown["roles"][0] == name);
}

TEST_CASE_METHOD(served_engine, "a queue sets the cap and priority for the length of a query") {
    text("CREATE RESOURCE QUEUE lender MEMORY = 50000000, PRIORITY = LOWEST");
    text("CREATE RESOURCE QUEUE q MEMORY = 100000000, PRIORITY = HIGH");
    const std::string limits = "SELECT getSetting('max_memory_usage'), getSetting('priority'), currentDatabase()";
    text("SET target_resource_queue = 'q'");
    CHECK(text(limits) == "150000000\t2\tdefault\n");
    CHECK(text(limits + " SETTINGS max_memory_usage = 0, priority = 1") == "150000000\t2\tdefault\n");
    CHECK(text(limits + " SETTINGS priority = 1, max_threads = 1, max_memory_usage = '90M'") ==
          "90000000\t2\tdefault\n");
    CHECK(text(limits + " SETTINGS priority = 7, target_resource_queue = ''") == "0\t7\tdefault\n");
    text("CREATE VIEW stored AS SELECT 1 SETTINGS priority = 3");
    CHECK_THAT(text("SHOW CREATE stored"), contains("priority = 3"));
    text("SET max_memory_usage = 120000000, priority = 9");
    text("USE system");
    CHECK(text(limits) == "120000000\t2\tsystem\n");
    CHECK(text(limits + " SETTINGS target_resource_queue = 'lender'") == "50000000\t5\tsystem\n");
    text("SET max_threads = 1, target_resource_queue = ''");
    CHECK(text(limits) == "120000000\t9\tsystem\n");
    CHECK(user.run(parse("SELECT {n:UInt8}"), {{"n", "7"}}).text() == "7\n");

    CHECK_THROWS_AS(text("SET target_resource_queue = 'q', no_such_setting = 1"), pushdown::embedded::error);
    CHECK(text(limits) == "120000000\t9\tsystem\n");
}

TEST_CASE_METHOD(served_engine, "a real wait ends in 13005 or in a slot, and STAT shows it") {
    text("CREATE RESOURCE QUEUE q MEMORY = 200000000, CONCURRENCY = 1 TO default");
    background running{enforcer, "q", hog(16)};
    REQUIRE(eventually([&] { return queues.named("q").allocated_memory >= 8_MiB; }));
    background waiting{enforcer, "q", "SELECT 1"};
    REQUIRE(eventually([&] { return queues.named("q").waiting_query == 1; }));

    const auto stat = nlohmann::json::parse(text("SHOW RESOURCE QUEUE STAT", "JSONEachRow"));
    CHECK(stat["running_query"] == 1);
    CHECK(stat["waiting_query"] == 1);
    CHECK(stat["allocated_memory"].get<std::uint64_t>() >= 8_MiB);
    CHECK(stat["allocated_memory"].get<std::uint64_t>() + stat["free_memory"].get<std::uint64_t>() == 200000000);
    CHECK(code("SELECT 1 SETTINGS resource_queue_max_wait_ms = 30") == 13005);
    CHECK(code("KILL QUERY WHERE query_id = 'none' ASYNC") == 0);

    running.cancel.request_stop();
    CHECK(running.outcome.get() == 735);
    CHECK(waiting.outcome.get() == 0);
    CHECK(queues.named("q").free_memory == 200000000);
}

TEST_CASE_METHOD(served_engine, "a query that outgrows the pool gets 241") {
    text("CREATE RESOURCE QUEUE q MEMORY = 30000000 TO default");
    CHECK_THROWS_WITH(text(hog(64)),
                      contains("Code: 241. A query outgrew resource queue `q`") && contains("MEMORY_LIMIT_EXCEEDED"));
    CHECK(code(hog(64) + ", max_memory_usage = 0") == 241);
    {
        ticket neighbour = queues.admit({});  // the engine knows nothing of it, so only the monitor can stop the query
        neighbour.allocate(29000000);
        CHECK_THROWS_WITH(text(hog(8) + ", log_comment = 'mine'"), contains("Code: 241. A query that holds"));
    }
    CHECK(text("SELECT 1") == "1\n");
    CHECK(queues.named("q").free_memory == 30000000);
}

TEST_CASE_METHOD(served_engine, "a borrower is really killed when the owner needs its memory") {
    queues.create({"reports", {.memory = 1_MiB, .priority = priority::high}});
    // One fits with room to spare, and two collide before the owner's use passes the low watermark.
    queues.create({"loads", {.memory = 104_MiB, .priority = priority::low}});
    background borrower{enforcer, "reports", hog(64)};
    REQUIRE(eventually([&] { return queues.named("loads").grabbed_memory >= 56_MiB; }));
    CHECK(queues.named("loads").grabbing_query == 1);

    background owner{enforcer, "loads", hog(64)};
    CHECK(borrower.outcome.get() == 394);
    CHECK(text("SELECT count() FROM system.processes WHERE query LIKE 'SELECT uniqExact%'") == "1\n");
    CHECK(queues.named("loads").grabbed_memory == 0);
    owner.cancel.request_stop();
    CHECK(owner.outcome.get() == 735);
}

}  // namespace
}  // namespace queues_test
