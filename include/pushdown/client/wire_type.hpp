#pragma once

#include <cstdint>

#include "pushdown/support/list.hpp"
#include "pushdown/support/string_buffer.hpp"

/// What a type's name says of its values in RowBinary. The compiler picks C++ types by it, and the decoder checks them.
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
    nullable,
    array,
    map,
    tuple,
    // Standard C++ has no type for those after the strings, so they are read as the text that the engine would print.
    string,
    fixed_string,
    enumeration,
    big_unsigned,
    big_signed,  ///< Decimal too.
    uuid,
    ipv4,
    ipv6,
};

struct wire_term {
    wire_kind kind = wire_kind::unreadable;
    int bytes = 0;
    int scale = 0;  ///< Digits after the point.
    text arguments{};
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

/// The types within a Nullable, an Array, a Map or a Tuple, without the names of a Tuple's elements.
constexpr list<text> parts_of(const wire_term& term) {
    list<text> parts;
    if (term.kind < wire_kind::nullable || term.kind > wire_kind::tuple) return parts;
    for (const text& argument : arguments_of(term)) {
        const int space = find_outside(argument, ' ');
        parts.push(space < argument.size ? argument.from(space + 1) : argument);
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
};

inline constexpr wire_name wire_names[] = {
    // clang-format off
    {"String", wire_kind::string}, {"Bool", wire_kind::boolean, 1}, {"Nothing", wire_kind::nothing},
    {"UInt8", wire_kind::unsigned_integer, 1}, {"UInt16", wire_kind::unsigned_integer, 2},
    {"UInt32", wire_kind::unsigned_integer, 4}, {"UInt64", wire_kind::unsigned_integer, 8},
    {"Int8", wire_kind::signed_integer, 1}, {"Int16", wire_kind::signed_integer, 2},
    {"Int32", wire_kind::signed_integer, 4}, {"Int64", wire_kind::signed_integer, 8},
    {"Float32", wire_kind::floating, 4}, {"Float64", wire_kind::floating, 8},
    {"Date", wire_kind::date, 2}, {"Date32", wire_kind::date, 4}, {"DateTime", wire_kind::datetime, 4},
    {"Enum8", wire_kind::enumeration, 1}, {"Enum16", wire_kind::enumeration, 2},
    {"UInt128", wire_kind::big_unsigned, 16}, {"UInt256", wire_kind::big_unsigned, 32},
    {"Int128", wire_kind::big_signed, 16}, {"Int256", wire_kind::big_signed, 32},
    {"UUID", wire_kind::uuid, 16}, {"IPv4", wire_kind::ipv4, 4}, {"IPv6", wire_kind::ipv6, 16},
    // clang-format on
};

constexpr wire_term decimal_term(int precision, int scale) {
    if (precision < 1 || precision > 76 || scale < 0 || scale > precision) return {};
    return {wire_kind::big_signed, precision <= 9 ? 4 : precision <= 18 ? 8 : precision <= 38 ? 16 : 32, scale};
}

/// `spelling` is as the engine prints it.
constexpr wire_term wire_term_of(const text& spelling) {
    const int open = spelling.find('(');
    if (open < spelling.size && spelling[spelling.size - 1] != ')') return {};
    const text name = spelling.first(open);
    const text inside = open < spelling.size ? text{spelling.data + open + 1, spelling.size - open - 2} : text{};
    for (const wire_name& known : wire_names)
        if (known.name == name) return {known.kind, known.bytes, 0, inside};
    if (name.starts_with("Interval")) return {wire_kind::signed_integer, 8};

    const list<text> given = arguments_of({.arguments = inside});
    if (given.empty()) return {};
    const int number = small_number(given[0]);
    if (name == "LowCardinality" || name == "SimpleAggregateFunction") return wire_term_of(given.back());
    if (name == "Nullable" && given.size() == 1) return {wire_kind::nullable, 0, 0, inside};
    if (name == "Array" && given.size() == 1) return {wire_kind::array, 0, 0, inside};
    if (name == "Map" && given.size() == 2) return {wire_kind::map, 0, 0, inside};
    if (name == "Tuple") return {wire_kind::tuple, 0, 0, inside};
    if (name == "FixedString" && number > 0) return {wire_kind::fixed_string, number};
    if (name == "DateTime64" && number >= 0 && number <= 9) return {wire_kind::datetime, 8, number};
    return name == "Decimal" && given.size() == 2 ? decimal_term(number, small_number(given[1])) : wire_term{};
}

/// Spells the C++ type that a column of this type is read as. Types match where their spellings do.
constexpr void write_cpp_type(string_buffer& out, const text& spelling) {
    constexpr text containers[] = {"optional<", "vector<", "map<", "tuple<"};
    const wire_term term = wire_term_of(spelling);
    switch (term.kind) {
    case wire_kind::unreadable: out << '?'; return;
    case wire_kind::nothing: out << "monostate"; return;
    case wire_kind::boolean: out << "bool"; return;
    case wire_kind::unsigned_integer: out << "uint" << 8 * term.bytes << "_t"; return;
    case wire_kind::signed_integer: out << "int" << 8 * term.bytes << "_t"; return;
    case wire_kind::floating: out << (term.bytes == 4 ? text{"float"} : text{"double"}); return;
    case wire_kind::date: out << "sys_days"; return;
    case wire_kind::datetime:
        term.scale == 0 ? out << "sys_seconds" : out << "sys_time<1e-" << term.scale << " s>";
        return;
    default: break;
    }
    if (term.kind >= wire_kind::string) {
        out << "string";
        return;
    }
    text separator = containers[static_cast<int>(term.kind) - static_cast<int>(wire_kind::nullable)];
    for (const text& part : parts_of(term)) write_cpp_type(out << std::exchange(separator, text{", "}), part);
    out << '>';
}

}  // namespace pushdown::detail
