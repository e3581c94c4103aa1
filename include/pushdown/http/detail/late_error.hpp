#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace pushdown::http::detail {

/// Finds the error that a server appends to a result whose status it has sent already. From 25.11 on that is
///
///     \r\n__exception__\r\nTAG\r\nMESSAGE\nLENGTH TAG\r\n__exception__\r\n
///
/// with a random tag that a header announces. Before, the message simply ends the body.
class late_error {
public:
    static constexpr std::size_t nowhere = std::string_view::npos;

    explicit late_error(const std::string& tag = {}) : opening_{tag.empty() ? "" : "\r\n__exception__\r\n" + tag} {}

    /// How much of a body that goes on is surely no part of an error.
    std::size_t clear_part(std::string_view body) const {
        if (opening_.empty()) return body.size() - std::min(body.size(), longest_untagged);
        if (const std::size_t start = body.find(opening_); start != nowhere) return start;
        std::size_t start = body.size() - std::min(body.size(), opening_.size());
        while (!opening_.starts_with(body.substr(start))) ++start;
        return start;
    }

    /// The message in the end of a body, or nothing.
    std::string_view message_in(std::string_view rest, bool was_cut) const {
        return opening_.empty() ? untagged_message(rest, was_cut) : framed_message(rest);
    }

    std::string_view framed_message(std::string_view rest) const {
        const std::size_t start = opening_.empty() ? nowhere : rest.find(opening_);
        if (start == nowhere) return {};
        rest.remove_prefix(std::min(rest.size(), start + opening_.size() + 2));
        if (constexpr std::string_view closing = "\r\n__exception__\r\n"; rest.ends_with(closing))
            rest = rest.substr(0, rest.rfind('\n', rest.size() - closing.size()));
        return rest.empty() ? "the server broke off with an error" : rest;
    }

private:
    static constexpr std::size_t longest_untagged = 64 << 10;

    static std::string_view untagged_message(std::string_view rest, bool was_cut) {
        const std::size_t last = rest.rfind(". DB::");
        const std::size_t version = rest.rfind("(version ");
        if (last == nowhere) return {};
        const bool ends_so = version != nowhere && version > last && rest.find('\n', version) + 1 == rest.size() &&
                             rest.ends_with(")\n");
        const std::size_t start = rest.rfind("Code: ", last);
        if (start == nowhere || (!was_cut && !ends_so)) return {};
        return rest.substr(start, rest.find_last_not_of("\r\n") + 1 - start);
    }

    std::string opening_;
};

}  // namespace pushdown::http::detail
