#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pushdown/embedded/engine.hpp"
#include "pushdown/queues/controller.hpp"
#include "pushdown/queues/detail/monitor.hpp"
#include "pushdown/queues/execute.hpp"
#include "pushdown/queues/parse.hpp"

namespace pushdown::queues {

/// Enforces a controller's decisions on the embedded engine or on a server. It must outlive its sessions.
class executor {
public:
    /// The memory use of running queries is read every `poll_interval`, so a pool can overshoot for that long.
    executor(controller& queues, const connection auto& database,
             std::chrono::milliseconds poll_interval = std::chrono::milliseconds{20})
        : queues_{queues}, database_{database.connect()}, monitor_{database.connect(), poll_interval} {}

private:
    friend class session;

    controller& queues_;
    any_connection database_;
    detail::monitor monitor_;
};

/// One user's connection, on which one statement runs at a time: give each thread its own.
class session {
public:
    explicit session(executor& owner, request profile = {})
        : owner_{&owner}, connection_{owner.database_.connect()}, profile_{std::move(profile)} {}

    /// Runs a queue statement, or any other once it has a slot. Throws `pushdown::error` for a mistake in the text,
    /// `queues::error` for what the queues refuse, and `clickhouse_error` for what the engine does.
    query_result query(std::string_view sql, std::string_view format = "TSV", const std::stop_token& cancel = {}) {
        return run(parse(sql), {}, format, cancel);
    }

    query_result run(const command& parsed, const named_texts& values = {}, std::string_view format = "TSV",
                     const std::stop_token& cancel = {}) {
        if (parsed.statement) return administer(*parsed.statement, format);

        pushdown::detail::statement_splitter splitter{parsed.sql};
        const detail::lexed_statement lexed = splitter.next();
        if (lexed.tokens.empty() || is(lexed.tokens[0], "SET")) return set(parsed, values);
        // Like the server's own limits, a full queue must not keep out the statement that would relieve it.
        if (is(lexed.tokens[0], "KILL") || is(lexed.tokens[0], "USE"))
            return unrestricted().query(parsed.sql, values, format);

        ticket admitted = owner_->queues_.admit(parsed.applied_to(profile_), cancel);
        std::string sql = parsed.sql.substr(lexed.begin);
        const limits asked = take_settings(lexed, sql, values);
        return enforce(admitted, asked, sql, values, format, cancel);
    }

private:
    /// Two of the server's settings, for which 0 is no limit.
    struct limits {
        std::uint64_t memory = 0;
        std::uint64_t priority = 0;
    };

    query_result administer(const queue_statement& parsed, std::string_view format) {
        const listing shown = execute(owner_->queues_, parsed, profile_);
        if (shown.columns.empty()) return {};
        return unrestricted().query(to_sql(shown), {}, parsed.format.empty() ? format : parsed.format);
    }

    query_result set(const command& parsed, const named_texts& values) {
        if (!parsed.sql.empty()) {
            unrestricted().query(parsed.sql, values);
            own_ = current_limits();
        }
        profile_ = parsed.applied_to(profile_);
        return {};
    }

    /// A query's SETTINGS would win over the executor's, so those that it relies on are taken out of the text: the
    /// limits, which are returned, and the `log_comment` by which the monitor knows the query.
    limits take_settings(const detail::lexed_statement& lexed, std::string& sql, const named_texts& values) {
        // In a definition, such as a workload's or a view's, the same names mean something to be stored.
        const bool defines =
            is(lexed.tokens[0], "CREATE") || is(lexed.tokens[0], "ALTER") || is(lexed.tokens[0], "ATTACH");
        detail::setting_remover remover{lexed, sql};
        auto taken =
            defines ? remover.remove({"log_comment"}) : remover.remove({"log_comment", "max_memory_usage", "priority"});
        std::erase_if(taken,
                      [](const detail::assignment& each) { return each.nested || is(each.name, "log_comment"); });
        if (taken.empty()) return own_;
        unrestricted().query("SET " + detail::comma_list(taken, std::mem_fn(&detail::assignment::written)), values);
        return current_limits();
    }

    /// Asked of the engine, which knows all the spellings of a value.
    limits current_limits() {
        constexpr std::string_view both =
            "SELECT getSetting('max_memory_usage'), getSetting('priority') SETTINGS limit = 0, offset = 0 FORMAT TSV";
        const text_row now = connection_.query(both).rows()[0];
        return {std::stoull(now[0]), std::stoull(now[1])};
    }

    query_result enforce(ticket& admitted, const limits& asked, const std::string& sql, const named_texts& values,
                         std::string_view format, const std::stop_token& cancel) {
        const std::string queue = admitted.queue();
        limits allowed = asked;
        if (!queue.empty()) {
            allowed.memory = std::min(admitted.memory_limit(), asked.memory > 0 ? asked.memory : UINT64_MAX);
            allowed.priority = detail::server_priority(admitted.priority());
        }
        const detail::monitor::watch watch{owner_->monitor_, admitted, cancel};
        try {
            return limited(allowed, watch.tag()).query(sql, values, format);
        } catch (const clickhouse_error& failure) {
            const auto code = static_cast<error_code>(failure.code());
            if (const auto sentence = watch.sentence(); sentence && code == error_code::killed) throw error{*sentence};
            if (code != error_code::out_of_memory || allowed.memory == asked.memory) throw;
            throw error{
                code, fmt::format("A query outgrew resource queue `{}`, which allows it {} bytes. The engine said: {}",
                                  queue, allowed.memory, failure.what())};
        }
    }

    any_connection& limited(const limits& allowed, std::string_view tag) {
        connection_.query(fmt::format("SET max_memory_usage = {}, priority = {}, log_comment = {}", allowed.memory,
                                      allowed.priority, detail::sql_string(tag)));
        return connection_;
    }
    any_connection& unrestricted() { return limited(own_, ""); }

    executor* owner_;
    any_connection connection_;
    request profile_;
    limits own_;  ///< What the user has SET, which a queue overrides only for the length of a query.
};

}  // namespace pushdown::queues
