#pragma once

#include "pushdown/dsl/sentence.hpp"
#include "pushdown/parse/type_parser.hpp"
#include "pushdown/plan/type_names.hpp"
#include "pushdown/support/fixed_string.hpp"

namespace pushdown {

namespace detail {

/// What `Write` writes, in static storage.
template <void (*Write)(string_buffer&)>
inline constexpr auto static_text = [] {
    constexpr auto size = [] {
        string_buffer out;
        Write(out);
        return out.view().size();
    }();
    string_buffer out;
    Write(out);
    return sentence_from<size + 1>(out.view(), false);
}();

constexpr type parse_type(std::string_view spelling, text_store& store, failure& problem) {
    token_stream tokens{spelling, store, problem};
    const type parsed = type_parser{tokens}.parse();
    if (!tokens.at_end()) tokens.expected("the end of the type");
    return parsed;
}

template <fixed_string Spelling>
constexpr void write_type(string_buffer& out) {
    text_store store;
    failure problem;
    const type parsed = parse_type(Spelling.view(), store, problem);
    problem.failed ? out << '!' << problem.message : out << parsed;
}

template <fixed_string Name, int First, int Second, fixed_string Zone>
constexpr void write_sized_type(string_buffer& out) {
    out << Name.view();
    if constexpr (First != none) out << '(' << First;
    if constexpr (Second != none) out << ", " << Second;
    if constexpr (!Zone.view().empty())
        out << (First == none ? text{"("} : text{", "}) << string_literal{text_of<Zone>};
    if constexpr (First != none || !Zone.view().empty()) out << ')';
}

template <void (*Write)(string_buffer&), auto Spelling = static_text<Write>>
struct spelled_type {
    static_assert(upheld < Spelling, Spelling.text[0] != '!' > ::value);
    static constexpr type value = [] {
        text_store unused;
        failure problem;
        return parse_type(static_text<Write>.text, unused, problem);
    }();
};

}  // namespace detail

/// `DateTime('Europe/Berlin')`.
template <fixed_string Zone>
struct DateTimeIn : detail::spelled_type<detail::write_sized_type<"DateTime", detail::none, detail::none, Zone>> {};

template <int Precision, fixed_string Zone = "">
struct DateTime64 : detail::spelled_type<detail::write_sized_type<"DateTime64", Precision, detail::none, Zone>> {};

template <int Precision, int Scale>
struct Decimal : detail::spelled_type<detail::write_sized_type<"Decimal", Precision, Scale, "">> {};

template <int Length>
struct FixedString : detail::spelled_type<detail::write_sized_type<"FixedString", Length, detail::none, "">> {};

/// Any other type, as SQL spells it: `Type<"Enum8('low' = 1, 'high' = 2)">`, `Type<"Map(String, UInt8)">`.
template <fixed_string Spelling>
struct Type : detail::spelled_type<detail::write_type<Spelling>> {};

}  // namespace pushdown
