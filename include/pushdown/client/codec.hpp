#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "pushdown/client/wire_column.hpp"
#include "pushdown/support/fixed_string.hpp"

/// The C++ types of a row's fields. Each `codec` spells its type as `write_cpp_type` does, and reads a value of it.
namespace pushdown::detail {

template <class T>
struct codec {
    static_assert(sizeof(T) == 0,
                  "pushdown: no column is read as this type. Use bool, a fixed-width integer, float, double, "
                  "std::string, sys_days, a sys_time, or an optional, vector, map or tuple of those");
};

template <class T>
    requires std::is_arithmetic_v<T> && (sizeof(T) <= 8)
struct codec<T> {
    static constexpr void spell(string_buffer& out) {
        if constexpr (std::same_as<T, bool>)
            out << "bool";
        else if constexpr (std::floating_point<T>)
            out << (sizeof(T) == 4 ? text{"float"} : text{"double"});
        else
            out << (std::is_signed_v<T> ? text{"int"} : text{"uint"}) << 8 * sizeof(T) << "_t";
    }
    static void read(byte_reader& in, const wire_layout& /*layout*/, T& value) {
        if constexpr (std::same_as<T, bool>)
            value = in.flag();
        else
            value = in.number<T>();
    }
};

template <>
struct codec<std::monostate> {
    static constexpr void spell(string_buffer& out) { out << "monostate"; }
    static void read(byte_reader& in, const wire_layout& /*layout*/, std::monostate& /*value*/) {
        in.fail("the data is not RowBinary: the type Nothing has no value");
    }
};

template <>
struct codec<std::string> {
    static constexpr void spell(string_buffer& out) { out << "string"; }
    static void read(byte_reader& in, const wire_layout& layout, std::string& value) { read_text(in, layout, value); }
};

template <>
struct codec<std::chrono::sys_days> {
    static constexpr void spell(string_buffer& out) { out << "sys_days"; }
    static void read(byte_reader& in, const wire_layout& layout, std::chrono::sys_days& value) {
        const int days = layout.bytes == 2 ? in.number<std::uint16_t>() : in.number<std::int32_t>();
        value = std::chrono::sys_days{std::chrono::days{days}};
    }
};

constexpr std::intmax_t power_of_ten(int exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

template <std::intmax_t PerSecond>
using wire_time = std::chrono::sys_time<std::chrono::duration<std::chrono::seconds::rep, std::ratio<1, PerSecond>>>;

template <std::intmax_t PerSecond>
    requires(1'000'000'000 % PerSecond == 0)
struct codec<wire_time<PerSecond>> {
    static constexpr void spell(string_buffer& out) {
        int scale = 0;
        while (power_of_ten(scale) < PerSecond) ++scale;
        if (power_of_ten(scale) != PerSecond)
            out << "sys_time<1/" << PerSecond << " s>";
        else
            scale == 0 ? out << "sys_seconds" : out << "sys_time<1e-" << scale << " s>";
    }
    static void read(byte_reader& in, const wire_layout& layout, wire_time<PerSecond>& value) {
        const std::int64_t ticks = layout.bytes == 4 ? in.number<std::uint32_t>() : in.number<std::int64_t>();
        value = wire_time<PerSecond>{typename wire_time<PerSecond>::duration{ticks}};
    }
};

template <class... Parts>
constexpr void spell_container(string_buffer& out, text opening) {
    (codec<Parts>::spell(out << std::exchange(opening, text{", "})), ...);
    out << '>';
}

template <class T>
T read_value(byte_reader& in, const wire_layout& layout) {
    T value{};
    codec<T>::read(in, layout, value);
    return value;
}

template <class T>
struct codec<std::optional<T>> {
    static constexpr void spell(string_buffer& out) { spell_container<T>(out, "optional<"); }
    static void read(byte_reader& in, const wire_layout& layout, std::optional<T>& value) {
        if (in.flag())
            value.reset();
        else
            codec<T>::read(in, layout.parts[0], value.emplace());
    }
};

template <class T>
struct codec<std::vector<T>> {
    static constexpr void spell(string_buffer& out) { spell_container<T>(out, "vector<"); }
    static void read(byte_reader& in, const wire_layout& layout, std::vector<T>& values) {
        values.clear();
        for (std::size_t count = in.length(); count > 0; --count) values.push_back(read_value<T>(in, layout.parts[0]));
    }
};

/// Of a key that stands twice the first counts, as in the engine's `map[key]`.
template <class Key, class Value>
struct codec<std::map<Key, Value>> {
    static constexpr void spell(string_buffer& out) { spell_container<Key, Value>(out, "map<"); }
    static void read(byte_reader& in, const wire_layout& layout, std::map<Key, Value>& entries) {
        entries.clear();
        for (std::size_t count = in.length(); count > 0; --count) {
            Key key = read_value<Key>(in, layout.parts[0]);
            entries.emplace(std::move(key), read_value<Value>(in, layout.parts[1]));
        }
    }
};

template <class... Parts>
struct codec<std::tuple<Parts...>> {
    static constexpr void spell(string_buffer& out) { spell_container<Parts...>(out, "tuple<"); }
    static void read(byte_reader& in, const wire_layout& layout, std::tuple<Parts...>& value) {
        auto part = layout.parts.begin();
        std::apply([&](Parts&... parts) { (codec<Parts>::read(in, *part++, parts), ...); }, value);
    }
};

template <int Size>
constexpr fixed_string<Size + 1> fixed_copy(const char* chars) {
    fixed_string<Size + 1> copy;
    for (int i = 0; i < Size; ++i) copy.chars[i] = chars[i];
    return copy;
}

template <fixed_string Spelling>
constexpr auto identify_type();

/// The C++ type that a column of this ClickHouse type is read as.
template <fixed_string Spelling>
using cpp_type = typename decltype(identify_type<Spelling>())::type;

template <fixed_string Spelling, int Index>
inline constexpr auto part_spelling = [] {
    constexpr text part = parts_of(wire_term_of(text_of<Spelling>))[Index];
    return fixed_copy<part.size>(part.data);
}();

template <fixed_string Spelling, int... Index>
constexpr auto identify_container(std::integer_sequence<int, Index...> /*parts*/) {
    constexpr wire_kind kind = wire_term_of(text_of<Spelling>).kind;
    using parts = std::tuple<cpp_type<part_spelling<Spelling, Index>>...>;
    using first = std::tuple_element_t<0, parts>;
    if constexpr (kind == wire_kind::nullable)
        return std::type_identity<std::optional<first>>{};
    else if constexpr (kind == wire_kind::array)
        return std::type_identity<std::vector<first>>{};
    else if constexpr (kind == wire_kind::map)
        return std::type_identity<std::map<first, std::tuple_element_t<1, parts>>>{};
    else
        return std::type_identity<parts>{};
}

template <int Bytes>
using signed_of_size = std::tuple_element_t<std::countr_zero(unsigned{Bytes}),
                                            std::tuple<std::int8_t, std::int16_t, std::int32_t, std::int64_t>>;

template <fixed_string Spelling>
constexpr auto identify_type() {
    constexpr wire_term term = wire_term_of(text_of<Spelling>);
    if constexpr (term.kind <= wire_kind::nothing)
        return std::type_identity<std::monostate>{};
    else if constexpr (term.kind == wire_kind::boolean)
        return std::type_identity<bool>{};
    else if constexpr (term.kind == wire_kind::unsigned_integer)
        return std::make_unsigned<signed_of_size<term.bytes>>{};
    else if constexpr (term.kind == wire_kind::signed_integer)
        return std::type_identity<signed_of_size<term.bytes>>{};
    else if constexpr (term.kind == wire_kind::floating)
        return std::conditional<term.bytes == 4, float, double>{};
    else if constexpr (term.kind == wire_kind::date)
        return std::type_identity<std::chrono::sys_days>{};
    else if constexpr (term.kind == wire_kind::datetime)
        return std::type_identity<wire_time<power_of_ten(term.scale)>>{};
    else if constexpr (term.kind >= wire_kind::string)
        return std::type_identity<std::string>{};
    else
        return identify_container<Spelling>(std::make_integer_sequence<int, parts_of(term).size()>{});
}

}  // namespace pushdown::detail
