#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "pushdown/dsl/durations.hpp"
#include "pushdown/dsl/values.hpp"
#include "pushdown/runtime/parameters.hpp"
#include "pushdown/support/error.hpp"

/// C++ values as the texts of parameters.
namespace pushdown {

namespace detail {

/// Inside an array or a tuple, all but numbers are quoted.
template <class T>
void append_element(std::string& out, const T& value) {
    if (out.back() != '[' && out.back() != '(') out += ',';
    if constexpr (stored_tuple<T>) {
        out += '(';
        boost::hana::unpack(value, [&](const auto&... member) { (append_element(out, member), ...); });
        out += ')';
    } else if constexpr (self_spelled<T>) {
        type_for<T>().is_number() ? void(out += to_string(value)) : append_quoted(out, to_string(value));
    } else if constexpr (type_for<T>().is_number()) {
        out += spelled_value{value}.view();
    } else if constexpr (type_for<T>().is_string()) {
        append_quoted(out, value);
    } else {
        append_quoted(out, spelled_value{value}.view());
    }
}

template <class T>
void append_value(std::string& out, const T& value) {
    if constexpr (stored_list<T>) {
        out += '[';
        for (const typename T::value_type& element : value) append_element(out, element);
        out += ']';
    } else if constexpr (type_for<T>().is_string()) {
        append_escaped(out, value);
    } else if constexpr (self_spelled<T>) {
        out.append(to_string(value));
    } else {
        out.append(spelled_value{value}.view());
    }
}

/// Returns its text, to be filled in.
inline std::string& add_next_parameter(named_texts& parameters) {
    char name[24] = {parameter_prefix};
    const char* const end = std::to_chars(name + 1, std::end(name), parameters.size() + 1).ptr;
    return parameters.emplace_back(std::string_view{name, end}, std::string{}).second;
}

/// Appends the values of a typed tree, under the names that its `lower` gave them.
inline void bind_values(named_texts& parameters, const auto& tree) {
    tree.for_each_value(
        [&parameters](const auto& given) { append_value(add_next_parameter(parameters), given.value); });
}

/// The same for a whole query. Given as its `held` base, it is instantiated once for all queries of one shape.
template <class Held>
void bind_all(named_texts& parameters, const Held& tree) {
    std::size_t count = 0;
    tree.for_each_value([&count](const auto& /*value*/) { ++count; });
    parameters.reserve(count);
    bind_values(parameters, tree);
}

}  // namespace detail

/// Gives a value to a `{name:Type}` that was written in SQL text. Throws `error` if the statement has no such
/// placeholder, if that has a value already, or if the value is of another kind than its type or does not fit it.
template <class T>
void set_parameter(statement& sent, std::string name, const T& value) {
    constexpr bool is_value = requires { detail::stored(value); };
    static_assert(is_value,
                  "pushdown: set_parameter takes a number, a string, a std::chrono date, time or whole duration, "
                  "an optional, or a range of plain values or tuples; spell anything else in a string");
    if constexpr (is_value) {
        std::string spelled;
        detail::append_value(spelled, detail::stored(value));
        detail::add_parameter(sent, std::move(name), detail::type_for<decltype(detail::stored(value))>(),
                              std::move(spelled));
    }
}

/// For a placeholder of the duration's own unit, such as `{name:IntervalHour}`.
template <detail::duration_like T>
    requires detail::as_interval<T>::is_whole
void set_parameter(statement& sent, std::string name, const T& length) {
    using interval = detail::as_interval<T>;
    const detail::type given{detail::time_units[interval::tick.unit].interval.from(2), detail::type_family::interval};
    detail::add_parameter(sent, std::move(name), given, std::to_string(interval::count(length)));
}

/// For a `{name:Nullable(Type)}`.
template <class T>
    requires requires(const T& value) { detail::stored(value); }
void set_parameter(statement& sent, std::string name, const std::optional<T>& value) {
    if (value)
        set_parameter(sent, std::move(name), *value);
    else
        detail::add_parameter(sent, std::move(name), detail::type_for<decltype(detail::stored(*value))>(),
                              std::nullopt);
}

}  // namespace pushdown
