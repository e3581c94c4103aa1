// usage: speed PUSHDOWN FOLDER_OF_SCHEMAS
// A verdict beside the engine's EXPLAIN, catalogs of growing size, and the command on public schemas.

#include <fcntl.h>
#include <fmt/core.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <ctime>
#include <filesystem>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "../target.hpp"
#include "pushdown/catalog.hpp"
#include "pushdown/embedded/engine.hpp"
#include "pushdown/embedded/script.hpp"
#include "pushdown/report/explanation.hpp"

namespace {

using namespace pushdown;

/// The fastest of several runs, which is the one least disturbed, in microseconds.
double fastest(int runs, const auto& action) {
    std::chrono::duration<double, std::micro> best = std::chrono::hours{1};
    for (int i = 0; i < runs; ++i) {
        const auto start = std::chrono::steady_clock::now();
        action();
        best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    }
    return best.count();
}

/// The same in CPU time, for runs so long that other programs would disturb each of them.
double cpu_time(int runs, const auto& action) {
    std::clock_t best = std::numeric_limits<std::clock_t>::max();
    for (int i = 0; i < runs; ++i) {
        const std::clock_t start = std::clock();
        action();
        best = std::min(best, std::clock() - start);
    }
    return 1e6 * static_cast<double>(best) / CLOCKS_PER_SEC;
}

void require(bool holds, const std::string& otherwise) {
    if (!holds) throw std::runtime_error{otherwise};
}

void verdict_beside_explain(bench::targets& target) {
    const source_text layers = read_source(PUSHDOWN_SOURCE_DIR "/tests/conformance/cases/layers.sql");
    const std::string sql = "SELECT count() FROM dds.event_v WHERE event_date = '2026-06-01'";
    // The engine cannot prune by this condition, so `rewrite` adds a bound on `event_date`.
    const std::string unpruned =
        "SELECT count() FROM dds.event_v WHERE dateDiff('day', event_date, toDate('2026-06-04')) < 3";
    embedded::engine server;
    for (const auto& one : embedded::statements(layers.text))
        if (one.case_name.empty()) server.query(one.sql);
    const catalog schema{{layers}};

    const double engine = fastest(100, [&] { server.query("EXPLAIN indexes = 1 " + sql); });
    const double verdict =
        fastest(10'000, [&] { require(verdicts::prunes_partitions(schema.parse(sql)).is_yes(), "no pruning"); });
    const double report = fastest(10'000, [&] { require(explain(schema.parse(sql)).reads.size() == 1, "no read"); });
    const double engine_unpruned = fastest(100, [&] { server.query("EXPLAIN indexes = 1 " + unpruned); });
    const double rewritten =
        fastest(10'000, [&] { require(to_sql(rewrite(schema.parse(unpruned))) != unpruned, "no rewrite"); });
    fmt::print("the engine's EXPLAIN:  {:7.1f} us\n", engine);
    fmt::print("parse, bind, verdict:  {:7.1f} us, {:.0f} x faster {}\n", verdict, engine / verdict,
               target.at_least(engine / verdict, 100));
    fmt::print("parse, bind, explain:  {:7.1f} us, {:.0f} x faster\n", report, engine / report);
    fmt::print("\na query that is rewritten\nthe engine's EXPLAIN:  {:7.1f} us\n", engine_unpruned);
    fmt::print("parse, bind, rewrite:  {:7.1f} us, {:.0f} x faster\n\n", rewritten, engine_unpruned / rewritten);
}

/// Each table has a view, and is altered afterwards.
std::string migrations_for(int tables) {
    std::string sql;
    for (int i = 0; i < tables; ++i)
        sql += fmt::format(
            "CREATE TABLE db.table_{0} (id UInt64, day Date, kind LowCardinality(String), url String, tags "
            "Array(String),"
            " price Decimal(18, 2), seen DateTime('UTC') DEFAULT now(), INDEX by_url url TYPE bloom_filter GRANULARITY "
            "4)"
            " ENGINE = ReplacingMergeTree(seen) PARTITION BY toYYYYMM(day) ORDER BY (id, day);\n"
            "CREATE VIEW db.view_{0} AS SELECT id, day AS event_date, lower(kind) AS kind, price FROM db.table_{0} "
            "FINAL;\n"
            "ALTER TABLE db.table_{0} ADD COLUMN note Nullable(String) AFTER url;\n",
            i);
    return sql;
}

double heap_bytes() {
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// Compares the two larger catalogs. The smallest loads faster, though with as many instructions a table.
void growth(bench::targets& target) {
    struct cost {
        double load = 0;
        double heap = 0;
        double verdict = 0;
    };
    cost smaller;
    cost larger;
    // Or only the large catalogs would pay, in each run, for fresh pages from the system.
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    fmt::print("tables  load, us a table  heap, kB a table  verdict, us\n");
    for (const int tables : {100, 1'000, 10'000}) {
        const std::string sql = migrations_for(tables);
        const double load = cpu_time(50'000 / tables, [&] { catalog::from_text(sql); });
        const double before = heap_bytes();
        const catalog schema = catalog::from_text(sql);
        const double heap = heap_bytes() - before;
        const std::string one = fmt::format("SELECT * FROM db.view_{} WHERE event_date = '2026-06-01'", tables / 2);
        const double verdict =
            fastest(1'000, [&] { require(verdicts::prunes_partitions(schema.parse(one)).is_yes(), "no pruning"); });
        smaller = larger;
        larger = {load / tables, heap / 1000 / tables, verdict};
        fmt::print("{:6}  {:16.1f}  {:16.1f}  {:11.1f}\n", tables, larger.load, larger.heap, larger.verdict);
    }
    const auto compare = [&](const char* what, double ratio, double limit) {
        fmt::print("{}, 10,000 tables over 1,000: {:.2f} x {}\n", what, ratio, target.at_most(ratio, limit));
    };
    compare("load, a table", larger.load / smaller.load, 2);
    compare("heap, a table", larger.heap / smaller.heap, 1.25);
    compare("verdict", larger.verdict / smaller.verdict, 2);
}

/// Runs a program to its end, with its output thrown away.
void run_quietly(std::vector<std::string> words) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    int status = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (status == 0) waitpid(child, &status, 0);
    require(status == 0, words[0] + " failed");
}

void command_on_largest(const std::string& program, const std::filesystem::path& folder, bench::targets& target) {
    if (!std::filesystem::exists(folder)) return fmt::print("\nskipped: {} is absent\n", folder.string());
    const auto largest = std::ranges::max(schema_files(folder), {}, [](const auto& file) { return file_size(file); });
    const relation_info last = catalog::from_files({largest}).relations().back();
    const std::string sql =
        fmt::format("SELECT * FROM {} WHERE {} IS NOT NULL", last.name(), last.columns().at(0).name);
    const double whole = fastest(20, [&] { run_quietly({program, "explain", "--schema", largest, sql}); });
    fmt::print("\npushdown explain on {} ({} kB), from start to exit: {:.1f} ms {}\n\n", largest.filename().string(),
               file_size(largest) / 1000, whole / 1000, target.at_most(whole / 1000, 50));
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> arguments{argv + 1, argv + argc};
    bench::targets target;
    growth(target);  // before the engine's threads share the heap
    command_on_largest(arguments.at(0), arguments.at(1), target);
    verdict_beside_explain(target);
    return target.exit_status();
}
