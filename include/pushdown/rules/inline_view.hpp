#pragma once

#include "pushdown/rules/outline.hpp"
#include "pushdown/rules/query_copier.hpp"

namespace pushdown::detail {

/// What the settings of a query, wherever they stand in it, leave of `leeway`. Nothing, if the printer cannot give the
/// query back faithfully.
constexpr rewrite_leeway leeway_within(const relation& query, rewrite_leeway leeway = {}) {
    for_each_node(query.body, query.root, [&](node_id id) {
        leeway.narrow_by(query.body, query.body.nodes[id]);
        leeway.any = leeway.any && !query.body.nodes[id].as_written_only;
    });
    return leeway;
}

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

/// What holds of the whole query that the rules work on.
struct rewrite_scope {
    const profile_data& assumed;
    rewrite_leeway leeway;
    int remote_reads = 0;
    bool may_throw = false;
};

enum class view_access : std::uint8_t {
    closed,
    readable,  ///< Its query says what it returns, but must not be sent in its place.
    inlinable,
};

/// Whether the text of a view's query gives, to whoever sends it, what the view gives.
constexpr bool may_be_sent(const relation& view, const rewrite_scope& scope) {
    if (view.runs_as_definer || view.has_row_policy || !scope.assumed.allows("inline_view")) return false;
    // A view hides its functions from the query cache, and its Distributed table from the check against two of them.
    if (!scope.leeway.may_vary) return false;
    if (scope.remote_reads > 1 && outline{view}.remote_reads() > 0) return false;
    return scope.leeway.may_change_settings || !any_node(view.body, view.root, [&](node_id id) {
               return view.body.nodes[id].clauses().settings != no_expr;
           });
}

/// Puts a view's query, with the columns and types that it was created with, in the place of its read. FINAL on a view
/// is ignored, and so dropped. In a join it goes on by its name, which is part of the name of a column that two sides
/// have. Nothing is changed unless the access is at least `wanted`.
constexpr view_access open_view(plan& graph, node_id select, node_id source, const rewrite_scope& scope,
                                const settings& active, view_access wanted) {
    node read = graph.nodes[source];
    if (!read.table().resolved || !read.table().source->is_view() || !read.table().sample.empty())
        return view_access::closed;
    if (const node_id from = graph.nodes[select].input; from != source && read.alias.empty()) {
        if (!has_unique_name(graph, from, source)) return view_access::closed;
        read.alias = read.name;
    }
    const relation& view = *read.table().source;
    const auto captures = [&](node_id id) { return view.body.nodes[id].clauses().captures != no_expr; };
    if (const rewrite_leeway own = leeway_within(view);
        !own.any || !own.may_vary || (active.prefer_column_name_to_alias && any_node(view.body, view.root, captures)))
        return view_access::closed;

    query_copier copier{view.body, graph, scope.assumed, true, read.arguments};
    const node_id query = copier.copy(view.root);
    const view_access access =
        copier.has_exact_arguments && may_be_sent(view, scope) ? view_access::inlinable : view_access::readable;
    if (access < wanted) return view_access::closed;
    graph.edit(source) = {.kind = node_kind::subquery,
                          .input = query,
                          .database = read.database,
                          .name = read.name,
                          .alias = read.alias,
                          .span = read.span,
                          .passes_input = true,
                          .open = read.open,
                          .size = read.size,
                          .depth = read.depth};
    return access;
}

///     SELECT * FROM v
///     SELECT * FROM (the query of v)
///
/// A view is its query. But a row policy on it, its definer's rights and later changes to it are lost.
constexpr bool inline_view(plan& graph, node_id select, node_id source, const rewrite_scope& scope,
                           const settings& active) {
    return open_view(graph, select, source, scope, active, view_access::inlinable) == view_access::inlinable;
}

}  // namespace pushdown::detail
