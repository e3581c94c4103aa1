#pragma once

#include "pushdown/functions/preimage/table.hpp"
#include "pushdown/functions/preimage/texts.hpp"
#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

/// The values that a comparison or an IN leaves to its subject, followed inwards one function at a time.
///
///     WHERE dateDiff('day', d, toDate('2026-06-29')) < 3
///     WHERE ... AND d >= '2026-06-27'
///
/// Each step keeps every argument that can give one of the values, and that includes those for which the function
/// wraps around: `subtractDays(d, 30) > '2026-01-01'` also holds for the first days of 1970.
class preimage {
public:
    constexpr preimage(plan& graph, text_store& store, expr_id atom) : math_{graph, store} {
        const comparison c = comparison_in(graph, atom);
        if (c && is_comparison(c.role) && c.role != op::not_equals) start(c.subject, c.role, {&c.constant, 1});
        if (graph[atom].role == op::in && graph[graph.operand(atom, 1)].is_constant())
            start(graph.operand(atom, 0), op::equals, members_of(graph, atom));
    }

    /// Goes one step inwards. False if no more is known.
    constexpr bool peel() {
        if (subject_ == no_expr) return false;
        if (std::exchange(was_text_, false)) return true;
        return preimages::invert(math_, subject_, values_);
    }

    constexpr expr_id subject() const { return subject_; }
    constexpr bool is_tame() const { return values_.is_tame; }

    constexpr expr_id condition() {
        const expr_id written = values_.as_condition(math_, subject_);
        return math_.overflowed ? no_expr : written;
    }

private:
    constexpr void start(expr_id subject, op role, range_of<expr_id> constants) {
        if (constants.size > value_set::most_intervals) return;
        list<expr_id> numbers;
        numbers.append(constants);
        was_text_ = preimages::read_as_numbers(math_.graph, role, subject, numbers);
        const type& own = math_.graph[subject].result;
        if (!has_whole_values(own)) return;
        values_ = value_set{own};
        const bool has_fractions = own.is(type_family::datetime) && own.bytes == 8;
        for (const expr_id constant : numbers) {
            const auto at = constant_among(math_, constant, own);
            if (!at) return;
            if (role == op::equals) values_.add(*at);
            if (role == op::less || role == op::less_or_equals)
                values_.add(up_to(at->high - int{role == op::less && !has_fractions}));
            if (role == op::greater || role == op::greater_or_equals)
                values_.add(from(at->low + int{role == op::greater && !has_fractions}));
        }
        if (!values_.is_useless()) subject_ = subject;
    }

    calendar_arithmetic math_;
    expr_id subject_ = no_expr;
    value_set values_{{}};
    bool was_text_ = false;
};

/// What an atom says of one of its subterms, or `no_expr`.
constexpr expr_id preimage_on(rewrite_context& c, expr_id atom, expr_id subject) {
    for (preimage inner{c.graph, c.store, atom}; c.allows("add_preimage") && inner.peel();)
        if (same(c.graph, inner.subject(), subject)) return inner.condition();
    return no_expr;
}

/// A bound from one side on `subject` that the condition implies, said of `bounded`; or `no_expr`.
constexpr expr_id one_sided_bound(rewrite_context& c, expr_id condition, expr_id subject, bool from_below,
                                  expr_id bounded) {
    plan& graph = c.graph;
    const type& own = graph[subject].result;
    if (own.nullable || (!has_whole_values(own) && !own.is(type_family::string))) return no_expr;
    const op inclusive = from_below ? op::greater_or_equals : op::less_or_equals;
    const op strict = from_below ? op::greater : op::less;
    const auto direct = [&](expr_id atom) {
        const comparison found = comparison_in(graph, atom);
        if (!found || !same(graph, found.subject, subject)) return no_expr;
        if (found.role != op::equals && found.role != inclusive && found.role != strict) return no_expr;
        return add_predicate(graph, name_of(found.role == strict ? strict : inclusive), bounded, found.constant);
    };
    return implied(graph, condition, [&](expr_id atom) {
        if (const expr_id bound = direct(atom); bound != no_expr) return bound;
        const expr_id inner = preimage_on(c, atom, subject);
        return inner == no_expr ? no_expr : implied(graph, inner, direct);
    });
}

/// The ranges on the ever deeper subterms of an atom that an index may be on.
template <>
constexpr candidates propose<"add_preimage">(read_atom& at) {
    candidates ranges;
    for (preimage inner{at.read.graph, at.read.c.store, at.term}; inner.peel();)
        if (at.read.is_plain(inner.subject()))
            ranges.append(offer(inner.is_tame() ? action::near_bound : action::bound, inner.condition()));
    return ranges;
}

}  // namespace pushdown::detail
