#pragma once

#include "pushdown/parse/column_alteration.hpp"
#include "pushdown/parse/table_options.hpp"

namespace pushdown::detail {

/// The actions of ALTER TABLE, applied to a definition. Those that are known to change only its data are skipped.
class alter_parser final : public column_alteration {
public:
    alter_parser(token_stream& source, schema_draft& in, definition& altered, const script_session& session)
        : column_alteration{source, in, altered, session}, session_{session} {}

    void actions() {
        on_cluster();
        do {
            const bool bracketed = tokens.accept("(");
            action();
            if (bracketed) tokens.expect(")");
        } while (tokens.accept(","));
    }

    /// The rest of `CREATE INDEX name ON table`. Without a TYPE, the engine makes none.
    void create_index(const token& name, bool optional) {
        on_cluster();
        const expr_id expressions = key();
        if (tokens.at("TYPE")) return add_to(head.indexes, index(name, expressions), name, optional);
        if (tokens.accept("GRANULARITY")) tokens.skip();
    }

    void drop_index(const token& name, bool optional) { drop_from(head.indexes, name, optional); }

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
            if (tokens.accept(kind.verb, kind.object)) return (this->*kind.apply)();
        if (option_action() || inert_action()) return;

        list<text> verbs;
        list<text> objects;
        const auto offer = [&](const text& verb, const text& object) {
            verbs.push(verb);
            if (tokens.at(verb)) objects.push(object);
        };
        for (const action_kind& kind : kinds) offer(kind.verb, kind.object);
        for (const auto& [verb, object] : option_actions) offer(verb, object);
        for (const auto& [verb, object] : inert_actions) offer(verb, object);
        if (objects.empty()) return tokens.expected_among(verbs, "what to alter, such as ADD COLUMN");
        tokens.skip();
        tokens.expected_among(objects, "COLUMN, INDEX or another part of a table");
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
        const bool updates = tokens.at("UPDATE");
        const auto is_ahead = [this](const auto& words) {
            return words[1].empty() ? tokens.accept(words[0]) : tokens.accept(words[0], words[1]);
        };
        if (std::ranges::none_of(inert_actions, is_ahead)) return false;
        if (updates) source_until([this] { return tokens.at("WHERE"); });
        skip_action();
        return true;
    }

    void skip_action() {
        source_until([this] {
            return tokens.at(",") || at_settings(tokens) || at_schema_change(tokens) || tokens.at("PARALLEL", "WITH") ||
                   tokens.at("ADD", "COLUMN") || tokens.at("DROP", "COLUMN") || tokens.at("MODIFY", "COLUMN");
        });
    }

    /// For an action with commas of its own. Two words after a comma start the next.
    void skip_list() {
        constexpr text after_item[] = {"TYPE", "SETTINGS", "APPEND"};
        do {
            skip_action();
        } while (tokens.at(",") && !is(tokens.peek(), "(") &&
                 (!is_name(tokens.peek(2)) || is_any(tokens.peek(2), after_item)) && tokens.accept(","));
    }

    void touch_column() {
        existing_column(if_exists());
        skip_action();
    }

    int place_in(expr_id items, const text& name) const {
        for (int i = 0; i < graph.operands(items).size; ++i)
            if (graph[graph.operand(items, i)].name == name) return i;
        return none;
    }

    int existing_in(expr_id items, const token& name, bool optional) {
        const int place = place_in(items, name.value);
        if (place != none || optional) return place;
        suggestion hint{name.value};
        for (const expr_id item : graph.operands(items)) hint.offer(graph[item].name);
        tokens.fail(name.position, head.id, " has no `", name.value, '`', hint);
        return none;
    }

    void add_index() {
        const bool optional = if_not_exists();
        const token name = tokens.take();
        add_to(head.indexes, index(name, key()), name, optional);
    }

    void add_projection() {
        const bool optional = if_not_exists();
        const token name = tokens.take();
        add_to(head.projections, projection_named(name), name, optional);
    }

    void drop_index() {
        const bool optional = if_exists();
        drop_from(head.indexes, tokens.take(), optional);
    }

    void drop_projection() {
        const bool optional = if_exists();
        drop_from(head.projections, tokens.take(), optional);
    }

    void add_to(expr_id& items, expr_id added, const token& name, bool optional) {
        const bool exists = place_in(items, name.value) != none;
        list<expr_id> all;
        all.append(graph.operands(items));
        int place = tokens.accept("FIRST") ? 0 : all.size();
        if (tokens.accept("AFTER")) place = existing_in(items, tokens.take(), exists) + 1;
        if (exists && !optional) tokens.fail(name.position, head.id, " has `", name.value, "` already");
        if (exists) return;
        all.insert(place, added);
        items = list_of(all);
        check_index_count(name.position);
    }

    void drop_from(expr_id& items, const token& name, bool optional) {
        const int place = existing_in(items, name, optional);
        if (place == none) return;
        list<expr_id> kept;
        kept.append(graph.operands(items));
        kept.erase(place);
        items = list_of(kept);
    }

    /// The primary key stays what it was.
    void modify_order() {
        tokens.expect("BY");
        if (head.primary_key == no_expr) head.primary_key = head.order_by;
        head.order_by = key();
    }

    /// A view with a table of its own keeps that table's columns.
    void modify_query() {
        const bool has_own_table = !head.engine.empty();
        has_own_table ? void(schema.settle(subject)) : schema.before_change_of(head.id, moment);
        subject.made_in = session_;
        subject.made_at = moment;
        subject.stale_nodes = graph.node_count();
        subject.stale_terms = graph.expr_count();
        defining_query();
        if (!has_own_table && !tokens.problem.failed) schema.renew_columns(subject);
    }

    static constexpr text option_actions[][2] = {{"MODIFY", "SAMPLE"}, {"MODIFY", "TTL"}, {"MODIFY", "COMMENT"},
                                                 {"REMOVE", "SAMPLE"}, {"REMOVE", "TTL"}, {"MODIFY", "SQL"},
                                                 {"MODIFY", "DEFINER"}};

    bool option_action() {
        if (std::ranges::none_of(option_actions, [this](const auto& words) { return tokens.at(words[0], words[1]); }))
            return false;
        const bool removes = is(tokens.take(), "REMOVE");
        const token word = tokens.current();
        if (is(word, "SQL") || is(word, "DEFINER")) return security(), true;
        if (removes)
            tokens.skip(), tokens.accept("BY");
        else
            table_option();
        table_options options{head.options, tokens.store};
        options.clause(word) = removes ? text{} : tokens.source_since(word.position);
        head.options = options.spelled();
        return true;
    }

    void modify_settings() { change_settings(false); }
    void reset_settings() { change_settings(true); }

    void change_settings(bool resetting) {
        table_options options{head.options, tokens.store};
        for_each_assignment(tokens, [&](const assignment& given) {
            table_setting(given);
            options.set(given.name, resetting || given.resets ? text{} : tokens.source_since(given.position));
        });
        head.options = options.spelled();
    }

    const script_session& session_;
};

}  // namespace pushdown::detail
