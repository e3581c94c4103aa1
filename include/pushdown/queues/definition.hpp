#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/queues/error.hpp"

namespace pushdown::queues {

enum class priority : std::int8_t { lowest = 1, low, normal, high, highest };

struct options {
    std::uint64_t memory = 0;        ///< The pool, in bytes.
    std::uint32_t concurrency = 20;  ///< Queries beyond this many wait.
    queues::priority priority = priority::normal;
    int isolate = 0;  ///< 0 lends and borrows, 1 only borrows, 2 does neither.

    constexpr bool may_borrow_from(const options& lender) const {
        return isolate < 2 && lender.isolate == 0 && lender.priority < priority;
    }
    bool operator==(const options&) const = default;
};

/// Whose queries go to a queue unless they ask for another: the named users or, with `all`, everyone except them.
struct roles {
    std::vector<std::string> names{};
    bool all = false;

    bool covers(std::string_view user) const { return all != (std::ranges::find(names, user) != names.end()); }
    bool operator==(const roles&) const = default;
};

struct definition {
    std::string name;
    queues::options options{};
    roles to{};
    std::string cluster{};  ///< Recorded and printed, nothing more: a controller's books are its own.

    bool operator==(const definition&) const = default;
};

/// What an ALTER names.
struct changes {
    std::optional<std::uint64_t> memory{};
    std::optional<std::uint32_t> concurrency{};
    std::optional<queues::priority> priority{};
    std::optional<int> isolate{};
    std::optional<roles> to{};
    std::optional<std::string> cluster{};

    definition applied_to(const definition& old) const {
        return {old.name,
                {memory.value_or(old.options.memory), concurrency.value_or(old.options.concurrency),
                 priority.value_or(old.options.priority), isolate.value_or(old.options.isolate)},
                to.value_or(old.to),
                cluster.value_or(old.cluster)};
    }
    bool operator==(const changes&) const = default;
};

/// What CREATE does about a queue that exists.
enum class if_present : std::uint8_t { fail, keep, replace };

/// What ALTER and DROP do about one that does not. DROP has nothing to create, and skips.
enum class if_absent : std::uint8_t { fail, skip, create };

namespace detail {

inline constexpr std::string_view priority_names[] = {"LOWEST", "LOW", "NORMAL", "HIGH", "HIGHEST"};

constexpr std::string_view name_of(priority level) { return priority_names[static_cast<int>(level) - 1]; }

/// ClickHouse counts the other way: 1 is first.
constexpr int server_priority(priority level) {
    return static_cast<int>(priority::highest) + 1 - static_cast<int>(level);
}

[[noreturn]] inline void refuse(const std::string& cause) { throw error{error_code::bad_definition, cause}; }

/// Throws at run time. In constant evaluation, both compilers print the call with its rule.
constexpr void require(bool holds, const char* rule) {
    if (!holds) refuse(rule);
}

constexpr void check(std::string_view name, const options& chosen, const auto& users) {
    require(!name.empty(), "A queue needs a name");
    require(chosen.memory > 0, "MEMORY must be more than 0");
    require(chosen.concurrency > 0, "CONCURRENCY must be at least 1");
    require(chosen.priority >= priority::lowest && chosen.priority <= priority::highest,
            "PRIORITY must be from LOWEST to HIGHEST");
    require(chosen.isolate >= 0 && chosen.isolate <= 2, "ISOLATE must be 0, 1 or 2");
    for (const auto& user : users) require(!user.empty(), "A user needs a name");
}

}  // namespace detail
}  // namespace pushdown::queues
