#pragma once

#include "pushdown/analysis/null_constants.hpp"

namespace pushdown::detail {

struct folded_condition {
    expr_id term = no_expr;
    bool is_sure = true;  ///< Else the engine may leave some of the constants in it.
    text doubt{};         ///< Why that leaves nothing known of the rest of the filter either, if so.

    static constexpr text unsure = "a test in it is true for every row or for none, which the engine may not notice";
};

/// Folds the constant parts of a condition as the engine does. `materialize` hides a constant from it.
class constant_folder {
public:
    /// The analyzer sees one clause as it is written; the planner also what views have made constant.
    enum class stage : std::uint8_t { analyzer, planner };

    /// `trusts_types` unless an outer join may have made columns Nullable.
    constexpr constant_folder(plan& graph, stage when, bool trusts_types = true)
        : graph_{graph}, when_{when}, trusts_types_{trusts_types} {}

    /// Folds as far as the engine ever does, and says whether it always goes that far.
    constexpr folded_condition operator()(expr_id id) {
        is_sure_ = true;
        may_be_null_ = false;
        const expr_id term = fold(id);
        if (may_be_null_) return {term, false, "a constant in its filter may be NULL"};
        if (is_sure_ || !graph_[term].is_constant()) return {term, is_sure_};
        return {term, false, "a part of its filter is true for every row or for none, which the engine may not notice"};
    }

    /// Whether the condition is constant to the engine at best, and what it is then.
    constexpr answer truth_of(expr_id id) { return known_truth((*this)(id).term); }

    constexpr answer known_truth(expr_id id) const {
        return graph_.exprs[id].kind == expr_kind::literal ? evaluator{graph_}(id).keeps() : answer::unknown;
    }

private:
    constexpr expr_id fold(expr_id id) {
        const expr& e = graph_.exprs[id];
        if (e.kind != expr_kind::call) return id;
        if (e.is_constant()) {
            const answer keeps = is_materialized(id) ? answer::unknown : evaluator{graph_}(id).keeps();
            return keeps == answer::unknown ? id : truth(keeps == answer::yes);
        }
        if (e.role == op::and_ || e.role == op::or_) return connective(id, e.role);
        if (e.role == op::not_) return negation(id);
        if (e.role == op::is_null || e.role == op::is_not_null) {
            const type& tested = graph_[graph_.operand(id, 0)].result;
            if (trusts_types_ && !may_hold_null(tested)) return truth(e.role == op::is_not_null);
        }
        const answer is_null = is_null_test(graph_, id);
        if (is_null == answer::yes) return truth(false);
        may_be_null_ = may_be_null_ || is_null == answer::unknown;
        if (e.height < 3 && e.role != op::if_) return id;
        const expr_id simpler = without_dead_branches(id);
        return simpler == id ? id : fold(simpler);
    }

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
            const expr_id folded = fold(operand);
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

    /// Below a NOT, what becomes of a constant depends on the types and the nesting of the tests beside it.
    constexpr expr_id negation(expr_id id) {
        const expr_id operand = graph_.operand(id, 0);
        const expr_id folded = fold(operand);
        if (folded == operand) return id;
        const answer known = known_truth(folded);
        const bool is_plain = !graph_[operand].result.nullable && all_columns(graph_, operand, [](const expr& used) {
            return !used.result.low_cardinality;
        });
        is_sure_ = is_sure_ && known != answer::unknown && is_plain;
        return known == answer::unknown ? add_predicate(graph_, "not", {&folded, 1}) : truth(known == answer::no);
    }

    constexpr expr_id without_dead_branches(expr_id id) {
        const expr& e = graph_.exprs[id];
        if (!any_term(graph_, id, ~0U, [this](expr_id term) { return graph_.exprs[term].role == op::if_; })) return id;
        list<expr_id> operands;
        bool changed = false;
        for (int i = 0; i < e.operands.count; ++i) {
            const expr_id operand = graph_.operand(id, i);
            const bool is_test = e.role == op::if_ && i % 2 == 0 && i + 1 < e.operands.count;
            const expr_id simpler = is_test ? fold(operand) : without_dead_branches(operand);
            const answer taken = is_test ? known_truth(simpler) : answer::unknown;
            changed = changed || simpler != operand || taken != answer::unknown;
            if (taken == answer::unknown) {
                operands.push(simpler);
                continue;
            }
            ++i;
            if (taken == answer::no) continue;
            operands.push(without_dead_branches(graph_.operand(id, i)));
            break;
        }
        if (!changed) return id;
        if (e.role != op::if_) return add_like(graph_, e, operands);
        is_sure_ = is_sure_ && operands.size() == 1 && stands_for(operands[0], e);
        return operands.size() == 1 ? operands[0] : add_like(graph_, e, operands);
    }

    /// Whether the engine surely puts a branch in the place of its `if`. Only the analyzer takes a branch that varies,
    /// and only if that needs no cast.
    constexpr bool stands_for(expr_id branch, const expr& choice) const {
        return choice.operands.count == 3 &&
               (graph_[branch].is_constant() || (when_ == stage::analyzer && graph_[branch].result == choice.result));
    }

    plan& graph_;
    stage when_;
    bool trusts_types_;
    bool is_sure_ = true;
    bool may_be_null_ = false;
};

}  // namespace pushdown::detail
