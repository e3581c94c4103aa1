#pragma once

#include "pushdown/plan/type.hpp"

/// The types inside a Tuple, a Map and the like. A type holds them as the engine spells them, and no more is stored.
namespace pushdown::detail {

/// The place after the quoted text that starts at `at`.
constexpr int after_quoted(const text& spelling, int at) {
    const char quote = spelling[at];
    for (++at; at < spelling.size && spelling[at] != quote; ++at) at += spelling[at] == '\\' ? 1 : 0;
    return at + 1;
}

/// `Map(String, Array(UInt8))` has `String` and `Array(UInt8)`.
constexpr list<text> arguments_in(const text& spelling) {
    list<text> arguments;
    int start = spelling.find('(') + 1;
    for (int at = start, depth = 0; at < spelling.size; ++at) {
        const char c = spelling.data[at];
        if (c == '\'' || c == '`') at = after_quoted(spelling, at) - 1;
        if (depth == 0 && (c == ',' || c == ')') && at > start) {
            arguments.push({spelling.data + start, at - start});
            start = at + 2;
        }
        depth += int{c == '(' || c == '['} - int{c == ')' || c == ']'};
    }
    return arguments;
}

constexpr text name_in(const text& spelling) { return spelling.first(spelling.find('(')); }

/// Takes only the engine's own spelling. `type_parser` reads what people write.
constexpr type type_spelled(const text& spelling) {
    for (const type& simple : types::without_arguments)
        if (simple.base == spelling) return simple;
    const text name = name_in(spelling);
    if (name == "Array" || name == "Nullable" || name == "LowCardinality") {
        type inner = type_spelled({spelling.data + name.size + 1, spelling.size - name.size - 2});
        if (name == "Array") return inner.array();
        (name == "Nullable" ? inner.nullable : inner.low_cardinality) = true;
        return inner;
    }
    type whole = family_named(name);
    if (name == "SimpleAggregateFunction")  // as in `type_parser`
        if (const type value = type_spelled(arguments_in(spelling).back()); !value.nullable && !value.is_array())
            whole = value.bare();
    whole.base = spelling;
    return whole;
}

/// A column of `SimpleAggregateFunction(max, T)` gives a function a T.
constexpr type value_type_of(const type& t) {
    if (t.base.size < 25 || t.is_array() || name_in(t.base) != "SimpleAggregateFunction") return t;
    return type_spelled(arguments_in(t.base).back()).or_null(t.nullable);
}

struct map_type {
    type key;
    type value;
};

/// Both are unknown for what is no map.
constexpr map_type as_map(const type& t) {
    if (!t.is(type_family::map)) return {};
    const list<text> both = arguments_in(value_type_of(t).base);
    return both.size() == 2 ? map_type{type_spelled(both[0]), type_spelled(both[1])} : map_type{};
}

struct tuple_field {
    text name;  ///< As it is spelled, in backticks if need be. Empty if the tuple has no names.
    type of;
};

constexpr list<tuple_field> fields_of(const type& t) {
    list<tuple_field> fields;
    if (!t.is(type_family::tuple)) return fields;
    for (const text& field : arguments_in(value_type_of(t).base)) {
        const int space = field[0] == '`' ? after_quoted(field, 0) : field.find(' ');
        const bool is_named = field[0] == '`' || space < field.find('(');
        fields.push({is_named ? field.first(space) : text{}, type_spelled(is_named ? field.from(space + 1) : field)});
    }
    return fields;
}

/// The type of `tuple.name`.
constexpr type field_named(const type& tuple, const text& name) {
    for (const tuple_field& field : fields_of(tuple))
        if (field.name == name) return tuple.nullable ? type{} : field.of;
    return {};
}

struct decimal_digits {
    int precision = 0;
    int scale = 0;

    /// As many as its 32, 64, 128 or 256 bits hold.
    constexpr int capacity() const { return precision <= 9 ? 9 : precision <= 18 ? 18 : precision <= 38 ? 38 : 76; }
};

/// The two numbers of `Decimal(9, 2)`.
constexpr decimal_digits digits_of(const type& decimal) {
    decimal_digits digits;
    int* number = &digits.precision;
    for (const char c : value_type_of(decimal).base) {
        if (c == ',') number = &digits.scale;
        if (is_digit(c) && *number < 1000) *number = *number * 10 + (c - '0');
    }
    return digits;
}

}  // namespace pushdown::detail
