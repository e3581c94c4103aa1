#pragma once

#include "pushdown/functions/calls.hpp"
#include "pushdown/functions/types/spelled.hpp"
#include "pushdown/parse/binding/state.hpp"
#include "pushdown/parse/source_lookup.hpp"

/// From a dotted name to a column of a source, or of the table itself.
namespace pushdown::detail::binding {

constexpr list<text> path_of(const binding_state& state, expr_id id) {
    list<text> path;
    for (; id != no_expr; id = state.syntax[id].operands.count > 0 ? state.syntax.operand(id, 0) : no_expr)
        path.insert(0, state.syntax[id].name);
    return path;
}

constexpr string_buffer dotted(const list<text>& path, int first, int end) {
    string_buffer name;
    for (int i = first; i < end; ++i) name << (i > first ? text{"."} : text{}) << path[i];
    return name;
}

constexpr bool has_one_source(const binding_state& state) {
    return state.here().from != no_node && state.graph.nodes[state.here().from].kind < node_kind::join;
}

constexpr bool is_alias(const binding_state& state, const text& name) { return state.here().find_alias(name) != none; }

/// A qualifier stays in the name only where the bare name would mean something else.
constexpr bool needs_qualifier(const binding_state& state, node_id source, const text& name) {
    if (is_alias(state, name)) return true;
    int sources = 0;
    bool elsewhere = false;
    bool leftmost = false;
    bool hidden = false;  // by an ARRAY JOIN, or by a USING column that is the right side's
    for_each_source(state.graph, state.here().from, [&](node_id id) {
        const node_kind kind = state.graph.nodes[id].kind;
        if (kind < node_kind::join && sources++ == 0) leftmost = id == source;
        if (id == source || find_column(columns_of(state.graph, id), name) == none) return;
        elsewhere = elsewhere || kind < node_kind::join;
        hidden = hidden || kind == node_kind::array_join ||
                 (kind == node_kind::join && state.graph.nodes[id].join().kind == join_kind::right);
    });
    return hidden || (elsewhere && (!leftmost || sources != 2));
}

constexpr expr_id use_of(binding_state& state, const column_match& match) {
    if (state.graph.nodes[match.source].kind >= node_kind::join) state.here().uses_merged_column = true;
    return state.graph.add_column_use(match.source, match.index, columns_of(state.graph, match.source)[match.index]);
}

/// In a builder, `t.1` is a name too, and a member that the tuple lacks is a mistake.
constexpr expr_id tuple_member(binding_state& state, expr_id tuple, const text& name) {
    const type whole = state.graph[tuple].result;
    suggestion hint{name};
    for (int place = 1; const tuple_field& field : fields_of(whole)) {
        string_buffer number;
        if (string_buffer quoted; field.name == name || field.name == (quoted << '`' << name << '`').str())
            return state.graph.add({.kind = expr_kind::member, .name = name, .result = field.of}, tuple);
        if ((number << place).str() == name)
            return add_call(state.graph, "tupleElement", field.of, tuple, state.graph.add_integer(place));
        hint.offer(field.name);
        ++place;
    }
    return state.fail(none, "no member `", name, "` in ", whole, hint);
}

constexpr expr_id members(binding_state& state, expr_id value, const list<text>& path, int first) {
    for (int i = first; i < path.size(); ++i) {
        const type whole = state.graph[value].result;
        value = state.here().typed && whole.is(type_family::tuple) && !whole.nullable
                    ? tuple_member(state, value, path[i])
                    : state.graph.add(
                          {.kind = expr_kind::member, .name = path[i], .result = field_named(whole, path[i])}, value);
    }
    return value;
}

constexpr expr_id dotted_column(binding_state& state, const list<text>& path, int first, int end, node_id from) {
    const string_buffer name = dotted(path, first, end);
    if (const int index = find_column(state.own_columns, name.str()); index != none)
        return state.graph.add_column_use(own_row, index, state.own_columns[index]);
    const column_match match = find_in_sources(state.graph, from, name.str());
    return match.found() ? use_of(state, match) : no_expr;
}

constexpr expr_id column_with_members(binding_state& state, const list<text>& path, int first, node_id from) {
    for (int end = path.size(); end > first; --end)
        if (const expr_id found = dotted_column(state, path, first, end, from); found != no_expr)
            return members(state, found, path, end);
    const node_id source = source_of_unlisted(state.graph, from, path[first]);
    if (source == no_node) return no_expr;
    // A view's own `_table` is gone once the view is inlined.
    state.as_written_only =
        state.as_written_only || (!state.graph.nodes[source].open && !is_table(state.graph, source));
    const unsigned traits = has::column | (state.graph.nodes[source].open ? 0 : has::virtual_column);
    return members(state,
                   state.graph.add({.kind = expr_kind::column, .traits = traits, .node = source, .name = path[first]}),
                   path, first + 1);
}

/// After `ARRAY JOIN tags`, even `t.tags` is the element.
constexpr expr_id element_for(binding_state& state, expr_id used, node_id from) {
    const column_match match = find_in_sources(state.graph, from, state.graph[used].name);
    if (!match.found() || state.graph.nodes[match.source].kind != node_kind::array_join) return used;
    const named_column element = columns_of(state.graph, match.source)[match.index];
    return element.named_by_engine && same(state.graph, element.value, used) ? use_of(state, match) : used;
}

/// `[database.]source.column[.member...]`, or a column whose own name holds all those dots.
constexpr expr_id qualified_column(binding_state& state, const list<text>& path, node_id from) {
    if (const expr_id whole = dotted_column(state, path, 0, path.size(), from); whole != no_expr) return whole;
    for (int parts = 1; parts <= 2 && parts < path.size(); ++parts) {
        const node_id source = source_labelled(state.graph, from, {parts == 2 ? path[0] : text{}, path[parts - 1]});
        if (source == no_node) continue;
        if (const expr_id found = column_with_members(state, path, parts, source); found != no_expr)
            return element_for(state, found, from);
    }
    return no_expr;
}

constexpr expr_id report_missing(binding_state& state, const list<text>& path, int position) {
    if (state.problem.failed) return state.fail(position);
    suggestion hint{path.back()};
    for (const named_column& column : state.own_columns) hint.offer(column.name);
    for_each_source(state.graph, state.here().from, [&](node_id id) {
        for (const named_column& column : columns_of(state.graph, id)) hint.offer(column.name);
    });
    for (const scope::alias& known : state.here().aliases)
        if (!known.binding) hint.offer(known.name);
    return state.fail(position, "no column `", dotted(path, 0, path.size()), '`',
                      sources_named{state.graph, state.here().from}, hint);
}

/// The function that a name calls where no column or alias has it, or nothing.
constexpr text function_without_brackets(const text& name) {
    constexpr text times[] = {"now", "current_timestamp", "localtimestamp"};
    constexpr text dates[] = {"today", "current_date", "curdate"};
    constexpr text users[] = {"currentUser", "current_user", "session_user", "user"};
    constexpr text databases[] = {"currentDatabase", "current_database", "database"};
    if (is_one_of(name, times)) return times[0];
    if (is_one_of(name, dates)) return dates[0];
    if (is_one_of(name, users)) return users[0];
    return is_one_of(name, databases) ? databases[0] : text{};
}

}  // namespace pushdown::detail::binding
