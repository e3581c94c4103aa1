#pragma once

#include "pushdown/analysis/indexes/bloom_filter.hpp"
#include "pushdown/analysis/indexes/text_index.hpp"
#include "pushdown/analysis/key_condition.hpp"

namespace pushdown::detail {

/// Puts a condition to one skip index. `indexes/` has what each kind makes of an atom; this has what they all make of
/// AND, OR and NOT.
class skip_index_analysis {
public:
    constexpr skip_index_analysis(const plan_view& graph, const relation& table, const index_definition& index,
                                  const settings& active)
        : index_{graph, table.body, indexed_by(table, index), index.arguments, active},
          graph_{graph},
          kind_{index.kind} {}

    constexpr skip_use operator()(expr_id condition) const {
        const skip_use use =
            judge_atoms(graph_, condition, false, [this](expr_id id, bool negated) { return atom(id, negated); });
        if (use.reaches == answer::no || (use.excludes == answer::no && !is_shown_in_vain(condition))) return {};
        if (hangs_on_constant(graph_, condition)) return use.at_most(answer::unknown, index_doubt::constant_value);
        for (const expr_id part : index_.parts)
            if (const index_doubt why = doubt_of_spelling(index_.table, part); why != index_doubt::absent)
                return use.at_most(answer::unknown, why);
        return use;
    }

private:
    constexpr skip_use atom(expr_id id, bool negated) const {
        if (graph_[id].is_constant())
            return {answer::no, answer_of(evaluator{graph_}(id).keeps() == answer_of(negated))};
        // A `set` index takes any test that needs no other column, such as one of `rand()`.
        if (!graph_[id].uses(has::column)) return {kind_ == index_kind::set ? answer::unknown : answer::no};
        if (!index_.shares_a_column(id)) return {};
        if (is_membership(graph_[id].role) && !has_known_members(graph_[graph_.operand(id, 1)], index_.active))
            return {};
        switch (kind_) {
        case index_kind::minmax: return by_ranges(id, negated);
        case index_kind::set: return skip_use::served(is_over_stored_values(id));
        case index_kind::bloom_filter: return by_presence(id, negated, use_of_bloom_filter(index_, id));
        case index_kind::tokenbf_v1:
        case index_kind::ngrambf_v1: return by_presence(id, negated, token_filter{index_, kind_}(id));
        case index_kind::text: return by_presence(id, negated, text_index{index_}(id));
        case index_kind::other: break;
        }
        return skip_use::perhaps(index_doubt::index_type);
    }

    constexpr skip_use by_ranges(expr_id id, bool negated) const {
        const key_use use =
            key_analysis{graph_, index_.table, index_.parts, key_kind::ranges, index_.active}.atom(id, negated);
        return {use.reaches, use.excludes, use.doubt};
    }

    /// A `set` index computes the condition on its values, which have no subcolumns.
    constexpr bool is_over_stored_values(expr_id id) const {
        return built_from(graph_, id, index_.table, index_.parts) &&
               !any_term(graph_, id, has::column,
                         [this](expr_id term) { return graph_[term].kind == expr_kind::member && !index_.has(term); });
    }

    /// The other kinds can tell only that a value is absent, which rules nothing out for a negative test.
    constexpr skip_use by_presence(expr_id id, bool negated, const skip_use& use) const {
        if (may_be_served(id)) return skip_use::perhaps(index_doubt::function);
        const op role = graph_[id].role;
        const bool negative =
            role == op::not_equals || role == op::not_in || role == op::global_not_in || role == op::not_like;
        if (negative == negated) return use;
        // The engine pushes NOT into these operators, and a text index knows no negative ones.
        if (kind_ == index_kind::text && inverse(role) != op::other)
            return use.reaches == answer::unknown ? use : skip_use{};
        return {use.reaches, answer::no, use.doubt};
    }

    /// Whether the index may serve the atom in a way that the model does not know: by a test that nobody has described,
    /// or through a container that such a function makes.
    constexpr bool may_be_served(expr_id atom) const {
        return any_term(graph_, atom, has::column, [&](expr_id id) {
            const expr& e = graph_[id];
            return (own_traits(e) & has::unknown_function) != 0 ||
                   (is_undescribed_call(e) && (id == atom || (!e.result.is_number() && !e.result.is_string() &&
                                                              !e.result.is_temporal() && !index_.has(id))));
        });
    }

    /// Whether this version consults the index for a condition by which it cannot exclude anything.
    constexpr bool is_shown_in_vain(expr_id condition) const {
        const op role = graph_[condition].role;
        if (role == op::or_ || (role == op::not_ && graph_[graph_.operand(condition, 0)].role == op::and_))
            return index_.active.does(kind_ == index_kind::set ? behaviours::or_reaches_set_index
                                                               : behaviours::or_reaches_skip_index);
        return kind_ != index_kind::bloom_filter || index_.active.does(behaviours::inequality_reaches_bloom_filter);
    }

    indexed_terms index_;
    const plan_view& graph_;
    index_kind kind_;
};

}  // namespace pushdown::detail
