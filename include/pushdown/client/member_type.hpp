#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "pushdown/client/wire_type.hpp"

/// The C++ type of a row's member as a value, so that one function checks it for the compiler and at run time.
namespace pushdown::detail {

/// The enumerators of a C++ enum, as the compiler lists 256 of its values.
struct enumerator_list {
    std::string_view signature{};
    int first = 0;
};

struct member_type : wire_form {
    range_of<member_type> parts{};
    bool is_read_only = false;  ///< It is const, or a view.
    enumerator_list enumerators{};
};

constexpr range_of<member_type> parts_of(const member_type& type) { return type.parts; }

constexpr bool is_read_only(const member_type& type) {
    bool found = type.is_read_only;
    for (const member_type& part : type.parts) found = found || is_read_only(part);
    return found;
}

enum class row_use : std::uint8_t {
    read,
    read_without_bool,  ///< From a client that calls a Bool a UInt8.
    insert,
};

constexpr bool is_integer(const wire_form& form) {
    return form.kind == wire_kind::unsigned_integer || form.kind == wire_kind::signed_integer;
}

constexpr bool can_be_text(const wire_form& form) {
    return (form.kind >= wire_kind::decimal && form.kind <= wire_kind::json_text) ||
           (is_integer(form) && form.bytes > 8);
}

/// Whether the member and the column hold the same values. Only a range is left to check for each value.
constexpr bool fits(const member_type& member, const wire_term& column, row_use use) {
    if (use == row_use::insert && column.kind == wire_kind::nullable && member.kind != wire_kind::nullable)
        return fits(member, parts_of(column)[0], use);
    if (member.kind == wire_kind::string) return can_be_text(column);
    if (member.kind == wire_kind::boolean && column.kind == wire_kind::unsigned_integer)
        return use == row_use::read_without_bool && column.bytes == 1;
    if (member.kind != column.kind || member.scale != column.scale || member.precision != column.precision)
        return false;
    if (member.kind < wire_kind::nullable) return member.bytes == 0 || member.bytes == column.bytes;
    const list<wire_term> parts = parts_of(column);
    bool all = parts.size() == member.parts.size;
    for (int i = 0; all && i < parts.size(); ++i) all = fits(member.parts[i], parts[i], use);
    return all;
}

constexpr string_buffer& write_cpp_name(string_buffer& out, const wire_form& form) {
    const text suffix = form.bytes <= 8 ? text{"_t"} : text{};
    switch (form.kind) {
    case wire_kind::unreadable: return out << '?';
    case wire_kind::nothing: return out << "monostate";
    case wire_kind::boolean: return out << "bool";
    case wire_kind::unsigned_integer: return out << "uint" << 8 * form.bytes << suffix;
    case wire_kind::signed_integer: return out << "int" << 8 * form.bytes << suffix;
    case wire_kind::floating: return out << (form.bytes == 4 ? text{"float"} : text{"double"});
    case wire_kind::date: return out << "sys_days";
    case wire_kind::datetime:
        return form.scale == 0 ? out << "sys_seconds" : out << "sys_time<1e-" << form.scale << " s>";
    case wire_kind::time: return form.scale == 0 ? out << "seconds" : out << "duration<1e-" << form.scale << " s>";
    case wire_kind::decimal: return out << "decimal<" << form.precision << ", " << form.scale << '>';
    case wire_kind::uuid: return out << "uuid";
    case wire_kind::ipv4: return out << "ipv4";
    case wire_kind::ipv6: return out << "ipv6";
    case wire_kind::enumeration: return out << "an enum";
    case wire_kind::nullable: return out << "optional";
    case wire_kind::array: return out << "vector";
    case wire_kind::map: return out << "map";
    case wire_kind::tuple: return out << "tuple";
    default: return out << "string";
    }
}

/// Spells a member's type, or the one that a column is read as.
constexpr string_buffer cpp_name_of(const auto& type) {
    string_buffer out;
    write_cpp_name(out, type);
    text separator = "<";
    for (const auto& part : parts_of(type)) out << std::exchange(separator, text{", "}) << cpp_name_of(part);
    if (type.kind >= wire_kind::nullable) out << '>';
    return out;
}

}  // namespace pushdown::detail
