#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "pushdown/parse/statement_kinds.hpp"

/// Where the statements of a script end. Schemas, contracts, queues and the embedded engine all go by this.
namespace pushdown::detail {

/// The length of the rows of `INSERT ... FORMAT`, which are no SQL. Tools end them at a `;` that ends its line, and
/// clickhouse-client at an empty line. Where a statement follows otherwise, it is not taken for a row either.
inline std::size_t size_of_rows(std::string_view rows) {
    constexpr std::size_t lookahead = 200;
    for (std::size_t at = rows.find_first_of(";\n\r"); at < rows.size(); at = rows.find_first_of(";\n\r", at + 1)) {
        const std::string_view after = rows.substr(at + 1, lookahead);
        if (after.starts_with(rows.substr(at, 2) == "\r\n" ? "\n#" : "#")) continue;  // a value, and no comment
        text_store store;
        failure ignored;
        const token_stream next{after, store, ignored};
        const std::string_view gap = after.substr(0, next.position());
        const bool breaks_line = gap.find(rows[at] == '\r' ? '\r' : '\n') < gap.size();
        const bool at_verb = is_any(next.current(), changing_verbs) || is_any(next.current(), inert_verbs);
        if (rows[at] == ';' ? at_verb || gap.find_first_of("\n\r") < gap.size() || gap.size() == after.size()
                            : at_schema_change(next) || (at_verb && breaks_line))
            return at;
    }
    return rows.size();
}

/// Follows the tokens of an INSERT, to tell its `FORMAT name` from a table or a column that is called `format`.
class insert_tracker {
public:
    explicit insert_tracker(const token_stream& start) : inserts_{start.at("INSERT")} {}

    /// Whether rows follow the two tokens ahead. It is to be shown each token in turn.
    bool at_rows(const token_stream& ahead) {
        if (!inserts_) return false;
        constexpr text before_name[] = {".", "(", ",", "INTO", "TABLE"};
        constexpr text sources[] = {"SELECT", "WITH", "VALUES"};
        const bool is_clause = ahead.at("FORMAT") && !at_name_ && (!has_source_ || reads_input_);
        at_name_ = is_any(ahead.current(), before_name);
        has_source_ = has_source_ || is_any(ahead.current(), sources);
        reads_input_ = reads_input_ || ahead.at("input", "(");
        return is_clause && is_name(ahead.peek()) && !is(ahead.peek(), "VALUES");
    }

private:
    bool inserts_;
    bool at_name_ = false;
    bool has_source_ = false;
    bool reads_input_ = false;
};

/// The rows of an INSERT may end without a `;`.
enum class skipped : bool { tokens, rows };

/// Skips a statement up to its `;`. `ends_before` is shown the stream at each token, and may end it sooner.
skipped skip_statement(token_stream& tokens, const auto& ends_before) {
    for (insert_tracker insert{tokens}; !tokens.at_end() && !tokens.at(";") && !ends_before(tokens); tokens.skip()) {
        if (!insert.at_rows(tokens)) continue;
        const int rows = tokens.peek().end;
        tokens.resume_at(rows + static_cast<int>(size_of_rows(tokens.source_from(rows))));
        return skipped::rows;
    }
    return skipped::tokens;
}

/// Skips one that leaves the schema alone, and never swallows a change of it that follows without a `;`.
skipped skip_inert_statement(token_stream& tokens, const auto& visit) {
    const bool explains = tokens.at("EXPLAIN");
    bool in_privileges = tokens.at("GRANT") || tokens.at("REVOKE") || tokens.at("CHECK", "GRANT");
    int unchecked =
        tokens.at("SHOW") || tokens.at("SYSTEM") ? 2 : 1;  // SHOW CREATE TABLE, SYSTEM DROP DATABASE REPLICA
    return skip_statement(tokens, [&](const token_stream& ahead) {
        const bool is_checked = unchecked-- <= 0 && !explains && !in_privileges;
        if (ahead.at("PARALLEL", "WITH") || (is_checked && at_schema_change(ahead))) return true;
        in_privileges = in_privileges && !ahead.at("TO") && !ahead.at("FROM");
        visit(ahead);
        return false;
    });
}

inline skipped skip_inert_statement(token_stream& tokens) {
    return skip_inert_statement(tokens, [](const token_stream&) {});
}

/// The length of the first statement, with its `;`. One that cannot be cut into tokens ends at the first `;` after the
/// fault that ends a line.
inline std::size_t size_of_statement(std::string_view script) {
    text_store store;
    failure problem;
    token_stream tokens{script, store, problem};
    const skipped passed = skip_statement(tokens, [](const token_stream&) { return false; });
    if (!problem.failed && tokens.at(";")) return tokens.current().end;
    if (!problem.failed) return passed == skipped::rows ? tokens.taken_end() : script.size();
    for (std::size_t at = std::max(problem.position, 0); (at = script.find(';', at)) != std::string_view::npos;) {
        const std::size_t next = script.find_first_not_of(" \t", ++at);
        if (next == std::string_view::npos || script[next] == '\n' || script[next] == '\r') return at;
    }
    return script.size();
}

/// One statement of any kind, known only by its tokens.
struct lexed_statement {
    std::vector<token> tokens;  ///< Without the `;`. Those of an INSERT with rows end at its FORMAT.
    int begin = 0;
    int end = 0;
};

/// Cuts a text into statements. Their tokens live as long as it does.
class statement_splitter {
public:
    explicit statement_splitter(std::string_view script) : tokens_{script, store_, problem} {}

    /// The next statement, which has no tokens once the text is over or has failed.
    lexed_statement next() {
        while (tokens_.accept(";")) {
        }
        lexed_statement found{{}, tokens_.position()};
        skip_statement(tokens_, [&found](const token_stream& ahead) {
            found.tokens.push_back(ahead.current());
            return false;
        });
        found.end = tokens_.taken_end();
        return problem.failed ? lexed_statement{} : found;
    }

    failure problem;

private:
    text_store store_;
    token_stream tokens_;
};

}  // namespace pushdown::detail
