#pragma once

#include "pushdown/support/answer.hpp"
#include "pushdown/support/text.hpp"

/// What the engine's indexes make of LIKE patterns and regular expressions.
namespace pushdown::detail {

struct like_shape {
    int prefix = 0;            ///< Characters before the first wildcard.
    bool exact = false;        ///< It has no wildcard.
    bool only_prefix = false;  ///< Nothing but `%` follows them.
};

constexpr like_shape shape_of_like(const text& pattern) {
    int at = 0;
    int prefix = 0;
    for (; at < pattern.size && pattern[at] != '%' && pattern[at] != '_'; ++prefix) at += pattern[at] == '\\' ? 2 : 1;
    if (at >= pattern.size) return {prefix, true, false};
    while (at < pattern.size && pattern[at] == '%') ++at;
    return {prefix, false, at == pattern.size};
}

constexpr bool is_regex_operator(char c) { return text{"\\^$.[]()|?*+{}"}.contains(c); }

/// Whether every match of `^abc...` begins with a fixed character.
constexpr bool has_fixed_start(const text& regex) {
    if (regex.size < 2 || regex[0] != '^' || is_regex_operator(regex[1]) || regex.contains('|')) return false;
    return regex.size == 2 || (regex[2] != '?' && regex[2] != '*' && regex[2] != '{');
}

/// Whether the engine finds a text that every match must hold. Among operators, it takes three characters or more.
constexpr answer has_required_text(const text& regex) {
    int run = 0;
    int longest = 0;
    for (int at = 0; at < regex.size; ++at) {
        const char c = regex[at];
        if (c == '(' || c == '|' || c == '\\' || c == '{') return answer::unknown;
        if (c == '[') at = regex.find(']', at);
        const bool optional = at + 1 < regex.size && (regex[at + 1] == '?' || regex[at + 1] == '*');
        run = is_regex_operator(c) || optional ? 0 : run + 1;
        longest = run > longest ? run : longest;
    }
    return answer_of(longest >= 3 || (longest > 0 && longest == regex.size));
}

/// LIKE, for a subject of one byte a character and a pattern without escapes.
constexpr bool is_like(const text& subject, const text& pattern) {
    int at = 0;
    int after_percent = 0;
    int resume = 0;
    for (int i = 0; i < subject.size;) {
        if (at < pattern.size && pattern[at] == '%') {
            after_percent = ++at;
            resume = i;
        } else if (at < pattern.size && (pattern[at] == '_' || pattern[at] == subject[i])) {
            ++at, ++i;
        } else if (after_percent > 0) {
            at = after_percent;
            i = ++resume;
        } else {
            return false;
        }
    }
    while (at < pattern.size && pattern[at] == '%') ++at;
    return at == pattern.size;
}

constexpr bool is_token_character(char c) {
    return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z') || (c & 0x80) != 0;
}

/// Whether a text holds a whole word. At an open end, as beside a wildcard, a word may go on.
constexpr bool has_whole_token(const text& pattern, bool has_wildcards, bool open_start, bool open_end) {
    bool bounded = !open_start;
    int length = 0;
    for (const char c : pattern) {
        if (is_token_character(c)) {
            ++length;
            continue;
        }
        const bool wildcard = has_wildcards && (c == '%' || c == '_');
        if (!wildcard && bounded && length > 0) return true;
        bounded = !wildcard;
        length = 0;
    }
    return bounded && length > 0 && !open_end;
}

/// The most characters that stand together between wildcards.
constexpr int longest_run(const text& pattern, bool has_wildcards) {
    int longest = 0;
    int run = 0;
    for (const char c : pattern) {
        if (has_wildcards && (c == '%' || c == '_'))
            run = 0;
        else if (c != '\\' && (c & 0xC0) != 0x80)
            ++run;
        longest = run > longest ? run : longest;
    }
    return longest;
}

}  // namespace pushdown::detail
