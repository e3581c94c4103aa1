#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "pushdown/connection.hpp"
#include "pushdown/http/options.hpp"

namespace pushdown::http {

namespace detail {
class endpoint;
class session;
}  // namespace detail

/// A connection to a server's HTTP interface. Any number of threads may use one client, and copies share its open
/// connections. Each call throws `clickhouse_error`.
class client {
public:
    /// Checks the URL. Nothing is sent yet.
    explicit client(options chosen);

    /// A session of its own, in which SET, USE and temporary tables last. It runs one statement at a time.
    client connect() const;

    query_result query(const statement& sent, std::string_view format = "TSV", const interruption& until = {}) const;
    query_result query(std::string_view sql, std::string_view format = "TSV", const interruption& until = {}) const {
        return query(statement{std::string{sql}}, format, until);
    }

    /// The result in pieces, as the server makes it. Destroying the source early kills the query.
    chunk_source stream(const statement& sent, std::string_view format = "TSV", const interruption& until = {}) const;
    chunk_source stream_rows(const statement& sent, const interruption& until = {}) const {
        return stream(sent, row_format, until);
    }
    chunk_source stream_blocks(const statement& sent, const interruption& until = {}) const {
        return stream(sent, "Native", until);
    }

    /// Runs `INSERT INTO t FORMAT f` on data that is sent as it is made. What the source throws cuts the request.
    query_result send(const statement& sent, chunk_source data, const interruption& until = {}) const;

private:
    struct manner;
    struct started;

    started start(const statement& sent, const manner& how) const;
    started post(const statement& sent, const manner& how) const;
    static query_result result_of(const started& running);

    std::shared_ptr<detail::endpoint> server_;
    std::shared_ptr<detail::session> session_;
};

static_assert(writable_connection<client> && block_connection<client>);

}  // namespace pushdown::http

#ifndef PUSHDOWN_COMPILED
#include "pushdown/http/client.ipp"
#endif
