#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pushdown/catalog.hpp"
#include "pushdown/lint/parameter_types.hpp"
#include "pushdown/parse/statement_splitter.hpp"

/// The queries of a file, as people keep them: among other statements, and with placeholders.
namespace pushdown {

struct query_file {
    source_text source;
    bool has_inserts = true;  ///< Whether the SELECT of an INSERT counts. That of a migration is of a past schema.
    named_texts settings{};   ///< Under which it runs.
    std::string database{};   ///< In use, if it is not that of the schema.
    std::shared_ptr<const detail::variable_values> variables{};  ///< If it is from a dashboard.
};

namespace detail {

/// Calls `visit` with the tokens of each statement, and its span without the `;`, until that returns false.
void for_each_statement(std::string_view script, const auto& visit) {
    text_store store;
    for (std::size_t begin = 0, size = 0; begin < script.size(); begin += size) {
        size = size_of_statement(script.substr(begin));
        failure problem;
        token_stream tokens{script.substr(begin, size), store, problem, dialect::clickhouse, static_cast<int>(begin)};
        const bool is_empty = tokens.at(";") || (tokens.at_end() && !problem.failed);
        if (!is_empty && !visit(tokens, source_span{tokens.position(), static_cast<int>(begin + size)})) return;
    }
}

inline bool at_definition(const token_stream& ahead) {
    return is_any(ahead.current(), changing_verbs) && !ahead.at("SET") && !ahead.at("USE") &&
           !at_inert_statement(ahead);
}

inline bool at_temporary_table(const token_stream& ahead) {
    return (ahead.at("CREATE") || ahead.at("DROP")) && is(ahead.peek(is(ahead.peek(), "OR") ? 3 : 1), "TEMPORARY");
}

/// Whether this is an ALTER that changes only rows or parts. It may leave the stream anywhere in the statement.
inline bool alters_only_data(token_stream& tokens) {
    if (!tokens.accept("ALTER", "TABLE")) return false;
    tokens.skip();
    if (tokens.accept(".")) tokens.skip();
    if (tokens.accept("ON", "CLUSTER")) tokens.skip();
    const auto is_at_data = [&] {
        return tokens.at("DELETE") || tokens.at("UPDATE") || is(tokens.peek(), "PARTITION") ||
               is(tokens.peek(), "PART");
    };
    if (!is_at_data()) return false;
    // After a comma comes another command, or another assignment of an UPDATE or of SETTINGS.
    while (!tokens.at_end())
        if (!tokens.accept(","))
            tokens.skip_balanced();
        else if (!is_at_data() && !is(tokens.peek(), "="))
            return false;
    return true;
}

/// What the statements of a script do to a schema.
enum class schema_effect : std::uint8_t { nothing, adds_views, other };

inline schema_effect effect_on_schema(std::string_view script) {
    schema_effect found = schema_effect::nothing;
    for_each_statement(script, [&](token_stream& ahead, source_span /*whole*/) {
        if (!at_definition(ahead) || at_temporary_table(ahead)) return true;
        const token what = ahead.peek(is(ahead.peek(), "OR") ? 3 : 1);
        if (alters_only_data(ahead)) return true;
        found = is(what, "VIEW") || is(what, "MATERIALIZED") ? schema_effect::adds_views : schema_effect::other;
        return found != schema_effect::other;
    });
    return found;
}

/// A query that is not parsed yet, with what the statements before it have set.
struct written_query {
    shared_source file;
    source_span span;
    std::shared_ptr<const profile> session;
    std::string database;
    std::shared_ptr<const variable_values> variables;

    location where() const { return file->locate({span.begin, span.begin}); }

    /// Throws `error`.
    query parse(const catalog& whole) const {
        const catalog schema = database.empty() ? whole : whole.use(database);
        const auto parsed = [&](source_text sql) {
            const std::size_t size = sql.text.size();
            return schema.parse(share(std::move(sql)), 0, size, *session);
        };
        sql_template written{file, span, variables.get()};
        std::optional<source_text> expanded = written.expand();
        if (!expanded) return schema.parse(file, span.begin, span.end, *session);
        query untyped = parsed(std::move(*expanded));
        if (written.placeholders.empty()) return untyped;
        return parsed(*written.expand(parameter_typing{plan_of(untyped), written.placeholders}.types));
    }
};

class query_finder {
public:
    /// Adds the queries of the file to `queries`, and to `faults` what is no statement.
    void read(const query_file& given, profile assumed) {
        const shared_source file = share(given.source);
        for (const auto& [name, value] : given.settings) assumed = assumed.set(name, value);
        written_query next{file, {}, std::make_shared<const profile>(assumed), given.database, given.variables};
        temporary_tables_.clear();
        for_each_statement(file->source.text, [&](token_stream& tokens, source_span whole) {
            const bool is_temporary = tokens.at("CREATE") && at_temporary_table(tokens);
            if (is_temporary) note_temporary_table(tokens);
            if ((is_temporary || tokens.at("INSERT")) && given.has_inserts) skip_to_select(tokens);
            next.span = {tokens.position(), whole.end};
            if (tokens.at("SELECT") || tokens.at("WITH") || tokens.at("FROM") || tokens.at("("))
                return add(next, tokens), true;
            follow(tokens, next);
            const failure& problem = tokens.problem;
            if (!problem.failed) return true;
            faults.emplace_back(std::string{problem.message.view()},
                                problem.position == none ? location{file->source.name}
                                                         : file->locate({problem.position, problem.position}));
            return problem.position != none;  // which is a fault of the whole file
        });
    }

    std::vector<written_query> queries;
    std::vector<error> faults;
    std::vector<error> notes;  ///< On queries that are passed over.

private:
    void note_temporary_table(const token_stream& ahead) {
        int name = is(ahead.peek(), "OR") ? 5 : 3;
        if (is(ahead.peek(name), "IF")) name += 3;
        temporary_tables_.insert(string_of(ahead.peek(name).value));
    }

    /// The schema has no temporary table, and one may hide a table that it has.
    void add(const written_query& found, token_stream& tokens) {
        while (!temporary_tables_.empty() && !tokens.at_end()) {
            const token last = tokens.take();
            if ((is(last, "FROM") || is(last, "JOIN") || is(last, "IN")) && is_name(tokens.current()) &&
                !is(tokens.peek(), ".") && temporary_tables_.contains(string_of(tokens.current().value)))
                return void(notes.emplace_back("this query reads a temporary table, so it is passed over",
                                               found.file->locate({tokens.position(), tokens.current().end})));
        }
        queries.push_back(found);
    }

    /// Leaves the stream where it is, if the INSERT has rows of its own.
    static void skip_to_select(token_stream& tokens) {
        const int start = tokens.position();
        const auto is_at_source = [&] {
            return tokens.at("SELECT") || tokens.at("WITH") || (tokens.at("(") && is(tokens.peek(), "SELECT"));
        };
        while (!tokens.at_end() && !is_at_source() && !tokens.at("VALUES") && !tokens.at("FORMAT"))
            tokens.skip_balanced();
        if (!is_at_source() && !tokens.problem.failed) tokens.resume_at(start);
    }

    static void follow(token_stream& tokens, written_query& next) {
        if (at_inert_statement(tokens) || at_definition(tokens)) return;
        if (tokens.at("SET"))
            read_set_statement(tokens, [&](const assignment& one) {
                next.session = std::make_shared<const profile>(next.session->set(one.name.view(), one.value.view()));
            });
        else if (tokens.accept("USE"))
            next.database = tokens.name("a database's name").view();
        else
            report_unknown_statement(tokens, "a statement");
    }

    std::set<std::string> temporary_tables_;
};

}  // namespace detail

}  // namespace pushdown
