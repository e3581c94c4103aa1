#pragma once

#include "pushdown/parse/declarations.hpp"
#include "pushdown/parse/grammar/lists.hpp"
#include "pushdown/parse/grammar/settings_clause.hpp"
#include "pushdown/parse/table_name.hpp"

/// FROM: tables, subqueries, table functions and the joins between them.
namespace pushdown::detail::grammar {

/// The query with its columns called `names`, in order: `SELECT *` that declares them.
constexpr node_id renamed(parser& p, node_id query, expr_id names) {
    if (names == no_expr) return query;
    const source_span span = p.graph.nodes[query].span;
    const node_id source = p.graph.add(node{.kind = node_kind::subquery, .input = query, .span = span});
    return p.graph.add(
        node{.input = source, .arguments = add_declarations(p.graph, {.column_names = names}), .span = span});
}

constexpr void keep_as_text(parser& p, node& table_function) {
    table_function.kind = node_kind::table_function;
    const int start = p.tokens.position();
    p.tokens.skip_balanced();
    table_function.arguments = p.graph.add_string(p.tokens.source_since(start));
}

/// `name(parameter = value)` reads a parameterised view, and `view(SELECT ...)` its query.
constexpr void source_arguments(parser& p, node& from) {
    if (is(p.tokens.peek(2), "=")) {
        list<expr_id> given;
        do p.tokens.skip(), given.push(binding(p));
        while (p.tokens.at(","));
        from.arguments = p.list_of(given);
        p.tokens.expect(")");
    } else if (from.name == "view" && from.database.empty()) {
        from = {.kind = node_kind::subquery, .input = bracketed_query(p)};
        p.as_written_only = true;
    } else {
        keep_as_text(p, from);
    }
}

constexpr node_id sources(parser& p);

/// A subquery. `(a JOIN b ON ...)` is one too, with `SELECT * FROM` left out.
constexpr node_id bracketed_source(parser& p) {
    const token first = p.tokens.peek();
    if (!is_name(first) || is(first, "SELECT") || is(first, "WITH") || is(first, "FROM")) return bracketed_query(p);
    const token_stream::level nested{p.tokens};
    p.tokens.skip();
    const node_id query = p.graph.add(node{.input = sources(p), .span = p.since(first.position)});
    p.tokens.expect(")");
    p.as_written_only = true;
    return query;
}

constexpr node_id source(parser& p) {
    const int start = p.tokens.position();
    node from{.kind = node_kind::read};
    if (p.tokens.at("(", "VALUES") || p.tokens.at("(", "EXPLAIN") || p.tokens.at("(", "DESCRIBE")) {
        keep_as_text(p, from);
        p.as_written_only = true;
    } else if (p.tokens.at("(")) {
        from.kind = node_kind::subquery;
        from.input = bracketed_source(p);
    } else {
        const qualified_name id = read_table_name(p.tokens);
        from.database = id.database;
        from.name = id.name;
        if (p.tokens.at("(")) source_arguments(p, from);
        if (id.name.starts_with("{") || id.database.starts_with("{")) p.as_written_only = true;
    }
    from.edit_table().final = p.tokens.accept("FINAL");
    from.alias = alias(p, true);
    if (from.kind == node_kind::subquery && !from.alias.empty() && p.tokens.at("("))
        from.input = renamed(p, from.input, bracketed_list(p));
    from.edit_table().final = p.tokens.accept("FINAL") || from.table().final;
    if (p.tokens.accept("SAMPLE")) {
        const int ratio = p.tokens.position();
        p.expression();
        if (p.tokens.accept("OFFSET")) p.expression();
        from.edit_table().sample = p.tokens.source_since(ratio);
    }
    from.span = p.since(start);
    return p.graph.add(from);
}

constexpr bool join_word(parser& p, node& j) {
    for (int i = 0; const text& word : join_kind_words) {
        if (p.tokens.accept(word)) return j.edit_join().kind = static_cast<join_kind>(i), true;
        ++i;
    }
    for (int i = 0; const text& word : strictness_words) {
        if (i == 0 && p.tokens.at(word)) j.name = word;  // said aloud, it overrides join_default_strictness
        if (p.tokens.accept(word)) return j.edit_join().strict = static_cast<strictness>(i), true;
        ++i;
    }
    if (p.tokens.accept("ONLY"))
        j.edit_join().strict = strictness::anti;
    else if (p.tokens.accept("GLOBAL"))
        j.edit_join().global = true;
    else if (p.tokens.accept("ARRAY"))
        j.kind = node_kind::array_join;
    else if (p.tokens.accept("NATURAL"))  // USING (*)
        j.arguments = p.list_of(list<expr_id>{1, p.make(expr_kind::star, {})});
    else
        return p.tokens.accept("OUTER") || p.tokens.accept("LOCAL");
    return true;
}

/// Reads up to and including JOIN, if a join starts here.
constexpr bool join_words(parser& p, node& j) {
    for (bool started = false; !p.tokens.accept("JOIN"); started = true) {
        if (join_word(p, j)) continue;
        if (started) p.tokens.expected("JOIN");
        return false;
    }
    if ((j.join().strict == strictness::semi || j.join().strict == strictness::anti) &&
        j.join().kind == join_kind::inner)
        j.edit_join().kind = join_kind::left;
    return true;
}

constexpr node_id sources(parser& p) {
    node_id left = source(p);
    for (int joined_so_far = 0; !p.tokens.at_end(); ++joined_so_far) {
        const int start = p.tokens.position();
        node j{.kind = node_kind::join, .input = left};
        if (joined_so_far > limits::nesting)
            p.tokens.fail(start, "more than ", limits::nesting, " joins in one SELECT");
        if (p.tokens.accept(",")) {
            j.edit_join().kind = join_kind::cross;
            j.right = source(p);
        } else if (!join_words(p, j)) {
            break;
        } else if (j.kind == node_kind::array_join) {
            j.arguments = expression_list(p);
        } else {
            j.right = source(p);
            if (p.tokens.accept("ON"))
                j.edit_join().on = aliased(p);
            else if (p.tokens.accept("USING"))
                j.arguments = p.tokens.at("(") ? bracketed_list(p) : expression_list(p);
            else if (j.join().kind < join_kind::cross && j.arguments == no_expr)
                p.tokens.expected("ON or USING");
        }
        j.span = p.since(start);
        left = p.graph.add(j);
    }
    return left;
}

}  // namespace pushdown::detail::grammar
