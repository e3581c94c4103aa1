#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "pushdown/connection.hpp"
#include "pushdown/connection/unique_name.hpp"
#include "pushdown/queues/detail/quoting.hpp"
#include "pushdown/queues/ticket.hpp"

namespace pushdown::queues::detail {

/// Copies the memory use of running queries from the engine into the books, and kills those that the books refuse.
class monitor {
public:
    monitor(any_connection connection, std::chrono::milliseconds interval)
        : connection_{std::move(connection)},
          interval_{interval},
          thread_{[this](const std::stop_token& stop) { run(stop); }} {}

    /// Watches one query for as long as it lives. The query must carry `tag()` as its `log_comment`.
    class watch {
    public:
        watch(monitor& owner, ticket& admitted, std::stop_token cancel)
            : owner_{owner}, ticket_{admitted}, cancel_{std::move(cancel)} {
            const std::scoped_lock lock{owner_.mutex_};
            owner_.watched_.emplace(tag_, this);
            owner_.has_work_.notify_one();
        }
        watch(const watch&) = delete;
        watch& operator=(const watch&) = delete;
        ~watch() {
            const std::scoped_lock lock{owner_.mutex_};
            owner_.watched_.erase(tag_);
        }

        const std::string& tag() const { return tag_; }

        /// Why the monitor is killing the query, if it is.
        std::optional<error> sentence() const {
            const std::scoped_lock lock{owner_.mutex_};
            return sentence_;
        }

    private:
        friend monitor;

        void account(std::uint64_t bytes) {
            if (sentence_) return;
            try {
                ticket_.resize(bytes);
            } catch (const error& refusal) {
                sentence_ = refusal;
            }
        }

        bool must_die() {
            if (!sentence_) sentence_ = ticket_.killed();
            if (!sentence_ && cancel_.stop_requested())
                sentence_.emplace(error_code::cancelled, "The query was cancelled");
            return sentence_.has_value();
        }

        monitor& owner_;
        ticket& ticket_;
        std::stop_token cancel_;
        std::string tag_ = "resource queue ticket " + pushdown::detail::unique_name();  // others may share the server
        std::optional<error> sentence_;
    };

private:
    void run(const std::stop_token& stop) {
        while (pause(stop)) {
            try {
                kill(settle(measure()));
            } catch (const clickhouse_error&) {
                continue;  // an engine at its own limits refuses us too; the caps hold until the next round
            }
        }
    }

    /// Sleeps until there is a query, and then for one interval. False once it is time to stop.
    bool pause(const std::stop_token& stop) {
        std::unique_lock lock{mutex_};
        has_work_.wait(lock, stop, [this] { return !watched_.empty(); });
        timer_.wait_for(lock, stop, interval_, [] { return false; });
        return !stop.stop_requested();
    }

    std::map<std::string, std::uint64_t> measure() {
        std::map<std::string, std::uint64_t> usage;
        const auto processes =
            connection_.query("SELECT Settings['log_comment'], greatest(memory_usage, 0) FROM system.processes");
        for (const text_row& each : processes.rows()) usage[each[0]] += std::stoull(each[1]);
        return usage;
    }

    /// Books the usage and returns the tags of the queries that must die.
    std::vector<std::string> settle(std::map<std::string, std::uint64_t> usage) {
        const std::scoped_lock lock{mutex_};
        // What was given back goes first, or a query might be refused memory that is already free.
        for (const auto& [tag, query] : watched_)
            if (usage[tag] < query->ticket_.held()) query->account(usage[tag]);
        for (const auto& [tag, query] : watched_) query->account(usage[tag]);

        std::vector<std::string> doomed;
        for (const auto& [tag, query] : watched_)
            if (query->must_die()) doomed.push_back(tag);
        return doomed;
    }

    /// Repeated each round until they end, since a query may not have started yet. SYNC would hang the engine.
    void kill(const std::vector<std::string>& tags) {
        if (!tags.empty())
            connection_.query("KILL QUERY WHERE Settings['log_comment'] IN (" + comma_list(tags, sql_string) +
                              ") ASYNC");
    }

    any_connection connection_;
    std::chrono::milliseconds interval_;
    std::mutex mutex_;
    std::condition_variable_any has_work_;
    std::condition_variable_any timer_;
    std::map<std::string, watch*> watched_;
    std::jthread thread_;  // last: it uses all the above
};

}  // namespace pushdown::queues::detail
