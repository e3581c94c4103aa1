#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

#include "pushdown/dsl/choice.hpp"
#include "pushdown/dsl/durations.hpp"
#include "pushdown/dsl/tree.hpp"
#include "pushdown/dsl/values.hpp"
#include "pushdown/support/fixed_string.hpp"

/// Columns, constants, C++ values and calls.
namespace pushdown {

namespace detail {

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

/// Lowers a column's name. As an object, it spares the compiler a function for each name in a program.
struct name_lowering {
    text name;
    int first_dot = name.find('.');

    /// In a query, `e.day` is a path as in SQL. The binder joins its parts again where a column's own name has the dot.
    constexpr expr_id operator()(workspace& w) const {
        plan& graph = w.written.graph;
        if (first_dot == name.size || !w.in_query) return graph.add({.kind = expr_kind::identifier, .name = name});
        expr_id path = graph.add({.kind = expr_kind::identifier, .name = name.first(first_dot)});
        for (int start = first_dot + 1, end = 0; start <= name.size; start = end + 1) {
            end = name.find('.', start);
            path = graph.add({.kind = expr_kind::identifier, .name = name.first(end).from(start)}, path);
        }
        return path;
    }
};

constexpr expr_id add_subquery(workspace& w, node_id query) {
    return w.written.graph.add({.kind = expr_kind::subquery, .traits = has::subquery, .node = query});
}

}  // namespace detail

template <class T>
concept expression =
    requires { typename T::is_expression; } || requires { typename std::remove_cvref_t<T>::is_expression; };

/// A query whose plan follows from its type: a typed tree, `sql<"...">`, or what the rules make of either.
template <class T>
concept static_query = std::remove_cvref_t<T>::is_query;

namespace detail {
template <class Whole, class Key>
constexpr auto element_of(const Whole& whole, const Key& key);
}  // namespace detail

template <fixed_string Name>
struct column_ref : detail::leaf {
    using is_expression = void;
    constexpr auto operator[](const auto& key) const { return detail::element_of(*this, key); }
    static constexpr detail::name_lowering lower{{Name.chars, static_cast<int>(sizeof Name.chars) - 1}};
};

template <detail::literal_value Value>
struct literal : detail::leaf {
    using is_expression = void;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        if constexpr (std::is_arithmetic_v<decltype(Value.value)>)
            return literal_for(w, Value.value);
        else
            return w.written.graph.add_string(detail::text_of<Value.value>);
    }
};

struct null_literal : detail::leaf {
    using is_expression = void;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return w.written.graph.add(detail::expr{.result = detail::types::null});
    }
};

template <class T>
struct parameter {
    using is_expression = void;
    static constexpr bool has_values = true;
    static constexpr int choice_count = 0;
    using label = column_ref<"">;
    using held = parameter;
    T value{};

    constexpr void for_each_value(const auto& visit) const { visit(*this); }
    static constexpr unsigned variant() { return 0; }
    constexpr detail::expr_id as_literal(detail::workspace& w) const { return literal_for(w, value); }

    static constexpr detail::expr_id lower(detail::workspace& w) {
        const int index = w.values_seen++;
        if (!w.values.empty()) return w.values[index];
        detail::string_buffer name;
        write_parameter_name(name, index);
        return w.written.graph.add({.kind = detail::expr_kind::parameter,
                                    .traits = detail::has::parameter,
                                    .index = index,
                                    .name = w.store.keep(name),
                                    .result = detail::type_for<T>()});
    }
};

/// `{name:Type}`, whose value is given later.
template <fixed_string Name, class Type>
struct named_parameter : detail::leaf {
    using is_expression = void;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        if (is_parameter_name(detail::text_of<Name>))
            w.problem.report(detail::none, "the placeholder `", detail::text_of<Name>,
                             "` is called as the query's C++ values are; choose another name");
        return w.written.graph.add({.kind = detail::expr_kind::parameter,
                                    .traits = detail::has::parameter,
                                    .name = detail::text_of<Name>,
                                    .result = Type::value});
    }
};

/// A `std::optional`: whether it has a value, and the value. It is NULL when empty, unless a filter takes it apart.
template <class Value>
struct optional_value : detail::tree<parameter<bool>, Value> {
    using is_expression = void;
    using detail::tree<parameter<bool>, Value>::tree;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return detail::lower_over<parameter<bool>, Value, null_literal>(
            w, {.kind = detail::expr_kind::call, .traits = detail::has::optional, .name = "if", .integer = 1});
    }
};

/// So many of `time_units[Unit]`.
template <int Unit>
struct interval_term : detail::tree<parameter<std::int64_t>> {
    using is_expression = void;
    using stored_children::stored_children;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return detail::lower_over<parameter<std::int64_t>>(
            w, {.kind = detail::expr_kind::call, .name = detail::time_units[Unit].interval});
    }
};

/// A query as a value, or as the set after IN.
template <class Query>
struct query_value : detail::tree<Query> {
    using is_expression = void;
    using detail::tree<Query>::tree;
    static constexpr detail::expr_id lower(detail::workspace& w) { return add_subquery(w, Query::lower_query(w)); }
};

template <fixed_string Function, class... Arguments>
struct call : detail::tree<Arguments...> {
    using is_expression = void;
    using detail::tree<Arguments...>::tree;
    constexpr auto operator[](const auto& key) const { return detail::element_of(*this, key); }
    static constexpr detail::expr_id lower(detail::workspace& w) {
        const detail::expr_id operands[] = {Arguments::lower(w)..., detail::no_expr};
        return w.written.graph.add({.kind = detail::expr_kind::call, .name = detail::text_of<Function>},
                                   {operands, sizeof...(Arguments)});
    }
};

template <const function& Function, class... Arguments>
struct own_call : detail::tree<Arguments...> {
    using is_expression = void;
    using detail::tree<Arguments...>::tree;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return detail::lower_over<Arguments...>(
            w, {.kind = detail::expr_kind::call, .name = Function.name, .callee = &Function});
    }
};

/// The first `Count` of the operands are the aggregate's parameters.
template <fixed_string Function, int Count, class... Operands>
struct parametric_call : detail::tree<Operands...> {
    using is_expression = void;
    using detail::tree<Operands...>::tree;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        return detail::lower_over<Operands...>(
            w, {.kind = detail::expr_kind::call, .index = Count, .name = detail::text_of<Function>});
    }
};

template <class Body, fixed_string... Variables>
struct lambda_term : detail::tree<Body> {
    using is_expression = void;
    using detail::tree<Body>::tree;
    static constexpr detail::expr_id lower(detail::workspace& w) {
        detail::plan& graph = w.written.graph;
        const detail::expr_id parts[] = {
            graph.add({.kind = detail::expr_kind::variable, .name = detail::text_of<Variables>})..., Body::lower(w)};
        return graph.add({.kind = detail::expr_kind::lambda}, {parts, sizeof...(Variables) + 1});
    }
};

/// An entry of a SELECT list or an ARRAY JOIN, with its name.
template <fixed_string Name, class Value>
struct named : Value {
    using label = column_ref<Name>;

private:
    using is_expression = void;  // hidden, as it is no operand
};

namespace detail {

template <class T>
concept optional_like = std::same_as<T, std::optional<typename T::value_type>>;

}  // namespace detail

template <class T>
concept runtime_value = detail::optional_like<T> || detail::tuple_like<T> || detail::duration_like<T> ||
                        requires(const T& value) { detail::stored(value); };

template <class T>
concept operand = expression<T> || static_query<T> || runtime_value<T>;

namespace detail {

/// An expression that is all in its type. Making one afresh takes fewer instantiations than copying it.
template <class T>
concept valueless = expression<T> && !T::has_values;

/// An operand as an expression.
template <class T>
constexpr auto lifted(const T& given) {
    if constexpr (expression<T>) {
        return given;
    } else if constexpr (static_query<T>) {
        return query_value<T>{given};
    } else if constexpr (optional_like<T>) {
        using made = optional_value<decltype(lifted(*given))>;
        return given ? made{parameter<bool>{true}, lifted(*given)} : made{};
    } else if constexpr (tuple_like<T>) {
        return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
            return call<"tuple", decltype(lifted(get<Index>(given)))...>{lifted(get<Index>(given))...};
        }(std::make_index_sequence<std::tuple_size_v<T>>{});
    } else if constexpr (duration_like<T>) {
        static_assert(as_interval<T>::is_whole,
                      "pushdown: an INTERVAL is a whole number of some unit; round this duration, as by "
                      "std::chrono::round<std::chrono::milliseconds>");
        return interval_term<as_interval<T>::tick.unit>{parameter<std::int64_t>{as_interval<T>::count(given)}};
    } else if constexpr (runtime_value<T>) {
        return parameter<decltype(stored(given))>{stored(given)};
    } else {
        constexpr bool is_value = runtime_value<T>;  // of a concept, the compiler would explain each part
        static_assert(is_value,
                      "pushdown: this C++ type is no ClickHouse value; pass a number, a string (not a char), a "
                      "std::chrono date, time or duration, a tuple, an optional, or a range of plain values or tuples");
        return null_literal{};
    }
}

template <class T>
using lifted_t = decltype(lifted(std::declval<const T&>()));

/// The same, but an empty `std::optional` leaves its clause out.
template <class T>
constexpr auto lifted_or_omitted(const T& given) {
    if constexpr (optional_like<T>) {
        using made = omissible<decltype(lifted(*given))>;
        return given ? made{choice{}, lifted(*given)} : made{choice{true}, {}};
    } else {
        return lifted(given);
    }
}

template <class T>
using omissible_t = decltype(lifted_or_omitted(std::declval<const T&>()));

/// Of a map, or of an array, where the first is 1.
template <class Whole, class Key>
constexpr auto element_of(const Whole& whole, const Key& key) {
    return call<"arrayElement", Whole, lifted_t<Key>>{whole, lifted(key)};
}

}  // namespace detail

/// What a query is written with. It is inline, and can also be imported alone.
inline namespace words {

/// A column of the source, by name: `col<"day">`, or after its source's name or alias, `col<"e.day">`. A path goes on
/// into a tuple or a JSON column.
template <fixed_string Name>
inline constexpr column_ref<Name> col{};

/// A constant that the analyses know: `lit<7>`, `lit<"click">`. A plain C++ value is a parameter instead.
template <detail::literal_value Value>
inline constexpr literal<Value> lit{};

inline constexpr null_literal null{};

/// A parameter of a view, or one for `set_parameter`: `placeholder<"shop", UInt32>` is `{shop:UInt32}`.
template <fixed_string Name, class Type>
inline constexpr named_parameter<Name, Type> placeholder{};

/// Calls any function by its ClickHouse name: `fn<"toStartOfISOYear">(col<"day">)`.
template <fixed_string Function, class... Arguments>
constexpr auto fn([[maybe_unused]] const Arguments&... arguments) {
    if constexpr ((detail::valueless<Arguments> && ...))
        return call<Function, Arguments...>{};
    else
        return call<Function, decltype(detail::lifted(arguments))...>{detail::lifted(arguments)...};
}

/// Calls a function of one's own: `fn<price_band>(col<"cents">)`.
template <const function& Function, class... Arguments>
constexpr auto fn(const Arguments&... arguments) {
    return own_call<Function, decltype(detail::lifted(arguments))...>{detail::lifted(arguments)...};
}

/// Calls an aggregate that has parameters: `fn<"quantile", 0.9>(col<"ms">)` is `quantile(0.9)(ms)`.
template <fixed_string Function, detail::literal_value First, detail::literal_value... More, class... Arguments>
constexpr auto fn(const Arguments&... arguments) {
    return parametric_call<Function, 1 + sizeof...(More), literal<First>, literal<More>...,
                           detail::lifted_t<Arguments>...>{lit<First>, lit<More>..., detail::lifted(arguments)...};
}

/// `lambda<"x">(col<"x"> > lit<0>)` is `x -> x > 0`.
template <fixed_string... Variables, expression Body>
    requires(sizeof...(Variables) > 0)
constexpr auto lambda(const Body& body) {
    return lambda_term<Body, Variables...>{body};
}

template <fixed_string Name, class Value>
constexpr auto as([[maybe_unused]] const Value& value) {
    if constexpr (detail::valueless<Value>)
        return named<Name, Value>{};
    else
        return named<Name, decltype(detail::lifted(value))>{detail::lifted(value)};
}

}  // namespace words
}  // namespace pushdown
