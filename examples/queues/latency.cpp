// Point queries beside a flood of full scans on a real ClickHouse, without queues and with them.
// usage: examples/run queues [seconds for each measurement]

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <future>
#include <pushdown/pushdown.hpp>
#include <pushdown/queues/executor.hpp>
#include <pushdown/queues/routing.hpp>
#include <string>
#include <thread>
#include <vector>

using namespace pushdown;
using namespace pushdown::queues::literals;
using namespace std::chrono_literals;

namespace {

constexpr auto visits =
    table<"visits">(column<"id", UInt64>, column<"url", String>).engine(merge_tree()).order_by(col<"id">);

auto visit_by_id(std::uint64_t id) { return from<visits>.where(col<"id"> == id); }
auto visits_by_url(const std::string& url) { return from<visits>.where(lower(col<"url">) == url); }

constexpr queues::queue interactive{"interactive", {.memory = 1_GiB, .priority = queues::priority::high}};
constexpr queues::queue batch{"batch", {.memory = 1_GiB, .concurrency = 1, .priority = queues::priority::low}};
constexpr queues::by_pruning policy{interactive.name(), batch.name()};

static_assert(policy.queue_for<decltype(visit_by_id(0))>() == "interactive");
static_assert(policy.queue_for<decltype(visits_by_url(""))>() == "batch");

using stopwatch = std::chrono::steady_clock;
using milliseconds = std::chrono::duration<double, std::milli>;

struct scenario {
    const char* name;
    unsigned scanning_threads;
    bool with_queues;
};

/// Nobody is bound to a queue, so a query that names none runs unrestricted.
void send(queues::session& client, const auto& query, bool with_queues) {
    const statement sent = to_statement(query);
    queues::command command = queues::parse(sent.sql);
    if (with_queues) command.target = policy.queue_for(query);
    client.run(command, sent.parameters);
}

void measure(queues::executor& executor, const scenario& chosen, std::chrono::duration<double> length) {
    const auto end = stopwatch::now() + length;
    std::atomic<int> scans = 0;
    const auto scan = [&] {
        queues::session client{executor, {.max_wait = 10min}};
        while (stopwatch::now() < end) {
            send(client, visits_by_url("/nowhere"), chosen.with_queues);
            if (stopwatch::now() < end) ++scans;
        }
    };
    std::vector<std::future<void>> flood;
    while (flood.size() < chosen.scanning_threads) flood.push_back(std::async(std::launch::async, scan));

    queues::session client{executor};
    std::vector<double> latencies;
    do {
        std::this_thread::sleep_for(10ms);
        const auto start = stopwatch::now();
        send(client, visit_by_id(latencies.size() * 1009), chosen.with_queues);
        latencies.push_back(milliseconds{stopwatch::now() - start}.count());
    } while (stopwatch::now() < end);
    for (auto& each : flood) each.get();

    std::ranges::sort(latencies);
    fmt::print("{:<24}{:>9.1f} ms{:>9.1f} ms{:>12.1f}\n", chosen.name, latencies[latencies.size() / 2],
               latencies[latencies.size() * 95 / 100], scans / length.count());
}

}  // namespace

int main(int argc, char** argv) {
    const std::chrono::duration<double> length{argc > 1 ? std::stod(argv[1]) : 5};
    embedded::engine database;
    database.query(to_ddl<visits>());
    database.query(
        "INSERT INTO visits SELECT number, concat('/Page/', toString(intHash32(number))) FROM numbers(4000000)");
    database.query("OPTIMIZE TABLE visits FINAL");

    queues::controller controller{queues::node{2_GiB, interactive, batch}};
    queues::executor executor{controller, database};

    fmt::print("interactive: {}\n", policy.judge(visit_by_id(0)).reason());
    fmt::print("batch: {}\n\n", policy.judge(visits_by_url("")).reason());
    fmt::print("{:<24}{:>12}{:>12}{:>12}\n", "point queries", "median", "95%", "scans/s");
    const unsigned flood = std::min(8 * std::thread::hardware_concurrency(), 64U);
    measure(executor, {"alone", 0, false}, length);
    measure(executor, {"beside scans, no queues", flood, false}, length);
    measure(executor, {"beside scans, queues", flood, true}, length);
}
