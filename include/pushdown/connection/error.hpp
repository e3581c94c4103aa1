#pragma once

#include <charconv>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pushdown {

/// ClickHouse refused a statement, or could not be reached.
class clickhouse_error : public std::runtime_error {
public:
    explicit clickhouse_error(const std::string& message, int code = 0) : std::runtime_error{message}, code_{code} {}

    /// With the code that a server's message gives.
    static clickhouse_error from(const std::string& message) {
        constexpr std::string_view label = "Code: ";
        int code = 0;
        if (const auto at = message.find(label); at != std::string::npos)
            std::from_chars(message.data() + at + label.size(), message.data() + message.size(), code);
        return clickhouse_error{message, code};
    }

    /// ClickHouse's error code, or 0 if the connection failed.
    int code() const noexcept { return code_; }

private:
    int code_;
};

/// Those of ClickHouse's codes that the library acts on or raises itself.
namespace error_codes {
inline constexpr int unknown_table = 60;
inline constexpr int timeout_exceeded = 159;
inline constexpr int too_slow = 160;
inline constexpr int too_many_bytes = 307;
inline constexpr int session_not_found = 372;
inline constexpr int session_is_locked = 373;
inline constexpr int query_was_cancelled = 394;
inline constexpr int result_too_large = 396;
inline constexpr int access_denied = 497;
}  // namespace error_codes

}  // namespace pushdown
