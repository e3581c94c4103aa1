#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "pushdown/connection/chunk_source.hpp"
#include "pushdown/support/error.hpp"

namespace pushdown::detail {

/// Reads the binary formats' primitives from pieces that are cut anywhere. It holds one piece and one row.
class byte_reader {
public:
    explicit byte_reader(chunk_source source) : source_{std::move(source)} {}
    byte_reader(const byte_reader&) = delete;
    byte_reader& operator=(const byte_reader&) = delete;

    /// False at the end of the data. Throws if the server put an error where a row would start, as it does over HTTP.
    bool starts_row() {
        row_start_ = at_;
        if (!holds(1)) return false;
        if (const char first = buffer_[at_]; first == '\r' || first == '_' || first == 'C') {
            holds(longest_opening);
            // An error is the last thing that a server sends, so a row that only looks like one has more after it.
            if (opens_error(buffer_.substr(at_, longest_opening)) && !holds(longest_error + 1))
                fail("the server sent an error");
        }
        return true;
    }

    /// Good until the next call.
    std::string_view take(std::size_t count) {
        if (!holds(count)) fail("the data is cut short");
        at_ += count;
        return {buffer_.data() + at_ - count, count};
    }

    template <class Number>
    Number number() {
        Number value{};
        take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }

    bool flag() {
        const auto byte = number<std::uint8_t>();
        if (byte > 1) fail("the data is damaged: a byte that must be 0 or 1 is " + std::to_string(byte));
        return byte == 1;
    }

    std::size_t length() {
        constexpr std::uint64_t longest = 1U << 30U;  // the engine's own limit for strings and arrays
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 35; shift += 7) {
            const auto byte = number<std::uint8_t>();
            value |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80 && value <= longest) return value;
            if (byte < 0x80) break;
        }
        fail("the data is damaged: a length is beyond 2^30");
    }

    std::string_view string() { return take(length()); }

    /// What can be taken without waiting. Good until the next call.
    std::string_view at_hand() const { return buffer_.substr(at_); }

    /// Lets go of what was taken of a row, or a block, that is too large to hold twice.
    void forget_taken() { row_start_ = at_; }

    std::size_t offset() const { return dropped_ + at_; }

    /// Where the server broke off with an error, that is the cause to tell.
    [[noreturn]] void fail(const std::string& cause) {
        holds(longest_error);
        const std::string_view rest = buffer_.substr(row_start_);
        const std::size_t start = rest.rfind("Code: ", rest.find("DB::Exception"));
        if (start == std::string_view::npos || rest.find("Exception", start) == std::string_view::npos)
            throw error{cause + ", at byte " + std::to_string(offset())};
        throw error{"the server sent an error: " + std::string{without_frame(rest.substr(start))}};
    }

private:
    static constexpr std::size_t longest_opening = 32;
    static constexpr std::size_t longest_error = 32 << 10;

    static bool opens_error(std::string_view ahead) {
        return ahead.starts_with("\r\n__exception__\r\n") || ahead.starts_with("__exception__\r\n") ||
               (ahead.starts_with("Code: ") && ahead.find(". DB::") != std::string_view::npos);
    }

    /// A framed message is followed by a line with its length and tag, and by the closing mark.
    static std::string_view without_frame(std::string_view message) {
        if (const std::size_t mark = message.rfind("\r\n__exception__"); mark != std::string_view::npos)
            message = message.substr(0, message.rfind('\n', mark));
        return message.substr(0, message.find_last_not_of("\r\n") + 1);
    }

    bool holds(std::size_t count) { return buffer_.size() - at_ >= count || refill(count); }

    /// A piece is copied only where a row runs on into it.
    bool refill(std::size_t count) {
        buffer_.remove_prefix(row_start_);
        dropped_ += row_start_;
        at_ -= std::exchange(row_start_, 0);
        while (!ended_ && buffer_.size() - at_ < count) {
            if (buffer_.data() != joined_.data() || buffer_.size() != joined_.size()) joined_.assign(buffer_);
            buffer_ = joined_;
            const std::string_view piece = source_();
            ended_ = piece.empty();
            buffer_ = joined_.empty() ? piece : std::string_view{joined_.append(piece)};
        }
        return buffer_.size() - at_ >= count;
    }

    chunk_source source_;
    std::string_view buffer_;  ///< The last piece, or `joined_`.
    std::string joined_;
    std::size_t at_ = 0;
    std::size_t row_start_ = 0;
    std::size_t dropped_ = 0;
    bool ended_ = false;
};

}  // namespace pushdown::detail
