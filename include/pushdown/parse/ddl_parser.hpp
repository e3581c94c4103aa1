#pragma once

#include "pushdown/parse/element_parser.hpp"
#include "pushdown/parse/table_copy.hpp"

namespace pushdown::detail {

/// What CREATE says besides the relation itself.
struct creation {
    bool replaces = false;
    bool if_absent = false;
    bool temporary = false;
    qualified_name like;  ///< `CREATE TABLE ... AS like`.
    int like_position = none;
};

/// CREATE TABLE, CREATE VIEW and their kin, into a relation whose names are not yet bound.
class ddl_parser : public element_parser {
public:
    using element_parser::element_parser;

    /// Whether the statement ahead creates a table, a view or a dictionary.
    static constexpr bool at_creation(const token_stream& ahead) {
        if (ahead.at("REPLACE", "TABLE") || ahead.at("REPLACE", "DICTIONARY")) return true;
        if (!ahead.at("CREATE") && !ahead.at("ATTACH")) return false;
        const token what = ahead.peek(is(ahead.peek(), "OR") ? 3 : 1);
        constexpr text kinds[] = {"TABLE",   "VIEW", "MATERIALIZED", "TEMPORARY", "DICTIONARY",
                                  "DEFINER", "SQL",  "WINDOW",       "LIVE"};
        return is_one_of(what.value, kinds);
    }

    /// The statement's own SETTINGS come last and bear on all of it, so it is read again where they matter.
    constexpr creation create(const creation_settings& session = {}) {
        const int start = tokens.position();
        const relation blank = head;
        define_under(session);
        const creation how = created();
        if (stated == assumed || tokens.problem.failed) return how;
        assumed = stated;
        head = blank;
        as_written_only = false;
        tokens.resume_at(start);
        return created();
    }

    /// The FORMAT and SETTINGS that may end any statement.
    constexpr void statement_end() {
        if (tokens.accept("SETTINGS")) query_settings();
        if (tokens.accept("FORMAT")) tokens.name("a format's name");
        if (tokens.accept("SETTINGS")) query_settings();
    }

    /// Reads SAMPLE BY, TTL, SETTINGS or COMMENT, if one stands here. They are kept only as text.
    constexpr bool table_option() {
        if (tokens.accept("SAMPLE", "BY"))
            expression();
        else if (tokens.accept("TTL"))
            lifetimes();
        else if (tokens.accept("SETTINGS"))
            for_each_assignment(tokens, [this](const assignment& one) { table_setting(one); });
        else if (tokens.accept("COMMENT"))
            skip_string();
        else
            return false;
        return true;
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

    constexpr void defining_query() {
        const int start = tokens.position();
        head.root = query();
        head.query_text = tokens.source_since(start);
    }

    /// SQL SECURITY decides, and a DEFINER alone implies it.
    constexpr void security() {
        bool decided = false;
        while (tokens.at("DEFINER") || tokens.at("SQL", "SECURITY")) {
            if (tokens.accept("DEFINER")) {
                tokens.accept("=");
                do tokens.skip();
                while (tokens.accept("@"));
                head.runs_as_definer = head.runs_as_definer || !decided;
            } else {
                tokens.accept("SQL", "SECURITY");
                head.runs_as_definer = !tokens.accept("INVOKER");
                if (head.runs_as_definer && !tokens.accept("NONE")) tokens.expect("DEFINER");
                decided = true;
            }
        }
    }

    /// Only the settings of the MergeTree family are known by name.
    constexpr void table_setting(const assignment& given) {
        stated.heed(given);
        if (head.engine.empty() ? head.order_by != no_expr : head.is_merge_tree())
            check_setting(tokens.problem, given.position, given.name, setting_of::merge_tree);
    }

private:
    constexpr creation created() {
        creation how;
        head.position = tokens.position();
        how.replaces = tokens.accept("REPLACE");
        if (!how.replaces && !tokens.accept("ATTACH")) tokens.expect("CREATE");
        how.replaces = tokens.accept("OR", "REPLACE") || how.replaces;
        how.temporary = tokens.accept("TEMPORARY");
        head.runs_as_definer = assumed.views_run_as_definer && tokens.at("VIEW");
        security();
        const token kind = tokens.current();
        const bool is_stream = tokens.accept("WINDOW") || tokens.accept("LIVE");
        const bool materialized = tokens.accept("MATERIALIZED");
        const bool is_view = tokens.accept("VIEW");
        const bool is_dictionary = !is_view && tokens.accept("DICTIONARY");
        if (!is_view && !is_dictionary) tokens.expect("TABLE");
        how.if_absent = if_not_exists();
        head.id = table_name();
        if (tokens.accept("UUID")) skip_string();
        if (tokens.accept("FROM")) skip_string();
        on_cluster();
        if (is_stream)
            stream_view(kind);
        else if (is_view)
            view(materialized);
        else if (is_dictionary)
            dictionary();
        else
            table(how);
        statement_end();
        return how;
    }

    constexpr void query_settings() {
        for_each_assignment(tokens, [this](const assignment& one) { note_setting(one); });
    }

    /// A table's TTL. The further items of a GROUP BY or a SET read as rules do, so they need no loop of their own.
    constexpr void lifetimes() {
        do {
            expression();
            if (tokens.accept("TO", "DISK") || tokens.accept("TO", "VOLUME")) {
                tokens.accept("IF", "EXISTS");
                skip_string();
            } else if (tokens.accept("RECOMPRESS", "CODEC")) {
                skip_brackets();
            }
            tokens.accept("DELETE");
            if (tokens.accept("WHERE")) expression();
            if (tokens.accept("GROUP", "BY")) expression();
            if (tokens.accept("SET")) expression();
        } while (tokens.accept(","));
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
        head.partition_by = appended(no_expr, call("toYYYYMM", head.position, given[first]));
        head.order_by = is_call_of(sorting, "tuple") ? list_of(graph.operands(sorting)) : appended(no_expr, sorting);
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
                if (head.declared.count > 0) head.root = no_node;
            } else {
                model(how);
            }
            storage();
        }
        if (head.declared.count == 0 && head.root == no_node && how.like.name.empty() &&
            (head.engine.empty() || head.is_merge_tree()))
            tokens.expected("the table's columns");
        if (head.engine.empty() && how.like.name.empty())
            head.engine = how.temporary ? text{"Memory"} : assumed.table_engine;
        if (head.order_by == no_expr && head.primary_key == no_expr && head.is_merge_tree())
            keys_from_engine_arguments();
        head.kind = kind_of_engine(head.engine);
    }

    /// The table or the table function after AS.
    constexpr void model(creation& how) {
        how.like_position = tokens.position();
        const qualified_name id = table_name();
        if (tokens.at("(")) {
            table_function(id.name);
        } else if (id.database == "system") {  // its columns are not known
            const node read{.kind = node_kind::read, .database = id.database, .name = id.name};
            head.root = graph.add(node{.input = graph.add(read), .position = how.like_position});
        } else {
            how.like = id;
        }
    }

    /// Its columns are known where it always has the same, or states them first.
    constexpr void table_function(const text& name) {
        head.engine = name;
        const token first = tokens.peek();
        if (name == "merge" || name == "cluster" || name == "clusterAllReplicas")
            head.engine_arguments = list_of(bracketed());
        else
            tokens.skip_balanced();
        if (head.declared.count > 0) return;
        list<named_column> columns;
        if (const named_column only = generated_column(name); !only.name.empty()) columns.push(only);
        constexpr text structured[] = {"generateRandom", "values", "null"};
        if (first.kind == token_kind::string && is_one_of(name, structured)) {
            failure problem;
            token_stream structure{first.value.view(), tokens.store, problem};
            do {
                const text column_name = structure.name("a name");
                if (structure.at("Nested")) return;
                columns.push({column_name, type_parser{structure}.parse().or_null(assumed.nullable_by_default)});
            } while (structure.accept(","));
            if (problem.failed || !structure.at_end()) return;
        }
        head.declared = graph.add_columns(columns);
    }

    constexpr void storage() {
        while (true) {
            const int start = tokens.position();
            if (tokens.accept("ENGINE")) {
                engine();
            } else if (tokens.accept("PARTITION", "BY")) {
                head.partition_by = key();
            } else if (tokens.accept("ORDER", "BY")) {
                head.order_by = key();
            } else if (tokens.accept("PRIMARY", "KEY")) {
                head.primary_key = key();
            } else if (table_option()) {
                while (table_option()) {
                }
                const text more = tokens.source_since(start);
                head.options = head.options.empty() ? more : joined(head.options, '\n', more);
            } else {
                return;
            }
        }
    }

    /// A short name may be near another by chance, as Hive is to File.
    constexpr void engine() {
        tokens.accept("=");
        const token name = tokens.current();
        head.engine = tokens.name("an engine's name");
        if (head.engine.size > 7 && !head.engine.starts_with("Shared"))
            refuse_near_miss(tokens, name, engine_names::table_engines, "engine");
        if (tokens.at("(")) head.engine_arguments = list_of(bracketed());
    }

    constexpr void view(bool materialized) {
        head.kind = materialized ? relation_kind::materialized_view : relation_kind::view;
        if (tokens.at("REFRESH"))
            source_until([this] {
                return tokens.at("TO") || tokens.at("(") || tokens.at("ENGINE") || tokens.at("AS") ||
                       tokens.at("EMPTY") || tokens.at("DEFINER") || tokens.at("SQL", "SECURITY");
            });
        if (tokens.accept("TO")) target();
        if (const int start = tokens.position(); tokens.at("(")) {
            elements(false);
            if (!materialized) head.options = tokens.source_since(start);  // for a query that is kept as written
        }
        if (tokens.at("(")) tokens.skip_balanced();  // SHOW CREATE repeats the names that a view was given
        storage();
        if (materialized && head.targets.count == 0 && head.engine.empty()) head.engine = assumed.table_engine;
        if (!tokens.accept("POPULATE")) tokens.accept("EMPTY");
        security();
        if (tokens.accept("COMMENT")) skip_string();
        tokens.expect("AS");
        defining_query();
        if (tokens.accept("COMMENT")) skip_string();
    }

    constexpr void target() {
        if (tokens.accept("INNER", "UUID")) return skip_string();
        const qualified_name id = table_name();
        head.targets = {graph.add(node{.kind = node_kind::read, .database = id.database, .name = id.name}), 1};
    }

    /// A window view or a live view is known only by its name.
    constexpr void stream_view(const token& kind) {
        head.kind = relation_kind::other;
        head.engine = is(kind, "LIVE") ? text{"LiveView"} : text{"WindowView"};
        source_until([this] { return tokens.at("CREATE"); });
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
        if (tokens.accept("PRIMARY", "KEY")) comma_separated();
        while (tokens.accept("SOURCE") || tokens.accept("LAYOUT") || tokens.accept("LIFETIME") ||
               tokens.accept("RANGE") || (tokens.at("SETTINGS", "(") && tokens.accept("SETTINGS")))
            skip_brackets();
        if (tokens.accept("COMMENT")) skip_string();
    }
};

/// The parser of whole statements.
class sql_parser final : public ddl_parser {
public:
    using ddl_parser::ddl_parser;
};

}  // namespace pushdown::detail
