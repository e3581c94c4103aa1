#pragma once

#include "pushdown/functions/calls.hpp"
#include "pushdown/plan/profile.hpp"
#include "pushdown/plan/relation.hpp"

namespace pushdown::detail {

constexpr void for_each_expression(const plan_view& graph, const node& n, const auto& visit) {
    for (const named_column& column : graph.columns_in(n.columns))
        if (column.value != none) visit(column.value);
    for (const auto member : node_expressions)
        if (n.*member != none) visit(n.*member);
}

/// Whether `test` holds for a node of the query or of its subqueries. Views are not entered.
constexpr bool any_node(const plan_view& graph, node_id id, const auto& test) {
    if (id == none) return false;
    const node& n = graph.nodes[id];
    bool found = test(n) || any_node(graph, n.input, test) || any_node(graph, n.right, test);
    for_each_expression(graph, n, [&](expr_id holder) {
        found = found || any_term(graph, holder, has::subquery, [&](expr_id term) {
                    return graph[term].kind == expr_kind::subquery && any_node(graph, graph[term].node, test);
                });
    });
    return found;
}

/// Whether the printer gives the query back faithfully, and the rules understand its settings.
constexpr bool is_rewritable(const relation& query) {
    return !any_node(query.body, query.root, [&](const node& n) {
        settings own;
        apply_settings(own, query.body, n.settings);
        return n.as_written_only || !own.unmeasured.empty() || own.older_compatibility;
    });
}

/// Copies a query into the plan that the rules work on. Each use of a CTE gets a copy of its own, to be filtered apart.
class query_copier {
public:
    /// `arguments` are those of a parameterised view, in `into`.
    constexpr query_copier(const plan_view& from, plan& into, const profile_data& assumed, bool is_view,
                           expr_id arguments = none)
        : from_{from}, into_{into}, assumed_{assumed}, is_view_{is_view}, arguments_{arguments} {}

    constexpr node_id copy(node_id id) {
        if (id == none) return none;
        node n = from_.nodes[id];
        const node_id copied = into_.add(n);
        at(nodes_, id) = copied;
        n.input = copy(n.input);
        n.right = copy(n.right);
        const int outer_round = std::exchange(round_, ++rounds_);
        list<named_column> columns;
        columns.append(from_.columns_in(n.columns));
        for (named_column& column : columns) {
            if (column.value == none) continue;
            column.named_by_engine = column.named_by_engine && (!is_view_ || n.kind != node_kind::select);
            column.value = copy_term(column.value);
        }
        n.columns = into_.add_columns(columns);
        for (const auto member : node_expressions) n.*member = n.*member == none ? none : copy_term(n.*member);
        for (const auto member : {&node::prewhere, &node::where, &node::having, &node::qualify, &node::on})
            if (is_view_ && n.*member != none) n.*member = marked(n.*member);
        round_ = outer_round;
        into_.edit(copied) = n;
        return copied;
    }

    bool lacks_argument = false;

private:
    static constexpr int& at(list<int>& table, int index) {
        while (table.size() <= index) table.push(none);
        return table[index];
    }

    /// Within one node, shared terms stay shared: aliases may have doubled them many times.
    constexpr expr_id copy_term(expr_id id) {
        if (at(rounds_of_terms_, id) == round_) return terms_[id];
        expr e = from_[id];
        if (e.kind == expr_kind::column) e.node = at(nodes_, e.node);
        if (e.kind == expr_kind::subquery) e.node = copy(e.node);
        if (e.kind == expr_kind::call && e.callee->kind == function_kind::unknown) {
            e.callee = &assumed_.find(e.name);
            e.result = e.callee->result;
        }
        list<expr_id> operands;
        for (const expr_id operand : from_.operands(id)) operands.push(copy_term(operand));
        const expr_id copied =
            e.kind == expr_kind::parameter && is_view_ ? argument_for(e) : add_like(into_, e, operands);
        at(rounds_of_terms_, id) = round_;
        return at(terms_, id) = copied;
    }

    constexpr expr_id argument_for(const expr& parameter) {
        for (const expr_id binding : into_.operands(arguments_))
            if (into_[binding].name == parameter.name && parameter.result.base != "Identifier")
                return add_cast(into_, into_.operand(binding, 0), parameter.result);
        lacks_argument = true;
        return into_.add(parameter);
    }

    constexpr expr_id marked(expr_id filter) {
        list<expr_id> parts = conjuncts_of(into_, filter);
        for (expr_id& part : parts) {
            expr e = into_[part];
            e.traits |= has::view_origin;
            part = into_.add(e);
        }
        return add_connective(into_, op::and_, parts);
    }

    const plan_view& from_;
    plan& into_;
    const profile_data& assumed_;
    bool is_view_;
    expr_id arguments_;
    list<int> nodes_;
    list<int> terms_;
    list<int> rounds_of_terms_;
    int round_ = 0;
    int rounds_ = 0;
};

/// Whether no other source under a FROM goes by this one's name.
constexpr bool has_unique_name(const plan_view& graph, node_id from, node_id source) {
    bool unique = true;
    for_each_source(graph, from, [&](node_id other) {
        const node& n = graph.nodes[other];
        unique =
            unique && (other == source || (n.alias != graph.nodes[source].name && n.name != graph.nodes[source].name));
    });
    return unique;
}

///     SELECT * FROM v
///     SELECT * FROM (the query of v)
///
/// A view is its query, with the columns and types that it was created with. FINAL on it is ignored, and so dropped.
/// Not for a view that runs with its definer's rights, nor for one with a `limit` setting, which a subquery ignores.
/// In a join it goes on by its name, which is part of the name of a column that two sides have.
constexpr bool inline_view(plan& graph, node_id select, node_id source, const profile_data& assumed,
                           const settings& active) {
    node read = graph.nodes[source];
    if (!read.resolved || !read.source->is_view() || !assumed.allows(rule_id::inline_view)) return false;
    if (const node_id from = graph.nodes[select].input; from != source && read.alias.empty()) {
        if (!has_unique_name(graph, from, source)) return false;
        read.alias = read.name;
    }
    const relation& view = *read.source;
    const bool means_the_same = !any_node(view.body, view.root, [&](const node& n) {
        return limits_rows(view.body, {.settings = n.settings}) ||
               (n.captures != none && active.prefer_column_name_to_alias);
    });
    if (view.runs_as_definer || !read.sample.empty() || !means_the_same || !is_rewritable(view)) return false;

    query_copier copier{view.body, graph, assumed, true, read.arguments};
    const node_id query = copier.copy(view.root);
    if (copier.lacks_argument) return false;
    graph.edit(source) = {.kind = node_kind::subquery,
                          .input = query,
                          .database = read.database,
                          .name = read.name,
                          .alias = read.alias,
                          .position = read.position,
                          .passes_input = true,
                          .open = read.open,
                          .size = read.size,
                          .depth = read.depth};
    return true;
}

}  // namespace pushdown::detail
