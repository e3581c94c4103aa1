#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "pushdown/scalars/labels.hpp"
#include "pushdown/scalars/scalar.hpp"
#include "pushdown/support/fixed_string.hpp"

namespace pushdown::scalars {

/// One label of `enumeration<"'low' = 1, 'high' = 2">`, by default the lowest. Labels compare by their numbers.
/// In a query and in a row it goes by its name, so it stays right where the server numbers them otherwise.
template <fixed_string Labels>
class enumeration {
public:
    using is_pushdown_scalar = enumeration;

    constexpr enumeration() = default;
    /// Each throws `std::out_of_range` if there is no such label.
    explicit enumeration(std::string_view label) : place_{static_cast<std::uint16_t>(labels().place_of(label))} {}
    explicit enumeration(int value) : place_{static_cast<std::uint16_t>(labels().place_of(value))} {}

    int number() const { return labels()[place_].number; }
    /// Good for the whole run of the program.
    std::string_view name() const { return labels()[place_].name; }
    operator std::string_view() const { return name(); }

    friend constexpr std::strong_ordering operator<=>(const enumeration&, const enumeration&) = default;
    friend constexpr bool operator==(const enumeration&, const enumeration&) = default;
    friend bool operator==(const enumeration& x, std::string_view label) { return x.name() == label; }
    friend std::string to_string(const enumeration& x) { return std::string{x.name()}; }

private:
    static const detail::label_table& labels() {
        static const detail::label_table all{Labels.view()};
        return all;
    }

    std::uint16_t place_ = 0;
};

}  // namespace pushdown::scalars
