#pragma once

#include "pushdown/parse/grammar/columns.hpp"
#include "pushdown/parse/grammar/storage.hpp"
#include "pushdown/parse/table_engines.hpp"
#include "pushdown/parse/table_functions.hpp"
#include "pushdown/parse/table_name.hpp"

/// CREATE TABLE, CREATE VIEW and their kin, into a relation whose names are not yet bound.
namespace pushdown::detail::grammar {

/// What CREATE says besides the relation itself.
struct creation {
    bool replaces = false;
    bool if_absent = false;
    bool temporary = false;
    qualified_name like;  ///< `CREATE TABLE ... AS like`.
    int like_position = none;
};

/// Whether the statement ahead creates a table, a view or a dictionary.
constexpr bool at_creation(const token_stream& ahead) {
    if (ahead.at("REPLACE", "TABLE") || ahead.at("REPLACE", "DICTIONARY")) return true;
    if (!ahead.at("CREATE") && !ahead.at("ATTACH")) return false;
    const token what = ahead.peek(is(ahead.peek(), "OR") ? 3 : 1);
    constexpr text kinds[] = {"TABLE",   "VIEW", "MATERIALIZED", "TEMPORARY", "DICTIONARY",
                              "DEFINER", "SQL",  "WINDOW",       "LIVE"};
    return is_one_of(what.value, kinds);
}

constexpr bool if_not_exists(parser& p) {
    if (!p.tokens.accept("IF", "NOT")) return false;
    p.tokens.expect("EXISTS");
    return true;
}

constexpr void on_cluster(parser& p) {
    if (p.tokens.accept("ON", "CLUSTER")) p.tokens.take();
}

constexpr void query_settings(parser& p) {
    for_each_assignment(p.tokens, [&](const assignment& one) { p.note_setting(one); });
}

/// The FORMAT and SETTINGS that may end any statement.
constexpr void statement_end(parser& p) {
    if (p.tokens.accept("SETTINGS")) query_settings(p);
    if (p.tokens.accept("FORMAT")) p.tokens.name("a format's name");
    if (p.tokens.accept("SETTINGS")) query_settings(p);
}

constexpr void defining_query(parser& p, relation& head) {
    const int start = p.tokens.position();
    head.root = p.query();
    head.query_text = p.tokens.source_since(start);
}

/// SQL SECURITY decides, and a DEFINER alone implies it.
constexpr void security(parser& p, relation& head) {
    bool decided = false;
    while (p.tokens.at("DEFINER") || p.tokens.at("SQL", "SECURITY")) {
        if (p.tokens.accept("DEFINER")) {
            p.tokens.accept("=");
            do p.tokens.skip();
            while (p.tokens.accept("@"));
            head.runs_as_definer = head.runs_as_definer || !decided;
        } else {
            p.tokens.accept("SQL", "SECURITY");
            head.runs_as_definer = !p.tokens.accept("INVOKER");
            if (head.runs_as_definer && !p.tokens.accept("NONE")) p.tokens.expect("DEFINER");
            decided = true;
        }
    }
}

/// Its columns are known where it always has the same, or states them first.
constexpr void table_function(parser& p, relation& head, const text& name) {
    head.engine = name;
    const token first = p.tokens.peek();
    if (name == "merge" || name == "cluster" || name == "clusterAllReplicas")
        head.engine_arguments = p.list_of(bracketed(p));
    else
        p.tokens.skip_balanced();
    if (head.declared.count > 0) return;
    list<named_column> columns;
    if (const named_column only = generated_column(name); !only.name.empty()) columns.push(only);
    constexpr text structured[] = {"generateRandom", "values", "null"};
    if (first.kind == token_kind::string && is_one_of(name, structured)) {
        failure problem;
        token_stream structure{first.value.view(), p.tokens.store, problem};
        do {
            const text column_name = structure.name("a name");
            if (structure.at("Nested")) return;
            columns.push({column_name, type_parser{structure}.parse().or_null(p.assumed.nullable_by_default)});
        } while (structure.accept(","));
        if (problem.failed || !structure.at_end()) return;
    }
    head.declared = p.graph.add_columns(columns);
}

/// The table or the table function after AS.
constexpr void model(parser& p, relation& head, creation& how) {
    how.like_position = p.tokens.position();
    const qualified_name id = read_table_name(p.tokens);
    if (p.tokens.at("(")) {
        table_function(p, head, id.name);
    } else if (id.database == "system") {  // its columns are not known
        const node read{.kind = node_kind::read, .database = id.database, .name = id.name};
        head.root = p.graph.add(node{.input = p.graph.add(read), .span = p.since(how.like_position)});
    } else {
        how.like = id;
    }
}

constexpr void table(parser& p, relation& head, creation& how) {
    if (p.tokens.at("(")) elements(p, head, true);
    head.kind = relation_kind::table;
    storage(p, head);
    p.tokens.accept("CLONE");
    p.tokens.accept("EMPTY");
    if (p.tokens.accept("AS")) {
        if (at_query(p) || p.tokens.at("(")) {
            defining_query(p, head);
            if (head.declared.count > 0) head.root = no_node;
        } else {
            model(p, head, how);
        }
        storage(p, head);
    }
    if (head.declared.count == 0 && head.root == no_node && how.like.name.empty() &&
        (head.engine.empty() || head.is_merge_tree()))
        p.tokens.expected("the table's columns");
    if (head.engine.empty() && how.like.name.empty())
        head.engine = how.temporary ? text{"Memory"} : p.assumed.table_engine;
    if (head.order_by == no_expr && head.primary_key == no_expr && head.is_merge_tree())
        keys_from_engine_arguments(p, head);
    head.kind = kind_of_engine(head.engine);
}

constexpr void target(parser& p, relation& head) {
    if (p.tokens.accept("INNER", "UUID")) return skip_string(p);
    const qualified_name id = read_table_name(p.tokens);
    head.targets = {p.graph.add(node{.kind = node_kind::read, .database = id.database, .name = id.name}), 1};
}

constexpr void view(parser& p, relation& head, bool materialized) {
    head.kind = materialized ? relation_kind::materialized_view : relation_kind::view;
    head.is_refreshed = p.tokens.at("REFRESH");
    if (head.is_refreshed)
        p.source_until([&] {
            return p.tokens.at("TO") || p.tokens.at("(") || p.tokens.at("ENGINE") || p.tokens.at("AS") ||
                   p.tokens.at("EMPTY") || p.tokens.at("DEFINER") || p.tokens.at("SQL", "SECURITY");
        });
    if (p.tokens.accept("TO")) target(p, head);
    if (const int start = p.tokens.position(); p.tokens.at("(")) {
        elements(p, head, false);
        if (!materialized) head.options = p.tokens.source_since(start);  // for a query that is kept as written
    }
    if (p.tokens.at("(")) p.tokens.skip_balanced();  // SHOW CREATE repeats the names that a view was given
    storage(p, head);
    if (materialized && head.targets.count == 0 && head.engine.empty()) head.engine = p.assumed.table_engine;
    if (!p.tokens.accept("POPULATE")) p.tokens.accept("EMPTY");
    security(p, head);
    if (p.tokens.accept("COMMENT")) skip_string(p);
    p.tokens.expect("AS");
    defining_query(p, head);
    if (p.tokens.accept("COMMENT")) skip_string(p);
}

/// A window view or a live view is known only by its name.
constexpr void stream_view(parser& p, relation& head, const token& kind) {
    head.kind = relation_kind::other;
    head.engine = is(kind, "LIVE") ? text{"LiveView"} : text{"WindowView"};
    p.source_until([&] { return p.tokens.at("CREATE"); });
}

constexpr void dictionary(parser& p, relation& head) {
    head.kind = relation_kind::other;
    head.engine = "Dictionary";
    list<named_column> attributes;
    p.tokens.expect("(");
    do {
        attributes.push({.name = p.tokens.name("an attribute's name"), .result = type_parser{p.tokens}.parse()});
        const auto ends = [&] { return p.tokens.at(",") || p.tokens.at("DEFAULT"); };
        for (p.source_until(ends); p.tokens.accept("DEFAULT"); p.source_until(ends)) {
            attributes.back().kind = column_kind::defaulted;
            attributes.back().value = p.expression();
        }
    } while (p.tokens.accept(",") && !p.tokens.at(")"));
    p.tokens.expect(")");
    head.declared = p.graph.add_columns(attributes);
    if (p.tokens.accept("PRIMARY", "KEY")) comma_separated(p);
    while (p.tokens.accept("SOURCE") || p.tokens.accept("LAYOUT") || p.tokens.accept("LIFETIME") ||
           p.tokens.accept("RANGE") || (p.tokens.at("SETTINGS", "(") && p.tokens.accept("SETTINGS"))) {
        constexpr text listing[] = {"FLAT", "HASHED", "HASHED_ARRAY", "SPARSE_HASHED", "COMPLEX_KEY_HASHED"};
        head.lists_keys = head.lists_keys || is_one_of(p.tokens.peek().value, listing);
        skip_brackets(p);
    }
    if (p.tokens.accept("COMMENT")) skip_string(p);
}

constexpr creation created(parser& p, relation& head) {
    creation how;
    head.position = p.tokens.position();
    how.replaces = p.tokens.accept("REPLACE");
    if (!how.replaces && !p.tokens.accept("ATTACH")) p.tokens.expect("CREATE");
    how.replaces = p.tokens.accept("OR", "REPLACE") || how.replaces;
    how.temporary = p.tokens.accept("TEMPORARY");
    head.runs_as_definer = p.assumed.views_run_as_definer && p.tokens.at("VIEW");
    security(p, head);
    const token kind = p.tokens.current();
    const bool is_stream = p.tokens.accept("WINDOW") || p.tokens.accept("LIVE");
    const bool materialized = p.tokens.accept("MATERIALIZED");
    const bool is_view = p.tokens.accept("VIEW");
    const bool is_dictionary = !is_view && p.tokens.accept("DICTIONARY");
    if (!is_view && !is_dictionary) p.tokens.expect("TABLE");
    how.if_absent = if_not_exists(p);
    head.id = read_table_name(p.tokens);
    if (p.tokens.accept("UUID")) skip_string(p);
    if (p.tokens.accept("FROM")) skip_string(p);
    on_cluster(p);
    if (is_stream)
        stream_view(p, head, kind);
    else if (is_view)
        view(p, head, materialized);
    else if (is_dictionary)
        dictionary(p, head);
    else
        table(p, head, how);
    statement_end(p);
    return how;
}

/// The statement's own SETTINGS come last and bear on all of it, so it is read again where they matter.
constexpr creation create(parser& p, relation& head, const creation_settings& session = {}) {
    const int start = p.tokens.position();
    const relation blank = head;
    p.define_under(session);
    const creation how = created(p, head);
    if (p.stated == p.assumed || p.tokens.problem.failed) return how;
    p.assumed = p.stated;
    head = blank;
    p.as_written_only = false;
    p.tokens.resume_at(start);
    return created(p, head);
}

}  // namespace pushdown::detail::grammar
