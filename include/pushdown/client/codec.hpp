#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "pushdown/client/signature.hpp"
#include "pushdown/client/wire_column.hpp"
#include "pushdown/scalars.hpp"

/// The C++ types of a row's members. Each `codec` describes its type, reads a value from a column and appends one.
namespace pushdown::detail {

/// `check_row` refuses a row with any other type, by the member's name.
template <class T>
struct codec {
    static constexpr member_type type{};
};

template <class T>
void read_value(const wire_column& column, std::size_t row, T& value) {
    codec<T>::read(column, column.place_of(row), value);
}

template <class T>
T value_at(const wire_column& column, std::size_t row) {
    T value{};
    read_value(column, row, value);
    return value;
}

template <class T>
void write_value(wire_column& column, const T& value) {
    const bool is_never_null = codec<T>::type.kind != wire_kind::nullable && column.kind == wire_kind::nullable;
    if (is_never_null) column.values.put(false);
    codec<T>::write(is_never_null ? column.parts[0] : column, value);
}

template <class T>
inline constexpr member_type type_of_member = codec<T>::type;
template <class T>
inline constexpr member_type type_of_member<const T>{static_cast<const wire_form&>(codec<T>::type),
                                                     codec<T>::type.parts, true, codec<T>::type.enumerators};

/// For a type whose bytes are the column's.
template <class T, wire_kind Kind, int Scale = 0, int Precision = 0>
struct plain_codec {
    static constexpr member_type type{{Kind, sizeof(T), Scale, Precision}};
    static void read(const wire_column& column, std::size_t row, T& value) { value = column.values.at<T>(row); }
    static void write(wire_column& column, const T& value) { column.values.put(value); }
};

template <builtin_integer T>
struct codec<T> : plain_codec<T, (T(-1) < T(1) ? wire_kind::signed_integer : wire_kind::unsigned_integer)> {};
template <int Bits, bool Signed>
struct codec<scalars::wide_integer<Bits, Signed>>
    : plain_codec<scalars::wide_integer<Bits, Signed>,
                  Signed ? wire_kind::signed_integer : wire_kind::unsigned_integer> {};
template <>
struct codec<float> : plain_codec<float, wire_kind::floating> {};
template <>
struct codec<double> : plain_codec<double, wire_kind::floating> {};
template <>
struct codec<scalars::uuid> : plain_codec<scalars::uuid, wire_kind::uuid> {};
template <>
struct codec<scalars::ipv4> : plain_codec<scalars::ipv4, wire_kind::ipv4> {};
template <>
struct codec<scalars::ipv6> : plain_codec<scalars::ipv6, wire_kind::ipv6> {};

template <>
struct codec<bool> : plain_codec<bool, wire_kind::boolean> {
    static void read(const wire_column& column, std::size_t row, bool& value) {
        value = column.values.at<char>(row) != 0;
    }
};

template <int Precision, int Scale>
struct codec<scalars::decimal<Precision, Scale>>
    : plain_codec<scalars::decimal<Precision, Scale>, wire_kind::decimal, Scale, Precision> {
    static void write(wire_column& column, const scalars::decimal<Precision, Scale>& value) {
        value.check_precision();
        column.values.put(value);
    }
};

template <>
struct codec<std::monostate> {
    static constexpr member_type type{{wire_kind::nothing}};
    static void read(const wire_column& /*column*/, std::size_t /*row*/, std::monostate& /*value*/) {}
    static void write(wire_column& column, std::monostate /*value*/) { column.put_default(); }
};

template <>
struct codec<std::string_view> {
    static constexpr member_type type{{wire_kind::string}, {}, true};
    static void write(wire_column& column, std::string_view value) {
        column.kind == wire_kind::string ? column.values.put_string(value) : column.put_text(value);
    }
};

template <>
struct codec<std::string> : codec<std::string_view> {
    static constexpr member_type type{{wire_kind::string}};
    static void read(const wire_column& column, std::size_t row, std::string& value) {
        if (column.kind != wire_kind::string) return column.read_text(row, value);
        value.clear();  // `assign` would first ask whether the two overlap
        value.append(column.string_at(row));
    }
};

template <fixed_string Labels>
struct codec<scalars::enumeration<Labels>> {
    static constexpr member_type type{{wire_kind::enumeration}};
    static void read(const wire_column& column, std::size_t row, scalars::enumeration<Labels>& value) {
        value = scalars::enumeration<Labels>{column.label_at(row)};
    }
    static void write(wire_column& column, scalars::enumeration<Labels> value) { column.put_text(value.name()); }
};

/// Only an enum with an underlying type of its own may hold a number that it does not name.
template <class E>
concept fixed_enum = std::is_enum_v<E> && builtin_integer<std::underlying_type_t<E>> && requires { E{0}; };

template <class E, int First, int... Offset>
constexpr enumerator_list enumerators_of(std::integer_sequence<int, Offset...> /*values*/) {
    return {signature_with_values<static_cast<E>(First + Offset)...>(), First};
}

/// It goes by its number.
template <fixed_enum E>
struct codec<E> {
    using number = std::underlying_type_t<E>;
    static constexpr member_type type{
        {wire_kind::enumeration},
        {},
        false,
        enumerators_of<E, std::is_signed_v<number> ? INT8_MIN : 0>(std::make_integer_sequence<int, 256>{})};

    static void read(const wire_column& column, std::size_t row, E& value) {
        const int held = column.enum_number_at(row);
        if (static_cast<wide_int>(static_cast<number>(held)) != held)
            throw std::out_of_range{"the row's enum cannot hold " + std::to_string(held)};
        value = static_cast<E>(held);
    }
    static void write(wire_column& column, E value) {
        const auto held = static_cast<wide_int>(value);
        column.put_enum_number(held > INT64_MAX ? INT64_MAX : static_cast<long long>(held));
    }
};

template <>
struct codec<std::chrono::sys_days> {
    static constexpr member_type type{{wire_kind::date}};
    static void read(const wire_column& column, std::size_t row, std::chrono::sys_days& value) {
        const int days = column.bytes == 2 ? column.values.at<std::uint16_t>(row) : column.values.at<std::int32_t>(row);
        value = std::chrono::sys_days{std::chrono::days{days}};
    }
    static void write(wire_column& column, std::chrono::sys_days value) {
        column.put_count(value.time_since_epoch().count());
    }
};

template <std::intmax_t PerSecond>
using wire_duration = std::chrono::duration<std::chrono::seconds::rep, std::ratio<1, PerSecond>>;

/// A DateTime or a Time with ticks of that size, if there is one.
constexpr member_type ticking(wire_kind kind, std::intmax_t per_second) {
    for (int scale = 0; scale <= 9; ++scale)
        if (power_of_ten<std::intmax_t>(scale) == per_second) return {{kind, 0, scale}};
    return {};
}

template <std::intmax_t PerSecond>
struct codec<wire_duration<PerSecond>> {
    static constexpr member_type type = ticking(wire_kind::time, PerSecond);
    static void read(const wire_column& column, std::size_t row, wire_duration<PerSecond>& value) {
        value = wire_duration<PerSecond>{column.bytes == 4 ? column.values.at<std::int32_t>(row)
                                                           : column.values.at<std::int64_t>(row)};
    }
    static void write(wire_column& column, wire_duration<PerSecond> value) { column.put_count(value.count()); }
};

template <std::intmax_t PerSecond>
struct codec<std::chrono::sys_time<wire_duration<PerSecond>>> {
    using moment = std::chrono::sys_time<wire_duration<PerSecond>>;
    static constexpr member_type type = ticking(wire_kind::datetime, PerSecond);
    static void read(const wire_column& column, std::size_t row, moment& value) {
        value = moment{wire_duration<PerSecond>{column.bytes == 4 ? column.values.at<std::uint32_t>(row)
                                                                  : column.values.at<std::int64_t>(row)}};
    }
    static void write(wire_column& column, moment value) { column.put_count(value.time_since_epoch().count()); }
};

template <wire_kind Kind, class... Parts>
struct container_codec {
    static constexpr member_type parts[] = {type_of_member<Parts>...};
    static constexpr member_type type{{Kind}, {parts, sizeof...(Parts)}};
};

template <class T>
struct codec<std::optional<T>> : container_codec<wire_kind::nullable, T> {
    static void read(const wire_column& column, std::size_t row, std::optional<T>& value) {
        if (column.values.at<char>(row) != 0) return value.reset();
        read_value(column.parts[0], row, value ? *value : value.emplace());
    }
    static void write(wire_column& column, const std::optional<T>& value) {
        if (!value) return column.put_default();
        column.values.put(false);
        write_value(column.parts[0], *value);
    }
};

template <class T>
struct codec<std::vector<T>> : container_codec<wire_kind::array, T> {
    static void read(const wire_column& column, std::size_t row, std::vector<T>& values) {
        std::size_t at = column.begin_of(row);
        values.resize(column.end_of(row) - at);
        for (auto&& value : values) {
            if constexpr (std::same_as<T, bool>)
                value = value_at<bool>(column.parts[0], at++);
            else
                read_value(column.parts[0], at++, value);
        }
    }
    static void write(wire_column& column, const std::vector<T>& values) {
        column.put_size(values.size());
        for (const auto& value : values) write_value<T>(column.parts[0], value);
    }
};

/// Of a key that stands twice the first counts, as in the engine's `map[key]`.
template <class Key, class Value>
struct codec<std::map<Key, Value>> : container_codec<wire_kind::map, Key, Value> {
    static void read(const wire_column& column, std::size_t row, std::map<Key, Value>& entries) {
        entries.clear();
        for (std::size_t at = column.begin_of(row); at < column.end_of(row); ++at)
            entries.emplace(value_at<Key>(column.parts[0], at), value_at<Value>(column.parts[1], at));
    }
    static void write(wire_column& column, const std::map<Key, Value>& entries) {
        column.put_size(entries.size());
        for (const auto& [key, value] : entries) {
            write_value(column.parts[0], key);
            write_value(column.parts[1], value);
        }
    }
};

template <class... Parts>
    requires(sizeof...(Parts) > 0)
struct codec<std::tuple<Parts...>> : container_codec<wire_kind::tuple, Parts...> {
    static void read(const wire_column& column, std::size_t row, std::tuple<Parts...>& value) {
        const wire_column* part = column.parts.data();
        std::apply([&](Parts&... each) { (read_value(*part++, row, each), ...); }, value);
    }
    static void write(wire_column& column, const std::tuple<Parts...>& value) {
        wire_column* part = column.parts.data();
        std::apply([&](const Parts&... each) { (write_value(*part++, each), ...); }, value);
    }
};

}  // namespace pushdown::detail
