#pragma once

#include "pushdown/analysis/atoms.hpp"
#include "pushdown/analysis/comparison_chain.hpp"
#include "pushdown/analysis/folding.hpp"
#include "pushdown/analysis/period_range.hpp"
#include "pushdown/plan/settings.hpp"
#include "pushdown/versions/behaviours.hpp"

namespace pushdown::detail {

/// What the engine's analyzer does to one clause before there is a plan. It sees only the clause's own text: a
/// `toYear(x)` that a view computes is a mere column here, and so is never turned into a range.
class clause_simplifier {
public:
    static constexpr int most_compared = comparison_chain::most_compared;

    constexpr clause_simplifier(plan& graph, text_store& store, const settings& active, bool trusts_types)
        : graph_{graph}, store_{store}, active_{active}, fold_{graph, constant_folder::stage::analyzer, trusts_types} {}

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
        if (is_comparison(e.role)) return rewritten_comparison(id);
        if (e.role == op::like || e.role == op::not_like) return with_whole_pattern(id);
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
            return disjunction(id, parts, whole_clause);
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

    constexpr expr_id rewritten_comparison(expr_id id) {
        const expr& e = graph_.exprs[id];
        const bool equality = e.role == op::equals || e.role == op::not_equals;
        if (equality && graph_.exprs[graph_.operand(id, 0)].role == op::tuple) return by_members(id);
        const comparison c = comparison_in(graph_, id);
        if (!c) return id;
        const expr& subject = graph_.exprs[c.subject];
        const expr& constant = graph_.exprs[c.constant];
        if (subject.role == op::if_) return with_rewritten_operands(id);
        if (equality && constant.is_string_literal() && constant.name.empty() && subject.result.is_string() &&
            !subject.result.low_cardinality && active_.does(behaviours::blank_comparison_becomes_empty))
            return add_predicate(graph_, c.role == op::equals ? text{"empty"} : text{"notEmpty"}, {&c.subject, 1});
        if (subject.kind != expr_kind::call) return id;

        if (equality && is_boolean(subject) && constant.is_integer_literal() &&
            (constant.integer == 0 || constant.integer == 1)) {
            const expr_id test = rewritten(c.subject);
            return (constant.integer == 1) == (c.role == op::equals) ? test : add_predicate(graph_, "not", {&test, 1});
        }
        const expr_id range =
            active_.optimize_time_filter_with_preimage ? period_rewriter{graph_, store_, active_}(c) : no_expr;
        return range == no_expr ? id : range;
    }

    /// `x LIKE concat('a', '%')` is `x LIKE 'a%'`.
    constexpr expr_id with_whole_pattern(expr_id id) {
        string_buffer pattern;
        if (graph_.exprs[graph_.operand(id, 1)].kind != expr_kind::call || !spell(graph_.operand(id, 1), pattern))
            return id;
        const expr_id operands[] = {graph_.operand(id, 0), graph_.add_string(store_.keep(pattern))};
        return add_like(graph_, graph_[id], {operands, 2});
    }

    constexpr bool spell(expr_id id, string_buffer& out) const {
        const expr& e = graph_[id];
        if (e.is_string_literal()) out << e.name;
        bool spelled = e.is_string_literal() || e.role == op::concat;
        for (const expr_id part : graph_.operands(id)) spelled = spelled && spell(part, out);
        return spelled;
    }

    /// `(a, b) = (1, 2)` is `a = 1 AND b = 2`.
    constexpr expr_id by_members(expr_id id) {
        const range_of<expr_id> left = graph_.operands(graph_.operand(id, 0));
        const range_of<expr_id> right = graph_.operands(graph_.operand(id, 1));
        if (graph_[graph_.operand(id, 1)].role != op::tuple || left.size != right.size || left.empty()) return id;
        list<expr_id> parts;
        for (int i = 0; i < left.size; ++i) parts.push(add_predicate(graph_, "equals", left[i], right[i]));
        const expr_id all = rewritten(add_connective(graph_, op::and_, parts));
        return graph_[id].role == op::equals ? all : add_predicate(graph_, "not", {&all, 1});
    }

    constexpr expr_id disjunction(expr_id written, const list<expr_id>& branches, bool whole_clause) {
        const type& written_type = graph_[written].result;
        if (const expr_id set = as_membership(branches); set != no_expr) return set;
        list<expr_id> common;
        if (active_.optimize_extract_common_expressions) common = common_factors(branches);
        for (int i = 0; i < branches.size() && !common.empty(); ++i) {
            const expr_id folded = fold_(branches[i]);
            // A branch that has been folded to false shares nothing with the others.
            if (fold_.known_truth(folded) == answer::no ||
                (same(graph_, folded, common[0]) && lies_nested(written, folded)))
                common.truncate(0);
        }
        if (common.empty() || !active_.does(behaviours::common_factors_leave_or))
            return add_connective(graph_, op::or_, branches);

        list<expr_id> rests;
        bool absorbed = false;
        for (const expr_id branch : branches) {
            list<expr_id> rest;
            for (const expr_id part : conjuncts_of(graph_, branch))
                if (!contains_same(graph_, common, part)) rest.push(part);
            absorbed = absorbed || rest.empty();
            rests.push(add_connective(graph_, op::and_, rest));
        }
        drops_terms = drops_terms || absorbed;
        if (!absorbed) common.push(add_connective(graph_, op::or_, rests));
        const expr_id factored = add_connective(graph_, op::and_, common);
        // The engine casts the clause back to its old type, and its own indexes cannot see through that cast.
        return whole_clause && written_type.nullable && !graph_[factored].result.nullable &&
                       active_.does(behaviours::factored_filter_is_cast_back)
                   ? add_cast(graph_, factored, written_type)
                   : factored;
    }

    /// The engine looks for a branch of one test among the parts of the others, but not in their nested ANDs.
    constexpr bool lies_nested(expr_id written_or, expr_id test) const {
        for (const expr_id branch : graph_.operands(written_or)) {
            if (graph_[branch].role != op::and_ || contains_same(graph_, graph_.operands(branch), test)) continue;
            for (const expr_id part : graph_.operands(branch))
                if (graph_[part].role == op::and_ || equates_tuples(graph_, part)) return true;
        }
        return false;
    }

    constexpr list<expr_id> common_factors(const list<expr_id>& branches) const {
        list<expr_id> common = conjuncts_of(graph_, branches[0]);
        if (common.size() > most_compared) return {};
        for (int b = 1; b < branches.size() && !common.empty(); ++b) {
            const list<expr_id> parts = conjuncts_of(graph_, branches[b]);
            for (int i = common.size() - 1; i >= 0; --i)
                if (!contains_same(graph_, parts, common[i])) common.erase(i);
        }
        return common;
    }

    /// Three or more `x = c` are `x IN (...)`, and two if x is LowCardinality.
    constexpr expr_id as_membership(const list<expr_id>& branches) {
        const comparison first = comparison_in(graph_, branches[0]);
        if (!first || graph_[first.subject].result.nullable ||
            branches.size() < (graph_[first.subject].result.low_cardinality ? 2 : 3))
            return no_expr;
        list<expr_id> constants;
        for (const expr_id branch : branches) {
            const comparison c = comparison_in(graph_, branch);
            if (c.role != op::equals || !same(graph_, c.subject, first.subject)) return no_expr;
            constants.push(c.constant);
        }
        return add_predicate(graph_, "in", first.subject, add_call(graph_, "tuple", {}, constants));
    }

    plan& graph_;
    text_store& store_;
    const settings& active_;
    constant_folder fold_;
};

}  // namespace pushdown::detail
