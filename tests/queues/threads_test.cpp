// Built with ThreadSanitizer. Catch2's assertions are not thread-safe, so the threads only count.

#include <array>
#include <atomic>
#include <random>
#include <stop_token>
#include <thread>
#include <vector>

#include "queues/helpers.hpp"

namespace queues_test {
namespace {

constexpr int thread_count = 64;

TEST_CASE("64 threads never exceed the concurrency, and none is forgotten") {
    controller queues{10};
    queues.create({"q", {.memory = 1, .concurrency = 3}});
    std::atomic<int> inside = 0;
    std::atomic<int> too_many = 0;
    std::atomic<int> served = 0;
    const auto client = [&] {
        for (int round = 0; round < 50; ++round) {
            const ticket admitted = queues.admit(forcing("q", 5min));  // a lost wake-up ends in an exception
            if (++inside > 3) ++too_many;
            std::this_thread::yield();
            --inside;
            ++served;
        }
    };
    std::vector<std::jthread> threads;
    while (threads.size() < thread_count) threads.emplace_back(client);
    threads.clear();
    CHECK(too_many == 0);
    CHECK(served == thread_count * 50);
}

TEST_CASE("threads are served in the order of their arrival") {
    controller queues{10};
    queues.create({"q", {.memory = 1, .concurrency = 1}});
    std::vector<unsigned> arrived;
    std::vector<unsigned> served;  // guarded by the one slot
    std::vector<std::jthread> threads;
    ticket holder = queues.admit(forcing("q"));
    for (unsigned i = 1; i <= thread_count; ++i) {
        arrived.push_back(i);
        threads.emplace_back([&, i] {
            const ticket admitted = queues.admit(forcing("q", 5min));
            served.push_back(i);
        });
        REQUIRE(eventually([&] { return queues.named("q").waiting_query == i; }));
    }
    holder.finish();
    threads.clear();
    CHECK(served == arrived);
}

class storm {
public:
    storm() {
        for (unsigned i = 0; i < names.size(); ++i) queues.create(queue_number(i));
    }

    void client(unsigned seed, const std::stop_token& stop) {
        std::minstd_rand random{seed};
        while (!stop.stop_requested()) {
            const int code = code_of([&] {
                ticket query =
                    queues.admit({"u", random() % 4 == 0 ? "" : names[random() % 3], 1ms * (random() % 20)}, stop);
                const std::stop_callback on_kill{query.kill_token(), [this] { kills += queues.all().empty() ? 0 : 1; }};
                const ticket subquery = query.subquery();
                query.allocate(random() % 80);
                std::this_thread::sleep_for(200us);
                query.resize(random() % 80);
                ++served;
            });
            if (code != 0) std::this_thread::sleep_for(1ms);
        }
    }

    void administer(unsigned round) {
        const unsigned which = round % 3;
        code_of([&] {
            if (round % 7 == 0) queues.drop(names[which]);
            queues.alter(names[which], {.memory = 50 + round % 60, .concurrency = 1 + round % 8}, if_absent::skip);
            queues.create(queue_number(which), if_present::keep);
        });
    }

    static definition queue_number(unsigned i) {
        return {names[i], {.memory = 100, .concurrency = 4, .priority = static_cast<priority>(1 + i)}, to_all};
    }

    static constexpr std::array names{"low", "middle", "high"};
    controller queues{600};
    std::atomic<int> served = 0;
    std::atomic<int> kills = 0;
};

TEST_CASE_METHOD(storm, "64 threads borrow, wait and are killed while queues are altered and dropped") {
    std::vector<std::jthread> threads;
    for (unsigned seed = 1; seed <= thread_count; ++seed)
        threads.emplace_back([this, seed](const std::stop_token& stop) { client(seed, stop); });

    unsigned round = 0;
    bool sound = true;
    const bool saw_enough = eventually([&] {
        administer(++round);
        for (const status& each : queues.all()) {
            const options& limits = each.definition.options;
            sound &= each.allocated_memory + each.grabbed_memory <= limits.memory;
            sound &= each.waiting_query == 0 || each.running_query >= limits.concurrency;
        }
        return round > 300 && served > 2000 && kills > 50;
    });
    CHECK(saw_enough);
    CHECK(sound);
    threads.clear();

    for (const status& each : queues.all()) {
        CHECK(each == status{.definition = each.definition, .free_memory = each.definition.options.memory});
        queues.drop(each.definition.name);
    }
    CHECK_NOTHROW(queues.create({"whole node", {.memory = 600}}));
}

}  // namespace
}  // namespace queues_test
