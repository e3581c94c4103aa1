#pragma once

#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

/// A text as the value of this type that it spells, and as any if it spells none; or `no_expr`.
constexpr expr_id parsed_as(plan& graph, expr_id spelling, const type& wanted) {
    const expr& e = graph[spelling];
    if (!e.is_constant() || !e.result.is(type_family::string) || e.result.nullable) return no_expr;
    if (wanted == types::uuid) return add_call_of(graph, "toUUIDOrZero", wanted, spelling);
    if (wanted == types::ipv4) return add_call_of(graph, "toIPv4OrZero", wanted, spelling);
    // Literals are left to `add_preimage`.
    if (!is_machine_integer(wanted) || wanted == types::boolean || e.is_string_literal()) return no_expr;
    return wanted.is(type_family::signed_integer) ? add_call_of(graph, "toInt64OrZero", types::int64, spelling)
                                                  : add_call_of(graph, "toUInt64OrZero", types::uint64, spelling);
}

///     WHERE toString(id) = {id:String}
///     WHERE ... AND id = toUUIDOrZero({id:String})
///
/// A value is read back from its own spelling. The written test must stay: the same UUID in capitals is read too, and
/// does not pass.
template <>
constexpr candidates propose<"parse_spelled_key">(read_atom& at) {
    plan& graph = at.read.graph;
    const comparison test = comparison_in(graph, at.term);
    const bool is_listed = graph[at.term].role == op::in;
    if (test.role != op::equals && !is_listed) return {};
    expr_id spelled = is_listed ? graph.operand(at.term, 0) : test.subject;
    if (graph[spelled].role == op::lower || graph[spelled].role == op::upper) spelled = graph.operand(spelled, 0);
    const expr& call = graph[spelled];
    if ((call.role != op::convert && call.role != op::cast) || !call.result.is(type_family::string)) return {};
    const expr_id key = graph.operand(spelled, 0);
    list<expr_id> values;
    for (const expr_id one : is_listed ? members_of(graph, at.term) : range_of<expr_id>{&test.constant, 1})
        values.push(graph[one].uses(has::subquery) ? no_expr : parsed_as(graph, one, graph[key].result.bare()));
    if (values.empty() || values.contains(no_expr)) return {};
    return offer(action::imply, values.size() == 1
                                    ? add_predicate(graph, "equals", key, values[0])
                                    : add_predicate(graph, "in", key, add_call(graph, "tuple", {}, values)));
}

}  // namespace pushdown::detail
