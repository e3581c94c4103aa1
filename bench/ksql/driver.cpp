// The test driver's time must be linear in the records, and its memory flat where the statements keep no state.

#include <fmt/core.h>
#include <malloc.h>

#include <ctime>
#include <string>

#include "pushdown/ksql/test_driver.hpp"

namespace {

using namespace pushdown;

constexpr int few = 100'000;
constexpr int many = 1'000'000;
constexpr double slowest_ratio = 12.5;
constexpr double largest_growth = 1.1;

const std::string declarations = R"(
    CREATE STREAM clicks (id INT KEY, page STRING, bytes INT) WITH (KAFKA_TOPIC='clicks', VALUE_FORMAT='JSON');
    CREATE STREAM views (id INT KEY, page STRING, bytes INT) WITH (KAFKA_TOPIC='views', VALUE_FORMAT='JSON');
    CREATE TABLE pages (id INT PRIMARY KEY, page STRING, bytes INT) WITH (KAFKA_TOPIC='views', VALUE_FORMAT='JSON');)";

struct workload {
    const char* name;
    bool stateless;
    const char* sql;
};

constexpr workload workloads[] = {
    {"filter and re-key", true,
     "CREATE STREAM big AS SELECT id, page, bytes * 8 AS bits FROM clicks WHERE bytes > 100;"
     "CREATE STREAM by_page AS SELECT page, id, bits FROM big PARTITION BY page;"},
    {"group", false, "CREATE TABLE totals AS SELECT page, COUNT(*), SUM(bytes) FROM clicks GROUP BY page;"},
    {"stream-table join", false, "CREATE STREAM j AS SELECT * FROM clicks c LEFT JOIN pages p ON c.id = p.id;"},
    {"stream-stream join", false,
     "CREATE STREAM j AS SELECT * FROM clicks c JOIN views v WITHIN 1 SECOND GRACE PERIOD 1 SECOND ON c.id = v.id;"}};

struct cost {
    double seconds = 0;
    double heap_bytes = 0;
    std::size_t outputs = 0;
};

cost measure(const workload& load, int records) {
    malloc_trim(0);  // or this run would pay for tidying up after the last
    const std::clock_t start = std::clock();
    const std::size_t heap_before = mallinfo2().uordblks + mallinfo2().hblkhd;
    ksql::test_driver driver{ksql::pipeline{declarations + load.sql}};
    std::size_t outputs = 0;
    for (int i = 0; i < records; ++i) {
        const nlohmann::json value{{"PAGE", "/page/" + std::to_string(i % 1001)}, {"BYTES", i % 499}};
        outputs += driver.send({i % 2 == 0 ? "views" : "clicks", i / 2, value, i}).size();
    }
    return {static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC,
            static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd - heap_before), outputs};
}

}  // namespace

int main() {
    bool met = true;
    fmt::print("{:<20}{:>12}{:>12}{:>12}{:>12}\n", "1M over 100k records", "CPU time", "heap", "outputs", "records/s");
    for (const workload& load : workloads) {
        measure(load, few);  // fills the allocator's caches
        const cost small = measure(load, few);
        const cost large = measure(load, many);
        const double time = large.seconds / small.seconds;
        const double heap = large.heap_bytes / small.heap_bytes;
        const bool within = time <= slowest_ratio && (!load.stateless || heap <= largest_growth);
        fmt::print("{:<20}{:>11.1f}x{:>11.2f}x{:>11.1f}x{:>12.0f}{}\n", load.name, time, heap,
                   static_cast<double>(large.outputs) / static_cast<double>(small.outputs), many / large.seconds,
                   within ? "" : "  MISSED");
        met = met && within;
    }
    fmt::print("targets: time at most {}x; heap at most {}x without state\n", slowest_ratio, largest_growth);
    return met ? 0 : 1;
}
