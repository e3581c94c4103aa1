#pragma once

#include "pushdown/parse/binding/query_binder.hpp"
#include "pushdown/parse/binding/table_binder.hpp"
#include "pushdown/parse/binding/view_columns.hpp"

namespace pushdown::detail {

/// Binds a table, a view or a query. If that fails for the sake of an entry of the directory, it returns which.
constexpr int bind_relation(const relation& written, owned_relation& bound, const binding_context& context) {
    binding::binding_state state{.syntax = written.body,
                                 .graph = bound.graph,
                                 .context = context,
                                 .problem = context.problem,
                                 .in_view = !written.id.name.empty()};
    binding::query_binder queries{state};
    relation& head = bound.head = written;
    head.declared = {};
    head.targets = {};
    if (written.root != no_node) head.root = queries.bind_source_query(written.root);
    if (context.problem.failed) return state.unusable;
    if (written.is_view())
        head.root = convert_to_declared(state, written, head.root);
    else
        binding::table_binder{state, queries.terms(), written, head}.run();
    head.has_parameters = state.has_parameters;
    for (int i = 0; i < bound.graph.node_count() && !head.has_profile; ++i)
        if (const table_details& read = bound.graph.nodes[i].table(); read.resolved && read.source->has_profile)
            head.has_profile = true, head.own_profile = read.source->own_profile;
    return state.unusable;
}

}  // namespace pushdown::detail
