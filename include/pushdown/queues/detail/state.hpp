#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <list>
#include <optional>
#include <stop_token>
#include <vector>

#include "pushdown/queues/definition.hpp"
#include "pushdown/queues/error.hpp"

namespace pushdown::queues::detail {

using clock = std::chrono::steady_clock;

struct query_state;

struct queue_state : definition {
    std::uint32_t running = 0;
    std::list<query_state*> waiting{};      ///< Oldest first. Empty whenever a slot is free.
    std::uint64_t own = 0;                  ///< Bytes held by its own queries.
    std::uint64_t lent = 0;                 ///< Bytes held by `borrowers`.
    std::vector<query_state*> borrowers{};  ///< Each has one loan from here.
    bool dropped = false;                   ///< It stays, nameless, until its last query ends.

    std::uint64_t free() const { return options.memory - own - lent; }
};

struct loan {
    queue_state* lender = nullptr;
    std::uint64_t bytes = 0;
};

struct query_state {
    queue_state* home = nullptr;  ///< Null once it is turned away without having run.
    std::uint64_t arrival = 0;    ///< Later queries have greater numbers.
    std::optional<error> fate;    ///< Why it was turned away or killed.

    bool waiting = false;
    std::list<query_state*>::iterator place;  ///< In `home->waiting`.
    clock::time_point deadline;

    std::uint64_t own = 0;
    std::vector<loan> loans;

    // How the controller passes on the news of this query. The books leave these alone.
    std::condition_variable_any* waiter = nullptr;
    std::stop_source kill_signal{std::nostopstate};

    std::uint64_t borrowed() const {
        std::uint64_t sum = 0;
        for (const loan& each : loans) sum += each.bytes;
        return sum;
    }
    std::uint64_t held() const { return own + borrowed(); }
};

/// The queries whose wait ended or that were killed, until somebody has told them.
using news = std::vector<query_state*>;

}  // namespace pushdown::queues::detail
