#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "pushdown/parse/alter_parser.hpp"
#include "pushdown/parse/statement_splitter.hpp"

namespace pushdown::detail {

/// The functions of a schema, and the plans of their bodies.
struct stored_functions {
    macro_table names;
    std::deque<owned_relation> bodies;
};

/// Applies the statements of one file to a schema, in order. One that is not understood is a failure.
class script_reader {
public:
    /// `database` is the one that names without any belong to.
    script_reader(token_stream& source, schema_draft& schema, stored_functions& functions, const text& database)
        : tokens_{source}, schema_{schema}, functions_{functions}, session_{database} {}

    /// Reads a part of the file, which ends any statement that is open.
    void run(int begin, int end) {
        moment_ = begin;
        tokens_.end_at(end);
        tokens_.resume_at(begin);
        while (!tokens_.at_end()) {
            if (tokens_.accept(";")) continue;
            moment_ = tokens_.position();
            if (!at_inert_statement(tokens_))
                statement();
            else if (skip_inert_statement(tokens_) == skipped::rows)
                continue;
            // SHOW CREATE's output, and files joined together, have no semicolons between their statements.
            if (!tokens_.at_end() && !tokens_.at("CREATE") && !tokens_.accept("PARALLEL", "WITH")) tokens_.expect(";");
        }
    }

    /// Where the last statement that it began to read starts.
    int moment() const { return moment_; }

    /// What the CREATE statements that could not be read would have made.
    std::vector<relation> unread;

    /// Temporary tables end with their session.
    void close() {
        for (const text& name : temporary_names_)
            if (find({temporary_database, name}) != nullptr) schema_.drop({temporary_database, name}, moment_);
    }

private:
    void statement() {
        if (grammar::at_creation(tokens_) && (!tokens_.at("ATTACH") || attaches_definition())) return create();
        if (tokens_.at("SET"))
            set();
        else if (tokens_.at("CREATE"))
            create_other();
        else if (tokens_.accept("ALTER"))
            alter();
        else if (tokens_.accept("DROP"))
            drop();
        else if (tokens_.at("RENAME") || tokens_.at("EXCHANGE"))
            rename();
        else if (tokens_.accept("DETACH"))
            detach();
        else if (tokens_.accept("ATTACH") || tokens_.accept("UNDROP"))
            restore();
        else if (tokens_.accept("TRUNCATE"))
            accept_object({"DATABASE", "TABLE"}, "TABLE or DATABASE"), drop_database();
        else if (tokens_.accept("USE"))
            use();
        else if (tokens_.at("RESTORE"))
            tokens_.fail(moment_, "what RESTORE brings back is not known; give its CREATE statements in its place");
        else
            report_unknown_statement(tokens_, "a statement, such as CREATE TABLE");
        statement_end();
    }

    void statement_end() {
        on_cluster();
        if (!tokens_.accept("SYNC")) tokens_.accept("NO", "DELAY");
        plan scratch;
        grammar::sql_parser parser{tokens_, scratch};
        grammar::statement_end(parser);
    }

    void on_cluster() {
        if (tokens_.accept("ON", "CLUSTER")) tokens_.skip();
    }

    /// Takes the word that says what kind of thing the statement is about.
    token accept_object(std::initializer_list<text> kinds, const text& wanted) {
        if (is_any(tokens_.current(), kinds)) return tokens_.take();
        list<text> words;
        for (const text& word : kinds) words.push(word);
        for (const text& word : inert_objects) words.push(word);
        tokens_.expected_among(words, wanted);
        return {};
    }

    definition* find(const qualified_name& id) const { return schema_.definitions().find(id); }

    qualified_name located(qualified_name id) const {
        if (id.database.empty()) id.database = session_.database;
        return id;
    }

    /// A temporary table hides the one of its name.
    qualified_name name(bool temporary = false) {
        const qualified_name id = read_table_name(tokens_);
        const qualified_name hiding{temporary_database, id.name};
        return temporary || (id.database.empty() && find(hiding) != nullptr) ? hiding : located(id);
    }

    /// The absence of the table is a failure unless `optional`.
    definition* existing(const qualified_name& id, int position, bool optional = false) {
        definition* const found = tokens_.problem.failed ? nullptr : find(id);
        if (found != nullptr || optional) return found;
        schema_.definitions().names().report_missing(tokens_.problem, position, id);
        tokens_.fail(position);
        return nullptr;
    }

    definition* next_existing(bool optional, bool temporary = false) {
        const int position = tokens_.position();
        return existing(name(temporary), position, optional);
    }

    void use() {
        if (is_name(tokens_.peek())) tokens_.accept("DATABASE");
        session_.database = read_name_part(tokens_);
    }

    void set() {
        read_set_statement(tokens_, [this](const assignment& given) {
            if (session_.creating.heed(given)) return;
            given.resets ? void(settings_.erase(given.name.view()))
                         : void(settings_[given.name.view()] = given.is_on());
        });
        session_.binding = {};
        session_.is_followed = true;
        for (const auto& [setting, on] : settings_) {
            session_.is_followed = session_.binding.heed(text{setting}, on) && session_.is_followed;
            session_.binding.may_retype = session_.binding.may_retype || !keeps_types(text{setting});
        }
    }

    void create() {
        const bool attaches = tokens_.at("ATTACH");
        auto made = std::make_unique<definition>();
        grammar::sql_parser parser{tokens_, made->written.graph};
        made->how = grammar::create(parser, made->written.head, session_.creating);
        relation& head = made->written.head;
        if (tokens_.problem.failed) {
            head.id = located(head.id);
            if (!head.id.name.empty()) unread.push_back(head);
            return;
        }
        head.id = made->how.temporary ? qualified_name{temporary_database, head.id.name} : located(head.id);
        if (made->how.temporary) temporary_names_.push(head.id.name);
        made->made_in = session_;
        made->made_at = moment_;
        if (!schema_.is_taken(head.id) || made->how.replaces || (attaches && find(head.id) == nullptr))
            schema_.add(std::move(made));
        else if (!made->how.if_absent)
            tokens_.fail(head.position, '`', head.id, "` exists already");
    }

    void create_other() {
        tokens_.skip();
        const bool replaces = tokens_.accept("OR", "REPLACE");
        tokens_.accept("UNIQUE");
        const token what = accept_object({"FUNCTION", "INDEX", "ROW", "POLICY", "MASKING", "TABLE", "VIEW",
                                          "MATERIALIZED", "DICTIONARY", "TEMPORARY", "DATABASE"},
                                         "what to create, such as TABLE or VIEW");
        if (is(what, "ROW") || is(what, "MASKING")) tokens_.expect("POLICY");
        const bool optional = tokens_.accept("IF", "NOT") && tokens_.accept("EXISTS");
        if (is(what, "FUNCTION")) return create_function(replaces, optional);
        if (is_any(what, policy_objects)) return create_policy();
        if (!is(what, "INDEX")) return tokens_.fail(what.position, "only an INDEX can be UNIQUE");
        const token index = tokens_.take();
        if (definition* const table = indexed_table()) altering(*table).create_index(index, optional);
    }

    definition* indexed_table() {
        tokens_.expect("ON");
        return next_existing(false);
    }

    void create_function(bool replaces, bool optional) {
        const token own_name = tokens_.take();
        on_cluster();
        tokens_.expect("AS");
        owned_relation& body = functions_.bodies.emplace_back();
        const expr_id lambda = grammar::sql_parser{tokens_, body.graph}.expression();
        if (tokens_.problem.failed) return;
        if (body.graph[lambda].kind != expr_kind::lambda)
            tokens_.fail(own_name.position, "a function is defined as `(arguments) -> expression`");
        else if (replaces || functions_.names.find(own_name.value).lambda == no_expr)
            functions_.names.define(own_name.value, {&body.graph, lambda, moment_});
        else if (!optional)
            tokens_.fail(own_name.position, "the function `", own_name.value, "` exists already");
    }

    /// `name, name ON table, database.*` or `name ON table, name ON table`. The rest is not read.
    void create_policy() {
        tokens_.accept("OR", "REPLACE");
        bool has_table = false;
        do {
            if (!has_table || (is(tokens_.peek(), "ON") && !is(tokens_.peek(2), "CLUSTER"))) {
                tokens_.skip();
                on_cluster();
                has_table = tokens_.accept("ON");
            }
            if (has_table) schema_.add_policy(policy_target());
        } while (tokens_.accept(","));
        if (!has_table) tokens_.expected("ON and a table");
        if (!at_schema_change(tokens_)) skip_inert_statement(tokens_);
    }

    qualified_name policy_target() {
        const auto part = [this] { return tokens_.accept("*") ? text{"*"} : read_name_part(tokens_); };
        const text first = part();
        return tokens_.accept(".") ? qualified_name{first, part()} : located({{}, first});
    }

    alter_parser altering(definition& subject) {
        definition* const table = schema_.definitions().unaliased(&subject);
        return alter_parser{tokens_, schema_, table != nullptr ? *table : subject, session_};
    }

    void alter() {
        const bool temporary = tokens_.accept("TEMPORARY");
        accept_object({"TABLE", "DATABASE"}, "what to alter, such as TABLE");
        const bool optional = tokens_.accept("IF", "EXISTS") || tokens_.at("system", ".");
        if (definition* const subject = next_existing(optional, temporary)) return altering(*subject).actions();
        while (!tokens_.at_end() && !tokens_.at(";")) tokens_.skip();
    }

    void rename() {
        const bool exchanging = is(tokens_.take(), "EXCHANGE");
        if (!exchanging && tokens_.accept("DATABASE")) return rename_database();
        // RENAME needs no TABLE, so a second name tells of a misspelt one.
        if (exchanging || (is_name(tokens_.peek()) && !is(tokens_.peek(), "TO") && !tokens_.at("IF")))
            accept_object({"TABLE", "TABLES", "DICTIONARY", "DICTIONARIES", "DATABASE"},
                          "what to rename, such as TABLE");
        do {
            const bool optional = tokens_.accept("IF", "EXISTS");
            const int position = tokens_.position();
            const qualified_name from = located(read_table_name(tokens_));
            tokens_.expect(exchanging ? text{"AND"} : text{"TO"});
            const int target_position = tokens_.position();
            const qualified_name to = located(read_table_name(tokens_));
            if (from == to || existing(from, position, optional) == nullptr) continue;
            if (!exchanging && find(to) != nullptr)
                tokens_.fail(target_position, '`', to, "` exists already");
            else if (!exchanging || existing(to, target_position) != nullptr)
                schema_.exchange(from, to, moment_);
        } while (tokens_.accept(","));
    }

    void rename_database() {
        tokens_.accept("IF", "EXISTS");
        const text from = read_name_part(tokens_);
        tokens_.expect("TO");
        const text to = read_name_part(tokens_);
        for (const qualified_name& id : schema_.definitions().names_in(from))
            schema_.exchange(id, {to, id.name}, moment_);
    }

    void drop() {
        const bool temporary = tokens_.accept("TEMPORARY");
        const token what = accept_object({"TABLE", "VIEW", "DICTIONARY", "DATABASE", "FUNCTION", "INDEX"},
                                         "what to drop, such as TABLE or VIEW");
        if (is(what, "DATABASE")) return drop_database();
        const bool optional = tokens_.accept("IF", "EXISTS");
        tokens_.accept("IF", "EMPTY");
        if (is(what, "FUNCTION")) return drop_function(optional);
        if (is(what, "INDEX")) {
            const token index = tokens_.take();
            if (definition* const table = indexed_table()) altering(*table).drop_index(index, optional);
            return;
        }
        do {
            if (const definition* const subject = next_existing(optional, temporary))
                schema_.drop(qualified_name{subject->id()}, moment_);
        } while (tokens_.accept(","));
    }

    /// TRUNCATE DATABASE drops its tables too.
    void drop_database() {
        tokens_.accept("IF", "EXISTS");
        tokens_.accept("IF", "EMPTY");
        schema_.drop_database(read_name_part(tokens_), moment_);
    }

    void drop_function(bool optional) {
        const token own_name = tokens_.take();
        if (functions_.names.find(own_name.value).lambda != no_expr)
            functions_.names.define(own_name.value, {.since = moment_});
        else if (!optional)
            tokens_.fail(own_name.position, "no function `", own_name.value, '`',
                         functions_.names.nearest(own_name.value));
    }

    bool attaches_definition() const {
        token_stream ahead = tokens_;
        do ahead.skip();
        while (!ahead.at_end() && !ahead.at(";") && !ahead.at("(") && !ahead.at("SELECT") && !at_schema_change(ahead));
        return ahead.at("(") || ahead.at("SELECT");
    }

    /// A table that is not detached PERMANENTLY comes back with the server.
    void detach() {
        accept_object({"TABLE", "VIEW", "DICTIONARY", "DATABASE"}, "what to detach, such as TABLE");
        const bool optional = tokens_.accept("IF", "EXISTS");
        std::vector<qualified_name> names;
        do {
            if (const definition* const subject = next_existing(optional)) names.push_back(subject->id());
        } while (tokens_.accept(","));
        on_cluster();
        if (!tokens_.accept("PERMANENTLY")) return;
        for (const qualified_name& id : names)
            if (find(id) != nullptr) schema_.detach(id, moment_);
    }

    /// ATTACH or UNDROP.
    void restore() {
        tokens_.accept("MATERIALIZED");
        accept_object({"TABLE", "VIEW", "DICTIONARY", "DATABASE"}, "what to bring back, such as TABLE");
        if (tokens_.accept("IF", "NOT")) tokens_.expect("EXISTS");
        const int position = tokens_.position();
        const qualified_name id = name();
        if (find(id) == nullptr) schema_.restore(id);
        definition* const restored = existing(id, position);
        if (tokens_.accept("UUID")) tokens_.skip();
        on_cluster();
        if (restored == nullptr || !tokens_.accept("AS")) return;
        const bool replicated = !tokens_.accept("NOT");
        tokens_.expect("REPLICATED");
        text& engine = restored->written.head.engine;
        if (engine.starts_with("Replicated") != replicated)
            engine = replicated ? tokens_.store.keep(string_buffer{} << "Replicated" << engine) : engine.from(10);
    }

    token_stream& tokens_;
    schema_draft& schema_;
    stored_functions& functions_;
    script_session session_;
    std::map<std::string_view, bool> settings_;  ///< Those that SET has changed, and whether each is on.
    list<text> temporary_names_;
    int moment_ = 0;  ///< Where the statement at hand starts.
};

}  // namespace pushdown::detail
