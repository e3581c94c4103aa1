#pragma once

#include <cstddef>
#include <string_view>

namespace pushdown::detail {

constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Characters that somebody else owns, with their hash, so that unequal names differ in one step.
/// The hash ignores letter case and so serves keywords too.
struct text {
    const char* data = "";
    int size = 0;
    unsigned hash = 0;

    constexpr text() = default;
    constexpr text(const char* chars, int count) : data{chars}, size{count} {
        unsigned sum = 0;
        for (int i = 0; i < count; ++i) sum = (sum ^ (chars[i] | 0x20U)) * 16777619U;
        hash = sum;
    }
    constexpr explicit text(std::string_view chars) : text{chars.data(), static_cast<int>(chars.size())} {}
    template <std::size_t N>
    consteval text(const char (&literal)[N]) : text{literal, static_cast<int>(N) - 1} {}

    constexpr bool empty() const { return size == 0; }
    constexpr char operator[](int i) const { return data[i]; }
    constexpr const char* begin() const { return data; }
    constexpr const char* end() const { return data + size; }
    constexpr std::string_view view() const { return {data, static_cast<std::size_t>(size)}; }

    constexpr text from(int first) const { return {data + first, size - first}; }
    constexpr text first(int count) const { return {data, count}; }
    constexpr bool starts_with(const text& prefix) const { return size >= prefix.size && has_at(0, prefix); }
    constexpr bool ends_with(const text& suffix) const {
        return size >= suffix.size && has_at(size - suffix.size, suffix);
    }

    /// The index of the first `c` at or after `start`, or `size`.
    constexpr int find(char c, int start = 0) const {
        const char* const chars = data;
        for (const int end = size; start < end && chars[start] != c;) ++start;
        return start;
    }
    constexpr bool contains(char c) const { return find(c) < size; }

    /// Of a part that is not empty. g++ cannot evaluate `std::string_view::find` under `-fsanitize=undefined`.
    constexpr int find(const text& part) const {
        for (int at = find(part[0]); at + part.size <= size; at = find(part[0], at + 1))
            if (has_at(at, part)) return at;
        return size;
    }
    constexpr bool contains(const text& part) const { return find(part) < size; }

    friend constexpr bool operator==(const text& a, const text& b) {
        if (a.hash != b.hash || a.size != b.size) return false;
        // Each name in a typed tree has one address. Those of two string literals cannot be compared by the compiler.
        if (__builtin_constant_p(a.data == b.data) != 0 && a.data == b.data) return true;
        const char* const left = a.data;
        const char* const right = b.data;
        for (int i = 0, end = a.size; i < end; ++i)
            if (left[i] != right[i]) return false;
        return true;
    }

private:
    constexpr bool has_at(int start, const text& part) const {
        const char* const own = data + start;
        const char* const wanted = part.data;
        for (int i = 0, end = part.size; i < end; ++i)
            if (own[i] != wanted[i]) return false;
        return true;
    }
};

constexpr bool equal_ignoring_case(const text& a, const text& b) {
    if (a.hash != b.hash || a.size != b.size) return false;
    int i = 0;
    while (i < a.size && (a.data[i] == b.data[i] || to_lower(a.data[i]) == to_lower(b.data[i]))) ++i;
    return i == a.size;
}

/// In any letter case.
constexpr bool is_one_of(const text& word, const auto& words) {
    const unsigned hash = word.hash;
    for (const text& candidate : words)
        if (candidate.hash == hash && equal_ignoring_case(candidate, word)) return true;
    return false;
}

}  // namespace pushdown::detail
