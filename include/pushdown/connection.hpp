#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "pushdown/connection/chunk_source.hpp"
#include "pushdown/connection/error.hpp"
#include "pushdown/connection/result.hpp"
#include "pushdown/runtime/statement.hpp"

namespace pushdown {

/// A way to a ClickHouse, such as `embedded::engine` or `http::client`. Each call throws `clickhouse_error`.
template <class C>
concept connection = requires(C& db, const statement& sent, std::string_view format) {
    { db.query(sent, format) } -> std::same_as<query_result>;
    { db.stream_rows(sent) } -> std::same_as<chunk_source>;  // one result in `row_format`, made as it is read
    {
        std::as_const(db).connect()
    } -> std::same_as<std::remove_const_t<C>>;  // a session of its own, in which SET and USE last
};

/// One that also runs `INSERT ... FORMAT f` on data that is sent as it is made. What the source throws must cut the
/// request, and be passed on.
template <class C>
concept writable_connection = connection<C> && requires(C& db, const statement& sent, chunk_source data) {
    { db.send(sent, data) } -> std::same_as<query_result>;
};

/// One that also gives a result in the Native format, which a server writes twice as fast. `fetch` prefers it.
template <class C>
concept block_connection = connection<C> && requires(C& db, const statement& sent) {
    { db.stream_blocks(sent) } -> std::same_as<chunk_source>;
};

namespace detail {

template <class C>
bool offers_blocks([[maybe_unused]] C& db) {
    if constexpr (requires { db.has_blocks(); })
        return db.has_blocks();
    else
        return block_connection<C>;
}

}  // namespace detail

/// Where a client gives up by itself, for users who may not change the server's limits. 0 is no limit.
struct call_limits {
    std::chrono::milliseconds time{};
    std::size_t result_bytes = 0;
};

/// Any connection, for code that is not a template. It refers to an lvalue and owns an rvalue. Copies share it.
class any_connection {
public:
    template <class C>
        requires(!std::same_as<std::remove_cvref_t<C>, any_connection> && connection<std::remove_reference_t<C>>)
    any_connection(C&& db)  // NOLINT(bugprone-forwarding-reference-overload): it is constrained
        : held_{std::make_shared<holder<C>>(std::forward<C>(db))} {}

    /// The limits hold where the connection takes them, as `http::client` does.
    query_result query(const statement& sent, std::string_view format = "TSV", const call_limits& limits = {}) const {
        return held_->query(sent, format, limits);
    }
    query_result query(std::string_view sql, const named_texts& values = {}, std::string_view format = "TSV") const {
        return query(statement{std::string{sql}, values}, format);
    }

    chunk_source stream_rows(const statement& sent) const { return held_->stream_rows(sent); }
    any_connection connect() const { return held_->connect(); }

    /// These two throw `clickhouse_error` where the connection has no such call.
    query_result send(const statement& sent, chunk_source data) const { return held_->send(sent, std::move(data)); }
    chunk_source stream_blocks(const statement& sent) const { return held_->stream_blocks(sent); }
    bool has_blocks() const { return held_->has_blocks(); }

private:
    struct erased {
        virtual ~erased() = default;
        virtual query_result query(const statement&, std::string_view, const call_limits&) = 0;
        virtual chunk_source stream_rows(const statement&) = 0;
        virtual any_connection connect() const = 0;
        virtual query_result send(const statement&, chunk_source) = 0;
        virtual chunk_source stream_blocks(const statement&) = 0;
        virtual bool has_blocks() const = 0;
    };

    template <class C>
    struct holder final : erased {
        explicit holder(C&& given) : db{std::forward<C>(given)} {}  // NOLINT(bugprone-move-forwarding-reference)

        query_result query(const statement& sent, std::string_view format,
                           [[maybe_unused]] const call_limits& limits) override {
            if constexpr (requires { db.query(sent, format, limits); })
                return db.query(sent, format, limits);
            else
                return db.query(sent, format);
        }
        chunk_source stream_rows(const statement& sent) override { return db.stream_rows(sent); }
        any_connection connect() const override { return db.connect(); }

        query_result send([[maybe_unused]] const statement& sent, [[maybe_unused]] chunk_source data) override {
            if constexpr (writable_connection<std::remove_reference_t<C>>)
                return db.send(sent, std::move(data));
            else
                throw clickhouse_error{"this connection has no `send`, so it cannot insert"};
        }
        chunk_source stream_blocks([[maybe_unused]] const statement& sent) override {
            if constexpr (block_connection<std::remove_reference_t<C>>)
                return db.stream_blocks(sent);
            else
                throw clickhouse_error{"this connection has no `stream_blocks`"};
        }
        bool has_blocks() const override { return block_connection<std::remove_reference_t<C>>; }

        C db;
    };

    std::shared_ptr<erased> held_;
};

}  // namespace pushdown
