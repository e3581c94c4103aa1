#pragma once

#include "pushdown/plan/type.hpp"

/// ClickHouse's types as C++ types. Those that need the parser are in `dsl/types.hpp`.
namespace pushdown {

namespace detail {

template <const type& Value>
struct simple_type {
    static constexpr type value = Value;
};

}  // namespace detail

struct UInt8 : detail::simple_type<detail::types::uint8> {};
struct UInt16 : detail::simple_type<detail::types::uint16> {};
struct UInt32 : detail::simple_type<detail::types::uint32> {};
struct UInt64 : detail::simple_type<detail::types::uint64> {};
struct UInt128 : detail::simple_type<detail::types::uint128> {};
struct UInt256 : detail::simple_type<detail::types::uint256> {};
struct Int8 : detail::simple_type<detail::types::int8> {};
struct Int16 : detail::simple_type<detail::types::int16> {};
struct Int32 : detail::simple_type<detail::types::int32> {};
struct Int64 : detail::simple_type<detail::types::int64> {};
struct Int128 : detail::simple_type<detail::types::int128> {};
struct Int256 : detail::simple_type<detail::types::int256> {};
struct Float32 : detail::simple_type<detail::types::float32> {};
struct Float64 : detail::simple_type<detail::types::float64> {};
struct Bool : detail::simple_type<detail::types::boolean> {};
struct String : detail::simple_type<detail::types::string> {};
struct UUID : detail::simple_type<detail::types::uuid> {};
struct IPv4 : detail::simple_type<detail::types::ipv4> {};
struct IPv6 : detail::simple_type<detail::types::ipv6> {};
struct Date : detail::simple_type<detail::types::date> {};
struct Date32 : detail::simple_type<detail::types::date32> {};
struct DateTime : detail::simple_type<detail::types::datetime> {};

template <class T>
struct Nullable {
    static_assert(!T::value.is_array() && !T::value.low_cardinality && !T::value.nullable,
                  "pushdown: Nullable goes innermost, as in Array<LowCardinality<Nullable<String>>>");
    static constexpr detail::type value = T::value.or_null();
};

template <class T>
struct LowCardinality {
    static_assert(!T::value.is_array(), "pushdown: LowCardinality goes inside Array");
    static constexpr detail::type value{T::value.base, T::value.family, T::value.bytes, 0, T::value.nullable, true};
};

template <class T>
struct Array {
    static constexpr detail::type value = T::value.array();
};

}  // namespace pushdown
