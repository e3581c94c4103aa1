#pragma once

#include <cstddef>
#include <cstdint>
#include <stop_token>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/queues/definition.hpp"
#include "pushdown/queues/detail/shared_books.hpp"
#include "pushdown/queues/request.hpp"
#include "pushdown/queues/ticket.hpp"
#include "pushdown/queues/tuning.hpp"
#include "pushdown/queues/typed.hpp"

namespace pushdown::queues {

/// A queue at one moment. Allocated, grabbed and free memory add up to its pool.
struct status {
    queues::definition definition;
    std::uint32_t running_query = 0;
    std::uint32_t waiting_query = 0;
    std::uint32_t grabbing_query = 0;  ///< Other queues' queries that borrow here.
    std::uint64_t allocated_memory = 0;
    std::uint64_t grabbed_memory = 0;
    std::uint64_t free_memory = 0;

    bool operator==(const status&) const = default;
};

/// Admits the queries of one process and keeps their memory books, for any client. Every member is thread-safe,
/// and one that throws `error` has changed nothing.
class controller {
public:
    explicit controller(std::uint64_t node_memory, tuning chosen = {}) : books_{node_memory, std::move(chosen)} {}

    template <std::size_t... Roles>
    explicit controller(const node<Roles...>& plan, tuning chosen = {}) : controller{plan.memory(), std::move(chosen)} {
        for (const definition& each : plan.definitions()) create(each);
    }

    void create(const definition& wanted, if_present conflict = if_present::fail) {
        books_.lock()->create(wanted, conflict);
    }
    void alter(std::string_view name, const changes& wanted, if_absent absence = if_absent::fail) {
        books_.lock()->alter(name, wanted, absence);
    }
    void drop(std::string_view name, if_absent absence = if_absent::fail) { books_.lock()->drop(name, absence); }

    /// Waits in line for a slot. Throws 13005 when the time is up, 13006 without the queue, and 735 if cancelled.
    ticket admit(const request& asked, const std::stop_token& cancel = {}) {
        auto books = books_.lock();
        detail::query_state& query = books->enter(asked);
        if (query.waiting) books.await(query, cancel);
        return {books_, query};
    }

    /// Every queue, by name.
    std::vector<status> all() const { return describe(books_.lock()->all()); }
    /// The queue to which a request would go: none if it runs unrestricted, several if one is picked at random.
    std::vector<status> current(const request& asked) const { return describe(books_.lock()->current(asked)); }
    status named(std::string_view name) const { return describe(books_.lock()->named(name)); }

    std::uint64_t node_memory() const { return books_.lock()->node_memory(); }

private:
    static status describe(const detail::queue_state& queue) {
        return {static_cast<const definition&>(queue),
                queue.running,
                static_cast<std::uint32_t>(queue.waiting.size()),
                static_cast<std::uint32_t>(queue.borrowers.size()),
                queue.own,
                queue.lent,
                queue.free()};
    }

    static std::vector<status> describe(const std::vector<detail::queue_state*>& listed) {
        std::vector<status> described;
        described.reserve(listed.size());
        for (const detail::queue_state* queue : listed) described.push_back(describe(*queue));
        return described;
    }

    mutable detail::shared_books books_;
};

}  // namespace pushdown::queues
