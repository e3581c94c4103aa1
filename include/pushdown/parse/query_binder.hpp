#pragma once

#include "pushdown/parse/select_list_binder.hpp"

namespace pushdown::detail {

/// Binds a query's sources and clauses.
class query_binder : public select_list_binder {
public:
    using select_list_binder::select_list_binder;

    int unusable = none;  ///< The directory's entry for whose sake binding failed, if it was for one.

protected:
    constexpr ~query_binder() = default;

    enum class position_of_query : std::uint8_t { source, expression };

    /// `correlated` is set if the query uses a column of one around it.
    constexpr node_id bind_query(node_id id, position_of_query where, bool& correlated) {
        const node& written = syntax->nodes[id];
        if (++nesting_ > limits::nesting)
            problem.report(written.position, "nested more than ", limits::nesting, " deep");
        if (problem.failed) return graph.add(node{});
        const int outer = current;
        const bool prefers_columns =
            written.typed || (outer == none || here().typed ? context.prefers_columns : here().prefers_columns);
        current = scopes.push({.outer = outer,
                               .sees_outer_columns = where == position_of_query::expression,
                               .prefers_columns = prefers_columns,
                               .typed = written.typed});
        const node bound =
            written.kind == node_kind::select ? bind_select(written, where) : bind_set_operation(written, where);
        correlated = correlated || here().correlated;
        scopes.pop();
        current = outer;
        --nesting_;
        return add_measured(bound);
    }

    constexpr node_id bind_source_query(node_id id) {
        bool correlated = false;
        return bind_query(id, position_of_query::source, correlated);
    }

    constexpr node_id add_measured(const node& added) { return graph.add(measured(added)); }

    /// The node with its size and depth, views included. A plan beyond the limits is refused.
    constexpr node measured(node added) {
        added.size = added.depth = 1;
        const auto include = [&added](const node& below) {
            added.size += below.size;
            added.depth = larger(added.depth, below.depth + 1);
            if (added.size > limits::plan_size) added.size = limits::plan_size + 1;
        };
        const auto include_subqueries = [&](expr_id id) {
            for_each_term(graph, id, has::subquery, [&](expr_id term) {
                if (graph[term].kind == expr_kind::subquery) include(graph.nodes[graph[term].node]);
            });
        };
        if (added.input != none) include(graph.nodes[added.input]);
        if (added.right != none) include(graph.nodes[added.right]);
        if (added.resolved && added.source->is_view()) include(added.source->body.nodes[added.source->root]);
        for (int i = 0; added.resolved && i < added.source->targets.count; ++i)
            include(added.source->body.nodes[added.source->targets.first + i]);
        if (has_subqueries_) {
            for (const auto member : node_expressions) include_subqueries(added.*member);
            for (const named_column& column : graph.columns_in(added.columns)) include_subqueries(column.value);
        }
        if (added.size > limits::plan_size)
            problem.report(added.position, "with its views expanded, the query has more than ", limits::plan_size,
                           " SELECTs, joins and reads");
        if (added.depth > limits::plan_depth)
            problem.report(added.position, "with its views expanded, the query is more than ", limits::plan_depth,
                           " SELECTs, joins and reads deep");
        return added;
    }

    /// Points a read at its table or view. False if there is none to use.
    constexpr bool resolve(node& read) {
        if (!read.resolved) {
            const qualified_name id{read.database, read.name};
            const int index = context.names.find(id, context.home_database);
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
        read.open = read.source->root != none && read.source->declared.count == 0
                        ? read.source->body.nodes[read.source->root].open
                        : read.source->declared.count == 0;
        return true;
    }

    constexpr expr_id bind_subquery(const expr& written) override {
        bool correlated = false;
        list<variable> hidden = std::exchange(variables, {});
        const node_id query = bind_query(written.node, position_of_query::expression, correlated);
        variables = std::move(hidden);
        return subquery_term(query, correlated, written.position);
    }

    constexpr expr_id bind_table_as_set(expr_id name) override {
        const list<text> path = path_of(name);
        if (path.size() > 2 || here().alias_names.find(path[0]) != none ||
            find_in_sources(graph, here().from, path[0]).found())
            return none;
        const node read{.kind = node_kind::read,
                        .database = path.size() > 1 ? path[0] : text{},
                        .name = path.back(),
                        .position = (*syntax)[name].position};
        if (find_cte(read).first == none &&
            context.names.find({read.database, read.name}, context.home_database) == none)
            return none;
        return subquery_term(add_measured({.input = bind_read(read), .position = read.position, .passes_input = true}),
                             false, read.position);
    }

private:
    constexpr expr_id subquery_term(node_id query, bool correlated, int position) {
        has_subqueries_ = true;
        const range_of<named_column> outputs = columns_of(graph, query);
        return graph.add({.kind = expr_kind::subquery,
                          .traits = has::subquery | has::throwing | (correlated ? has::correlation : 0),
                          .node = query,
                          .result = outputs.size == 1 ? outputs[0].result.bare().or_null() : type{},
                          .position = position});
    }

    constexpr node bind_set_operation(node combined, position_of_query where) {
        list<expr_id> branches;
        list<named_column> outputs;
        // The first branch's WITH is seen by all.
        const node* first = &combined;
        while (first->kind != node_kind::select)
            first = &syntax->nodes[(*syntax)[syntax->operand(first->arguments, 0)].node];
        declare_with(first->with);
        for (const expr_id written : syntax->operands(combined.arguments)) {
            bool correlated = false;
            const node_id branch = bind_query((*syntax)[written].node, where, correlated);
            const range_of<named_column> own = columns_of(graph, branch);
            combined.open = combined.open || graph.nodes[branch].open;
            if (branches.empty()) outputs.append(own);
            if (own.size != outputs.size() && !combined.open)
                problem.report(graph.nodes[branch].position, "this SELECT has ", own.size,
                               " columns, and the first of its ", combined.name, " has ", outputs.size());
            for (int i = 0; i < outputs.size(); ++i)
                outputs[i] = {.name = outputs[i].name,
                              .result = i < own.size ? common_type(outputs[i].result, own[i].result) : type{}};
            branches.push(subquery_term(branch, correlated, combined.position));
        }
        combined.arguments = graph.add_list(branches);
        combined.columns = graph.add_columns(outputs);
        combined.settings = bind_settings(combined.settings);
        return combined;
    }

    constexpr void declare_with(expr_id with) {
        for (const expr_id id : syntax->operands(with)) {
            const expr& item = (*syntax)[id];
            if (item.kind == expr_kind::binding) here().ctes.push({item.name, (*syntax)[syntax->operand(id, 0)].node});
        }
        declare_aliases_in(with, true);
    }

    constexpr void declare_names(const node& written) {
        declare_with(written.with);
        const range_of<named_column> items = syntax->columns_in(written.columns);
        if (items.size > 8) here().alias_names.reserve(items.size), here().aliases.reserve(items.size);
        for (int i = 0; i < items.size; ++i) {
            if (items.data[i].name.size > 0) declare_alias(items.data[i].name, items.data[i].value);
            if (syntax->exprs[items.data[i].value].uses(has::alias)) declare_aliases_in(items.data[i].value);
        }
        for (const expr_id clause :
             {written.prewhere, written.where, written.group_by, written.having, written.qualify, written.order_by})
            if (clause != none) declare_aliases_in(clause);
        here().windows = written.windows;
    }

    constexpr expr_id bind_settings(expr_id written) {
        if (written == none) return none;
        list<expr_id> items;
        for (const expr_id id : syntax->operands(written)) {
            const expr& value = (*syntax)[syntax->operand(id, 0)];
            const expr_id bound =
                value.kind == expr_kind::identifier ? graph.add_string(value.name) : bind(syntax->operand(id, 0));
            if ((*syntax)[id].name == "prefer_column_name_to_alias")
                here().prefers_columns = value.integer != 0 || value.name == "1";
            items.push(graph.add((*syntax)[id], bound));
        }
        return graph.add_list(items);
    }

    constexpr node bind_select(const node& written, position_of_query where) {
        node s = written;
        s.with = s.windows = none;
        s.columns = {};
        s.settings = bind_settings(written.settings);
        declare_names(written);
        here().from = s.input = written.input == none ? none : bind_source(written.input);
        bind_select_list(written, s, where == position_of_query::source);
        here().in_filter = true;
        s.prewhere = bind(written.prewhere);
        s.where = bind(written.where);
        here().in_filter = false;
        s.group_by = written.group_by_all ? unaggregated_outputs(s) : bind_keys(written.group_by, s);
        // After the SELECT list, even a typed query means its aliases.
        if (s.typed) here().prefers_columns = false;
        s.having = bind(written.having);
        s.qualify = bind(written.qualify);
        s.order_by = bind_keys(written.order_by, s);
        s.limit_by = bind_keys(written.limit_by, s);
        for (const auto count : {&node::limit_by_count, &node::limit_by_offset, &node::limit, &node::offset})
            if (written.*count != none) s.*count = bind(written.*count);
        if (!here().captures.empty()) s.captures = graph.add_list(here().captures);
        for (const expr_id late : {s.having, s.qualify, s.order_by})
            if (late != none) s.traits |= graph[late].traits;
        s.aggregates = s.group_by != none || (s.traits & has::aggregate) != 0;
        if (!problem.failed) check_select(s);
        return s;
    }

    constexpr expr_id output_of(const node& s, int index) {
        return s.passes_input ? use_of({s.input, index}) : graph.columns[s.columns.first + index].value;
    }
    constexpr int output_count(const node& s) const {
        return s.passes_input ? columns_of(graph, s.input).size : s.columns.count;
    }

    /// A list of keys, where a number means the column at that place, and ORDER BY ALL means every column.
    constexpr expr_id bind_keys(expr_id id, node& s) {
        if (id == none) return none;
        const expr& key = (*syntax)[id];
        if (key.is_integer_literal() && key.integer >= 1 && key.integer <= output_count(s))
            return output_of(s, static_cast<int>(key.integer) - 1);
        if (key.kind == expr_kind::identifier && equal_ignoring_case(key.name, "ALL") &&
            !find_in_sources(graph, s.input, key.name).found()) {
            s.as_written_only = true;
            list<expr_id> outputs;
            for (int i = 0; i < output_count(s); ++i) outputs.push(output_of(s, i));
            return add_call(graph, "tuple", {}, outputs);
        }
        if (key.kind != expr_kind::list && key.kind != expr_kind::modifier) return bind(id);
        list<expr_id> parts;
        for (const expr_id part : syntax->operands(id))
            parts.push(key.kind == expr_kind::list || parts.empty() ? bind_keys(part, s) : bind(part));
        return add_like(graph, key, parts);
    }

    constexpr expr_id unaggregated_outputs(const node& s) {
        list<expr_id> keys;
        const auto collect = [&](const auto& self, expr_id id) -> void {
            const expr& e = graph[id];
            if (!e.uses(has::aggregate | has::window)) {
                if (e.uses(has::column)) keys.push(id);
            } else if (e.callee->kind != function_kind::aggregate) {
                for (const expr_id operand : graph.operands(id)) self(self, operand);
            }
        };
        for (int i = 0; i < output_count(s); ++i) collect(collect, output_of(s, i));
        return graph.add_list(keys);
    }

    constexpr void check_grouping(const node& s) {
        const auto check = [&](const auto& self, expr_id id) -> void {
            if (id == none || !graph[id].uses(has::column) || graph[id].callee->kind == function_kind::aggregate ||
                graph[id].uses(has::unknown_function) || contains_same(graph, graph.operands(s.group_by), id))
                return;
            if (graph[id].kind == expr_kind::column)
                problem.report(none, '`', graph[id].name, "` is neither aggregated nor in group_by");
            for (const expr_id operand : graph.operands(id)) self(self, operand);
        };
        for (int i = 0; i < output_count(s); ++i) check(check, output_of(s, i));
        check(check, s.having);
        check(check, s.order_by);
    }

    constexpr void check_select(const node& s) {
        for (const expr_id filter : {s.prewhere, s.where})
            if (filter != none && graph[filter].uses(has::aggregate))
                problem.report(graph[filter].position, '`', shown{graph, filter},
                               "` has an aggregate, so it belongs in HAVING");
        if (s.typed && s.aggregates && !context.is_draft) check_grouping(s);
        if (s.prewhere == none) return;
        node_id first = s.input;
        while (first != none && graph.nodes[first].kind >= node_kind::join) first = graph.nodes[first].input;
        const bool is_view = first != none && graph.nodes[first].resolved && graph.nodes[first].source->is_view();
        if (first == none || graph.nodes[first].kind == node_kind::subquery || (is_view && first == s.input))
            problem.report(graph[s.prewhere].position, "PREWHERE needs a table, not a view or a subquery; write WHERE");
    }

    constexpr node_id bind_source(node_id id) {
        node source = syntax->nodes[id];
        switch (source.kind) {
        case node_kind::read: return bind_read(source);
        case node_kind::join: return bind_join(source);
        case node_kind::array_join: return bind_array_join(source);
        case node_kind::subquery: return as_subquery(source, bind_source_query(source.input));
        default:
            source.open = true;
            source.arguments = bind(source.arguments);
            // Its arguments are text, in which a name from WITH would stay unexpanded.
            for (int level = current; level != none; level = scopes[level].outer)
                for (const scope::alias& known : scopes[level].aliases)
                    source.as_written_only = source.as_written_only || known.from_with;
            return add_measured(source);
        }
    }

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
        if (scopes[level].ctes[index].bound != none) return scopes[level].ctes[index].bound;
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
            return as_subquery(read, bind_cte(level, index));
        }
        read.arguments = bind(read.arguments);
        if (resolve(read)) {
            const relation& source = *read.source;
            if (read.final && !source.engine.empty() && source.folds == folding::no_final &&
                source.kind != relation_kind::distributed && source.kind != relation_kind::merge)
                problem.report(read.position, source.id, " is a ", source.engine, ", which has no FINAL");
        } else if (read.database == "system" || equal_ignoring_case(read.database, "information_schema") ||
                   is_recursive(read)) {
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
        const range_of<expr_id> shared = syntax->operands(std::exchange(j.arguments, none));
        const expr_id on = std::exchange(j.on, none);
        j.input = bind_source(j.input);
        j.right = bind_source(j.right);
        list<named_column> merged;
        for (const expr_id name : shared) {
            here().from = j.input;
            const bool prefers_columns = std::exchange(here().prefers_columns, true);
            const expr_id left = bind(name);
            here().from = j.right;
            const expr_id right = bind(name);
            here().prefers_columns = prefers_columns;
            const text& column_name = (*syntax)[name].name;
            j.as_written_only = j.as_written_only || here().alias_names.find(column_name) != none;
            merged.push({.name = column_name,
                         .result = common_type(graph[left].result, graph[right].result),
                         .value = graph.add({.kind = expr_kind::list}, left, right)});
        }
        j.columns = graph.add_columns(merged);
        here().from = graph.add(j);
        declare_aliases_in(on);
        j.on = bind(on);
        graph.edit(here().from) = measured(j);  // ON is bound with its join in place
        return here().from;
    }

    constexpr node_id bind_array_join(node j) {
        const range_of<expr_id> arrays = syntax->operands(std::exchange(j.arguments, none));
        here().from = j.input = bind_source(j.input);
        list<named_column> elements;
        for (const expr_id id : arrays) {
            const expr& written = (*syntax)[id];
            const bool aliased = written.kind == expr_kind::alias;
            const expr_id array = aliased ? syntax->operand(id, 0) : id;
            if (!aliased && add_nested(written.name, elements)) {
                j.as_written_only = true;
                continue;
            }
            const expr_id value = bind(array);
            const bool is_column = graph[value].kind == expr_kind::column;
            j.as_written_only =
                j.as_written_only || (!aliased && !is_column) || here().alias_names.find(written.name) != none;
            elements.push({.name = !aliased && is_column ? graph[value].name : written.name,
                           .result = graph[value].result.element(),
                           .value = value,
                           .named_by_engine = !aliased});
        }
        j.columns = graph.add_columns(elements);
        return add_measured(j);
    }

    /// `ARRAY JOIN nest` unfolds every `nest.x`.
    constexpr bool add_nested(const text& nest, list<named_column>& elements) {
        const int before = elements.size();
        for_each_source(graph, here().from, [&](node_id source) {
            const range_of<named_column> own = columns_of(graph, source);
            for (int i = 0; i < own.size; ++i)
                if (own[i].name.find('.') == nest.size && own[i].name.size > nest.size && own[i].name.starts_with(nest))
                    elements.push({.name = own[i].name,
                                   .result = own[i].result.element(),
                                   .value = use_of({source, i}),
                                   .named_by_engine = true});
        });
        return elements.size() > before;
    }

    int nesting_ = 0;
    bool has_subqueries_ = false;
};

}  // namespace pushdown::detail
