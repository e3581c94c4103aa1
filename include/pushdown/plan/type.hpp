#pragma once

#include <cstdint>

#include "pushdown/support/string_buffer.hpp"
#include "pushdown/support/text.hpp"

namespace pushdown::detail {

enum class type_family : std::uint8_t {
    unknown,
    nothing,  ///< The type of NULL.
    unsigned_integer,
    signed_integer,
    floating,
    decimal,
    date,
    datetime,
    string,
    fixed_string,
    enumeration,
    interval,
    map,
    tuple,
    other,
};

/// `Array(...(LowCardinality(Nullable(base))))`, the only order in which ClickHouse nests these.
struct type {
    text base;  ///< As the engine spells it: `UInt32`, `DateTime64(3, 'UTC')`. Empty if unknown.
    type_family family = type_family::unknown;
    std::uint8_t bytes = 0;  ///< Of a number or a date: tells Date from Date32 and DateTime from DateTime64.
    std::uint8_t array_depth = 0;
    bool nullable = false;
    bool low_cardinality = false;

    constexpr bool is(type_family wanted) const { return family == wanted && array_depth == 0; }
    constexpr bool is_known() const { return family != type_family::unknown; }
    constexpr bool is_array() const { return array_depth > 0; }
    constexpr bool is_integer() const { return is(type_family::unsigned_integer) || is(type_family::signed_integer); }
    constexpr bool is_number() const { return is_integer() || is(type_family::floating) || is(type_family::decimal); }
    constexpr bool is_temporal() const { return is(type_family::date) || is(type_family::datetime); }
    constexpr bool is_string() const { return is(type_family::string) || is(type_family::fixed_string); }
    constexpr bool is_nullable() const { return nullable && array_depth == 0; }

    /// Dynamic and Variant, of which a function gives such a value too.
    constexpr bool may_hold_any_type() const {
        return is(type_family::other) && (base.view().starts_with("Dynamic") || base.view().starts_with("Variant"));
    }

    /// The zone of a DateTime, or empty for the session's.
    constexpr text time_zone() const {
        const int open = base.find('\'');
        if (family != type_family::datetime || open == base.size) return {};
        return {base.data + open + 1, base.find('\'', open + 1) - open - 1};
    }

    constexpr type or_null(bool may_be_null = true) const {
        type result = *this;
        result.nullable = nullable || (may_be_null && is_known() && array_depth == 0 && family != type_family::map &&
                                       family != type_family::tuple);
        return result;
    }
    /// Without Nullable and LowCardinality.
    constexpr type bare() const { return is_array() ? *this : type{base, family, bytes}; }
    constexpr type array() const { return with_depth(array_depth + 1); }
    constexpr type element() const { return is_array() ? with_depth(array_depth - 1) : type{}; }

    friend constexpr bool operator==(const type&, const type&) = default;

    friend constexpr string_buffer& operator<<(string_buffer& out, const type& t) {
        for (int i = 0; i < t.array_depth; ++i) out << "Array(";
        if (t.low_cardinality) out << "LowCardinality(";
        if (t.nullable) out << "Nullable(";
        out << (t.is_known() ? t.base : text{"?"});
        for (int open = t.array_depth + int{t.low_cardinality} + int{t.nullable}; open > 0; --open) out << ')';
        return out;
    }

private:
    constexpr type with_depth(int depth) const {
        return {base, family, bytes, static_cast<std::uint8_t>(depth), nullable, low_cardinality};
    }
};

namespace types {

inline constexpr type unknown{};
inline constexpr type null{"Nothing", type_family::nothing, 0, 0, true};
inline constexpr type boolean{"Bool", type_family::unsigned_integer, 1};
inline constexpr type uint8{"UInt8", type_family::unsigned_integer, 1};
inline constexpr type uint16{"UInt16", type_family::unsigned_integer, 2};
inline constexpr type uint32{"UInt32", type_family::unsigned_integer, 4};
inline constexpr type uint64{"UInt64", type_family::unsigned_integer, 8};
inline constexpr type uint128{"UInt128", type_family::unsigned_integer, 16};
inline constexpr type uint256{"UInt256", type_family::unsigned_integer, 32};
inline constexpr type int8{"Int8", type_family::signed_integer, 1};
inline constexpr type int16{"Int16", type_family::signed_integer, 2};
inline constexpr type int32{"Int32", type_family::signed_integer, 4};
inline constexpr type int64{"Int64", type_family::signed_integer, 8};
inline constexpr type int128{"Int128", type_family::signed_integer, 16};
inline constexpr type int256{"Int256", type_family::signed_integer, 32};
inline constexpr type float32{"Float32", type_family::floating, 4};
inline constexpr type float64{"Float64", type_family::floating, 8};
inline constexpr type date{"Date", type_family::date, 2};
inline constexpr type date32{"Date32", type_family::date, 4};
inline constexpr type datetime{"DateTime", type_family::datetime, 4};
inline constexpr type string{"String", type_family::string};
inline constexpr type uuid{"UUID", type_family::other, 16};
inline constexpr type ipv4{"IPv4", type_family::other, 4};
inline constexpr type ipv6{"IPv6", type_family::other, 16};

inline constexpr type without_arguments[] = {string,  uint8,   uint16, uint32, uint64, uint128, uint256,
                                             int8,    int16,   int32,  int64,  int128, int256,  float32,
                                             float64, boolean, date,   date32, uuid,   ipv4,    ipv6};

constexpr type integer(bool is_signed, int bytes) {
    if (bytes <= 1) return is_signed ? int8 : uint8;
    if (bytes <= 2) return is_signed ? int16 : uint16;
    if (bytes <= 4) return is_signed ? int32 : uint32;
    if (bytes <= 8) return is_signed ? int64 : uint64;
    if (bytes <= 16) return is_signed ? int128 : uint128;
    return is_signed ? int256 : uint256;
}

}  // namespace types

/// A type with arguments, by the engine's name for it. It has no spelling yet.
constexpr type family_named(const text& name) {
    if (name == "DateTime") return types::datetime;
    if (name == "DateTime64") return {{}, type_family::datetime, 8};
    if (name == "Decimal") return {{}, type_family::decimal};
    if (name == "Enum8" || name == "Enum16") return {{}, type_family::enumeration};
    if (name == "FixedString") return {{}, type_family::fixed_string};
    if (name == "Map") return {{}, type_family::map};
    if (name == "Tuple") return {{}, type_family::tuple};
    if (name == "Nothing") return {{}, type_family::nothing};
    return {{}, name.starts_with("Interval") ? type_family::interval : type_family::other};
}

/// Whether two values that are equal are also alike to every function. Floats are not: 0 equals -0.
constexpr bool has_exact_equality(const type& t) {
    if (t.is(type_family::other))
        return t.base == types::uuid.base || t.base == types::ipv4.base || t.base == types::ipv6.base;
    return t.is_integer() || t.is_temporal() || t.is_string() || t.is(type_family::decimal) ||
           t.is(type_family::enumeration);
}

/// The least and greatest value of an integer type or a date of at most 64 bits.
constexpr wide_int lowest_of(const type& t) {
    const bool is_signed = t.family == type_family::signed_integer || t.base == types::date32.base;
    return is_signed ? -(wide_int{1} << (8 * t.bytes - 1)) : 0;
}
constexpr wide_int highest_of(const type& t) { return lowest_of(t) + ((wide_int{1} << (8 * t.bytes)) - 1); }

/// The engine gives a literal the smallest type that holds it.
constexpr type type_of_integer(wide_int value) {
    int bytes = 1;
    const wide_int magnitude = value < 0 ? -2 * value - 1 : value;
    while (bytes < 8 && (magnitude >> (8 * bytes)) != 0) bytes *= 2;
    return types::integer(value < 0, bytes);
}

}  // namespace pushdown::detail
