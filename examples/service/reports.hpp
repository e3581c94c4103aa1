#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/connection.hpp"

/// The seven queries of a reporting service. Only `reports.cpp` sees them, so only that file pays for their contracts.
namespace reports {

using moment = std::chrono::sys_time<std::chrono::milliseconds>;

struct period {
    std::uint32_t tenant;
    std::chrono::sys_days first_day;
    std::chrono::sys_days end_day;
};

struct page_request {
    period within;
    std::optional<std::string> route{};
    bool only_failed = false;
    bool newest_first = true;
    std::optional<std::pair<moment, std::uint64_t>> after{};
    unsigned size = 3;
};

struct listed_request {
    moment at;
    std::uint64_t id;
    std::string route;
    std::optional<std::string> user;
    std::uint64_t total_ms;
};

struct step {
    std::string name;
    std::uint32_t ms;
};

struct daily_count {
    std::chrono::sys_days day;
    std::uint64_t requests;
};

struct subtotal {
    std::string route;
    std::uint16_t status;
    std::uint64_t requests;
};

struct latency {
    std::string name;
    double median_ms;
    std::uint32_t worst_ms;
};

struct active_user {
    std::optional<std::string> user;
    std::uint64_t requests;
};

struct labelled_request {
    std::uint64_t id;
    std::string region;
};

using database = const pushdown::any_connection&;

/// What `list_requests` sends. It is rewritten unless `as_written`.
pushdown::statement page_statement(const page_request& wanted, bool as_written);

std::vector<listed_request> list_requests(database db, const page_request& wanted);
std::vector<step> steps_of(database db, std::uint32_t tenant, std::uint64_t request);
std::vector<daily_count> requests_by_day(database db, const period& within);
std::vector<subtotal> outcomes(database db, const period& within);
std::vector<latency> step_latencies(database db, std::uint32_t tenant);
std::vector<active_user> most_active_users(database db, const period& within, unsigned places);
std::vector<labelled_request> recent_of_release(database db, std::uint32_t tenant, const std::string& release);

}  // namespace reports
