#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "pushdown/queues/detail/bindings.hpp"
#include "pushdown/queues/detail/ledger.hpp"
#include "pushdown/queues/detail/state.hpp"
#include "pushdown/queues/request.hpp"
#include "pushdown/queues/tuning.hpp"

namespace pushdown::queues::detail {

/// Every decision about queues, slots and waiting, with no thread, lock or real clock in it.
/// A call that throws `error` has changed nothing.
class books {
public:
    books(std::uint64_t node_memory, tuning chosen, std::function<clock::time_point()> now)
        : node_memory_{node_memory},
          pick_{std::move(chosen.pick)},
          now_{std::move(now)},
          memory_{queues_, news_, chosen.low_watermark} {
        require(chosen.low_watermark >= 0 && chosen.low_watermark <= 1, "The low watermark must be from 0 to 1");
    }
    books(const books&) = delete;
    books& operator=(const books&) = delete;

    void create(const definition& wanted, if_present conflict) {
        check(wanted.name, wanted.options, wanted.to.names);
        if (queue_state* existing = find(wanted.name)) {
            if (conflict == if_present::fail) refuse(fmt::format("Resource queue `{}` already exists", wanted.name));
            if (conflict == if_present::replace) redefine(*existing, wanted);
            return;
        }
        require_room(wanted, 0);
        queue_state& created = queues_.emplace_back(queue_state{wanted});
        by_name_.emplace(created.name, &created);
        promised_ += wanted.options.memory;
        bindings_.reset();
    }

    void alter(std::string_view name, const changes& wanted, if_absent absence) {
        if (find(name) != nullptr || absence == if_absent::fail)
            create(wanted.applied_to(named(name)), if_present::replace);
        else if (absence == if_absent::create)
            create(wanted.applied_to({std::string{name}}), if_present::fail);
    }

    void drop(std::string_view name, if_absent absence) {
        if (find(name) == nullptr && absence != if_absent::fail) return;
        queue_state& queue = named(name);
        while (!queue.waiting.empty())
            turn_away(*queue.waiting.front(), error_code::no_such_queue,
                      fmt::format("Resource queue `{}` was dropped while the query waited", name));
        memory_.reclaim(queue, queue.options.memory - queue.own, "was dropped");
        by_name_.erase(name);
        bindings_.reset();
        queue.dropped = true;
        remove_if_drained(queue);
    }

    /// The query runs or waits. Either way it must `leave`.
    query_state& enter(const request& asked) {
        queue_state& queue = route(asked);
        query_state& query = open(queue);
        if (queue.running < queue.options.concurrency)
            ++queue.running;
        else
            begin_wait(query, asked.max_wait);
        return query;
    }

    query_state& enter_subquery(const query_state& parent) {
        if (parent.fate) throw error{*parent.fate};
        query_state& query = open(*parent.home);
        ++query.home->running;
        return query;
    }

    /// Turns a waiting query away if its time is up.
    void check_deadline(query_state& query) {
        if (query.waiting && now_() >= query.deadline)
            turn_away(query, error_code::wait_timed_out,
                      fmt::format("No slot of resource queue `{}` came free within resource_queue_max_wait_ms: {} "
                                  "running, {} more waiting",
                                  query.home->name, query.home->running, query.home->waiting.size() - 1));
    }

    void cancel(query_state& query) {
        if (query.waiting)
            turn_away(query, error_code::cancelled,
                      fmt::format("The wait for resource queue `{}` was cancelled", query.home->name));
    }

    /// Ends a query that is not waiting.
    void leave(query_state& query) {
        if (queue_state* queue = query.home) {
            if (query.held() > 0) ledger::release(query, UINT64_MAX);
            --queue->running;
            if (!queue->waiting.empty()) admit_waiters(*queue);
            if (queue->dropped) remove_if_drained(*queue);
        }
        query.fate.reset();
        idle_.push_back(&query);
    }

    queue_state& named(std::string_view name) const {
        if (queue_state* found = find(name)) return *found;
        throw error{error_code::no_such_queue, fmt::format("There is no resource queue `{}`", name)};
    }

    /// By name.
    std::vector<queue_state*> all() const {
        std::vector<queue_state*> listed;
        listed.reserve(by_name_.size());
        for (const auto& entry : by_name_) listed.push_back(entry.second);
        std::ranges::sort(listed, {}, &queue_state::name);
        return listed;
    }

    /// The queues to which a request may go.
    std::vector<queue_state*> current(const request& asked) {
        return asked.target.empty() ? bound_to(asked.user) : std::vector{&named(asked.target)};
    }

    std::uint64_t node_memory() const { return node_memory_; }
    ledger& memory() { return memory_; }
    news& untold() { return news_; }

private:
    queue_state* find(std::string_view name) const {
        const auto found = by_name_.find(name);
        return found == by_name_.end() ? nullptr : found->second;
    }

    const std::vector<queue_state*>& bound_to(std::string_view user) {
        if (!bindings_) bindings_.emplace(all());
        return bindings_->of(user);
    }

    queue_state& route(const request& asked) {
        if (!asked.target.empty()) return named(asked.target);
        const auto& bound = bound_to(asked.user);
        if (bound.empty()) return unrestricted_;
        return *bound[bound.size() == 1 ? 0 : pick_(bound.size()) % bound.size()];
    }

    void require_room(const definition& wanted, std::uint64_t given_back) const {
        const std::uint64_t left = node_memory_ - promised_ + given_back;
        if (wanted.options.memory > left)
            refuse(fmt::format("Resource queue `{}` asks for {} bytes, but the other pools leave {} of the node's {}",
                               wanted.name, wanted.options.memory, left, node_memory_));
    }

    void redefine(queue_state& queue, const definition& wanted) {
        const std::uint64_t before = queue.options.memory;
        const std::uint64_t after = wanted.options.memory;
        require_room(wanted, before);
        if (after < queue.own)
            refuse(fmt::format("Resource queue `{}` cannot shrink to {} bytes while its queries hold {}", queue.name,
                               after, queue.own));
        if (after < before) memory_.reclaim(queue, before - after, "was made smaller");
        promised_ = promised_ - before + after;
        queue.options = wanted.options;
        queue.to = wanted.to;
        queue.cluster = wanted.cluster;
        bindings_.reset();
        admit_waiters(queue);
    }

    /// Records are reused, so that admission allocates nothing.
    query_state& open(queue_state& home) {
        if (idle_.empty()) add_record();
        query_state& query = *idle_.back();
        idle_.pop_back();
        query.home = &home;
        query.arrival = ++arrivals_;
        return query;
    }

    void add_record() {
        // Room for every record, so that leaving, which destructors do, allocates nothing either.
        const std::size_t room = std::bit_ceil(records_.size() + 1);
        idle_.reserve(room);
        news_.reserve(room);
        idle_.push_back(&records_.emplace_back());
    }

    void begin_wait(query_state& query, std::chrono::milliseconds max_wait) {
        constexpr std::chrono::milliseconds forever = std::chrono::years{100};  // more would overflow the clock
        query.deadline = now_() + std::clamp(max_wait, {}, forever);
        query.place = query.home->waiting.insert(query.home->waiting.end(), &query);
        query.waiting = true;
    }

    /// A freed slot is handed to the oldest waiter here and now, so a newcomer never finds it.
    void admit_waiters(queue_state& queue) {
        for (; !queue.waiting.empty() && queue.running < queue.options.concurrency; ++queue.running)
            end_wait(*queue.waiting.front());
    }

    void turn_away(query_state& query, error_code code, std::string cause) {
        query.fate.emplace(code, std::move(cause));
        end_wait(query);
        query.home = nullptr;
    }

    void end_wait(query_state& query) {
        query.home->waiting.erase(query.place);
        query.waiting = false;
        news_.push_back(&query);
    }

    void remove_if_drained(const queue_state& queue) {
        if (queue.running > 0) return;
        promised_ -= queue.options.memory;
        queues_.erase(std::ranges::find(queues_, &queue, [](const queue_state& each) { return &each; }));
    }

    std::uint64_t node_memory_;
    std::uint64_t promised_ = 0;  ///< The sum of the pools, dropped ones included.
    std::function<std::size_t(std::size_t)> pick_;
    std::function<clock::time_point()> now_;

    std::list<queue_state> queues_;
    std::unordered_map<std::string_view, queue_state*> by_name_;
    std::optional<bindings<queue_state>> bindings_;
    queue_state unrestricted_{{"", {.memory = UINT64_MAX, .concurrency = UINT32_MAX, .isolate = 2}}};

    std::deque<query_state> records_;
    std::vector<query_state*> idle_;
    std::uint64_t arrivals_ = 0;
    news news_;
    ledger memory_;
};

}  // namespace pushdown::queues::detail
