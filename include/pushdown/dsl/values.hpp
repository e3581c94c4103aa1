#pragma once

#include <charconv>
#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>

#include "pushdown/dsl/workspace.hpp"

/// C++ values in a typed tree. To the analyses they are parameters, of which only the type is known.
namespace pushdown::detail {

struct day_count {
    int days = 0;
};
struct second_count {
    long long seconds = 0;
};

/// `<chrono>` is recognised by shape, so that only those who use it pay for including it.
template <class T>
concept calendar_day = requires(const T& date) {
    static_cast<int>(date.year()), static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day());
};

template <class T>
concept whole_time_point =
    requires { T::clock::to_time_t({}); } && std::integral<typename T::rep> && T::period::den == 1;

/// How a value is kept. A `std::string` is copied; any other string is referred to.
template <class T>
    requires std::is_arithmetic_v<T> && (!std::same_as<T, char>) && (sizeof(T) <= 8)
constexpr T stored(T number) {
    return number;
}
inline std::string stored(std::string owned) { return owned; }
constexpr std::string_view stored(std::string_view borrowed) { return borrowed; }
constexpr std::string_view stored(const char* borrowed) { return borrowed; }
constexpr day_count stored(const calendar_day auto& date) {
    if (!date.ok()) throw std::invalid_argument{"pushdown: this date does not exist"};
    return {day_number({static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
                        static_cast<int>(static_cast<unsigned>(date.day()))})};
}
template <whole_time_point T>
constexpr auto stored(const T& moment) {
    const long long seconds = moment.time_since_epoch().count() * T::period::num;
    if constexpr (T::period::num % seconds_per_day == 0)
        return day_count{static_cast<int>(seconds / seconds_per_day)};
    else
        return second_count{seconds};
}

template <class T>
constexpr type type_for() {
    if constexpr (std::same_as<T, bool>)
        return types::boolean;
    else if constexpr (std::integral<T>)
        return types::integer(std::is_signed_v<T>, sizeof(T));
    else if constexpr (std::floating_point<T>)
        return sizeof(T) == 4 ? types::float32 : types::float64;
    else if constexpr (std::same_as<T, day_count>)
        return types::date;
    else if constexpr (std::same_as<T, second_count>)
        return {"DateTime('UTC')", type_family::datetime, 4};
    else
        return types::string;
}

/// The shortest decimal that reads back as the number. `std::to_chars` is not constant, so the compiler finds it by
/// trying each power of ten that a double holds exactly.
constexpr void write_real(string_buffer& out, double number) {
    if (!std::is_constant_evaluated()) {
        char digits[32];
        const std::string_view spelled{digits, std::to_chars(digits, digits + sizeof digits, number).ptr};
        out << spelled << (spelled.find_first_of(".en") == std::string_view::npos ? text{".0"} : text{});
        return;
    }
    const double size = number < 0 ? -number : number;
    long long scale = 10;
    for (int places = 1; places <= 18 && size * static_cast<double>(scale) < 9e15;
         ++places, scale *= places <= 18 ? 10 : 1) {
        const auto digits = static_cast<long long>(size * static_cast<double>(scale) * 2 + 1) / 2;
        if (static_cast<double>(digits) / static_cast<double>(scale) != size) continue;
        return write_padded(out << (number < 0 ? text{"-"} : text{}) << digits / scale << '.', digits % scale, places);
    }
    throw std::invalid_argument{"pushdown: a floating-point literal may have at most 15 digits"};
}

/// A value as the engine reads a parameter's. A time that its type cannot hold is refused, as the engine would wrap it.
template <class T>
constexpr void write_value(string_buffer& out, const T& value) {
    if constexpr (std::floating_point<T>) {
        write_real(out, static_cast<double>(value));
    } else if constexpr (std::same_as<T, day_count>) {
        if (value.days < 0 || value.days > highest_of(types::date))
            throw std::out_of_range{"pushdown: a Date lies between 1970-01-01 and 2149-06-06"};
        write_date(out, date_of(value.days));
    } else if constexpr (std::same_as<T, second_count>) {
        if (value.seconds < 0 || value.seconds > highest_of(types::datetime))
            throw std::out_of_range{"pushdown: a DateTime lies between 1970 and 2106"};
        write_padded(out, value.seconds, 10);  // the engine takes fewer digits for a year
    } else if constexpr (std::integral<T>) {
        out << wide_int{value};
    } else {
        out << std::string_view{value};
    }
}

template <class T>
constexpr expr_id literal_for(workspace& w, const T& value) {
    plan& graph = w.written.graph;
    if constexpr (std::integral<T>) {
        return graph.add(
            expr{.result = std::same_as<T, bool> ? types::boolean : type_of_integer(value), .integer = value});
    } else {
        string_buffer spelled;
        write_value(spelled, value);
        if constexpr (std::same_as<T, day_count>)
            return graph.add({.kind = expr_kind::call, .name = "toDate"}, graph.add_string(w.store.keep(spelled)));
        else if constexpr (std::same_as<T, second_count>)
            return graph.add({.kind = expr_kind::call, .name = "toDateTime"}, graph.add_integer(value.seconds),
                             graph.add_string("UTC"));
        else
            return graph.add(
                expr{.name = w.store.keep(spelled), .result = std::floating_point<T> ? types::float64 : types::string});
    }
}

constexpr void write_parameter_name(string_buffer& out, int index) { out << 'p' << index + 1; }

}  // namespace pushdown::detail
