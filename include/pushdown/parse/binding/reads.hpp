#pragma once

#include "pushdown/parse/binding/state.hpp"
#include "pushdown/parse/binding/view_arguments.hpp"
#include "pushdown/parse/plan_size.hpp"
#include "pushdown/parse/table_functions.hpp"
#include "pushdown/parse/token_stream.hpp"

/// What a query reads: tables, views, CTEs and table functions.
namespace pushdown::detail::binding {

constexpr node_id add_measured(binding_state& state, node added) {
    measure(state.graph, added, state.has_subqueries, state.problem);
    state.as_written_only = state.as_written_only || added.as_written_only;
    return state.graph.add(added);
}

constexpr expr_id subquery_term(binding_state& state, node_id query, bool correlated, source_span span) {
    state.has_subqueries = true;
    const range_of<named_column> outputs = columns_of(state.graph, query);
    return state.graph.add({.kind = expr_kind::subquery,
                            .traits = has::subquery | (correlated ? has::correlation : 0),
                            .node = query,
                            .result = outputs.size == 1 ? outputs[0].result.bare().or_null() : type{},
                            .span = span});
}

constexpr node_id as_subquery(binding_state& state, node source, node_id query) {
    if (source.table().final)
        state.problem.report(source.span.begin, "FINAL cannot stand on a subquery; put it on the table inside");
    if (state.here().typed && !source.table().sample.empty())
        state.problem.report(none, "SAMPLE cannot stand on a subquery; put it on the table inside");
    source.kind = node_kind::subquery;
    source.input = query;
    source.passes_input = true;
    source.open = state.graph.nodes[query].open;
    return add_measured(state, source);
}

/// Points a read at its table or view. False if there is none to use.
constexpr bool resolve(binding_state& state, node& read) {
    if (!read.table().resolved) {
        const qualified_name id{read.database, read.name};
        const int index = state.find_relation(id);
        if (index == none) return false;
        const directory::entry& known = state.context.names.entries[index];
        if (!known.problem.empty() && !state.problem.failed) {
            state.problem.report(read.span.begin, '`', id, "` cannot be used: ", known.problem);
            state.unusable = index;
        }
        read.edit_table().source = known.found;
        read.edit_table().resolved = known.problem.empty();
    }
    if (!read.table().resolved) return false;
    if (read.database.empty()) read.database = read.table().source->id.database;
    read.open = read.table().source->root != no_node && read.table().source->declared.count == 0
                    ? read.table().source->body.nodes[read.table().source->root].open
                    : read.table().source->declared.count == 0;
    return true;
}

constexpr bool is_recursive(const binding_state& state, const node& read) {
    for (int level = state.scopes.current; level != none; level = state.scopes[level].outer)
        for (const scope::cte& known : state.scopes[level].ctes)
            if (known.name == read.name && state.syntax.nodes[known.syntax].kind == node_kind::set_operation)
                return true;
    return false;
}

constexpr node_id bind_cte(binding_state& state, subquery_binder& queries, int level, int index) {
    if (state.scopes[level].ctes[index].bound != no_node) return state.scopes[level].ctes[index].bound;
    const int user = std::exchange(state.scopes.current, level);
    state.scopes[level].ctes[index].binding = true;
    const node_id query = queries.bind_source_query(state.scopes[level].ctes[index].syntax);
    state.scopes[level].ctes[index].binding = false;
    state.scopes.current = user;
    return state.scopes[level].ctes[index].bound = query;
}

/// The engine refuses a SAMPLE of a table without such a key, and passes over one of a view.
constexpr void check_sample(binding_state& state, const relation& source) {
    if (source.kind == relation_kind::distributed || source.kind == relation_kind::merge ||
        source.kind == relation_kind::materialized_view)
        return;
    failure ignored;
    for (token_stream words{source.options.view(), state.context.store, ignored}; !words.at_end(); words.skip())
        if (words.at("SAMPLE", "BY")) return;
    state.problem.report(none, source.id, " has no SAMPLE BY, so it cannot be sampled");
}

constexpr node_id bind_read(binding_state& state, term_binder& terms, subquery_binder& queries, node read) {
    if (const auto [level, index] = state.scopes.find_cte(read); level != none) {
        read.edit_table().final = false;  // the engine ignores it
        read.edit_table().materialized = state.scopes[level].ctes[index].materialized;
        return as_subquery(state, read, bind_cte(state, queries, level, index));
    }
    read.arguments = terms.bind(read.arguments);
    const bool names_database = !read.database.empty();
    if (resolve(state, read)) {
        const relation& source = *read.table().source;
        // The engine looks for a function's table in the database in which the view is read.
        if (state.in_view && state.in_stored_function && !names_database && !read.database.empty())
            state.as_written_only = true;
        if (read.table().final && !source.engine.empty() && source.folds == folding::no_final &&
            source.kind != relation_kind::distributed && source.kind != relation_kind::merge &&
            source.engine != "Buffer" && source.engine != "Alias")
            state.problem.report(read.span.begin, source.id, " is a ", source.engine, ", which has no FINAL");
        if (state.here().typed && !read.table().sample.empty()) check_sample(state, source);
        if (state.here().typed && !state.problem.failed) read.arguments = passed_arguments(state, read);
    } else if (read.database == "system" || equal_ignoring_case(read.database, "information_schema") ||
               read.name.starts_with("{") || read.database.starts_with("{") || is_recursive(state, read)) {
        read.open = true;
    } else {
        state.context.names.report_missing(state.problem, read.span.begin, {read.database, read.name});
    }
    return add_measured(state, read);
}

constexpr node_id bind_table_function(binding_state& state, term_binder& terms, node source) {
    const named_column only = generated_column(source.name);
    source.open = only.name.empty();
    if (!source.open) source.columns = state.graph.add_columns({&only, 1});
    source.arguments = terms.bind(source.arguments);
    // Its arguments are text, in which a name from WITH would stay unexpanded.
    for (int level = state.scopes.current; level != none; level = state.scopes[level].outer)
        for (const scope::alias& known : state.scopes[level].aliases)
            source.as_written_only = source.as_written_only || known.from_with;
    return add_measured(state, source);
}

}  // namespace pushdown::detail::binding
