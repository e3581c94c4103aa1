#pragma once

#include "pushdown/rules/gain/add_key_image.hpp"
#include "pushdown/rules/gain/add_preimage.hpp"
#include "pushdown/rules/gain/add_string_pattern.hpp"
#include "pushdown/rules/gain/choose_branch.hpp"
#include "pushdown/rules/gain/fold_case.hpp"
#include "pushdown/rules/gain/follow_materialized_column.hpp"
#include "pushdown/rules/gain/imply_from_or.hpp"
#include "pushdown/rules/gain/parse_spelled_key.hpp"
#include "pushdown/rules/gain/require_array_member.hpp"

namespace pushdown::detail {

/// Derives from predicates the conditions that a table's indexes can use.
///
/// They test nothing but columns and indexed expressions as they are. The engine would also prune by a monotone
/// function of one, and wrongly where that function overflows.
class key_conditions {
public:
    /// `final` says whether they are for the read itself under FINAL.
    constexpr key_conditions(scan& read, bool final)
        : read_{read}, c_{read.c}, graph_{read.graph}, final_{final}, ranges_{read.ranges(final)} {}

    constexpr void assume(const predicates& all) {
        for (const predicate& n : all) ranges_.assume(graph_, n.term);
    }

    constexpr void derive(predicates& out, const predicate& from) {
        if (!c_.allows("follow_materialized_column") && !touches_index(from.term)) return;
        // An earlier round or rewrite has derived it, and nothing more follows.
        if (has_far_dates(graph_, from.term)) {
            if (is_movable(graph_, from.term) && !misleads_indexes(graph_, from.term))
                out.push({from.term, from.origin});
            return;
        }
        const int first = out.size();
        fired_ = 0;
        imply_from_or(c_, out, from, 0, [this](expr_id atom) { return of_atom(atom, 0); });
        for (int i = first; i < out.size(); ++i) out[i].rules |= fired_;
    }

    /// The condition in a form that loses no far date.
    constexpr expr_id shielded(expr_id term) {
        const expr_id column = loses_far_dates(term);
        return column == no_expr ? term : with_far_dates(graph_, term, column);
    }

    /// The same in a form that the key's functions of the column serve too, or `no_expr`.
    constexpr expr_id unless_far_dates(expr_id term) {
        const expr_id column = loses_far_dates(term);
        return column == no_expr || use_of(term) == shielded_use_of(term) ? no_expr
                                                                          : read_.unless_far_dates(term, column);
    }

    /// The column in which a condition may, or `no_expr`.
    constexpr expr_id loses_far_dates(expr_id term) const { return ranges_.misjudge(graph_, term).open_column; }

    /// What a derived condition prunes by, in one of those forms.
    constexpr index_set use_of(expr_id term) const { return use_of(term, true); }
    constexpr index_set shielded_use_of(expr_id term) const { return use_of(term, false); }

    constexpr bool picks_whole_partitions(expr_id atom) const {
        const relation& table = read_.table();
        return built_from(graph_, atom, table.body, table.body.operands(table.partition_by)) &&
               (use_of(atom) & by_index::partitions) != 0;
    }

    /// Whether the indexes judge an atom rightly, if they see it at all.
    constexpr bool is_safe_for_indexes(expr_id atom) const {
        if (misleads_indexes(graph_, atom) || ranges_.misjudge(graph_, atom)) return false;
        if (is_plain_test(atom)) return read_.use_of(atom, false).is_transparent;
        const auto is_followed = [this](expr_id id) { return graph_[id].callee->to_engine != monotonicity::none; };
        return !touches_index(atom) && !any_term(graph_, atom, has::column, is_followed);
    }

    /// The same of a test whether a term is in a set.
    constexpr bool is_safe_in_a_set(expr_id term) const {
        const expr_id set = graph_.add({.kind = expr_kind::subquery, .traits = has::subquery});
        return is_safe_for_indexes(add_predicate(graph_, "in", term, set));
    }

    /// Whether a condition is of the kind that is derived: the indexes can use it as it is.
    constexpr bool is_derived_form(expr_id term) const {
        return all_atoms(graph_, term,
                         [this](expr_id atom) { return graph_[atom].is_constant() || is_plain_test(atom); });
    }

    /// A written atom for another read.
    constexpr expr_id hidden_unless_plain(expr_id atom) {
        return is_safe_for_indexes(atom) ? atom : hidden_from_indexes(graph_, atom);
    }

private:
    static constexpr int most_steps = 6;

    constexpr index_set use_of(expr_id term, bool may_check) const {
        const misjudgement fault = ranges_.misjudge(graph_, term);
        if (fault.is_lasting) return 0;
        const index_use use = read_.use_of(term, final_);
        // An index sees each part's own value, which is not the sum that FINAL may return.
        const bool tells_versions_apart = use.drops_versions || !read_.final_picks_rows();
        if (!use.is_transparent || (final_ && tells_versions_apart && !read_.is_uniform(term))) return 0;
        if (!fault || (may_check && read_.can_check_far_dates(fault.open_column))) return use.prunes;
        key_set bare = 0;
        for (int i = 0; i < read_.table().body.operands(read_.table().order_by).size; ++i)
            if (graph_[read_.indexed()[i]].kind == expr_kind::column) bare |= key_bit(i);
        return use.prunes & (by_index::keys(bare) | ~by_index::any_key);
    }

    /// The table has computed its sorting key of each row.
    constexpr bool is_total(expr_id atom) const {
        const comparison c = comparison_in(graph_, atom);
        const bool tests_key =
            c && is_in_seconds(graph_, c.subject) && graph_[c.constant].result.is_integer() && read_.is_local() &&
            place_among(graph_, c.subject, read_.table().body, primary_key_of(read_.table())) != none;
        return tests_key ? is_deterministic(graph_[atom]) : is_movable(graph_, atom);
    }

    constexpr bool touches_index(expr_id term) const {
        for (const expr_id element : read_.indexed())
            if (share_a_column(graph_, element, graph_, term)) return true;
        return false;
    }

    constexpr bool is_plain_test(expr_id atom) const {
        const expr_id test = graph_[atom].role == op::not_ ? graph_.operand(atom, 0) : atom;
        const expr_id subject = read_.is_plain(test) ? test : sole_variable(graph_, test);
        return subject != no_expr && read_.is_plain(subject) && graph_[subject].result.is_known() &&
               (subject == test || graph_[test].callee->to_engine == monotonicity::none);
    }

    /// The atom itself, if it is a plain test that is safe to add.
    constexpr expr_id if_plain(expr_id atom) const {
        const bool is_sound = is_plain_test(atom) && is_total(atom) && !misleads_indexes(graph_, atom);
        return is_sound ? atom : no_expr;
    }

    /// The conditions that have been chosen for one atom, and the indexes that they serve.
    struct choice {
        expr_id all = no_expr;
        index_set served = 0;
    };

    /// A candidate must serve an index that those before it do not.
    constexpr bool choose(choice& so_far, expr_id term, rule_set by, bool even_if_useless = false) {
        if (term == no_expr) return false;
        const index_set use = use_of(term);
        if ((use & ~so_far.served) == 0 && !even_if_useless) return false;
        so_far = {joined(graph_, op::and_, so_far.all, term), so_far.served | use};
        fired_ |= by;
        return true;
    }

    /// The plain atom if it serves, and its images on the indexed expressions that it does not serve.
    constexpr choice with_images(expr_id atom, bool is_near = false) {
        if (is_near) ranges_.assume_near(atom);
        choice chosen;
        choose(chosen, if_plain(atom), 0);
        for (const expr_id key : read_.indexed()) {
            atom_and_key at{read_, atom, key, is_near};
            try_rules<tried_at::key>(at, c_.assumed, [&](rule_id rule, const candidates& proposed) {
                for (const candidate& one : proposed) choose(chosen, if_plain(one.condition.term), bit_of(rule));
                return false;
            });
        }
        return chosen;
    }

    constexpr expr_id of_atom(expr_id atom, int steps) {
        const expr& e = graph_[atom];
        if (e.is_constant()) return of_constant(atom);
        if (e.uses(has::randomness) || steps == most_steps || e.size > rewrite_context::most_terms) return no_expr;
        choice chosen = with_images(atom);
        if (chosen.all != no_expr && picks_whole_partitions(atom)) return chosen.all;
        read_atom at{read_, atom};
        try_rules<tried_at::atom>(at, c_.assumed, [&](rule_id rule, const candidates& proposed) {
            bool has_chosen = false;
            for (const candidate& one : proposed) {
                const bool goes_on = one.does == action::imply;
                const expr_id usable = implied(graph_, one.condition.term, [&](expr_id part) {
                    return goes_on ? of_atom(part, steps + 1) : with_images(part, one.does == action::near_bound).all;
                });
                // A constant serves no index by itself, but lets the other branches of an OR do so.
                has_chosen = choose(chosen, usable, bit_of(rule), goes_on && chosen.all == no_expr) || has_chosen;
            }
            return has_chosen;
        });
        return chosen.all;
    }

    /// One that only the server knows, such as the flag of an optional filter, stays unless it might throw.
    constexpr expr_id of_constant(expr_id atom) {
        const answer known = evaluator{graph_}(atom).keeps();
        if (known == answer::no) return graph_.add_integer(0);
        return known == answer::unknown && never_throws(graph_, atom) ? atom : no_expr;
    }

    scan& read_;
    rewrite_context& c_;
    plan& graph_;
    bool final_;
    range_indexes ranges_;
    rule_set fired_ = 0;
};

}  // namespace pushdown::detail
