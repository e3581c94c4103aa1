#pragma once

#include <string_view>

#include "pushdown/parse/lexer.hpp"

namespace pushdown::detail {

/// Whether the token is this keyword (in any letter case) or symbol.
constexpr bool is(const token& found, const text& wanted) {
    return found.value.hash == wanted.hash && (found.kind == token_kind::word || found.kind == token_kind::symbol) &&
           equal_ignoring_case(found.value, wanted);
}

constexpr bool is_name(const token& found) {
    return found.kind == token_kind::word || found.kind == token_kind::quoted_name;
}

/// What every parser here reads from. After a failure it stands at the end, so loops over it finish by themselves.
class token_stream {
public:
    constexpr token_stream(std::string_view source, text_store& kept, failure& first_problem,
                           dialect language = dialect::clickhouse, int first_position = 0)
        : store{kept},
          problem{first_problem},
          lexer_{source, kept, first_problem, language, first_position},
          current_{lexer_.next()} {}

    constexpr const token& current() const { return current_; }
    constexpr int position() const { return current_.position; }
    constexpr int taken_end() const { return taken_end_; }
    constexpr bool at_end() const { return current_.kind == token_kind::end; }
    constexpr bool at(const text& word) const { return current_.value.hash == word.hash && is(current_, word); }
    constexpr bool at(const text& first, const text& second) const { return at(first) && is(peek(), second); }

    constexpr token peek(int distance = 1) const {
        lexer scout = lexer_;
        for (; distance > 1; --distance) scout.next();
        return scout.next();
    }

    /// Whether a token between the bracket ahead and its partner passes the test.
    constexpr bool brackets_hold(const auto& test) const {
        lexer scout = lexer_;
        for (int depth = 1; depth > 0;) {
            const token found = scout.next();
            if (found.kind == token_kind::end || test(found)) return found.kind != token_kind::end;
            depth += static_cast<int>(is(found, "(")) - static_cast<int>(is(found, ")"));
        }
        return false;
    }

    constexpr void skip() {
        taken_end_ = current_.end;
        current_ = lexer_.next();
    }
    constexpr token take() {
        const token taken = current_;
        skip();
        return taken;
    }

    constexpr bool accept(const text& word) {
        if (current_.value.hash != word.hash || !is(current_, word)) return false;
        skip();
        return true;
    }
    constexpr bool accept(const text& first, const text& second) {
        return at(first, second) && accept(first) && accept(second);
    }

    // These two stand before their uses, or clang would leave them undefined in constant evaluation.
    constexpr void fail(int where, const auto&... parts) {
        problem.report(where, parts...);
        current_ = {};
    }

    constexpr void expected(const auto&... what) {
        if (at_end()) return fail(taken_end_, "expected ", what..., ", but the text ends");
        constexpr int longest_shown = 40;
        const int end = current_.end - position() < longest_shown ? current_.end : position() + longest_shown;
        fail(position(), "expected ", what..., ", found `", lexer_.between(position(), end), '`');
    }

    constexpr void expect(const text& word) {
        if (!accept(word)) expected('`', word, '`');
    }

    /// Fails as `expected` does, and suggests the nearest of the words.
    constexpr void expected_among(const auto& words, const text& what) {
        if (problem.failed) return fail(none);
        suggestion hint{current_.value};
        for (const text& word : words) hint.offer(word);
        expected(what);
        problem.message << hint;
    }

    constexpr bool at_opening() const { return at("(") || at("[") || at("{"); }

    /// Skips a token, or all up to its partner if it opens a bracket.
    constexpr void skip_balanced() {
        int depth = 0;
        do {
            if (current_.kind == token_kind::symbol) {
                const char c = current_.value.data[0];
                if (c == '(' || c == '[' || c == '{') ++depth;
                if (c == ')' || c == ']' || c == '}') --depth;
            }
            skip();
        } while (depth > 0 && !at_end() && !at(";"));
        if (depth > 0) expect(")");
    }

    /// Goes on at another place: back to read a statement again, or beyond text that is no SQL.
    constexpr void resume_at(int place) {
        lexer_.move_to(place);
        taken_end_ = place;
        current_ = lexer_.next();
    }
    constexpr void end_at(int place) { lexer_.end_at(place); }
    constexpr std::string_view source_from(int place) const { return lexer_.from(place); }

    /// Takes a bare or quoted name. `what` says, for the message, what it names.
    constexpr text name(const text& what) {
        if (current_.kind != token_kind::word && (current_.kind != token_kind::quoted_name || current_.value.empty()))
            expected(what);
        const text taken = current_.value;
        skip();
        return taken;
    }

    /// The source from `start` to the end of the last token taken. After a failure, no place is good.
    constexpr text source_since(int start) const {
        return taken_end_ > start && !problem.failed ? lexer_.between(start, taken_end_) : text{};
    }

    /// Counts one level of nesting for as long as it lives, and fails beyond the limit.
    class [[nodiscard]] level {
    public:
        constexpr explicit level(token_stream& tokens) : depth_{tokens.depth_} {
            if (++depth_ > limits::nesting)
                tokens.fail(tokens.position(), "nested more than ", limits::nesting, " deep");
        }
        level(const level&) = delete;
        level& operator=(const level&) = delete;
        constexpr ~level() { --depth_; }

    private:
        int& depth_;
    };

    text_store& store;
    failure& problem;

private:
    lexer lexer_;
    token current_;
    int taken_end_ = current_.position;
    int depth_ = 0;
};

}  // namespace pushdown::detail
