#pragma once

#include "pushdown/rules/gain/add_key_image.hpp"
#include "pushdown/rules/gain/add_preimage.hpp"
#include "pushdown/rules/gain/add_string_pattern.hpp"
#include "pushdown/rules/gain/choose_branch.hpp"
#include "pushdown/rules/gain/follow_materialized_column.hpp"
#include "pushdown/rules/gain/imply_from_or.hpp"
#include "pushdown/rules/gain/scan.hpp"

namespace pushdown::detail {

/// Derives from needs the conditions that a table's indexes can use.
///
/// They test nothing but columns and indexed expressions as they are. The engine would also prune by a monotone
/// function of one, and wrongly where that function overflows.
class key_conditions {
public:
    /// `final` says whether they are for the read itself under FINAL.
    constexpr key_conditions(scan& read, bool final)
        : read_{read}, c_{read.c}, graph_{read.graph}, final_{final}, ranges_{read.ranges(final)} {
        const relation& table = read.table();
        const auto note = [&](expr_id elements) {
            for (const expr_id element : table.body.operands(elements)) indexed_.push(read.own(element));
        };
        note(table.order_by);
        note(table.partition_by);
        for (const index_definition& index : indexes_of(table)) note(index.key);
        for (const expr_id element : indexed_)
            for_each_column(graph_, element, [&](const expr& used) { columns_.push(used.index); });
    }

    constexpr void assume(const needs& all) {
        for (const need& n : all) ranges_.assume(graph_, n.term);
    }

    constexpr void derive(needs& out, const need& from) {
        if (!c_.allows(rule_id::follow_materialized_column) && !touches_index(from.term)) return;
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
        const expr_id column = ranges_.misjudge(graph_, term).open_column;
        return column == no_expr ? term : with_far_dates(graph_, term, column);
    }

    /// What a derived condition prunes by, once it is shielded.
    constexpr index_set use_of(expr_id term) const {
        const misjudgement fault = ranges_.misjudge(graph_, term);
        if (fault.is_lasting) return 0;
        const index_use use = read_.use_of(term, final_);
        // An index sees each part's own value, which is not the sum that FINAL may return.
        const bool tells_versions_apart = use.drops_versions || !read_.final_picks_rows();
        if (!use.is_transparent || (final_ && tells_versions_apart && !read_.is_uniform(term))) return 0;
        if (!fault) return use.prunes;
        key_set bare = 0;
        for (int i = 0; i < read_.table().body.operands(read_.table().order_by).size; ++i)
            if (graph_[indexed_[i]].kind == expr_kind::column) bare |= key_bit(i);
        return use.prunes & (by_index::keys(bare) | ~by_index::any_key);
    }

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

    constexpr bool touches_index(expr_id term) const {
        return !all_columns(graph_, term, [this](const expr& used) { return !columns_.contains(used.index); });
    }

    constexpr bool is_plain(expr_id id) const {
        return graph_[id].kind == expr_kind::column || contains_same(graph_, indexed_, id);
    }

    constexpr bool is_plain_test(expr_id atom) const {
        const expr_id test = graph_[atom].role == op::not_ ? graph_.operand(atom, 0) : atom;
        const expr_id subject = is_plain(test) ? test : sole_variable(graph_, test);
        return subject != no_expr && is_plain(subject) && graph_[subject].result.is_known() &&
               (subject == test || graph_[test].callee->to_engine == monotonicity::none);
    }

    /// The atom itself, if it is a plain test that some index can use.
    constexpr expr_id as_it_is(expr_id atom) const {
        const bool is_sound = is_plain_test(atom) && is_movable(graph_, atom) && !misleads_indexes(graph_, atom);
        return is_sound && use_of(atom) != 0 ? atom : no_expr;
    }

    /// The plain atom if it serves, and its images on the indexed expressions that it does not serve.
    constexpr expr_id with_images(expr_id atom, bool tame = false) {
        if (tame) ranges_.assume_near(atom);
        expr_id all = as_it_is(atom);
        index_set served = all == no_expr ? 0 : use_of(all);
        for (const expr_id element : indexed_) {
            const bool is_column = graph_[element].kind == expr_kind::column;
            const rule_id rule = is_column ? rule_id::follow_materialized_column : rule_id::add_key_image;
            if (!c_.allows(rule)) continue;
            const expr_id image = is_column ? said_of_materialized(read_, atom, element)
                                            : key_image{graph_, c_.store, element, element, tame}(atom);
            if (image == no_expr || as_it_is(image) == no_expr || (use_of(image) & ~served) == 0) continue;
            served |= use_of(image);
            fired_ |= bit_of(rule);
            all = joined(graph_, op::and_, all, image);
        }
        return all;
    }

    /// The innermost preimages that serve an index which the outer ones do not.
    constexpr expr_id of_preimages(expr_id atom) {
        expr_id all = no_expr;
        index_set served = 0;
        for (preimage inner{graph_, c_.store, atom}; inner.peel();) {
            const expr_id range = is_plain(inner.subject()) ? inner.condition() : no_expr;
            const expr_id usable =
                range == no_expr ? no_expr
                                 : implied(graph_, range, [&](expr_id a) { return with_images(a, inner.is_tame()); });
            if (usable == no_expr || (use_of(usable) & ~served) == 0) continue;
            served |= use_of(usable);
            all = joined(graph_, op::and_, all, usable);
        }
        return all;
    }

    constexpr expr_id of_atom(expr_id atom, int steps) {
        const expr& e = graph_[atom];
        if (e.is_constant()) return of_constant(atom);
        if (e.uses(has::randomness) || steps == most_steps || e.size > gain_context::most_terms) return no_expr;
        const auto by = [&](rule_id rule, const auto& rewritten) {
            const expr_id other = c_.allows(rule) ? rewritten() : no_expr;
            const expr_id result = other == no_expr
                                       ? no_expr
                                       : implied(graph_, other, [&](expr_id part) { return of_atom(part, steps + 1); });
            if (result != no_expr) fired_ |= bit_of(rule);
            return result;
        };
        const expr_id plain = with_images(atom);
        if (plain != no_expr && picks_whole_partitions(atom)) return plain;
        expr_id derived = c_.allows(rule_id::add_preimage) ? of_preimages(atom) : no_expr;
        if (derived != no_expr && plain != no_expr && (use_of(derived) & ~use_of(plain)) == 0) derived = no_expr;
        if (derived != no_expr) fired_ |= bit_of(rule_id::add_preimage);
        if (plain != no_expr || derived != no_expr) return joined(graph_, op::and_, plain, derived);
        derived = by(rule_id::choose_branch, [&] { return choose_branch(graph_, atom); });
        if (derived == no_expr) derived = by(rule_id::add_string_pattern, [&] { return add_string_pattern(c_, atom); });
        if (derived != no_expr) return derived;
        return by(rule_id::follow_materialized_column, [&] { return follow_materialized_column(read_, atom); });
    }

    /// One that only the server knows, such as the flag of an optional filter, stays unless it might throw.
    constexpr expr_id of_constant(expr_id atom) {
        const answer known = evaluator{graph_}(atom).keeps();
        if (known == answer::no) return graph_.add_integer(0);
        return known == answer::unknown && never_throws(graph_, atom) ? atom : no_expr;
    }

    scan& read_;
    gain_context& c_;
    plan& graph_;
    bool final_;
    range_indexes ranges_;
    list<expr_id> indexed_;
    list<int> columns_;
    rule_set fired_ = 0;
};

}  // namespace pushdown::detail
