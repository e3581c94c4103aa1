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
            const auto [simple, is_sure, why] = fold_(c.term);
            const answer known = fold_.known_truth(simple);
            if (!why.empty()) doubt = why;
            drops_terms = drops_terms || simple != c.term || known == answer::yes;
            // NULL does not decide an AND, so the other conjuncts stay.
            if (known == answer::no && written.size() > 1 && is_null_test(graph_, c.term) == answer::yes) {
                result.push({add_call(graph_, "materialize", types::uint8, {&simple, 1}), c.written});
                continue;
            }
            if (known == answer::no) return {1, {simple, c.written}};
            if (known == answer::yes) continue;
            for (const expr_id part : conjuncts_of(graph_, simple))
                result.push({.term = part,
                             .written = c.written,
                             .is_sure = is_sure && c.is_sure,
                             .lost_branch = simple != c.term && graph_[part].role == op::or_ &&
                                            !graph_[c.term].uses(has::query_value)});
        }
        return result;
    }

    bool drops_terms = false;  ///< So some columns that the clause names may not be read.
    bool is_unsure = false;    ///< It holds an AND or an OR that the engine may or may not simplify.
    text doubt{};              ///< Why nothing is known of what the engine makes of the clause, if so.

private:
    /// `count` numbers the conjuncts, through nested ANDs. Says whether the engine surely settles the same.
    constexpr bool add_conjunction(expr_id id, list<simplified_conjunct>& out, int& count) {
        ++nested_ands_;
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
        --nested_ands_;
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
        for (int place = 0; place < own.size(); ++place)
            if (const expr_id tighter = chain.tightened(place);
                tighter != no_expr && active_.does(behaviours::redundant_comparisons_fold))
                own[place].term = tighter;
        chain.settle();
        if (chain.may_contradict()) doubt = "two bounds may exclude each other, and then the engine may read nothing";
        const bool is_cast = nested.size() == from && chain.collapses_into_cast();
        if ((is_cast || chain.settles_any()) && !chain.has_unequal_points() &&
            !active_.does(behaviours::redundant_comparisons_fold)) {
            chain.undo();
            is_unsure = true;
            return true;
        }
        if (chain.may_be_left_unsettled()) {
            if (has_false(own, 0))
                doubt = "a part of its filter is false for every row, which the engine may not notice";
            chain.undo();
            return false;
        }
        if (chain.is_all_true() && (has_false(own, 0) || has_false(nested, from)))
            doubt = "a nested AND is false for every row, which the engine may not notice once it is all that is left";
        for (simplified_conjunct& c : own)
            if (is_cast && !c.settled) c.term = add_cast(graph_, c.term, types::uint8);
        return true;
    }

    constexpr bool has_false(const list<simplified_conjunct>& conjuncts, int from) {
        for (int i = from; i < conjuncts.size(); ++i)
            if (fold_.truth_of(conjuncts[i].term) == answer::no) return true;
        return false;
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

    constexpr expr_id with_rewritten_operands(expr_id id) {
        list<expr_id> operands;
        for (const expr_id operand : graph_.operands(id)) operands.push(rewritten(operand));
        return add_like(graph_, graph_[id], operands);
    }

    constexpr expr_id rewritten_atom(expr_id id) {
        if (const comparison c = comparison_in(graph_, id); c && graph_.exprs[c.subject].role == op::if_)
            return with_rewritten_operands(id);
        for (const atom_pass& pass : atom_passes) {
            const expr_id result = pass.run(scope_, id);
            if (result == no_expr) continue;
            if (!pass.is_revisited) return result;
            const expr_id revisited = rewritten(result);
            // The pass that unwraps `(a AND b) = 1` is the one that settles an AND, and may not come back to it.
            if (graph_[graph_.operand(id, 0)].role != op::tuple && fold_(revisited).term != revisited)
                doubt = "a test that is compared with 0 or 1 has a part that is true for every row or for none";
            return revisited;
        }
        return id;
    }

    constexpr expr_id rewritten_disjunction(disjunction whole) {
        for (const disjunction_pass& pass : disjunction_passes)
            if (const expr_id result = pass.run(scope_, fold_, whole); result != no_expr) {
                drops_terms = drops_terms || whole.loses_terms;
                // The engine does not always look for common factors below a nested AND.
                is_unsure = is_unsure || (nested_ands_ > 1 && graph_[result].role != op::in);
                return result;
            }
        return add_connective(graph_, op::or_, whole.branches);
    }

    analyzer_scope scope_;
    plan& graph_;
    const settings& active_;
    constant_folder fold_;
    int nested_ands_ = 0;  ///< Around the term at hand.
};

}  // namespace pushdown::detail
