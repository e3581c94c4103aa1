#pragma once

#include "pushdown/functions/types/arguments.hpp"

/// The types of arithmetic, without Nullable and LowCardinality.
namespace pushdown::detail {

/// Of two Decimals, the result has all the digits of the wider one's storage.
constexpr type decimal_arithmetic(op role, const type& a, const type& b, text_store& store) {
    if (role == op::int_div || role == op::modulo || a.bytes > 8 || b.bytes > 8) return {};
    if (a.is(type_family::floating) || b.is(type_family::floating)) return types::float64;
    if (role == op::negate || a.is_integer() || b.is_integer()) return a.is_integer() ? b : a;
    const decimal_digits left = digits_of(a);
    const decimal_digits right = digits_of(b);
    const int scale = role == op::multiply ? left.scale + right.scale
                      : role == op::divide ? left.scale
                                           : larger(left.scale, right.scale);
    return decimal_type(larger(left.capacity(), right.capacity()), scale, store);
}

constexpr type number_arithmetic(op role, const type& a, const type& b, text_store& store) {
    if (!a.is_number() || !b.is_number()) return {};
    if (a.family == type_family::decimal || b.family == type_family::decimal)
        return decimal_arithmetic(role, value_type_of(a), value_type_of(b), store);
    const bool real = a.family == type_family::floating || b.family == type_family::floating;
    const bool is_signed = a.family != type_family::unsigned_integer || b.family != type_family::unsigned_integer;
    const auto doubled = [](int bytes) { return bytes < 8 ? bytes * 2 : bytes; };
    if (role == op::negate) return is_signed ? value_type_of(a) : types::integer(true, doubled(a.bytes));
    if (role == op::int_div) return types::integer(is_signed, a.bytes);
    if (real || role == op::divide) return types::float64;
    if (role == op::modulo)
        return a.family == type_family::signed_integer ? types::integer(true, doubled(b.bytes))
                                                       : types::integer(false, b.bytes);
    return types::integer(is_signed || role == op::minus, doubled(larger(a.bytes, b.bytes)));
}

constexpr type magnitude_type(const type& number) {
    if (number.is_integer()) return types::integer(false, number.bytes);
    return number.is_number() ? value_type_of(number.bare()) : type{};
}

constexpr type bitwise_type(const type& a, const type& b) {
    if (!a.is_integer() || !b.is_integer()) return {};
    return types::integer(a.family == type_family::signed_integer || b.family == type_family::signed_integer,
                          larger(a.bytes, b.bytes));
}

}  // namespace pushdown::detail
