#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "harness/http.hpp"
#include "pushdown/client/transport.hpp"
#include "pushdown/embedded/connection.hpp"

namespace harness {

/// One user's HTTP session with one node, in which SET and USE last. It answers and throws as the embedded engine does.
class session {
public:
    session(int port, std::string_view user)
        : url_{fmt::format("http://127.0.0.1:{}/?user={}&session_id={}&", port, user, ++opened)} {}

    pushdown::embedded::result query(const pushdown::statement& sent, std::string_view format = "TSV") {
        auto [status, body] = client_.post(url_ + to_query_string(sent, format), sent.sql);
        if (status != 200) throw pushdown::embedded::detail::server_error(body);
        const auto summary = nlohmann::json::parse(client_.header("X-ClickHouse-Summary"));
        const auto figure = [&](const char* name) { return std::stoull(summary.value(name, "0")); };
        return {std::move(body), figure("read_rows"), figure("read_bytes"),
                static_cast<double>(figure("elapsed_ns")) / 1e9};
    }

    pushdown::embedded::result query(std::string_view sql, std::string_view format = "TSV") {
        return query(pushdown::statement{std::string{sql}}, format);
    }

private:
    static inline int opened = 0;

    std::string url_;
    http_client client_;
};

}  // namespace harness
