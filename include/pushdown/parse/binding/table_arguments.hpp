#pragma once

#include "pushdown/parse/binding/columns.hpp"
#include "pushdown/parse/table_functions.hpp"

/// The first argument of `dictGet`, `joinGet` and their kin.
namespace pushdown::detail::binding {

constexpr bool is_variable_or_alias(const binding_state& state, const text& name) {
    for (const auto& known : state.variables.all)
        if (known.name == name) return true;
    return state.here().find_alias(name) != none || state.scopes.outer_alias(name).first != none;
}

constexpr text with_database(binding_state& state, const text& dictionary) {
    const int index =
        state.context.names.find({{}, dictionary}, state.context.home_database, state.context.current_database);
    // One that the schema lacks is of the server's configuration, which has no database, or of the current one.
    if (index == none) state.as_written_only = state.as_written_only || !state.context.current_database.empty();
    if (index == none || state.context.names.entries[index].found->id.database.empty()) return dictionary;
    string_buffer whole;
    return state.context.store.keep(whole << state.context.names.entries[index].found->id);
}

/// A read of the dictionary that a query names, for the rules to see its attributes by; or `no_node`.
constexpr node_id add_read_of_dictionary(binding_state& state, const text& name) {
    const int index =
        state.context.names.find(split_name(name), state.context.home_database, state.context.current_database);
    if (index == none || state.here().from == no_node || state.in_stored_function) return no_node;
    if (!state.context.names.entries[index].problem.empty()) return no_node;  // it is not bound, and will not last
    const relation& found = *state.context.names.entries[index].found;
    if (found.engine != "Dictionary" || !found.body.operands(found.engine_arguments).empty()) return no_node;
    return state.graph.add({.kind = node_kind::read,
                            .database = found.id.database,
                            .name = found.id.name,
                            .details = table_details{.source = &found, .resolved = true}});
}

/// The name as a string, unless it is computed. The engine gives a dictionary in a view or a table the
/// database in which that is created, and leaves a Join table to the one in which it is read.
constexpr expr_id table_argument(binding_state& state, term_binder& terms, const text& function_name, expr_id id) {
    const expr& written = state.syntax[id];
    text name = written.name;
    if (written.kind == expr_kind::identifier && !is_variable_or_alias(state, name)) {
        const list<text> path = path_of(state, id);
        if (path.size() == 1 && find_in_sources(state.graph, state.here().from, name).found())
            state.as_written_only = true;
        name = state.context.store.keep(dotted(path, 0, path.size()));
    } else if (const expr_id value = terms.bind(id); state.graph[value].is_string_literal()) {
        name = state.graph[value].name;
    } else {
        return value;
    }
    if (state.in_view && !state.in_stored_function && function_name[0] == 'd' && !name.contains('.'))
        name = with_database(state, name);
    return state.graph.add(
        {.node = add_read_of_dictionary(state, name), .name = name, .result = types::string, .span = written.span});
}

}  // namespace pushdown::detail::binding
