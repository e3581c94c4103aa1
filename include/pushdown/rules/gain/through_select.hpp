#pragma once

#include "pushdown/rules/gain/bound_latest_state.hpp"
#include "pushdown/rules/gain/copy_through_limit_by.hpp"
#include "pushdown/rules/gain/copy_through_subtotals.hpp"
#include "pushdown/rules/gain/expand_tuple_comparison.hpp"
#include "pushdown/rules/gain/search_joined_array.hpp"
#include "pushdown/rules/stop_at_limit.hpp"

namespace pushdown::detail {

/// Hands on a new form of a predicate, without the atoms that may differ when they are computed a second time.
constexpr void pass_repeatable(rewrite_context& c, predicates& out, const predicate& from, expr_id term) {
    if (c.graph[term].size > rewrite_context::most_terms) return;
    predicate own{term, from.origin, from.rules};
    const int first = out.size();
    imply_from_or(c, out, own, 0, [&](expr_id atom) {
        if (!is_repeatable(c.graph[atom])) return no_expr;
        const expr_id expanded = c.allows("expand_tuple_comparison") ? expand_tuple_comparison(c.graph, atom) : atom;
        if (expanded != atom) own.rules |= bit_of("expand_tuple_comparison");
        return expanded;
    });
    for (int i = first; i < out.size(); ++i) out[i].rules |= own.rules;
}

/// Starts the conjuncts of a clause on their way.
constexpr void add_conjuncts(rewrite_context& c, predicates& out, expr_id clause) {
    for (const expr_id conjunct : conjuncts_of(c.graph, clause))
        pass_repeatable(c, out, {.origin = conjunct}, conjunct);
}

/// Takes predicates through one SELECT: from its result back through each clause to its FROM.
class select_predicates {
public:
    constexpr select_predicates(rewrite_context& context, node_id select)
        : c_{context}, graph_{context.graph}, id_{select}, s_{graph_.nodes[select]} {}

    constexpr requirement below(const requirement& above) {
        if (s_.input == no_node || sees_other_rows()) return {};
        if (!counts_or_adds_rows(graph_, s_) && !s_.with_totals) through_select_list(above);
        if (s_.limit_by != no_expr) through_limit_by();
        add_conjuncts(c_, own_.rows, s_.qualify);
        if ((s_.traits & has::window) != 0) through_windows();
        if (!s_.with_totals) through_filter(s_.having, clause::having);
        if (s_.aggregates) through_aggregation();
        through_filter(s_.where, clause::where);
        add_conjuncts(c_, own_.rows, s_.prewhere);
        through_array_functions();
        return std::move(own_);
    }

private:
    /// Users' rules see the written conjuncts whole, and the predicates that have come this far.
    constexpr void through_filter(expr_id written, clause which) {
        if (c_.assumed.rules.count == 0 || (which == clause::having && !s_.aggregates && written == no_expr))
            return add_conjuncts(c_, own_.rows, written);
        predicates all = std::exchange(own_.rows, {});
        for (const expr_id conjunct : conjuncts_of(graph_, written)) all.push({conjunct, conjunct});
        for (int i = 0; i < all.size(); ++i) {
            const predicate seen = all[i];
            placed_conjunct at{graph_, c_.store, c_.assumed, c_.assumed.values,
                               id_,    which,    seen.term,  c_.view_at(s_.input)};
            if (try_own_rules(
                    at, [&](rule_id rule, const candidates& proposed) { return take(seen, rule, proposed, all); }))
                continue;
            if (seen.is_verbatim && !is_repeatable(graph_[seen.term]) &&
                !graph_[seen.term].uses(has::randomness | has::state))
                own_.rows.push(seen);
            const int first = own_.rows.size();
            pass_repeatable(c_, own_.rows, seen, seen.term);
            for (int k = first; k < own_.rows.size(); ++k) own_.rows[k].is_verbatim = seen.is_verbatim;
        }
    }

    /// The written conditions stay, so a replacement stands beside them. Says whether the rule pins the predicate.
    constexpr bool take(const predicate& from, rule_id rule, const candidates& proposed, predicates& all) const {
        bool is_pinned = false;
        for (const candidate& one : proposed) {
            is_pinned = is_pinned || one.does == action::pin;
            if (one.does == action::pin || (from.rules & bit_of(rule)) != 0) continue;
            for (const expr_id part : conjuncts_of(graph_, one.condition.term))
                if (all.size() < rewrite_context::most_predicates)
                    all.push(
                        {.term = part, .origin = from.origin, .rules = from.rules | bit_of(rule), .is_verbatim = true});
        }
        return is_pinned;
    }

    constexpr bool sees_other_rows() const {
        return (s_.traits & has::state) != 0 || (s_.where != no_expr && graph_[s_.where].uses(has::state)) ||
               (s_.prewhere != no_expr && graph_[s_.prewhere].uses(has::state));
    }

    /// `now()` is one value throughout a query, unless it has an alias.
    constexpr expr_id inside(expr_id term) {
        return replace_columns(graph_, term, [this](expr_id use) {
            const int index = graph_[use].index;
            if (index == none) return add_opaque(graph_);
            if (s_.passes_input) return graph_.add_column_use(s_.input, index, columns_of(graph_, s_.input)[index]);
            const expr_id value = graph_.columns[s_.columns.first + index].value;
            return graph_[value].callee->determinism == determinism::per_query ? add_opaque(graph_) : value;
        });
    }

    constexpr void through_select_list(const requirement& above) {
        for (const predicate& n : above.rows) pass_repeatable(c_, own_.rows, n, inside(n.term));
        if (s_.aggregates || s_.limit_by != no_expr || (s_.traits & (has::window | has::array_join)) != 0) return;
        for (const group_predicate& group : above.groups) {
            list<expr_id> keys;
            for (const expr_id key : group.keys) keys.push(inside(key));
            require_groups(group.witness, inside(group.witness.term), keys);
        }
    }

    constexpr void require_groups(const predicate& from, expr_id witness, range_of<expr_id> keys) {
        predicates parts;
        if (witness != no_expr && c_.allows("look_up_groups")) pass_repeatable(c_, parts, from, witness);
        for (predicate& part : parts) {
            if (graph_[part.term].uses(has::window | has::aggregate | has::array_join) ||
                decided_by(graph_, part.term, keys))
                continue;
            part.rules |= bit_of("look_up_groups");
            own_.groups[own_.groups.push({part})].keys.append(keys);
        }
    }

    /// Whether a predicate is all that it was after a barrier, so that no lookup can add to it.
    constexpr bool has_passed(const predicate& n, const predicates& below) const {
        for (const predicate& other : below)
            if (other.origin == n.origin && graph_[other.term].role == graph_[n.term].role) return true;
        return false;
    }

    constexpr void through_limit_by() {
        const predicates above = std::exchange(own_.rows, {});
        copy_through_limit_by(c_, own_.rows, above, s_);
        for (const predicate& n : above)
            if (!has_passed(n, own_.rows)) require_groups(n, n.term, graph_.operands(s_.limit_by));
    }

    /// The outermost terms with a trait in all that the query uses of this SELECT.
    constexpr list<expr_id> used_terms(unsigned trait) {
        list<expr_id> found;
        const auto collect = [&](expr_id holder) {
            for_each_term(graph_, holder, trait, [&](expr_id id) {
                if ((own_traits(graph_[id]) & trait) != 0 && !contains_same(graph_, found, id)) found.push(id);
            });
        };
        const list<answer> used = c_.demand_for(id_);
        for (int i = 0; i < s_.columns.count; ++i) {
            const expr_id value = graph_.columns[s_.columns.first + i].value;
            if (used[i] != answer::no || is_computed_anyway(graph_, s_, value)) collect(value);
        }
        for (const expr_id holder : {s_.having, s_.qualify, s_.order_by, s_.limit_by}) collect(holder);
        return found;
    }

    /// A predicate must suit every window, and may get weaker at each. So what is left is put to them all once more.
    constexpr void through_windows() {
        own_.groups = {};
        if (own_.rows.empty()) return;
        const list<expr_id> windows = used_terms(has::window);
        const predicates above = own_.rows;
        for (const expr_id window : windows) {
            const predicates before = std::exchange(own_.rows, {});
            for (const predicate& n : before) through_window(own_.rows, n, window);
        }
        for (int i = own_.rows.size() - 1; i >= 0; --i)
            for (const expr_id window : windows)
                if (!suits(own_.rows[i], window)) {
                    own_.rows.erase(i);
                    break;
                }
        // A ranking picks few rows of each partition. A running value is wanted of them all.
        if (windows.size() != 1 || graph_[graph_.operand(windows[0], 0)].callee->kind == function_kind::aggregate)
            return;
        for (const predicate& n : above)
            if (!has_passed(n, own_.rows)) require_groups(n, n.term, graph_.operands(graph_.operand(windows[0], 1)));
    }

    constexpr void through_window(predicates& out, const predicate& n, expr_id window) {
        pass_by_keys(c_, out, predicates{1, n}, graph_.operands(graph_.operand(window, 1)));
        c_.pass(out, n, bound_running_window(c_, n.term, window), bit_of("bound_running_window"));
    }

    constexpr bool suits(const predicate& n, expr_id window) {
        predicates again;
        through_window(again, n, window);
        for (const predicate& other : again)
            if (same(graph_, other.term, n.term)) return true;
        return false;
    }

    constexpr void through_aggregation() {
        const predicates above = std::exchange(own_, {}).rows;
        const range_of<expr_id> keys = graph_.operands(s_.group_by);
        if (above.empty() || keys.empty() || s_.with_totals) return;
        if (s_.groups != grouping::plain) return copy_through_subtotals(c_, own_.rows, above, s_);
        pass_by_keys(c_, own_.rows, above, keys);
        for (const predicate& n : above)
            if (graph_[n.term].uses(has::aggregate)) through_aggregates(n, keys);
    }

    constexpr void through_aggregates(const predicate& n, range_of<expr_id> keys) {
        // A function that is not in the table may be an aggregate.
        if ((s_.traits & (has::unknown_function | has::subquery)) == 0)
            c_.pass(own_.rows, n, bound_latest_state(c_, n.term, used_terms(has::aggregate)),
                    bit_of("bound_latest_state"));
        if (has_passed(n, own_.rows)) return;
        for_each_term(graph_, n.term, has::aggregate, [&](expr_id call) {
            const expr_id value =
                (own_traits(graph_[call]) & has::aggregate) == 0 ? no_expr : pick_in(graph_, call).value;
            list<expr_id> known{1, call};
            known.append(keys);
            const expr_id part = value == no_expr ? no_expr : implied(graph_, n.term, [&](expr_id atom) {
                return decided_by(graph_, atom, known) ? atom : no_expr;
            });
            if (part != no_expr) require_groups(n, replaced(graph_, part, call, value), keys);
        });
    }

    constexpr void through_array_functions() {
        const predicates above = std::exchange(own_.rows, {});
        for (const predicate& n : above) {
            if (!graph_[n.term].uses(has::array_join)) {
                own_.rows.push(n);
                continue;
            }
            imply_from_or(c_, own_.rows, n, bit_of("search_joined_array"), [this](expr_id atom) {
                if (!graph_[atom].uses(has::array_join)) return atom;
                const expr_id element = sole_variable(graph_, atom);
                if (element == no_expr || graph_[element].role != op::array_join ||
                    graph_[graph_.operand(element, 0)].uses(has::array_join))
                    return no_expr;
                return search_joined_array(graph_, atom, element, graph_.operand(element, 0), false);
            });
        }
    }

    rewrite_context& c_;
    plan& graph_;
    node_id id_;
    node s_;
    requirement own_;
};

}  // namespace pushdown::detail
