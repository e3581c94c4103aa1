#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "pushdown/support/text.hpp"

/// SQL's names and text in C++ source. Any bytes may come in.
namespace pushdown::detail {

/// Keywords, the namespaces that a generated header uses, and macros that standard headers or compilers define.
inline bool is_taken_in_cpp(const std::string& name) {
    constexpr std::string_view taken =
        " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
        " compl concept const consteval constexpr constinit const_cast continue contract_assert co_await co_return"
        " co_yield decltype default delete do double dynamic_cast else enum explicit export extern false float for"
        " friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private"
        " protected public register reinterpret_cast requires return short signed sizeof static static_assert"
        " static_cast struct switch template this thread_local throw true try typedef typeid typename typeof union"
        " unsigned using virtual void volatile wchar_t while xor xor_eq"
        " pushdown std all_relations schema_calibration schema_catalog schema_profile"
        " alloca assert errno i386 linux math_errhandling offsetof sched_priority setjmp stderr stdin stdout unix ";
    const bool may_be_macro = name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string::npos;
    return (may_be_macro && !name.ends_with('_')) || taken.find(' ' + name + ' ') != std::string_view::npos;
}

/// The length in bytes of the letter beyond ASCII that starts the text, or 0. These are the common alphabets, whose
/// letters every compiler takes in a name and none of which changes under normalisation.
inline std::size_t foreign_letter_size(std::string_view bytes) {
    constexpr std::pair<unsigned, unsigned> alphabets[] = {
        {0xC0, 0xD6},   {0xD8, 0xF6},     {0xF8, 0x24F},    {0x391, 0x3A1},   {0x3A3, 0x3CE},   {0x400, 0x481},
        {0x48A, 0x523}, {0x3041, 0x3096}, {0x30A1, 0x30FA}, {0x30FC, 0x30FC}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3}};
    const auto lead = static_cast<unsigned char>(bytes[0]);
    const std::size_t size = lead >= 0xC2 && lead < 0xE0 ? 2 : lead > 0xE0 && lead < 0xF0 ? 3 : 0;
    if (size == 0 || size > bytes.size()) return 0;
    unsigned code = lead & (size == 2 ? 0x1FU : 0x0FU);
    for (const char c : bytes.substr(1, size - 1)) {
        if ((static_cast<unsigned char>(c) & 0xC0U) != 0x80U) return 0;
        code = code << 6U | (static_cast<unsigned char>(c) & 0x3FU);
    }
    const auto holds = [code](const auto& alphabet) { return code >= alphabet.first && code <= alphabet.second; };
    return std::ranges::any_of(alphabets, holds) ? size : 0;
}

/// Copies the letters beyond ASCII, and what `spell` makes of each other byte.
inline std::string respelled(std::string_view bytes, const auto& spell) {
    std::string out;
    while (!bytes.empty()) {
        const std::size_t letter = foreign_letter_size(bytes);
        letter > 0 ? out.append(bytes.substr(0, letter)) : out.append(spell(static_cast<unsigned char>(bytes[0]), out));
        bytes.remove_prefix(std::max<std::size_t>(letter, 1));
    }
    return out;
}

inline std::string cpp_identifier(std::string_view name) {
    std::string made = respelled(name, [](unsigned char byte, const std::string& /*before*/) {
        const char c = static_cast<char>(byte);
        const bool plain = is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z');
        return byte >= 0x80 ? fmt::format("x{:02x}", byte) : std::string{plain ? c : '_'};
    });
    const bool reserved = made.size() > 1 && made[0] == '_' && (made[1] == '_' || to_lower(made[1]) != made[1]);
    if (reserved) made.insert(0, "t");
    if (made.empty() || is_digit(made[0])) made.insert(0, "_");
    return is_taken_in_cpp(made) ? made + '_' : made;
}

inline std::string cpp_string(std::string_view content) {
    return '"' +
           respelled(content,
                     [](unsigned char byte, const std::string& before) {
                         const char c = static_cast<char>(byte);
                         if (c == '\n') return std::string{"\\n"};
                         if (byte < ' ' || byte > '~') return fmt::format("\\{:03o}", byte);
                         const bool opens_trigraph = c == '?' && before.ends_with('?');
                         return c == '"' || c == '\\' || opens_trigraph ? std::string{'\\', c} : std::string{c};
                     }) +
           '"';
}

/// A literal for each line of the text, each on a line of its own.
inline std::string cpp_lines(std::string_view content) {
    std::string literals;
    while (!content.empty()) {
        const std::string_view line = content.substr(0, std::min(content.find('\n'), content.size() - 1) + 1);
        literals += "\n    " + cpp_string(line);
        content.remove_prefix(line.size());
    }
    return literals;
}

}  // namespace pushdown::detail
