#pragma once

#include "pushdown/parse/column_alteration.hpp"
#include "pushdown/parse/grammar/query.hpp"
#include "pushdown/parse/table_options.hpp"

namespace pushdown::detail {

/// The actions of ALTER TABLE, applied to a definition. Those that are known to change only its data are skipped.
class alter_parser {
public:
    alter_parser(token_stream& tokens, schema_draft& schema, definition& subject, const script_session& session)
        : tokens_{tokens}, schema_{schema}, subject_{subject}, session_{session} {
        p_.define_under(session.creating);
        p_.assumed.nullable_by_default = false;  // it is for CREATE alone
    }

    void actions() {
        grammar::on_cluster(p_);
        do {
            const bool bracketed = tokens_.accept("(");
            action();
            if (bracketed) tokens_.expect(")");
        } while (tokens_.accept(","));
    }

    /// The rest of `CREATE INDEX name ON table`. Without a TYPE, the engine makes none.
    void create_index(const token& name, bool optional) {
        grammar::on_cluster(p_);
        const expr_id expressions = grammar::key(p_);
        if (tokens_.at("TYPE"))
            return add_to(head_.indexes, grammar::index_type(p_, name, expressions), name, optional);
        if (tokens_.accept("GRANULARITY")) tokens_.skip();
    }

    void drop_index(const token& name, bool optional) { drop_from(head_.indexes, name, optional); }

private:
    struct action_kind {
        text verb;
        text object;
        void (alter_parser::*apply)();
    };

    void action() {
        static constexpr action_kind kinds[] = {{"ADD", "COLUMN", &alter_parser::add_column},
                                                {"DROP", "COLUMN", &alter_parser::drop_column},
                                                {"RENAME", "COLUMN", &alter_parser::rename_column},
                                                {"MODIFY", "COLUMN", &alter_parser::modify_column},
                                                {"ALTER", "COLUMN", &alter_parser::modify_column},
                                                {"CLEAR", "COLUMN", &alter_parser::touch_column},
                                                {"COMMENT", "COLUMN", &alter_parser::touch_column},
                                                {"MATERIALIZE", "COLUMN", &alter_parser::touch_column},
                                                {"ADD", "INDEX", &alter_parser::add_index},
                                                {"DROP", "INDEX", &alter_parser::drop_index},
                                                {"ADD", "PROJECTION", &alter_parser::add_projection},
                                                {"DROP", "PROJECTION", &alter_parser::drop_projection},
                                                {"MODIFY", "ORDER", &alter_parser::modify_order},
                                                {"MODIFY", "QUERY", &alter_parser::modify_query},
                                                {"MODIFY", "SETTING", &alter_parser::modify_settings},
                                                {"RESET", "SETTING", &alter_parser::reset_settings},
                                                {"MODIFY", "REFRESH", &alter_parser::skip_list},
                                                {"ADD", "STATISTICS", &alter_parser::skip_list},
                                                {"ADD", "STATISTIC", &alter_parser::skip_list},
                                                {"MODIFY", "STATISTICS", &alter_parser::skip_list},
                                                {"DROP", "STATISTICS", &alter_parser::skip_list},
                                                {"DROP", "STATISTIC", &alter_parser::skip_list},
                                                {"CLEAR", "STATISTICS", &alter_parser::skip_list},
                                                {"MATERIALIZE", "STATISTICS", &alter_parser::skip_list}};
        for (const action_kind& kind : kinds)
            if (tokens_.accept(kind.verb, kind.object)) return (this->*kind.apply)();
        if (option_action() || inert_action()) return;

        list<text> verbs;
        list<text> objects;
        const auto offer = [&](const text& verb, const text& object) {
            verbs.push(verb);
            if (tokens_.at(verb)) objects.push(object);
        };
        for (const action_kind& kind : kinds) offer(kind.verb, kind.object);
        for (const auto& [verb, object] : option_actions) offer(verb, object);
        for (const auto& [verb, object] : inert_actions) offer(verb, object);
        if (objects.empty()) return tokens_.expected_among(verbs, "what to alter, such as ADD COLUMN");
        tokens_.skip();
        tokens_.expected_among(objects, "COLUMN, INDEX or another part of a table");
    }

    static constexpr text inert_actions[][2] = {{"DROP", "PARTITION"},
                                                {"DROP", "PART"},
                                                {"DROP", "DETACHED"},
                                                {"FORGET", "PARTITION"},
                                                {"DETACH", "PARTITION"},
                                                {"DETACH", "PART"},
                                                {"ATTACH", "PARTITION"},
                                                {"ATTACH", "PART"},
                                                {"MOVE", "PARTITION"},
                                                {"MOVE", "PART"},
                                                {"FETCH", "PARTITION"},
                                                {"FETCH", "PART"},
                                                {"REPLACE", "PARTITION"},
                                                {"CLEAR", "INDEX"},
                                                {"MATERIALIZE", "INDEX"},
                                                {"CLEAR", "PROJECTION"},
                                                {"MATERIALIZE", "PROJECTION"},
                                                {"MATERIALIZE", "TTL"},
                                                {"ADD", "CONSTRAINT"},
                                                {"MODIFY", "CONSTRAINT"},
                                                {"DROP", "CONSTRAINT"},
                                                {"REWRITE", "PARTS"},
                                                {"APPLY", "DELETED"},
                                                {"APPLY", "PATCHES"},
                                                {"UNLOCK", "SNAPSHOT"},
                                                {"FREEZE", ""},
                                                {"UNFREEZE", ""},
                                                {"DELETE", ""},
                                                {"UPDATE", ""},
                                                {"EXECUTE", ""}};

    bool inert_action() {
        const bool updates = tokens_.at("UPDATE");
        const auto is_ahead = [this](const auto& words) {
            return words[1].empty() ? tokens_.accept(words[0]) : tokens_.accept(words[0], words[1]);
        };
        if (std::ranges::none_of(inert_actions, is_ahead)) return false;
        if (updates) p_.source_until([this] { return tokens_.at("WHERE"); });
        skip_action();
        return true;
    }

    void skip_action() {
        p_.source_until([this] {
            return tokens_.at(",") || at_settings(tokens_) || at_schema_change(tokens_) ||
                   tokens_.at("PARALLEL", "WITH") || tokens_.at("ADD", "COLUMN") || tokens_.at("DROP", "COLUMN") ||
                   tokens_.at("MODIFY", "COLUMN");
        });
    }

    /// For an action with commas of its own. Two words after a comma start the next.
    void skip_list() {
        constexpr text after_item[] = {"TYPE", "SETTINGS", "APPEND"};
        do {
            skip_action();
        } while (tokens_.at(",") && !is(tokens_.peek(), "(") &&
                 (!is_name(tokens_.peek(2)) || is_any(tokens_.peek(2), after_item)) && tokens_.accept(","));
    }

    void add_column() { columns_.add_column(); }
    void drop_column() { columns_.drop_column(); }
    void rename_column() { columns_.rename_column(); }
    void modify_column() { columns_.modify_column(); }

    void touch_column() {
        columns_.existing_column(tokens_.accept("IF", "EXISTS"));
        skip_action();
    }

    int place_in(expr_id items, const text& name) const {
        for (int i = 0; i < p_.graph.operands(items).size; ++i)
            if (p_.graph[p_.graph.operand(items, i)].name == name) return i;
        return none;
    }

    int existing_in(expr_id items, const token& name, bool optional) {
        const int place = place_in(items, name.value);
        if (place != none || optional) return place;
        suggestion hint{name.value};
        for (const expr_id item : p_.graph.operands(items)) hint.offer(p_.graph[item].name);
        tokens_.fail(name.position, head_.id, " has no `", name.value, '`', hint);
        return none;
    }

    void add_index() {
        const bool optional = grammar::if_not_exists(p_);
        const token name = tokens_.take();
        add_to(head_.indexes, grammar::index_type(p_, name, grammar::key(p_)), name, optional);
    }

    void add_projection() {
        const bool optional = grammar::if_not_exists(p_);
        const token name = tokens_.take();
        add_to(head_.projections, grammar::projection_named(p_, name), name, optional);
    }

    void drop_index() {
        const bool optional = tokens_.accept("IF", "EXISTS");
        drop_from(head_.indexes, tokens_.take(), optional);
    }

    void drop_projection() {
        const bool optional = tokens_.accept("IF", "EXISTS");
        drop_from(head_.projections, tokens_.take(), optional);
    }

    void add_to(expr_id& items, expr_id added, const token& name, bool optional) {
        const bool exists = place_in(items, name.value) != none;
        list<expr_id> all;
        all.append(p_.graph.operands(items));
        int place = tokens_.accept("FIRST") ? 0 : all.size();
        if (tokens_.accept("AFTER")) place = existing_in(items, tokens_.take(), exists) + 1;
        if (exists && !optional) tokens_.fail(name.position, head_.id, " has `", name.value, "` already");
        if (exists) return;
        all.insert(place, added);
        items = p_.list_of(all);
        grammar::check_index_count(p_, head_, name.position);
    }

    void drop_from(expr_id& items, const token& name, bool optional) {
        const int place = existing_in(items, name, optional);
        if (place == none) return;
        list<expr_id> kept;
        kept.append(p_.graph.operands(items));
        kept.erase(place);
        items = p_.list_of(kept);
    }

    /// The primary key stays what it was.
    void modify_order() {
        tokens_.expect("BY");
        if (head_.primary_key == no_expr) head_.primary_key = head_.order_by;
        head_.order_by = grammar::key(p_);
    }

    /// A view with a table of its own keeps that table's columns.
    void modify_query() {
        const bool has_own_table = !head_.engine.empty();
        has_own_table ? void(schema_.settle(subject_)) : schema_.before_change_of(head_.id, moment_);
        subject_.made_in = session_;
        subject_.made_at = moment_;
        subject_.stale_nodes = p_.graph.node_count();
        subject_.stale_terms = p_.graph.expr_count();
        grammar::defining_query(p_, head_);
        if (!has_own_table && !tokens_.problem.failed) schema_.renew_columns(subject_);
    }

    static constexpr text option_actions[][2] = {{"MODIFY", "SAMPLE"}, {"MODIFY", "TTL"}, {"MODIFY", "COMMENT"},
                                                 {"REMOVE", "SAMPLE"}, {"REMOVE", "TTL"}, {"MODIFY", "SQL"},
                                                 {"MODIFY", "DEFINER"}};

    bool option_action() {
        if (std::ranges::none_of(option_actions, [this](const auto& words) { return tokens_.at(words[0], words[1]); }))
            return false;
        const bool removes = is(tokens_.take(), "REMOVE");
        const token word = tokens_.current();
        if (is(word, "SQL") || is(word, "DEFINER")) return grammar::security(p_, head_), true;
        if (removes)
            tokens_.skip(), tokens_.accept("BY");
        else
            grammar::table_option(p_, head_);
        table_options options{head_.options, tokens_.store};
        options.clause(word) = removes ? text{} : tokens_.source_since(word.position);
        head_.options = options.spelled();
        return true;
    }

    void modify_settings() { change_settings(false); }
    void reset_settings() { change_settings(true); }

    void change_settings(bool resetting) {
        table_options options{head_.options, tokens_.store};
        for_each_assignment(tokens_, [&](const assignment& given) {
            grammar::table_setting(p_, head_, given);
            options.set(given.name, resetting || given.resets ? text{} : tokens_.source_since(given.position));
        });
        head_.options = options.spelled();
    }

    token_stream& tokens_;
    schema_draft& schema_;
    definition& subject_;
    const script_session& session_;
    relation& head_ = subject_.written.head;
    int moment_ = tokens_.position();
    grammar::sql_parser p_{tokens_, subject_.written.graph};
    column_alteration columns_{p_, schema_, subject_};
};

}  // namespace pushdown::detail
