#pragma once

#include "pushdown/analysis/atoms.hpp"
#include "pushdown/plan/settings.hpp"
#include "pushdown/versions/behaviours.hpp"

namespace pushdown::detail {

constexpr bool is_dictionary_lookup(const expr& e) {
    return e.operands.count == 3 && e.name.starts_with("dictGet") && !e.name.ends_with("OrNull");
}

/// A condition as the indexes get it: beside some of its atoms stands what the engine derives from them.
class index_view {
public:
    /// The engine inverts a lookup in a dictionary only in the clause that spells it.
    constexpr index_view(plan& graph, const settings& active, bool spells_lookup)
        : graph_{graph}, active_{active}, spells_lookup_{spells_lookup} {}

    constexpr expr_id operator()(expr_id id, bool negated = false) {
        const expr& e = graph_.exprs[id];
        if (e.operands.count == 0) return id;
        if (e.role >= op::and_ && e.role <= op::not_) return connective(id, negated != (e.role == op::not_));
        const expr_id derived = derived_from(id, negated);
        return derived == no_expr ? id : add_predicate(graph_, negated ? text{"or"} : text{"and"}, id, derived);
    }

    bool inverts_lookup = false;

private:
    constexpr expr_id connective(expr_id id, bool negated) {
        list<expr_id> operands;
        bool changed = false;
        for (const expr_id operand : graph_.operands(id))
            changed = operands[operands.push((*this)(operand, negated))] != operand || changed;
        return changed ? add_like(graph_, graph_[id], operands) : id;
    }

    constexpr expr_id derived_from(expr_id atom, bool negated) {
        const comparison c = comparison_in(graph_, atom);
        const expr_id subject = c ? c.subject : graph_.operand(atom, 0);
        if (graph_.exprs[subject].kind != expr_kind::call) return no_expr;
        if (is_dictionary_lookup(graph_[subject])) return inverted(atom, subject);
        const bool splits = c && graph_[subject].role == op::if_null && graph_[subject].operands.count > 1 &&
                            !negated && c.role != op::not_equals && c.role != op::not_distinct;
        return splits && active_.does(behaviours::coalesce_is_split) ? split(c, 0) : no_expr;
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
        if (!spells_lookup_ || (!is_boolean(graph_[atom]) && graph_[atom].role != op::match)) return no_expr;
        inverts_lookup = true;
        return add_predicate(graph_, "in", graph_.operand(lookup, 2), graph_.operand(lookup, 0));
    }

    plan& graph_;
    const settings& active_;
    bool spells_lookup_;
};

}  // namespace pushdown::detail
