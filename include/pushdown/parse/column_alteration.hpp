#pragma once

#include "pushdown/parse/schema_draft.hpp"
#include "pushdown/parse/statement_kinds.hpp"

namespace pushdown::detail {

/// The actions of ALTER TABLE on columns.
class column_alteration {
public:
    column_alteration(grammar::parser& p, schema_draft& schema, definition& subject)
        : p_{p},
          tokens_{p.tokens},
          schema_{schema},
          subject_{subject},
          head_{subject.written.head},
          moment_{p.tokens.position()} {}

    void add_column() {
        const bool optional = grammar::if_not_exists(p_);
        const int position = tokens_.position();
        const text name = column_name();
        if (tokens_.at("Nested")) heed_final_settings();
        list<named_column> added;
        grammar::column(p_, head_, name, added);
        if (optional && (columns().find(name) != none || last_of_nest(name) != none)) return skip_placement();
        int place = placement(columns().now().size);
        for (const named_column& one : added) {
            if (columns().find(one.name) != none)
                return tokens_.fail(position, head_.id, " has a column `", one.name, "` already");
            columns().add(place++, one, moment_);
        }
        schema_.note_addition(moment_);
    }

    /// The name of a Nested column stands for all of its fields, unless a column has that very name.
    void drop_column() {
        const bool optional = tokens_.accept("IF", "EXISTS");
        const int position = tokens_.position();
        const text name = column_name();
        if (columns().find(name) != none) return void(take(columns().find(name)));
        if (last_of_nest(name) == none && !optional) report_missing(name, position);
        for (int place = last_of_nest(name); place != none; place = last_of_nest(name)) take(place);
    }

    void rename_column() {
        const int place = existing_column(tokens_.accept("IF", "EXISTS"));
        tokens_.expect("TO");
        const int position = tokens_.position();
        const text name = column_name();
        if (place == none || tokens_.problem.failed) return;
        if (columns().find(name) != none) return tokens_.fail(position, head_.id, " has a column `", name, "` already");
        named_column renamed = take(place);
        const text old_name = std::exchange(renamed.name, name);
        columns().insert(place, renamed, moment_);
        for (int i = 0; i < columns().now().size; ++i) rename_in(columns().edit(i).value, old_name, name);
        for (expr_id* part :
             {&head_.indexes, &head_.partition_by, &head_.order_by, &head_.primary_key, &head_.engine_arguments})
            if (head_.is_merge_tree()) rename_in(*part, old_name, name);
    }

    void modify_column() {
        const int place = existing_column(tokens_.accept("IF", "EXISTS"));
        named_column changed = place == none ? named_column{} : columns().now()[place];
        if (tokens_.accept("REMOVE"))
            remove_property(changed);
        else if (tokens_.accept("MODIFY", "SETTING") || tokens_.accept("RESET", "SETTING"))
            for_each_assignment(tokens_, [](const assignment&) {});
        else if (tokens_.accept("ADD", "ENUM"))
            add_labels(changed.result);
        else
            restate(changed);
        const bool moves = tokens_.at("FIRST") || tokens_.at("AFTER");
        if (place == none) return skip_placement();
        const named_column before = columns().now()[place];
        if (!moves && changed.result == before.result && changed.in_star() == before.in_star())
            return void(columns().edit(place) = changed);
        const int wanted = placement(place);
        take(place);
        columns().insert(wanted > place ? wanted - 1 : wanted, changed, moment_);
    }

    /// The place of the column named next. Its absence is a failure unless `optional`.
    int existing_column(bool optional) {
        const int position = tokens_.position();
        const text name = column_name();
        const int place = columns().find(name);
        if (place == none && !optional && last_of_nest(name) == none) report_missing(name, position);
        return place;
    }

private:
    /// Where they are not known, as in a table made from a table function, they stay so.
    column_history& columns() {
        if (!is_settled_) is_settled_ = schema_.settle(subject_);
        return *is_settled_ ? *subject_.columns : unknown_;
    }

    named_column take(int place) {
        schema_.before_change_of(head_.id, moment_);
        return columns().take(place, moment_);
    }

    text column_name() {
        text name = tokens_.name("a column's name");
        while (tokens_.accept(".")) name = p_.joined(name, '.', tokens_.name("a field's name"));
        return name;
    }

    void report_missing(const text& name, int position) {
        if (!subject_.columns) return;
        suggestion hint{name};
        for (const named_column& known : columns().now()) hint.offer(known.name);
        tokens_.fail(position, "no column `", name, "` in ", head_.id, hint);
    }

    int last_of_nest(const text& nest) {
        const range_of<named_column> all = columns().now();
        for (int i = all.size - 1; i >= 0; --i)
            if (const text& name = all[i].name;
                name.size > nest.size && name[nest.size] == '.' && name.starts_with(nest))
                return i;
        return none;
    }

    /// Where FIRST or AFTER puts a column.
    int placement(int otherwise) {
        if (tokens_.accept("FIRST")) return 0;
        if (!tokens_.accept("AFTER")) return otherwise;
        const int position = tokens_.position();
        const text name = column_name();
        const int place = columns().find(name) != none ? columns().find(name) : last_of_nest(name);
        if (place == none) report_missing(name, position);
        return place + 1;
    }

    void skip_placement() {
        if (!tokens_.accept("FIRST") && tokens_.accept("AFTER")) column_name();
    }

    /// The SETTINGS that end the statement hold for all of it.
    void heed_final_settings() {
        token_stream ahead = tokens_;
        while (!ahead.at_end() && !ahead.at(";") && !at_settings(ahead)) ahead.skip();
        if (ahead.accept("SETTINGS"))
            for_each_assignment(ahead, [this](const assignment& one) { p_.stated.heed(one); });
        p_.assumed.flattens_nested = p_.stated.flattens_nested;
    }

    void restate(named_column& changed) {
        tokens_.accept("TYPE");
        p_.assumed.flattens_nested = false;
        list<named_column> given;
        grammar::column(p_, head_, changed.name, given);
        p_.assumed.flattens_nested = p_.stated.flattens_nested;
        if (given[0].result.is_known()) changed.result = given[0].result;
        if (given[0].kind != column_kind::plain) changed.kind = given[0].kind, changed.value = given[0].value;
        if (!given[0].options.empty()) changed.options = given[0].options;
    }

    void remove_property(named_column& changed) {
        constexpr text properties[] = {"DEFAULT", "MATERIALIZED", "ALIAS", "COMMENT", "CODEC", "TTL", "SETTINGS"};
        if (!is_any(tokens_.current(), properties))
            tokens_.expected_among(properties, "what to remove, such as DEFAULT");
        if (tokens_.at("DEFAULT") || tokens_.at("MATERIALIZED") || tokens_.at("ALIAS"))
            changed = {.name = changed.name, .result = changed.result, .options = changed.options};
        tokens_.skip();
    }

    void add_labels(type& enumeration) {
        const int position = tokens_.position();
        tokens_.expect("VALUES");
        tokens_.expect("(");
        const text added = p_.source_until([] { return false; });
        tokens_.expect(")");
        if (!enumeration.is_known()) return;
        if (enumeration.family != type_family::enumeration) return tokens_.fail(position, "this column is no Enum");
        failure problem;
        token_stream whole{p_.joined(enumeration.base.first(enumeration.base.size - 1), ", ", added, ')').view(),
                           tokens_.store, problem};
        enumeration.base = type_parser{whole}.parse().base;
        if (problem.failed) tokens_.fail(position, problem.message);
    }

    /// What does not name the column stays shared.
    void rename_in(expr_id& id, const text& old_name, const text& name) {
        if (id == no_expr) return;
        const expr e = p_.graph[id];
        if (e.kind == expr_kind::identifier) {
            const bool is_field = e.operands.count == 1 && old_name.contains('.');
            if (is_field
                    ? (string_buffer{} << p_.graph[p_.graph.operand(id, 0)].name << '.' << e.name).str() == old_name
                    : e.operands.count == 0 && e.name == old_name)
                return void(id = p_.graph.add({.kind = expr_kind::identifier, .name = name, .span = e.span}));
        }
        list<expr_id> operands;
        operands.append(p_.graph.operands(id));
        for (expr_id& operand : operands) rename_in(operand, old_name, name);
        if (!std::ranges::equal(operands, p_.graph.operands(id))) id = p_.graph.add(e, operands);
    }

    grammar::parser& p_;
    token_stream& tokens_;
    schema_draft& schema_;
    definition& subject_;
    relation& head_;
    int moment_;
    std::optional<bool> is_settled_;
    column_history unknown_{{}};
};

}  // namespace pushdown::detail
