#pragma once

#include "pushdown/rules/gain/filter_outside_view.hpp"
#include "pushdown/rules/gain/key_order.hpp"
#include "pushdown/rules/gain/traced_column.hpp"

namespace pushdown::detail {

/// The call of `dictGet` that a term is, or that a view below computes it by, over the term's own source; or `no_expr`.
constexpr expr_id dictionary_call_of(plan& graph, expr_id term) {
    const expr& e = graph[term];
    if (e.kind == expr_kind::call) return is_dictionary_lookup(e) ? term : no_expr;
    if (e.kind != expr_kind::column || e.index == none) return no_expr;
    const node source = graph.nodes[e.node];
    if (source.kind != node_kind::subquery || source.open) return no_expr;
    const node s = graph.nodes[source.input];
    if (s.kind != node_kind::select || s.input == no_node) return no_expr;
    const expr_id inner = dictionary_call_of(graph, value_of_column(graph, s, e.index));
    if (inner == no_expr) return no_expr;
    const expr_id key = condition_outside(graph, source.input, e.node, graph.operand(inner, 2));
    return key == no_expr ? no_expr : replaced(graph, inner, graph.operand(inner, 2), key);
}

/// The attribute's default, if that is known and the call's key is of the dictionary's own type; or `no_expr`.
constexpr expr_id default_of_attribute(plan& graph, expr_id call) {
    const expr_id absent = add_default_of(graph, call, graph);
    if (absent == no_expr) return no_expr;
    const type& key = columns_of(dictionary_of(graph, call))[0].result;
    return key.bare() == graph[graph.operand(call, 2)].result.bare() ? absent : no_expr;
}

/// Whether a set of this column's values would prune a table below.
constexpr bool is_open_key(rewrite_context& c, expr_id column, node_id select) {
    const traced_column traced = trace_column(c, column, select);
    if (!traced || c.graph[column].node != c.graph.nodes[select].input || c.graph[column].result.nullable) return false;
    scan read{c, traced.read, traced.select};
    if (!read || !read.is_local() || read.assumes_near_dates() || !c.reads_as_sender(traced.read)) return false;
    const expr_id key = read.over_own_row(traced.column);
    const int place = first_open_key(read);
    return place != none && place == place_among(c.graph, key, read.table().body, primary_key_of(read.table())) &&
           read.tolerates(add_predicate(c.graph, "or", key, key));
}

/// A conjunct as comparisons of `dictGet` itself with constants, or `no_expr`.
constexpr expr_id spelled_dictionary_test(rewrite_context& c, expr_id conjunct, node_id select) {
    constexpr int most_members = 32;
    plan& graph = c.graph;
    const op role = graph[conjunct].role;
    if (role != op::equals && role != op::in && role != op::like) return no_expr;
    const expr_id call = dictionary_call_of(graph, graph.operand(conjunct, 0));
    if (call == no_expr || (role != op::in && call == graph.operand(conjunct, 0))) return no_expr;
    const expr_id absent = default_of_attribute(graph, call);
    if (absent == no_expr || !is_open_key(c, graph.operand(call, 2), select)) return no_expr;
    const text test = role == op::like ? text{"like"} : text{"equals"};
    list<expr_id> tests;
    for (const expr_id member :
         role == op::in ? members_of(graph, conjunct) : range_of{graph.operands(conjunct).data + 1, 1}) {
        if (graph[member].kind != expr_kind::literal ||
            graph[member].is_string_literal() != graph[absent].is_string_literal() ||
            graph[member].is_integer_literal() != graph[absent].is_integer_literal() ||
            evaluator{graph}(add_predicate(graph, test, absent, member)).keeps() != answer::no)
            return no_expr;
        tests.push(add_predicate(graph, test, call, member));
    }
    return tests.size() > most_members ? no_expr : add_connective(graph, op::or_, tests);
}

///     WHERE dictGet('stores', 'town', store) IN ('a', 'b')
///     WHERE ... AND (dictGet('stores', 'town', store) = 'a' OR dictGet('stores', 'town', store) = 'b')
///
/// The engine turns such a comparison into the set of the dictionary's keys that pass, where the layout and the rights
/// allow it. But it does so only for `=` and LIKE, and only in the clause that spells the call. The attribute's default
/// must fail the test: some versions forget the keys that the dictionary lacks.
template <>
constexpr candidates propose<"spell_dictionary_test">(whole_select& at) {
    const expr_id written = at.c.graph.nodes[at.id].clauses().where;
    candidates tests;
    for (const expr_id conjunct : conjuncts_of(at.c.graph, at.c.scope.remote_reads > 0 ? no_expr : written))
        if (const expr_id test = spelled_dictionary_test(at.c, conjunct, at.id);
            test != no_expr && !has_conjunct(at.c.graph, written, test))
            tests.push({action::imply, {test, conjunct}, at.id});
    return tests;
}

}  // namespace pushdown::detail
