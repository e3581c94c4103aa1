#pragma once

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "pushdown/client/byte_reader.hpp"
#include "pushdown/client/wire_type.hpp"
#include "pushdown/parse/token_stream.hpp"

namespace pushdown::detail {

/// A type from a result's header, taken apart once for all its rows.
struct wire_layout {
    wire_kind kind;
    int bytes;
    int scale;
    std::vector<wire_layout> parts;
    std::map<int, std::string> enumerators;

    explicit wire_layout(const text& spelling) : wire_layout{wire_term_of(spelling)} {}

private:
    explicit wire_layout(const wire_term& term) : kind{term.kind}, bytes{term.bytes}, scale{term.scale} {
        for (const text& part : parts_of(term)) parts.emplace_back(part);
        if (kind == wire_kind::enumeration) read_enumerators(term.arguments);
    }

    void read_enumerators(const text& arguments) {
        text_store store;
        failure problem;
        token_stream tokens{arguments.view(), store, problem};
        do {
            const text name = tokens.take().value;
            tokens.expect("=");
            const int sign = tokens.accept("-") ? -1 : 1;
            enumerators[sign * small_number(tokens.take().value)] = name.view();
        } while (tokens.accept(","));
        throw_if_failed(problem);
    }
};

struct wire_column {
    std::string name;
    std::string type{};
};

/// Brackets in an Enum's labels or in a quoted name do not count.
inline int nesting_of(std::string_view type) {
    int depth = 0;
    int deepest = 0;
    char quote = 0;
    for (std::size_t i = 0; i < type.size(); ++i) {
        const char c = type[i];
        if (quote != 0) {
            if (c == '\\') ++i;
            if (c == quote) quote = 0;
        } else if (c == '\'' || c == '`') {
            quote = c;
        } else {
            depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
            deepest = std::max(deepest, depth);
        }
    }
    return deepest;
}

/// The names and types that open RowBinaryWithNamesAndTypes.
inline std::vector<wire_column> read_header(byte_reader& in) {
    if (!in.starts_row()) in.fail("the data is empty, and RowBinaryWithNamesAndTypes starts with a header");
    std::vector<wire_column> columns;
    for (std::size_t count = in.length(); count > 0; --count) columns.push_back({std::string{in.string()}});
    for (wire_column& column : columns) {
        column.type = in.string();
        if (nesting_of(column.type) > limits::nesting)
            in.fail(fmt::format("a type is nested more than {} deep", limits::nesting));
    }
    return columns;
}

/// A little-endian integer of up to 256 bits, in decimal, with the point before its last `scale` digits.
/// As the engine does, it drops the zeros that end a fraction.
inline std::string decimal_text(std::string_view bytes, bool is_signed, int scale) {
    std::array<unsigned char, 32> magnitude{};
    const bool negative = is_signed && static_cast<unsigned char>(bytes.back()) >= 0x80;
    unsigned carry = negative ? 1 : 0;
    for (std::size_t i = 0; i < bytes.size(); ++i, carry >>= 8U) {
        carry += static_cast<unsigned char>(negative ? ~bytes[i] : bytes[i]);
        magnitude[i] = static_cast<unsigned char>(carry);
    }
    std::string digits;
    for (std::size_t used = bytes.size(); used > 0 || std::ssize(digits) <= scale;) {
        unsigned rest = 0;
        for (std::size_t i = used; i-- > 0; rest %= 10) {
            rest = rest * 256 + magnitude[i];
            magnitude[i] = static_cast<unsigned char>(rest / 10);
        }
        digits += static_cast<char>('0' + rest);
        while (used > 0 && magnitude[used - 1] == 0) --used;
    }
    const auto zeros = std::min<std::size_t>(digits.find_first_not_of('0'), scale);
    if (std::cmp_less(zeros, scale)) digits.insert(scale, 1, '.');
    digits.erase(0, zeros);
    if (negative) digits += '-';
    return {digits.rbegin(), digits.rend()};
}

inline std::string address_text(int family, const void* bytes) {
    char spelled[INET6_ADDRSTRLEN];
    return ::inet_ntop(family, bytes, spelled, sizeof spelled);
}

inline void read_text(byte_reader& in, const wire_layout& layout, std::string& out) {
    switch (layout.kind) {
    case wire_kind::string: out = in.string(); return;
    case wire_kind::fixed_string: out = in.take(layout.bytes); return;
    case wire_kind::ipv6: out = address_text(AF_INET6, in.take(layout.bytes).data()); return;
    case wire_kind::ipv4: {
        const std::uint32_t address = htonl(in.number<std::uint32_t>());
        out = address_text(AF_INET, &address);
        return;
    }
    case wire_kind::uuid: {
        const auto high = in.number<std::uint64_t>();
        out = fmt::format("{:016x}{:016x}", high, in.number<std::uint64_t>());
        for (const std::size_t place : {8, 13, 18, 23}) out.insert(place, 1, '-');
        return;
    }
    case wire_kind::enumeration: {
        const int value = layout.bytes == 1 ? in.number<std::int8_t>() : in.number<std::int16_t>();
        const auto found = layout.enumerators.find(value);
        if (found == layout.enumerators.end()) in.fail(fmt::format("{} is no value of its Enum", value));
        out = found->second;
        return;
    }
    default: out = decimal_text(in.take(layout.bytes), layout.kind == wire_kind::big_signed, layout.scale);
    }
}

}  // namespace pushdown::detail
