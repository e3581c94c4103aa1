// Ten million rows, read into structs and inserted from them, beside clickhouse-cpp on the same server.
// Neither side compresses.

#ifdef PUSHDOWN_HAS_CLICKHOUSE_CPP
#include <clickhouse/client.h>
#endif
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <functional>
#include <range/v3/view/iota.hpp>
#include <range/v3/view/transform.hpp>
#include <stdexcept>

#include "../target.hpp"
#include "harness/cluster.hpp"
#include "pushdown/fetch.hpp"
#include "pushdown/insert.hpp"

using namespace pushdown;

namespace {

constexpr std::uint64_t all_rows = 10'000'000;

constexpr auto visits = ddl<R"(CREATE TABLE visits (
    id UInt64, at DateTime, user UInt32, country LowCardinality(String), url String, amount Float64)
    ENGINE = MergeTree ORDER BY id)">;

struct visit {
    std::uint64_t id = 0;
    std::chrono::sys_seconds at;
    std::uint32_t user = 0;
    std::string country;
    std::string url;
    double amount = 0;
};

/// Rows that cost next to nothing to make, so that the clients are what is measured.
auto made_up(std::uint64_t count) {
    static std::vector<visit> pool = [] {
        std::vector<visit> rows;
        rows.reserve(8192);
        for (std::uint32_t i = 0; i < 8192; ++i)
            rows.push_back({0, std::chrono::sys_seconds{std::chrono::seconds{1'780'000'000 + i}}, i * 7919 % 100'003,
                            fmt::format("C{}", i * 31 % 50), fmt::format("/items/{}/reviews", i * 613), i / 8.0});
        return rows;
    }();
    return ranges::views::iota(std::uint64_t{0}, count) |
           ranges::views::transform([](std::uint64_t id) -> const visit& {
               visit& row = pool[id % 8192];
               row.id = id;
               return row;
           });
}

/// Takes in every member, in any order of rows. It is not inlined, so each side must make whole structs.
[[gnu::noinline]] std::uint64_t digest(const visit& row) {
    return row.id * row.user + row.at.time_since_epoch().count() + row.country.back() + row.url.size() + row.url[7] +
           static_cast<std::uint64_t>(row.amount);
}

std::uint64_t digest_of(auto&& rows) {
    std::uint64_t sum = 0;
    for (const visit& row : rows) sum += digest(row);
    return sum;
}

void expect_same(std::uint64_t seen, std::uint64_t wanted) {
    if (seen != wanted) throw std::logic_error{"the rows are not those that were inserted"};
}

/// Merges would run into the next measurement.
void start_afresh(const http::client& db) {
    db.query("DROP TABLE IF EXISTS visits SYNC");
    db.query(to_ddl<visits>());
    db.query("SYSTEM STOP MERGES visits");
}

double peak_megabytes_after(const http::client& db, std::uint64_t rows) {
    start_afresh(db);
    insert<visits>(db, made_up(rows));
    expect_same(digest_of(fetch<visit>(db, from<visits>)), digest_of(made_up(rows)));
    rusage used{};
    ::getrusage(RUSAGE_SELF, &used);
    return static_cast<double>(used.ru_maxrss) / 1024;
}

#ifdef PUSHDOWN_HAS_CLICKHOUSE_CPP

namespace ch = clickhouse;

std::uint64_t read_with(ch::Client& client) {
    std::uint64_t sum = 0;
    visit row;
    client.Select("SELECT * FROM visits", [&](const ch::Block& block) {
        if (block.GetRowCount() == 0) return;
        const auto id = block[0]->AsStrict<ch::ColumnUInt64>();
        const auto at = block[1]->AsStrict<ch::ColumnDateTime>();
        const auto user = block[2]->AsStrict<ch::ColumnUInt32>();
        const auto country = block[3]->AsStrict<ch::ColumnLowCardinalityT<ch::ColumnString>>();
        const auto url = block[4]->AsStrict<ch::ColumnString>();
        const auto amount = block[5]->AsStrict<ch::ColumnFloat64>();
        for (std::size_t i = 0, rows = block.GetRowCount(); i < rows; ++i) {
            row.id = id->At(i);
            row.at = std::chrono::sys_seconds{std::chrono::seconds{at->At(i)}};
            row.user = user->At(i);
            row.country = country->At(i);
            row.url = url->At(i);
            row.amount = amount->At(i);
            sum += digest(row);
        }
    });
    return sum;
}

/// As one INSERT of many blocks, which is its quickest way in constant memory.
void insert_with(ch::Client& client) {
    constexpr std::size_t block_rows = 65'536;
    ch::Block block = client.BeginInsert("INSERT INTO visits VALUES");
    const auto id = block[0]->AsStrict<ch::ColumnUInt64>();
    const auto at = block[1]->AsStrict<ch::ColumnDateTime>();
    const auto user = block[2]->AsStrict<ch::ColumnUInt32>();
    const auto country = block[3]->AsStrict<ch::ColumnLowCardinalityT<ch::ColumnString>>();
    const auto url = block[4]->AsStrict<ch::ColumnString>();
    const auto amount = block[5]->AsStrict<ch::ColumnFloat64>();
    for (const visit& row : made_up(all_rows)) {
        id->Append(row.id);
        at->Append(row.at.time_since_epoch().count());
        user->Append(row.user);
        country->Append(row.country);
        url->Append(std::string_view{row.url});
        amount->Append(row.amount);
        if ((row.id + 1) % block_rows != 0 && row.id + 1 != all_rows) continue;
        block.RefreshRowCount();
        client.SendInsertBlock(block);
        block.Clear();
    }
    client.EndInsert();
}

class timings {
public:
    void add(const std::function<void()>& call) {
        const std::clock_t cpu = std::clock();
        const auto start = std::chrono::steady_clock::now();
        call();
        wall_.push_back(std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count());
        cpu_.push_back(static_cast<double>(std::clock() - cpu) / CLOCKS_PER_SEC);
    }

    double wall() const { return median(wall_); }
    double cpu() const { return median(cpu_); }

private:
    static double median(std::vector<double> all) {
        std::ranges::sort(all);
        return all[all.size() / 2];
    }

    std::vector<double> wall_;
    std::vector<double> cpu_;
};

void compare(const harness::cluster& server, const http::client& db, bench::targets& target) {
    ch::Client client{ch::ClientOptions{}.SetHost("127.0.0.1").SetPort(static_cast<std::uint16_t>(server.tcp_port()))};
    const std::uint64_t wanted = digest_of(made_up(all_rows));
    timings reads[2];
    timings inserts[2];
    for (int turn = 0; turn < 14; ++turn) {
        const int side = (turn + 1) / 2 % 2;  // ours, theirs, theirs, ours, ...
        start_afresh(db);
        inserts[side].add([&] { side == 0 ? void(insert<visits>(db, made_up(all_rows))) : insert_with(client); });
        reads[side].add(
            [&] { expect_same(side == 0 ? digest_of(fetch<visit>(db, from<visits>)) : read_with(client), wanted); });
    }
    for (const auto& [what, both] : {std::pair{"read", reads}, std::pair{"insert", inserts}}) {
        const double ratio = both[0].wall() / both[1].wall();
        fmt::print(
            "{}: {:.2f} s against clickhouse-cpp's {:.2f} s: {:.2f} x {}; the client's CPU: {:.2f} s against {:.2f} "
            "s\n",
            what, both[0].wall(), both[1].wall(), ratio, target.at_most(ratio, 1), both[0].cpu(), both[1].cpu());
    }
}

#else

void compare(const harness::cluster& /*server*/, const http::client& /*db*/, bench::targets& /*target*/) {
    fmt::print("skipped the comparison: CMAKE_PREFIX_PATH does not lead to clickhouse-cpp\n");
}

#endif

}  // namespace

int main() {
    const harness::cluster server{1};
    const http::client db{{.url = server.url()}};
    bench::targets target;

    const double few = peak_megabytes_after(db, all_rows / 10);
    const double many = peak_megabytes_after(db, all_rows);
    fmt::print("peak memory: {:.0f} MB after a million rows each way, {:.0f} MB after ten million: {:.2f} x {}\n", few,
               many, many / few, target.at_most(many / few, 1.25));
    compare(server, db, target);
    return target.exit_status();
}
