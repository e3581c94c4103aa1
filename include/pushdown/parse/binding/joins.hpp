#pragma once

#include "pushdown/parse/binding/checks.hpp"
#include "pushdown/parse/binding/reads.hpp"
#include "pushdown/parse/binding/stars.hpp"

/// FROM as a whole: joins and ARRAY JOIN over reads.
namespace pushdown::detail::binding {

constexpr bool shares_a_column(const plan_view& graph, node_id source, node_id other) {
    for (const named_column& column : columns_of(graph, source))
        if (find_in_sources(graph, other, column.name).found()) return true;
    return false;
}

/// Whether a source without an alias has the name of another, or of another's column, so that the engine puts
/// databases into its columns' names.
constexpr bool names_clash(const plan_view& graph, const node& j) {
    const node& right = graph.nodes[j.right];
    const auto is_column_of = [&](const node& source, node_id other) {
        return source.alias.empty() && !source.name.empty() && find_in_sources(graph, other, source.name).found();
    };
    bool clash = is_column_of(right, j.input) && shares_a_column(graph, j.right, j.input);
    for_each_source(graph, j.input, [&](node_id id) {
        const node& left = graph.nodes[id];
        clash = clash || (left.kind < node_kind::join && !left.name.empty() && left.name == right.name &&
                          left.database != right.database && (left.alias.empty() || right.alias.empty()));
        clash = clash || (is_column_of(left, j.right) && shares_a_column(graph, id, j.right));
    });
    return clash;
}

/// Whether a source goes by the name of a database in the join. The engine then misreads `database.table`.
constexpr bool hides_database(const plan_view& graph, const node& j) {
    const node& right = graph.nodes[j.right];
    const auto hides = [](const node& a, const node& b) {
        return !b.database.empty() && (a.alias == b.database || a.name == b.database);
    };
    bool found = hides(right, right);
    for_each_source(graph, j.input, [&](node_id id) {
        const node& left = graph.nodes[id];
        found = found || hides(left, left) || hides(left, right) || hides(right, left);
    });
    return found;
}

constexpr named_column merged_column(binding_state& state, const text& name, expr_id left, expr_id right) {
    return {.name = name,
            .result = common_type(state.graph[left].result, state.graph[right].result),
            .value = state.graph.add({.kind = expr_kind::list}, left, right)};
}

/// `name`, or `left_name AS name`.
constexpr named_column bind_using(binding_state& state, term_binder& terms, node& j, expr_id written) {
    const expr& item = state.syntax[written];
    const bool renames = item.kind == expr_kind::alias;
    const bool prefers_columns = std::exchange(state.here().settings.prefers_columns, true);
    state.here().from = j.input;
    const expr_id left = terms.bind(renames ? state.syntax.operand(written, 0) : written);
    state.here().from = j.right;
    const column_match match = renames ? find_in_sources(state.graph, j.right, item.name) : column_match{};
    const expr_id right = match.found() ? use_of(state, match) : terms.bind(written);
    state.here().settings.prefers_columns = prefers_columns;
    j.as_written_only = j.as_written_only || item.kind != expr_kind::identifier || item.operands.count > 0 ||
                        state.here().find_alias(item.name) != none;
    return merged_column(state, item.name, left, right);
}

/// NATURAL JOIN.
constexpr void add_common_columns(binding_state& state, node& j, list<named_column>& merged) {
    j.as_written_only = true;
    for_each_source(state.graph, j.input, [&](node_id source) {
        for (const named_column& column : columns_of(state.graph, source)) {
            const column_match right = find_in_sources(state.graph, j.right, column.name);
            if (right.found() && find_column(merged, column.name) == none)
                merged.push(merged_column(state, column.name,
                                          use_of(state, find_in_sources(state.graph, j.input, column.name)),
                                          use_of(state, right)));
        }
    });
}

/// Both sides are bound already.
constexpr node_id bind_join(binding_state& state, term_binder& terms, node j) {
    const range_of<expr_id> shared = state.syntax.operands(std::exchange(j.arguments, no_expr));
    const expr_id on = std::exchange(j.edit_join().on, no_expr);
    list<named_column> merged;
    if (!shared.empty() && state.syntax[shared[0]].kind == expr_kind::star)
        add_common_columns(state, j, merged);
    else
        for (const expr_id name : shared) merged.push(bind_using(state, terms, j, name));
    for (const named_column& column : merged) state.graph.place(column.value, j.span);
    j.columns = state.graph.add_columns(merged);
    j.as_written_only = j.as_written_only || names_clash(state.graph, j) || hides_database(state.graph, j);
    const node_id id = state.here().from = state.graph.add(j);
    declare_aliases_in(state, on);
    j.edit_join().on = terms.bind(on);  // with its join in place
    if (!state.problem.failed) check_filter(state.graph, j.join().on, 0, j.span.begin, state.problem);
    measure(state.graph, j, state.has_subqueries, state.problem);
    state.graph.edit(id) = j;
    state.as_written_only = state.as_written_only || j.as_written_only;
    return id;
}

/// `ARRAY JOIN COLUMNS(...)`.
constexpr void add_matched(binding_state& state, term_binder& terms, expr_id matcher, list<named_column>& elements) {
    list<expr_id> arrays;
    bind_star(state, terms, matcher, arrays);
    for (const expr_id array : arrays)
        elements.push({.name = state.graph[array].name,
                       .result = state.graph[array].result.element(),
                       .value = array,
                       .named_by_engine = true});
}

/// `ARRAY JOIN nest AS label` unfolds every `nest.x`, as `label.x`.
constexpr bool add_nested(binding_state& state, const text& nest, const text& label, list<named_column>& elements) {
    const int before = elements.size();
    for_each_source(state.graph, state.here().from, [&](node_id source) {
        const range_of<named_column> own = columns_of(state.graph, source);
        for (int i = 0; i < own.size; ++i) {
            const text& name = own[i].name;
            if (name.size <= nest.size || name[nest.size] != '.' || !name.starts_with(nest)) continue;
            string_buffer labelled;
            labelled << label << name.from(nest.size);
            elements.push({.name = label == nest ? name : state.context.store.keep(labelled),
                           .result = own[i].result.element(),
                           .value = use_of(state, {source, i}),
                           .named_by_engine = label == nest});
        }
    });
    return elements.size() > before;
}

/// Its input is bound already.
constexpr node_id bind_array_join(binding_state& state, term_binder& terms, node j) {
    const range_of<expr_id> arrays = state.syntax.operands(std::exchange(j.arguments, no_expr));
    state.here().from = j.input;
    list<named_column> elements;
    for (const expr_id id : arrays) {
        const expr& written = state.syntax[id];
        const bool aliased = written.kind == expr_kind::alias;
        const expr_id array = aliased ? state.syntax.operand(id, 0) : id;
        if (state.syntax[array].kind == expr_kind::identifier &&
            add_nested(state, state.syntax[array].name, written.name, elements)) {
            j.as_written_only = true;
            continue;
        }
        if (state.syntax[array].kind == expr_kind::star) {
            add_matched(state, terms, array, elements);
            j.as_written_only = true;
            continue;
        }
        const expr_id value = terms.bind(array);
        const bool is_column = state.graph[value].kind == expr_kind::column;
        j.as_written_only =
            j.as_written_only || (!aliased && !is_column) || state.here().find_alias(written.name) != none;
        elements.push({.name = !aliased && is_column ? state.graph[value].name : written.name,
                       .result = state.graph[value].result.element(),
                       .value = value,
                       .named_by_engine = !aliased});
    }
    for (const named_column& element : elements) state.graph.place(element.value, j.span);
    j.columns = state.graph.add_columns(elements);
    return add_measured(state, j);
}

constexpr node_id bind_source(binding_state& state, term_binder& terms, subquery_binder& queries, node_id id) {
    node source = state.syntax.nodes[id];
    switch (source.kind) {
    case node_kind::read: return bind_read(state, terms, queries, source);
    case node_kind::subquery: return as_subquery(state, source, queries.bind_source_query(source.input));
    case node_kind::join:
        source.input = bind_source(state, terms, queries, source.input);
        source.right = bind_source(state, terms, queries, source.right);
        return bind_join(state, terms, source);
    case node_kind::array_join:
        source.input = bind_source(state, terms, queries, source.input);
        return bind_array_join(state, terms, source);
    default: return bind_table_function(state, terms, source);
    }
}

}  // namespace pushdown::detail::binding
