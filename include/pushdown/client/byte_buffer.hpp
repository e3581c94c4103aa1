#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

namespace pushdown::detail {

static_assert(std::endian::native == std::endian::little, "pushdown's rows need a little-endian machine");

/// Bytes to append to. Unlike a `std::string`'s, its appends are inlined, which a row of small values needs.
class byte_buffer {
public:
    std::size_t size() const { return size_; }
    const char* data() const { return room_.data(); }
    std::string_view view() const { return {room_.data(), size_}; }
    void clear() { size_ = 0; }

    /// The caller fills them.
    char* add(std::size_t count) {
        if (room_.size() - size_ < count) [[unlikely]]
            room_.resize(2 * size_ + count);
        size_ += count;
        return room_.data() + size_ - count;
    }

    void append(std::string_view bytes) { bytes.copy(add(bytes.size()), bytes.size()); }
    void append_zeros(std::size_t count) { std::memset(add(count), 0, count); }

    template <class T>
    void put(const T& value) {
        std::memcpy(add(sizeof value), &value, sizeof value);
    }

    void put_length(std::size_t length) {
        for (; length >= 0x80; length >>= 7U) put(static_cast<unsigned char>(length | 0x80U));
        put(static_cast<unsigned char>(length));
    }

    void put_string(std::string_view content) {
        put_length(content.size());
        append(content);
    }

    /// As an element of an array of `T`.
    template <class T>
    T at(std::size_t index) const {
        T value;
        std::memcpy(static_cast<void*>(&value), data() + index * sizeof value, sizeof value);
        return value;
    }

private:
    std::string room_;
    std::size_t size_ = 0;
};

}  // namespace pushdown::detail
