#pragma once

#include "pushdown/analysis/demand.hpp"
#include "pushdown/analysis/descent.hpp"
#include "pushdown/analysis/subcolumn_reads.hpp"

namespace pushdown::detail {

constexpr bool fills_gaps(const plan_view& graph, const node& select) {
    for (expr_id key : graph.operands(select.order_by))
        for (; graph[key].kind == expr_kind::modifier; key = graph.operand(key, 0))
            if (graph[key].name == "WITH FILL") return true;
    return false;
}

/// Takes conditions through one SELECT as the engine does: from its result back through each clause to its FROM.
class select_passage {
public:
    constexpr select_passage(descent_tools& tools, int at, descent& d)
        : tools_{tools},
          terms_{tools.terms},
          at_{at},
          graph_{tools.found.steps[at].owner->body},
          s_{tools.found.node_at(at)},
          d_{d} {}

    constexpr void run() {
        if (s_.settings != no_expr) take_settings();
        if (s_.captures != no_expr && !tools_.found.steps[at_].own && d_.active.prefer_column_name_to_alias)
            d_.doubt = "prefer_column_name_to_alias changes what a view means";
        if (limits_rows(graph_, s_)) past_limit();
        if (s_.order_by != no_expr && fills_gaps(graph_, s_)) tools_.stop_all(d_, at_, barrier::fill);
        if (s_.limit_by != no_expr) through_limit_by();
        if (d_.sort_key != no_expr) top_k_through_select_list();
        through_select_list();
        if (s_.aggregates || s_.distinct || s_.order_by != no_expr || s_.limit_by != no_expr ||
            (s_.traits & has::window) != 0)
            hold_constants();
        if (s_.order_by != no_expr) note_sorting();
        set_out(s_.qualify, clause::qualify);
        if ((s_.traits & has::window) != 0) through_windows();
        if (s_.aggregates)
            through_aggregation();
        else
            set_out(s_.having, clause::having);
        if (s_.distinct || s_.aggregates || s_.limit_by != no_expr ||
            (s_.traits & (has::window | has::array_join)) != 0) {
            descent_tools::forget_limit(d_);
            descent_tools::hide_late_conditions(d_.conditions);
        }
        if (s_.order_by != no_expr || (s_.where != no_expr && !reads_table()))
            descent_tools::hide_late_conditions(d_.conditions, answer::unknown);
        if ((s_.traits & has::state) != 0) below_stateful_function();
        through_filters();
        d_.in_branch = false;
    }

private:
    constexpr bool reads_table() const { return is_table(graph_, s_.input); }

    constexpr void take_settings() {
        if (tools_.found.steps[at_].above == none)
            apply_settings(d_.active, graph_, s_.settings);
        else
            apply_inner_settings(d_.active, graph_, s_.settings);
    }

    constexpr void set_out(expr_id written, clause kind) {
        if (written == no_expr) return;
        const int first = d_.conditions.size();
        tools_.set_out(at_, written, kind, d_.active, d_.conditions);
        for (int i = first; i < d_.conditions.size(); ++i)
            d_.conditions[i].term = with_subcolumns(d_.conditions[i].term);
    }

    constexpr expr_id with_subcolumns(expr_id term) { return subcolumn_reads{tools_.found, at_, d_.active}(term); }

    constexpr void through_filters() {
        // A filter that unfolds an array is not merged with those above it, and only the lowest filter moves.
        const bool unfolds = s_.where != no_expr && graph_.exprs[s_.where].uses(has::array_join);
        if (unfolds)
            for (moving_condition& c : d_.conditions) c.may_move = answer::no;
        set_out(s_.where, clause::where);
        set_out(s_.prewhere, clause::prewhere);
        if (!unfolds && (s_.traits & has::array_join) == 0) return;
        tools_.sift(d_.conditions, at_, barrier::array_join, [this](const moving_condition& c) {
            return answer_of(!terms_.exprs[c.term].uses(has::array_join));
        });
    }

    constexpr void past_limit() {
        constexpr int most_rows = 1000;  // query_plan_max_limit_for_top_k_optimization
        tools_.stop_all(d_, at_, barrier::limit);
        descent_tools::forget_limit(d_);
        if (s_.limit == no_expr || s_.with_ties || !d_.active.use_top_k_dynamic_filtering) return;
        const value count = evaluator{terms_}(tools_.import(at_, s_.limit));
        const value skipped =
            s_.offset == no_expr ? integer_constant(0) : evaluator{terms_}(tools_.import(at_, s_.offset));
        const bool known = count.kind == value_kind::integer && skipped.kind == value_kind::integer;
        d_.small_limit =
            known ? answer_of(count.integer > 0 && count.integer + skipped.integer <= most_rows) : answer::unknown;
    }

    /// A false constant makes the whole filter one, and a filter without columns stays above all but a projection. Only
    /// a sort or a window may be gone by then.
    constexpr void hold_constants() {
        answer is_false = answer::no;
        for (const moving_condition& c : d_.conditions) {
            const bool is_constant = terms_.exprs[c.term].is_constant();
            constant_folder fold{terms_, constant_folder::stage::planner};
            const answer keeps = is_constant ? fold.known_truth(fold(c.term)) : answer::unknown;
            const value seen = evaluator{terms_}(c.term);
            if (is_constant && (keeps != answer::unknown || !seen.is_known()))
                is_false = either(is_false, both(c.certain, opposite(keeps)));
            else if (seen.keeps() == answer::no)
                d_.doubt = "a part of the filter is false for every row, which the engine may or may not notice";
        }
        if (is_false == answer::no) return;
        const bool may_be_gone = !s_.aggregates && !s_.distinct && s_.limit_by == no_expr;
        tools_.sift(d_.conditions, at_, barrier::constant,
                    [&](const moving_condition&) { return may_be_gone ? answer::unknown : opposite(is_false); });
    }

    constexpr void note_sorting() {
        // A second sort is removed, and what is left then depends on whether a filter stood between the two.
        if (d_.sort_key != no_expr && d_.conditions.empty()) d_.small_limit = both(d_.small_limit, answer::unknown);
        if (d_.small_limit == answer::no || d_.sort_key != no_expr) return;
        expr_id first = without_modifiers(graph_, graph_.operand(s_.order_by, 0));
        if (graph_[first].role == op::tuple && graph_[first].operands.count > 0)
            first = graph_.operand(first, 0);  // ORDER BY ALL too
        if (graph_[first].kind == expr_kind::call && !may_be_subcolumn(graph_, first) && !graph_[first].is_constant())
            return descent_tools::forget_limit(d_);
        if (graph_[first].kind != expr_kind::column) d_.small_limit = both(d_.small_limit, answer::unknown);
        d_.sort_key = tools_.import(at_, first);
    }

    /// The engine finds the sort key only if nothing but one filter is left between the sort and the table. A column
    /// that this SELECT computes is a step of its own, unless the filter needs it.
    constexpr void top_k_through_select_list() {
        const bool in_subquery = tools_.found.node_at(tools_.found.steps[at_].above).kind == node_kind::subquery;
        const bool builds_set = s_.where != no_expr && graph_[s_.where].uses(has::subquery);
        if (builds_set || (in_subquery && d_.conditions.empty())) return descent_tools::forget_limit(d_);
        if (d_.conditions.empty()) return;
        const list<answer> needed = demand_analysis{tools_.found}.at(at_);
        for (int i = 0; i < s_.columns.count; ++i) {
            const expr_id value = graph_.columns[s_.columns.first + i].value;
            if (graph_[value].kind == expr_kind::column || graph_[value].is_constant() || is_filtered(i, value))
                continue;
            const answer computed = both(needed[i], may_be_subcolumn(graph_, value) ? answer::unknown : answer::yes);
            d_.small_limit = both(d_.small_limit, opposite(computed));
        }
        if (d_.small_limit == answer::no) descent_tools::forget_limit(d_);
    }

    constexpr bool is_filtered(int column, expr_id value) const {
        for (const moving_condition& c : d_.conditions)
            if (!all_columns(terms_, c.term, [column](const expr& used) { return used.index != column; })) return true;
        return any_term(graph_, s_.where, has::column, [&](expr_id id) { return same(graph_, id, value); });
    }

    constexpr void through_select_list() {
        tools_.substitute(d_, at_, !s_.passes_input, [this](expr_id use) {
            const int index = terms_.exprs[use].index;
            if (s_.passes_input || index == none) return tools_.moved(use, s_.input);
            const expr_id value = tools_.import(at_, graph_.columns[s_.columns.first + index].value);
            if (terms_.exprs[value].kind == expr_kind::column) return value;
            if (!terms_.exprs[value].is_constant()) return with_subcolumns(value);
            return d_.in_branch ? add_call(terms_, "materialize", terms_[value].result, {&value, 1}) : value;
        });
    }

    constexpr list<expr_id> imported(expr_id keys) {
        list<expr_id> result;
        for (const expr_id key : graph_.operands(keys)) result.push(with_subcolumns(tools_.import(at_, key)));
        return result;
    }

    constexpr bool over_keys(expr_id term, range_of<expr_id> keys) const {
        const expr& e = terms_[term];
        return e.uses(has::column) && !e.uses(has::randomness | has::state) && built_from(terms_, term, terms_, keys);
    }

    /// LIMIT BY comes after the SELECT list, so a condition passes only if its columns are themselves BY keys.
    constexpr void through_limit_by() {
        if (s_.limit_by_offset != no_expr) return tools_.stop_all(d_, at_, barrier::limit_by);
        const auto is_key = [this](const expr& used) {
            if (used.index == none) return false;
            for (const expr_id key : graph_.operands(s_.limit_by))
                if (s_.passes_input ? graph_[key].kind == expr_kind::column && graph_[key].index == used.index
                                    : same(graph_, key, graph_.columns[s_.columns.first + used.index].value))
                    return true;
            return false;
        };
        tools_.sift(d_.conditions, at_, barrier::limit_by, [&](const moving_condition& c) {
            const expr& e = terms_[c.term];
            return answer_of(e.uses(has::column) && !e.uses(has::randomness | has::state) &&
                             all_columns(terms_, c.term, is_key));
        });
    }

    /// The engine knows a computed key only as a column of this SELECT, and not where a condition spells it again.
    constexpr bool over_own_keys(const moving_condition& c, const list<expr_id>& keys) const {
        const form& latest = tools_.found.forms[c.form];
        const expr_id above = latest.step != at_        ? latest.term
                              : latest.previous == none ? no_expr
                                                        : tools_.found.forms[latest.previous].term;
        const auto is_spelled_above = [&](const expr& key) {
            return any_term(terms_, above, has::column,
                            [&](expr_id id) { return terms_[id].kind == key.kind && terms_[id].name == key.name; });
        };
        return over_keys(c.term, keys) && built_from(terms_, c.term, [&](expr_id id) {
                   return contains_same(terms_, keys, id) &&
                          (terms_[id].kind == expr_kind::column || !is_spelled_above(terms_[id]));
               });
    }

    constexpr void through_windows() {
        if (d_.conditions.empty()) return;
        const auto pass = [this](expr_id holder, answer computed) {
            for_each_term(graph_, computed == answer::no ? no_expr : holder, has::window, [&](expr_id id) {
                if (graph_[id].kind != expr_kind::window) return;
                const list<expr_id> keys = imported(graph_.operand(id, 1));
                tools_.sift(d_.conditions, at_, barrier::window, [&](const moving_condition& c) {
                    return either(opposite(computed), answer_of(over_own_keys(c, keys)));
                });
            });
        };
        const list<answer> needed = demand_analysis{tools_.found}.at(at_);
        for (int i = 0; i < s_.columns.count; ++i) {
            const expr_id value = graph_.columns[s_.columns.first + i].value;
            pass(value, is_computed_anyway(graph_, s_, value) ? answer::yes : needed[i]);
        }
        for (const expr_id id : {s_.qualify, s_.order_by, s_.limit_by}) pass(id, answer::yes);
    }

    constexpr void through_aggregation() {
        const int from_outside = d_.conditions.size();
        set_out(s_.having, clause::having);
        if (s_.with_totals && s_.having != no_expr) return tools_.stop_all(d_, at_, barrier::totals);
        if (s_.groups == grouping::rollup || s_.groups == grouping::cube)
            return tools_.stop_all(d_, at_, barrier::subtotals);
        const list<expr_id> keys = grouping_keys();
        bool all_pass = true;
        for (moving_condition& c : d_.conditions) {
            if (s_.groups == grouping::plain && !s_.with_totals) c.term = without_picks(c.term, keys);
            all_pass = all_pass && over_own_keys(c, keys);
        }
        // Over GROUPING SETS, the filter passes whole or not at all.
        if (!all_pass && s_.groups == grouping::sets) return tools_.stop_all(d_, at_, barrier::subtotals);
        if (!all_pass)
            tools_.sift(d_.conditions, at_, barrier::aggregate,
                        [&](const moving_condition& c) { return answer_of(over_own_keys(c, keys)); });
        if (s_.with_totals && from_outside > 0 && !d_.conditions.empty())
            tools_.found.side_effects.push({d_.conditions[0].form, at_, true});
    }

    /// With GROUPING SETS, those that are in every set.
    constexpr list<expr_id> grouping_keys() {
        const range_of<expr_id> written = graph_.operands(s_.group_by);
        if (s_.groups != grouping::sets)
            return imported(written.size == 1 && graph_[written[0]].role == op::tuple ? written[0] : s_.group_by);

        list<expr_id> keys;
        for (const expr_id key : graph_.operands(written[0])) {
            bool everywhere = true;
            for (const expr_id set : written)
                everywhere = everywhere && contains_same(graph_, graph_.operands(set), key);
            if (everywhere) keys.push(tools_.import(at_, key));
        }
        return keys;
    }

    /// `max(key)` and its kin are the key.
    constexpr expr_id without_picks(expr_id term, const list<expr_id>& keys) {
        return copy_expr(terms_, term, terms_, [&](expr_id id) {
            if (!terms_[id].uses(has::aggregate)) return id;
            return terms_[id].role == op::pick && contains_same(terms_, keys, terms_.operand(id, 0))
                       ? terms_.operand(id, 0)
                       : no_expr;
        });
    }

    constexpr bool computes_state() const {
        const list<answer> needed = demand_analysis{tools_.found}.at(at_);
        bool computes = s_.distinct || (s_.order_by != no_expr && graph_[s_.order_by].uses(has::state));
        for (int i = 0; i < s_.columns.count; ++i)
            computes = computes ||
                       (needed[i] != answer::no && graph_[graph_.columns[s_.columns.first + i].value].uses(has::state));
        return computes;
    }

    /// The engine fuses a filter with the SELECT list below it, and the indexes see it there. It goes no further.
    constexpr void below_stateful_function() {
        if (d_.conditions.empty() || !computes_state()) return;
        const bool fused = s_.order_by == no_expr && !s_.aggregates && !s_.distinct && reads_table();
        if (fused) tools_.found.side_effects.push({d_.conditions[0].form, at_, false});
        for (moving_condition& c : d_.conditions) {
            if (!fused) c.certain = both(c.certain, answer::unknown);
            if (s_.where != no_expr) c.may_move = both(c.may_move, answer::unknown);
        }
    }

    descent_tools& tools_;
    plan& terms_;
    int at_;
    const plan_view& graph_;
    const node& s_;
    descent& d_;
};

}  // namespace pushdown::detail
