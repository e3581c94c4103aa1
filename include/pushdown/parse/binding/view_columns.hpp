#pragma once

#include "pushdown/functions/calls.hpp"
#include "pushdown/parse/binding/reads.hpp"

namespace pushdown::detail::binding {

constexpr named_column converted(binding_state& state, const relation& written, const named_column& declared,
                                 node_id query, int index) {
    named_column actual = index == none ? named_column{declared.name} : columns_of(state.graph, query)[index];
    // Without its type, the conversion cannot be written out. A column that was dropped under `*` fails only the
    // queries that ask for it.
    const bool type_is_lost = written.outlived_its_types && !declared.result.is_known();
    if (type_is_lost) actual.result = {};
    state.as_written_only = state.as_written_only || index == none || type_is_lost;
    expr_id value = state.graph.add_column_use(query, index, actual);
    if (declared.result.is_known() && declared.result != actual.result)
        value = add_cast(state.graph, value, declared.result);
    state.graph.place(value, state.graph.nodes[query].span);
    return {.name = declared.name, .result = state.graph[value].result, .value = value};
}

/// A view's columns are fixed when it is created, and the engine converts its query's to them by name.
constexpr node_id convert_to_declared(binding_state& state, const relation& written, node_id query) {
    const range_of<named_column> actual = columns_of(state.graph, query);
    const range_of<named_column> declared = state.syntax.columns_in(written.declared);
    bool differs = declared.size != actual.size;
    for (int i = 0; i < declared.size && !differs; ++i)
        differs = declared[i].name != actual[i].name ||
                  (declared[i].result.is_known() ? declared[i].result != actual[i].result : written.outlived_its_types);
    if (declared.empty() && written.outlived_its_types) state.graph.edit(query).as_written_only = true;
    if (declared.empty() || !differs) return query;
    const source_span span = state.graph.nodes[query].span;

    const node_id inner = add_measured(state, {.kind = node_kind::subquery,
                                               .input = query,
                                               .span = span,
                                               .passes_input = true,
                                               .open = state.graph.nodes[query].open});
    list<named_column> outputs;
    for (int i = 0; i < declared.size; ++i) {
        // Names that were written without types rename the columns in order.
        int index = declared[i].named_by_engine && i < actual.size ? i : find_column(actual, declared[i].name, i);
        // The engine's name for an expression is not always known.
        if (index == none && declared.size == actual.size && state.graph.nodes[query].as_written_only) index = i;
        outputs.push(converted(state, written, declared[i], inner, index));
    }
    return add_measured(state, {.input = inner,
                                .columns = state.graph.add_columns(outputs),
                                .span = span,
                                .as_written_only = state.as_written_only,
                                .details = select_clauses{.converts_to_declared = true, .traits = has::column}});
}

}  // namespace pushdown::detail::binding
