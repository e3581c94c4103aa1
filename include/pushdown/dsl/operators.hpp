#pragma once

#include "pushdown/dsl/expression.hpp"

namespace pushdown {

namespace detail {

template <class A, class B>
concept operands = (expression<A> && operand<B>) || (expression<B> && operand<A>);

template <class T>
struct type_literal : leaf {
    static constexpr bool is_expression = true;
    static constexpr expr_id lower(workspace& w) {
        string_buffer spelled;
        return w.written.graph.add_string(w.store.keep(spelled << T::value));
    }
};

}  // namespace detail

// clang-format off
template <class A, class B> requires detail::operands<A, B> constexpr auto operator==(const A& a, const B& b) { return fn<"equals">(a, b); }
template <class A, class B> requires detail::operands<A, B> constexpr auto operator!=(const A& a, const B& b) { return fn<"notEquals">(a, b); }
template <class A, class B> requires detail::operands<A, B> constexpr auto operator<(const A& a, const B& b) { return fn<"less">(a, b); }
template <class A, class B> requires detail::operands<A, B> constexpr auto operator<=(const A& a, const B& b) { return fn<"lessOrEquals">(a, b); }
template <class A, class B> requires detail::operands<A, B> constexpr auto operator>(const A& a, const B& b) { return fn<"greater">(a, b); }
template <class A, class B> requires detail::operands<A, B> constexpr auto operator>=(const A& a, const B& b) { return fn<"greaterOrEquals">(a, b); }
template <class A, class B> requires detail::operands<A, B> constexpr auto operator+(const A& a, const B& b) { return fn<"plus">(a, b); }
template <class A, class B> requires detail::operands<A, B> constexpr auto operator-(const A& a, const B& b) { return fn<"minus">(a, b); }
template <class A, class B> requires detail::operands<A, B> constexpr auto operator*(const A& a, const B& b) { return fn<"multiply">(a, b); }
template <class A, class B> requires detail::operands<A, B> constexpr auto operator/(const A& a, const B& b) { return fn<"divide">(a, b); }
template <class A, class B> requires detail::operands<A, B> constexpr auto operator%(const A& a, const B& b) { return fn<"modulo">(a, b); }
template <class A, class B> requires detail::operands<A, B> constexpr auto operator&&(const A& a, const B& b) { return fn<"and">(a, b); }
template <class A, class B> requires detail::operands<A, B> constexpr auto operator||(const A& a, const B& b) { return fn<"or">(a, b); }
// clang-format on

constexpr auto operator!(const expression auto& a) { return fn<"not">(a); }
constexpr auto operator-(const expression auto& a) { return fn<"negate">(a); }

constexpr auto between(const expression auto& x, const operand auto& low, const operand auto& high) {
    return x >= low && x <= high;
}

constexpr auto in(const expression auto& x, const operand auto& first, const operand auto&... more) {
    if constexpr (sizeof...(more) == 0)
        return fn<"in">(x, first);
    else
        return fn<"in">(x, fn<"tuple">(first, more...));
}
constexpr auto not_in(const expression auto& x, const operand auto& first, const operand auto&... more) {
    if constexpr (sizeof...(more) == 0)
        return fn<"notIn">(x, first);
    else
        return fn<"notIn">(x, fn<"tuple">(first, more...));
}

constexpr auto if_(const expression auto& condition, const operand auto& then, const operand auto& otherwise) {
    return fn<"if">(condition, then, otherwise);
}

/// `cast<Nullable<UInt64>>(col<"id">)`.
template <class Target>
constexpr auto cast(const operand auto& x) {
    return fn<"CAST">(x, detail::type_literal<Target>{});
}

}  // namespace pushdown
