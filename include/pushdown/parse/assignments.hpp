#pragma once

#include "pushdown/parse/token_stream.hpp"

namespace pushdown::detail {

/// `name = value` in SET or in a table's SETTINGS.
struct assignment {
    text name{};
    int position = none;
    text value = "1";  ///< Without quotes. A setting without a value is switched on.
    bool resets = false;

    constexpr bool is_on() const { return value != "0" && !equal_ignoring_case(value, "false"); }
};

/// The value may be a number with its sign, a map, an array, or a call such as `disk(...)`.
constexpr assignment read_assignment(token_stream& tokens) {
    assignment read{.position = tokens.position()};
    read.name = tokens.name("a setting's name");
    while (tokens.accept(".")) tokens.name("a setting's name"), read.name = tokens.source_since(read.position);
    if (!tokens.accept("=")) return read;
    const token first = tokens.current();
    read.resets = is(first, "DEFAULT");
    if (!tokens.accept("-")) tokens.accept("+");
    if (tokens.at_end() || (tokens.current().kind == token_kind::symbol && !tokens.at_opening()))
        tokens.expected("a value for `", read.name, '`');
    tokens.skip_balanced();
    if (is_name(first) && tokens.at("(")) tokens.skip_balanced();
    read.value = first.kind == token_kind::string ? first.value : tokens.source_since(first.position);
    return read;
}

constexpr void for_each_assignment(token_stream& tokens, const auto& visit) {
    do visit(read_assignment(tokens));
    while (tokens.accept(","));
}

/// Whether a SETTINGS clause starts here, and not a column of that name.
constexpr bool at_settings(const token_stream& ahead) {
    return ahead.at("SETTINGS") && is_name(ahead.peek()) && is(ahead.peek(2), "=");
}

}  // namespace pushdown::detail
