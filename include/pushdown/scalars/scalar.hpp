#pragma once

#include <fmt/core.h>

#include <concepts>
#include <cstddef>
#include <string_view>
#include <type_traits>

/// What all of `pushdown::scalars` have in common.
namespace pushdown::detail {

template <class T>
concept scalar = std::same_as<typename T::is_pushdown_scalar, T>;

/// Equal scalars have equal bytes. They are those of ClickHouse's binary formats, but for an enumeration.
template <scalar T>
std::string_view bytes_of(const T& value) {
    static_assert(std::has_unique_object_representations_v<T>);
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace pushdown::detail

template <pushdown::detail::scalar T>
struct std::hash<T> {
    std::size_t operator()(const T& value) const noexcept {
        return std::hash<std::string_view>{}(pushdown::detail::bytes_of(value));
    }
};

/// It takes the width and alignment of a string.
template <pushdown::detail::scalar T>
struct fmt::formatter<T> : fmt::formatter<fmt::string_view> {
    auto format(const T& value, auto& context) const {
        return fmt::formatter<fmt::string_view>::format(to_string(value), context);
    }
};
