#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <utility>

#include "pushdown/connection/unique_name.hpp"
#include "pushdown/http/detail/statement_kind.hpp"
#include "pushdown/http/detail/transfer.hpp"

namespace pushdown::http::detail {

/// A session on the server, which opens with its first statement and closes with this object.
class session {
public:
    explicit session(std::shared_ptr<endpoint> server) : server_{std::move(server)} {}
    session(const session&) = delete;
    session& operator=(const session&) = delete;
    ~session() {
        if (!is_open_) return;
        try {
            const request close{.arguments = "close_session=1" + argument("session_id", id_),
                                .body = "SELECT 1",
                                .until = call_limits{.time = std::chrono::seconds{1}}};
            for (transfer closing{*server_, close, {}}; closing.receive();) {
            }
        } catch (...) {  // NOLINT(bugprone-empty-catch): it then ends by its time-out
        }
    }

    /// A server that has lost what was SET, by a restart or a time-out, must say so and not start a new session.
    std::string arguments() const {
        return argument("session_id", id_) +
               argument("session_timeout", std::to_string(server_->chosen.session_timeout.count())) +
               (has_state_ ? "&session_check=1" : "");
    }

    bool has_own_database() const { return has_own_database_; }

    void note_success(statement_kind kind) {
        is_open_ = true;
        if (kind == statement_kind::use) has_own_database_ = true;
        if (kind == statement_kind::use || kind == statement_kind::other) has_state_ = true;
    }

private:
    std::shared_ptr<endpoint> server_;
    std::string id_ = pushdown::detail::unique_name();
    std::atomic<bool> is_open_ = false;
    std::atomic<bool> has_state_ = false;
    std::atomic<bool> has_own_database_ = false;
};

}  // namespace pushdown::http::detail
