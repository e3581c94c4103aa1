#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "pushdown/client/signature.hpp"

/// The members of a plain struct: their number from how it can be initialised, the members from a structured binding,
/// and their names from their addresses.
namespace pushdown::detail {

inline constexpr std::size_t widest_aggregate = 128;

template <std::size_t Place>
struct any_initializer {
    template <class T>
    operator T() const;
};

template <class Row>
struct base_initializer {
    template <class T>
        requires std::is_base_of_v<T, Row>
    operator T() const;
};

template <class Row, std::size_t... Place>
constexpr bool takes_braces(std::index_sequence<Place...> /*members*/) {
    return requires { Row{any_initializer<Place>{}...}; };
}

/// Unlike braces, parentheses do not spread their values over a C array.
template <class Row, std::size_t... Place>
constexpr bool takes_parentheses(std::index_sequence<Place...> /*members*/) {
    return requires { Row(any_initializer<Place>{}...); };
}

/// The most values that it takes. It may refuse fewer, where a member has no default. Beyond the limit it gives up.
template <class Row, std::size_t Tried = 0, bool TookFewer = false>
constexpr std::size_t count_members() {
    constexpr bool takes = takes_braces<Row>(std::make_index_sequence<Tried>{});
    if constexpr (TookFewer && !takes)
        return Tried - 1;
    else if constexpr (Tried > widest_aggregate)
        return takes ? Tried : 0;
    else
        return count_members<Row, Tried + 1, takes>();
}

template <class Row, std::size_t... Place>
constexpr bool has_base(std::index_sequence<0, Place...> /*members*/) {
    return requires { Row{base_initializer<Row>{}, any_initializer<Place>{}...}; };
}

/// `apply(row, use)` is `use(row.first, row.second, ...)`.
template <std::size_t Count>
struct bound_members;

// C++20 cannot bind a pack, so each count is written out, four and then sixteen at a time.
#define PUSHDOWN_BIND(count, ...)                          \
    template <>                                            \
    struct bound_members<(count)> {                        \
        template <class Row, class Use>                    \
        static constexpr auto apply(Row& row, Use&& use) { \
            auto& [__VA_ARGS__] = row;                     \
            return use(__VA_ARGS__);                       \
        }                                                  \
    };
#define PUSHDOWN_4(x) x##0, x##1, x##2, x##3
#define PUSHDOWN_16(x) PUSHDOWN_4(x##0), PUSHDOWN_4(x##1), PUSHDOWN_4(x##2), PUSHDOWN_4(x##3)
#define PUSHDOWN_BIND_4(count, x, ...)                  \
    PUSHDOWN_BIND(count, __VA_ARGS__)                   \
    PUSHDOWN_BIND((count) + 1, __VA_ARGS__, x##0)       \
    PUSHDOWN_BIND((count) + 2, __VA_ARGS__, x##0, x##1) \
    PUSHDOWN_BIND((count) + 3, __VA_ARGS__, x##0, x##1, x##2)
#define PUSHDOWN_BIND_16(count, x, ...)                                                 \
    PUSHDOWN_BIND_4(count, x##0, __VA_ARGS__)                                           \
    PUSHDOWN_BIND_4((count) + 4, x##1, __VA_ARGS__, PUSHDOWN_4(x##0))                   \
    PUSHDOWN_BIND_4((count) + 8, x##2, __VA_ARGS__, PUSHDOWN_4(x##0), PUSHDOWN_4(x##1)) \
    PUSHDOWN_BIND_4((count) + 12, x##3, __VA_ARGS__, PUSHDOWN_4(x##0), PUSHDOWN_4(x##1), PUSHDOWN_4(x##2))
#define PUSHDOWN_BIND_64(count, x, ...)                                                     \
    PUSHDOWN_BIND_16(count, x##0, __VA_ARGS__)                                              \
    PUSHDOWN_BIND_16((count) + 16, x##1, __VA_ARGS__, PUSHDOWN_16(x##0))                    \
    PUSHDOWN_BIND_16((count) + 32, x##2, __VA_ARGS__, PUSHDOWN_16(x##0), PUSHDOWN_16(x##1)) \
    PUSHDOWN_BIND_16((count) + 48, x##3, __VA_ARGS__, PUSHDOWN_16(x##0), PUSHDOWN_16(x##1), PUSHDOWN_16(x##2))

PUSHDOWN_BIND_64(1, a, first)
PUSHDOWN_BIND_64(65, b, first, PUSHDOWN_16(a0), PUSHDOWN_16(a1), PUSHDOWN_16(a2), PUSHDOWN_16(a3))

#undef PUSHDOWN_BIND_64
#undef PUSHDOWN_BIND_16
#undef PUSHDOWN_BIND_4
#undef PUSHDOWN_16
#undef PUSHDOWN_4
#undef PUSHDOWN_BIND

/// Room for a row that is never made. Its members have addresses all the same.
template <class Row>
union unmade {
    constexpr unmade() : nothing{} {}
    constexpr ~unmade() {}  // NOLINT(modernize-use-equals-default): that would be deleted

    char nothing;
    Row row;
};

template <class Row>
inline constexpr unmade<Row> specimen{};

template <std::size_t Count>
struct member_addresses {
    const void* of[Count];
};

struct take_addresses {
    constexpr auto operator()(const auto&... members) const {
        return member_addresses<sizeof...(members)>{{__builtin_addressof(members)...}};
    }
};

template <class Row, std::size_t Count>
inline constexpr auto addresses_in = bound_members<Count>::apply(specimen<Row>.row, take_addresses{});

template <class Row, std::size_t Count, std::size_t Place>
inline constexpr text member_name = last_identifier(signature_with_member<addresses_in<Row, Count>.of[Place]>());

}  // namespace pushdown::detail
