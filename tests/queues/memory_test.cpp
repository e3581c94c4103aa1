#include <array>
#include <cstdint>
#include <stop_token>

#include "queues/helpers.hpp"

namespace queues_test {
namespace {

/// Four pools of 100 bytes, named after their priorities, and room for one more.
struct four_pools {
    explicit four_pools(tuning chosen = {}) : queues{500, std::move(chosen)} {
        queues.create({"lowest", {.memory = 100, .priority = priority::lowest, .isolate = 1}});
        queues.create({"low", {.memory = 100, .priority = priority::low}});
        queues.create({"normal", {.memory = 100, .isolate = 1}});
        queues.create({"high", {.memory = 100, .priority = priority::high}});
    }

    ticket holding(const std::string& queue, std::uint64_t bytes) {
        ticket admitted = queues.admit(forcing(queue));
        admitted.allocate(bytes);
        return admitted;
    }

    /// Allocated, grabbed, free.
    using split = std::array<std::uint64_t, 3>;
    split pool(const std::string& queue) const {
        const status now = queues.named(queue);
        return {now.allocated_memory, now.grabbed_memory, now.free_memory};
    }

    controller queues;
};

TEST_CASE_METHOD(four_pools, "a query fills its own pool, then borrows, and repays first") {
    ticket query = holding("high", 130);
    CHECK(pool("high") == split{100, 0, 0});
    CHECK(pool("low") == split{0, 30, 70});
    CHECK(queues.named("low").grabbing_query == 1);
    CHECK(query.memory_limit() == 200);

    query.release(10);
    CHECK(query.borrowed() == 20);
    query.resize(90);
    CHECK(pool("high") == split{90, 0, 10});
    CHECK(queues.named("low").grabbing_query == 0);
    query.release(1000);
    CHECK(query.held() == 0);
}

TEST_CASE_METHOD(four_pools, "lenders are asked by lowest priority, most free memory and name, for all or nothing") {
    queues.alter("lowest", {.isolate = 0});
    queues.alter("normal", {.priority = priority::low, .isolate = 0});
    queues.create({"a", {.memory = 100, .priority = priority::low}});
    const ticket resident = holding("a", 1);

    ticket query = holding("high", 250);
    CHECK(pool("lowest") == split{0, 100, 0});
    CHECK(pool("low") == split{0, 50, 50});
    query.allocate(110);
    CHECK(pool("normal") == split{0, 100, 0});
    CHECK(pool("a") == split{1, 10, 89});

    const auto before = queues.all();
    CHECK(code_of([&] { query.allocate(140); }) == 241);
    CHECK(code_of([&] { query.allocate(UINT64_MAX); }) == 241);
    CHECK(queues.all() == before);
    query.allocate(139);
}

TEST_CASE_METHOD(four_pools, "isolation and priority decide who may borrow") {
    const auto can_borrow = [&](const std::string& queue) { return code_of([&] { return holding(queue, 101); }) == 0; };
    CHECK(can_borrow("normal"));     // ISOLATE = 1 still borrows
    CHECK_FALSE(can_borrow("low"));  // but does not lend
    queues.alter("normal", {.isolate = 2});
    CHECK_FALSE(can_borrow("normal"));

    const ticket earlier = holding("high", 101);
    queues.alter("low", {.priority = priority::high});
    CHECK_FALSE(can_borrow("high"));  // not from an equal
    CHECK(earlier.borrowed() == 1);
}

TEST_CASE("a queue lends only while its own use is below the watermark") {
    const auto [watermark, mark] = GENERATE(std::pair{0.5, 50}, std::pair{0.25, 25});
    four_pools node{{.low_watermark = watermark}};
    ticket resident = node.holding("low", mark - 1);
    ticket borrower = node.holding("high", 140);
    borrower.allocate(1);  // what is lent is not own use
    resident.allocate(1);
    CHECK(code_of([&] { borrower.allocate(1); }) == 241);
}

TEST_CASE_METHOD(four_pools, "an owner kills by lowest priority, largest loan and newest, as few as it needs") {
    const ticket full[] = {holding("high", 100), holding("normal", 100)};
    const ticket in_order[] = {holding("normal", 10), holding("high", 40)};
    const ticket older = holding("high", 25);
    const ticket newer = holding("high", 25);

    ticket owner = queues.admit(forcing("low"));
    const ticket* victims[] = {&in_order[0], &in_order[1], &newer, &older};
    for (const ticket* victim : victims) {
        CHECK_FALSE(victim->killed());
        const std::uint64_t loan = victim->borrowed();
        owner.allocate(1);
        CHECK(victim->killed().value().code() == error_code::killed);
        CHECK(victim->held() == 0);
        owner.allocate(loan - 1);
    }
    CHECK(pool("low") == split{100, 0, 0});
    CHECK(queues.named("high").running_query == 4);  // a victim keeps its slot until it ends
    CHECK_FALSE(full[0].killed());
}

TEST_CASE_METHOD(four_pools, "an owner reclaims before it borrows, and kills nobody in vain") {
    ticket borrower = holding("high", 150);
    queues.alter("lowest", {.isolate = 0});
    borrower.allocate(60);
    ticket owner = queues.admit(forcing("low"));

    CHECK(code_of([&] { owner.allocate(201); }) == 241);
    CHECK_FALSE(borrower.killed());

    SECTION("though a lender has enough") {
        owner.allocate(60);
        CHECK(owner.borrowed() == 0);
    }
    SECTION("counting on what the victim holds elsewhere") {
        owner.allocate(200);
        CHECK(pool("lowest") == split{0, 100, 0});
    }
    CHECK(code_of([&] { borrower.allocate(1); }) == 394);
    CHECK(code_of([&] { return borrower.subquery(); }) == 394);
}

TEST_CASE_METHOD(four_pools, "a kill reaches its callback, which may use the controller") {
    const ticket borrower = holding("high", 200);
    const ticket uninformed = holding("normal", 100);
    std::uint64_t seen = 0;
    const std::stop_callback on_kill{borrower.kill_token(), [&] { seen = queues.named("low").allocated_memory; }};
    const ticket owner = holding("low", 7);
    CHECK(seen == 7);
    CHECK_FALSE(uninformed.kill_token().stop_requested());

    const ticket told_late = holding("normal", 1);
    queues.drop("low");
    CHECK(told_late.kill_token().stop_requested());
}

TEST_CASE_METHOD(four_pools, "shrinking a pool recalls loans, and stops at its own use") {
    const ticket owner = holding("low", 20);
    const ticket borrower = holding("high", 130);
    queues.alter("low", {.memory = 50});
    CHECK(code_of([&] { queues.alter("low", {.memory = 19, .concurrency = 1}); }) == 36);
    CHECK_FALSE(borrower.killed());
    CHECK(queues.named("low").definition.options.concurrency == 20);

    queues.alter("low", {.memory = 49});
    CHECK_THAT(borrower.killed().value().what(), contains("`low`, which was made smaller") && contains("priorities"));
    CHECK(pool("low") == split{20, 0, 29});
}

TEST_CASE_METHOD(four_pools, "a dropped pool returns to the node after its queries") {
    ticket owner = holding("low", 20);
    const ticket borrower = holding("high", 130);
    queues.drop("low");
    CHECK(borrower.killed());
    CHECK(code_of([&] { return holding("high", 101); }) == 241);
    owner.allocate(80);

    queues.create({"low", {.memory = 100}});
    CHECK(queues.named("low").running_query == 0);
    CHECK(code_of([&] { queues.alter("low", {.memory = 101}); }) == 36);
    owner.finish();
    queues.alter("low", {.memory = 200});
    CHECK(code_of([&] { queues.create({"huge", {.memory = UINT64_MAX}}); }) == 36);
}

}  // namespace
}  // namespace queues_test
