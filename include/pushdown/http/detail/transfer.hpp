#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "pushdown/http/detail/endpoint.hpp"
#include "pushdown/version.hpp"

namespace pushdown::http::detail {

using clock = std::chrono::steady_clock;

struct request {
    std::string arguments;  ///< What follows the `?`.
    std::string body;
    chunk_source streamed_body{};  ///< In the place of `body`.
    bool is_repeatable = false;
    interruption until{};
    clock::time_point start = clock::now();
};

/// The connection failed, as opposed to a server that says no.
struct transport_error : clickhouse_error {
    transport_error(const std::string& message, CURLcode code) : clickhouse_error{message}, cause{code} {}

    bool sent_nothing() const { return cause == CURLE_COULDNT_CONNECT; }
    bool was_dropped() const {
        return cause == CURLE_GOT_NOTHING || cause == CURLE_SEND_ERROR || cause == CURLE_RECV_ERROR ||
               cause == CURLE_SEND_FAIL_REWIND || cause == CURLE_PARTIAL_FILE;
    }

    CURLcode cause;
};

/// One POST. It reads from the network only when asked to, so a slow reader holds the server back.
class transfer {
public:
    transfer(endpoint& server, const request& asked, const std::string& more_arguments)
        : server_{server}, asked_{asked}, unsent_{asked.body}, channel_{server.lease()} {
        curl_easy_reset(easy());
        set(CURLOPT_URL, (server.place.prefix + asked.arguments + more_arguments).c_str());
        set_connection(server.chosen);
        set_body();
        curl_multi_add_handle(multi(), easy());
        wake_.emplace(asked.until.cancel, waker{multi()});
    }
    transfer(const transfer&) = delete;
    transfer& operator=(const transfer&) = delete;
    ~transfer() {
        wake_.reset();
        curl_multi_remove_handle(multi(), easy());
        server_.take_back(std::move(channel_));
    }

    /// Adds to `received`. False, with nothing added, once the response has ended whole.
    bool receive() {
        const std::size_t before = received.size();
        last_heard_ = clock::now();
        full_at_ = server_.chosen.compress ? SIZE_MAX : before + piece_size;
        if (std::exchange(is_paused_, false) && !outcome_)
            if (const CURLcode code = curl_easy_pause(easy(), CURLPAUSE_CONT); code != CURLE_OK) outcome_ = code;
        for (bool waits = false; received.size() == before && !outcome_; waits = true) {
            check_interruption();
            constexpr int tick_ms = 50;
            if (waits) curl_multi_poll(multi(), nullptr, 0, tick_ms, nullptr);
            perform();
        }
        if (received.size() > before) return true;
        if (thrown_) std::rethrow_exception(thrown_);
        if (*outcome_ != CURLE_OK) throw failure(*outcome_);
        return false;
    }

    bool has_ended() const { return outcome_.has_value(); }
    bool has_begun() const { return info(CURLINFO_REQUEST_SIZE) > 0; }
    long status() const { return info(CURLINFO_RESPONSE_CODE); }

    /// The last of that name, or nothing.
    std::string header(const char* name) const {
        curl_header* found = nullptr;
        if (curl_easy_header(easy(), name, 0, CURLH_HEADER, -1, &found) != CURLHE_OK) return {};
        curl_easy_header(easy(), name, found->amount - 1, CURLH_HEADER, -1, &found);
        return found->value;
    }

    /// Without chunks or a length, a cut looks like the end.
    bool shows_its_end() const { return !header("Transfer-Encoding").empty() || !header("Content-Length").empty(); }

    std::string received;

private:
    /// Left alone, libcurl would go on to megabytes, which fall out of the processor's cache before they are decoded.
    static constexpr std::size_t piece_size = 192 << 10;

    struct waker {
        CURLM* multi;
        void operator()() const { curl_multi_wakeup(multi); }
    };

    CURL* easy() const { return channel_.easy.get(); }
    CURLM* multi() const { return channel_.multi.get(); }
    void set(CURLoption option, auto value) { curl_easy_setopt(easy(), option, value); }

    long info(CURLINFO which) const {
        long value = 0;
        curl_easy_getinfo(easy(), which, &value);
        return value;
    }

    void set_connection(const options& chosen) {
        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_ERRORBUFFER, complaint_);
        set(CURLOPT_USERAGENT, "pushdown/" PUSHDOWN_VERSION_STRING);
        set(CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
        set(CURLOPT_TCP_KEEPALIVE, 1L);
        set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(chosen.connect_timeout.count()));
        // A server closes an idle connection after as little as three seconds, and what meets that is in doubt.
        if (!asked_.is_repeatable) set(CURLOPT_MAXAGE_CONN, 1L);
        if (server_.place.is_loopback) set(CURLOPT_PROXY, "");
        if (chosen.compress) {
            set(CURLOPT_ACCEPT_ENCODING, "gzip");
            set(CURLOPT_BUFFERSIZE, 1024L);  // libcurl inflates up to a hundred of these before it returns
        }
        if (!chosen.ca_file.empty()) {
            set(CURLOPT_CAINFO, chosen.ca_file.c_str());
            set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
        }
        const std::string& user = server_.place.user.empty() ? chosen.user : server_.place.user;
        if (user.empty() && chosen.password.empty()) return;
        set(CURLOPT_USERNAME, user.empty() ? "default" : user.c_str());
        set(CURLOPT_PASSWORD, chosen.password.c_str());
    }

    /// libcurl repeats a request by itself when a kept connection dies. It cannot with a body that does not rewind.
    void set_body() {
        set(CURLOPT_POST, 1L);
        set(CURLOPT_READFUNCTION, &on_read);
        set(CURLOPT_READDATA, this);
        set(CURLOPT_WRITEFUNCTION, &on_write);
        set(CURLOPT_WRITEDATA, this);
        if (!asked_.streamed_body) set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(unsent_.size()));
        for (const char* line : {"Expect:", "Content-Type: application/octet-stream"})
            headers_.reset(curl_slist_append(headers_.release(), line));
        set(CURLOPT_HTTPHEADER, headers_.get());
    }

    static std::size_t on_read(char* room, std::size_t /*one*/, std::size_t size, void* owner) noexcept {
        transfer& self = *static_cast<transfer*>(owner);
        try {
            if (self.unsent_.empty() && self.asked_.streamed_body) self.unsent_ = self.asked_.streamed_body();
        } catch (...) {
            self.thrown_ = std::current_exception();
            return CURL_READFUNC_ABORT;
        }
        const std::size_t count = self.unsent_.copy(room, size);
        self.unsent_.remove_prefix(count);
        self.last_heard_ = clock::now();
        return count;
    }

    static std::size_t on_write(char* bytes, std::size_t /*one*/, std::size_t count, void* owner) noexcept {
        transfer& self = *static_cast<transfer*>(owner);
        self.is_paused_ = self.is_paused_ || self.received.size() >= self.full_at_;
        if (self.is_paused_) return CURL_WRITEFUNC_PAUSE;
        try {
            self.received.append(bytes, count);
            return count;
        } catch (...) {
            self.thrown_ = std::current_exception();
            return 0;
        }
    }

    void perform() {
        int running = 0;
        if (const CURLMcode code = curl_multi_perform(multi(), &running); code != CURLM_OK)
            throw clickhouse_error{std::string{"libcurl failed: "} + curl_multi_strerror(code)};
        if (const CURLMsg* const news = curl_multi_info_read(multi(), &running)) outcome_ = news->data.result;
    }

    void check_interruption() const {
        const auto& [cancel, limits] = asked_.until;
        const auto is_over = [](clock::time_point since, std::chrono::milliseconds allowed) {
            return allowed.count() > 0 && clock::now() - since > allowed;
        };
        if (cancel.stop_requested())
            throw clickhouse_error{"the query was cancelled", error_codes::query_was_cancelled};
        if (is_over(asked_.start, limits.time))
            throw clickhouse_error{fmt::format("the query took more than {} ms", limits.time.count()),
                                   error_codes::timeout_exceeded};
        if (is_over(last_heard_, server_.chosen.idle_timeout))
            throw clickhouse_error{
                fmt::format("{} was silent for {} ms", server_.place.shown, server_.chosen.idle_timeout.count())};
        if (limits.result_bytes > 0 && received.size() > limits.result_bytes)
            throw clickhouse_error{fmt::format("the result is larger than {} bytes", limits.result_bytes),
                                   error_codes::result_too_large};
    }

    transport_error failure(CURLcode code) const {
        const std::string_view said = code == CURLE_SEND_FAIL_REWIND ? "it was closed before an answer came"
                                      : complaint_[0] != 0           ? complaint_
                                                                     : curl_easy_strerror(code);
        const std::string_view what = status() != 0 ? "a response was cut short by"
                                      : has_begun() ? "lost the connection to"
                                                    : "cannot connect to";
        return {fmt::format("{} {}: {}", what, server_.place.shown, said), code};
    }

    endpoint& server_;
    const request& asked_;
    std::string_view unsent_;
    std::unique_ptr<curl_slist, released_by<curl_slist_free_all>> headers_;
    char complaint_[CURL_ERROR_SIZE]{};
    channel channel_;
    std::optional<std::stop_callback<waker>> wake_;
    std::optional<CURLcode> outcome_;
    std::exception_ptr thrown_;
    clock::time_point last_heard_;
    std::size_t full_at_ = 0;
    bool is_paused_ = false;
};

}  // namespace pushdown::http::detail
