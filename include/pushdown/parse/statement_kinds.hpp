#pragma once

#include <string_view>

#include "pushdown/parse/assignments.hpp"
#include "pushdown/plan/setting_names.hpp"
#include "pushdown/print/keywords.hpp"

/// Which statements of a script are known to leave the schema alone, and where they end.
namespace pushdown::detail {

inline constexpr text inert_verbs[] = {"SELECT",   "WITH",   "FROM",     "INSERT", "SYSTEM",  "GRANT",  "REVOKE",
                                       "OPTIMIZE", "SHOW",   "DESCRIBE", "DESC",   "EXPLAIN", "EXISTS", "CHECK",
                                       "KILL",     "DELETE", "UPDATE",   "BEGIN",  "START",   "COMMIT", "ROLLBACK",
                                       "BACKUP",   "MOVE",   "WATCH",    "("};
inline constexpr text changing_verbs[] = {"CREATE", "ALTER",  "DROP",    "RENAME",   "EXCHANGE", "ATTACH",
                                          "DETACH", "UNDROP", "REPLACE", "TRUNCATE", "USE",      "SET"};

/// The first words of what CREATE, ALTER and DROP also take, such as NAMED COLLECTION and RESOURCE QUEUE.
inline constexpr text inert_objects[] = {"USER",    "ROLE",  "QUOTA",    "SETTINGS",
                                         "PROFILE", "NAMED", "RESOURCE", "WORKLOAD"};
inline constexpr text schema_objects[] = {"TABLE",        "TABLES",   "VIEW",     "MATERIALIZED", "DICTIONARY",
                                          "DICTIONARIES", "DATABASE", "FUNCTION", "INDEX",        "TEMPORARY"};
inline constexpr text policy_objects[] = {"ROW", "POLICY", "MASKING"};

constexpr bool is_any(const token& found, const auto& words) {
    return (found.kind == token_kind::word || found.kind == token_kind::symbol) && is_one_of(found.value, words);
}

/// Whether a statement that changes the schema starts here. What is skipped must not swallow it.
constexpr bool at_schema_change(const token_stream& ahead) {
    if (!is_any(ahead.current(), changing_verbs) || ahead.at("SET") || ahead.at("USE")) return false;
    const token object = ahead.peek();
    return is_any(object, schema_objects) ||
           (ahead.at("CREATE") && (is(object, "OR") || is_any(object, policy_objects)));
}

/// TRUNCATE needs no TABLE, so a second name tells of a misspelt DATABASE.
constexpr bool at_truncation_of_rows(const token_stream& ahead) {
    constexpr text before_name[] = {"TABLE", "TABLES", "TEMPORARY", "ALL", "IF"};
    constexpr text after_name[] = {"ON", "SYNC", "NO", "SETTINGS", "FORMAT", "PARALLEL"};
    return is_any(ahead.peek(), before_name) ||
           (!is(ahead.peek(), "DATABASE") && (!is_name(ahead.peek(2)) || is_any(ahead.peek(2), after_name)));
}

constexpr bool at_inert_statement(const token_stream& ahead) {
    if (is_any(ahead.current(), inert_verbs)) return true;
    if (ahead.at("TRUNCATE")) return at_truncation_of_rows(ahead);
    const token object = ahead.peek(ahead.at("CREATE", "OR") ? 3 : 1);
    if (ahead.at("SET")) return is(object, "ROLE") || is(object, "DEFAULT") || is(object, "TRANSACTION");
    if (is(object, "DATABASE"))
        return ahead.at("CREATE") || ahead.at("ALTER") || ahead.at("ATTACH") || ahead.at("DETACH");
    // Another policy, or the same under another name, may stay on the table.
    if (is_any(object, policy_objects)) return ahead.at("ALTER") || ahead.at("DROP");
    return is_any(object, inert_objects) && (ahead.at("CREATE") || ahead.at("ALTER") || ahead.at("DROP"));
}

inline void report_unknown_statement(token_stream& tokens, const text& wanted) {
    list<text> verbs;
    for (const text& verb : changing_verbs) verbs.push(verb);
    for (const text& verb : inert_verbs) verbs.push(verb);
    tokens.expected_among(verbs, wanted);
}

/// The length of the rows of `INSERT ... FORMAT`, which are no SQL. Tools end them at a `;` that ends its line, and
/// clickhouse-client at an empty line. Where a statement follows otherwise, it is not taken for a row either.
inline std::size_t size_of_rows(std::string_view rows) {
    constexpr std::size_t lookahead = 200;
    for (std::size_t at = rows.find_first_of(";\n\r"); at < rows.size(); at = rows.find_first_of(";\n\r", at + 1)) {
        const std::string_view after = rows.substr(at + 1, lookahead);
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

/// The rows of an INSERT may end without a `;`.
enum class skipped : bool { tokens, rows };

/// Skips an inert statement up to its `;`, or to a change of the schema that follows without one.
/// `visit` is shown the stream before each token.
skipped skip_statement(token_stream& tokens, const auto& visit) {
    const bool inserts = tokens.at("INSERT");
    const bool explains = tokens.at("EXPLAIN");
    bool in_privileges = tokens.at("GRANT") || tokens.at("REVOKE") || tokens.at("CHECK", "GRANT");
    // SHOW CREATE TABLE, SYSTEM DROP DATABASE REPLICA
    for (int unchecked = tokens.at("SHOW") || tokens.at("SYSTEM") ? 2 : 1;
         !tokens.at_end() && !tokens.at(";") && !tokens.at("PARALLEL", "WITH"); --unchecked) {
        if (unchecked <= 0 && !explains && !in_privileges && at_schema_change(tokens)) break;
        in_privileges = in_privileges && !tokens.at("TO") && !tokens.at("FROM");
        visit(tokens);
        const token format = inserts && tokens.at("FORMAT") ? tokens.peek() : token{};
        if (format.kind == token_kind::word && !is(format, "VALUES") && !clause_words.contains(format.value)) {
            tokens.resume_at(format.end + static_cast<int>(size_of_rows(tokens.source_from(format.end))));
            return skipped::rows;
        }
        tokens.skip();
    }
    return skipped::tokens;
}

inline skipped skip_statement(token_stream& tokens) {
    return skip_statement(tokens, [](const token_stream&) {});
}

/// Reads a SET statement. A misspelt name is a failure.
void read_set_statement(token_stream& tokens, const auto& visit) {
    tokens.expect("SET");
    if (tokens.accept("TIME", "ZONE")) {
        tokens.accept("=");
        return visit(assignment{"session_timezone", tokens.position(), tokens.take().value});
    }
    for_each_assignment(tokens, [&](const assignment& given) {
        check_setting(tokens.problem, given.position, given.name);
        visit(given);
    });
}

}  // namespace pushdown::detail
