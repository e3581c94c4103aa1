#pragma once

#include "pushdown/functions/monotonicity.hpp"
#include "pushdown/functions/preimage/value_set.hpp"
#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

/// A constant as a value of this type, or `no_expr` unless that is sure to be the one value that equals it.
/// Not 0.29 as a Decimal, which becomes 0.28; nor an Enum's unknown label or a NULL, whose casts throw.
constexpr expr_id exactly_as(plan& graph, expr_id constant, const type& column) {
    const expr& e = graph[constant];
    const type wanted = column.bare();
    if (!e.is_constant() || e.result.nullable) return no_expr;
    if (wanted.is(type_family::string)) return e.result.is(type_family::string) ? constant : no_expr;
    if (!has_whole_values(wanted) && wanted != types::uuid) return no_expr;
    if (e.result.bare() == wanted) return constant;
    // An integer that the type cannot hold equals no value of it, so whatever it is cast to serves.
    bool is_exact = wanted.is_integer() && e.result.is_integer() && wanted != types::boolean;
    if (wanted.is_temporal() && e.is_string_literal())
        is_exact = moment_from(e.name, wanted).is_known() && (e.name.size == 10 || wanted.is(type_family::datetime));
    else if (wanted.is_temporal())
        is_exact = e.result.is(wanted.family) && !is_wide_moment(e.result);
    return is_exact ? add_cast(graph, constant, wanted) : no_expr;
}

/// Derives conditions on one indexed expression `g(x)` from those on `x`.
///
///     WHERE s = 'Web-3'                       with a Bloom filter on lower(s)
///     WHERE ... AND lower(s) = lower('Web-3')
///
/// Equal arguments give equal results, if the constant has the column's very type, time zone included, and `g` cannot
/// throw for it. A range needs a `g` that keeps the order: `x > 5` says nothing of `intHash32(x)`.
class key_image {
public:
    /// `stored` is what the image is said of: `g(x)` itself, or a column that holds it.
    /// `tame` if a wide moment is known to lie where no function wraps around.
    constexpr key_image(plan& graph, text_store& store, expr_id function, expr_id stored, bool tame = false)
        : graph_{graph}, store_{store}, function_{function}, stored_{stored}, tame_{tame} {}

    constexpr expr_id operator()(expr_id atom) {
        const expr& e = graph_[atom];
        const comparison c = comparison_in(graph_, atom);
        const expr_id subject = c ? c.subject : e.operands.count == 2 ? graph_.operand(atom, 0) : no_expr;
        if (c && is_in_seconds(graph_, function_) && is_wide_moment(graph_[subject].result)) return in_seconds(c);
        if (subject == no_expr || !is_argument(subject)) return no_expr;
        if (e.role == op::like || e.role == op::starts_with) return of_pattern(atom);
        if (e.role == op::in) return of_list(subject, members_of(graph_, atom));
        if (!c || !is_comparison(c.role) || c.role == op::not_equals) return no_expr;
        if (c.role != op::equals && !is_ordered_by(function_, subject)) return no_expr;
        // A constant out of range would wrap around, which an equality can afford and a bound cannot.
        if (c.role != op::equals && graph_[subject].result.is_integer()) return no_expr;
        const expr_id image = of_constant(subject, c.constant);
        return image == no_expr ? no_expr : add_predicate(graph_, name_of(inclusive(c.role)), stored_, image);
    }

    /// `lower` and `upper` change ASCII letters one by one, so they keep a match if the pattern changes alike.
    constexpr expr_id of_pattern(expr_id atom) {
        const op role = graph_[function_].role;
        const expr& pattern = graph_[graph_.operand(atom, 1)];
        if ((role != op::lower && role != op::upper) ||
            !same(graph_, graph_.operand(function_, 0), graph_.operand(atom, 0)) || !pattern.is_string_literal())
            return no_expr;
        string_buffer changed;
        for (const char letter : pattern.name) {
            const char small = to_lower(letter);
            changed << (role == op::upper && small >= 'a' && small <= 'z' ? static_cast<char>(small - 'a' + 'A')
                                                                          : small);
        }
        return add_predicate(graph_, graph_[atom].name, stored_, graph_.add_string(store_.keep(changed)));
    }

private:
    /// A bound on a DateTime64 as one on its whole seconds. `toInt64` counts those of any constant, and does not throw.
    constexpr expr_id in_seconds(const comparison& c) {
        const expr& constant = graph_[c.constant];
        if (!is_comparison(c.role) || c.role == op::not_equals || constant.result.nullable ||
            !same(graph_, graph_.operand(function_, 0), c.subject) || graph_[c.subject].result.nullable ||
            (!constant.result.is(type_family::datetime) && !constant.result.is(type_family::string)))
            return no_expr;
        const expr_id moment =
            constant.result.is_string() ? add_cast(graph_, c.constant, graph_[c.subject].result.bare()) : c.constant;
        return add_predicate(graph_, name_of(inclusive(c.role)), stored_,
                             add_call_of(graph_, "toInt64", types::int64, moment));
    }

    static constexpr op inclusive(op role) {
        return role == op::less ? op::less_or_equals : role == op::greater ? op::greater_or_equals : role;
    }

    constexpr bool is_argument(expr_id subject) const {
        const type& own = graph_[subject].result;
        const type& result = graph_[function_].result;
        return graph_[subject].kind == expr_kind::column && graph_[function_].kind == expr_kind::call &&
               !own.nullable && !result.nullable && has_exact_equality(result) &&
               !graph_[function_].uses(has::query_value) && is_movable(graph_, function_) &&
               all_columns(graph_, function_,
                           [&](const expr& used) { return same_source_column(used, graph_[subject]); });
    }

    constexpr bool is_ordered_by(expr_id call, expr_id subject) const {
        if (same(graph_, call, subject)) return tame_ || !is_wide_moment(graph_[subject].result);
        const expr_id variable = graph_[call].kind == expr_kind::call ? sole_variable(graph_, call) : no_expr;
        return variable != no_expr && keeps_order(graph_, call, variable) && is_ordered_by(variable, subject);
    }

    constexpr expr_id of_constant(expr_id subject, expr_id constant) {
        const expr_id typed = exactly_as(graph_, constant, graph_[subject].result);
        return typed == no_expr ? no_expr : replaced(graph_, function_, subject, typed);
    }

    constexpr expr_id of_list(expr_id subject, range_of<expr_id> constants) {
        list<expr_id> images;
        for (const expr_id constant : constants) images.push(of_constant(subject, constant));
        if (images.empty() || images.size() > 200 || images.contains(no_expr)) return no_expr;
        return add_predicate(graph_, "in", stored_,
                             images.size() == 1 ? images[0] : add_call(graph_, "tuple", {}, images));
    }

    plan& graph_;
    text_store& store_;
    expr_id function_;
    expr_id stored_;
    bool tame_;
};

template <>
constexpr candidates propose<"add_key_image">(atom_and_key& at) {
    return offer(action::imply, key_image{at.read.graph, at.read.c.store, at.key, at.key, at.is_near}(at.term));
}

}  // namespace pushdown::detail
