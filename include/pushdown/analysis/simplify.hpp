#pragma once

#include "pushdown/analysis/analyzer/atom_passes.hpp"
#include "pushdown/analysis/analyzer/disjunction_passes.hpp"

namespace pushdown::detail {

/// What the engine's analyzer does to one clause before there is a plan. It sees only the clause's own text: a
/// `toYear(x)` that a view computes is a mere column here, and so is never turned into a range.
/// This walks the clause, and `analyzer/` has the passes for a test, an OR and an AND.
class clause_simplifier {
public:
    static constexpr int most_compared = comparison_chain::most_compared;

    constexpr clause_simplifier(plan& graph, text_store& store, const settings& active, bool trusts_types)
        : scope_{graph, store, active},
          graph_{graph},
          active_{active},
          fold_{graph, constant_folder::stage::analyzer, trusts_types} {}

    /// The conjuncts that are left. Each has the place, among the clause's own conjuncts, of the one it came from.
    constexpr list<simplified_conjunct> operator()(expr_id clause) {
        list<simplified_conjunct> written;
        int count = 0;
        if (graph_.exprs[clause].role == op::and_)
            add_conjunction(clause, written, count);
        else
            written.push({rewritten(clause, true)});

        list<simplified_conjunct> result;
        for (const simplified_conjunct& c : written) {
            const expr_id simple = fold_(c.term);
            const answer known = fold_.known_truth(simple);
            drops_terms = drops_terms || simple != c.term || known == answer::yes;
            if (known == answer::no) return {1, {simple, c.written}};
            if (graph_.exprs[simple].role == op::and_)
                for (const expr_id part : conjuncts_of(graph_, simple)) result.push({part, c.written});
            else if (known != answer::yes)
                result.push({simple, c.written});
        }
        return result;
    }

    bool drops_terms = false;  ///< So some columns that the clause names may not be read.
    bool is_unsure = false;    ///< It holds an AND that the engine may or may not find constant.

private:
    /// `count` numbers the conjuncts, through nested ANDs. Says whether the engine surely settles the same.
    constexpr bool add_conjunction(expr_id id, list<simplified_conjunct>& out, int& count) {
        bool sure = true;
        list<simplified_conjunct> own;
        const int nested_from = out.size();
        for (const expr_id operand : graph_.operands(id)) {
            if (graph_.exprs[operand].role == op::and_)
                sure = add_conjunction(operand, out, count) && sure;
            else
                own.push({rewritten(operand), count++});
        }
        if (!graph_.exprs[id].result.nullable) {
            add_transitive_bounds(own);
            sure = settle_comparisons(own, out, nested_from) && sure;
        }
        out.append(own);
        return sure;
    }

    constexpr void add_transitive_bounds(list<simplified_conjunct>& conjuncts) {
        const int written = conjuncts.size();
        if (active_.optimize_and_compare_chain) comparison_chain{graph_, conjuncts}.add_transitive_bounds();
        if (conjuncts.size() > written && !active_.does(behaviours::comparisons_chain)) conjuncts.truncate(written);
    }

    /// `nested` holds, from that place on, the conjuncts of the ANDs inside this one. Says whether the engine is sure
    /// to do the same. Older versions find only some contradictions.
    constexpr bool settle_comparisons(list<simplified_conjunct>& own, list<simplified_conjunct>& nested, int from) {
        comparison_chain chain{graph_, own};
        chain.settle();
        const bool is_cast = nested.size() == from && chain.collapses_into_cast();
        if ((is_cast || chain.settles_any()) && !chain.has_unequal_points() &&
            !active_.does(behaviours::redundant_comparisons_fold)) {
            chain.undo();
            is_unsure = true;
            return true;
        }
        const bool sure = !chain.may_be_left_unsettled();
        if (chain.is_all_true()) keep_unfolded(nested, from);
        for (simplified_conjunct& c : own)
            if (is_cast && !c.settled) c.term = add_cast(graph_, c.term, types::uint8);
        return sure;
    }

    /// A nested AND that is all that is left takes its parent's place, and the engine may miss that it is false.
    constexpr void keep_unfolded(list<simplified_conjunct>& conjuncts, int from) {
        for (int i = from; i < conjuncts.size(); ++i) {
            expr_id& term = conjuncts[i].term;
            if (fold_.known_truth(term) != answer::no) continue;
            term = add_call(graph_, "materialize", types::uint8, {&term, 1});
            is_unsure = true;
        }
    }

    constexpr expr_id rewritten(expr_id id, bool whole_clause = false) {
        const expr& e = graph_.exprs[id];
        if (is_comparison(e.role) || e.role == op::like || e.role == op::not_like)
            return is_beyond_atom_passes(graph_, id) ? id : rewritten_atom(id);
        if (e.role == op::if_ || (is_membership(e.role) && graph_[graph_.operand(id, 0)].role == op::if_))
            return with_rewritten_operands(id);
        if (e.role < op::and_ || e.role > op::not_) return id;
        list<expr_id> parts;
        if (e.role == op::and_) {
            list<simplified_conjunct> conjuncts;
            int count = 0;
            if (!add_conjunction(id, conjuncts, count)) is_unsure = true;
            for (const simplified_conjunct& c : conjuncts) flatten(graph_, c.term, op::and_, parts);
        } else if (e.role == op::not_) {
            parts.push(rewritten(graph_.operand(id, 0)));
        } else {
            for (const expr_id operand : graph_.operands(id)) flatten(graph_, rewritten(operand), op::or_, parts);
            return rewritten_disjunction({id, parts, whole_clause});
        }
        return add_like(graph_, e, parts);
    }

    /// What the analyzer finds constant in a `multiIf` of several tests, the engine does not always fold.
    constexpr expr_id with_rewritten_operands(expr_id id) {
        if (graph_[id].operands.count > 3) return id;
        list<expr_id> operands;
        for (const expr_id operand : graph_.operands(id)) operands.push(rewritten(operand));
        return add_like(graph_, graph_[id], operands);
    }

    constexpr expr_id rewritten_atom(expr_id id) {
        if (const comparison c = comparison_in(graph_, id); c && graph_.exprs[c.subject].role == op::if_)
            return with_rewritten_operands(id);
        for (const atom_pass& pass : atom_passes)
            if (const expr_id result = pass.run(scope_, id); result != no_expr)
                return pass.is_revisited ? rewritten(result) : result;
        return id;
    }

    constexpr expr_id rewritten_disjunction(disjunction whole) {
        for (const disjunction_pass& pass : disjunction_passes)
            if (const expr_id result = pass.run(scope_, fold_, whole); result != no_expr) {
                drops_terms = drops_terms || whole.loses_terms;
                return result;
            }
        return add_connective(graph_, op::or_, whole.branches);
    }

    analyzer_scope scope_;
    plan& graph_;
    const settings& active_;
    constant_folder fold_;
};

}  // namespace pushdown::detail
