// What the client costs in memory, and an audit in time, against a real server.

#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>
#include <cstdint>

#include "../target.hpp"
#include "harness/cluster.hpp"
#include "pushdown/fetch.hpp"
#include "pushdown/tune/audit.hpp"

using namespace pushdown;

namespace {

struct visit {
    BOOST_HANA_DEFINE_STRUCT(visit, (std::uint64_t, id), (std::string, url));
};

double peak_megabytes_after(const http::client& db, int rows) {
    int seen = 0;
    const statement select{
        fmt::format("SELECT number AS id, concat('/item/', toString(id)) AS url FROM numbers({})", rows)};
    for (const visit& row : fetch<visit>(db, select)) seen += row.url.empty() ? 0 : 1;
    if (seen != rows) throw std::logic_error{"rows were lost"};
    rusage used{};
    ::getrusage(RUSAGE_SELF, &used);
    return static_cast<double>(used.ru_maxrss) / 1024;
}

double seconds_of(const auto& call) {
    const auto start = std::chrono::steady_clock::now();
    call();
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

/// A million runs of a thousand shapes.
constexpr std::string_view busy_log = R"(
CREATE TABLE visits (id UInt64, url String) ENGINE = MergeTree ORDER BY id AS SELECT number, toString(number) FROM numbers(200000);
SELECT count() FROM visits WHERE url = '7';
SYSTEM FLUSH LOGS;
INSERT INTO system.query_log (type, event_date, event_time, is_initial_query, query_kind, databases, current_database,
                              Settings, read_bytes, normalized_query_hash, query)
SELECT 'QueryFinish', today(), now(), 1, 'Select', ['default'], 'default', map('max_threads', '4'), number, number % 1000,
       format('SELECT max(id) AS shape_{} FROM visits WHERE url = ''{}''', toString(number % 1000), toString(number))
FROM numbers(1000000);
)";

}  // namespace

int main() {
    const harness::cluster server{1, {}, harness::query_log::on};
    const http::client db{{.url = server.url()}};
    bench::targets target;

    const double few = peak_megabytes_after(db, 1'000'000);
    const double many = peak_megabytes_after(db, 10'000'000);
    fmt::print("peak memory: {:.0f} MB after a million rows, {:.0f} MB after ten million: {:.2f} x {}\n", few, many,
               many / few, target.at_most(many / few, 1.25));

    server.run_everywhere(busy_log);
    audit_report report;
    const double auditing = seconds_of([&] { report = audit(db); });
    const double grouping = seconds_of([&] {
        db.query("SELECT argMax((query, Settings), read_bytes) FROM system.query_log GROUP BY normalized_query_hash",
                 "Null");
    });
    fmt::print("audit of {} runs: {:.2f} s, {:.1f} x the server's grouping alone {}\n", report.log.runs, auditing,
               auditing / grouping, target.at_most(auditing / grouping, 5));
    return target.exit_status();
}
