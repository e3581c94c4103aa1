#pragma once

#include <concepts>
#include <cstddef>
#include <string_view>

#include "pushdown/support/list.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

/// Holds every value of the 64-bit types, and their sums.
__extension__ using wide_int = __int128;

/// Where SQL and sentences are written. `std::string` is not usable in constant evaluation on both compilers.
class string_buffer {
public:
    constexpr string_buffer& operator<<(char c) {
        chars_.push(c);
        return *this;
    }
    constexpr string_buffer& operator<<(const text& more) { return append(more.data, more.size); }
    constexpr string_buffer& operator<<(const string_buffer& more) { return append(more.chars_.begin(), more.size()); }
    constexpr string_buffer& operator<<(std::same_as<std::string_view> auto more) {
        return append(more.data(), static_cast<int>(more.size()));
    }
    template <std::size_t N>
    constexpr string_buffer& operator<<(const char (&literal)[N]) {
        return append(literal, static_cast<int>(N) - 1);
    }
    constexpr string_buffer& operator<<(std::integral auto number) { return *this << wide_int{number}; }
    constexpr string_buffer& operator<<(wide_int number) {
        if (number < 0) *this << '-';
        const wide_int rest = number < 0 ? -(number / 10) : number / 10;
        if (rest != 0) *this << rest;
        return *this << static_cast<char>('0' + (number < 0 ? -(number % 10) : number % 10));
    }

    constexpr int size() const { return chars_.size(); }
    constexpr bool empty() const { return chars_.empty(); }
    constexpr char operator[](int i) const { return chars_[i]; }
    constexpr void truncate(int size) { chars_.truncate(size); }

    /// Good until the next write.
    constexpr text str() const { return empty() ? text{} : text{chars_.begin(), size()}; }
    constexpr std::string_view view() const { return {chars_.begin(), static_cast<std::size_t>(size())}; }

private:
    constexpr string_buffer& append(const char* chars, int count) {
        chars_.append({chars, count});
        return *this;
    }

    list<char> chars_;
};

}  // namespace pushdown::detail
