#pragma once

#include "pushdown/dsl/expression.hpp"

/// Filters that may be absent. Each is written `NOT {present:Bool} OR condition`, so a query has one plan and one text
/// whichever are given. The engine folds the flag away before it looks at its indexes.
namespace pushdown::detail {

constexpr expr_id only_if(plan& graph, expr_id flag, expr_id condition) {
    return graph.add({.kind = expr_kind::call, .name = "or"}, graph.add({.kind = expr_kind::call, .name = "not"}, flag),
                     condition);
}

/// The mark that `optional_value` leaves. The binder clears it.
constexpr bool is_optional_value(const expr& e) { return e.kind == expr_kind::call && e.integer != 0; }

/// Refuses a term over an optional that has a meaning without it. Dropping all of `owner = me OR id = wanted` for want
/// of an id would show everybody's rows.
constexpr void check_droppable(workspace& w, expr_id id) {
    const plan& graph = w.written.graph;
    const text& name = graph[id].name;
    const auto refuse = [&w](const auto&... place) {
        w.problem.report(none, "a std::optional stands ", place...,
                         ", where it is unclear what its absence drops; say that with where_if or value_or");
    };
    const op role = find_function(name).role;
    if (role == op::or_ || role == op::and_) refuse("under `||`, or under `!` with `&&`");
    for (const op choice : {op::if_, op::xor_, op::if_null, op::is_null, op::is_not_null, op::array})
        if (role == choice) refuse("under `", name, '`');
    if (is_membership(role) && graph[id].operands.count == 2) {
        const expr& set = graph[graph.operand(id, 1)];
        if (set.uses(has::optional) && find_function(set.name).role == op::tuple)
            refuse("among the members of an IN list");
    }
}

/// Whether the call reads one value from an optional string, as `toDate(since)` does.
constexpr bool parses_optional(const plan& graph, expr_id id) {
    const text& name = graph[id].name;
    if (graph[id].operands.count == 0) return false;
    const expr_id given = graph.operand(id, 0);
    if (!is_optional_value(graph[given]) || graph[graph.operand(given, 1)].result != types::string) return false;
    if (name == "CAST" && graph[id].operands.count == 2) {
        const text& target = graph[graph.operand(id, 1)].name;
        return !target.starts_with("Array") && !target.starts_with("Map") && !target.starts_with("Tuple");
    }
    return name.starts_with("parse") || (name.starts_with("to") && name.size > 2 && name[2] >= 'A' && name[2] <= 'Z');
}

/// The expression over the values of its optionals. Their flags are appended to `flags`.
constexpr expr_id assuming_present(workspace& w, expr_id id, list<expr_id>& flags) {
    plan& graph = w.written.graph;
    expr head = graph[id];
    if (!head.uses(has::optional)) return id;
    if (is_optional_value(head)) {
        flags.push(graph.operand(id, 0));
        return assuming_present(w, graph.operand(id, 1), flags);
    }
    check_droppable(w, id);
    list<expr_id> operands;
    for (const expr_id operand : graph.operands(id)) operands.push(assuming_present(w, operand, flags));
    head.traits &= ~has::optional;
    const expr_id made = graph.add(head, operands);
    if (!parses_optional(graph, id)) return made;
    // An absent string is sent empty. The engine computes constants even under a false flag, but not in a dead `if`.
    const expr_id choice[] = {graph.operand(graph.operand(id, 0), 0), made, graph.add(expr{.result = types::null})};
    return graph.add({.kind = expr_kind::call, .name = "if"}, {choice, 3});
}

/// Appends the operands of `&&`, each made to apply only when the optionals in it have values.
constexpr void append_conjuncts(workspace& w, expr_id id, list<expr_id>& out) {
    plan& graph = w.written.graph;
    const expr& e = graph[id];
    if (e.kind == expr_kind::call && e.name == "and" && e.operands.count > 1) {
        for (const expr_id operand : graph.operands(id)) append_conjuncts(w, operand, out);
    } else if (e.uses(has::optional)) {
        list<expr_id> flags;
        id = assuming_present(w, id, flags);
        for (int i = flags.size() - 1; i >= 0; --i) id = only_if(graph, flags[i], id);
        out.push(id);
    } else {
        out.push(id);
    }
}

/// A condition as a filter, joined by AND to the one that was there.
constexpr expr_id as_filter(workspace& w, expr_id condition, expr_id earlier = no_expr) {
    list<expr_id> conjuncts;
    if (earlier != no_expr) append_conjuncts(w, earlier, conjuncts);
    append_conjuncts(w, condition, conjuncts);
    return conjuncts.size() == 1 ? conjuncts[0]
                                 : w.written.graph.add({.kind = expr_kind::call, .name = "and"}, conjuncts);
}

}  // namespace pushdown::detail
