#pragma once

#include "pushdown/support/list.hpp"
#include "pushdown/support/string_buffer.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

/// Owns the text that stands in no source: unescaped strings, generated names, spelled-out types.
///
/// A `constexpr` relation cannot point into allocated memory, so its store is lent an array to fill. Or the work is
/// done twice: the first run's text is recorded in a static array, and the second hands out the same text from there.
class text_store {
public:
    constexpr text_store() = default;
    constexpr explicit text_store(const char* recorded) : recorded_{recorded}, replaying_{true} {}
    /// The text lies in `room` as long as `size()` is at most `capacity`.
    constexpr text_store(char* room, int capacity) : room_{room}, capacity_{capacity} {}
    text_store(const text_store&) = delete;
    text_store& operator=(const text_store&) = delete;
    constexpr ~text_store() = default;

    constexpr text keep(const string_buffer& chars) {
        if (chars.empty()) return {};
        const int offset = size_;
        size_ += chars.size();
        if (replaying_) return {recorded_ + offset, chars.size()};
        if (size_ <= capacity_) {
            for (int i = 0; i < chars.size(); ++i) room_[offset + i] = chars[i];
            return {room_ + offset, chars.size()};
        }
        return kept_[kept_.push(chars)].str();
    }

    constexpr int size() const { return size_; }

    constexpr void record(char* out) const {
        for (const string_buffer& chars : kept_)
            for (const char c : chars.view()) *out++ = c;
    }

private:
    list<string_buffer> kept_;
    char* room_ = nullptr;
    int capacity_ = 0;
    const char* recorded_ = "";
    bool replaying_ = false;
    int size_ = 0;
};

}  // namespace pushdown::detail
