#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "pushdown/plan/type.hpp"
#include "pushdown/scalars/digits.hpp"
#include "pushdown/scalars/scalar.hpp"

namespace pushdown::scalars {

class uuid {
public:
    using is_pushdown_scalar = uuid;
    static constexpr detail::type sql_type = detail::types::uuid;

    constexpr uuid() = default;
    /// The first and the last sixteen hexadecimal digits.
    constexpr uuid(std::uint64_t high, std::uint64_t low) : high_{high}, low_{low} {}

    /// With its four hyphens, or with none. Throws `std::invalid_argument`.
    constexpr explicit uuid(std::string_view written) {
        const bool has_hyphens = written.size() == pattern.size();
        if (!has_hyphens && written.size() != 32) detail::refuse_text(written, "UUID");
        for (std::size_t i = 0; i < written.size(); ++i) {
            const bool is_gap = has_hyphens && pattern[i] == '-';
            const std::size_t digit = digits.find(detail::to_lower(written[i]));
            if (is_gap ? written[i] != '-' : digit == std::string_view::npos) detail::refuse_text(written, "UUID");
            if (!is_gap) *this = {high_ << 4U | low_ >> 60U, low_ << 4U | digit};
        }
    }

    constexpr std::uint64_t high() const { return high_; }
    constexpr std::uint64_t low() const { return low_; }

    friend constexpr bool operator==(const uuid&, const uuid&) = default;

    /// As ClickHouse sorts them: by the second half first.
    friend constexpr std::strong_ordering operator<=>(const uuid& a, const uuid& b) {
        return a.low_ != b.low_ ? a.low_ <=> b.low_ : a.high_ <=> b.high_;
    }

    friend std::string to_string(uuid id) {
        std::string written{pattern};
        for (char& c : written) {
            if (c == '-') continue;
            c = digits[id.high_ >> 60U];
            id = {id.high_ << 4U | id.low_ >> 60U, id.low_ << 4U};
        }
        return written;
    }

private:
    static constexpr std::string_view pattern = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    static constexpr std::string_view digits = "0123456789abcdef";

    std::uint64_t high_ = 0;
    std::uint64_t low_ = 0;
};

}  // namespace pushdown::scalars
