#include <future>
#include <stdexcept>
#include <stop_token>
#include <vector>

#include "queues/helpers.hpp"

namespace queues_test {
namespace {

constexpr queue web{"web", {.memory = 3_GiB, .concurrency = 8, .priority = priority::high}, to("app", "api")};
constexpr queue rest{"rest", {.memory = 1024_MiB, .isolate = 1}, to_all_except("admin")};
constexpr queue spare{"spare", {.memory = 1}};
static_assert(web.options().memory == 3ULL << 30 && rest.options().concurrency == 20 && spare.name() == "spare");

TEST_CASE("typed queues are the same as parsed ones") {
    const controller typed{node{5_GiB, web, rest, spare}};
    controller parsed{5_GiB};
    run(parsed, R"(CREATE RESOURCE QUEUE web MEMORY = 3221225472, CONCURRENCY = 8, PRIORITY = HIGH TO app, api;
                   CREATE RESOURCE QUEUE rest MEMORY = 1073741824, ISOLATE = 1 TO ALL EXCEPT admin;
                   CREATE RESOURCE QUEUE spare MEMORY = 1)");
    CHECK(typed.all() == parsed.all());
    CHECK(typed.node_memory() == 5_GiB);
}

TEST_CASE("a query goes to its user's queue of the highest priority, unless it forces one") {
    controller queues{node{5_GiB, web, rest, spare}};
    CHECK(queues.admit({"api"}).queue() == "web");
    CHECK(queues.admit({"somebody new"}).queue() == "rest");
    CHECK(queues.admit({"api", "spare"}).queue() == "spare");
    CHECK(code_of([&] { return queues.admit({"api", "missing"}); }) == 13006);

    ticket unrestricted = queues.admit({"admin"});
    unrestricted.allocate(100_GiB);
    CHECK(unrestricted.queue().empty());
    CHECK(queues.current({"admin"}).empty());

    queues.alter("rest", {.priority = priority::highest});
    CHECK(queues.admit({"api"}).queue() == "rest");
    queues.drop("rest");
    CHECK(queues.admit({"api"}).queue() == "web");
}

TEST_CASE("the generator picks among bound queues of equal priority") {
    std::size_t turn = 0;
    controller queues{10, {.pick = [&turn](std::size_t count) { return turn++ % count; }}};
    run(queues, R"(CREATE RESOURCE QUEUE b MEMORY = 1 TO ALL; CREATE RESOURCE QUEUE a MEMORY = 1 TO default, default;
                   CREATE RESOURCE QUEUE c MEMORY = 1, PRIORITY = LOW TO default)");
    for (const char* expected : {"a", "b", "a", "b"}) CHECK(queues.admit({}).queue() == expected);
    CHECK(queues.current({}).size() == 2);
}

TEST_CASE("subqueries count and never wait") {
    controller queues{10};
    queues.create({"q", {.memory = 1}});
    const ticket parent = queues.admit(forcing("q"));
    std::vector<ticket> subqueries;
    while (subqueries.size() < 24) subqueries.push_back(parent.subquery());
    CHECK(queues.named("q").running_query == 25);

    for (; subqueries.size() >= 19; subqueries.pop_back())
        CHECK(code_of([&] { return queues.admit(forcing("q")); }) == 13005);
    CHECK(queues.admit(forcing("q")).queue() == "q");
}

TEST_CASE("an exception leaks neither slot nor memory, and a ticket is returned once") {
    controller queues{10};
    queues.create({"q", {.memory = 10, .concurrency = 2}});
    const status idle = queues.named("q");
    const auto failing_query = [&] {
        ticket admitted = queues.admit(forcing("q"));
        admitted.allocate(7);
        ticket moved = std::move(admitted);
        moved = queues.admit(forcing("q"));
        moved.allocate(10);
        throw std::range_error{"the client failed"};
    };
    CHECK_THROWS_AS(failing_query(), std::range_error);
    CHECK(queues.named("q") == idle);

    ticket finished = queues.admit(forcing("q"));
    finished.finish();
    finished.finish();
    CHECK_THROWS_AS(finished.allocate(1), std::logic_error);
    CHECK(queues.named("q") == idle);
}

TEST_CASE("a waiting thread wakes for each thing that can end its wait") {
    controller queues{10};
    queues.create({"q", {.memory = 1, .concurrency = 1}});
    ticket holder = queues.admit(forcing("q"));
    std::stop_source cancel;
    auto waiter = std::async(std::launch::async, [&] {
        return code_of(
            [&] { return queues.admit(forcing("q", std::chrono::milliseconds::max()), cancel.get_token()); });
    });
    REQUIRE(eventually([&] { return queues.named("q").waiting_query == 1; }));

    SECTION("a slot is freed") {
        holder.finish();
        CHECK(waiter.get() == 0);
    }
    SECTION("the concurrency is raised") {
        queues.alter("q", {.concurrency = 2});
        CHECK(waiter.get() == 0);
    }
    SECTION("the queue is dropped") {
        queues.drop("q");
        CHECK(waiter.get() == 13006);
    }
    SECTION("it is cancelled") {
        cancel.request_stop();
        CHECK(waiter.get() == 735);
        CHECK(queues.named("q").waiting_query == 0);
    }
}

TEST_CASE("each error gives its code, its cause and what to do") {
    controller queues{10};
    queues.create({"q", {.memory = 5, .concurrency = 1}});
    ticket holder = queues.admit(forcing("q"));
    CHECK_THROWS_WITH(queues.admit(forcing("q", 1ms)),
                      "Code: 13005. No slot of resource queue `q` came free within resource_queue_max_wait_ms: "
                      "1 running, 0 more waiting. Send fewer queries at once.");
    CHECK_THROWS_WITH(queues.admit(forcing("r")), contains("`r`") && contains("SHOW RESOURCE QUEUES"));
    CHECK_THROWS_WITH(holder.allocate(8), contains("Code: 241") && contains("needs 3 more") && contains("enlarge"));
    CHECK_THROWS_WITH(controller(1, {.low_watermark = 1.5}), contains("watermark"));
}

}  // namespace
}  // namespace queues_test
