#pragma once

#include "pushdown/analysis/join_facts.hpp"
#include "pushdown/analysis/passes/descent.hpp"

namespace pushdown::detail {

/// The engine's `convertOuterJoinToInnerJoin`: it tries the filter above a join on a padded row.
class padding_test {
public:
    constexpr padding_test(const filter_editor& join, const descent& above)
        : join_{join}, terms_{join.terms}, above_{above} {}

    /// Whether the engine finds that the filter drops the rows in which this side is padded.
    constexpr answer rejects(join_side side, bool by_own_columns = false) const {
        answer rejected = answer::no;
        answer tried = answer::yes;
        for (const pushed_conjunct& c : above_.filter) {
            const bool is_others = belongs_to(c.term, other(side));
            const bool is_gone =
                is_others && terms_[c.term].uses(has::column) && !facts_of(join_.self, other(side)).is_padded;
            if (c.in_prewhere || is_gone) continue;
            if (terms_[c.term].is_constant() && evaluator{terms_}(c.term).keeps() == answer::no)
                rejected = either(rejected, answer::unknown);
            else if (cannot_be_tried(c.term))
                tried = both(tried, gives_up_on(c));
            else if (!is_others)
                rejected = either(rejected, both(both(c.certain, drops_padding(c, side)),
                                                 by_own_columns ? is_of_side(c.term, side) : answer::yes));
        }
        return rejected != answer::no && can_narrow() ? both(rejected, tried) : answer::no;
    }

    /// Whether no other SELECT has a filter between this one's and the join.
    constexpr bool is_nearest(const pushed_conjunct& c) const {
        return join_.found.written(above_.filter.back().predicate).place == join_.found.written(c.predicate).place;
    }

private:
    /// Whether the padded side's values alone may make a condition false.
    struct falsity {
        bool is_possible;

        constexpr void and_with(const falsity& other) { is_possible = is_possible || other.is_possible; }
        constexpr void or_with(const falsity& other) { is_possible = is_possible && other.is_possible; }
    };

    constexpr bool belongs_to(expr_id term, join_side side) const {
        return has_columns_under(terms_, term, join_.graph, top_of(join_.self, side));
    }

    /// The engine may take a conjunct on one side out of a negated condition on both.
    constexpr answer is_of_side(expr_id term, join_side side) const {
        if (belongs_to(term, side)) return answer::yes;
        return terms_[term].role == op::not_ ? answer::unknown : answer::no;
    }

    constexpr bool can_narrow() const {
        const settings& active = above_.active;
        return (join_.self.join().kind != join_kind::full || active.does(behaviours::full_join_narrows)) &&
               (!active.join_use_nulls || active.does(behaviours::join_narrows_under_nulls));
    }

    /// A set is not built yet, or a value is random.
    constexpr bool cannot_be_tried(expr_id term) const {
        return terms_.exprs[term].uses(has::randomness | has::state) ||
               any_term(terms_, term, has::subquery, [this](expr_id id) {
                   return is_membership(terms_[id].role) && terms_[terms_.operand(id, 1)].kind == expr_kind::subquery;
               });
    }

    constexpr answer gives_up_on(const pushed_conjunct& c) const {
        return is_nearest(c) && above_.active.does(behaviours::random_value_keeps_join_outer) ? answer::no
                                                                                              : answer::unknown;
    }

    constexpr answer drops_padding(const pushed_conjunct& c, join_side side) const {
        const bool nulls = above_.active.join_use_nulls;
        list<node_id> sources;
        for_each_source(join_.graph, top_of(join_.self, side), [&sources](node_id id) { sources.push(id); });
        const evaluator padded{terms_, nulls ? evaluator::columns::nulls : evaluator::columns::defaults, sources};
        const answer drops = opposite(padded(c.term).keeps());
        if (drops != answer::no && join_.found.has_entered_view(c.predicate, join_.at) &&
            !above_.active.does(behaviours::join_narrows_in_view))
            return answer::no;
        return belongs_to(c.term, side) ? drops : noticed_over_both_sides(c.term, side, padded);
    }

    /// The engine knows only the padded side's values, and its ANDs do not fold a LowCardinality test.
    constexpr answer noticed_over_both_sides(expr_id term, join_side side, const evaluator& padded) const {
        if (above_.active.join_use_nulls) return terms_[term].role == op::or_ ? answer::no : answer::unknown;
        const answer drops = opposite(padded(term).keeps());
        const auto by_padding = [&](expr_id atom, bool negated) {
            const value given = padded(atom);
            return falsity{belongs_to(atom, side) && (!given.is_number() || given.keeps() == answer_of(negated))};
        };
        if (drops == answer::unknown && !terms_[term].uses(has::parameter) &&
            !judge_atoms(terms_, term, false, by_padding).is_possible)
            return answer::no;
        const bool is_plain = all_columns(terms_, term, [](const expr& used) { return !used.result.low_cardinality; });
        return is_plain ? drops : both(drops, answer::unknown);
    }

    const filter_editor& join_;
    const plan& terms_;
    const descent& above_;
};

}  // namespace pushdown::detail
