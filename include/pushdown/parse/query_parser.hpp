#pragma once

#include "pushdown/parse/creation_settings.hpp"
#include "pushdown/parse/expression_parser.hpp"
#include "pushdown/plan/relation.hpp"
#include "pushdown/plan/setting_names.hpp"

namespace pushdown::detail {

/// A name, or the `{name:Identifier}` that stands for one.
constexpr text read_name_part(token_stream& tokens) {
    if (!tokens.accept("{")) return tokens.name("a table's name");
    string_buffer whole;
    whole << '{' << tokens.name("a parameter's name") << ":Identifier}";
    for (const text& word : {text{":"}, text{"Identifier"}, text{"}"}}) tokens.expect(word);
    return tokens.store.keep(whole);
}

constexpr qualified_name read_table_name(token_stream& tokens) {
    const text first = read_name_part(tokens);
    return tokens.accept(".") ? qualified_name{first, read_name_part(tokens)} : qualified_name{{}, first};
}

/// SELECT and its clauses, joins and set operations.
class query_parser : public expression_parser {
public:
    using expression_parser::expression_parser;

    constexpr node_id query() override {
        const token_stream::level nested{tokens};
        return set_operations(branch());
    }

    /// A query, perhaps with FORMAT and SETTINGS after it. The format's name is returned too.
    constexpr node_id statement(text& format) {
        const node_id root = query();
        if (tokens.at("INTO", "OUTFILE"))
            tokens.fail(tokens.position(), "INTO OUTFILE is for clickhouse-client; leave it out");
        if (tokens.accept("FORMAT")) format = tokens.name("a format's name");
        if (tokens.accept("SETTINGS")) {
            const expr_id all = settings(graph.nodes[root].settings);
            graph.edit(root).settings = all;
            graph.edit(root).as_written_only = graph.nodes[root].as_written_only || as_written_only;
        }
        return root;
    }

    constexpr qualified_name table_name() { return read_table_name(tokens); }

protected:
    constexpr ~query_parser() = default;

    constexpr expr_id window(expr_id function) override {
        expr head{.kind = expr_kind::window, .position = tokens.position()};
        const bool bracket = tokens.accept("(");
        expr_id base = no_expr;
        if (!bracket || (is_name(tokens.current()) && !tokens.at("PARTITION") && !tokens.at("ORDER") && !at_frame()))
            base = make(expr_kind::identifier, tokens.name("a window's name"), head.position);
        const expr_id partition = bracket && tokens.accept("PARTITION", "BY") ? key_list() : list_of({});
        const expr_id order = bracket && tokens.accept("ORDER", "BY") ? sort_keys() : list_of({});
        if (bracket && at_frame()) head.name = frame();
        if (bracket) tokens.expect(")");
        const expr_id parts[] = {function, partition, order, base};
        return add(head, {parts, base == no_expr ? 3 : 4});
    }

    constexpr expr_id settings(expr_id earlier = no_expr) {
        list<expr_id> items;
        items.append(graph.operands(earlier));
        do {
            if (token_stream ahead = tokens; in_definition_) note_setting(read_assignment(ahead));
            items.push(binding());
        } while (tokens.accept(","));
        return list_of(items);
    }

    /// From here on, the text is one that the engine stores, having filled in what it leaves unsaid.
    constexpr void define_under(const creation_settings& session) {
        assumed = stated = session;
        in_definition_ = true;
    }

    constexpr void note_setting(const assignment& given) {
        check_setting(tokens.problem, given.position, given.name);
        stated.heed(given);
    }

    constexpr expr_id sort_keys() {
        list<expr_id> keys;
        do keys.push(sort_key());
        while (tokens.accept(","));
        return list_of(keys);
    }

    creation_settings assumed;
    creation_settings stated;  ///< `assumed`, after the SETTINGS read so far.

private:
    constexpr expr_id key_list(bool in_brackets = false) {
        if (in_brackets) return list_of(bracketed());
        return list_of(comma_separated());
    }

    constexpr bool at_frame() const { return tokens.at("ROWS") || tokens.at("RANGE") || tokens.at("GROUPS"); }

    /// A window's frame, as the engine spells it.
    constexpr text frame() {
        string_buffer out;
        const token unit = tokens.take();
        out << (is(unit, "ROWS") ? text{"ROWS"} : is(unit, "RANGE") ? text{"RANGE"} : text{"GROUPS"}) << " BETWEEN ";
        const bool has_end = tokens.accept("BETWEEN");
        frame_bound(out);
        out << " AND ";
        if (has_end) tokens.expect("AND");
        has_end ? frame_bound(out) : void(out << "CURRENT ROW");
        return tokens.store.keep(out);
    }

    constexpr void frame_bound(string_buffer& out) {
        if (tokens.accept("CURRENT", "ROW")) return void(out << "CURRENT ROW");
        if (tokens.accept("UNBOUNDED")) {
            out << "UNBOUNDED";
        } else if (const int start = tokens.position(); expression(precedence::sum) != no_expr) {
            // It stays text, in which a name would not be expanded.
            const text distance = tokens.source_since(start);
            as_written_only = as_written_only || !integer_value(distance);
            out << distance;
        }
        const bool precedes = tokens.accept("PRECEDING");
        if (!precedes) tokens.expect("FOLLOWING");
        out << (precedes ? text{" PRECEDING"} : text{" FOLLOWING"});
    }

    /// A setting without a value is switched on.
    constexpr expr_id binding() {
        const int position = tokens.position();
        const text name = tokens.name("a setting's name");
        if (!tokens.accept("=")) return make(expr_kind::binding, name, position, graph.add_integer(1));
        as_written_only = as_written_only || tokens.at("DEFAULT") || (tokens.at("{") && !is_name(tokens.peek()));
        return make(expr_kind::binding, name, position, expression());
    }

    constexpr node_id branch() {
        if (!tokens.accept("(")) return select();
        const node_id inner = query();
        tokens.expect(")");
        return inner;
    }

    /// INTERSECT binds more strongly than UNION and EXCEPT.
    constexpr node_id set_operations(node_id first) override { return chain(chain(first, true), false); }

    constexpr node_id chain(node_id first, bool intersections) {
        list<expr_id> branches;
        node combined{.kind = node_kind::set_operation, .position = tokens.position()};
        const auto close = [&] {
            combined.arguments = list_of(branches);
            branches.truncate(0);
            return graph.add(combined);
        };
        int changes = 0;
        while (intersections ? tokens.at("INTERSECT") : tokens.at("UNION") || tokens.at("EXCEPT")) {
            const text name = set_operator();
            if (!branches.empty() && (name != combined.name || !name.starts_with("UNION"))) first = close();
            if (branches.empty()) branches.push(subquery(first, combined.position));
            if (branches.size() == 1 && ++changes > limits::nesting)
                tokens.fail(combined.position, "nested more than ", limits::nesting, " deep");
            combined.name = name;
            branches.push(subquery(intersections ? branch() : chain(branch(), true), combined.position));
        }
        return branches.empty() ? first : close();
    }

    constexpr text set_operator() {
        const token word = tokens.take();
        text mode;
        if (tokens.at("ALL") || tokens.at("DISTINCT")) {
            mode = tokens.take().value;
        } else if (in_definition_) {
            mode = is(word, "UNION")    ? assumed.union_mode
                   : is(word, "EXCEPT") ? assumed.except_mode
                                        : assumed.intersect_mode;
            as_written_only = as_written_only || mode.empty();  // the server's profile chose it
        }
        const bool all = equal_ignoring_case(mode, "ALL");
        const bool distinct = equal_ignoring_case(mode, "DISTINCT");
        if (is(word, "UNION")) return all ? text{"UNION ALL"} : distinct ? text{"UNION DISTINCT"} : text{"UNION"};
        if (is(word, "EXCEPT")) return all ? text{"EXCEPT ALL"} : distinct ? text{"EXCEPT DISTINCT"} : text{"EXCEPT"};
        return all ? text{"INTERSECT ALL"} : distinct ? text{"INTERSECT DISTINCT"} : text{"INTERSECT"};
    }

    constexpr node_id select() {
        node s{.position = tokens.position()};
        if (tokens.accept("WITH")) s.with = with_clause();
        if (tokens.accept("FROM")) s.input = sources();
        tokens.expect("SELECT");
        if (tokens.accept("DISTINCT", "ON")) {
            s.limit_by = list_of(bracketed());
            s.limit_by_count = graph.add_integer(1);
        } else if (!at_modifier("ALL") || is(tokens.peek(), "FROM") || !tokens.accept("ALL")) {
            s.distinct = tokens.accept("DISTINCT");
        }
        if (tokens.at("TOP") && (tokens.peek().kind == token_kind::number || is(tokens.peek(), "(")) &&
            tokens.accept("TOP")) {
            s.limit = primary();
            s.with_ties = tokens.accept("WITH", "TIES");
        }
        select_list(s);
        if (tokens.accept("FROM")) s.input = sources();
        if (tokens.accept("PREWHERE")) s.prewhere = aliased();
        if (tokens.accept("WHERE")) s.where = aliased();
        group_by(s);
        if (tokens.accept("HAVING")) s.having = aliased();
        if (tokens.accept("WINDOW")) s.windows = named_windows();
        if (tokens.accept("QUALIFY")) s.qualify = aliased();
        if (tokens.accept("ORDER", "BY")) s.order_by = sort_keys();
        if (tokens.accept("INTERPOLATE")) {
            if (tokens.at("(")) tokens.skip_balanced();
            as_written_only = true;
        }
        limits_of(s);
        if (tokens.accept("SETTINGS")) s.settings = settings();
        s.as_written_only = as_written_only;
        return graph.add(s);
    }

    /// A CTE is a binding of its subquery, with the `integer` 1 if it is MATERIALIZED; anything else is an alias.
    constexpr expr_id with_clause() {
        if (tokens.at("RECURSIVE") && !is(tokens.peek(), "AS") && tokens.accept("RECURSIVE")) as_written_only = true;
        list<expr_id> items;
        do items.push(at_cte() ? cte() : aliased());
        while (tokens.accept(",") && !tokens.at("SELECT"));
        return list_of(items);
    }

    /// `name [(columns)] AS [MATERIALIZED] (`.
    constexpr bool at_cte() const {
        token_stream ahead = tokens;
        if (!is_name(ahead.take())) return false;
        if (ahead.accept("(")) {
            while (is_name(ahead.current()) || ahead.at(",")) ahead.skip();
            if (!ahead.accept(")")) return false;
        }
        return ahead.accept("AS") && (ahead.at("(") || ahead.at("MATERIALIZED", "("));
    }

    constexpr expr_id cte() {
        const token name = tokens.take();
        const expr_id names = tokens.at("(") ? list_of(bracketed()) : no_expr;
        tokens.expect("AS");
        const bool materialized = tokens.accept("MATERIALIZED");
        as_written_only = as_written_only || materialized;
        const expr_id body = subquery(renamed(branch(), names), name.position);
        return add({.kind = expr_kind::binding,
                    .name = name.value,
                    .integer = materialized ? 1 : 0,
                    .position = name.position},
                   {&body, 1});
    }

    /// The query with its columns called `names`, in order: `SELECT *` with these as its arguments.
    constexpr node_id renamed(node_id query, expr_id names) {
        if (names == no_expr) return query;
        const int position = graph.nodes[query].position;
        const node_id source = graph.add(node{.kind = node_kind::subquery, .input = query, .position = position});
        return graph.add(node{.input = source, .arguments = names, .position = position});
    }

    /// A column may be called `from`.
    constexpr bool at_from_clause() const {
        if (!tokens.at("FROM")) return false;
        const token next = tokens.peek();
        constexpr text after_a_column[] = {"FROM", "AS", "IN", "NOT", "LIKE", "ILIKE", "IS", "BETWEEN"};
        return next.kind == token_kind::symbol ? is(next, "(") || is(next, "{")
                                               : !is_one_of(next.value, after_a_column);
    }

    constexpr void select_list(node& s) {
        if (at_from_clause()) tokens.expected("an expression");
        list<named_column> items;
        do {
            const expr_id value = expression();
            items.push({.name = alias(true), .value = value});
        } while (tokens.accept(",") && !at_from_clause());
        s.columns = graph.add_columns(items);
    }

    constexpr void group_by(node& s) {
        if (tokens.accept("GROUP", "BY")) {
            if (tokens.accept("ALL")) {
                s.group_by_all = true;
            } else if (tokens.accept("GROUPING", "SETS")) {
                s.groups = grouping::sets;
                s.group_by = grouping_sets();
            } else if (tokens.at("ROLLUP", "(") || tokens.at("CUBE", "(")) {
                s.groups = is(tokens.take(), "CUBE") ? grouping::cube : grouping::rollup;
                s.group_by = list_of(bracketed());
            } else {
                s.group_by = list_of(comma_separated());
            }
        }
        if (tokens.accept("WITH", "ROLLUP")) s.groups = grouping::rollup;
        if (tokens.accept("WITH", "CUBE")) s.groups = grouping::cube;
        s.with_totals = tokens.accept("WITH", "TOTALS");
    }

    constexpr expr_id grouping_sets() {
        list<expr_id> sets;
        tokens.expect("(");
        do sets.push(list_of(bracketed_or_one()));
        while (tokens.accept(","));
        tokens.expect(")");
        return list_of(sets);
    }

    constexpr expr_id named_windows() {
        list<expr_id> items;
        do {
            const int position = tokens.position();
            const text name = tokens.name("a window's name");
            tokens.expect("AS");
            items.push(make(expr_kind::binding, name, position, window(graph.add_integer(0))));
        } while (tokens.accept(","));
        return list_of(items);
    }

    constexpr expr_id sort_key() {
        const int position = tokens.position();
        expr_id key = aliased();
        const auto modify = [&](const text& words, auto... argument) {
            key = make(expr_kind::modifier, words, position, key, argument...);
        };
        if (tokens.accept("DESC") || tokens.accept("DESCENDING"))
            modify("DESC");
        else if (!tokens.accept("ASC"))
            tokens.accept("ASCENDING");
        if (tokens.accept("NULLS", "FIRST")) modify("NULLS FIRST");
        if (tokens.accept("NULLS", "LAST")) modify("NULLS LAST");
        if (tokens.accept("COLLATE")) modify("COLLATE", primary());
        if (!tokens.accept("WITH", "FILL")) return key;
        modify("WITH FILL");
        for (const text& bound : {text{"FROM"}, text{"TO"}, text{"STEP"}, text{"STALENESS"}})
            if (tokens.accept(bound)) modify(bound, expression());
        return key;
    }

    constexpr void limits_of(node& s) {
        while (s.limit == no_expr && tokens.accept("LIMIT")) {
            expr_id count = expression();
            expr_id skipped = no_expr;
            if (tokens.accept(","))
                skipped = std::exchange(count, expression());
            else if (tokens.accept("OFFSET"))
                skipped = expression();
            if (s.limit_by == no_expr && tokens.accept("BY")) {
                s.limit_by = list_of(comma_separated());
                s.limit_by_count = count;
                s.limit_by_offset = skipped;
            } else {
                s.limit = count;
                s.offset = skipped;
                s.with_ties = tokens.accept("WITH", "TIES");
                return;
            }
        }
        if (tokens.accept("OFFSET")) s.offset = expression();
        if (!tokens.accept("ROWS")) tokens.accept("ROW");
        if (!tokens.accept("FETCH", "FIRST") && !tokens.accept("FETCH", "NEXT")) return;
        s.limit = expression();
        if (!tokens.accept("ROW")) tokens.expect("ROWS");
        s.with_ties = tokens.accept("WITH", "TIES");
        if (!s.with_ties) tokens.expect("ONLY");
    }

    constexpr node_id sources() {
        node_id left = source();
        for (int joined_so_far = 0; !tokens.at_end(); ++joined_so_far) {
            node j{.kind = node_kind::join, .input = left, .position = tokens.position()};
            if (joined_so_far > limits::nesting)
                tokens.fail(j.position, "more than ", limits::nesting, " joins in one SELECT");
            if (tokens.accept(",")) {
                j.join = join_kind::cross;
                j.right = source();
            } else if (!join_words(j)) {
                break;
            } else if (j.kind == node_kind::array_join) {
                j.arguments = list_of(comma_separated());
            } else {
                j.right = source();
                if (tokens.accept("ON"))
                    j.on = aliased();
                else if (tokens.accept("USING"))
                    j.arguments = key_list(tokens.at("("));
                else if (j.join < join_kind::cross && j.arguments == no_expr)
                    tokens.expected("ON or USING");
            }
            left = graph.add(j);
        }
        return left;
    }

    constexpr bool join_word(node& j) {
        for (int i = 0; const text& word : join_kind_words) {
            if (tokens.accept(word)) return j.join = static_cast<join_kind>(i), true;
            ++i;
        }
        for (int i = 0; const text& word : strictness_words) {
            if (i == 0 && tokens.at(word)) j.name = word;  // said aloud, it overrides join_default_strictness
            if (tokens.accept(word)) return j.strict = static_cast<strictness>(i), true;
            ++i;
        }
        if (tokens.accept("ONLY"))
            j.strict = strictness::anti;
        else if (tokens.accept("GLOBAL"))
            j.global = true;
        else if (tokens.accept("ARRAY"))
            j.kind = node_kind::array_join;
        else if (tokens.accept("NATURAL"))  // USING (*)
            j.arguments = list_of(list<expr_id>{1, make(expr_kind::star, {}, j.position)});
        else
            return tokens.accept("OUTER") || tokens.accept("LOCAL");
        return true;
    }

    /// Reads up to and including JOIN, if a join starts here.
    constexpr bool join_words(node& j) {
        for (bool started = false; !tokens.accept("JOIN"); started = true) {
            if (join_word(j)) continue;
            if (started) tokens.expected("JOIN");
            return false;
        }
        if ((j.strict == strictness::semi || j.strict == strictness::anti) && j.join == join_kind::inner)
            j.join = join_kind::left;
        return true;
    }

    constexpr node_id source() {
        node from{.kind = node_kind::read, .position = tokens.position()};
        if (tokens.at("(", "VALUES") || tokens.at("(", "EXPLAIN") || tokens.at("(", "DESCRIBE")) {
            keep_as_text(from);
            as_written_only = true;
        } else if (tokens.at("(")) {
            from.kind = node_kind::subquery;
            from.input = bracketed_source();
        } else {
            const qualified_name id = table_name();
            from.database = id.database;
            from.name = id.name;
            if (tokens.at("(")) source_arguments(from);
            if (id.name.starts_with("{") || id.database.starts_with("{")) as_written_only = true;
        }
        from.final = tokens.accept("FINAL");
        from.alias = alias(true);
        if (from.kind == node_kind::subquery && !from.alias.empty() && tokens.at("("))
            from.input = renamed(from.input, list_of(bracketed()));
        from.final = tokens.accept("FINAL") || from.final;
        if (tokens.accept("SAMPLE")) {
            const int start = tokens.position();
            expression();
            if (tokens.accept("OFFSET")) expression();
            from.sample = tokens.source_since(start);
        }
        return graph.add(from);
    }

    /// A subquery. `(a JOIN b ON ...)` is one too, with `SELECT * FROM` left out.
    constexpr node_id bracketed_source() {
        const token first = tokens.peek();
        if (!is_name(first) || is(first, "SELECT") || is(first, "WITH") || is(first, "FROM")) return branch();
        const token_stream::level nested{tokens};
        tokens.skip();
        const node_id query = graph.add(node{.input = sources(), .position = first.position});
        tokens.expect(")");
        as_written_only = true;
        return query;
    }

    /// `name(parameter = value)` reads a parameterised view, and `view(SELECT ...)` its query.
    constexpr void source_arguments(node& from) {
        if (is(tokens.peek(2), "=")) {
            list<expr_id> given;
            do tokens.skip(), given.push(binding());
            while (tokens.at(","));
            from.arguments = list_of(given);
            tokens.expect(")");
        } else if (from.name == "view" && from.database.empty()) {
            from = {.kind = node_kind::subquery, .input = branch(), .position = from.position};
            as_written_only = true;
        } else {
            keep_as_text(from);
        }
    }

    constexpr void keep_as_text(node& table_function) {
        table_function.kind = node_kind::table_function;
        const int start = tokens.position();
        tokens.skip_balanced();
        table_function.arguments = graph.add_string(tokens.source_since(start));
    }

    bool in_definition_ = false;
};

}  // namespace pushdown::detail
