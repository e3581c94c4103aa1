#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "pushdown/parse/token_stream.hpp"

namespace pushdown::queues::detail {

using pushdown::detail::token;

/// One statement of any kind, known only by its tokens.
struct lexed_statement {
    std::vector<token> tokens;  ///< Without the closing semicolon, and without the data of an INSERT ... FORMAT.
    int begin = 0;
    int end = 0;
};

/// Cuts a text into statements. Their tokens live as long as it does, and positions count from the start of the text.
class statement_lexer {
public:
    explicit statement_lexer(std::string_view source) : source_{source} {}

    /// The next statement, which has no tokens once the text is over or has failed.
    lexed_statement next() {
        pushdown::detail::lexer lexer{source_.substr(resume_), store_, problem, pushdown::detail::dialect::clickhouse,
                                      resume_};
        lexed_statement found;
        for (;;) {
            const token current = lexer.next();
            resume_ = current.end;
            if (current.kind == pushdown::detail::token_kind::end || (is(current, ";") && !found.tokens.empty())) break;
            if (is(current, ";")) continue;
            found.tokens.push_back(current);
            found.begin = found.tokens.front().position;
            found.end = current.end;
            if (precedes_data(found.tokens)) {
                found.end = skip_data();
                break;
            }
        }
        return problem.failed ? lexed_statement{} : found;
    }

    pushdown::detail::failure problem;

private:
    /// Whether these are `INSERT INTO table ... FORMAT name`, after which comes text that is not SQL.
    static bool precedes_data(const std::vector<token>& tokens) {
        const std::size_t count = tokens.size();
        if (count < 5 || !is(tokens[0], "INSERT") || !is(tokens[count - 2], "FORMAT")) return false;
        const token& before = tokens[count - 3];
        const bool is_table_name = is(before, ".") || is(before, "TABLE");
        const bool is_column_name = is(before, "(") || is(before, ",");
        const auto is_query = [](const token& each) {
            return is(each, "SELECT") || is(each, "WITH") || is(each, "VALUES");
        };
        const auto is_input = [](const token& a, const token& b) { return is(a, "input") && is(b, "("); };
        return !is_table_name && !is_column_name && is_name(tokens.back()) &&
               (std::ranges::none_of(tokens, is_query) || std::ranges::adjacent_find(tokens, is_input) != tokens.end());
    }

    /// Data runs to a semicolon that ends a line, or to a blank line. Returns where it ends.
    int skip_data() {
        for (bool first = true;; first = false) {
            const std::size_t start = resume_;
            const std::size_t stop = std::min(source_.find('\n', start), source_.size());
            const std::string_view line = source_.substr(start, stop - start);
            const std::size_t last = line.find_last_not_of(" \t\r");
            resume_ = static_cast<int>(std::min(stop + 1, source_.size()));
            if (!first && (line.empty() || line == "\r")) return static_cast<int>(start);
            if (last != std::string_view::npos && line[last] == ';') return static_cast<int>(start + last);
            if (stop == source_.size()) return static_cast<int>(stop);
        }
    }

    std::string_view source_;
    pushdown::detail::text_store store_;
    int resume_ = 0;
};

}  // namespace pushdown::queues::detail
