#pragma once

#include "pushdown/dsl/expression.hpp"
#include "pushdown/dsl/filter.hpp"
#include "pushdown/dsl/frozen.hpp"

/// What stands after a typed FROM: tables, views, subqueries and joins.
namespace pushdown {

/// Which of its matches a row of a join gets: `left_join<matches::any>(...)`.
using matches = detail::strictness;

template <fixed_string... Names>
struct shared_columns : detail::leaf {
    static constexpr void lower_into(detail::workspace& w, detail::node& join) {
        join.arguments = detail::lower_over<column_ref<Names>...>(w, {.kind = detail::expr_kind::list});
    }
};

/// USING, in the place of a join's condition.
template <fixed_string First, fixed_string... More>
constexpr auto using_(const column_ref<First>& /*first*/, const column_ref<More>&... /*more*/) {
    return shared_columns<First, More...>{};
}

namespace detail {

template <const auto& Relation, fixed_string Alias>
struct relation_source : leaf {
    static constexpr node lower_source(workspace& /*w*/) {
        const relation& source = relation_of<Relation>;
        return {.kind = node_kind::read,
                .database = source.id.database,
                .name = source.id.name,
                .alias = text_of<Alias>,
                .details = table_details{.source = &source, .resolved = true}};
    }
};

/// `Name` is a CTE's, by which messages call it.
template <class Query, fixed_string Alias, fixed_string Name = "">
struct subquery_source : tree<Query> {
    using tree<Query>::tree;
    static constexpr node lower_source(workspace& w) {
        return {.kind = node_kind::subquery,
                .input = Query::lower_query(w),
                .name = text_of<Name>,
                .alias = text_of<Alias>};
    }
};

/// FINAL belongs to the table after FROM, whatever has been joined to it.
struct final_clause : leaf {
    using marks_final = void;
    static constexpr void lower_into(workspace& w, node& s) {
        plan& graph = w.written.graph;
        node_id first = s.input;
        while (graph.nodes[first].kind >= node_kind::join) first = graph.nodes[first].input;
        graph.edit(first).edit_table().final = true;
    }
};

template <class Clause>
concept is_final = requires { typename Clause::marks_final; };

struct global_clause : leaf {
    static constexpr void lower_into(workspace& w, node& s) {
        node& latest = w.written.graph.edit(s.input);
        if (latest.kind != node_kind::join)
            return w.problem.report(none, "`global` must follow the join that it is for");
        latest.edit_join().global = true;
    }
};

/// A query as the right side of a join. A SELECT that has nothing but its source, and perhaps FINAL, is that source.
/// Any other goes by the name of its own source, so that a filter added to it does not change what the join may say.
constexpr node_id as_source(plan& graph, node_id left, node_id query, bool is_bare) {
    const node_id source = graph.nodes[query].input;
    if (is_bare) return source;
    node wrapper{.kind = node_kind::subquery, .input = query};
    if (source != no_node) {
        const node& inner = graph.nodes[source];
        const text& label = inner.alias.empty() ? inner.name : inner.alias;
        if (source_labelled(graph, left, {{}, label}) == no_node) wrapper.alias = label;
    }
    return graph.add(wrapper);
}

template <join_kind Kind, strictness Matches, class Right, class... Condition>
struct join_clause : tree<Right, Condition...> {
    static_assert(static_query<Right>, "pushdown: a join takes a query; write from<table> for a whole table or view");
    using tree<Right, Condition...>::tree;

    static constexpr void lower_into(workspace& w, node& s) {
        const node_id right =
            as_source(w.written.graph, s.input, Right::lower_query(w), requires { requires Right::is_bare::value; });
        // As in SQL, SEMI and ANTI are LEFT unless they say RIGHT.
        const bool one_sided = Matches == strictness::semi || Matches == strictness::anti;
        node join{.kind = node_kind::join,
                  .input = s.input,
                  .right = right,
                  .details = join_details{.kind = one_sided && Kind == join_kind::inner ? join_kind::left : Kind,
                                          .strict = Matches}};
        (add_condition<Condition>(w, join), ...);
        s.input = w.written.graph.add(join);
    }

private:
    template <class Given>
    static constexpr void add_condition(workspace& w, node& join) {
        if constexpr (expression<Given>)
            join.edit_join().on = as_filter(w, Given::lower(w));
        else
            Given::lower_into(w, join);
    }
};

constexpr expr_id aliased(plan& graph, expr_id value, const text& name) {
    return name.empty() ? value : graph.add({.kind = expr_kind::alias, .traits = has::alias, .name = name}, value);
}

template <join_kind Kind, class... Arrays>
struct array_join_clause : tree<Arrays...> {
    using tree<Arrays...>::tree;
    static constexpr void lower_into(workspace& w, node& s) {
        const expr_id elements[] = {aliased(w.written.graph, Arrays::lower(w), Arrays::label::lower.name)...};
        const expr_id arrays = w.written.graph.add_list({elements, sizeof...(Arrays)});
        s.input = w.written.graph.add(node{.kind = node_kind::array_join,
                                           .input = s.input,
                                           .arguments = arrays,
                                           .details = join_details{.kind = Kind}});
    }
};

}  // namespace detail
}  // namespace pushdown
