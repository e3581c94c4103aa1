#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "harness/catch.hpp"
#include "harness/cli.hpp"
#include "harness/cluster.hpp"

namespace on_server {

using namespace pushdown;
using namespace std::chrono_literals;
using harness::contains;

inline const std::string password = "s3cr&t w0rd";

inline const std::vector<harness::user> users{
    {.name = "reader", .settings = {{"readonly", "2"}}, .password = password},
    {.name = "strict", .settings = {{"readonly", "1"}}, .password = password},
    {.name = "tenant", .policies = {{"guarded", "tenant = 1"}}, .password = password},
    {.name = "guest", .grants = {"SELECT ON default.*"}, .password = password},
    {.name = "zoned", .settings = {{"session_timezone", "Asia/Tokyo"}}, .password = password}};

/// 200 granules in each table, whose phones are rare and whose tenants are everywhere.
inline const std::string shop = R"(
CREATE TABLE orders (id UInt64, day Date, tenant UInt8, phone String, note String) ENGINE = ReplacingMergeTree
PARTITION BY toYYYYMM(day) ORDER BY (day, id) SETTINGS index_granularity = 64, min_bytes_for_wide_part = 0;
SYSTEM STOP MERGES orders;
INSERT INTO orders SELECT number, toDate('2026-01-01') + intDiv(number, 128), number % 3,
    concat('p', toString(intDiv(number, 6))), repeat('x', 200) FROM numbers(12800);
INSERT INTO orders SELECT id, day, tenant, phone, repeat('y', 200) FROM orders WHERE id % 8 = 0;
CREATE TABLE hits (id UInt64, site UInt16, url String, shop UInt16, ms UInt32, load Float64)
ENGINE = MergeTree ORDER BY id SETTINGS index_granularity = 64;
INSERT INTO hits SELECT number, number % 5, concat('/', toString(intDiv(number, 4))), number % 50, number % 997,
    number / 7 FROM numbers(12800);
CREATE TABLE all_hits AS hits ENGINE = Distributed(shards, default, hits);
CREATE VIEW aged AS SELECT id, dateDiff('day', day, toDate('2026-04-11')) AS age, tenant, phone, note FROM orders FINAL;
CREATE VIEW guarded AS SELECT id, dateDiff('day', day, toDate('2026-04-11')) AS age, tenant FROM orders FINAL;
CREATE VIEW lent SQL SECURITY NONE AS SELECT id, dateDiff('day', day, toDate('2026-04-11')) AS age FROM orders FINAL;
)";

inline const std::string by_age = "SELECT * FROM aged WHERE age < 3";
inline const std::string by_phone = "SELECT * FROM orders FINAL WHERE phone = 'p500'";

/// One node for the cases that leave its tables as they are.
inline const harness::cluster& node() {
    static const harness::cluster started{1, users, harness::query_log::on};
    [[maybe_unused]] static const bool is_filled = (started.run_everywhere(shop), true);
    return started;
}

inline http::options login(const std::string& user = "default", const harness::cluster& nodes = node()) {
    return {.url = nodes.url(), .user = user, .password = user == "default" ? "" : password};
}

inline http::client as(const std::string& user = "default", const harness::cluster& nodes = node()) {
    return http::client{login(user, nodes)};
}

inline harness::cli_outcome run_as(const http::options& who, std::vector<std::string> words) {
    ::setenv("CLICKHOUSE_USER", who.user.c_str(), 1);
    ::setenv("CLICKHOUSE_PASSWORD", who.password.c_str(), 1);
    words.insert(words.begin() + 1, {"--server", who.url});
    return harness::run_cli(words);
}

inline std::vector<text_row> sorted_rows(const http::client& db, const std::string& sql) {
    std::vector<text_row> rows = detail::parse_tsv(db.query(sql).text());
    std::ranges::sort(rows);
    return rows;
}

/// What a call throws, which it must.
inline clickhouse_error failure_of(const auto& call) {
    try {
        call();
    } catch (const clickhouse_error& thrown) {
        return thrown;
    }
    throw std::logic_error{"the call did not fail"};
}

inline bool comes_true(const auto& test) {
    for (int tries = 0; tries < 1000 && !test(); ++tries) std::this_thread::sleep_for(20ms);
    return test();
}

}  // namespace on_server
