#pragma once

#include "pushdown/parse/token_stream.hpp"
#include "pushdown/plan/type.hpp"
#include "pushdown/print/quoting.hpp"

namespace pushdown::detail {

struct type_name {
    text written;
    type meaning;
};

/// The types without arguments: the engine's own names first, then the SQL names that it also reads.
inline constexpr type_name simple_types[] = {
    {"String", types::string},   {"UInt32", types::uint32},   {"UInt64", types::uint64},   {"UInt8", types::uint8},
    {"UInt16", types::uint16},   {"Int64", types::int64},     {"Int32", types::int32},     {"Int16", types::int16},
    {"Int8", types::int8},       {"Date", types::date},       {"Float64", types::float64}, {"Float32", types::float32},
    {"Bool", types::boolean},    {"Date32", types::date32},   {"UUID", types::uuid},       {"UInt128", types::uint128},
    {"UInt256", types::uint256}, {"Int128", types::int128},   {"Int256", types::int256},   {"IPv4", types::ipv4},
    {"IPv6", types::ipv6},       {"BOOLEAN", types::boolean}, {"TINYINT", types::int8},    {"SMALLINT", types::int16},
    {"INT", types::int32},       {"INTEGER", types::int32},   {"BIGINT", types::int64},    {"FLOAT", types::float32},
    {"REAL", types::float32},    {"DOUBLE", types::float64},  {"TEXT", types::string},     {"VARCHAR", types::string},
    {"CHAR", types::string},     {"BLOB", types::string}};

/// Reads a data type and spells it as the engine would.
class type_parser {
public:
    constexpr explicit type_parser(token_stream& tokens) : tokens_{tokens} {}

    constexpr type parse() {
        const token_stream::level nested{tokens_};
        const int start = tokens_.position();
        const text name = tokens_.name("a type");
        for (const type_name& simple : simple_types) {
            if (simple.written.hash != name.hash || !equal_ignoring_case(simple.written, name)) continue;
            if (string_buffer ignored; tokens_.at("(")) spell_arguments(ignored, false);  // VARCHAR(255)
            tokens_.accept("PRECISION");
            return simple.meaning;
        }
        if (name == "Nullable" || name == "LowCardinality" || name == "Array") return wrapped(name);
        return with_arguments(name, start);
    }

private:
    constexpr type wrapped(const text& wrapper) {
        tokens_.expect("(");
        type inner = parse();
        tokens_.expect(")");
        if (wrapper == "Array") return inner.array();
        (wrapper == "Nullable" ? inner.nullable : inner.low_cardinality) = true;
        return inner;
    }

    constexpr type with_arguments(const text& name, int start) {
        type result = family_of(name);
        string_buffer spelling;
        if (result.family == type_family::decimal) {
            spell_decimal(spelling, name);
        } else {
            const bool is_time = result.family == type_family::datetime;
            spelling << (!is_time ? name : result.bytes == 8 ? text{"DateTime64"} : text{"DateTime"});
            if (tokens_.at("(")) {
                const type last = spell_arguments(
                    spelling, result.family == type_family::tuple || name == "Nested" || name == "JSON");
                // Such a column behaves as its value does.
                if (name == "SimpleAggregateFunction" && !last.nullable && !last.is_array()) result = last.bare();
            } else if (is_time && result.bytes == 8) {
                spelling << "(3)";
            }
        }
        const text written = tokens_.source_since(start);
        result.base = written == spelling.str() ? written : tokens_.store.keep(spelling);
        return result;
    }

    static constexpr type family_of(const text& name) {
        if (equal_ignoring_case(name, "DateTime64")) return {{}, type_family::datetime, 8};
        if (equal_ignoring_case(name, "DateTime") || equal_ignoring_case(name, "TIMESTAMP")) return types::datetime;
        if (name.size >= 7 && (equal_ignoring_case(name.first(7), "Decimal") || equal_ignoring_case(name, "NUMERIC")))
            return {{}, type_family::decimal};
        if (name.starts_with("Enum")) return {{}, type_family::enumeration};
        if (name.starts_with("Interval")) return {{}, type_family::interval};
        if (name == "FixedString") return {{}, type_family::fixed_string};
        if (name == "Map") return {{}, type_family::map};
        if (name == "Tuple") return {{}, type_family::tuple};
        if (name == "Nothing") return {{}, type_family::nothing};
        return {{}, type_family::other};
    }

    constexpr void spell_decimal(string_buffer& out, const text& name) {
        const text bits = name.from(7);
        text precision = bits == "32"    ? text{"9"}
                         : bits == "64"  ? text{"18"}
                         : bits == "128" ? text{"38"}
                         : bits == "256" ? text{"76"}
                                         : text{"10"};
        text scale = "0";
        if (tokens_.accept("(")) {
            (bits.empty() ? precision : scale) = tokens_.take().value;
            if (tokens_.accept(",")) scale = tokens_.take().value;
            tokens_.expect(")");
        }
        out << "Decimal(" << precision << ", " << scale << ')';
    }

    /// Returns the last argument that is a type.
    constexpr type spell_arguments(string_buffer& out, bool fields_have_names) {
        type last;
        tokens_.expect("(");
        out << '(';
        while (!tokens_.at(")") && !tokens_.at_end()) {
            if (fields_have_names && at_field_name()) spell_field_name(out);
            if (is_name(tokens_.current()) && !is(tokens_.peek(), "="))
                out << (last = parse());
            else
                spell_constant(out);
            if (!tokens_.accept(",")) break;
            if (!tokens_.at(")")) out << ", ";
        }
        tokens_.expect(")");
        out << ')';
        return last;
    }

    constexpr bool at_field_name() const {
        const token after = tokens_.peek();
        return is_name(tokens_.current()) && (is_name(after) || is(after, ".") || after.kind == token_kind::string);
    }

    constexpr void spell_field_name(string_buffer& out) {
        if (tokens_.accept("SKIP", "REGEXP")) {
            out << "SKIP REGEXP ";
            return;
        }
        const bool skips_path = tokens_.accept("SKIP");
        if (skips_path) out << "SKIP ";
        while (is_name(tokens_.current()) && (!skips_path || is(tokens_.peek(), "."))) {
            out << field_name{tokens_.take().value};
            if (!tokens_.accept(".")) break;
            out << '.';
        }
        if (!skips_path) out << ' ';
    }

    /// `3`, `'UTC'`, `'low' = -1`, `max_types = 8`.
    constexpr void spell_constant(string_buffer& out) {
        while (!tokens_.at(",") && !tokens_.at(")") && !tokens_.at_end()) {
            const token part = tokens_.take();
            if (part.kind == token_kind::string)
                out << string_literal{part.value};
            else if (is(part, "="))
                out << " = ";
            else if (is_name(part))
                out << field_name{part.value};
            else if (part.kind == token_kind::number || is(part, "-") || is(part, "+"))
                out << part.value;
            else
                tokens_.fail(part.position, '`', part.value, "` cannot stand in a type");
        }
    }

    token_stream& tokens_;
};

}  // namespace pushdown::detail
