#pragma once

#include <chrono>
#include <stop_token>
#include <string>
#include <utility>

#include "pushdown/connection.hpp"

namespace pushdown::http {

struct options {
    std::string url;  ///< Such as `https://host:8443`. It must not hold a password.
    std::string user{};
    std::string password{};
    std::string database{};
    std::string ca_file{};  ///< Trusted in place of the system's authorities. TLS is always verified.
    bool compress = false;  ///< Results come in gzip.
    std::chrono::milliseconds connect_timeout = std::chrono::seconds{10};
    std::chrono::milliseconds idle_timeout = std::chrono::minutes{5};  ///< The longest that the server may be silent.
    std::chrono::seconds session_timeout = std::chrono::hours{1};      ///< The longest that a session may be unused.
    int retries = 2;                                                   ///< Of what is safe to repeat.
};

/// What may end one call early. The query is then killed on the server.
struct interruption {
    interruption() = default;
    interruption(std::stop_token token, const call_limits& most = {}) : cancel{std::move(token)}, limits{most} {}
    interruption(const call_limits& most) : limits{most} {}

    std::stop_token cancel;
    call_limits limits;
};

}  // namespace pushdown::http
