#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "pushdown/connection.hpp"
#include "pushdown/http/detail/exchange.hpp"
#include "pushdown/http/detail/large_parameters.hpp"
#include "pushdown/http/detail/session.hpp"
#include "pushdown/http/options.hpp"

namespace pushdown::http {

/// A connection to a server's HTTP interface. Any number of threads may use one client, and copies share its open
/// connections. Each call throws `clickhouse_error`.
class client {
public:
    /// Checks the URL. Nothing is sent yet.
    explicit client(options chosen) : server_{std::make_shared<detail::endpoint>(std::move(chosen))} {}

    /// A session of its own, in which SET, USE and temporary tables last. It runs one statement at a time.
    client connect() const {
        client other = *this;
        other.session_ = std::make_shared<detail::session>(server_);
        return other;
    }

    query_result query(const statement& sent, std::string_view format = "TSV", const interruption& until = {}) const {
        return result_of(start(sent, {format, true, {}, until}));
    }
    query_result query(std::string_view sql, std::string_view format = "TSV", const interruption& until = {}) const {
        return query(statement{std::string{sql}}, format, until);
    }

    /// The result in pieces, as the server makes it. Destroying the source early kills the query.
    chunk_source stream(const statement& sent, std::string_view format = "TSV", const interruption& until = {}) const {
        return [running = start(sent, {format, false, {}, until})] { return running.call->next(); };
    }
    chunk_source stream_rows(const statement& sent, const interruption& until = {}) const {
        return stream(sent, row_format, until);
    }

    /// Runs `INSERT INTO t FORMAT f` on data that is sent as it is made. What the source throws cuts the request.
    query_result send(const statement& sent, chunk_source data, const interruption& until = {}) const {
        return result_of(start(sent, {"TSV", true, std::move(data), until}));
    }

private:
    struct manner {
        std::string_view format;
        bool waits_for_end;  ///< Only then are the status and the figures of a response final.
        chunk_source data;
        const interruption& until;
    };

    struct started {
        std::shared_ptr<detail::session> session;  ///< First, as it must outlive the call.
        std::shared_ptr<detail::exchange> call;
    };

    started start(const statement& sent, const manner& how) const {
        if (detail::fits_in_url(sent)) return post(sent, how);
        pushdown::detail::check_settings(sent);
        const client holder = session_ ? *this : connect();
        statement split = detail::with_split_arrays(sent);
        for (const statement& assignment : detail::assignments_of(std::exchange(split.parameters, {})))
            result_of(holder.post(assignment, {"TSV", true, {}, how.until}));
        return holder.post(split, how);
    }

    started post(const statement& sent, const manner& how) const {
        const detail::statement_kind kind = detail::kind_of(sent.sql);
        detail::request asked{to_query_string(sent, how.format), how.data ? "" : sent.sql, how.data,
                              kind == detail::statement_kind::read && !how.data, how.until};
        const options& chosen = server_->chosen;
        if (!chosen.database.empty() && !(session_ && session_->has_own_database()))
            asked.arguments += detail::argument("database", chosen.database);
        if (chosen.compress) asked.arguments += "&enable_http_compression=1";
        if (how.waits_for_end) asked.arguments += "&wait_end_of_query=1";
        if (how.data) asked.arguments += detail::argument("query", sent.sql);
        if (session_) asked.arguments += session_->arguments();
        auto call = std::make_shared<detail::exchange>(server_, std::move(asked));
        call->start();
        if (session_) session_->note_success(kind);
        return {session_, std::move(call)};
    }

    static query_result result_of(const started& running) {
        std::string text = running.call->whole();
        const auto summary = nlohmann::json::parse(running.call->header("X-ClickHouse-Summary"), nullptr, false);
        const auto figure = [&](const char* name) {
            return summary.is_object() ? std::stoull(summary.value(name, "0")) : 0;
        };
        return {std::move(text), figure("read_rows"), figure("read_bytes"),
                static_cast<double>(figure("elapsed_ns")) / 1e9};
    }

    std::shared_ptr<detail::endpoint> server_;
    std::shared_ptr<detail::session> session_;
};

static_assert(connection<client>);

}  // namespace pushdown::http
