#pragma once

#include <cstdint>
#include <mutex>
#include <stop_token>
#include <utility>
#include <vector>

#include "pushdown/queues/detail/books.hpp"

namespace pushdown::queues::detail {

/// The books behind one mutex.
class shared_books {
public:
    shared_books(std::uint64_t node_memory, tuning chosen) : books_{node_memory, std::move(chosen), clock::now} {}

    /// Holds the lock, and passes on the news of whatever was done under it.
    class access {
    public:
        explicit access(shared_books& shared) : books_{shared.books_}, lock_{shared.mutex_} {}
        access(const access&) = delete;
        access& operator=(const access&) = delete;
        ~access() {
            if (!books_.untold().empty()) tell();
        }

        books* operator->() const { return &books_; }

        /// Blocks until a waiting query runs. If it is turned away instead, it leaves and its fate is thrown.
        void await(query_state& query, const std::stop_token& cancel) {
            std::condition_variable_any wake;
            query.waiter = &wake;
            for (books_.check_deadline(query); query.waiting; books_.check_deadline(query)) {
                wake.wait_until(lock_, cancel, query.deadline, [&query] { return !query.waiting; });
                if (cancel.stop_requested()) books_.cancel(query);
            }
            query.waiter = nullptr;
            if (!query.fate) return;
            const error fate = *query.fate;
            books_.leave(query);
            throw error{fate};
        }

    private:
        void tell() {
            std::vector<std::stop_source> kills;
            for (const query_state* query : books_.untold()) {
                if (query->waiter != nullptr) query->waiter->notify_one();
                if (query->kill_signal.stop_possible()) kills.push_back(query->kill_signal);
            }
            books_.untold().clear();
            lock_.unlock();  // the users' stop callbacks may well come back for it
            for (std::stop_source& kill : kills) kill.request_stop();
        }

        books& books_;
        std::unique_lock<std::mutex> lock_;
    };

    access lock() { return access{*this}; }

private:
    std::mutex mutex_;
    books books_;
};

}  // namespace pushdown::queues::detail
