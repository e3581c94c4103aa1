#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <type_traits>
#include <utility>

#include "pushdown/queues/detail/shared_books.hpp"

namespace pushdown::queues {

/// A running query's slot and memory, given back when it is destroyed. It must not outlive its controller.
/// Any thread may use it, and several at once, except to move or finish it.
class [[nodiscard]] ticket {
public:
    ticket(ticket&& other) noexcept : books_{other.books_}, query_{std::exchange(other.query_, nullptr)} {}
    ticket& operator=(ticket other) noexcept {
        std::swap(books_, other.books_);
        std::swap(query_, other.query_);
        return *this;
    }
    ~ticket() { finish(); }

    /// Gives everything back early. The ticket is then of no further use.
    void finish() noexcept {
        if (query_ == nullptr) return;
        const auto books = books_->lock();
        if (query_->kill_signal.stop_possible()) query_->kill_signal = std::stop_source{std::nostopstate};
        books->leave(*std::exchange(query_, nullptr));
    }

    /// Books more memory, all or none of it. Throws 241 if there is not enough, and 394 once the query is killed.
    void allocate(std::uint64_t bytes) { lock()->memory().allocate(*query_, bytes); }
    void release(std::uint64_t bytes) {
        const auto books = lock();
        detail::ledger::release(*query_, bytes);
    }
    /// Allocates or releases so that the query holds `bytes`: for a client that is told totals.
    void resize(std::uint64_t bytes) {
        const auto books = lock();
        if (const std::uint64_t now = query_->held(); bytes < now)
            detail::ledger::release(*query_, now - bytes);
        else
            books->memory().allocate(*query_, bytes - now);
    }

    /// A query that the system issues for this one, in the same queue. It takes a slot and never waits for it.
    ticket subquery() const { return {*books_, lock()->enter_subquery(*query_)}; }

    /// The 394 of a query whose loan was called in. Its memory is gone from the books, and stopping it is up to you.
    std::optional<error> killed() const { return inspect(&detail::query_state::fate); }

    /// Stopped when the query is killed. Callbacks run on the thread that needed the memory, with no lock held.
    std::stop_token kill_token() const {
        const auto books = lock();
        if (!query_->kill_signal.stop_possible()) {
            query_->kill_signal = std::stop_source{};
            if (query_->fate) query_->kill_signal.request_stop();
        }
        return query_->kill_signal.get_token();
    }

    std::uint64_t held() const { return inspect(&detail::query_state::held); }
    std::uint64_t borrowed() const { return inspect(&detail::query_state::borrowed); }

    /// The queue's name, which is empty for a query that runs unrestricted.
    std::string queue() const {
        return inspect([](const detail::query_state& query) { return query.home->name; });
    }
    queues::priority priority() const {
        return inspect([](const detail::query_state& query) { return query.home->options.priority; });
    }
    /// The most that the query could hold if it ran alone: its pool and those that it may borrow from.
    std::uint64_t memory_limit() const { return lock()->memory().reach(*query_->home); }

private:
    friend class controller;

    ticket(detail::shared_books& books, detail::query_state& query) : books_{&books}, query_{&query} {}

    detail::shared_books::access lock() const {
        if (query_ == nullptr) throw std::logic_error{"the ticket was finished or moved from"};
        return books_->lock();
    }

    template <class Field>
    std::decay_t<std::invoke_result_t<Field, const detail::query_state&>> inspect(Field field) const {
        const auto books = lock();
        return std::invoke(field, *query_);
    }

    detail::shared_books* books_;
    detail::query_state* query_;
};

}  // namespace pushdown::queues
