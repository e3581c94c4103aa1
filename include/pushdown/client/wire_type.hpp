#pragma once

#include <cstdint>

#include "pushdown/support/list.hpp"
#include "pushdown/support/string_buffer.hpp"

/// What a type's name says of its values in the binary formats. The compiler picks C++ types by it, and the decoder
/// checks them.
namespace pushdown::detail {

enum class wire_kind : std::uint8_t {
    unreadable,
    nothing,
    boolean,
    unsigned_integer,
    signed_integer,
    floating,
    date,
    datetime,
    time,
    // A string can stand for each of these, and for an integer of more than 64 bits.
    decimal,
    uuid,
    ipv4,
    ipv6,
    enumeration,
    fixed_string,
    string,
    json_text,
    // These have parts.
    nullable,
    array,
    map,
    tuple,
};

/// A type without its parts.
struct wire_form {
    wire_kind kind = wire_kind::unreadable;
    int bytes = 0;
    int scale = 0;      ///< Digits after the point.
    int precision = 0;  ///< Of a Decimal.
};

struct wire_term : wire_form {
    text arguments{};
    bool is_nested = false;  ///< An array whose arguments are those of a Tuple.
    bool is_low_cardinality = false;
};

/// The first `wanted` that stands outside brackets and quotes, or the text's size.
constexpr int find_outside(const text& whole, char wanted, int from = 0) {
    int depth = 0;
    char quote = 0;
    for (int i = from; i < whole.size; ++i) {
        const char c = whole.data[i];
        if (quote != 0) {
            if (c == '\\') ++i;
            if (c == quote) quote = 0;
        } else if (c == wanted && depth == 0) {
            return i;
        } else if (c == '\'' || c == '`') {
            quote = c;
        } else {
            depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
        }
    }
    return whole.size;
}

constexpr list<text> arguments_of(const wire_term& term) {
    const text& whole = term.arguments;
    list<text> parts;
    for (int start = 0; start < whole.size;) {
        const int end = find_outside(whole, ',', start);
        while (start < end && whole[start] <= ' ' && whole[start] > 0) ++start;
        parts.push({whole.data + start, end - start});
        start = end + 1;
    }
    return parts;
}

/// `none` for anything but a number of up to eight digits.
constexpr int small_number(const text& digits) {
    int value = 0;
    for (const char c : digits) {
        if (!is_digit(c) || digits.size > 8) return none;
        value = value * 10 + (c - '0');
    }
    return digits.empty() ? none : value;
}

struct wire_name {
    text name;
    wire_kind kind;
    int bytes = 0;
    text arguments{};
};

inline constexpr wire_name wire_names[] = {
    // clang-format off
    {"String", wire_kind::string}, {"Bool", wire_kind::boolean, 1}, {"Nothing", wire_kind::nothing, 1},
    {"UInt8", wire_kind::unsigned_integer, 1}, {"UInt16", wire_kind::unsigned_integer, 2},
    {"UInt32", wire_kind::unsigned_integer, 4}, {"UInt64", wire_kind::unsigned_integer, 8},
    {"Int8", wire_kind::signed_integer, 1}, {"Int16", wire_kind::signed_integer, 2},
    {"Int32", wire_kind::signed_integer, 4}, {"Int64", wire_kind::signed_integer, 8},
    {"Float32", wire_kind::floating, 4}, {"Float64", wire_kind::floating, 8},
    {"Date", wire_kind::date, 2}, {"Date32", wire_kind::date, 4}, {"DateTime", wire_kind::datetime, 4},
    {"Enum8", wire_kind::enumeration, 1}, {"Enum16", wire_kind::enumeration, 2},
    {"UInt128", wire_kind::unsigned_integer, 16}, {"UInt256", wire_kind::unsigned_integer, 32},
    {"Int128", wire_kind::signed_integer, 16}, {"Int256", wire_kind::signed_integer, 32},
    {"UUID", wire_kind::uuid, 16}, {"IPv4", wire_kind::ipv4, 4}, {"IPv6", wire_kind::ipv6, 16},
    {"Time", wire_kind::time, 4}, {"JSON", wire_kind::json_text},
    {"Point", wire_kind::tuple, 0, "Float64, Float64"}, {"MultiPoint", wire_kind::array, 0, "Point"},
    {"Ring", wire_kind::array, 0, "Point"}, {"LineString", wire_kind::array, 0, "Point"},
    {"Polygon", wire_kind::array, 0, "Ring"}, {"MultiLineString", wire_kind::array, 0, "LineString"},
    {"MultiPolygon", wire_kind::array, 0, "Polygon"},
    // clang-format on
};

constexpr wire_form decimal_form(int precision, int scale) {
    if (precision < 1 || precision > 76 || scale < 0 || scale > precision) return {};
    return {wire_kind::decimal, precision <= 9 ? 4 : precision <= 18 ? 8 : precision <= 38 ? 16 : 32, scale, precision};
}

constexpr wire_form form_with_arguments(const text& name, const list<text>& given) {
    constexpr int longest_fixed_string = 0xFFFFFF;
    const int number = small_number(given[0]);
    const bool is_scale = number >= 0 && number <= 9;
    if (name == "Nullable" && given.size() == 1) return {wire_kind::nullable};
    if ((name == "Array" && given.size() == 1) || name == "Nested") return {wire_kind::array};
    if (name == "Map" && given.size() == 2) return {wire_kind::map};
    if (name == "Tuple") return {wire_kind::tuple};
    if (name == "FixedString" && number > 0 && number <= longest_fixed_string) return {wire_kind::fixed_string, number};
    if (name == "DateTime64" && is_scale) return {wire_kind::datetime, 8, number};
    if (name == "Time64" && is_scale) return {wire_kind::time, 8, number};
    return name == "Decimal" && given.size() == 2 ? decimal_form(number, small_number(given[1])) : wire_form{};
}

/// `spelling` is as the engine prints it.
constexpr wire_term wire_term_of(const text& spelling) {
    const int open = spelling.find('(');
    if (open < spelling.size && spelling[spelling.size - 1] != ')') return {};
    const text name = spelling.first(open);
    const text inside = open < spelling.size ? text{spelling.data + open + 1, spelling.size - open - 2} : text{};
    for (const wire_name& known : wire_names)
        if (known.name.hash == name.hash && known.name == name)
            return {{known.kind, known.bytes}, known.arguments.empty() ? inside : known.arguments};
    if (name.starts_with("Interval")) return {{wire_kind::signed_integer, 8}};
    if (name == "Time64" && inside.empty()) return {{wire_kind::time, 8, 3}};

    const list<text> given = arguments_of({{}, inside});
    if (given.empty()) return {};
    if (name == "SimpleAggregateFunction") return wire_term_of(given.back());
    if (name != "LowCardinality") return {form_with_arguments(name, given), inside, name == "Nested"};
    wire_term held = wire_term_of(given.back());
    held.is_low_cardinality = true;
    return held;
}

/// The types within a Nullable, an Array, a Map or a Tuple, without the names of a Tuple's elements.
constexpr list<wire_term> parts_of(const wire_term& term) {
    list<wire_term> parts;
    if (term.is_nested) parts.push({{wire_kind::tuple}, term.arguments});
    if (term.is_nested || term.kind < wire_kind::nullable) return parts;
    for (const text& argument : arguments_of(term)) {
        const int space = find_outside(argument, ' ');
        parts.push(wire_term_of(space < argument.size ? argument.from(space + 1) : argument));
    }
    return parts;
}

/// Whether the type or any part of it, at any depth, is of this kind.
constexpr bool has_kind(const auto& type, wire_kind wanted) {
    bool found = type.kind == wanted;
    for (const auto& part : parts_of(type)) found = found || has_kind(part, wanted);
    return found;
}

}  // namespace pushdown::detail
