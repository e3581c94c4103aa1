#pragma once

#include "pushdown/parse/query_parser.hpp"
#include "pushdown/parse/relation_binder.hpp"

namespace pushdown::detail {

/// What CREATE says besides the relation itself.
struct creation {
    bool replaces = false;
    bool if_absent = false;
    qualified_name like;  ///< `CREATE TABLE ... AS like`.
    int like_position = none;
};

/// CREATE TABLE, CREATE VIEW and their kin, into a relation whose names are not yet bound.
class ddl_parser : public query_parser {
public:
    constexpr ddl_parser(token_stream& source, owned_relation& into)
        : query_parser{source, into.graph}, head{into.head} {}

    /// Whether the statement ahead creates a table, a view or a dictionary.
    static constexpr bool at_creation(const token_stream& ahead) {
        if (ahead.at("REPLACE", "TABLE")) return true;
        if (!ahead.at("CREATE") && !ahead.at("ATTACH")) return false;
        const token what = ahead.peek(is(ahead.peek(), "OR") ? 3 : 1);
        constexpr text kinds[] = {"TABLE", "VIEW", "MATERIALIZED", "TEMPORARY", "DICTIONARY", "DEFINER", "SQL"};
        return is_one_of(what.value, kinds);
    }

    constexpr creation create() {
        creation how;
        head.position = tokens.position();
        how.replaces = tokens.accept("REPLACE");
        if (!how.replaces && !tokens.accept("ATTACH")) tokens.expect("CREATE");
        how.replaces = tokens.accept("OR", "REPLACE") || how.replaces;
        tokens.accept("TEMPORARY");
        security();
        const bool materialized = tokens.accept("MATERIALIZED");
        const bool is_view = tokens.accept("VIEW");
        const bool is_dictionary = !is_view && tokens.accept("DICTIONARY");
        if (!is_view && !is_dictionary) tokens.expect("TABLE");
        how.if_absent = if_not_exists();
        head.id = table_name();
        if (tokens.accept("UUID")) tokens.take();
        on_cluster();
        if (is_view)
            view(materialized);
        else if (is_dictionary)
            dictionary();
        else
            table(how);
        return how;
    }

protected:
    constexpr ~ddl_parser() = default;

    constexpr bool if_not_exists() {
        if (!tokens.accept("IF", "NOT")) return false;
        tokens.expect("EXISTS");
        return true;
    }

    constexpr void on_cluster() {
        if (tokens.accept("ON", "CLUSTER")) tokens.take();
    }

    /// A column after its name. `Nested` gives several.
    constexpr void column(const text& name, list<named_column>& out) {
        named_column added{.name = name};
        const bool is_simple = simple_type_index.contains(tokens.current().value);
        if (!is_simple && tokens.accept("Nested", "(")) return nested(name, out);
        if (is_simple ||
            (!at_element_end() && !at_default() && !at_column_option() && !tokens.at("NULL") && !tokens.at("NOT")))
            added.result = type_parser{tokens}.parse();
        if (!tokens.at(",")) column_properties(added);
        out.push(added);
    }

    constexpr expr_id index(const token& name) {
        const expr_id expressions = key();
        tokens.expect("TYPE");
        const expr_id kind = graph.add_string(tokens.name("an index's type"));
        const bool spaced = !tokens.at("(");
        const text rest = source_until([this] { return at_element_end(); });
        return make(expr_kind::binding, name.value, name.position, expressions, kind,
                    graph.add_string(spaced && !rest.empty() ? joined(' ', rest) : rest));
    }

    constexpr expr_id projection(const token& name) {
        return make(expr_kind::binding, name.value, name.position,
                    graph.add_string(source_until([this] { return at_element_end(); })));
    }

    /// `x`, `(x, y DESC)` or `tuple()`, as a list.
    constexpr expr_id key() {
        if (is_sorted_tuple()) {
            tokens.accept("tuple");
            tokens.skip();
            const expr_id keys = sort_keys();
            tokens.expect(")");
            return keys;
        }
        const expr_id whole = expression();
        if (whole == none) return none;
        if (tokens.accept("DESC"))
            return list_of(list<expr_id>{1, make(expr_kind::modifier, "DESC", graph[whole].position, whole)});
        tokens.accept("ASC");
        return list_of(is_call_of(whole, "tuple") ? graph.operands(whole) : range_of<expr_id>{&whole, 1});
    }

    constexpr void defining_query() {
        const int start = tokens.position();
        head.root = query();
        head.query_text = tokens.source_since(start);
    }

    constexpr expr_id appended(expr_id items, expr_id item) {
        list<expr_id> all;
        all.append(graph.operands(items));
        all.push(item);
        return list_of(all);
    }

    relation& head;

private:
    constexpr bool at_element_end() const {
        return tokens.at(",") || tokens.at(")") || tokens.at(";") || tokens.at_end() || tokens.at("AFTER") ||
               tokens.at("FIRST") || (tokens.at("SETTINGS") && !is(tokens.peek(), "("));
    }
    constexpr bool at_default() const {
        return tokens.at("DEFAULT") || tokens.at("MATERIALIZED") || tokens.at("ALIAS") || tokens.at("EPHEMERAL");
    }
    constexpr bool at_column_option() const {
        return tokens.at("CODEC") || tokens.at("COMMENT") || tokens.at("TTL") || tokens.at("STATISTICS") ||
               tokens.at("SETTINGS", "(") || tokens.at("COLLATE");
    }

    /// Whether the brackets ahead hold ASC or DESC, which no expression can.
    constexpr bool is_sorted_tuple() const {
        token_stream ahead = tokens;
        ahead.accept("tuple");
        return ahead.at("(") && ahead.brackets_hold([](const token& t) { return is(t, "DESC") || is(t, "ASC"); });
    }

    constexpr void nested(const text& name, list<named_column>& out) {
        do {
            const text field = tokens.name("a field's name");
            out.push({.name = joined(name, '.', field), .result = type_parser{tokens}.parse().array()});
        } while (tokens.accept(",") && !tokens.at(")"));
        tokens.expect(")");
        source_until([this] { return at_element_end(); });
    }

    constexpr void column_properties(named_column& added) {
        while (!at_element_end()) {
            if (tokens.accept("NOT", "NULL")) continue;
            if (tokens.accept("NULL")) {
                added.result.nullable = true;
            } else if (tokens.accept("PRIMARY", "KEY")) {
                head.primary_key =
                    appended(head.primary_key, make(expr_kind::identifier, added.name, tokens.position()));
            } else if (at_default()) {
                const token word = tokens.take();
                added.kind = is(word, "DEFAULT")        ? column_kind::defaulted
                             : is(word, "MATERIALIZED") ? column_kind::materialized
                             : is(word, "ALIAS")        ? column_kind::alias
                                                        : column_kind::ephemeral;
                if (added.kind != column_kind::ephemeral || (!at_element_end() && !at_column_option()))
                    added.value = expression();
            } else if (at_column_option()) {
                added.options =
                    source_until([this] { return at_element_end() || at_default() || tokens.at("PRIMARY", "KEY"); });
            } else {
                tokens.expected("`,` or `)` after the column `", added.name, '`');
            }
        }
    }

    /// INDEX and the like are also good names for columns.
    constexpr bool accept_element(const text& word) {
        return tokens.at(word) && !is(tokens.peek(2), ",") && !is(tokens.peek(2), ")") &&
               !names_a_type(tokens.peek().value) && tokens.accept(word);
    }

    static constexpr bool names_a_type(const text& word) {
        const int found = simple_type_index.find(word);
        return (found != none && simple_types[found].spelling == word) || word == "Nullable" ||
               word == "LowCardinality" || word == "Array";
    }

    /// Reads an element of a table that is no column, if one stands here.
    constexpr bool other_element() {
        if (!value_words.contains(tokens.current().value)) return false;
        if (accept_element("INDEX"))
            head.indexes = appended(head.indexes, index(tokens.take()));
        else if (accept_element("PROJECTION"))
            head.projections = appended(head.projections, projection(tokens.take()));
        else if (accept_element("CONSTRAINT") || tokens.accept("FOREIGN", "KEY"))
            source_until([this] { return tokens.at(","); });
        else if (tokens.accept("PRIMARY", "KEY"))
            head.primary_key = key();
        else
            return false;
        return true;
    }

    constexpr void elements(bool needs_types) {
        list<named_column> columns;
        tokens.expect("(");
        do {
            if (other_element()) continue;
            const int position = tokens.position();
            column(tokens.name("a column's name"), columns);
            named_column& added = columns.back();
            if (added.result.is_known() || added.value != none) continue;
            added.named_by_engine = true;
            if (needs_types) tokens.fail(position, "the column `", added.name, "` needs a type");
        } while (tokens.accept(",") && !tokens.at(")"));
        tokens.expect(")");
        head.declared = graph.add_columns(columns);
    }

    /// `MergeTree(date, [sampling,] key, granularity, ...)`, as it was written before PARTITION BY and ORDER BY.
    constexpr void keys_from_engine_arguments() {
        const range_of<expr_id> given = graph.operands(head.engine_arguments);
        int first = 0;
        while (first < given.size && graph[given[first]].is_string_literal()) ++first;
        int granularity = first + 2;
        while (granularity < given.size && !graph[given[granularity]].is_integer_literal()) ++granularity;
        if (granularity >= given.size) return;
        const expr_id sorting = given[granularity - 1];
        head.partition_by = appended(none, call("toYYYYMM", head.position, given[first]));
        head.order_by = is_call_of(sorting, "tuple") ? list_of(graph.operands(sorting)) : appended(none, sorting);
        list<expr_id> rest;
        for (int i = 0; i < given.size; ++i)
            if (i < first || i > granularity) rest.push(given[i]);
        head.engine_arguments = list_of(rest);
    }

    constexpr void table(creation& how) {
        if (tokens.at("(")) elements(true);
        head.kind = relation_kind::table;
        storage();
        tokens.accept("CLONE");
        tokens.accept("EMPTY");
        if (tokens.accept("AS")) {
            if (at_query() || tokens.at("(")) {
                defining_query();
                if (head.declared.count > 0) head.root = none;
            } else {
                how.like_position = tokens.position();
                how.like = table_name();
                if (tokens.at("(")) {  // a table function
                    skip_balanced();
                    head.engine = std::exchange(how.like, {}).name;
                } else if (how.like.database == "system") {  // its columns are not known
                    const node read{
                        .kind = node_kind::read, .database = "system", .name = std::exchange(how.like, {}).name};
                    head.root = graph.add(node{.input = graph.add(read), .position = how.like_position});
                }
            }
            storage();
        }
        if (head.declared.count == 0 && head.root == none && how.like.name.empty() &&
            (head.engine.empty() || head.is_merge_tree()))
            tokens.expected("the table's columns");
        if (head.engine.empty() && how.like.name.empty()) head.engine = "MergeTree";
        if (head.order_by == none && head.primary_key == none && head.is_merge_tree()) keys_from_engine_arguments();
        head.kind = kind_of_engine(head.engine);
    }

    constexpr bool at_key() const {
        return tokens.at("PARTITION", "BY") || tokens.at("ORDER", "BY") || tokens.at("PRIMARY", "KEY");
    }

    constexpr void storage() {
        while (true) {
            if (tokens.accept("ENGINE")) {
                tokens.accept("=");
                head.engine = tokens.name("an engine's name");
                if (tokens.at("(")) head.engine_arguments = list_of(bracketed());
            } else if (tokens.accept("PARTITION", "BY")) {
                head.partition_by = key();
            } else if (tokens.accept("ORDER", "BY")) {
                head.order_by = key();
            } else if (tokens.accept("PRIMARY", "KEY")) {
                head.primary_key = key();
            } else if (tokens.at("SAMPLE") || tokens.at("TTL") || tokens.at("SETTINGS") || tokens.at("COMMENT")) {
                const text more = source_until([this] {
                    return at_key() || tokens.at("AS") || tokens.at("POPULATE") || tokens.at("EMPTY", "AS") ||
                           tokens.at("EMPTY", "DEFINER") || tokens.at("DEFINER", "=") || tokens.at("SQL", "SECURITY") ||
                           tokens.at("CREATE") || tokens.at("ALTER");
                });
                head.options = head.options.empty() ? more : joined(head.options, '\n', more);
            } else {
                return;
            }
        }
    }

    constexpr void security() {
        while (tokens.at("DEFINER") || tokens.at("SQL", "SECURITY")) {
            if (tokens.accept("DEFINER")) {
                tokens.accept("=");
                tokens.take();
                head.runs_as_definer = true;
            } else {
                tokens.accept("SQL", "SECURITY");
                head.runs_as_definer = !is(tokens.take(), "INVOKER");
            }
        }
    }

    constexpr void view(bool materialized) {
        head.kind = materialized ? relation_kind::materialized_view : relation_kind::view;
        if (tokens.at("REFRESH"))
            source_until([this] {
                return tokens.at("TO") || tokens.at("(") || tokens.at("ENGINE") || tokens.at("AS") ||
                       tokens.at("EMPTY") || tokens.at("DEFINER") || tokens.at("SQL", "SECURITY");
            });
        if (tokens.accept("TO")) {
            const qualified_name target = table_name();
            head.targets = {graph.add(node{.kind = node_kind::read, .database = target.database, .name = target.name}),
                            1};
        }
        if (const int start = tokens.position(); tokens.at("(")) {
            elements(false);
            if (!materialized) head.options = tokens.source_since(start);  // for a query that is kept as written
        }
        if (tokens.at("(")) skip_balanced();  // SHOW CREATE repeats the names that a view was given
        storage();
        if (!tokens.accept("POPULATE")) tokens.accept("EMPTY");
        security();
        if (tokens.accept("COMMENT")) tokens.take();
        tokens.expect("AS");
        defining_query();
        if (tokens.accept("COMMENT")) tokens.take();
    }

    constexpr void dictionary() {
        head.kind = relation_kind::other;
        head.engine = "Dictionary";
        list<named_column> attributes;
        tokens.expect("(");
        do {
            attributes.push({.name = tokens.name("an attribute's name"), .result = type_parser{tokens}.parse()});
            source_until([this] { return tokens.at(","); });
        } while (tokens.accept(",") && !tokens.at(")"));
        tokens.expect(")");
        head.declared = graph.add_columns(attributes);
        source_until([this] { return tokens.at("CREATE"); });
    }
};

/// The parser of whole statements.
class sql_parser final : public ddl_parser {
public:
    using ddl_parser::ddl_parser;
};

/// Gives a table made `AS` another that one's columns, and its engine and keys unless it has its own.
/// `model` may be bound or not; the copy is not.
constexpr void copy_structure(const relation& model, owned_relation& into) {
    const auto copy = [&](expr_id id) {
        if (id == none) return none;
        return copy_expr(model.body, id, into.graph, [&](expr_id term) {
            const expr& e = model.body[term];
            return e.kind == expr_kind::column ? into.graph.add({.kind = expr_kind::identifier, .name = e.name}) : none;
        });
    };
    relation& head = into.head;
    if (head.declared.count == 0) {
        list<named_column> columns;
        columns.append(columns_of(model));
        for (named_column& column : columns) column.value = model.declared.count > 0 ? copy(column.value) : none;
        head.declared = into.graph.add_columns(columns);
    }
    if (head.engine.empty()) {
        head.engine = model.engine;
        head.engine_arguments = copy(model.engine_arguments);
        head.kind = kind_of_engine(head.engine);
        if (head.options.empty()) head.options = model.options;
    }
    if (!head.is_merge_tree()) return;
    if (head.order_by == none && head.primary_key == none) head.order_by = copy(model.order_by);
    if (head.primary_key == none && model.primary_key != model.order_by) head.primary_key = copy(model.primary_key);
    if (head.partition_by == none) head.partition_by = copy(model.partition_by);
    head.indexes = copy(model.indexes);
    head.projections = copy(model.projections);
}

}  // namespace pushdown::detail
