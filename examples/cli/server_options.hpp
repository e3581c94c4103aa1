#pragma once

#include <CLI/CLI.hpp>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <string>

#include "pushdown/http/client.hpp"

namespace pushdown::cli {

/// How to reach a server. The login comes from the environment, which no process list shows.
class server_options {
public:
    std::chrono::milliseconds usual_timeout = std::chrono::minutes{1};  ///< Unless `--timeout` is given.

    /// Returns `--server`.
    CLI::Option* add_to(CLI::App& to, const std::string& about) {
        CLI::Option* const url =
            to.add_option("--server", url_, about + ". CLICKHOUSE_USER and CLICKHOUSE_PASSWORD log in")
                ->type_name("URL");
        to.add_option("--ca-file", ca_file_, "The authority that signed the server's certificate")
            ->check(CLI::ExistingFile.description(""))
            ->type_name("FILE")
            ->needs(url);
        to.add_option("--timeout", timeout_, "The seconds for which the server may be silent; 0 for any time")
            ->type_name("N")
            ->needs(url);
        return url;
    }

    explicit operator bool() const { return url_.has_value(); }

    http::client open(const std::string& database = {}) const {
        return http::client{{.url = url_.value(),
                             .user = from_environment("CLICKHOUSE_USER"),
                             .password = from_environment("CLICKHOUSE_PASSWORD"),
                             .database = database,
                             .ca_file = ca_file_,
                             .idle_timeout = timeout_ ? std::chrono::seconds{*timeout_} : usual_timeout}};
    }

private:
    static std::string from_environment(const char* name) {
        const char* const value = std::getenv(name);
        return value != nullptr ? value : "";
    }

    std::optional<std::string> url_;
    std::string ca_file_;
    std::optional<unsigned> timeout_;
};

}  // namespace pushdown::cli
