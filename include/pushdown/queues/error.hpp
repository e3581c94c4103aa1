#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace pushdown::queues {

/// The codes that a ClickHouse with resource queues would send.
enum class error_code {
    bad_definition = 36,
    out_of_memory = 241,
    killed = 394,
    cancelled = 735,
    wait_timed_out = 13005,
    no_such_queue = 13006,
};

constexpr std::string_view advice_for(error_code code) {
    switch (code) {
    case error_code::out_of_memory: return "Improve the query's plan, or enlarge the queue's MEMORY.";
    case error_code::killed: return "Lower the CONCURRENCY of the query's queue, or adjust the priorities.";
    case error_code::wait_timed_out: return "Send fewer queries at once.";
    case error_code::no_such_queue: return "Check that the queue was created, with SHOW RESOURCE QUEUES.";
    case error_code::bad_definition:
    case error_code::cancelled: break;
    }
    return {};
}

/// A query or a change was refused. `what()` has the code, the cause and the advice.
class error : public std::runtime_error {
public:
    error(error_code code, std::string cause)
        : std::runtime_error{describe(code, cause)}, code_{code}, cause_{std::move(cause)} {}

    error_code code() const noexcept { return code_; }
    const std::string& cause() const noexcept { return cause_; }
    std::string_view advice() const noexcept { return advice_for(code_); }

private:
    static std::string describe(error_code code, const std::string& cause) {
        std::string text = "Code: " + std::to_string(static_cast<int>(code)) + ". " + cause + '.';
        return advice_for(code).empty() ? text : text.append(" ").append(advice_for(code));
    }

    error_code code_;
    std::string cause_;
};

}  // namespace pushdown::queues
