#pragma once

#include <curl/curl.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

namespace harness {

/// No answer came, as opposed to one that says no.
struct unreachable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Keeps its connections open between requests.
class http_client {
public:
    struct reply {
        long status = 0;
        std::string body;
    };

    reply post(const std::string& url, const std::string& body) {
        reply got;
        set(CURLOPT_URL, url.c_str());
        set(CURLOPT_PROXY, "");  // whatever the environment says
        set(CURLOPT_TIMEOUT, 120L);
        set(CURLOPT_POSTFIELDS, body.data());
        set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
        set(CURLOPT_WRITEFUNCTION, &append);
        set(CURLOPT_WRITEDATA, &got.body);
        if (const CURLcode outcome = curl_easy_perform(handle_.get()); outcome != CURLE_OK)
            throw unreachable{curl_easy_strerror(outcome)};
        curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &got.status);
        return got;
    }

    /// Of the last reply.
    std::string header(const std::string& name) const {
        curl_header* found = nullptr;
        if (curl_easy_header(handle_.get(), name.c_str(), 0, CURLH_HEADER, -1, &found) != CURLHE_OK)
            throw std::runtime_error{"the reply has no " + name};
        return found->value;
    }

private:
    void set(CURLoption option, auto value) { curl_easy_setopt(handle_.get(), option, value); }

    static std::size_t append(char* bytes, std::size_t /*one*/, std::size_t count, void* body) {
        static_cast<std::string*>(body)->append(bytes, count);
        return count;
    }

    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), &curl_easy_cleanup};
};

}  // namespace harness
