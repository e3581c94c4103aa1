#pragma once

#include "pushdown/analysis/join_facts.hpp"
#include "pushdown/lint/context.hpp"

namespace pushdown::detail::checks {

/// The LIMIT of a SELECT that returns a short page in an order, or `no_expr`.
inline expr_id page_limit(const plan_view& graph, const node& select) {
    constexpr int longest_page = 1000;
    const select_clauses& s = select.clauses();
    const bool is_short =
        s.limit != no_expr && (!graph[s.limit].is_integer_literal() || graph[s.limit].integer <= longest_page);
    return is_short && s.order_by != no_expr ? s.limit : no_expr;
}

/// The LIMIT that leaves few rows of a join's left side: inside that side, or above the join on its columns alone.
inline expr_id limit_of_left_side(const lint_context& c, int at) {
    const plan_view& graph = c.graph_at(at);
    const node& join = c.found.node_at(at);
    if (const node& left = graph.nodes[join.input]; left.kind == node_kind::subquery)
        if (const expr_id limit = page_limit(graph, graph.nodes[left.input]); limit != no_expr) return limit;
    const node& select = c.found.node_at(c.found.places[at].above);
    const select_clauses& s = select.clauses();
    const bool is_by_left = !s.aggregates && !s.distinct && s.limit_by == no_expr && (s.traits & has::window) == 0 &&
                            has_columns_under(graph, s.where, graph, join.input) &&
                            has_columns_under(graph, s.order_by, graph, join.input);
    return is_by_left ? page_limit(graph, select) : no_expr;
}

/// The terms that the join equates.
inline list<expr_id> equated_by(const plan_view& graph, const node& join) {
    list<expr_id> terms;
    for (const named_column& merged : graph.columns_in(join.columns)) terms.append(graph.operands(merged.value));
    for (const expr_id conjunct : conjuncts_of(graph, join.join().on))
        if (graph[conjunct].role == op::equals) terms.append(graph.operands(conjunct));
    return terms;
}

/// Whether a filter on the right side's result would get down to the read.
inline bool lets_keys_down(const lint_context& c, const table_read& read, int join) {
    for (int at = read.place; at != join; at = c.found.places[at].above)
        if (const select_clauses& s = c.found.node_at(at).clauses();
            s.limit != no_expr || (s.traits & has::window) != 0)
            return false;
    return true;
}

inline void find_join_before_page(lint_context& c) {
    for (int at = 0; at < c.found.places.size(); ++at) {
        const node& join = c.found.node_at(at);
        if (join.kind != node_kind::join || !c.found.places[at].own || join.join().kind != join_kind::left ||
            join.join().strict == strictness::semi || join.join().strict == strictness::anti ||
            limit_of_left_side(c, at) == no_expr)
            continue;
        const plan_view& graph = c.graph_at(at);
        for (const expr_id key : equated_by(graph, join))
            for (const auto [read, column] : c.columns.origins_of(at, graph[key])) {
                if (graph[key].node != join.right || !is_understood(*read) || c.is_inserted_block(*read) ||
                    !is_next_in_key(*read, column) || !lets_keys_down(c, *read, at))
                    continue;
                c.report(
                    join.span,
                    string_of("this join reads ", read->id, " for every ", graph[key].name,
                              ", though only the matches of one page are used"),
                    string_of(
                        "add `", graph[key].name,
                        " IN (SELECT ... the page's keys)` inside the right side. The page is then computed twice, so "
                        "that keeps the rows only if its ORDER BY has no ties: end it with a unique column"));
                c.explain(*read);
            }
    }
}

inline constexpr lint_check join_before_page{
    {.code = "join-before-page",
     .severity = severity::reads_more,
     .summary = "A LEFT JOIN reads its whole right side for one page of the left",
     .reason = "The filter and the order are on the left side alone, so only the matches of one page are needed.",
     .fix = "Restrict the right side to the keys of the page, if the order has no ties",
     .example = {.schema = "CREATE TABLE baskets (id UInt32) ENGINE = MergeTree ORDER BY id;\n"
                           "CREATE TABLE items (basket UInt32, cents UInt32) ENGINE = MergeTree ORDER BY basket;",
                 .faulty =
                     "SELECT b.id, t.cents FROM baskets AS b\n"
                     "LEFT JOIN (SELECT basket, sum(cents) AS cents FROM items GROUP BY basket) AS t ON t.basket = "
                     "b.id\n"
                     "ORDER BY b.id DESC LIMIT 25",
                 .mended =
                     "SELECT b.id, t.cents FROM baskets AS b\n"
                     "LEFT JOIN (SELECT basket, sum(cents) AS cents FROM items \n"
                     "    WHERE basket IN (SELECT id FROM baskets ORDER BY id DESC LIMIT 25) GROUP BY basket) AS t ON "
                     "t.basket = b.id\n"
                     "ORDER BY b.id DESC LIMIT 25"}},
    find_join_before_page};

}  // namespace pushdown::detail::checks
