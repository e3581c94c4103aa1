#pragma once

#include <deque>
#include <memory>

#include "pushdown/parse/alter_parser.hpp"
#include "pushdown/parse/schema_draft.hpp"

namespace pushdown::detail {

/// Applies the statements of one file to a schema, in order. Those that change no schema are skipped.
class script_reader {
public:
    /// `functions` keeps the plans of CREATE FUNCTION. `database` is the one that names without any belong to.
    script_reader(token_stream& source, schema_draft& schema, std::deque<owned_relation>& functions,
                  const text& database)
        : tokens_{source}, schema_{schema}, functions_{functions}, database_{database} {}

    void run() {
        while (!tokens_.at_end()) {
            if (tokens_.accept(";")) continue;
            statement();
            // SHOW CREATE's output, and files joined together, have no semicolons between their statements.
            if (!tokens_.at_end() && !tokens_.at("CREATE")) tokens_.expect(";");
        }
    }

private:
    void statement() {
        constexpr text skipped[] = {"SELECT",   "WITH",     "FROM",     "INSERT", "SYSTEM",   "GRANT",  "REVOKE",
                                    "SET",      "OPTIMIZE", "TRUNCATE", "SHOW",   "DESCRIBE", "DESC",   "EXPLAIN",
                                    "EXISTS",   "CHECK",    "KILL",     "DELETE", "UPDATE",   "BEGIN",  "COMMIT",
                                    "ROLLBACK", "BACKUP",   "CREATE",   "ALTER",  "DROP",     "ATTACH", "RESTORE",
                                    "MOVE",     "START",    "("};
        if (tokens_.at("DETACH") || tokens_.at("UNDROP") || (tokens_.at("ATTACH") && !attaches_definition()))
            detach_or_restore();
        else if (ddl_parser::at_creation(tokens_))
            create();
        else if (tokens_.accept("ALTER", "TABLE"))
            alter();
        else if (tokens_.accept("RENAME"))
            rename(false);
        else if (tokens_.accept("EXCHANGE"))
            rename(true);
        else if (tokens_.accept("USE"))
            database_ = read_name_part(tokens_);
        else if (tokens_.accept("CREATE", "OR") || tokens_.at("CREATE"))
            create_other();
        else if (tokens_.accept("DROP"))
            drop();
        else if (is_one_of(tokens_.current().value, skipped) && tokens_.current().kind != token_kind::string)
            skip();
        else
            tokens_.expected("a statement, such as CREATE TABLE");
    }

    bool attaches_definition() const {
        token_stream ahead = tokens_;
        while (!ahead.at_end() && !ahead.at(";") && !ahead.at("(") && !ahead.at("SELECT")) ahead.skip();
        return ahead.at("(") || ahead.at("SELECT");
    }

    /// A table that is not detached PERMANENTLY comes back with the server.
    void detach_or_restore() {
        const bool detaching = is(tokens_.take(), "DETACH");
        if (!tokens_.accept("TABLE") && !tokens_.accept("VIEW") && !tokens_.accept("DICTIONARY")) return skip();
        while (tokens_.accept("IF") || tokens_.accept("NOT") || tokens_.accept("EXISTS")) {
        }
        const qualified_name id = name();
        if (tokens_.accept("ON", "CLUSTER")) tokens_.skip();
        if (!detaching) schema_.restore(id);
        if (detaching && tokens_.at("PERMANENTLY") && schema_.find(id) != nullptr) schema_.drop(id);
        skip();
    }

    /// Stops at a change of the schema that follows without a semicolon, unless that is a privilege or is shown.
    void skip() {
        const bool may_name_change = tokens_.at("GRANT") || tokens_.at("REVOKE") || tokens_.at("SHOW") ||
                                     tokens_.at("EXPLAIN") || tokens_.at("CHECK");
        while (!tokens_.at_end() && !tokens_.at(";")) {
            tokens_.take();
            if (!may_name_change && alter_parser::at_schema_change(tokens_)) return;
        }
    }

    qualified_name located(qualified_name id) const {
        if (id.database.empty()) id.database = database_;
        return id;
    }

    qualified_name name() { return located(read_table_name(tokens_)); }

    schema_draft::definition* existing(const qualified_name& id, int position) {
        schema_draft::definition* const found = schema_.find(id);
        if (found == nullptr) schema_.report_missing(tokens_.problem, position, id);
        if (found == nullptr) tokens_.fail(position);
        return found;
    }

    void create() {
        auto made = std::make_unique<schema_draft::definition>();
        made->how = sql_parser{tokens_, made->written}.create();
        if (tokens_.problem.failed) return;
        relation& head = made->written.head;
        head.id = located(head.id);
        made->current_database = database_;
        if (schema_.find(head.id) == nullptr || made->how.replaces)
            schema_.add(std::move(made));
        else if (!made->how.if_absent)
            tokens_.fail(head.position, '`', head.id, "` exists already");
    }

    void alter() {
        const bool optional = tokens_.accept("IF", "EXISTS");
        const int position = tokens_.position();
        const qualified_name id = name();
        if ((optional && schema_.find(id) == nullptr) || id.database == "system") return skip();
        schema_draft::definition* const subject = existing(id, position);
        if (subject == nullptr) return;
        schema_.before_change_of(id);
        schema_.fix_columns(*subject);
        alter_parser{tokens_, subject->written}.actions();
        schema_.note_reads(*subject);
    }

    void rename(bool exchanging) {
        if (tokens_.accept("DATABASE")) return rename_database();
        if (!tokens_.accept("TABLE") && !tokens_.accept("TABLES") && !tokens_.accept("DICTIONARY"))
            tokens_.accept("DICTIONARIES");
        do {
            const bool optional = tokens_.accept("IF", "EXISTS");
            const int position = tokens_.position();
            const qualified_name from = name();
            tokens_.expect(exchanging ? text{"AND"} : text{"TO"});
            const int target_position = tokens_.position();
            const qualified_name to = name();
            if (tokens_.problem.failed || (optional && schema_.find(from) == nullptr) ||
                existing(from, position) == nullptr)
                continue;
            if (!exchanging && schema_.find(to) != nullptr)
                tokens_.fail(target_position, '`', to, "` exists already");
            else if (!exchanging || existing(to, target_position) != nullptr)
                schema_.exchange(from, to);
        } while (tokens_.accept(","));
        skip();
    }

    void for_each_in(const text& database, const auto& visit) {
        for (const auto& known : schema_.definitions)
            if (const qualified_name id = known->written.head.id;
                !known->dropped && id.database_or_default() == database)
                visit(id);
    }

    void rename_database() {
        const text from = tokens_.name("a database's name");
        tokens_.expect("TO");
        const text to = tokens_.name("a database's name");
        for_each_in(from, [&](const qualified_name& id) { schema_.exchange(id, {to, id.name}); });
        skip();
    }

    void drop() {
        tokens_.accept("TEMPORARY");
        const token what = tokens_.take();
        const bool optional = tokens_.accept("IF", "EXISTS") || tokens_.accept("IF", "EMPTY");
        if (is(what, "DATABASE"))
            for_each_in(tokens_.name("a database's name"), [this](const qualified_name& id) { schema_.drop(id); });
        if (is(what, "FUNCTION")) forget_function(tokens_.name("a function's name"));
        if (is(what, "INDEX")) index_statement(false, optional);
        while (is(what, "TABLE") || is(what, "VIEW") || is(what, "DICTIONARY")) {
            const int position = tokens_.position();
            const qualified_name id = name();
            if (!tokens_.problem.failed && (optional ? schema_.find(id) : existing(id, position)) != nullptr)
                schema_.drop(id);
            if (!tokens_.accept(",")) break;
        }
        skip();
    }

    /// `CREATE INDEX name ON table ...` and `DROP INDEX name ON table`.
    void index_statement(bool creating, bool optional) {
        const token index = tokens_.take();
        tokens_.expect("ON");
        const int position = tokens_.position();
        if (schema_draft::definition* const table = existing(name(), position))
            alter_parser{tokens_, table->written}.index_statement(index, creating, optional);
    }

    void forget_function(const text& function_name) {
        for (int i = schema_.macros.size() - 1; i >= 0; --i)
            if (schema_.macros[i].name == function_name) schema_.macros.erase(i);
    }

    void create_other() {
        tokens_.take();  // CREATE, or the REPLACE of CREATE OR REPLACE
        const bool is_policy = tokens_.accept("ROW", "POLICY") || tokens_.accept("POLICY");
        const bool is_function = tokens_.accept("FUNCTION");
        const bool is_index = tokens_.accept("INDEX");
        constexpr text others[] = {"DATABASE", "USER",     "ROLE",     "QUOTA",   "SETTINGS", "PROFILE",
                                   "NAMED",    "RESOURCE", "WORKLOAD", "MASKING", "LIVE",     "WINDOW"};
        if (!is_policy && !is_function && !is_index && !is_one_of(tokens_.current().value, others))
            tokens_.expected("what to create, such as TABLE or VIEW");
        const bool optional = tokens_.accept("IF", "NOT") && tokens_.accept("EXISTS");
        if (is_policy) row_policy();
        if (is_function) function_definition();
        if (is_index) index_statement(true, optional);
        if (!tokens_.at("CREATE")) skip();
    }

    void function_definition() {
        const token own_name = tokens_.take();
        if (tokens_.accept("ON", "CLUSTER")) tokens_.take();
        tokens_.expect("AS");
        owned_relation& body = functions_.emplace_back();
        const expr_id lambda = sql_parser{tokens_, body}.expression();
        if (tokens_.problem.failed) return;
        if (body.graph[lambda].kind != expr_kind::lambda)
            return tokens_.fail(own_name.position, "a function is defined as `(arguments) -> expression`");
        forget_function(own_name.value);
        schema_.macros.push({own_name.value, &body.graph, lambda});
    }

    void row_policy() {
        const auto mark = [this](const qualified_name& id) {
            if (schema_draft::definition* const table = schema_.find(id)) table->written.head.has_row_policy = true;
        };
        while (!tokens_.at_end() && !tokens_.at(";") && !tokens_.at("USING")) {
            if (!is(tokens_.take(), "ON") || tokens_.at("CLUSTER")) continue;
            if (tokens_.at("*") || is(tokens_.peek(2), "*"))
                for_each_in(tokens_.at("*") ? located({}).database_or_default() : tokens_.take().value, mark);
            else
                mark(name());
        }
    }

    token_stream& tokens_;
    schema_draft& schema_;
    std::deque<owned_relation>& functions_;
    text database_;
};

}  // namespace pushdown::detail
