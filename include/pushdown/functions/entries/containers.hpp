#pragma once

#include "pushdown/functions/entries/described.hpp"

namespace pushdown::detail::entries {

inline constexpr function containers[] = {
    described("tuple", op::tuple).returns(tuple).total("p*"),
    described("tupleElement", op::tuple_element).returns(field),
    described("getSubcolumn", op::subcolumn),

    described("array", op::array).returns(array).total("q*"),
    described("arrayElement", op::element).returns(element).total("ai|ks"),
    described("arrayJoin", op::array_join).varies(determinism::pure).returns(element),
    described("has", op::has).total("ae|ms"),
    described("hasAny", op::has_any).total("aa"),
    described("hasAll", op::has_all).total("aa"),
    described("indexOf", op::index_of).total("ae"),
    described("arrayExists", op::array_exists),
    described("arrayAll"),
    described("arrayMap").returns(mapped),
    described("arrayFilter").returns(last),
    described("arraySort").returns(last),
    described("arrayReverseSort").returns(last),
    described("arrayFirst").returns(found),
    described("arrayLast").returns(found),
    described("arraySlice").returns(first),
    described("arrayConcat").returns(common),

    described("map").returns(map),
    described("mapKeys", op::map_keys).returns(keys).total("m"),
    described("mapValues", op::map_values).returns(values).total("m"),
    described("mapContainsKey", op::has_key).total("ks"),
    described("mapContainsValue", op::has_value).total("ms"),
    described("mapContainsKeyLike", op::has_key_like),
    described("mapContainsValueLike", op::has_value_like),
    described("mapFilter").returns(last),
};

}  // namespace pushdown::detail::entries
