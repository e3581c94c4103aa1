#pragma once

namespace pushdown::detail {

/// Consecutive ids of one type.
template <class Id>
struct id_range {
    Id first{};
    int count = 0;

    struct iterator {
        int at;

        constexpr Id operator*() const { return Id{at}; }
        constexpr void operator++() { ++at; }
        constexpr bool operator!=(iterator other) const { return at != other.at; }
    };

    constexpr iterator begin() const { return {first}; }
    constexpr iterator end() const { return {first + count}; }
    constexpr bool empty() const { return count == 0; }
};

}  // namespace pushdown::detail
