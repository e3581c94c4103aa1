#pragma once

#include "pushdown/functions/entries.hpp"

namespace pushdown::detail::entries {

constexpr function rounds(const text& name) { return total(name, first).of(domain::number).rounding().in_any_case(); }
constexpr function real(const text& name) { return total(name, types::float64).of(domain::number).in_any_case(); }

inline constexpr function numbers[] = {
    trusted(total("plus", arithmetic, op::plus)),
    trusted(total("minus", arithmetic, op::minus)),
    trusted(total("multiply", arithmetic, op::multiply)),
    trusted(total("divide", arithmetic, op::divide)),
    trusted(total("negate", arithmetic, op::negate)),
    partial("intDiv", arithmetic, op::int_div).rounding(),
    partial("modulo", arithmetic, op::modulo),
    total("intDivOrZero", unknown),
    total("moduloOrZero", unknown),
    partial("positiveModulo", unknown),

    rounds("round"),
    rounds("roundBankers"),
    rounds("floor"),
    rounds("ceil"),
    rounds("ceiling"),
    rounds("trunc"),
    rounds("truncate"),
    total("roundToExp2", first).monotone(),
    total("roundAge", types::uint8).monotone(),
    total("roundDuration", types::uint16).monotone(),
    total("roundDown", unknown).monotone_unnoticed(),
    total("abs", unknown).of(domain::number).monotone(monotonicity::piecewise).in_any_case(),
    trusted(total("sign", types::int8), monotonicity::declared).in_any_case(),

    real("sqrt"),
    real("cbrt"),
    real("exp"),
    real("exp2"),
    real("exp10"),
    real("log"),
    real("ln"),
    real("log2"),
    real("log10"),
    real("pow"),
    real("power"),
    real("sin"),
    real("cos"),
    real("tan"),
    total("isNaN", types::uint8),
    total("isFinite", types::uint8),
    total("isInfinite", types::uint8),

    total("bitAnd", unknown),
    total("bitOr", unknown),
    total("bitXor", unknown),
    total("bitNot", first),
    partial("bitShiftLeft", unknown),
    partial("bitShiftRight", unknown),
    partial("bitTest", types::uint8),

    total("intHash32", types::uint32),
    total("intHash64", types::uint64),
    total("cityHash64", types::uint64),
    total("sipHash64", types::uint64),
    total("xxHash32", types::uint32),
    total("xxHash64", types::uint64),
    total("xxh3", types::uint64),
    total("farmHash64", types::uint64),
    total("farmFingerprint64", types::uint64),
    total("halfMD5", types::uint64),
    total("murmurHash2_32", types::uint32),
    total("murmurHash2_64", types::uint64),
    total("murmurHash3_32", types::uint32),
    total("murmurHash3_64", types::uint64),
    total("CRC32", types::uint32),
    total("sipHash128", {"FixedString(16)", type_family::fixed_string}),
    total("MD5", {"FixedString(16)", type_family::fixed_string}),
    total("SHA256", {"FixedString(32)", type_family::fixed_string}),
};

}  // namespace pushdown::detail::entries
