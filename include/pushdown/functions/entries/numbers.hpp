#pragma once

#include "pushdown/functions/entries/described.hpp"

namespace pushdown::detail::entries {

constexpr function computes(const text& name, op role) { return described(name, role).returns(arithmetic); }
constexpr function of_number(const text& name) { return described(name).of(domain::number); }
constexpr function on_bits(const text& name) { return described(name).returns(bitwise); }
constexpr function hashes(const text& name) { return described(name).total("p*"); }

inline constexpr function numbers[] = {
    followed(computes("plus", op::plus)).total("nn|tP|tV"),
    followed(computes("minus", op::minus)).total("nn|tP|tV"),
    followed(computes("multiply", op::multiply)).total("nn"),
    followed(computes("negate", op::negate)).total("n"),
    computes("divide", op::divide).total("nn"),
    ordered(computes("intDiv", op::int_div)).total("iP"),
    computes("modulo", op::modulo).total("iP"),
    described("intDivOrZero").total("ii"),
    described("moduloOrZero").total("ii"),
    described("positiveModulo").total("iP"),

    ordered(of_number("round")).total("n|nB"),
    ordered(of_number("roundBankers")),
    ordered(of_number("floor")).total("n|nB"),
    ordered(of_number("ceil")).total("n|nB"),
    ordered(of_number("trunc")).total("n|nB"),
    on_bits("roundToExp2").monotone(),
    described("roundAge").monotone(),
    described("roundDuration").monotone(),
    ordered(described("roundDown")),
    ordered(described("factorial")),
    of_number("abs").returns(magnitude).monotone(monotonicity::piecewise).total("n"),
    followed(described("sign"), monotonicity::declared).total("n"),

    of_number("sqrt").total("n"),
    of_number("exp").total("n"),
    of_number("log").total("n"),
    of_number("log2").total("n"),
    of_number("log10").total("n"),
    of_number("pow").total("nn"),
    described("isNaN").total("n"),
    described("isFinite").total("n"),
    described("isInfinite").total("n"),

    on_bits("bitAnd").total("ii"),
    on_bits("bitOr").total("ii"),
    on_bits("bitXor").total("ii"),
    on_bits("bitNot").total("i"),
    on_bits("bitShiftLeft").total("iP"),
    on_bits("bitShiftRight").total("iP"),
    described("bitTest"),
    described("bitCount").total("i"),

    described("intHash32").total("i"),
    described("intHash64").total("i"),
    hashes("cityHash64"),
    hashes("sipHash64"),
    hashes("sipHash128"),
    hashes("xxHash32"),
    hashes("xxHash64"),
    hashes("xxh3"),
    hashes("farmHash64"),
    hashes("farmFingerprint64"),
    hashes("halfMD5"),
    hashes("metroHash64"),
    hashes("murmurHash2_32"),
    hashes("murmurHash2_64"),
    hashes("murmurHash3_32"),
    hashes("murmurHash3_64"),
    described("CRC32").total("s"),
    described("MD5").total("s"),
    described("SHA256").total("s"),
};

}  // namespace pushdown::detail::entries
