#include "pushdown/http/client.hpp"  // NOLINT(misc-header-include-cycle)

#include <charconv>
#include <cstdint>
#include <utility>

#include "pushdown/http/detail/exchange.hpp"
#include "pushdown/http/detail/large_parameters.hpp"
#include "pushdown/http/detail/session.hpp"
#include "pushdown/support/linkage.hpp"

namespace pushdown::http {

struct client::manner {
    std::string_view format;
    bool waits_for_end;  ///< Only then are the status and the figures of a response final.
    chunk_source data;
    const interruption& until;
};

struct client::started {
    std::shared_ptr<detail::session> session;  ///< First, as it must outlive the call.
    std::shared_ptr<detail::exchange> call;
};

PUSHDOWN_INLINE client::client(options chosen) : server_{std::make_shared<detail::endpoint>(std::move(chosen))} {}

PUSHDOWN_INLINE client client::connect() const {
    client other = *this;
    other.session_ = std::make_shared<detail::session>(server_);
    return other;
}

PUSHDOWN_INLINE query_result client::query(const statement& sent, std::string_view format,
                                           const interruption& until) const {
    return result_of(start(sent, {format, true, {}, until}));
}

PUSHDOWN_INLINE chunk_source client::stream(const statement& sent, std::string_view format,
                                            const interruption& until) const {
    return [running = start(sent, {format, false, {}, until})] { return running.call->next(); };
}

PUSHDOWN_INLINE query_result client::send(const statement& sent, chunk_source data, const interruption& until) const {
    return result_of(start(sent, {"TSV", true, std::move(data), until}));
}

PUSHDOWN_INLINE client::started client::start(const statement& sent, const manner& how) const {
    if (detail::fits_in_url(sent)) return post(sent, how);
    pushdown::detail::check_settings(sent);
    const client holder = session_ ? *this : connect();
    statement split = detail::with_split_arrays(sent);
    for (const statement& assignment : detail::assignments_of(std::exchange(split.parameters, {})))
        result_of(holder.post(assignment, {"TSV", true, {}, how.until}));
    return holder.post(split, how);
}

PUSHDOWN_INLINE client::started client::post(const statement& sent, const manner& how) const {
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

PUSHDOWN_INLINE query_result client::result_of(const started& running) {
    std::string text = running.call->whole();
    const std::string summary = running.call->header("X-ClickHouse-Summary");  // {"read_rows":"1",...}
    const auto figure = [&](std::string_view name) {
        const std::string opening = fmt::format(R"("{}":")", name);
        std::uint64_t value = 0;
        if (const std::size_t at = summary.find(opening); at != std::string::npos)
            std::from_chars(summary.data() + at + opening.size(), summary.data() + summary.size(), value);
        return value;
    };
    return {std::move(text), figure("read_rows"), figure("read_bytes"),
            static_cast<double>(figure("elapsed_ns")) / 1e9};
}

}  // namespace pushdown::http
