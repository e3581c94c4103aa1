#pragma once

#include "pushdown/plan/relation.hpp"
#include "pushdown/print/quoting.hpp"
#include "pushdown/support/string_buffer.hpp"

/// Finding columns and sources by name under a FROM.
namespace pushdown::detail {

/// A column of a source, as found by its name.
struct column_match {
    node_id source = no_node;
    int index = none;
    bool ambiguous = false;

    constexpr bool found() const { return source != no_node; }
};

inline constexpr text virtual_columns[] = {"_part",
                                           "_part_index",
                                           "_part_offset",
                                           "_part_uuid",
                                           "_partition_id",
                                           "_partition_value",
                                           "_part_starting_offset",
                                           "_part_data_version",
                                           "_sample_factor",
                                           "_block_number",
                                           "_block_offset",
                                           "_row_exists",
                                           "_table",
                                           "_database",
                                           "_shard_num",
                                           "_disk_name",
                                           "_part_granule_offset",
                                           "_distance"};

/// Looks for a column under a FROM. An ARRAY JOIN's element and a USING column hide those below them.
constexpr column_match find_in_sources(const plan_view& graph, node_id from, const text& name, int hint = 0) {
    if (from == no_node) return {};
    const node& source = graph.nodes[from];
    if (const int index = find_column(columns_of(graph, from), name, hint); index != none) return {from, index};
    if (source.kind == node_kind::array_join) return find_in_sources(graph, source.input, name);
    if (source.kind != node_kind::join) return {};
    column_match left = find_in_sources(graph, source.input, name);
    const column_match right = find_in_sources(graph, source.right, name);
    left.ambiguous = left.ambiguous || right.found();
    return left.found() ? left : right;
}

/// The source that may have a column that none lists: one with open columns, or a table, for a virtual column.
constexpr node_id source_of_unlisted(const plan_view& graph, node_id from, const text& name) {
    node_id found = no_node;
    for_each_source(graph, from, [&](node_id id) {
        const node& source = graph.nodes[id];
        const bool is_virtual = source.table().resolved && source.table().source->kind == relation_kind::other
                                    ? name.starts_with("_")
                                    : is_one_of(name, virtual_columns);
        const bool is_of_all = source.table().resolved && (name == "_table" || name == "_database");
        if (found == no_node && (source.open || is_of_all || (is_table(graph, id) && is_virtual))) found = id;
    });
    return found;
}

constexpr node_id source_labelled(const plan_view& graph, node_id from, const qualified_name& label) {
    node_id found = no_node;
    for_each_source(graph, from, [&](node_id id) {
        const node& source = graph.nodes[id];
        if (source.kind >= node_kind::join) return;
        const bool by_name = source.name == label.name &&
                             (label.database.empty() || qualified_name{source.database, source.name} == label);
        if ((label.database.empty() && source.alias == label.name) || (by_name && found == no_node)) found = id;
    });
    return found;
}

/// Whether an outer join under `from` makes up rows for this source where nothing matches.
constexpr bool is_padded_by_join(const plan_view& graph, node_id from, node_id source) {
    bool padded = false;
    const auto look_in = [&](node_id side) {
        for_each_source(graph, side, [&](node_id id) { padded = padded || id == source; });
    };
    for_each_source(graph, from, [&](node_id id) {
        const node& j = graph.nodes[id];
        if (j.kind != node_kind::join) return;
        if (j.join().kind == join_kind::left || j.join().kind == join_kind::full) look_in(j.right);
        if (j.join().kind == join_kind::right || j.join().kind == join_kind::full) look_in(j.input);
        padded = padded || (j.join().kind == join_kind::full && id == source);
    });
    return padded;
}

/// Says in a message where a column was looked for.
struct sources_named {
    const plan_view& graph;
    node_id from;

    friend constexpr string_buffer& operator<<(string_buffer& out, const sources_named& where) {
        const int start = out.size();
        for_each_source(where.graph, where.from, [&](node_id id) {
            const node& source = where.graph.nodes[id];
            if (source.kind >= node_kind::join) return;
            out << (out.size() == start ? text{" in "} : text{" or "});
            source.name.empty() ? out << "the subquery" : out << qualified_name{source.database, source.name};
        });
        return out;
    }
};

}  // namespace pushdown::detail
