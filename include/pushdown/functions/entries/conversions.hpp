#pragma once

#include "pushdown/functions/entries/described.hpp"

namespace pushdown::detail::entries {

/// How monotone a conversion is depends on both types: see `engine_monotonicity`. So does when it
/// throws. With a `unit`, it counts that even in a Date, and does not keep the number.
constexpr function conversion(const text& name, const period& unit = {}) {
    function f = described(name, op::convert);
    f.to_engine = monotonicity::always;
    f.maps_ranges = true;
    f.length = unit;
    f.total_for = "p";
    return f;
}
constexpr function lenient(const text& name) { return described(name, op::parse_or_default).total("s"); }
constexpr function to_decimal(const text& name, const text& up_to_scale, bool or_null = false) {
    return described(name).returns({.base = up_to_scale, .family = type_family::decimal, .nullable = or_null}, sized);
}

inline constexpr function conversions[] = {
    described("CAST", op::cast).total("p"),
    described("_CAST", op::cast).total("p"),
    described("accurateCast", op::cast),
    conversion("toUInt8"),
    conversion("toUInt16"),
    conversion("toUInt32"),
    conversion("toUInt64"),
    conversion("toUInt128"),
    conversion("toUInt256"),
    conversion("toInt8"),
    conversion("toInt16"),
    conversion("toInt32"),
    conversion("toInt64"),
    conversion("toInt128"),
    conversion("toInt256"),
    conversion("toFloat32"),
    conversion("toFloat64"),
    conversion("toString"),
    ordered(conversion("toDate")),
    conversion("toDate32"),
    conversion("toDateTime").returns(types::datetime, zoned),
    conversion("toDateTime64").returns(datetime64),
    conversion("toUnixTimestamp", periods::second),

    described("toBool", op::to_bool).returns(types::boolean),
    followed(described("toIPv4"), monotonicity::declared),
    followed(described("toIPv6"), monotonicity::declared),
    described("toFixedString").returns({"FixedString(", type_family::fixed_string}, sized),
    described("toLowCardinality", op::to_low_cardinality).returns(dictionary).total("q"),
    to_decimal("toDecimal32", "Decimal(9, "),
    to_decimal("toDecimal64", "Decimal(18, "),
    to_decimal("toDecimal128", "Decimal(38, "),
    to_decimal("toDecimal256", "Decimal(76, "),
    to_decimal("toDecimal64OrZero", "Decimal(18, "),
    to_decimal("toDecimal64OrNull", "Decimal(18, ", true),
    to_decimal("toDecimal128OrZero", "Decimal(38, "),
    to_decimal("toDecimal128OrNull", "Decimal(38, ", true),
    lenient("toUInt8OrZero"),
    lenient("toUInt16OrZero"),
    lenient("toUInt32OrZero"),
    lenient("toUInt64OrZero"),
    lenient("toInt8OrZero"),
    lenient("toInt16OrZero"),
    lenient("toInt32OrZero"),
    lenient("toInt64OrZero"),
    lenient("toFloat32OrZero"),
    lenient("toFloat64OrZero"),
    lenient("toDateOrZero"),
    lenient("toUInt8OrNull"),
    lenient("toUInt16OrNull"),
    lenient("toUInt32OrNull"),
    lenient("toUInt64OrNull"),
    lenient("toInt32OrNull"),
    lenient("toInt64OrNull"),
    lenient("toFloat32OrNull"),
    lenient("toFloat64OrNull"),
    lenient("toDateOrNull"),
    lenient("toUUIDOrNull"),
    described("toTypeName", op::type_name),
};

}  // namespace pushdown::detail::entries
