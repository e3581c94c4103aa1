#pragma once

#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

/// What holds for the rows that go on to the next branch: the test is false for them, or NULL.
constexpr expr_id unless_true(plan& graph, expr_id test) {
    const auto or_null = [&](expr_id atom) {
        const auto never_null = [](const expr& e) { return e.result.is_known() && !e.result.nullable; };
        const comparison c = comparison_in(graph, atom);
        if (c && never_null(graph[c.constant]) && graph[c.subject].kind == expr_kind::column &&
            graph[c.subject].result.nullable)
            return joined(graph, op::or_, atom, add_call(graph, "isNull", types::uint8, {&c.subject, 1}));
        bool is_total = never_null(graph[atom]) && all_columns(graph, atom, never_null);
        for (const expr_id operand : graph.operands(atom))
            is_total = is_total && (never_null(graph[operand]) || graph[operand].role == op::tuple);
        return is_total ? atom : no_expr;
    };
    return implied(graph, test, or_null, true);
}

/// The values that an expression chooses from, each with what holds where it is chosen.
class branches {
public:
    struct branch {
        expr_id value = no_expr;
        expr_id when = no_expr;
    };

    constexpr branches(plan& graph, expr_id choice) : graph_{graph} {
        const expr& e = graph[choice];
        const range_of<expr_id> parts = graph.operands(choice);
        if (e.kind != expr_kind::call || parts.size > 64) return;
        if (e.role == op::if_ && !hides_a_constant_call(parts)) add_tested(parts, 0);
        if (e.role == op::case_ && cases_are_equalities(parts)) add_tested(parts, 1);
        if (e.role == op::if_null && parts.size == 2) {
            all.push({parts[0]});
            all.push({parts[1], add_call(graph, "isNull", types::uint8, {parts.data, 1})});
        } else if (e.role == op::if_null || e.role == op::extreme) {
            for (const expr_id part : parts) all.push({part});
        }
    }

    list<branch> all;

private:
    /// Behind a constant test, the server need not compute the constants of the other branch, which may throw.
    constexpr bool hides_a_constant_call(range_of<expr_id> parts) const {
        bool has_constant_test = false;
        bool has_call = false;
        for (int i = 0; i < parts.size; ++i) {
            has_call = has_call || (has_constant_test && graph_[parts[i]].height > 2);
            has_constant_test = has_constant_test || (i % 2 == 0 && graph_[parts[i]].is_constant());
        }
        return has_call;
    }

    /// CASE does not convert its values to the subject's type as `=` does: no string is ever a Date to it.
    constexpr bool cases_are_equalities(range_of<expr_id> parts) const {
        const type& subject = graph_[parts[0]].result;
        for (int i = 1; i + 1 < parts.size; i += 2) {
            const expr& wanted = graph_[parts[i]];
            const bool is_number = is_machine_integer(subject) && wanted.is_integer_literal() &&
                                   wanted.integer >= lowest_of(subject) && wanted.integer <= highest_of(subject);
            if (!is_number && (!subject.is(type_family::string) || !wanted.is_string_literal())) return false;
        }
        return !subject.nullable;
    }

    /// Pairs of a test and a value from `first` on, and a last value. After a CASE's subject, the tests are its values.
    constexpr void add_tested(range_of<expr_id> parts, int first) {
        expr_id earlier_failed = no_expr;
        for (int i = first; i + 1 < parts.size; i += 2) {
            const expr_id test = first == 0 ? parts[i] : add_predicate(graph_, "equals", parts[0], parts[i]);
            all.push({parts[i + 1], joined(graph_, op::and_, earlier_failed, test)});
            earlier_failed = joined(graph_, op::and_, earlier_failed, unless_true(graph_, test));
        }
        all.push({parts[parts.size - 1], earlier_failed});
    }

    plan& graph_;
};

/// Without the wrappers that change a value's type and not the value.
constexpr expr_id without_wrappers(const plan_view& graph, expr_id id) {
    while (graph[id].kind == expr_kind::call && graph[id].operands.count > 0) {
        const expr& e = graph[id];
        const type& inner = graph[graph.operand(id, 0)].result;
        const bool keeps_type = (e.role == op::cast || (e.role == op::convert && e.operands.count == 1)) &&
                                inner.is_known() && e.result.bare() == inner.bare();
        if (!keeps_type && e.role != op::materialize && e.role != op::to_low_cardinality && e.role != op::to_nullable)
            break;
        id = graph.operand(id, 0);
    }
    return id;
}

/// Whether values of these types compare with a constant just as they do once they have a type in common.
constexpr bool compare_alike(const type& a, const type& b) {
    return ((has_exact_equality(a) || a.is(type_family::floating)) && a.bare() == b.bare()) ||
           (is_machine_integer(a) && is_machine_integer(b));
}

/// `flag = 1`, where the flag is a condition itself.
constexpr expr_id tested_flag(plan& graph, const comparison& c, expr_id flag) {
    const expr& constant = graph[c.constant];
    if (!constant.is_integer_literal()) return no_expr;
    const bool if_true = satisfies(c.role, *order_of(integer_constant(1), integer_constant(constant.integer)));
    const bool if_false = satisfies(c.role, *order_of(integer_constant(0), integer_constant(constant.integer)));
    if (if_true == if_false) return no_expr;
    return if_true ? flag : add_predicate(graph, "not", {&flag, 1});
}

///     WHERE if(day >= '2026-06-25', 'fresh', 'old') = 'fresh'
///     WHERE ... AND day >= '2026-06-25'
///
/// The value is that of one branch, so the row passes that branch's test and the condition on its value. The same goes
/// for `multiIf`, CASE, `greatest`, `least` and `coalesce`. ELSE also takes NULL and NaN: `if(n < 10, 'a', 'b') = 'b'`
/// does not imply `n >= 10`.
constexpr expr_id choose_branch(plan& graph, expr_id atom) {
    const comparison c = comparison_in(graph, atom);
    const bool is_listed = is_membership(graph[atom].role) && graph[graph.operand(atom, 1)].is_constant();
    const expr_id subject = c ? c.subject : is_listed ? graph.operand(atom, 0) : atom;
    const expr_id choice = without_wrappers(graph, subject);
    if (c && is_comparison(c.role) && is_boolean(graph[choice])) return tested_flag(graph, c, choice);
    const branches options{graph, choice};
    type common = graph[choice].result;
    list<expr_id> ways;
    for (const auto& [chosen, when] : options.all) {
        const type& own = graph[chosen].result;
        if (!common.is_known() && own.family != type_family::nothing) common = own;
        if (own.family != type_family::nothing && !compare_alike(common, own)) return no_expr;
        if (c && own.is_integer() && graph[c.constant].result.is_string()) return no_expr;
        const expr_id outcome = subject == atom ? chosen : replaced(graph, atom, subject, chosen);
        const answer known = graph[outcome].is_constant() ? evaluator{graph}(outcome).keeps() : answer::unknown;
        if (known != answer::no) ways.push(joined(graph, op::and_, when, known == answer::yes ? no_expr : outcome));
    }
    return options.all.empty() ? no_expr : joined(graph, op::or_, ways);
}

template <>
constexpr candidates propose<"choose_branch">(read_atom& at) {
    return offer(action::imply, choose_branch(at.read.graph, at.term));
}

}  // namespace pushdown::detail
