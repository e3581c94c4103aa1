#pragma once

#include <bit>
#include <type_traits>
#include <utility>

#include "pushdown/client/codec.hpp"
#include "pushdown/support/fixed_string.hpp"

namespace pushdown::detail {

template <fixed_string Spelling>
inline constexpr wire_term spelled_term = wire_term_of(text_of<Spelling>);

template <const wire_term& Term, int Index>
inline constexpr wire_term part_term = parts_of(Term)[Index];

template <const wire_term& Term>
constexpr auto identify_type();

template <const wire_term& Term, int... Index>
constexpr auto identify_container(std::integer_sequence<int, Index...> /*parts*/) {
    using parts = std::tuple<typename decltype(identify_type<part_term<Term, Index>>())::type...>;
    using first = std::tuple_element_t<0, parts>;
    if constexpr (Term.kind == wire_kind::nullable)
        return std::type_identity<std::optional<first>>{};
    else if constexpr (Term.kind == wire_kind::array)
        return std::type_identity<std::vector<first>>{};
    else if constexpr (Term.kind == wire_kind::map)
        return std::type_identity<std::map<first, std::tuple_element_t<1, parts>>>{};
    else
        return std::type_identity<parts>{};
}

template <int Bytes, class... Sizes>
using of_size = std::tuple_element<std::countr_zero(unsigned{Bytes}), std::tuple<Sizes...>>;

template <const wire_term& Term>
constexpr auto identify_type() {
    if constexpr (Term.kind <= wire_kind::nothing)
        return std::type_identity<std::monostate>{};
    else if constexpr (Term.kind == wire_kind::boolean)
        return std::type_identity<bool>{};
    else if constexpr (Term.kind == wire_kind::unsigned_integer)
        return of_size<Term.bytes, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, scalars::uint128,
                       scalars::uint256>{};
    else if constexpr (Term.kind == wire_kind::signed_integer)
        return of_size<Term.bytes, std::int8_t, std::int16_t, std::int32_t, std::int64_t, scalars::int128,
                       scalars::int256>{};
    else if constexpr (Term.kind == wire_kind::floating)
        return std::conditional<Term.bytes == 4, float, double>{};
    else if constexpr (Term.kind == wire_kind::date)
        return std::type_identity<std::chrono::sys_days>{};
    else if constexpr (Term.kind == wire_kind::datetime)
        return std::type_identity<std::chrono::sys_time<wire_duration<power_of_ten<std::intmax_t>(Term.scale)>>>{};
    else if constexpr (Term.kind == wire_kind::time)
        return std::type_identity<wire_duration<power_of_ten<std::intmax_t>(Term.scale)>>{};
    else if constexpr (Term.kind == wire_kind::decimal)
        return std::type_identity<scalars::decimal<Term.precision, Term.scale>>{};
    else if constexpr (Term.kind == wire_kind::uuid)
        return std::type_identity<scalars::uuid>{};
    else if constexpr (Term.kind == wire_kind::ipv4 || Term.kind == wire_kind::ipv6)
        return std::conditional<Term.kind == wire_kind::ipv4, scalars::ipv4, scalars::ipv6>{};
    else if constexpr (Term.kind == wire_kind::enumeration)
        return std::type_identity<scalars::enumeration<fixed_copy<Term.arguments.size>(Term.arguments.data)>>{};
    else if constexpr (Term.kind < wire_kind::nullable)
        return std::type_identity<std::string>{};
    else
        return identify_container<Term>(std::make_integer_sequence<int, parts_of(Term).size()>{});
}

/// The C++ type that a column of this ClickHouse type is read as.
template <fixed_string Spelling>
using cpp_type = typename decltype(identify_type<spelled_term<Spelling>>())::type;

}  // namespace pushdown::detail
