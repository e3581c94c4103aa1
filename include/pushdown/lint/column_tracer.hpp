#pragma once

#include <vector>

#include "pushdown/analysis/prediction.hpp"

namespace pushdown::detail {

/// A column of a table, in one read of it.
struct column_origin {
    const table_read* read;
    int column;
};

/// Follows a column of a query down to the reads that it comes from, for as long as it is only renamed.
class column_tracer {
public:
    explicit column_tracer(const prediction& found)
        : found_{found}, children_(found.places.size()), read_at_(found.places.size()) {
        for (int at = 1; at < found.places.size(); ++at) children_[found.places[at].above].push_back(at);
        for (const table_read& read : found.reads) read_at_[read.place] = &read;
    }

    /// A SELECT's FROM comes first, and a join's left side.
    const std::vector<int>& below(int at) const { return children_[at]; }

    /// The step that takes the rows of this one, or `none` at the top of a query or of a subquery in an expression.
    int consumer_of(int at) const {
        const int above = found_.places[at].above;
        if (above == none || found_.node_at(at).kind < node_kind::select) return above;
        const node_kind kind = found_.node_at(above).kind;
        return kind <= node_kind::subquery || kind == node_kind::set_operation ? above : none;
    }

    const table_read* read_at(int at) const { return read_at_[at]; }

    /// The place of the source that a column of the SELECT or join at `at` points to, or `none`.
    int source_of(int at, const expr& used) const {
        for (const int child : children_[at]) {
            if (found_.places[child].node == used.node) return child;
            const node_kind kind = found_.node_at(child).kind;
            if (kind != node_kind::join && kind != node_kind::array_join) continue;
            if (const int source = source_of(child, used); source != none) return source;
        }
        return none;
    }

    /// One for each branch of a UNION. Nothing for a term that is no column.
    std::vector<column_origin> origins_of(int at, const expr& used) const {
        std::vector<column_origin> all;
        follow_term(at, used, all);
        return all;
    }

    /// The column of that read, or `none`.
    int column_in(const table_read& read, int at, const expr& used) const {
        for (const column_origin& origin : origins_of(at, used))
            if (origin.read == &read) return origin.column;
        return none;
    }

private:
    void follow_term(int at, const expr& used, std::vector<column_origin>& out) const {
        if (used.kind != expr_kind::column || used.index == none) return;
        if (const int source = source_of(at, used); source != none) follow_output(source, used.index, out);
    }

    void follow_output(int at, int index, std::vector<column_origin>& out) const {
        const node& n = found_.node_at(at);
        const plan_view& graph = found_.places[at].owner->body;
        const range_of<named_column> columns = columns_of(graph, found_.places[at].node);
        if (index == none || index >= columns.size) return;
        if (const table_read* read = read_at_[at]) {
            if (read->table->is_merge_tree()) out.push_back({read, index});
        } else if (is_table(graph, found_.places[at].node)) {
            for (const int target : children_[at])
                follow_output(target,
                              find_column(columns_of(found_.places[target].owner->body, found_.places[target].node),
                                          columns[index].name),
                              out);
        } else if (n.kind == node_kind::set_operation) {
            for (const int branch : children_[at]) follow_output(branch, index, out);
        } else if (n.passes_input || n.kind == node_kind::read) {
            if (!children_[at].empty()) follow_output(children_[at][0], index, out);
        } else if (n.kind == node_kind::select) {
            follow_term(at, graph[columns[index].value], out);
        } else if (n.kind == node_kind::join && n.join().kind <= join_kind::left) {
            follow_term(at, graph[graph.operand(columns[index].value, 0)], out);
        }
    }

    const prediction& found_;
    std::vector<std::vector<int>> children_;
    std::vector<const table_read*> read_at_;
};

}  // namespace pushdown::detail
