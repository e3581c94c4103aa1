#pragma once

#include "pushdown/analysis/atoms.hpp"
#include "pushdown/plan/settings.hpp"
#include "pushdown/versions/behaviours.hpp"

namespace pushdown::detail {

/// A condition as the indexes get it: beside some of its atoms stands what the engine derives from them.
class index_view {
public:
    /// The engine inverts a lookup in a dictionary only in the clause that spells it.
    constexpr index_view(plan& graph, const settings& active, bool spells_lookup, bool in_prewhere)
        : graph_{graph}, active_{active}, spells_lookup_{spells_lookup}, in_prewhere_{in_prewhere} {}

    constexpr expr_id operator()(expr_id id, bool negated = false) {
        const expr& e = graph_.exprs[id];
        if (e.operands.count == 0) return id;
        if (e.role >= op::and_ && e.role <= op::not_) return connective(id, negated != (e.role == op::not_));
        const expr_id derived = derived_from(id, negated);
        return derived == no_expr ? id : add_predicate(graph_, negated ? text{"or"} : text{"and"}, id, derived);
    }

    bool may_invert_lookup = false;  ///< The model has taken a lookup for inverted without being sure of it.

private:
    constexpr expr_id connective(expr_id id, bool negated) {
        list<expr_id> operands;
        bool changed = false;
        for (const expr_id operand : graph_.operands(id))
            changed = operands[operands.push((*this)(operand, negated))] != operand || changed;
        // Some versions merge three equalities into an IN before they invert them.
        if (changed && spells_lookup_ && graph_[id].role == op::or_ && operands.size() > 2) may_invert_lookup = true;
        return changed ? add_like(graph_, graph_[id], operands) : id;
    }

    constexpr expr_id derived_from(expr_id atom, bool negated) {
        const comparison c = comparison_in(graph_, atom);
        const expr_id subject = c ? c.subject : graph_.operand(atom, 0);
        if (graph_.exprs[subject].kind != expr_kind::call) return no_expr;
        if (is_dictionary_lookup(graph_[subject])) return inverted(atom, subject);
        if (!negated && tests_truth(atom) && active_.does(behaviours::truth_in_list_reaches_key))
            return (*this)(subject);
        const bool splits = c && graph_[subject].role == op::if_null && graph_[subject].operands.count > 1 &&
                            !negated && c.role != op::not_equals && c.role != op::not_distinct;
        return splits && active_.does(behaviours::coalesce_is_split) ? split(c, 0) : no_expr;
    }

    /// `(k = 3) IN (1)`.
    constexpr bool tests_truth(expr_id atom) const {
        if (graph_[atom].role != op::in || !is_boolean(graph_[graph_.operand(atom, 0)])) return false;
        bool has_true = false;
        for (const expr_id member : members_of(graph_, atom)) {
            const value item = evaluator{graph_}(member);
            if (item.kind == value_kind::null) continue;
            if (order_of(item, truth_constant(true)) != 0) return false;
            has_true = true;
        }
        return has_true;
    }

    /// `coalesce(a, b) = c` is `a = c OR (a IS NULL AND b = c)`.
    constexpr expr_id split(const comparison& c, int from) {
        const expr_id first = graph_.operand(c.subject, from);
        const expr_id test = add_predicate(graph_, name_of(c.role), first, c.constant);
        if (graph_[first].is_constant() || !graph_[first].result.is_nullable() ||
            from + 1 == graph_[c.subject].operands.count)
            return test;
        const expr_id absent = add_call(graph_, "isNull", types::uint8, {&first, 1});
        return add_predicate(graph_, "or", test, add_predicate(graph_, "and", absent, split(c, from + 1)));
    }

    /// A test of `dictGet(d, a, key)` may become `key IN (...)`. The members stay unnamed.
    constexpr expr_id inverted(expr_id atom, expr_id lookup) {
        const answer inverts = spells_lookup_ ? is_inverted(atom, lookup) : answer::no;
        if (inverts == answer::no) return no_expr;
        may_invert_lookup = may_invert_lookup || inverts == answer::unknown;
        return add_predicate(graph_, "in", graph_.operand(lookup, 2), graph_.operand(lookup, 0));
    }

    constexpr answer is_inverted(expr_id atom, expr_id lookup) {
        const op role = graph_[atom].role;
        const bool is_search = (role >= op::like && role <= op::not_ilike) || role == op::match;
        if (!is_comparison(role) && !is_search && !is_membership(role)) return answer::no;
        const expr& other = graph_[graph_.operand(atom, graph_.operand(atom, 0) == lookup ? 1 : 0)];
        if (!other.is_constant() || !active_.optimize_inverse_dictionary_lookup ||
            !active_.does(is_membership(role) ? behaviours::lookup_in_list_is_inverted
                                              : behaviours::lookup_is_inverted))
            return answer::no;

        const expr_id dictionary = graph_.operand(lookup, 0);
        const bool is_blank = other.is_string_literal() && other.name.empty();  // the test may be one of `empty`
        if (!graph_[dictionary].is_string_literal() || graph_[dictionary].operands.count == 0 || is_blank ||
            is_membership(role) || !is_plain_key(graph_.operand(lookup, 2)) ||
            (in_prewhere_ && !active_.does(behaviours::prewhere_subquery_reaches_key)))
            return answer::unknown;
        // A key that the dictionary lacks has the default, and is in no set.
        const expr_id on_default = copy_expr(graph_, atom, graph_, [&](expr_id id) {
            return id == lookup ? graph_.operand(dictionary, 0) : id == atom ? no_expr : id;
        });
        const answer default_passes = evaluator{graph_}(on_default).keeps();
        return default_passes == answer::no || active_.does(behaviours::inverted_lookup_minds_default)
                   ? opposite(default_passes)
                   : answer::unknown;
    }

    constexpr bool is_plain_key(expr_id key) const {
        const op role = graph_[key].role;
        return graph_[role == op::convert || role == op::cast ? graph_.operand(key, 0) : key].kind == expr_kind::column;
    }

    plan& graph_;
    const settings& active_;
    bool spells_lookup_;
    bool in_prewhere_;
};

}  // namespace pushdown::detail
