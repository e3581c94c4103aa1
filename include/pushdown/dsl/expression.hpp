#pragma once

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/unpack.hpp>
#include <concepts>
#include <cstddef>
#include <type_traits>

#include "pushdown/dsl/values.hpp"
#include "pushdown/support/fixed_string.hpp"

/// Typed expression trees. All that the analyses need is in a tree's type, so a contract holds whatever values it
/// carries. Each node's `lower` writes it down just as the parser would, and one binder then checks names and types for
/// both.
namespace pushdown {

namespace detail {

struct no_values {
    constexpr explicit no_values(const auto&... /*children*/) {}
};

/// The children of a node. Those without run-time values are all in their types, and are not stored.
template <class... Children>
struct tree {
    static constexpr bool has_values = (Children::has_values || ...);
    [[no_unique_address]] std::conditional_t<has_values, boost::hana::basic_tuple<Children...>, no_values> children;

    constexpr tree() : children{} {}
    constexpr explicit tree(const Children&... given)
        requires(sizeof...(Children) > 0)
        : children{given...} {}

    /// In the order in which `lower` meets them.
    constexpr void for_each_value([[maybe_unused]] const auto& visit) const {
        if constexpr (has_values)
            boost::hana::unpack(children, [&](const auto&... child) { (child.for_each_value(visit), ...); });
    }
};

struct leaf {
    static constexpr bool has_values = false;
    constexpr void for_each_value(const auto& /*visit*/) const {}
};

template <class... Children>
constexpr expr_id lower_over(workspace& w, const expr& head) {
    const expr_id operands[] = {Children::lower(w)..., none};
    return w.written.graph.add(head, range_of<expr_id>{operands, sizeof...(Children)});
}

/// What `lit<...>` takes: a string or a number.
template <class T>
struct literal_value {
    T value;
    constexpr literal_value(T number)
        requires std::is_arithmetic_v<T>
        : value{number} {}
    template <std::size_t N>
    constexpr literal_value(const char (&string)[N]) : value{string} {}
};
template <std::size_t N>
literal_value(const char (&)[N]) -> literal_value<fixed_string<N>>;

}  // namespace detail

template <class T>
concept expression = std::remove_cvref_t<T>::is_expression;

template <fixed_string Name>
struct column_ref : detail::leaf {
    static constexpr bool is_expression = true;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return w.written.graph.add({.kind = detail::expr_kind::identifier, .name = detail::text_of<Name>});
    }
};

template <detail::literal_value Value>
struct literal : detail::leaf {
    static constexpr bool is_expression = true;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        if constexpr (std::is_arithmetic_v<decltype(Value.value)>)
            return literal_for(w, Value.value);
        else
            return w.written.graph.add_string(detail::text_of<Value.value>);
    }
};

struct null_literal : detail::leaf {
    static constexpr bool is_expression = true;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return w.written.graph.add(detail::expr{.result = detail::types::null});
    }
};

template <class T>
struct parameter {
    static constexpr bool is_expression = true;
    static constexpr bool has_values = true;
    T value;

    constexpr void for_each_value(const auto& visit) const { visit(*this); }
    constexpr detail::expr_id as_literal(detail::workspace& w) const { return literal_for(w, value); }

    static constexpr detail::expr_id lower(detail::workspace& w) {
        const int index = w.values_seen++;
        if (!w.values.empty()) return w.values[index];
        detail::string_buffer name;
        write_parameter_name(name, index);
        return w.written.graph.add({.kind = detail::expr_kind::parameter,
                                    .traits = detail::has::parameter,
                                    .name = w.store.keep(name),
                                    .result = detail::type_for<T>()});
    }
};

template <fixed_string Function, class... Arguments>
struct call : detail::tree<Arguments...> {
    static constexpr bool is_expression = true;
    using detail::tree<Arguments...>::tree;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return detail::lower_over<Arguments...>(w,
                                                {.kind = detail::expr_kind::call, .name = detail::text_of<Function>});
    }
};

template <const function& Function, class... Arguments>
struct own_call : detail::tree<Arguments...> {
    static constexpr bool is_expression = true;
    using detail::tree<Arguments...>::tree;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return detail::lower_over<Arguments...>(
            w, {.kind = detail::expr_kind::call, .name = Function.name, .callee = &Function});
    }
};

/// An entry of a SELECT list with its name.
template <fixed_string Name, class Value>
struct named : detail::tree<Value> {
    using detail::tree<Value>::tree;
    static constexpr detail::named_column lower_output(detail::workspace& w) {
        return {.name = detail::text_of<Name>, .value = Value::lower(w)};
    }
};

template <class Key>
struct descending : detail::tree<Key> {
    using detail::tree<Key>::tree;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return detail::lower_over<Key>(w, {.kind = detail::expr_kind::modifier, .name = "DESC"});
    }
};

template <class T>
concept runtime_value = requires(const T& value) { detail::stored(value); };

template <class T>
concept operand = expression<T> || runtime_value<T>;

namespace detail {

template <class T>
constexpr auto lifted(const T& given) {
    if constexpr (runtime_value<T>)
        return parameter<decltype(stored(given))>{stored(given)};
    else
        return given;
}

template <class T>
using lifted_t = decltype(lifted(std::declval<const T&>()));

}  // namespace detail

/// A column of the source, by name.
template <fixed_string Name>
inline constexpr column_ref<Name> col{};

/// A constant that the analyses know: `lit<7>`, `lit<"click">`. A plain C++ value is a parameter instead.
template <detail::literal_value Value>
inline constexpr literal<Value> lit{};

inline constexpr null_literal null{};

/// Calls any function by its ClickHouse name: `fn<"toStartOfISOYear">(col<"day">)`.
template <fixed_string Function, operand... Arguments>
constexpr call<Function, detail::lifted_t<Arguments>...> fn(const Arguments&... arguments) {
    return call<Function, detail::lifted_t<Arguments>...>{detail::lifted(arguments)...};
}

/// Calls a function of one's own: `fn<price_band>(col<"cents">)`.
template <const function& Function, operand... Arguments>
constexpr own_call<Function, detail::lifted_t<Arguments>...> fn(const Arguments&... arguments) {
    return own_call<Function, detail::lifted_t<Arguments>...>{detail::lifted(arguments)...};
}

template <fixed_string Name, operand Value>
constexpr named<Name, detail::lifted_t<Value>> as(const Value& value) {
    return named<Name, detail::lifted_t<Value>>{detail::lifted(value)};
}

template <expression Key>
constexpr descending<Key> desc(const Key& key) {
    return descending<Key>{key};
}

}  // namespace pushdown
