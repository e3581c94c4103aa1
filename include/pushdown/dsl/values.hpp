#pragma once

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/unpack.hpp>
#include <charconv>
#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "pushdown/parse/workspace.hpp"
#include "pushdown/support/calendar.hpp"
#include "pushdown/support/fixed_string.hpp"

/// C++ values in a typed tree. To the analyses they are parameters, of which only the type is known.
namespace pushdown::detail {

struct day_count {
    int days = 0;
};
struct wide_day_count {
    int days = 0;
};
struct second_count {
    long long seconds = 0;
};
template <long long PerSecond>
struct tick_count {
    static constexpr long long per_second = PerSecond;
    static constexpr int digits = PerSecond == 1'000 ? 3 : PerSecond == 1'000'000 ? 6 : 9;
    long long ticks = 0;
};

template <class T>
concept stored_ticks = requires { T::per_second; };

template <class T>
concept stored_list = std::same_as<T, std::vector<typename T::value_type>>;

/// A `std::pair` or a `std::tuple`. A `std::array` is a range instead.
template <class T>
concept tuple_like = requires { std::tuple_size<T>::value; } && !requires { typename T::iterator; };

template <class T>
concept stored_tuple = std::same_as<typename boost::hana::tag_of<T>::type, boost::hana::basic_tuple_tag>;

/// `<chrono>` is recognised by shape, so that only those who use it pay for including it.
template <class T>
concept calendar_day = requires(const T& date) {
    static_cast<int>(date.year()), static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day());
};

template <class T>
concept system_time_point =
    requires { T::clock::to_time_t({}); } && std::integral<typename T::rep> && 1'000'000'000 % T::period::den == 0;

/// One of `pushdown::scalars`, which names its own type and gives its text by `to_string`.
template <class T>
concept self_spelled = std::same_as<decltype(T::sql_type), const type>;

/// How a value is kept. A `std::string` is copied; any other string is referred to.
template <class T>
    requires std::is_arithmetic_v<T> && (!std::same_as<T, char>) && (sizeof(T) <= 8)
constexpr T stored(T number) {
    return number;
}
inline std::string stored(std::string owned) { return owned; }
constexpr std::string_view stored(std::string_view borrowed) { return borrowed; }
constexpr std::string_view stored(const char* borrowed) { return borrowed; }
constexpr wide_day_count stored(std::same_as<wide_day_count> auto day) { return day; }
constexpr auto stored(const self_spelled auto& value) { return value; }

template <class Enum>
    requires std::is_enum_v<Enum>
constexpr auto stored(Enum value) {
    return +static_cast<std::underlying_type_t<Enum>>(value);
}

constexpr day_count stored(const calendar_day auto& date) {
    if (!date.ok()) throw std::invalid_argument{"pushdown: this date does not exist"};
    return {day_number({static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
                        static_cast<int>(static_cast<unsigned>(date.day()))})};
}

template <system_time_point T>
constexpr auto stored(const T& moment) {
    using tick = typename T::period;
    // Clamped, so that a time point's max() stays out of range instead of wrapping into it.
    const auto scaled = [&moment](long long factor, long long bound) {
        const wide_int exact = wide_int{moment.time_since_epoch().count()} * factor;
        return static_cast<long long>(exact > bound ? bound : exact < -bound ? -bound : exact);
    };
    if constexpr (tick::den != 1) {
        constexpr long long per_second = 1'000 % tick::den == 0       ? 1'000
                                         : 1'000'000 % tick::den == 0 ? 1'000'000
                                                                      : 1'000'000'000;
        return tick_count<per_second>{scaled(per_second / tick::den * tick::num, INT64_MAX)};
    } else if constexpr (tick::num % seconds_per_day == 0) {
        return day_count{static_cast<int>(scaled(tick::num / seconds_per_day, INT32_MAX))};
    } else {
        return second_count{scaled(tick::num, INT64_MAX)};
    }
}

/// An element of a range: a plain value, or a tuple of those.
constexpr auto stored_element(const auto& value) -> decltype(detail::stored(value)) { return stored(value); }

template <tuple_like T>
constexpr auto stored_element(const T& members) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        return boost::hana::make_basic_tuple(detail::stored(get<Index>(members))...);
    }(std::make_index_sequence<std::tuple_size_v<T>>{});
}

/// The elements of a range are copied. Nested ranges are not values.
template <class Range>
    requires(!std::convertible_to<const Range&, std::string_view>) && requires(const Range& values) {
        detail::stored_element(*std::begin(values));
        std::end(values);
    }
auto stored(const Range& values) {
    std::vector<decltype(stored_element(*std::begin(values)))> kept;
    if constexpr (requires { std::size(values); }) kept.reserve(static_cast<std::size_t>(std::size(values)));
    for (const auto& value : values) kept.push_back(stored_element(value));
    return kept;
}

template <class T>
constexpr type type_for();

template <class... Members>
constexpr string_buffer spelled_tuple(std::type_identity<boost::hana::basic_tuple<Members...>> /*of*/) {
    string_buffer out;
    ((out << (out.empty() ? text{"Tuple("} : text{", "}) << type_for<Members>()), ...);
    return out << ')';
}

template <stored_tuple T>
inline constexpr auto tuple_spelling =
    fixed_copy<spelled_tuple(std::type_identity<T>{}).size()>(spelled_tuple(std::type_identity<T>{}).str().data);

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
    else if constexpr (std::same_as<T, wide_day_count>)
        return types::date32;
    else if constexpr (std::same_as<T, second_count>)
        return {"DateTime('UTC')", type_family::datetime, 4};
    else if constexpr (stored_ticks<T>)
        return {T::digits == 3   ? text{"DateTime64(3, 'UTC')"}
                : T::digits == 6 ? text{"DateTime64(6, 'UTC')"}
                                 : text{"DateTime64(9, 'UTC')"},
                type_family::datetime, 8};
    else if constexpr (self_spelled<T>)
        return T::sql_type;
    else if constexpr (stored_tuple<T>)
        return {text_of<tuple_spelling<T>>, type_family::tuple};
    else if constexpr (stored_list<T>)
        return type_for<typename T::value_type>().array();
    else
        return types::string;
}

/// A number, a date or a time as the engine reads it. One that its type cannot hold is refused, as the engine would
/// wrap or clamp it.
class spelled_value {
public:
    constexpr explicit spelled_value(std::same_as<bool> auto truth) { put(truth ? "true" : "false"); }

    template <std::integral T>
        requires(!std::same_as<T, bool>)
    explicit spelled_value(T number) {
        put_number(+number);
    }

    constexpr explicit spelled_value(std::floating_point auto number) {
        if (std::is_constant_evaluated()) {
            put_constant(static_cast<double>(number));
        } else {
            put_number(static_cast<double>(number));
            if (view().find_first_of(".en") == std::string_view::npos) put(".0");
        }
    }

    constexpr explicit spelled_value(day_count date) {
        if (date.days < 0 || date.days > UINT16_MAX)
            throw std::out_of_range{"pushdown: a Date lies between 1970-01-01 and 2149-06-06; date32(day) is wider"};
        put_date(date.days);
    }

    constexpr explicit spelled_value(wide_day_count date) { put_date(date.days); }

    constexpr explicit spelled_value(second_count moment) {
        if (moment.seconds < 0 || moment.seconds > UINT32_MAX)
            throw std::out_of_range{"pushdown: a DateTime lies between 1970 and 2106; milliseconds are wider"};
        put_time(moment.seconds);
    }

    template <stored_ticks T>
    constexpr explicit spelled_value(T moment) {
        const long long rest = moment.ticks % T::per_second;
        put_time(moment.ticks / T::per_second - (rest < 0 ? 1 : 0));
        put('.', rest < 0 ? rest + T::per_second : rest, T::digits);
    }

    constexpr std::string_view view() const { return {chars_, size_}; }

private:
    constexpr void put(std::string_view more) {
        for (const char c : more) chars_[size_++] = c;
    }

    constexpr void put_digits(long long value, int digits) {
        for (int i = digits - 1; i >= 0; --i, value /= 10) chars_[size_ + i] = static_cast<char>('0' + value % 10);
        size_ += digits;
    }

    constexpr void put(char separator, long long value, int digits) {
        chars_[size_++] = separator;
        put_digits(value, digits);
    }

    void put_number(auto number) { size_ = std::to_chars(chars_, std::end(chars_), number).ptr - chars_; }

    /// The shortest decimal that reads back as the number. `std::to_chars` is not constant, so the compiler finds it by
    /// trying each power of ten that a double holds exactly.
    constexpr void put_constant(double number) {
        const double size = number < 0 ? -number : number;
        long long scale = 10;
        for (int places = 1; places <= 18 && size * static_cast<double>(scale) < 9e15;
             ++places, scale *= places <= 18 ? 10 : 1) {
            const auto digits = static_cast<long long>(size * static_cast<double>(scale) * 2 + 1) / 2;
            if (static_cast<double>(digits) / static_cast<double>(scale) != size) continue;
            string_buffer whole;
            put((whole << (number < 0 ? text{"-"} : text{}) << digits / scale).view());
            return put('.', digits % scale, places);
        }
        throw std::invalid_argument{"pushdown: a floating-point literal may have at most 15 digits"};
    }

    constexpr void put_date(long long days) {
        constexpr int first = day_number({1900});
        constexpr int beyond = day_number({2300});
        if (days < first || days >= beyond)
            throw std::out_of_range{"pushdown: a Date32 or a DateTime64 lies between the years 1900 and 2299"};
        const civil_date date = date_of(static_cast<int>(days));
        put_digits(date.year, 4);
        put('-', date.month, 2);
        put('-', date.day, 2);
    }

    constexpr void put_time(long long seconds) {
        const long long of_day = (seconds % seconds_per_day + seconds_per_day) % seconds_per_day;
        put_date((seconds - of_day) / seconds_per_day);
        put(' ', of_day / 3600, 2);
        put(':', of_day / 60 % 60, 2);
        put(':', of_day % 60, 2);
    }

    char chars_[32]{};
    std::size_t size_ = 0;
};

template <class T>
constexpr expr_id literal_for(workspace& w, const T& value) {
    plan& graph = w.written.graph;
    constexpr type result = type_for<T>();
    string_buffer spelled;
    if constexpr (std::integral<T>) {
        return graph.add(expr{.result = result == types::boolean ? result : type_of_integer(value), .integer = value});
    } else if constexpr (std::floating_point<T>) {
        return graph.add(expr{.name = w.store.keep(spelled << spelled_value{value}.view()), .result = types::float64});
    } else if constexpr (result.is_string()) {
        return graph.add_string(w.store.keep(spelled << std::string_view{value}));
    } else if constexpr (self_spelled<T>) {
        const expr_id written = graph.add_string(w.store.keep(spelled << std::string_view{to_string(value)}));
        return graph.add({.kind = expr_kind::call, .name = "CAST"}, written, graph.add_string(result.base));
    } else if constexpr (stored_tuple<T>) {
        list<expr_id> members;
        boost::hana::unpack(value, [&](const auto&... member) { (members.push(literal_for(w, member)), ...); });
        return graph.add({.kind = expr_kind::call, .name = "tuple"}, members);
    } else if constexpr (result.is_array()) {
        list<expr_id> elements;
        for (const auto& element : value) elements.push(literal_for(w, element));
        return graph.add({.kind = expr_kind::call, .name = "array"}, elements);
    } else {
        const expr_id moment = graph.add_string(w.store.keep(spelled << spelled_value{value}.view()));
        if constexpr (stored_ticks<T>) {
            const expr_id arguments[] = {moment, graph.add_integer(T::digits), graph.add_string("UTC")};
            return graph.add({.kind = expr_kind::call, .name = "toDateTime64"}, {arguments, 3});
        } else if constexpr (result.is(type_family::datetime)) {
            return graph.add({.kind = expr_kind::call, .name = "toDateTime"}, moment, graph.add_string("UTC"));
        } else {
            return graph.add({.kind = expr_kind::call, .name = result.bytes == 2 ? text{"toDate"} : text{"toDate32"}},
                             moment);
        }
    }
}

/// No setting has such a name: the native protocol sends parameters among the settings, so `limit` would be refused.
inline constexpr char parameter_prefix = 'p';

constexpr void write_parameter_name(string_buffer& out, int index) { out << parameter_prefix << index + 1; }

constexpr bool is_parameter_name(const text& name) {
    int end = 1;
    while (end < name.size && is_digit(name[end])) ++end;
    return name.size > 1 && name[0] == parameter_prefix && end == name.size;
}

}  // namespace pushdown::detail

namespace pushdown {

/// A day as a Date32, for one before 1970 or after 2149. A plain `std::chrono` day is a Date.
template <class Day>
    requires std::same_as<decltype(detail::stored(std::declval<Day>())), detail::day_count>
constexpr detail::wide_day_count date32(const Day& day) {
    return {detail::stored(day).days};
}

}  // namespace pushdown
