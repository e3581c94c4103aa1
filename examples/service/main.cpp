// Starts a server, applies the migrations, inserts rows, and serves the reports of reports.cpp.

#include <fmt/format.h>

#include <bit>
#include <map>
#include <range/v3/view/iota.hpp>
#include <range/v3/view/transform.hpp>
#include <telemetry.hpp>

#include "harness/cluster.hpp"
#include "pushdown/embedded/drift.hpp"
#include "pushdown/insert.hpp"
#include "reports.hpp"

namespace {

namespace chrono = std::chrono;

struct request_row {
    std::uint32_t tenant;
    reports::moment at;
    std::uint64_t id;
    std::string route;
    std::optional<std::string> user;
    std::map<std::string, std::string> labels;
    std::uint16_t status;
    std::uint8_t version;
};

struct span_row {
    std::uint32_t tenant;
    std::uint64_t request;
    std::uint8_t step;
    std::string name;
    std::uint32_t ms;
};

constexpr std::uint64_t request_count = 200'000;
constexpr std::uint32_t tenant_count = 2;
const auto started = chrono::floor<chrono::milliseconds>(chrono::system_clock::now());

request_row finished_request(std::uint64_t id) {
    const char* const routes[] = {"/cart", "/login", "/search"};
    return {.tenant = static_cast<std::uint32_t>(id % tenant_count),
            .at = started - chrono::seconds{request_count - id} * 2,
            .id = id,
            .route = routes[id % 3],
            .user = id % 5 == 0 ? std::nullopt
                                : std::optional{fmt::format("user{}", std::countr_zero(id / tenant_count + 1))},
            .labels = {{"region", id % 4 < 2 ? "east" : "west"}, {"release", id % 9973 == 0 ? "canary" : "stable"}},
            .status = static_cast<std::uint16_t>(id % 41 == 0 ? 503 : 200),
            .version = 2};
}

request_row started_request(std::uint64_t id) {
    request_row row = finished_request(id);
    row.status = 0;
    row.version = 1;
    return row;
}

span_row numbered_span(std::uint64_t number) {
    const char* const names[] = {"authorise", "query", "render"};
    return {.tenant = static_cast<std::uint32_t>(number / 3 % tenant_count),
            .request = number / 3,
            .step = static_cast<std::uint8_t>(number % 3),
            .name = names[number % 3],
            .ms = static_cast<std::uint32_t>(number * 7 % 211)};
}

auto rows(std::uint64_t count, auto make) {
    return ranges::views::iota(std::uint64_t{0}, count) | ranges::views::transform(make);
}

void print_pages(const pushdown::http::client& db, reports::page_request wanted) {
    for (int number = 1; number <= 2; ++number) {
        const auto page = reports::list_requests(db, wanted);
        fmt::print("\nRequests of {}, page {}\n", wanted.route.value_or("all routes"), number);
        for (const auto& row : page)
            fmt::print("  {} {:<8} {:<8} {:>4} ms\n", row.id, row.route, row.user.value_or("-"), row.total_ms);
        wanted.after = {page.at(wanted.size - 1).at, page.back().id};
    }
}

/// Returns whether the rewritten page has the same rows.
bool print_gain(const pushdown::http::client& db, const reports::page_request& wanted) {
    const auto written = db.query(reports::page_statement(wanted, true));
    const auto rewritten = db.query(reports::page_statement(wanted, false));
    fmt::print("\nThe first page reads {} bytes as it is written, and {} rewritten.\n", written.bytes_read(),
               rewritten.bytes_read());
    return rewritten.text() == written.text();
}

void print_other_reports(const pushdown::http::client& db, const reports::period& week) {
    fmt::print("\nRequests by day:");
    for (const auto& day : reports::requests_by_day(db, week)) fmt::print(" {}", day.requests);
    fmt::print("\nBy status or route:");
    for (const auto& [route, status, requests] : reports::outcomes(db, week))
        fmt::print(" {}={}", route.empty() ? std::to_string(status) : route, requests);
    fmt::print("\nMost active:");
    for (const auto& [user, requests] : reports::most_active_users(db, week, 2))
        fmt::print(" {}={}", user.value_or("-"), requests);
    fmt::print("\nMedian and worst ms:");
    for (const auto& [name, median_ms, worst_ms] : reports::step_latencies(db, week.tenant))
        fmt::print(" {}={}/{}", name, median_ms, worst_ms);
    for (const auto& [id, region] : reports::recent_of_release(db, week.tenant, "canary")) {
        fmt::print("\nCanary request {} in the {}:", id, region);
        for (const auto& [name, ms] : reports::steps_of(db, week.tenant, id)) fmt::print(" {}={}", name, ms);
    }
    fmt::print("\n");
}

}  // namespace

int main() try {
    const harness::cluster server{1};
    for (const auto& file : pushdown::find_migrations(MIGRATIONS).files)
        server.run_everywhere(pushdown::read_source(file).text);

    const pushdown::http::client db{{.url = server.url()}};
    const auto differences = drift(telemetry::schema_catalog(), pushdown::embedded::live_tables(db));
    fmt::print("The server differs from the migrations in {} places.\n", differences.size());

    pushdown::insert<telemetry::requests>(db, rows(request_count, started_request));
    pushdown::insert<telemetry::requests>(db, rows(request_count, finished_request));
    pushdown::insert<telemetry::spans>(db, rows(3 * request_count, numbered_span));

    const auto tomorrow = chrono::floor<chrono::days>(started) + chrono::days{1};
    const reports::period week{.tenant = 1, .first_day = tomorrow - chrono::weeks{1}, .end_day = tomorrow};
    const reports::page_request carts{.within = week, .route = "/cart"};
    print_pages(db, carts);
    const bool has_same_rows = print_gain(db, carts);
    print_other_reports(db, week);
    return differences.empty() && has_same_rows ? 0 : 1;
} catch (const std::exception& failed) {
    fmt::print(stderr, "{}\n", failed.what());
    return 1;
}
