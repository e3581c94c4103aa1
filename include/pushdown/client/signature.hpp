#pragma once

#include <string_view>

#include "pushdown/support/list.hpp"
#include "pushdown/support/text.hpp"

/// C++20 has no reflection, but g++ and clang write the names of members and enumerators into a function's signature.
namespace pushdown::detail {

/// `... [with auto Address = (& x.row.sale::id)]` or `... [Address = &x.row.id]`.
template <auto Address>
constexpr const char* signature_with_member() {
    return __PRETTY_FUNCTION__;
}

/// `... = {(level)0, level::low}]` or `... = <(level)0, level::low>]`.
template <auto... Values>
constexpr const char* signature_with_values() {
    return __PRETTY_FUNCTION__;
}

/// The identifier that ends the text, but for closing brackets. It is empty where a number does.
constexpr text last_identifier(std::string_view written) {
    const char* const chars = written.data();
    const auto is_letter = [](char c) {
        return c == '_' || c == '$' || (c & 0x80) != 0 || (to_lower(c) >= 'a' && to_lower(c) <= 'z');
    };
    int end = static_cast<int>(written.size());
    while (end > 0 && (chars[end - 1] == ']' || chars[end - 1] == ')')) --end;
    int start = end;
    while (start > 0 && (is_letter(chars[start - 1]) || is_digit(chars[start - 1]))) --start;
    return start == end || is_digit(chars[start]) ? text{} : text{chars + start, end - start};
}

/// For each value in a `signature_with_values`, its enumerator or nothing.
inline list<text> names_in_signature(std::string_view signature) {
    list<text> names;
    if (signature.empty()) return names;
    std::size_t start = signature.find("= ") + 3;
    int depth = 0;
    for (std::size_t i = start; i < signature.size() && depth >= 0; ++i) {
        const char c = signature[i];
        depth +=
            static_cast<int>(c == '(' || c == '<' || c == '{') - static_cast<int>(c == ')' || c == '>' || c == '}');
        if (depth > 0 || (depth == 0 && c != ',')) continue;
        names.push(last_identifier(signature.substr(start, i - start)));
        start = i + 1;
    }
    return names;
}

}  // namespace pushdown::detail
