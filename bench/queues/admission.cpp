// What it costs to admit and release one query with nobody else about, beside a semaphore.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <semaphore>
#include <string>
#include <thread>
#include <vector>

#include "../target.hpp"
#include "pushdown/queues/controller.hpp"

namespace {

using namespace pushdown::queues;

void semaphore(benchmark::State& state) {
    std::counting_semaphore<> slots{20};
    for ([[maybe_unused]] auto round : state) {
        slots.acquire();
        benchmark::DoNotOptimize(slots);
        slots.release();
    }
}

/// Each queue has a user of its own. Requests go round the same number of them, spread evenly, whatever the size.
void admit(benchmark::State& state, bool forced) {
    constexpr std::size_t busy_queues = 10;
    const auto count = static_cast<std::size_t>(state.range(0));
    controller queues{count};
    std::vector<request> requests;
    for (std::size_t i = 0; i < count; ++i) {
        const std::string name = fmt::format("queue_{:04}", i);
        const std::string user = fmt::format("user_{:04}", i);
        queues.create({name, {.memory = 1}, {{user}}});
        if (i % (count / busy_queues) == 0) requests.push_back({user, forced ? name : ""});
    }
    while (state.KeepRunningBatch(busy_queues))
        for (const request& each : requests) benchmark::DoNotOptimize(queues.admit(each));
}

/// Keeps the best time of each benchmark, which is the one least disturbed.
struct fastest : benchmark::BenchmarkReporter {
    bool ReportContext(const Context&) override { return true; }  // NOLINT(readability-identifier-naming)
    void ReportRuns(const std::vector<Run>& runs) override {      // NOLINT(readability-identifier-naming)
        for (const Run& run : runs) {
            double& best = nanoseconds.try_emplace(run.benchmark_name(), run.GetAdjustedCPUTime()).first->second;
            best = std::min(best, run.GetAdjustedCPUTime());
        }
    }
    std::map<std::string, double> nanoseconds;
};

BENCHMARK(semaphore)->MinTime(0.1);
BENCHMARK_CAPTURE(admit, by_user, false)->Arg(10)->Arg(1000)->MinTime(0.1);
BENCHMARK_CAPTURE(admit, forced, true)->Arg(10)->Arg(1000)->MinTime(0.1);

}  // namespace

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    std::thread{[] {}}.join();  // glibc's mutexes skip their atomic instructions until a second thread has run
    fastest times;
    for (int round = 0; round < 9; ++round) benchmark::RunSpecifiedBenchmarks(&times);

    const auto time = [&](const std::string& name) { return times.nanoseconds.at(name + "/min_time:0.100"); };
    const double baseline = time("semaphore");
    fmt::print("std::counting_semaphore: {:.1f} ns\n", baseline);
    bench::targets target;
    for (const std::string routing : {"by_user", "forced"}) {
        const double few = time("admit/" + routing + "/10");
        const double many = time("admit/" + routing + "/1000");
        fmt::print("{}, 10 queues: {:.1f} ns, {:.2f} x the semaphore {}\n", routing, few, few / baseline,
                   target.at_most(few / baseline, 5));
        fmt::print("{}, 1000 queues: {:.1f} ns, {:.2f} x 10 queues {}\n", routing, many, many / few,
                   target.at_most(many / few, 1.25));
    }
    return target.exit_status();
}
