#pragma once

#include <cstdint>
#include <istream>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <string_view>

#include "pushdown/support/error.hpp"
#include "pushdown/support/limits.hpp"

namespace pushdown::ksql {

/// A Kafka record. A JSON key or value is itself, a DELIMITED one is a string, and a KAFKA one is a number or a string.
struct record {
    std::string topic;
    nlohmann::json key;
    nlohmann::json value;  ///< Null for a tombstone.
    std::int64_t timestamp = 0;

    friend bool operator==(const record&, const record&) = default;

    friend void to_json(nlohmann::json& out, const record& r) {
        out = {{"topic", r.topic}, {"key", r.key}, {"value", r.value}, {"timestamp", r.timestamp}};
    }

    /// Throws `error` unless it is an object with a topic and a value, and perhaps a key and a timestamp.
    friend void from_json(const nlohmann::json& in, record& r) {
        if (!in.is_object()) throw error{R"(a record is an object: {"topic": ..., "key": ..., "value": ...})"};
        for (const auto& member : in.items())
            if (const auto& name = member.key();
                name != "topic" && name != "key" && name != "value" && name != "timestamp")
                throw error{"a record has `topic`, `key`, `value` and `timestamp`, but no `" + name + '`'};
        if (!in.contains("topic") || !in["topic"].is_string()) throw error{"the record needs a `topic`, as a string"};
        if (!in.contains("value")) throw error{"the record needs a `value`; a tombstone's is null"};
        const nlohmann::json time = in.value("timestamp", nlohmann::json{});
        if (!time.is_null() && (!time.is_number_integer() || time.get<std::int64_t>() < 0))
            throw error{"a `timestamp` is a whole number of milliseconds, from 0"};
        r = {in["topic"], in.value("key", nlohmann::json{}), in["value"],
             time.is_null() ? 0 : time.get<std::int64_t>()};
    }

    friend std::ostream& operator<<(std::ostream& out, const record& r) { return out << nlohmann::json(r); }
};

namespace detail {

/// Whether a CR has text on both sides. JSON takes it for a space, so it is a fault only in a line that does not parse.
inline bool has_inner_return(std::string_view line) {
    return line.find('\r', line.find_first_not_of(" \t\r")) < line.find_last_not_of(" \t\r");
}

inline record parse_record(const std::string& line) {
    if (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF"))
        throw error{"the text is UTF-16; save it as UTF-8"};
    const auto limit_depth = [](int depth, auto, const auto&) {
        if (depth > limits::nesting) throw error{"nested more than " + std::to_string(limits::nesting) + " deep"};
        return true;
    };
    try {
        return nlohmann::json::parse(line, limit_depth).get<record>();
    } catch (const nlohmann::json::exception& problem) {
        if (has_inner_return(line)) throw error{"a line ends with CR alone; save the text with LF or CRLF line ends"};
        // "[json.exception...] parse error at line 1, column 9: why", or "[json.exception...] why" for a huge number
        const std::string_view message = problem.what();
        const std::size_t why = message.find(message.find(": ") == std::string_view::npos ? "] " : ": ") + 2;
        throw error{"each line must be one JSON record: " + std::string{message.substr(why, 200)}};
    }
}

}  // namespace detail

/// Calls `visit` with the record on each line that is not blank. An `error`, be it `visit`'s, gets the line's number.
void for_each_record(std::istream& lines, const std::string& file, auto&& visit) {
    std::string line;
    for (int number = 1; std::getline(lines, line); ++number) {
        if (line.starts_with(pushdown::detail::byte_order_mark))
            line.erase(0, pushdown::detail::byte_order_mark.size());
        if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
        try {
            visit(detail::parse_record(line));
        } catch (const error& problem) {
            throw error{problem.cause(), {file, number, 1}};
        }
    }
    if (lines.bad()) throw error{"cannot be read", {file}};
}

}  // namespace pushdown::ksql
