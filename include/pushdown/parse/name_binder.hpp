#pragma once

#include "pushdown/functions/calls.hpp"
#include "pushdown/parse/scope.hpp"
#include "pushdown/plan/directory.hpp"
#include "pushdown/support/text_store.hpp"

namespace pushdown::detail {

/// What a binder works with.
struct binding_context {
    const directory& names;
    text_store& store;
    failure& problem;
    bool prefers_columns = false;  ///< `prefer_column_name_to_alias`.
    bool is_draft = false;         ///< A typed query that may still get its GROUP BY.
    text home_database{};          ///< As in `search_path`.
    text current_database{};
    binding_settings session{};  ///< Those under which a view is created.
};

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

/// Says what an identifier means: a lambda's variable, an alias, or a column, perhaps with a subcolumn after it.
class name_binder {
public:
    constexpr name_binder(const plan_view& written, plan& bound, const binding_context& with)
        : syntax{&written}, graph{bound}, context{with}, problem{with.problem} {}

protected:
    constexpr ~name_binder() = default;
    constexpr virtual expr_id bind(expr_id id) = 0;

    struct variable {
        text name;
        expr_id value = no_expr;
    };

    constexpr scope& here() { return scopes[current]; }

    /// After a failure, binding goes on with NULL in place of what failed.
    constexpr expr_id fail(int position, const auto&... parts) {
        problem.report(position, parts...);
        return graph.add(expr{.result = types::null});
    }

    /// Macros and WITH expressions are bound anew at each use, which must not run away.
    constexpr bool may_expand(int position) {
        constexpr int most = 20'000;
        if (++expansions_ > most)
            problem.report(position, "functions and WITH expressions expand more than ", most, " times");
        return !problem.failed;
    }

    constexpr void declare_aliases_in(expr_id id, bool from_with = false) {
        for_each_term(*syntax, id, has::alias, [&](expr_id term) {
            if ((*syntax)[term].kind == expr_kind::alias)
                here().declare_alias((*syntax)[term].name, syntax->operand(term, 0), from_with);
        });
    }

    /// Binds what is written before `AS name`, once for all its uses.
    constexpr expr_id bind_aliased(const text& name, expr_id value) {
        const int index = here().find_alias(name);
        if (index == none || here().aliases[index].binding) return bind(value);
        if (here().aliases[index].syntax == value) return bind_alias(index);
        here().aliases[index].binding = true;  // the same alias, written again
        const expr_id outer_definition = std::exchange(definition_, here().aliases[index].syntax);
        const expr_id again = bind(value);
        definition_ = outer_definition;
        here().aliases[index].binding = false;
        return again;
    }

    constexpr expr_id bind_identifier(expr_id id) {
        const expr& written = (*syntax)[id];
        if (written.operands.count == 0)
            if (const expr_id found = bind_name(written.name); found != no_expr) return found;
        const list<text> path = path_of(id);
        for (int level = current; level != none;
             level = scopes[level].sees_outer_columns ? scopes[level].outer : none) {
            const expr_id found = bind_path(path, level);
            if (found == no_expr) continue;
            for (int inner = current; inner != level; inner = scopes[inner].outer) scopes[inner].correlated = true;
            return found;
        }
        if (const auto [level, index] = outer_alias(path[0], false); level != none)
            return members(bind_outer_alias(level, index), path, 1);
        if (const text name = function_without_brackets(written.name); path.size() == 1 && !name.empty())
            return add_call(graph, name, find_listed(name).result, {});
        if (sees_own_virtual_columns && is_one_of(written.name, virtual_columns))
            return graph.add({.kind = expr_kind::column,
                              .traits = has::column | has::virtual_column,
                              .node = own_row,
                              .name = written.name});
        if (here().from == no_node && own_columns.empty() && path.back() == "dummy") {  // the one column of system.one
            as_written_only = true;
            return graph.add_integer(0);
        }
        return report_missing(path, written.position);
    }

    constexpr list<text> path_of(expr_id id) const {
        list<text> path;
        for (; id != no_expr; id = (*syntax)[id].operands.count > 0 ? syntax->operand(id, 0) : no_expr)
            path.insert(0, (*syntax)[id].name);
        return path;
    }

    static constexpr string_buffer dotted(const list<text>& path, int first, int end) {
        string_buffer name;
        for (int i = first; i < end; ++i) name << (i > first ? text{"."} : text{}) << path[i];
        return name;
    }

    constexpr expr_id use_of(const column_match& match) {
        if (graph.nodes[match.source].kind >= node_kind::join) here().uses_merged_column = true;
        return graph.add_column_use(match.source, match.index, columns_of(graph, match.source)[match.index]);
    }

    /// The alias of this name around the current SELECT: its scope and index, or `none`.
    constexpr std::pair<int, int> outer_alias(const text& name, bool only_from_with = true) const {
        for (int level = scopes[current].outer; level != none; level = scopes[level].outer) {
            const int index = scopes[level].find_alias(name);
            if (index != none && (scopes[level].aliases[index].from_with || !only_from_with) &&
                !scopes[level].aliases[index].binding)
                return {level, index};
        }
        return {none, none};
    }

    const plan_view* syntax;
    plan& graph;
    binding_context context;
    failure& problem;
    list<scope> scopes;
    int current = none;
    list<variable> variables;
    int first_visible_variable = 0;
    int first_argument = INT32_MAX;         ///< Among the variables, while a stored function is expanded.
    bool in_view = false;                   ///< Or in a table: in a text that the engine stores in a form of its own.
    range_of<named_column> own_columns;     ///< While a table's own expressions are bound.
    bool sees_own_virtual_columns = false;  ///< A projection does.
    bool as_written_only = false;           ///< Names were used in a way that the printer cannot give back.

private:
    constexpr expr_id bind_alias(int index) {
        expr_id bound = here().aliases[index].bound;
        if (bound == no_expr) bound = bind_definition(index);
        // Within a lambda, the engine may let a variable capture a column of the alias.
        for (const variable& shadowing : variables)
            if (!all_columns(graph, bound, [&](const expr& used) { return used.name != shadowing.name; }))
                as_written_only = true;
        return bound;
    }

    constexpr expr_id bind_definition(int index) {
        const bool in_filter = std::exchange(here().in_filter, false);
        const int visible = std::exchange(first_visible_variable, variables.size());
        const expr_id definition = here().aliases[index].syntax;
        const expr_id outer_definition = std::exchange(definition_, definition);
        const int circles = circles_;
        here().aliases[index].binding = true;
        const expr_id bound = bind(definition);
        scope& s = here();
        s.aliases[index].binding = false;
        s.in_filter = in_filter;
        first_visible_variable = visible;
        definition_ = outer_definition;
        // In `a AS b, b AS a`, what a name means depends on where the circle is entered.
        if (circles == circles_) return s.aliases[index].bound = bound;
        as_written_only = true;
        may_expand((*syntax)[definition].position);
        return bound;
    }

    /// A name of one part, or `no_expr`.
    constexpr expr_id bind_name(const text& name) {
        for (int i = variables.size() - 1; i >= first_visible_variable; --i)
            if (variables[i].name == name) return variables[i].value;
        // A function's subqueries see its arguments. Only a constant means there what it means outside.
        for (int i = first_visible_variable - 1; i >= first_argument; --i)
            if (variables[i].name == name && graph[variables[i].value].is_constant()) return variables[i].value;
        scope& s = here();
        const int alias = s.find_alias(name);
        if (alias != none && !s.settings.prefers_columns && !s.aliases[alias].binding)
            return captured(name, bind_alias(alias));
        if (alias != none && !s.settings.prefers_columns && definition_ != no_expr &&
            s.aliases[alias].syntax != definition_)
            ++circles_;
        if (const column_match match = find_in_sources(graph, s.from, name, s.hint); match.found()) {
            s.hint = match.index + 1;
            return use_of(match);
        }
        if (const int index = find_column(own_columns, name); index != none)
            return graph.add_column_use(own_row, index, own_columns[index]);
        if (alias != none && !s.aliases[alias].binding) return bind_alias(alias);
        const auto [level, index] = outer_alias(name);
        return level == none ? no_expr : bind_outer_alias(level, index);
    }

    /// An outer WITH expression takes its columns from the SELECT that uses it.
    constexpr expr_id bind_outer_alias(int level, int index) {
        const scope::alias known = scopes[level].aliases[index];
        if (known.bound != no_expr && graph[known.bound].is_constant()) return known.bound;
        may_expand((*syntax)[known.syntax].position);
        scopes[level].aliases[index].binding = true;
        const expr_id bound = bind(known.syntax);
        scopes[level].aliases[index].binding = false;
        if (graph[bound].is_constant()) scopes[level].aliases[index].bound = bound;
        return bound;
    }

    constexpr expr_id captured(const text& name, expr_id value) {
        if (!here().in_filter || (graph[value].kind == expr_kind::column && graph[value].name == name)) return value;
        for (const expr_id known : here().captures)
            if (graph[known].name == name) return value;
        if (find_in_sources(graph, here().from, name).found())
            here().captures.push(graph.add({.kind = expr_kind::binding, .name = name}, value));
        return value;
    }

    /// `[[database.]source.]column[.member...]`, where the column's own name may hold dots.
    constexpr expr_id bind_path(const list<text>& path, int level) {
        const node_id from = scopes[level].from;
        if (const expr_id whole = dotted_column(path, 0, path.size(), from); whole != no_expr) return whole;
        for (int parts = 1; parts <= 2 && parts < path.size(); ++parts) {
            const node_id source = source_labelled(graph, from, {parts == 2 ? path[0] : text{}, path[parts - 1]});
            if (source == no_node) continue;
            if (const expr_id found = column_with_members(path, parts, source); found != no_expr)
                return element_for(found, from);
        }
        if (level == current && path.size() > 1)
            if (const expr_id head = bind_name(path[0]); head != no_expr) return members(head, path, 1);
        return column_with_members(path, 0, from);
    }

    /// After `ARRAY JOIN tags`, even `t.tags` is the element.
    constexpr expr_id element_for(expr_id used, node_id from) {
        const column_match match = find_in_sources(graph, from, graph[used].name);
        if (!match.found() || graph.nodes[match.source].kind != node_kind::array_join) return used;
        const named_column element = columns_of(graph, match.source)[match.index];
        return element.named_by_engine && same(graph, element.value, used) ? use_of(match) : used;
    }

    constexpr expr_id column_with_members(const list<text>& path, int first, node_id from) {
        for (int end = path.size(); end > first; --end)
            if (const expr_id found = dotted_column(path, first, end, from); found != no_expr)
                return members(found, path, end);
        const node_id source = source_of_unlisted(graph, from, path[first]);
        if (source == no_node) return no_expr;
        // A view's own `_table` is gone once the view is inlined.
        as_written_only = as_written_only || (!graph.nodes[source].open && !is_table(graph, source));
        const unsigned traits = has::column | (graph.nodes[source].open ? 0 : has::virtual_column);
        return members(graph.add({.kind = expr_kind::column, .traits = traits, .node = source, .name = path[first]}),
                       path, first + 1);
    }

    constexpr expr_id dotted_column(const list<text>& path, int first, int end, node_id from) {
        const string_buffer name = dotted(path, first, end);
        if (const int index = find_column(own_columns, name.str()); index != none)
            return graph.add_column_use(own_row, index, own_columns[index]);
        const column_match match = find_in_sources(graph, from, name.str());
        return match.found() ? use_of(match) : no_expr;
    }

    constexpr expr_id members(expr_id value, const list<text>& path, int first) {
        for (int i = first; i < path.size(); ++i)
            value = graph.add({.kind = expr_kind::member, .name = path[i]}, value);
        return value;
    }

    constexpr expr_id report_missing(const list<text>& path, int position) {
        if (problem.failed) return fail(position);
        suggestion hint{path.back()};
        for (const named_column& column : own_columns) hint.offer(column.name);
        for_each_source(graph, here().from, [&](node_id id) {
            for (const named_column& column : columns_of(graph, id)) hint.offer(column.name);
        });
        for (const scope::alias& known : here().aliases)
            if (!known.binding) hint.offer(known.name);
        return fail(position, "no column `", dotted(path, 0, path.size()), '`', sources_named{graph, here().from},
                    hint);
    }

    int expansions_ = 0;
    expr_id definition_ = no_expr;  ///< Of the innermost alias being bound.
    int circles_ = 0;
};

}  // namespace pushdown::detail
