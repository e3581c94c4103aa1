#pragma once

#include <string_view>
#include <utility>

#include "pushdown/parse/numbers.hpp"
#include "pushdown/parse/token_stream.hpp"
#include "pushdown/plan/type.hpp"
#include "pushdown/print/quoting.hpp"

namespace pushdown::detail {

struct type_name {
    text spelling;
    type meaning;
};

/// The types without arguments: the engine's own names first, then the SQL names that it also reads.
inline constexpr type_name simple_types[] = {
    {"String", types::string},     {"UInt32", types::uint32},    {"UInt64", types::uint64},
    {"UInt8", types::uint8},       {"UInt16", types::uint16},    {"Int64", types::int64},
    {"Int32", types::int32},       {"Int16", types::int16},      {"Int8", types::int8},
    {"Date", types::date},         {"Float64", types::float64},  {"Float32", types::float32},
    {"Bool", types::boolean},      {"Date32", types::date32},    {"UUID", types::uuid},
    {"UInt128", types::uint128},   {"UInt256", types::uint256},  {"Int128", types::int128},
    {"Int256", types::int256},     {"IPv4", types::ipv4},        {"IPv6", types::ipv6},
    {"BOOLEAN", types::boolean},   {"TINYINT", types::int8},     {"SMALLINT", types::int16},
    {"INT", types::int32},         {"INTEGER", types::int32},    {"BIGINT", types::int64},
    {"FLOAT", types::float32},     {"REAL", types::float32},     {"DOUBLE", types::float64},
    {"TEXT", types::string},       {"VARCHAR", types::string},   {"CHAR", types::string},
    {"BLOB", types::string},       {"MEDIUMINT", types::int32},  {"INT1", types::int8},
    {"BYTE", types::int8},         {"SINGLE", types::float32},   {"YEAR", types::uint16},
    {"BIT", types::uint64},        {"INET4", types::ipv4},       {"INET6", types::ipv6},
    {"CHARACTER", types::string},  {"NCHAR", types::string},     {"NVARCHAR", types::string},
    {"VARCHAR2", types::string},   {"NATIONAL", types::string},  {"CLOB", types::string},
    {"BYTEA", types::string},      {"VARBINARY", types::string}, {"TINYTEXT", types::string},
    {"MEDIUMTEXT", types::string}, {"LONGTEXT", types::string},  {"TINYBLOB", types::string},
    {"MEDIUMBLOB", types::string}, {"LONGBLOB", types::string}};
inline constexpr keyword_index simple_type_index{simple_types};
inline constexpr int first_sql_type = simple_type_index.find("BOOLEAN");

/// Reads a data type and spells it as the engine would.
class type_parser {
public:
    constexpr explicit type_parser(token_stream& tokens) : tokens_{tokens} {}

    constexpr type parse() {
        const token_stream::level nested{tokens_};
        const int start = tokens_.position();
        const text name = tokens_.name("a type");
        if (const int found = simple_type_index.find(name); found != none)
            return found < first_sql_type && !tokens_.at("(") ? simple_types[found].meaning
                                                              : sql_type(simple_types[found].meaning);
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

    /// The rest of `VARCHAR(255)`, `DOUBLE PRECISION` or `BIGINT UNSIGNED`.
    constexpr type sql_type(const type& meaning) {
        constexpr text further_words[] = {"PRECISION", "CHAR", "CHARACTER", "VARYING", "LARGE", "OBJECT", "SIGNED"};
        while (tokens_.current().kind == token_kind::word && is_one_of(tokens_.current().value, further_words))
            tokens_.skip();
        if (string_buffer ignored; tokens_.at("(")) spell_arguments(ignored, false);
        tokens_.accept("SIGNED");
        return tokens_.accept("UNSIGNED") && meaning.is_integer() ? types::integer(false, meaning.bytes) : meaning;
    }

    constexpr type with_arguments(const text& name, int start) {
        type result = family_of(name);
        if (result.family == type_family::datetime && result.bytes == 4 && !tokens_.at("(")) return result;
        string_buffer spelling;
        if (result.family == type_family::decimal) {
            spell_decimal(spelling, name);
        } else if (result.family == type_family::datetime) {
            spell_time(spelling, result);
        } else if (result.family == type_family::enumeration) {
            spell_enum(spelling, name);
        } else if ((name == "JSON" || name == "Variant") && tokens_.at("(")) {
            spell_in_order(spelling, name);
        } else if (spelling << (result.family == type_family::fixed_string ? text{"FixedString"} : name);
                   tokens_.at("(")) {
            const type last = spell_arguments(spelling, result.family == type_family::tuple || name == "Nested");
            // Such a column behaves as its value does.
            if (name == "SimpleAggregateFunction" && !last.nullable && !last.is_array()) result = last.bare();
        }
        const text written = tokens_.source_since(start);
        result.base = written == spelling.str() ? written : tokens_.store.keep(spelling);
        return result;
    }

    static constexpr type family_of(const text& name) {
        constexpr text times[] = {"DateTime", "DateTime32", "TIMESTAMP"};
        constexpr text decimals[] = {"Decimal",    "Decimal32", "Decimal64", "Decimal128",
                                     "Decimal256", "NUMERIC",   "DEC",       "FIXED"};
        constexpr text enums[] = {"Enum", "Enum8", "Enum16"};
        if (is_one_of(name, times)) return types::datetime;
        if (equal_ignoring_case(name, "DateTime64")) return family_named("DateTime64");
        if (is_one_of(name, decimals)) return family_named("Decimal");
        if (is_one_of(name, enums)) return family_named("Enum8");
        return family_named(equal_ignoring_case(name, "BINARY") ? text{"FixedString"} : name);
    }

    /// With digits of a second, a DateTime is a DateTime64.
    constexpr void spell_time(string_buffer& out, type& result) {
        text digits = result.bytes == 8 ? text{"3"} : text{"0"};
        text zone;
        if (tokens_.accept("(")) {
            if (tokens_.current().kind == token_kind::number) digits = tokens_.take().value;
            tokens_.accept(",");
            if (tokens_.current().kind == token_kind::string) zone = tokens_.take().value;
            if (is_name(tokens_.current())) tokens_.skip();  // the engine ignores a zone in double quotes
            tokens_.expect(")");
        }
        if (digits != "0") result.bytes = 8;
        result.bytes == 8 ? out << "DateTime64(" << digits : out << "DateTime";
        if (!zone.empty()) out << (result.bytes == 8 ? text{", "} : text{"("}) << string_literal{zone};
        if (result.bytes == 8 || !zone.empty()) out << ')';
    }

    /// Labels without numbers count up, all are put in order, and a plain Enum is the smallest that holds them.
    constexpr void spell_enum(string_buffer& out, const text& name) {
        struct label {
            text name;
            int value = 0;
        };
        list<label> labels;
        int value = 0;
        tokens_.expect("(");
        do {
            if (tokens_.current().kind != token_kind::string) tokens_.expected("a label in quotes");
            const text written = tokens_.take().value;
            value = tokens_.accept("=") ? enum_value() : value + 1;
            int place = labels.size();
            while (place > 0 && labels[place - 1].value > value) --place;
            labels.insert(place, {written, value});
            if (labels.size() > UINT16_MAX + 1) tokens_.fail(tokens_.position(), "an Enum has at most 65536 labels");
        } while (tokens_.accept(",") && !tokens_.at(")"));
        tokens_.expect(")");
        const bool is_small =
            name.size == 4 ? labels[0].value >= INT8_MIN && labels.back().value <= INT8_MAX : name.size == 5;
        out << (is_small ? text{"Enum8("} : text{"Enum16("});
        for (int i = 0; i < labels.size(); ++i)
            out << (i > 0 ? text{", "} : text{}) << string_literal{labels[i].name} << " = " << labels[i].value;
        out << ')';
    }

    constexpr int enum_value() {
        const bool negative = !tokens_.accept("+") && tokens_.accept("-");
        const wide_int value =
            tokens_.current().kind == token_kind::number ? integer_value(tokens_.current().value).value_or(none) : none;
        if (value == none || value > INT16_MAX + 1) tokens_.expected("a number from -32768 to 32767");
        tokens_.skip();
        return tokens_.problem.failed ? 0 : static_cast<int>(negative ? -value : value);
    }

    constexpr void spell_decimal(string_buffer& out, const text& name) {
        const text bits = name.size > 7 ? name.from(7) : text{};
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
            spell_argument(out, fields_have_names, last);
            if (!tokens_.accept(",")) break;
            if (!tokens_.at(")")) out << ", ";
        }
        tokens_.expect(")");
        out << ')';
        return last;
    }

    constexpr void spell_argument(string_buffer& out, bool may_have_name, type& last) {
        if (may_have_name && at_field_name()) spell_field_name(out);
        if (is_name(tokens_.current()) && !is(tokens_.peek(), "="))
            out << (last = parse());
        else
            spell_constant(out);
    }

    /// The engine sorts the arguments of Variant and JSON, and leaves out JSON's defaults.
    constexpr void spell_in_order(string_buffer& out, const text& name) {
        constexpr int most = 10'000;
        list<text> sorted;
        tokens_.expect("(");
        while (!tokens_.at(")") && !tokens_.at_end()) {
            string_buffer one;
            type ignored;
            spell_argument(one, name == "JSON", ignored);
            int place = sorted.size();
            while (place > 0 && sort_key(one.view()) < sort_key(sorted[place - 1].view())) --place;
            if (one.str() != "max_dynamic_paths=1024" && one.str() != "max_dynamic_types=32")
                sorted.insert(place, tokens_.store.keep(one));
            if (sorted.size() > most) tokens_.fail(tokens_.position(), "a type has at most ", most, " arguments");
            if (!tokens_.accept(",")) break;
        }
        tokens_.expect(")");
        out << name;
        for (int i = 0; i < sorted.size(); ++i) out << (i == 0 ? text{"("} : text{", "}) << sorted[i];
        if (!sorted.empty()) out << ')';
    }

    static constexpr std::pair<int, std::string_view> sort_key(std::string_view argument) {
        if (argument.starts_with("max_dynamic_")) return {argument.starts_with("max_dynamic_types") ? 0 : 1, {}};
        if (argument.starts_with("SKIP REGEXP ")) return {4, {}};
        const bool skips = argument.starts_with("SKIP ");
        argument.remove_prefix(skips ? 5 : 0);
        if (argument.starts_with('`')) argument = argument.substr(1, text{argument}.find('`', 1) - 1);
        return {skips ? 3 : 2, argument};
    }

    constexpr bool at_field_name() const {
        const token after = tokens_.peek();
        return is_name(tokens_.current()) && (is_name(after) || is(after, ".") || after.kind == token_kind::string);
    }

    constexpr void spell_field_name(string_buffer& out) {
        if (tokens_.accept("SKIP", "REGEXP")) return void(out << "SKIP REGEXP ");
        const bool skips_path = tokens_.at("SKIP") && !is(tokens_.peek(2), "(") &&
                                simple_type_index.find(tokens_.peek().value) == none && tokens_.accept("SKIP");
        string_buffer path;
        path << tokens_.name("a field's name");
        while (tokens_.accept(".")) path << '.' << tokens_.name("a field's name");
        skips_path ? out << "SKIP " << field_name{path.str()} : out << field_name{path.str()} << ' ';
    }

    /// `.50` is `0.5`.
    static constexpr void spell_number(string_buffer& out, const text& digits) {
        int end = digits.size;
        while (digits.contains('.') && !digits.contains('e') && !digits.contains('E') && digits[end - 1] == '0') --end;
        out << (digits[0] == '.' ? text{"0"} : text{}) << digits.first(end);
    }

    /// `3`, `'strict_order'`, `[1, 2]`, `max_types=8`.
    constexpr void spell_constant(string_buffer& out) {
        for (int depth = 0; (depth > 0 || !tokens_.at(",")) && !tokens_.at(")") && !tokens_.at_end();) {
            const token part = tokens_.take();
            depth += static_cast<int>(is(part, "[")) - static_cast<int>(is(part, "]"));
            constexpr text symbols[] = {"=", "-", "+", "[", "]", ","};
            if (part.kind == token_kind::string)
                out << string_literal{part.value};
            else if (is_name(part))
                out << field_name{part.value};
            else if (part.kind == token_kind::number)
                spell_number(out, part.value);
            else if (is_one_of(part.value, symbols))
                out << part.value << (is(part, ",") ? text{" "} : text{});
            else
                tokens_.fail(part.position, '`', part.value, "` cannot stand in a type");
        }
    }

    token_stream& tokens_;
};

}  // namespace pushdown::detail
