#pragma once

#include "pushdown/analysis/comparison.hpp"

namespace pushdown::detail {

/// Folds the constant parts of a condition as the engine does. `materialize` hides a constant from it.
class constant_folder {
public:
    /// The analyzer sees one clause as it is written; the planner also what views have made constant.
    enum class stage : std::uint8_t { analyzer, planner };

    /// `trusts_types` unless an outer join may have made columns Nullable.
    constexpr constant_folder(plan& graph, stage when, bool trusts_types = true)
        : graph_{graph}, when_{when}, trusts_types_{trusts_types} {}

    constexpr expr_id operator()(expr_id id) {
        const expr& e = graph_.exprs[id];
        if (e.kind != expr_kind::call) return id;
        if (e.is_constant()) {
            const answer keeps = is_materialized(id) ? answer::unknown : evaluator{graph_}(id).keeps();
            return keeps == answer::unknown ? id : truth(keeps == answer::yes);
        }
        if (e.role == op::and_ || e.role == op::or_) return connective(id, e.role);
        if (e.role == op::not_) return negation(id);
        if (e.role == op::if_) return chosen(id) == id ? id : (*this)(chosen(id));
        if (e.role == op::is_null || e.role == op::is_not_null) {
            const type& tested = graph_[graph_.operand(id, 0)].result;
            const bool never_null = trusts_types_ && !may_hold_null(tested);
            return never_null ? truth(e.role == op::is_not_null) : id;
        }
        return is_comparison(e.role) || (is_membership(e.role) && graph_[graph_.operand(id, 0)].role == op::if_)
                   ? compared(id)
                   : id;
    }

    constexpr answer known_truth(expr_id id) const {
        return graph_.exprs[id].kind == expr_kind::literal ? evaluator{graph_}(id).keeps() : answer::unknown;
    }

private:
    static constexpr bool may_hold_null(const type& t) {
        if (!t.is(type_family::other)) return !t.is_known() || t.is_nullable();
        return t.nullable || t.base.starts_with("Variant") || t.base.starts_with("Dynamic") ||
               t.base.starts_with("SimpleAggregateFunction") || t.base.starts_with("Geometry");
    }

    constexpr expr_id truth(bool holds) { return graph_.add_integer(holds ? 1 : 0); }

    constexpr bool is_materialized(expr_id id) const {
        if (graph_[id].role == op::materialize) return true;
        for (const expr_id operand : graph_.operands(id))
            if (is_materialized(operand)) return true;
        return false;
    }

    constexpr expr_id connective(expr_id id, op role) {
        const answer decisive = answer_of(role == op::or_);
        list<expr_id> kept;
        bool changed = false;
        for (const expr_id operand : graph_.operands(id)) {
            const expr_id folded = (*this)(operand);
            const answer known = known_truth(folded);
            if (known == decisive) return truth(role == op::or_);
            if (known == answer::unknown) kept.push(folded);
            changed = changed || folded != operand || known != answer::unknown;
        }
        if (!changed) return id;
        // The engine keeps `(a AND b) OR 0` an OR, so its parts never travel alone.
        if (role == op::or_ && kept.size() == 1 && graph_[kept[0]].role == op::and_)
            return add_predicate(graph_, "or", kept);
        return kept.empty() ? truth(role == op::and_) : add_connective(graph_, role, kept);
    }

    constexpr bool has_false_conjunct(expr_id id) {
        for (const expr_id part : conjuncts_of(graph_, id))
            if (!graph_[part].result.nullable && known_truth((*this)(part)) == answer::no) return true;
        return false;
    }

    /// Folding takes NULL for false, which is right in a filter but not below NOT.
    constexpr expr_id negation(expr_id id) {
        const expr_id operand = graph_.operand(id, 0);
        if (graph_[operand].result.nullable && evaluator{graph_}(id).keeps() == answer::yes) return truth(true);
        const expr_id folded = (*this)(operand);
        const answer known = known_truth(folded);
        if (known == answer::yes && graph_[operand].role == op::not_) return truth(false);
        if (known == answer::no && has_false_conjunct(operand)) return truth(true);
        const bool is_nullable = graph_[operand].result.nullable;
        if (known != answer::unknown && !is_nullable) return truth(known == answer::no);
        // Beside a Nullable or LowCardinality test, a constant stays in an AND or OR and hides it from the indexes.
        const bool is_connective = graph_[operand].role == op::and_ || graph_[operand].role == op::or_;
        if (is_connective && folded != operand && (is_nullable || !all_columns(graph_, folded, [](const expr& used) {
                                                       return !used.result.low_cardinality;
                                                   })))
            return add_cast(graph_, id, types::uint16.or_null(is_nullable));
        if (is_nullable || folded == operand) return id;
        // An OR of one branch stands for the connective, in which the engine leaves the constant.
        const expr_id negated = is_connective ? add_predicate(graph_, "or", {&folded, 1}) : folded;
        return add_predicate(graph_, "not", {&negated, 1});
    }

    /// The branch of an `if` whose one condition is constant. Only the analyzer takes a branch that varies, and only if
    /// that needs no cast.
    constexpr expr_id chosen(expr_id id) {
        if (graph_.exprs[id].role != op::if_ || graph_.exprs[id].operands.count != 3) return id;
        const answer taken = known_truth((*this)(graph_.operand(id, 0)));
        if (taken == answer::unknown) return id;
        const expr_id branch = graph_.operand(id, taken == answer::yes ? 1 : 2);
        const bool stands_in = when_ == stage::analyzer && graph_[branch].result == graph_[id].result;
        return stands_in || graph_[branch].is_constant() ? branch : id;
    }

    constexpr bool is_always_null(expr_id id) const {
        const expr& e = graph_.exprs[id];
        return e.result.family == type_family::nothing ||
               (e.role == op::element && is_always_null(graph_.operand(id, 1)));
    }

    constexpr expr_id compared(expr_id id) {
        const expr_id written[] = {graph_.operand(id, 0), graph_.operand(id, 1)};
        if (is_always_null(written[0]) || is_always_null(written[1])) return truth(false);
        const expr_id sides[] = {chosen(written[0]), chosen(written[1])};
        return sides[0] == written[0] && sides[1] == written[1] ? id
                                                                : (*this)(add_like(graph_, graph_[id], {sides, 2}));
    }

    plan& graph_;
    stage when_;
    bool trusts_types_;
};

}  // namespace pushdown::detail
