#pragma once

#include "pushdown/print/query_printer.hpp"

namespace pushdown::detail {

/// Whether a use of a builder's CTE can be written as its name: no table has that name, and every use reads the same.
/// Each use has parameters of its own, so a CTE that holds C++ values and is used twice stays in place. So does one
/// below a subquery's SETTINGS, which do not reach a WITH clause outside.
constexpr bool goes_by_name(const relation& query, node_id use) {
    const plan_view& graph = query.body;
    const auto spelled = [&graph](node_id source) {
        string_buffer out;
        print_query(out, graph, graph.nodes[source].input);
        return out;
    };
    return !any_node(graph, query.root, [&](node_id id) {
        const node& other = graph.nodes[id];
        if (id != query.root && other.clauses().settings != no_expr &&
            any_node(graph, id, [use](node_id below) { return below == use; }))
            return true;
        if (id == use || other.name != graph.nodes[use].name || !other.database.empty()) return false;
        return !other.table().is_named_cte || spelled(id).str() != spelled(use).str();
    });
}

/// The uses of CTEs that go by name, each after those that it reads.
constexpr list<node_id> named_ctes_of(const relation& query) {
    list<node_id> uses;
    if (!query.names_ctes || query.demands.is_rewritten || query.body.nodes[query.root].kind != node_kind::select)
        return uses;
    for_each_node(query.body, query.root, [&](node_id id) {
        if (!query.body.nodes[id].table().is_named_cte || uses.contains(id) || !goes_by_name(query, id)) return;
        int place = 0;
        while (place < uses.size() && uses[place] < id) ++place;
        uses.insert(place, id);
    });
    return uses;
}

/// A whole query with its FORMAT, or the text that it was parsed from if that still stands for it.
constexpr void write_sql(string_buffer& out, const relation& query, const text& source, const text& format) {
    if (!source.empty()) {
        out << source;
        return;
    }
    plain_query_printer{out, query.body}.print_query(query.root, named_ctes_of(query));
    if (!format.empty()) out << "\nFORMAT " << field_name{format};
}

}  // namespace pushdown::detail
