#pragma once

#include "pushdown/functions/types/spelled.hpp"
#include "pushdown/support/text_store.hpp"

/// Types that are made of others.
namespace pushdown::detail {

constexpr int larger(int a, int b) { return a < b ? b : a; }

constexpr type common_moment(const type& a, const type& b) {
    if (value_type_of(a) != a || value_type_of(b) != b) return {};
    if (a.family == type_family::date && b.family == type_family::date) return types::date32;
    if (a.family == b.family && a.bytes == b.bytes) return a.bytes == 4 || a.base[11] >= b.base[11] ? a : b;
    // Otherwise the wider one, with its own zone.
    const type& wider = a.bytes > b.bytes ? a : b;
    return a.bytes != b.bytes && wider.family == type_family::datetime ? wider : type{};
}

constexpr type common_number(const type& a, const type& b) {
    if (a.base == types::boolean.base || b.base == types::boolean.base) return {};
    if (a.is_integer() && b.is_integer()) {
        if (a.family == b.family) return a.bytes < b.bytes ? b : a;
        const type& positive = a.family == type_family::unsigned_integer ? a : b;
        return positive.bytes < 8 ? types::integer(true, larger(larger(a.bytes, b.bytes), positive.bytes * 2)) : type{};
    }
    const type& other = a == types::float64 ? b : a;
    return (a == types::float64 || b == types::float64) && other.bytes > 0 && other.bytes <= 4 ? types::float64
                                                                                               : type{};
}

/// The type that holds the values of both, as for the branches of `if` or a UNION; unknown where that is intricate.
constexpr type common_type(const type& a, const type& b) {
    if (a == b) return a;
    if (a == types::null || b == types::null) return (a == types::null ? b : a).bare().or_null();
    type common;
    if (a.bare() == b.bare())
        common = a.bare();
    else if (a.is_number() && b.is_number())
        common = common_number(a.bare(), b.bare());
    else if (a.is_temporal() && b.is_temporal())
        common = common_moment(a.bare(), b.bare());
    else if (a.is_string() && b.is_string())
        common = types::string;
    return common.or_null(a.nullable || b.nullable);
}

constexpr type decimal_type(int precision, int scale, text_store& store) {
    if (scale > precision) return {};
    return {store.keep(string_buffer{} << "Decimal(" << precision << ", " << scale << ')'), type_family::decimal};
}

constexpr type type_of_map(const type& key, const type& value, text_store& store) {
    if (!key.is_known() || !value.is_known()) return {};
    return {store.keep(string_buffer{} << "Map(" << key << ", " << value << ')'), type_family::map};
}

/// What most functions see of a value. They differ in what they make of a LowCardinality deep in a Tuple or a Map.
constexpr type without_dictionary(type t) {
    t.low_cardinality = false;
    const bool has_parts = t.family == type_family::map || t.family == type_family::tuple;
    return has_parts && t.base.contains("LowCardinality(") ? type{} : t;
}

}  // namespace pushdown::detail
