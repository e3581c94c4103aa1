#pragma once

#include "pushdown/parse/assignments.hpp"
#include "pushdown/plan/setting_names.hpp"
#include "pushdown/print/keywords.hpp"

/// Which statements of a script are known to leave the schema alone.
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
