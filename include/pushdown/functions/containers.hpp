#pragma once

#include "pushdown/functions/entries.hpp"

namespace pushdown::detail::entries {

constexpr function test(const text& name, op role = op::other) {
    return total(name, never_null, role).returns(types::uint8, never_null);
}

inline constexpr function containers[] = {
    total("tuple", unknown, op::tuple),
    total("tupleElement", unknown),
    total("getSubcolumn", unknown),
    total("array", array, op::array),
    total("arrayElement", element, op::element),
    total("arrayJoin", element, op::array_join),
    test("has", op::has),
    test("hasAny"),
    test("hasAll"),
    test("arrayExists"),
    test("arrayAll"),
    total("indexOf", never_null).returns(types::uint64, never_null),
    total("arrayCount", types::uint32),
    total("arrayMap", unknown),
    total("arrayFilter", last),
    total("arraySort", last),
    total("arraySum", unknown),
    total("arrayMin", unknown),
    total("arrayMax", unknown),
    total("arrayAvg", unknown),
    total("arrayFirst", unknown),
    total("arrayLast", unknown),
    total("arrayReverse", unknown),
    total("arrayReverseSort", unknown),
    total("arrayIntersect", unknown),
    total("arrayFlatten", unknown),
    total("arrayCompact", unknown),
    total("arrayEnumerate", unknown),
    partial("arrayUniq", unknown),
    total("countEqual", unknown),
    partial("arrayZip", unknown),
    partial("arrayReduce", unknown),
    total("arrayDistinct", unknown),
    total("arrayConcat", unknown),
    total("arraySlice", first),
    total("arrayStringConcat", types::string),
    partial("range", unknown),
    total("map", unknown),
    total("mapKeys", unknown),
    total("mapValues", unknown),
    test("mapContains"),
    test("mapContainsKey"),
    test("mapContainsValue"),
    test("mapContainsKeyLike"),
    total("finalizeAggregation", unknown),
};

}  // namespace pushdown::detail::entries
