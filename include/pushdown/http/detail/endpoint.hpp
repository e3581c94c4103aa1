#pragma once

#if !__has_include(<curl/curl.h>)
#error "pushdown/http needs libcurl 7.83 or later. On Debian and Ubuntu: apt install libcurl4-openssl-dev"
#endif

#include <curl/curl.h>

#include <memory>
#include <mutex>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/client/transport.hpp"
#include "pushdown/http/options.hpp"

namespace pushdown::http::detail {

template <auto Release>
struct released_by {
    void operator()(auto* handle) const { Release(handle); }
};

/// A server's URL, taken apart. No message repeats more of it than `shown`.
struct address {
    explicit address(const std::string& url) {
        const std::unique_ptr<CURLU, released_by<curl_url_cleanup>> parsed{curl_url()};
        const auto part = [&](CURLUPart which, unsigned flags = 0) {
            char* found = nullptr;
            curl_url_get(parsed.get(), which, &found, flags);
            const std::unique_ptr<char, released_by<curl_free>> owned{found};
            return std::string{found != nullptr ? found : ""};
        };
        const bool is_url = curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK;
        const std::string scheme = part(CURLUPART_SCHEME);
        if (!is_url || (scheme != "http" && scheme != "https"))
            throw clickhouse_error{"a server's URL is written as http://host:8123 or https://host:8443"};
        const std::string query = part(CURLUPART_QUERY);
        const std::string spellings = '&' + query + '&' + part(CURLUPART_QUERY, CURLU_URLDECODE);
        if (!part(CURLUPART_PASSWORD).empty() || spellings.find("&password=") != std::string::npos)
            throw clickhouse_error{
                "the URL holds a password, which logs and process lists would show; "
                "give it in CLICKHOUSE_PASSWORD, or in the options of a client"};
        const std::string host = part(CURLUPART_HOST);
        const std::string port = part(CURLUPART_PORT);
        shown = scheme + "://" + host + (port.empty() ? "" : ':' + port);
        prefix = shown + part(CURLUPART_PATH) + '?' + query + (query.empty() ? "" : "&");
        user = part(CURLUPART_USER, CURLU_URLDECODE);
        is_loopback = host == "localhost" || host == "127.0.0.1" || host == "[::1]";
    }

    std::string shown;
    std::string prefix;  ///< What a request's own arguments follow.
    std::string user;
    bool is_loopback = false;
};

/// What one request at a time runs on. It keeps its connection open for the next.
struct channel {
    std::unique_ptr<CURLM, released_by<curl_multi_cleanup>> multi{curl_multi_init()};
    std::unique_ptr<CURL, released_by<curl_easy_cleanup>> easy{curl_easy_init()};
};

/// What the copies and the sessions of a client share. Thread-safe.
class endpoint {
public:
    explicit endpoint(options given) : chosen{std::move(given)}, place{chosen.url} {
        [[maybe_unused]] static const CURLcode once = curl_global_init(CURL_GLOBAL_DEFAULT);
    }

    channel lease() {
        if (const std::scoped_lock lock{mutex_}; !idle_.empty()) {
            channel last = std::move(idle_.back());
            idle_.pop_back();
            return last;
        }
        channel fresh;
        if (!fresh.multi || !fresh.easy) throw std::bad_alloc{};
        return fresh;
    }

    void take_back(channel used) {
        const std::scoped_lock lock{mutex_};
        idle_.push_back(std::move(used));
    }

    const options chosen;
    const address place;

private:
    std::mutex mutex_;
    std::vector<channel> idle_;
};

/// `&name=value`.
inline std::string argument(std::string_view name, std::string_view value) {
    std::string out = '&' + std::string{name} + '=';
    pushdown::detail::append_url_encoded(out, value);
    return out;
}

}  // namespace pushdown::http::detail
