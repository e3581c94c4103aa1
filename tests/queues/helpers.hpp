#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <thread>

#include "harness/catch.hpp"
#include "pushdown/queues/queues.hpp"

namespace queues_test {

using namespace pushdown::queues;
using namespace std::chrono_literals;
using harness::contains;

/// The code of the queue error that `action` throws, or 0.
int code_of(const auto& action) {
    try {
        static_cast<void>(action());
    } catch (const error& refusal) {
        return static_cast<int>(refusal.code());
    }
    return 0;
}

/// Runs queue statements and returns what the last one shows.
inline listing run(controller& queues, std::string_view script, const request& asker = {}) {
    listing shown;
    for (const command& each : parse_script(script)) shown = execute(queues, each.statement.value(), asker);
    return shown;
}

inline request forcing(const std::string& queue, std::chrono::milliseconds max_wait = 0ms) {
    return {.target = queue, .max_wait = max_wait};
}

/// Waits for another thread to bring something about. The limit only keeps a failure from hanging.
bool eventually(const auto& condition) {
    const auto deadline = std::chrono::steady_clock::now() + 60s;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(1ms);
    }
    return true;
}

}  // namespace queues_test
