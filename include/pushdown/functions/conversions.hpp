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
constexpr function or_null(const text& name, const type& result) { return total(name, result.or_null()); }

inline constexpr function conversions[] = {
    trusted(partial("CAST", unknown, op::cast)).in_any_case(),
    trusted(partial("_CAST", unknown, op::cast)),
    trusted(partial("accurateCast", unknown, op::cast)),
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
    conversion("toString", types::string).never_throws(),
    conversion("toDate", types::date),
    conversion("DATE", types::date).alias_of("toDate"),
    conversion("toDate32", types::date32),
    conversion("toDateTime", types::datetime, zoned),
    conversion("toDateTime64", {}, datetime64),
    conversion("toUnixTimestamp", types::uint32),

    partial("toBool", types::boolean),
    partial("toUUID", types::uuid),
    trusted(partial("toIPv4", types::ipv4), monotonicity::declared),
    trusted(partial("toIPv6", types::ipv6), monotonicity::declared),
    partial("toFixedString", sized).returns({"FixedString(", type_family::fixed_string}, sized),
    total("toLowCardinality", dictionary),
    partial("toDecimal32", sized).returns({"Decimal(9, ", type_family::decimal}, sized),
    partial("toDecimal64", sized).returns({"Decimal(18, ", type_family::decimal}, sized),
    partial("toDecimal128", sized).returns({"Decimal(38, ", type_family::decimal}, sized),
    total("toUInt8OrZero", types::uint8),
    total("toUInt16OrZero", types::uint16),
    total("toUInt32OrZero", types::uint32),
    total("toUInt64OrZero", types::uint64),
    total("toInt32OrZero", types::int32),
    total("toInt64OrZero", types::int64),
    total("toFloat64OrZero", types::float64),
    total("toDateOrZero", types::date),
    total("toInt8OrZero", types::int8),
    total("toInt16OrZero", types::int16),
    total("toFloat32OrZero", types::float32),
    total("toDateTimeOrZero", unknown),
    total("toDateTimeOrNull", unknown),
    total("toUInt32OrDefault", unknown),
    total("toUInt64OrDefault", unknown),
    total("toInt64OrDefault", unknown),
    total("toDateOrDefault", unknown),
    total("accurateCastOrNull", unknown),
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
    total("toTypeName", never_null).returns(types::string, never_null),
};

}  // namespace pushdown::detail::entries
