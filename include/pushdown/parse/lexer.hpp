#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "pushdown/support/failure.hpp"
#include "pushdown/support/limits.hpp"
#include "pushdown/support/string_buffer.hpp"
#include "pushdown/support/text.hpp"
#include "pushdown/support/text_store.hpp"

namespace pushdown::detail {

enum class token_kind : std::uint8_t { end, word, quoted_name, string, number, symbol };

struct token {
    token_kind kind = token_kind::end;
    text value;  ///< Of a string or a quoted name: without quotes and escapes.
    int position = 0;
    int end = 0;
};

/// Standard SQL has neither backslash escapes nor `#` comments.
enum class dialect : std::uint8_t { clickhouse, standard };

enum class char_class : std::uint8_t { other, space, letter, digit };

inline constexpr auto char_classes = [] {
    struct {
        char_class of[256]{};
        bool in_ascii_word[256]{};
    } classes;
    for (int c = 0; c < 256; ++c) {
        if (c == ' ' || (c >= '\t' && c <= '\r')) classes.of[c] = char_class::space;
        if (((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' || c >= 0x80)
            classes.of[c] = char_class::letter;
        if (c >= '0' && c <= '9') classes.of[c] = char_class::digit;
        classes.in_ascii_word[c] = classes.of[c] >= char_class::letter && c < 0x80;
    }
    return classes;
}();

/// The value of a hexadecimal digit, or `none`.
constexpr int hex_value(char c) {
    if (is_digit(c)) return c - '0';
    return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : none;
}

/// Cuts SQL into tokens. After a failure, its own or its reader's, there are no more.
class lexer {
public:
    /// Positions count from `first_position`, so that several files can share one numbering.
    constexpr lexer(std::string_view source, text_store& store, failure& problem,
                    dialect language = dialect::clickhouse, int first_position = 0)
        : begin_{source.data()},
          at_{begin_},
          end_{begin_ + source.size()},
          store_{&store},
          problem_{&problem},
          clickhouse_{language == dialect::clickhouse},
          first_position_{first_position} {
        if (source.size() > limits::source_bytes)
            problem.report(none, "the text is longer than ", limits::source_bytes >> 20, " MiB");
        if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF") ||
            (source.size() > 1 && source[1] == '\0'))
            problem.report(none, "the text is UTF-16; save it as UTF-8");
    }

    /// Commas and ASCII words are most of any schema, so they take the fewest steps: a word is hashed as it is scanned.
    constexpr token next() {
        const char* p = at_;
        const char* const end = end_;
        while (p != end && (*p == ' ' || *p == '\n')) ++p;
        at_ = p;
        if (p == end || problem_->failed) return next_in_general();
        const int start = first_position_ + static_cast<int>(p - begin_);
        if (*p == ',') {
            ++at_;
            previous_ = preceding::other;
            return {token_kind::symbol, ",", start, start + 1};
        }
        const bool* const in_word = char_classes.in_ascii_word;
        if (*p < 'A' || !in_word[static_cast<unsigned char>(*p)]) return next_in_general();
        unsigned hash = 0;
        while (p != end && in_word[static_cast<unsigned char>(*p)]) hash = (hash ^ (*p++ | 0x20U)) * 16777619U;
        if (p != end && (*p == '\'' || static_cast<unsigned char>(*p) >= 0x80)) return next_in_general();
        const int size = static_cast<int>(p - at_);
        token found{token_kind::word, {}, start, start + size};
        found.value.data = at_;
        found.value.size = size;
        found.value.hash = hash;
        at_ = p;
        previous_ = preceding::operand;
        return found;
    }

    constexpr text between(int first, int last) const { return {begin_ + (first - first_position_), last - first}; }
    constexpr std::string_view from(int place) const { return {begin_ + (place - first_position_), end_}; }

    constexpr void end_at(int place) { end_ = begin_ + (place - first_position_); }
    constexpr void move_to(int place) {
        at_ = begin_ + (place - first_position_);
        previous_ = preceding::other;
    }

private:
    /// What stands before decides whether `.5` and `1.2` are fractions or members.
    enum class preceding : std::uint8_t { other, operand, dot };

    static constexpr char_class class_of(char c) { return char_classes.of[static_cast<unsigned char>(c)]; }
    constexpr char ahead(int n) const { return end_ - at_ > n ? at_[n] : '\0'; }
    constexpr int position() const { return first_position_ + static_cast<int>(at_ - begin_); }
    constexpr text since(const char* start) const { return {start, static_cast<int>(at_ - start)}; }

    constexpr token next_in_general() {
        skip_space();
        const int start = position();
        token found = at_ == end_ || problem_->failed ? token{} : scan();
        found.position = start;
        found.end = position();
        const char last = found.kind == token_kind::symbol ? found.value.data[0] : '\0';
        if (last == '.')
            previous_ = preceding::dot;
        else
            previous_ = last == '\0' || last == ')' || last == ']' ? preceding::operand : preceding::other;
        return found;
    }

    constexpr token scan() {
        const char c = *at_;
        if (c == '\'') return quoted(token_kind::string);
        if (c == '`' || c == '"') return quoted(token_kind::quoted_name);
        if (is_digit(c) || (c == '.' && previous_ != preceding::operand && is_digit(ahead(1)))) return number();
        if (class_of(c) != char_class::letter) return symbol();
        if (c == '$' && heredoc_mark_size() > 0)
            return enclosed(token_kind::string, heredoc_mark_size(), {at_, heredoc_mark_size()});
        if (ahead(1) == '\'' && clickhouse_ && (to_lower(c) == 'x' || to_lower(c) == 'b')) return bytes();
        if (c != '\xE2') return word(at_);
        if (rest().starts_with("\xE2\x80\x98")) return enclosed(token_kind::string, 3, "\xE2\x80\x99");
        if (rest().starts_with("\xE2\x80\x9C")) return enclosed(token_kind::quoted_name, 3, "\xE2\x80\x9D");
        if (!rest().starts_with("\xE2\x88\x92")) return word(at_);
        at_ += 3;  // typographers' quotes and minus sign, which the engine reads too
        return {token_kind::symbol, "-"};
    }

    constexpr std::string_view rest() const { return {at_, end_}; }

    constexpr token word(const char* start) {
        while (at_ != end_ && class_of(*at_) >= char_class::letter && wide_space_size() == 0) ++at_;
        return {token_kind::word, since(start)};
    }

    /// The bytes of the space ahead, if it is one beyond ASCII: as pasted from a page, or a BOM where files were
    /// joined.
    constexpr int wide_space_size() const {
        const char c = *at_;
        if (c == '\xC2') return ahead(1) == '\xA0' || ahead(1) == '\x85' ? 2 : 0;
        if (c != '\xE2' && c != '\xE3' && c != '\xEF') return 0;
        const unsigned code = (c & 0xFU) << 12U | (ahead(1) & 0x3FU) << 6U | (ahead(2) & 0x3FU);
        const bool is_space = (code >= 0x2000 && code <= 0x200D) || code == 0x2028 || code == 0x2029 ||
                              code == 0x202F || code == 0x205F || code == 0x2060 || code == 0x3000 || code == 0xFEFF;
        return is_space && (ahead(1) & ahead(2) & 0x80) != 0 ? 3 : 0;
    }

    constexpr token number() {
        const char* const start = at_;
        if (*at_ == '0' && (to_lower(ahead(1)) == 'x' || to_lower(ahead(1)) == 'b') && hex_value(ahead(2)) != none) {
            for (at_ += 2; hex_value(ahead(0)) != none;) ++at_;
        } else {
            skip_digits();
            if (ahead(0) == '.' &&
                previous_ != preceding::dot) {  // in `t.1.2` the digits are two members, not a fraction
                ++at_;
                skip_digits();
            }
            const int sign = ahead(1) == '+' || ahead(1) == '-' ? 1 : 0;
            if (to_lower(ahead(0)) == 'e' && is_digit(ahead(1 + sign))) {
                at_ += 1 + sign;
                skip_digits();
            }
        }
        if (class_of(ahead(0)) >= char_class::letter && wide_space_size() == 0)
            return word(start);  // a name like `1m_rollup`
        return {token_kind::number, since(start)};
    }

    constexpr void skip_digits() {
        while (is_digit(ahead(0)) || (ahead(0) == '_' && is_digit(ahead(1)))) ++at_;
    }

    constexpr token symbol() {
        const char* const start = at_;
        const char c = *at_;
        const char second = ahead(1);
        if (static_cast<unsigned char>(c) < ' ') {
            problem_->report(position(), c == '\0' ? text{"a NUL byte: if the text is UTF-16, save it as UTF-8"}
                                                   : text{"a control character stands outside a string"});
            return {};
        }
        if (c == '\\' && second == 'n')
            problem_->report(position(), "an escaped line break: save the output of SHOW CREATE with FORMAT TSVRaw");
        const bool pair = (second == '=' && (c == '<' || c == '>' || c == '!' || c == '=')) ||
                          (second == '>' && (c == '<' || c == '-')) || (second == c && (c == '|' || c == ':'));
        at_ += c == '<' && second == '=' && ahead(2) == '>' ? 3 : 1 + static_cast<int>(pair);
        return {token_kind::symbol, since(start)};
    }

    constexpr token quoted(token_kind kind) {
        const int opened = position();
        const char quote = *at_++;
        const char* const start = at_;
        while (at_ != end_ && *at_ != quote && *at_ != '\\') ++at_;
        if (ahead(0) == quote && ahead(1) != quote) {
            const text plain = since(start);
            ++at_;
            return {kind, plain};
        }
        string_buffer unescaped;
        unescaped << since(start);
        while (at_ != end_) {
            const char c = *at_++;
            if (c == quote && ahead(0) != quote) return {kind, store_->keep(unescaped)};
            if (c == '\\' && clickhouse_ && at_ != end_)
                unescape(unescaped);
            else
                unescaped << (c == quote ? *at_++ : c);
        }
        problem_->report(opened, "this quote is never closed");
        return {};
    }

    constexpr void unescape(string_buffer& out) {
        constexpr text letters = "abefnrtv0\\'\"`/=";
        constexpr text meanings = "\a\b\x1b\f\n\r\t\v\0\\'\"`/=";
        const char c = *at_++;
        if (c == 'x' && hex_value(ahead(0)) != none && hex_value(ahead(1)) != none) {
            out << static_cast<char>(hex_value(at_[0]) * 16 + hex_value(at_[1]));
            at_ += 2;
        } else if (letters.contains(c)) {
            out << meanings[letters.find(c)];
        } else if (c != 'N') {
            if (static_cast<unsigned char>(c) >= ' ') out << '\\';  // the engine keeps it, for patterns such as '\d'
            out << c;
        }
    }

    /// Of the `$$` or `$tag$` ahead, or 0.
    constexpr int heredoc_mark_size() const {
        int size = 1;
        while (ahead(size) != '$' && class_of(ahead(size)) >= char_class::letter) ++size;
        return ahead(size) == '$' ? size + 1 : 0;
    }

    /// Text without escapes, up to the closing mark.
    constexpr token enclosed(token_kind kind, int opening_size, const text& closing) {
        const int opened = position();
        const char* const start = at_ += opening_size;
        while (at_ != end_ && (*at_ != closing[0] || !rest().starts_with(closing.view()))) ++at_;
        if (at_ == end_) {
            problem_->report(opened, "this `", text{start - opening_size, opening_size}, "` is never closed");
            return {};
        }
        const text content = since(start);
        at_ += closing.size;
        return {kind, content};
    }

    /// `x'4142'` or `b'01000001'`.
    constexpr token bytes() {
        const int opened = position();
        const int bits = to_lower(*at_++) == 'x' ? 4 : 1;
        const text digits = quoted(token_kind::string).value;
        string_buffer content;
        int byte = 0;
        for (int i = 0; i < digits.size; ++i) {
            const int digit = hex_value(digits[i]);
            if (digit == none || digit >> bits != 0)
                problem_->report(opened, "this string holds more than digits of its base");
            byte = byte << bits | (digit & 0xF);
            if ((digits.size - 1 - i) % (8 / bits) == 0) content << static_cast<char>(std::exchange(byte, 0));
        }
        return {token_kind::string, store_->keep(content)};
    }

    constexpr void skip_space() {
        while (at_ != end_) {
            const char c = *at_;
            if (c == ' ' || class_of(c) == char_class::space)
                ++at_;
            else if ((c == '-' && ahead(1) == '-') || (clickhouse_ && (c == '#' || (c == '/' && ahead(1) == '/'))))
                skip_line_comment();
            else if (c == '/' && ahead(1) == '*')
                skip_block_comment();
            else if (static_cast<unsigned char>(c) >= 0x80 && wide_space_size() > 0)
                at_ += wide_space_size();
            else
                return;
        }
    }

    constexpr void skip_line_comment() {
        while (at_ != end_ && *at_ != '\n' && *at_ != '\r') ++at_;
    }

    constexpr void skip_block_comment() {
        const int opened = position();
        int depth = 0;
        while (at_ != end_) {
            const int step =
                static_cast<int>(*at_ == '/' && ahead(1) == '*') - static_cast<int>(*at_ == '*' && ahead(1) == '/');
            at_ += step == 0 ? 1 : 2;
            depth += step;
            if (depth == 0) return;
        }
        problem_->report(opened, "this comment is never closed");
    }

    const char* begin_;
    const char* at_;
    const char* end_;
    text_store* store_;
    failure* problem_;
    bool clickhouse_;
    int first_position_;
    preceding previous_ = preceding::other;
};

}  // namespace pushdown::detail
