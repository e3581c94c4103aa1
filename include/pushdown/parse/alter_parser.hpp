#pragma once

#include "pushdown/parse/ddl_parser.hpp"

namespace pushdown::detail {

/// The actions of ALTER TABLE, applied to a relation that is not yet bound. Those that change no schema are skipped.
class alter_parser final : public ddl_parser {
public:
    constexpr alter_parser(token_stream& source, owned_relation& altered) : ddl_parser{source, altered} {
        columns_.append(graph.columns_in(head.declared));
    }

    /// Whether a statement that changes the schema starts here. What is skipped must not swallow it.
    static constexpr bool at_schema_change(const token_stream& ahead) {
        return (ahead.at("CREATE") && at_creation(ahead)) || ahead.at("ALTER", "TABLE") || ahead.at("DROP", "TABLE") ||
               ahead.at("DROP", "VIEW") || ahead.at("RENAME", "TABLE") || ahead.at("EXCHANGE", "TABLES");
    }

    constexpr void actions() {
        on_cluster();
        do {
            const bool bracketed = tokens.accept("(");
            action();
            source_until([this] { return tokens.at(",") || at_schema_change(tokens); });
            if (bracketed) tokens.expect(")");
        } while (tokens.accept(","));
        if (columns_changed_) head.declared = graph.add_columns(columns_);
    }

    /// The rest of `CREATE INDEX name ON table` or `DROP INDEX name ON table`.
    constexpr void index_statement(const token& name, bool creating, bool optional) {
        on_cluster();
        creating ? add_to(head.indexes, index(name), name, optional) : drop_from(head.indexes, name, optional);
    }

private:
    constexpr bool if_exists() { return tokens.accept("IF", "EXISTS"); }

    constexpr bool at_element(const text& verb) const {
        return tokens.at(verb, "INDEX") || tokens.at(verb, "PROJECTION");
    }

    /// The verb, before none of the things that it takes and that change no schema.
    constexpr bool is_misspelt(const text& verb) const {
        constexpr text others[] = {"CONSTRAINT", "STATISTICS", "STATISTIC", "PARTITION", "PART", "DETACHED"};
        for (const text& other : others)
            if (tokens.at(verb, other)) return false;
        return tokens.at(verb) && is_name(tokens.peek());
    }

    constexpr void action() {
        if (tokens.accept("ADD", "COLUMN"))
            add_column();
        else if (tokens.accept("DROP", "COLUMN"))
            drop_column();
        else if (tokens.accept("RENAME", "COLUMN"))
            rename_column();
        else if (tokens.accept("MODIFY", "COLUMN") || tokens.accept("ALTER", "COLUMN"))
            modify_column();
        else if (at_element("ADD") && tokens.accept("ADD"))
            add_element();
        else if (at_element("DROP") && tokens.accept("DROP"))
            drop_element();
        else if (tokens.accept("MODIFY", "ORDER"))
            modify_order();
        else if (tokens.accept("MODIFY", "QUERY"))
            modify_query();
        else if (is_misspelt("ADD") || is_misspelt("DROP"))
            tokens.skip(), tokens.expected("COLUMN, INDEX or another part of a table");
        else if (!is_name(tokens.current()))
            tokens.expected("what to alter");
    }

    constexpr text column_name() {
        text name = tokens.name("a column's name");
        while (tokens.accept(".")) name = joined(name, '.', tokens.name("a field's name"));
        return name;
    }

    /// The place of the column named next. Its absence is a failure unless `optional`.
    constexpr int existing_column(bool optional) {
        const int position = tokens.position();
        const text name = column_name();
        const int place = find_column(columns_, name);
        if (place != none || optional) return place;
        suggestion hint{name};
        for (const named_column& known : columns_) hint.offer(known.name);
        tokens.fail(position, "no column `", name, "` in ", head.id, hint);
        return none;
    }

    /// Where FIRST or AFTER puts a column.
    constexpr int placement(int otherwise) {
        if (tokens.accept("FIRST")) return 0;
        if (!tokens.accept("AFTER")) return otherwise;
        for (int i = columns_.size() - 1; i >= 0; --i)
            if (is_in_nest_ahead(columns_[i].name)) return tokens.skip(), i + 1;
        return existing_column(false) + 1;
    }

    /// Whether the name ahead is that of the Nested column to which this one belongs.
    constexpr bool is_in_nest_ahead(const text& name) const {
        const text& nest = tokens.current().value;
        return name.size > nest.size && name[nest.size] == '.' && name.starts_with(nest) && !is(tokens.peek(), ".");
    }

    constexpr void add_column() {
        const bool optional = if_not_exists();
        const int position = tokens.position();
        list<named_column> added;
        column(column_name(), added);
        int place = placement(columns_.size());
        for (const named_column& one : added) {
            if (find_column(columns_, one.name) == none)
                columns_.insert(place++, one);
            else if (!optional)
                tokens.fail(position, head.id, " has a column `", one.name, "` already");
        }
        columns_changed_ = true;
    }

    constexpr void drop_column() {
        bool optional = if_exists();
        for (int i = columns_.size() - 1; i >= 0; --i) {
            if (!is_in_nest_ahead(columns_[i].name)) continue;
            columns_.erase(i);
            optional = true;
        }
        if (const int place = existing_column(optional); place != none) columns_.erase(place);
        columns_changed_ = true;
    }

    constexpr void rename_column() {
        const int place = existing_column(if_exists());
        tokens.expect("TO");
        const text name = column_name();
        if (place == none || tokens.problem.failed) return;
        const text old_name = std::exchange(columns_[place].name, name);
        const auto rename = [&](expr_id& id) {
            if (id == none) return;
            id = copy_expr(graph, id, graph, [&](expr_id term) {
                const bool is_old = graph[term].kind == expr_kind::identifier && graph[term].name == old_name;
                return is_old                            ? graph.add({.kind = expr_kind::identifier, .name = name})
                       : graph[term].operands.count == 0 ? term
                                                         : none;
            });
        };
        for (named_column& other : columns_) rename(other.value);
        for (expr_id* part : {&head.indexes, &head.partition_by, &head.order_by, &head.primary_key}) rename(*part);
        columns_changed_ = true;
    }

    constexpr void modify_column() {
        const int place = existing_column(if_exists());
        if (place == none || tokens.at("MODIFY") || tokens.at("RESET")) return;
        named_column changed = columns_[place];
        columns_changed_ = true;
        if (tokens.accept("REMOVE")) {
            if (tokens.at("DEFAULT") || tokens.at("MATERIALIZED") || tokens.at("ALIAS"))
                columns_[place] = {changed.name, changed.result};
            return;
        }
        if (tokens.accept("ADD", "ENUM")) return add_labels(columns_[place].result);
        tokens.accept("TYPE");
        list<named_column> given;
        column(changed.name, given);
        if (given[0].result.is_known()) changed.result = given[0].result;
        if (given[0].kind != column_kind::plain) changed.kind = given[0].kind, changed.value = given[0].value;
        if (!given[0].options.empty()) changed.options = given[0].options;
        columns_.erase(place);
        columns_.insert(placement(place), changed);
    }

    constexpr void add_labels(type& enumeration) {
        const int position = tokens.position();
        tokens.expect("VALUES");
        tokens.expect("(");
        const text added = source_until([] { return false; });
        tokens.expect(")");
        if (enumeration.family != type_family::enumeration) return tokens.fail(position, "this column is no Enum");
        failure problem;
        token_stream whole{joined(enumeration.base.first(enumeration.base.size - 1), ", ", added, ')').view(),
                           tokens.store, problem};
        enumeration.base = type_parser{whole}.parse().base;
        if (problem.failed) tokens.fail(position, problem.message);
    }

    constexpr int place_in(expr_id items, const text& name) const {
        for (int i = 0; i < graph.operands(items).size; ++i)
            if (graph[graph.operand(items, i)].name == name) return i;
        return none;
    }

    constexpr void add_element() {
        const bool is_index = is(tokens.take(), "INDEX");
        const bool optional = if_not_exists();
        const token name = tokens.take();
        is_index ? add_to(head.indexes, index(name), name, optional)
                 : add_to(head.projections, projection(name), name, optional);
    }

    constexpr void drop_element() {
        const bool is_index = is(tokens.take(), "INDEX");
        const bool optional = if_exists();
        drop_from(is_index ? head.indexes : head.projections, tokens.take(), optional);
    }

    constexpr void add_to(expr_id& items, expr_id added, const token& name, bool optional) {
        if (place_in(items, name.value) == none)
            items = appended(items, added);
        else if (!optional)
            tokens.fail(name.position, head.id, " has `", name.value, "` already");
    }

    constexpr void drop_from(expr_id& items, const token& name, bool optional) {
        list<expr_id> kept;
        kept.append(graph.operands(items));
        if (const int place = place_in(items, name.value); place != none)
            kept.erase(place);
        else if (!optional)
            tokens.fail(name.position, head.id, " has no `", name.value, '`');
        items = list_of(kept);
    }

    /// The primary key stays what it was.
    constexpr void modify_order() {
        tokens.expect("BY");
        if (head.primary_key == none) head.primary_key = head.order_by;
        head.order_by = key();
    }

    constexpr void modify_query() {
        defining_query();
        if (head.is_merge_tree()) return;
        head.declared = {};
        columns_changed_ = false;
    }

    list<named_column> columns_;
    bool columns_changed_ = false;
};

}  // namespace pushdown::detail
