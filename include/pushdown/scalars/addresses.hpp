#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "pushdown/plan/type.hpp"
#include "pushdown/scalars/scalar.hpp"

/// Text that is no address throws `std::invalid_argument`.
namespace pushdown::scalars {

class ipv4 {
public:
    using is_pushdown_scalar = ipv4;
    static constexpr detail::type sql_type = detail::types::ipv4;

    constexpr ipv4() = default;
    /// `0x7F000001` is 127.0.0.1.
    constexpr explicit ipv4(std::uint32_t number) : number_{number} {}
    explicit ipv4(std::string_view written);

    constexpr std::uint32_t number() const { return number_; }

    friend constexpr std::strong_ordering operator<=>(const ipv4&, const ipv4&) = default;

private:
    std::uint32_t number_ = 0;
};

class ipv6 {
public:
    using is_pushdown_scalar = ipv6;
    static constexpr detail::type sql_type = detail::types::ipv6;

    constexpr ipv6() = default;
    /// In network order.
    constexpr explicit ipv6(const std::array<std::uint8_t, 16>& bytes) : bytes_{bytes} {}
    /// As for the engine, `1.2.3.4` is `::ffff:1.2.3.4`.
    explicit ipv6(std::string_view written);

    constexpr const std::array<std::uint8_t, 16>& bytes() const { return bytes_; }

    friend constexpr std::strong_ordering operator<=>(const ipv6&, const ipv6&) = default;

private:
    std::array<std::uint8_t, 16> bytes_{};
};

std::string to_string(const ipv4& address);
std::string to_string(const ipv6& address);

}  // namespace pushdown::scalars

#ifndef PUSHDOWN_COMPILED
#include "pushdown/scalars/addresses.ipp"
#endif
