#pragma once

#include "pushdown/dsl/expression.hpp"

namespace pushdown {

namespace detail {

template <class A, class B>
concept operands = expression<A> || expression<B>;

template <class T>
struct type_literal : leaf {
    using is_expression = void;
    static constexpr expr_id lower(workspace& w) {
        string_buffer spelled;
        return w.written.graph.add_string(w.store.keep(spelled << T::value));
    }
};

template <fixed_string Function>
constexpr auto membership(const auto& x, const auto&... members) {
    if constexpr (sizeof...(members) == 1)
        return fn<Function>(x, members...);
    else
        return fn<Function>(x, fn<"tuple">(members...));
}

template <fixed_string Function, std::size_t... Index>
constexpr auto membership_of_each(const auto& x, const auto& members, std::index_sequence<Index...> /*all*/) {
    return membership<Function>(x, members[Index]...);
}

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

/// Not among the words, where it would clash with `std::tuple`.
constexpr auto tuple(const operand auto&... members) { return fn<"tuple">(members...); }

inline namespace words {

constexpr auto between(const expression auto& x, const operand auto& low, const operand auto& high) {
    return x >= low && x <= high;
}

/// `tuple`, for a program that imports the words alone.
constexpr auto tuple_of(const operand auto&... members) { return fn<"tuple">(members...); }

/// Among several values, in a C++ range, or in the result of a query.
constexpr auto in(const expression auto& x, const auto& first, const auto&... more) {
    return detail::membership<"in">(x, first, more...);
}
constexpr auto not_in(const expression auto& x, const auto& first, const auto&... more) {
    return detail::membership<"notIn">(x, first, more...);
}

/// Among values in braces: `in(col<"level">, {"error", "warning"})`.
template <class T, std::size_t Size>
constexpr auto in(const expression auto& x, T (&&members)[Size]) {
    return detail::membership_of_each<"in">(x, members, std::make_index_sequence<Size>{});
}
template <class T, std::size_t Size>
constexpr auto not_in(const expression auto& x, T (&&members)[Size]) {
    return detail::membership_of_each<"notIn">(x, members, std::make_index_sequence<Size>{});
}

/// The query runs once, and its result is sent to the shards.
constexpr auto global_in(const expression auto& x, const static_query auto& set) { return fn<"globalIn">(x, set); }
constexpr auto global_not_in(const expression auto& x, const static_query auto& set) {
    return fn<"globalNotIn">(x, set);
}

constexpr auto exists(const static_query auto& query) { return fn<"exists">(query); }

constexpr auto if_(const expression auto& condition, const operand auto& then, const operand auto& otherwise) {
    return fn<"if">(condition, then, otherwise);
}

/// `cast<Nullable<UInt64>>(col<"id">)`.
template <class Target>
constexpr auto cast(const operand auto& x) {
    return fn<"CAST">(x, detail::type_literal<Target>{});
}

}  // namespace words
}  // namespace pushdown
