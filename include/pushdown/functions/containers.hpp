#pragma once

#include "pushdown/functions/entries.hpp"

namespace pushdown::detail::entries {

constexpr function test(const text& name, op role = op::other) {
    return scalar(name, never_null, role).returns(types::uint8, never_null);
}

inline constexpr function containers[] = {
    scalar("tuple", unknown, op::tuple).total("p*"),
    scalar("tupleElement", unknown),
    scalar("getSubcolumn", unknown),
    scalar("array", array, op::array).total("q*"),
    scalar("arrayElement", element, op::element).total("ai|ms"),
    scalar("arrayJoin", element, op::array_join),
    test("has", op::has).total("ae|ms"),
    test("hasAny").total("aa"),
    test("hasAll").total("aa"),
    test("arrayExists"),
    test("arrayAll"),
    scalar("indexOf", never_null).returns(types::uint64, never_null).total("ae"),
    scalar("arrayCount", types::uint32),
    scalar("arrayMap", unknown),
    scalar("arrayFilter", last),
    scalar("arraySort", last),
    scalar("arraySum", unknown),
    scalar("arrayMin", unknown),
    scalar("arrayMax", unknown),
    scalar("arrayAvg", unknown),
    scalar("arrayFirst", unknown),
    scalar("arrayLast", unknown),
    scalar("arrayReverse", unknown),
    scalar("arrayReverseSort", unknown),
    scalar("arrayIntersect", unknown),
    scalar("arrayFlatten", unknown),
    scalar("arrayCompact", unknown),
    scalar("arrayEnumerate", unknown),
    scalar("arrayUniq", unknown),
    scalar("countEqual", unknown),
    scalar("arrayZip", unknown),
    scalar("arrayReduce", unknown),
    scalar("arrayDistinct", unknown),
    scalar("arrayConcat", unknown),
    scalar("arraySlice", first),
    scalar("arrayStringConcat", types::string),
    scalar("range", unknown),
    scalar("map", unknown),
    scalar("mapKeys", unknown).total("m"),
    scalar("mapValues", unknown).total("m"),
    test("mapContains").total("ms"),
    test("mapContainsKey").total("ms"),
    test("mapContainsValue").total("ms"),
    test("mapContainsKeyLike"),
    scalar("finalizeAggregation", unknown),
};

}  // namespace pushdown::detail::entries
