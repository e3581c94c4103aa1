#pragma once

#include <chrono>
#include <string>

namespace pushdown::queues {

/// Who asks, with the two settings that steer a query. Keep one for each user, and it is their profile.
struct request {
    std::string user = "default";
    std::string target{};  ///< `target_resource_queue`: this queue, whatever the user is bound to.
    std::chrono::milliseconds max_wait{10'000};  ///< `resource_queue_max_wait_ms`: 0 fails at once.

    bool operator==(const request&) const = default;
};

}  // namespace pushdown::queues
