#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

#include "pushdown/connection/unique_name.hpp"
#include "pushdown/http/detail/late_error.hpp"
#include "pushdown/http/detail/transfer.hpp"

namespace pushdown::http::detail {

/// One statement, from its first attempt to the end of its result. If it is left before that, it is killed.
class exchange {
public:
    exchange(std::shared_ptr<endpoint> server, request asked) : server_{std::move(server)}, asked_{std::move(asked)} {}
    exchange(const exchange&) = delete;
    exchange& operator=(const exchange&) = delete;
    ~exchange() { abandon(); }

    /// Returns once the server has accepted the statement. Nothing is repeated after that.
    void start() {
        auto pause = std::chrono::milliseconds{50};
        for (int left = server_->chosen.retries; !attempt(left > 0); --left, pause *= 4)
            std::this_thread::sleep_for(std::min(pause, std::chrono::milliseconds{1000}));
        late_ = late_error{transfer_->header("X-ClickHouse-Exception-Tag")};
    }

    /// The next piece, good until the next call; empty at the end. After a failure, each call throws it again.
    std::string_view next() {
        if (failure_) std::rethrow_exception(failure_);
        try {
            return next_piece();
        } catch (...) {
            failure_ = std::current_exception();
            abandon();
            throw;
        }
    }

    /// For a request with `wait_end_of_query`, whose status is final.
    std::string whole() {
        while (receive()) {
        }
        return std::move(transfer_->received);
    }

    std::string header(const char* name) const { return transfer_->header(name); }

private:
    /// False if it failed in a way that is safe to try again, and it may.
    bool attempt(bool may_repeat) {
        id_ = pushdown::detail::unique_name();
        transfer_.emplace(*server_, asked_, argument("query_id", id_));
        try {
            transfer_->receive();
        } catch (const transport_error& lost) {
            if (may_repeat && (lost.sent_nothing() || (asked_.is_repeatable && lost.was_dropped()))) return false;
            throw;
        }
        const long status = transfer_->status();
        if (status == 200 && header("X-ClickHouse-Exception-Code").empty()) {
            if (transfer_->shows_its_end()) return true;
            throw clickhouse_error{server_->place.shown + " sent neither chunks nor a length, so a cut would not show"};
        }
        const clickhouse_error refused = refusal();
        const bool never_ran = refused.code() == error_codes::session_is_locked && !asked_.streamed_body;
        const bool is_proxys = refused.code() == 0 && status >= 502 && status <= 504;
        if (may_repeat && (never_ran || (asked_.is_repeatable && is_proxys))) return false;
        throw clickhouse_error{refused};
    }

    /// Rows that were already in the server's compressor come before its message.
    clickhouse_error refusal() {
        constexpr std::size_t longest = 4 << 20;
        const std::string code = header("X-ClickHouse-Exception-Code");
        std::string& body = transfer_->received;
        try {
            while (transfer_->receive() && (!code.empty() || body.size() < longest))
                if (body.size() > 2 * longest) body.erase(0, body.size() - longest);
        } catch (const transport_error&) {  // NOLINT(bugprone-empty-catch): what has come says more
        }
        std::string_view said = late_error{header("X-ClickHouse-Exception-Tag")}.framed_message(body);
        if (said.empty()) said = std::string_view{body}.substr(0, body.find_last_not_of("\r\n") + 1);
        if (code.empty()) {
            constexpr std::size_t shown = 500;
            return clickhouse_error{fmt::format("{} answered with the HTTP status {}: {}", server_->place.shown,
                                                transfer_->status(), said.substr(0, shown))};
        }
        if (const std::size_t start = said.find("Code: " + code + ". DB::"); start != std::string_view::npos)
            said.remove_prefix(start);
        return clickhouse_error{std::string{said}, clickhouse_error::from("Code: " + code).code()};
    }

    std::string_view next_piece() {
        if (!transfer_) return {};
        std::string& body = transfer_->received;
        body.erase(0, std::exchange(given_, 0));
        while ((given_ = late_.clear_part(body)) == 0) {
            if (receive()) continue;
            throw_late_error(false);
            if (!body.empty()) return given_ = body.size(), body;
            transfer_.reset();  // which frees its connection for the next
            return {};
        }
        return std::string_view{body}.substr(0, given_);
    }

    /// A server cuts the response after its error, which is the cause to tell.
    bool receive() {
        try {
            return transfer_->receive();
        } catch (const transport_error&) {
            throw_late_error(true);
            throw;
        }
    }

    void throw_late_error(bool was_cut) const {
        if (const std::string_view said = late_.message_in(transfer_->received, was_cut); !said.empty())
            throw clickhouse_error::from(std::string{said});
    }

    /// A server notices a closed connection only when it next writes.
    void abandon() noexcept {
        const bool still_runs = transfer_ && transfer_->has_begun() && !transfer_->has_ended();
        transfer_.reset();
        if (!still_runs) return;
        try {
            const request kill{.arguments = "default_format=Null",
                               .body = "KILL QUERY WHERE query_id = '" + id_ + "' ASYNC",
                               .until = call_limits{.time = std::chrono::seconds{1}}};
            for (transfer killing{*server_, kill, {}}; killing.receive();) {
            }
        } catch (...) {  // NOLINT(bugprone-empty-catch): the query then ends by the server's own limits
        }
    }

    std::shared_ptr<endpoint> server_;
    request asked_;
    std::string id_;
    std::optional<transfer> transfer_;
    late_error late_;
    std::size_t given_ = 0;
    std::exception_ptr failure_;
};

}  // namespace pushdown::http::detail
