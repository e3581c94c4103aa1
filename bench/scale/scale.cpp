// Slow queries on a real server at a realistic size: as written, on the tuned engine, rewritten, and fixed by hand.
#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "../target.hpp"
#include "../workload.hpp"
#include "harness/cluster.hpp"

namespace {

constexpr std::size_t way_count = 4;
using ways = std::array<std::string, way_count>;

struct usage {
    double bytes = 0;
    double milliseconds = 0;
    double memory = 0;
};

/// The median of each way, by the server's own log. They take turns, so that a busy moment hits them alike.
std::array<usage, way_count> measure(const harness::session& server, std::size_t number, const ways& forms) {
    constexpr int rounds = 3;
    const std::string rows = server.query(forms[0]).text();
    for (int round = 0; round < rounds; ++round)
        for (std::size_t way = 0; way < way_count; ++way)
            if (server.query({forms[way], {}, {{"log_comment", fmt::format("{}.{}", number, way)}}}).text() != rows)
                throw std::runtime_error{"other rows from: " + forms[way]};
    server.query("SYSTEM FLUSH LOGS");
    std::istringstream medians{
        server
            .query(fmt::format("SELECT median(read_bytes), median(dateDiff('us', query_start_time_microseconds, "
                               "event_time_microseconds)) / 1000, median(memory_usage) FROM system.query_log "
                               "WHERE type = 'QueryFinish' AND log_comment LIKE '{}._' GROUP BY log_comment "
                               "ORDER BY log_comment",
                               number))
            .text()};
    std::array<usage, way_count> all;
    for (usage& one : all) medians >> one.bytes >> one.milliseconds >> one.memory;
    return all;
}

}  // namespace

int main() {
    const harness::cluster node{1, {}, harness::query_log::on};
    const harness::session server = node.connect();
    server.query("SET use_query_condition_cache = 0");  // or a repeated query would skip what the first had to read
    fmt::print(stderr, "filling 41 million rows\n");
    const bench::script shop{std::filesystem::path{PUSHDOWN_SOURCE_DIR} / "bench/scale/shop.sql"};
    for (const std::string& statement : shop.setup) server.query(statement);

    std::array<bench::geometric_mean, way_count> fewer_bytes;
    std::array<bench::geometric_mean, way_count> faster;
    fmt::print("| MB read, ms, peak MB | As written | Tuned engine | Ours | By hand |\n|---|--:|--:|--:|--:|\n");
    for (std::size_t number = 0; number < shop.cases.size(); ++number) {
        const auto& [name, sql] = shop.cases[number];
        const std::string* twin = shop.twin_of(name);
        if (twin == nullptr) continue;
        const auto used = measure(server, number, {sql, sql + bench::best_settings, shop.rewritten(sql), *twin});
        fmt::print("| {} |", name);
        for (std::size_t way = 0; way < way_count; ++way) {
            fmt::print(" {:.1f}, {:.0f}, {:.0f} |", used[way].bytes / 1e6, used[way].milliseconds,
                       used[way].memory / 1e6);
            fewer_bytes[way].add(used[0].bytes / used[way].bytes);
            faster[way].add(used[0].milliseconds / used[way].milliseconds);
        }
        fmt::print("\n");
        std::fflush(stdout);
    }
    bench::targets figures;
    fmt::print("times fewer bytes: ours {:.1f} {}, the tuned engine {:.1f}, by hand {:.1f}\n", fewer_bytes[2].value(),
               figures.at_least(fewer_bytes[2].value(), 15), fewer_bytes[1].value(), fewer_bytes[3].value());
    fmt::print("times faster: ours {:.1f} {}, the tuned engine {:.1f}, by hand {:.1f}\n", faster[2].value(),
               figures.at_least(faster[2].value(), 3), faster[1].value(), faster[3].value());
    return figures.exit_status();
}
