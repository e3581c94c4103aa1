#pragma once

#include "pushdown/support/list.hpp"
#include "pushdown/support/string_buffer.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

/// Owns the text that stands in no source: unescaped strings, generated names, spelled-out types.
///
/// A `constexpr` relation cannot point into allocated memory, so it is built twice. The first run's text is copied into
/// a static array; the second run replays it, handing out the same text from that array.
class text_store {
public:
    constexpr text_store() = default;
    constexpr explicit text_store(const char* recorded) : recorded_{recorded}, replaying_{true} {}
    text_store(const text_store&) = delete;
    text_store& operator=(const text_store&) = delete;
    constexpr ~text_store() = default;

    constexpr text keep(const string_buffer& chars) {
        if (chars.empty()) return {};
        const int offset = size_;
        size_ += chars.size();
        if (replaying_) return {recorded_ + offset, chars.size()};
        return kept_[kept_.push(chars)].str();
    }

    constexpr int size() const { return size_; }

    constexpr void record(char* out) const {
        for (const string_buffer& chars : kept_)
            for (const char c : chars.view()) *out++ = c;
    }

private:
    list<string_buffer> kept_;
    const char* recorded_ = "";
    bool replaying_ = false;
    int size_ = 0;
};

}  // namespace pushdown::detail
