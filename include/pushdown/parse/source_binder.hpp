#pragma once

#include "pushdown/parse/plan_size.hpp"
#include "pushdown/parse/select_list_binder.hpp"

namespace pushdown::detail {

/// The one column of a table function that only counts, or one without a name.
constexpr named_column generated_column(const text& table_function) {
    if (table_function == "numbers" || table_function == "numbers_mt") return {"number", types::uint64};
    if (table_function == "zeros" || table_function == "zeros_mt") return {"zero", types::uint8};
    if (table_function == "generate_series" || table_function == "generateSeries")
        return {"generate_series", types::uint64};
    return {};
}

/// Binds what a query reads: tables, views, CTEs and the joins between them.
class source_binder : public select_list_binder {
public:
    using select_list_binder::select_list_binder;

    int unusable = none;  ///< The directory's entry for whose sake binding failed, if it was for one.

protected:
    constexpr ~source_binder() = default;
    constexpr virtual node_id bind_source_query(node_id id) = 0;

    constexpr node_id add_measured(node added) {
        measure(graph, added, has_subqueries_, problem);
        as_written_only = as_written_only || added.as_written_only;
        return graph.add(added);
    }

    constexpr int find_relation(const qualified_name& id) const {
        return context.names.find(id, context.home_database, context.current_database);
    }

    /// Points a read at its table or view. False if there is none to use.
    constexpr bool resolve(node& read) {
        if (!read.resolved) {
            const qualified_name id{read.database, read.name};
            const int index = find_relation(id);
            if (index == none) return false;
            const directory::entry& known = context.names.entries[index];
            if (!known.problem.empty() && !problem.failed) {
                problem.report(read.position, '`', id, "` cannot be used: ", known.problem);
                unusable = index;
            }
            read.source = known.found;
            read.resolved = known.problem.empty();
        }
        if (!read.resolved) return false;
        if (read.database.empty()) read.database = read.source->id.database;
        read.open = read.source->root != no_node && read.source->declared.count == 0
                        ? read.source->body.nodes[read.source->root].open
                        : read.source->declared.count == 0;
        return true;
    }

    constexpr expr_id bind_table_as_set(expr_id name) override {
        const list<text> path = path_of(name);
        if (path.size() > 2 || here().find_alias(path[0]) != none ||
            find_in_sources(graph, here().from, path[0]).found())
            return no_expr;
        const node read{.kind = node_kind::read,
                        .database = path.size() > 1 ? path[0] : text{},
                        .name = path.back(),
                        .position = (*syntax)[name].position};
        if (find_cte(read).first == none && find_relation({read.database, read.name}) == none) return no_expr;
        return subquery_term(add_measured({.input = bind_read(read), .position = read.position, .passes_input = true}),
                             false, read.position);
    }

    constexpr expr_id subquery_term(node_id query, bool correlated, int position) {
        has_subqueries_ = true;
        const range_of<named_column> outputs = columns_of(graph, query);
        return graph.add({.kind = expr_kind::subquery,
                          .traits = has::subquery | (correlated ? has::correlation : 0),
                          .node = query,
                          .result = outputs.size == 1 ? outputs[0].result.bare().or_null() : type{},
                          .position = position});
    }

    constexpr node_id bind_source(node_id id) {
        node source = syntax->nodes[id];
        switch (source.kind) {
        case node_kind::read: return bind_read(source);
        case node_kind::join: return bind_join(source);
        case node_kind::array_join: return bind_array_join(source);
        case node_kind::subquery: return as_subquery(source, bind_source_query(source.input));
        default:
            const named_column only = generated_column(source.name);
            source.open = only.name.empty();
            if (!source.open) source.columns = graph.add_columns({&only, 1});
            source.arguments = bind(source.arguments);
            // Its arguments are text, in which a name from WITH would stay unexpanded.
            for (int level = current; level != none; level = scopes[level].outer)
                for (const scope::alias& known : scopes[level].aliases)
                    source.as_written_only = source.as_written_only || known.from_with;
            return add_measured(source);
        }
    }

private:
    constexpr node_id as_subquery(node source, node_id query) {
        if (source.final)
            problem.report(source.position, "FINAL cannot stand on a subquery; put it on the table inside");
        source.kind = node_kind::subquery;
        source.input = query;
        source.passes_input = true;
        source.open = graph.nodes[query].open;
        return add_measured(source);
    }

    constexpr std::pair<int, int> find_cte(const node& read) const {
        for (int level = current; level != none && read.database.empty() && !read.resolved; level = scopes[level].outer)
            for (int i = 0; i < scopes[level].ctes.size(); ++i)
                if (scopes[level].ctes[i].name == read.name && !scopes[level].ctes[i].binding) return {level, i};
        return {none, none};
    }

    constexpr node_id bind_cte(int level, int index) {
        if (scopes[level].ctes[index].bound != no_node) return scopes[level].ctes[index].bound;
        const int user = std::exchange(current, level);
        scopes[level].ctes[index].binding = true;
        const node_id query = bind_source_query(scopes[level].ctes[index].syntax);
        scopes[level].ctes[index].binding = false;
        current = user;
        return scopes[level].ctes[index].bound = query;
    }

    constexpr node_id bind_read(node read) {
        if (const auto [level, index] = find_cte(read); level != none) {
            read.final = false;  // the engine ignores it
            read.materialized = scopes[level].ctes[index].materialized;
            return as_subquery(read, bind_cte(level, index));
        }
        read.arguments = bind(read.arguments);
        const bool names_database = !read.database.empty();
        if (resolve(read)) {
            const relation& source = *read.source;
            // The engine looks for a function's table in the database in which the view is read.
            if (in_view && first_argument != INT32_MAX && !names_database && !read.database.empty())
                as_written_only = true;
            if (read.final && !source.engine.empty() && source.folds == folding::no_final &&
                source.kind != relation_kind::distributed && source.kind != relation_kind::merge &&
                source.engine != "Buffer" && source.engine != "Alias")
                problem.report(read.position, source.id, " is a ", source.engine, ", which has no FINAL");
        } else if (read.database == "system" || equal_ignoring_case(read.database, "information_schema") ||
                   read.name.starts_with("{") || read.database.starts_with("{") || is_recursive(read)) {
            read.open = true;
        } else {
            context.names.report_missing(problem, read.position, {read.database, read.name});
        }
        return add_measured(read);
    }

    constexpr bool is_recursive(const node& read) const {
        for (int level = current; level != none; level = scopes[level].outer)
            for (const scope::cte& known : scopes[level].ctes)
                if (known.name == read.name && syntax->nodes[known.syntax].kind == node_kind::set_operation)
                    return true;
        return false;
    }

    constexpr node_id bind_join(node j) {
        const range_of<expr_id> shared = syntax->operands(std::exchange(j.arguments, no_expr));
        const expr_id on = std::exchange(j.on, no_expr);
        j.input = bind_source(j.input);
        j.right = bind_source(j.right);
        list<named_column> merged;
        if (!shared.empty() && (*syntax)[shared[0]].kind == expr_kind::star)
            add_common_columns(j, merged);
        else
            for (const expr_id name : shared) merged.push(bind_using(j, name));
        j.columns = graph.add_columns(merged);
        j.as_written_only = j.as_written_only || names_clash(j) || hides_database(j);
        const node_id id = here().from = graph.add(j);
        declare_aliases_in(on);
        j.on = bind(on);  // with its join in place
        if (!problem.failed) check_filter(graph, j.on, 0, j.position, problem);
        measure(graph, j, has_subqueries_, problem);
        graph.edit(id) = j;
        as_written_only = as_written_only || j.as_written_only;
        return id;
    }

    constexpr named_column merged_column(const text& name, expr_id left, expr_id right) {
        return {.name = name,
                .result = common_type(graph[left].result, graph[right].result),
                .value = graph.add({.kind = expr_kind::list}, left, right)};
    }

    /// `name`, or `left_name AS name`.
    constexpr named_column bind_using(node& j, expr_id written) {
        const expr& item = (*syntax)[written];
        const bool renames = item.kind == expr_kind::alias;
        const bool prefers_columns = std::exchange(here().settings.prefers_columns, true);
        here().from = j.input;
        const expr_id left = bind(renames ? syntax->operand(written, 0) : written);
        here().from = j.right;
        const column_match match = renames ? find_in_sources(graph, j.right, item.name) : column_match{};
        const expr_id right = match.found() ? use_of(match) : bind(written);
        here().settings.prefers_columns = prefers_columns;
        j.as_written_only = j.as_written_only || item.kind != expr_kind::identifier || item.operands.count > 0 ||
                            here().find_alias(item.name) != none;
        return merged_column(item.name, left, right);
    }

    /// NATURAL JOIN.
    constexpr void add_common_columns(node& j, list<named_column>& merged) {
        j.as_written_only = true;
        for_each_source(graph, j.input, [&](node_id source) {
            for (const named_column& column : columns_of(graph, source)) {
                const column_match right = find_in_sources(graph, j.right, column.name);
                if (right.found() && find_column(merged, column.name) == none)
                    merged.push(merged_column(column.name, use_of(find_in_sources(graph, j.input, column.name)),
                                              use_of(right)));
            }
        });
    }

    /// Whether a source without an alias has the name of another, or of another's column, so that the engine puts
    /// databases into its columns' names.
    constexpr bool names_clash(const node& j) const {
        const node& right = graph.nodes[j.right];
        const auto is_column_of = [&](const node& source, node_id other) {
            return source.alias.empty() && !source.name.empty() && find_in_sources(graph, other, source.name).found();
        };
        bool clash = is_column_of(right, j.input) && shares_a_column(j.right, j.input);
        for_each_source(graph, j.input, [&](node_id id) {
            const node& left = graph.nodes[id];
            clash = clash || (left.kind < node_kind::join && !left.name.empty() && left.name == right.name &&
                              left.database != right.database && (left.alias.empty() || right.alias.empty()));
            clash = clash || (is_column_of(left, j.right) && shares_a_column(id, j.right));
        });
        return clash;
    }

    /// Whether a source goes by the name of a database in the join. The engine then misreads `database.table`.
    constexpr bool hides_database(const node& j) const {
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

    constexpr bool shares_a_column(node_id source, node_id other) const {
        for (const named_column& column : columns_of(graph, source))
            if (find_in_sources(graph, other, column.name).found()) return true;
        return false;
    }

    constexpr node_id bind_array_join(node j) {
        const range_of<expr_id> arrays = syntax->operands(std::exchange(j.arguments, no_expr));
        here().from = j.input = bind_source(j.input);
        list<named_column> elements;
        for (const expr_id id : arrays) {
            const expr& written = (*syntax)[id];
            const bool aliased = written.kind == expr_kind::alias;
            const expr_id array = aliased ? syntax->operand(id, 0) : id;
            if ((*syntax)[array].kind == expr_kind::identifier &&
                add_nested((*syntax)[array].name, written.name, elements)) {
                j.as_written_only = true;
                continue;
            }
            if ((*syntax)[array].kind == expr_kind::star) {
                add_matched(array, elements);
                j.as_written_only = true;
                continue;
            }
            const expr_id value = bind(array);
            const bool is_column = graph[value].kind == expr_kind::column;
            j.as_written_only =
                j.as_written_only || (!aliased && !is_column) || here().find_alias(written.name) != none;
            elements.push({.name = !aliased && is_column ? graph[value].name : written.name,
                           .result = graph[value].result.element(),
                           .value = value,
                           .named_by_engine = !aliased});
        }
        j.columns = graph.add_columns(elements);
        return add_measured(j);
    }

    /// `ARRAY JOIN COLUMNS(...)`.
    constexpr void add_matched(expr_id matcher, list<named_column>& elements) {
        list<expr_id> arrays;
        bind_star(matcher, arrays);
        for (const expr_id array : arrays)
            elements.push({.name = graph[array].name,
                           .result = graph[array].result.element(),
                           .value = array,
                           .named_by_engine = true});
    }

    /// `ARRAY JOIN nest AS label` unfolds every `nest.x`, as `label.x`.
    constexpr bool add_nested(const text& nest, const text& label, list<named_column>& elements) {
        const int before = elements.size();
        for_each_source(graph, here().from, [&](node_id source) {
            const range_of<named_column> own = columns_of(graph, source);
            for (int i = 0; i < own.size; ++i) {
                const text& name = own[i].name;
                if (name.size <= nest.size || name[nest.size] != '.' || !name.starts_with(nest)) continue;
                string_buffer labelled;
                labelled << label << name.from(nest.size);
                elements.push({.name = label == nest ? name : context.store.keep(labelled),
                               .result = own[i].result.element(),
                               .value = use_of({source, i}),
                               .named_by_engine = label == nest});
            }
        });
        return elements.size() > before;
    }

    bool has_subqueries_ = false;
};

}  // namespace pushdown::detail
