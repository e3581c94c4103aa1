#pragma once

#include "pushdown/parse/source_binder.hpp"

namespace pushdown::detail {

/// Binds a query's clauses, and the branches of a set operation.
class query_binder : public source_binder {
public:
    using source_binder::source_binder;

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
        binding_settings settings = outer == none ? context.session : here().settings;
        if (written.typed || outer == none || here().typed)
            settings.prefers_columns = written.typed || context.prefers_columns;
        current = scopes.push({.outer = outer,
                               .sees_outer_columns = where == position_of_query::expression,
                               .settings = settings,
                               .typed = written.typed});
        node bound =
            written.kind == node_kind::select ? bind_select(written, where) : bind_set_operation(written, where);
        bound.as_written_only = bound.as_written_only || as_written_only;
        correlated = correlated || here().correlated;
        scopes.pop();
        current = outer;
        --nesting_;
        return add_measured(bound);
    }

    constexpr node_id bind_source_query(node_id id) override {
        bool correlated = false;
        return bind_query(id, position_of_query::source, correlated);
    }

    constexpr expr_id bind_subquery(const expr& written) override {
        bool correlated = false;
        const int visible = std::exchange(first_visible_variable, variables.size());
        const node_id query = bind_query(written.node, position_of_query::expression, correlated);
        first_visible_variable = visible;
        return subquery_term(query, correlated, written.position);
    }

private:
    constexpr node bind_set_operation(node combined, position_of_query where) {
        list<expr_id> branches;
        list<named_column> outputs;
        // The first branch's WITH is seen by all.
        const node* first = &combined;
        while (first->kind != node_kind::select)
            first = &syntax->nodes[(*syntax)[syntax->operand(first->arguments, 0)].node];
        declare_with(first->with);
        // The SETTINGS that end a statement hold for all of its branches.
        if (const range_of<expr_id> all = syntax->operands(combined.arguments); here().outer == none)
            heed_settings(syntax->nodes[(*syntax)[all[all.size - 1]].node].settings);
        combined.settings = bind_settings(combined.settings);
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
        return combined;
    }

    constexpr void declare_with(expr_id with) {
        for (const expr_id id : syntax->operands(with)) {
            const expr& item = (*syntax)[id];
            if (item.kind == expr_kind::binding)
                here().ctes.push({item.name, (*syntax)[syntax->operand(id, 0)].node, item.integer != 0});
        }
        declare_aliases_in(with, true);
    }

    constexpr void declare_names(const node& written) {
        declare_with(written.with);
        const range_of<named_column> items = syntax->columns_in(written.columns);
        scope& s = here();
        if (items.size > 4) s.reserve_aliases(s.aliases.size() + items.size);
        for (int i = 0; i < items.size; ++i) {
            if (items.data[i].name.size > 0) s.declare_alias(items.data[i].name, items.data[i].value);
            if ((syntax->exprs[items.data[i].value].traits & has::alias) == 0) continue;
            declare_aliases_in(items.data[i].value);
            s.replaces = s.replaces || (*syntax)[items.data[i].value].kind == expr_kind::star;
        }
        for (const expr_id clause :
             {written.prewhere, written.where, written.group_by, written.having, written.qualify, written.order_by})
            if (clause != no_expr) declare_aliases_in(clause);
        s.windows = written.windows;
    }

    constexpr void heed_settings(expr_id written) {
        for (const expr_id id : syntax->operands(written)) {
            const text& name = (*syntax)[id].name;
            if (!here().settings.heed(name, (*syntax)[syntax->operand(id, 0)])) as_written_only = true;
            if (in_view && !here().typed && !keeps_types(name)) here().settings.may_retype = true;
        }
    }

    constexpr expr_id bind_settings(expr_id written) {
        if (written == no_expr) return no_expr;
        heed_settings(written);
        list<expr_id> items;
        for (const expr_id id : syntax->operands(written)) {
            const expr& value = (*syntax)[syntax->operand(id, 0)];
            const expr_id bound =
                value.kind == expr_kind::identifier ? graph.add_string(value.name) : bind(syntax->operand(id, 0));
            items.push(graph.add((*syntax)[id], bound));
        }
        return graph.add_list(items);
    }

    constexpr node bind_select(const node& written, position_of_query where) {
        node s = written;
        s.with = s.windows = s.arguments = no_expr;
        s.columns = {};
        s.settings = bind_settings(written.settings);
        declare_names(written);
        here().from = s.input = written.input == no_node ? no_node : bind_source(written.input);
        bind_select_list(written, s, where == position_of_query::source);
        here().in_filter = true;
        s.prewhere = bind(written.prewhere);
        s.where = bind(written.where);
        here().in_filter = false;
        s.group_by = written.group_by_all ? unaggregated_outputs(s) : bind_keys(written.group_by, s);
        // After the SELECT list, even a typed query means its aliases.
        if (s.typed) here().settings.prefers_columns = false;
        s.having = bind(written.having);
        s.qualify = bind(written.qualify);
        s.order_by = bind_keys(written.order_by, s);
        s.limit_by = bind_keys(written.limit_by, s);
        for (const auto count : {&node::limit_by_count, &node::limit_by_offset, &node::limit, &node::offset})
            if (written.*count != no_expr) s.*count = bind(written.*count);
        if (!here().captures.empty()) s.captures = graph.add_list(here().captures);
        for (const expr_id late : {s.having, s.qualify, s.order_by})
            if (late != no_expr) s.traits |= graph[late].traits;
        s.aggregates = s.group_by != no_expr || (s.traits & has::aggregate) != 0;
        if (here().uses_merged_column && hides_merged_column(s)) s.as_written_only = true;
        if (!problem.failed) check_filters(graph, s, problem);
        if (!problem.failed && s.typed && s.aggregates && !context.is_draft) check_grouping(s);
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
        if (id == no_expr) return no_expr;
        const expr& key = (*syntax)[id];
        if (const wide_int place = key.integer < 0 ? output_count(s) + key.integer : key.integer - 1;
            key.is_integer_literal() && place >= 0 && place < output_count(s))
            return as_key(output_of(s, static_cast<int>(place)), s);
        if (key.kind == expr_kind::identifier && equal_ignoring_case(key.name, "ALL") &&
            !find_in_sources(graph, s.input, key.name).found()) {
            s.as_written_only = true;
            list<expr_id> outputs;
            for (int i = 0; i < output_count(s); ++i) outputs.push(output_of(s, i));
            return add_call(graph, "tuple", {}, outputs);
        }
        list<expr_id> parts;
        if (key.kind == expr_kind::star) {  // before DESC or the like, the engine takes only one column
            bind_star(id, parts);
            s.as_written_only = true;
            return parts.size() == 1 ? parts[0] : add_call(graph, "tuple", {}, parts);
        }
        if (key.kind != expr_kind::list && key.kind != expr_kind::modifier) return as_key(bind(id), s);
        for (const expr_id part : syntax->operands(id)) {
            if (key.kind == expr_kind::list && (*syntax)[part].kind == expr_kind::star)
                bind_star(part, parts), s.as_written_only = true;
            else
                parts.push(key.kind == expr_kind::list || parts.empty() ? bind_keys(part, s) : bind(part));
        }
        return add_like(graph, key, parts);
    }

    /// A constant number that has no alias to go by would be printed as a place.
    constexpr expr_id as_key(expr_id value, node& s) {
        bool has_alias = false;
        if (!graph[value].is_integer_literal()) return value;
        for (const named_column& output : graph.columns_in(s.columns))
            has_alias = has_alias || (output.value == value && !output.named_by_engine);
        s.as_written_only = s.as_written_only || !has_alias;
        return value;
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

    /// Whether `left.id`, once printed with `AS id`, would capture a use of the `id` of USING, which differs from it.
    constexpr bool hides_merged_column(const node& s) const {
        for (const named_column& output : graph.columns_in(s.columns)) {
            const column_match match = find_in_sources(graph, s.input, output.name);
            if (!match.found() || graph.nodes[match.source].kind < node_kind::join ||
                graph[output.value].node == match.source)
                continue;
            if (graph.nodes[match.source].join > join_kind::left || graph[output.value].name != output.name)
                return true;
        }
        return false;
    }

    constexpr void check_grouping(const node& s) {
        const range_of<expr_id> keys = graph.operands(s.group_by);
        for (int i = 0; i < output_count(s); ++i) check_grouped(graph, output_of(s, i), keys, problem);
        check_grouped(graph, s.having, keys, problem);
        check_grouped(graph, s.order_by, keys, problem);
    }

    int nesting_ = 0;
};

}  // namespace pushdown::detail
