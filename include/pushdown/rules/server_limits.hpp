#pragma once

#include "pushdown/plan/reach.hpp"
#include "pushdown/print/query_printer.hpp"

namespace pushdown::detail {

/// Whether a server at its default limits reads the printed query: `max_parser_depth`, `max_ast_depth`,
/// `max_ast_elements` and `max_query_size`. The first three are estimated from above.
class server_limits {
public:
    static constexpr bool admit(const relation& query, int max_query_size) {
        if (!server_limits{query.body}.admits_node(query.root, 0)) return false;
        string_buffer sql;
        print_query(sql, query.body, query.root);
        constexpr int room_for_format = 64;
        return sql.size() + room_for_format <= max_query_size;
    }

private:
    static constexpr int most_depth = 1000;
    static constexpr int most_elements = 50'000;
    static constexpr int depth_of_node = 8;  ///< A subquery is two nodes, and was measured at 10 to 14.
    static constexpr int elements_of_node = 8;

    constexpr explicit server_limits(const plan_view& graph) : graph_{graph} {}

    constexpr bool admits_node(node_id id, int depth) {
        if (id == no_node) return true;
        const node& n = graph_.nodes[id];
        depth += n.kind == node_kind::join || n.kind == node_kind::array_join ? 0 : depth_of_node;
        elements_ += elements_of_node;
        if (table_filters_of(graph_, n) != no_expr)
            depth += 4 * depth_of_node, elements_ += 8 * elements_of_node;  // its guard
        bool admitted = depth <= most_depth && admits_node(n.input, depth) && admits_node(n.right, depth);
        for_each_expression(graph_, n, [&](expr_id term) { admitted = admitted && admits_term(term, depth); });
        return admitted;
    }

    constexpr bool admits_term(expr_id id, int depth) {
        const expr& e = graph_.exprs[id];
        if (e.kind == expr_kind::subquery) return admits_node(e.node, depth + depth_of_node);
        elements_ += e.operands.count == 0 ? 1 : 2;
        if (depth > most_depth || elements_ > most_elements) return false;
        // A list of literals is one element.
        const bool is_list = e.role == op::tuple || e.role == op::array;
        if (is_list && e.height == 2 && e.traits == 0) return (elements_ += e.operands.count / 16) <= most_elements;
        for (const expr_id operand : graph_.operands(id))
            if (!admits_term(operand, depth + 2)) return false;
        return true;
    }

    const plan_view& graph_;
    int elements_ = 0;
};

}  // namespace pushdown::detail
