#pragma once

#include "pushdown/functions/entries.hpp"

namespace pushdown::detail::entries {

/// How monotone a conversion is depends on both types: see `engine_monotonicity`.
constexpr function conversion(const text& name, const type& result, result_rule rule = fixed) {
    return {.name = name,
            .role = op::convert,
            .rule = rule,
            .to_engine = monotonicity::always,
            .maps_ranges = true,
            .result = result};
}
constexpr function or_zero(const text& name, const type& result) { return scalar(name, result).total("s"); }
constexpr function or_null(const text& name, const type& result) { return or_zero(name, result.or_null()); }

inline constexpr function conversions[] = {
    trusted(scalar("CAST", unknown, op::cast)).in_any_case(),
    trusted(scalar("_CAST", unknown, op::cast)),
    trusted(scalar("accurateCast", unknown, op::cast)),
    conversion("toUInt8", types::uint8),
    conversion("toUInt16", types::uint16),
    conversion("toUInt32", types::uint32),
    conversion("toUInt64", types::uint64),
    conversion("toUInt128", types::uint128),
    conversion("toUInt256", types::uint256),
    conversion("toInt8", types::int8),
    conversion("toInt16", types::int16),
    conversion("toInt32", types::int32),
    conversion("toInt64", types::int64),
    conversion("toInt128", types::int128),
    conversion("toInt256", types::int256),
    conversion("toFloat32", types::float32),
    conversion("toFloat64", types::float64),
    conversion("toString", types::string),
    conversion("toDate", types::date),
    conversion("DATE", types::date).alias_of("toDate"),
    conversion("toDate32", types::date32),
    conversion("toDateTime", types::datetime, zoned),
    conversion("toDateTime64", {}, datetime64),
    conversion("toUnixTimestamp", types::uint32),

    scalar("toBool", types::boolean),
    scalar("toUUID", types::uuid),
    trusted(scalar("toIPv4", types::ipv4), monotonicity::declared),
    trusted(scalar("toIPv6", types::ipv6), monotonicity::declared),
    scalar("toFixedString", sized).returns({"FixedString(", type_family::fixed_string}, sized),
    scalar("toLowCardinality", dictionary).total("q"),
    scalar("toDecimal32", sized).returns({"Decimal(9, ", type_family::decimal}, sized),
    scalar("toDecimal64", sized).returns({"Decimal(18, ", type_family::decimal}, sized),
    scalar("toDecimal128", sized).returns({"Decimal(38, ", type_family::decimal}, sized),
    or_zero("toUInt8OrZero", types::uint8),
    or_zero("toUInt16OrZero", types::uint16),
    or_zero("toUInt32OrZero", types::uint32),
    or_zero("toUInt64OrZero", types::uint64),
    or_zero("toInt32OrZero", types::int32),
    or_zero("toInt64OrZero", types::int64),
    or_zero("toFloat64OrZero", types::float64),
    or_zero("toDateOrZero", types::date),
    or_zero("toInt8OrZero", types::int8),
    or_zero("toInt16OrZero", types::int16),
    or_zero("toFloat32OrZero", types::float32),
    scalar("toDateTimeOrZero", unknown),
    scalar("toDateTimeOrNull", unknown),
    scalar("toUInt32OrDefault", unknown),
    scalar("toUInt64OrDefault", unknown),
    scalar("toInt64OrDefault", unknown),
    scalar("toDateOrDefault", unknown),
    scalar("accurateCastOrNull", unknown),
    or_null("toUUIDOrNull", types::uuid),
    or_null("toUInt8OrNull", types::uint8),
    or_null("toUInt16OrNull", types::uint16),
    or_null("toFloat32OrNull", types::float32),
    or_null("toUInt32OrNull", types::uint32),
    or_null("toUInt64OrNull", types::uint64),
    or_null("toInt32OrNull", types::int32),
    or_null("toInt64OrNull", types::int64),
    or_null("toFloat64OrNull", types::float64),
    or_null("toDateOrNull", types::date),
    scalar("toTypeName", never_null).returns(types::string, never_null),
};

}  // namespace pushdown::detail::entries
