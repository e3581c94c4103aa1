#pragma once

#include "pushdown/analysis/demand.hpp"
#include "pushdown/analysis/passes/descent.hpp"
#include "pushdown/analysis/subcolumn_reads.hpp"

namespace pushdown::detail {

/// Takes a filter through the steps of one SELECT as the engine does. Each step has its function here.
class select_push_down : filter_editor {
public:
    constexpr select_push_down(prediction& into, int place, descent& d) : filter_editor{into, place}, d_{d} {}

    constexpr void run() {
        for_each_step(graph, self, [this](const step& next) {
            if (next.kind == step_kind::filter) return add_filter(next);
            if (next.kind == step_kind::project) return through_select_list();
            if (!d_.filter.empty()) cross(next);
        });
        d_.in_branch = false;
    }

private:
    constexpr void cross(const step& next) {
        const step_facts facts = facts_of(next.kind);
        if (facts.admits != crossing::all) split_folded_conjuncts(d_.filter);
        if (facts.buffers) hold_constants(next);
        if (facts.buffers || next.kind == step_kind::unfold)
            hide_late_conjuncts(d_.filter,
                                facts.is_row_wise || next.kind == step_kind::window ? answer::unknown : answer::no);
        switch (next.kind) {
        case step_kind::limit_by: return through_limit_by();
        case step_kind::window: return through_windows();
        case step_kind::aggregate: return through_aggregation();
        case step_kind::subtotals: return through_subtotals();
        case step_kind::totals: return through_totals();
        case step_kind::stateful: return through_stateful_function();
        case step_kind::unfold: return through_array_join(next);
        default:
            if (facts.admits != crossing::all) stop_all(d_.filter, facts.stops_as);
        }
    }

    constexpr bool reads_table() const { return is_table(graph, self.input); }
    constexpr expr_id with_subcolumns(expr_id term) { return subcolumn_reads{found, at, d_.active}(term); }

    constexpr void through_select_list() {
        found.places[at].is_filtered = !d_.filter.empty();
        lose_index_hints(d_.filter);
        substitute(d_, !self.passes_input, [this](expr_id use) {
            const int index = terms.exprs[use].index;
            if (self.passes_input || index == none) return moved(use, self.input);
            const expr_id value = import(graph.columns[self.columns.first + index].value);
            if (terms.exprs[value].kind == expr_kind::column) return value;
            if (!terms.exprs[value].is_constant()) return with_subcolumns(value);
            return d_.in_branch ? add_call(terms, "materialize", terms[value].result, {&value, 1}) : value;
        });
    }

    constexpr void add_filter(const step& filter) {
        if (!d_.filter.empty()) meet_filter(filter);
        const int first = d_.filter.size();
        start(filter.subject, filter.written_in, d_, d_.filter);
        for (int i = first; i < d_.filter.size(); ++i) {
            pushed_conjunct& c = d_.filter[i];
            c.term = with_subcolumns(c.term);
            if (filter.written_in > clause::where && terms[c.term].uses(has::granule_dependence))
                c.doubt("only some versions take indexHint from HAVING or QUALIFY");
        }
    }

    /// What another filter on their way does to the conjuncts from above.
    constexpr void meet_filter(const step& filter) {
        const bool is_where = filter.written_in == clause::where;
        bool has_late = false;
        for (const pushed_conjunct& c : d_.filter) has_late = has_late || c.is_late;
        if (has_late && is_where && (!reads_table() || !d_.active.does(behaviours::implied_filter_moves_to_prewhere)))
            hide_late_conjuncts(d_.filter, answer::unknown);
        // A filter that unfolds an array is not merged with those above it, and only the lowest filter moves.
        if (is_where && graph.exprs[filter.subject].uses(has::array_join))
            for (pushed_conjunct& c : d_.filter) c.may_move = answer::no;
        if (filter.written_in == clause::prewhere || (is_where && reads_table())) return;
        if (d_.active.does(behaviours::filters_merge)) return;
        const bool stays = graph[filter.subject].uses(has::aggregate);
        sift(
            d_.filter, barrier::aggregate,
            [stays](const pushed_conjunct&) { return stays ? answer::no : answer::unknown; },
            "this version does not merge filters, so one that is stopped holds back those above it");
    }

    /// A WHERE that unfolds an array itself lies directly over its table, so the indexes see all of it.
    constexpr void through_array_join(const step& next) {
        const auto is_below = [&](expr_id term) { return may_cross(terms, self, next, term); };
        sift(d_.filter, barrier::array_join, [&](pushed_conjunct& c) {
            if (is_below(c.term)) return answer::yes;
            const tracked_predicate& written = found.written(c.predicate);
            const bool is_direct = written.place == at && written.written_in == clause::where && reads_table();
            const expr_id implied = is_direct ? implied_beside_elements(terms, c.term, is_below) : no_expr;
            if (implied == no_expr) return answer::no;
            reshape(c, implied);
            c.may_move = answer::no;
            return answer::yes;
        });
    }

    /// A false constant makes the whole filter one, and a filter without columns stays above all but a projection. Only
    /// a sort or a window may be gone by then.
    constexpr void hold_constants(const step& next) {
        answer is_false = answer::no;
        for (const pushed_conjunct& c : d_.filter) {
            if (found.written(c.predicate).place == at) continue;
            const bool is_constant = terms.exprs[c.term].is_constant();
            constant_folder fold{terms, constant_folder::stage::planner};
            const answer keeps = is_constant ? fold.truth_of(c.term) : answer::unknown;
            const value seen = evaluator{terms}(c.term);
            if (is_constant && (keeps != answer::unknown || !seen.is_known()))
                is_false = either(is_false, both(c.certain, opposite(keeps)));
            else if (seen.keeps() == answer::no)
                d_.doubt = "a part of the filter is false for every row, which the engine may or may not notice";
        }
        if (is_false == answer::no) return;
        const bool may_be_gone = next.kind == step_kind::sort || next.kind == step_kind::window;
        sift(
            d_.filter, barrier::constant,
            [&](const pushed_conjunct&) { return may_be_gone ? answer::unknown : opposite(is_false); },
            "a constant part may make the whole filter false, which then stays where it is");
    }

    constexpr list<expr_id> imported(expr_id keys) {
        list<expr_id> result;
        for (const expr_id key : graph.operands(keys)) result.push(with_subcolumns(import(key)));
        return result;
    }

    /// The conjunct as it was before this SELECT's list, or `no_expr` if it starts below that.
    constexpr expr_id term_above(const pushed_conjunct& c) const {
        const tracked_predicate& latest = found.predicates[c.predicate];
        if (latest.place != at) return latest.term;
        return latest.previous == none ? no_expr : found.predicates[latest.previous].term;
    }

    /// The engine knows a computed key only as a column of this SELECT, and not where a condition spells it again.
    constexpr bool is_on_keys(const pushed_conjunct& c, const list<expr_id>& keys) const {
        const expr& e = terms[c.term];
        if (!e.uses(has::column) || e.uses(has::randomness | has::state)) return false;
        const auto is_spelled_above = [&](const expr& key) {
            return any_term(terms, term_above(c), has::column,
                            [&](expr_id id) { return terms[id].kind == key.kind && terms[id].name == key.name; });
        };
        return built_from(terms, c.term, [&](expr_id id) {
            return contains_same(terms, keys, id) &&
                   (terms[id].kind == expr_kind::column || !is_spelled_above(terms[id]));
        });
    }

    /// LIMIT BY sees only the SELECT's result, so a conjunct passes only if its columns there are themselves BY keys.
    constexpr void through_limit_by() {
        const auto is_key = [this](const expr& used) {
            if (used.index == none) return false;
            for (const expr_id key : graph.operands(self.clauses().limit_by))
                if (self.passes_input ? graph[key].kind == expr_kind::column && graph[key].index == used.index
                                      : same(graph, key, graph.columns[self.columns.first + used.index].value))
                    return true;
            return false;
        };
        sift(d_.filter, barrier::limit_by, [&](const pushed_conjunct& c) {
            const expr_id above = self.passes_input ? c.term : term_above(c);
            return answer_of(self.clauses().limit_by_offset == no_expr && terms[above].uses(has::column) &&
                             !terms[above].uses(has::randomness | has::state) && all_columns(terms, above, is_key));
        });
        if (!d_.filter.empty() && !d_.active.does(behaviours::filter_passes_limit_by))
            stop_all(d_.filter, barrier::limit_by_of_version);
    }

    /// A window that nobody uses is not computed.
    constexpr void through_windows() {
        const list<answer> needed = demand_analysis{found}.at(at);
        for_each_window(graph, self, [&](expr_id window, int column) {
            const bool is_sure =
                column == none || is_computed_anyway(graph, self, graph.columns[self.columns.first + column].value);
            const answer computed = is_sure ? answer::yes : needed[column];
            if (computed == answer::no) return;
            const list<expr_id> keys = imported(partition_of(graph, window));
            constexpr text unsure = "the engine may or may not compute a window that would stop it";
            const auto passes = [&](const pushed_conjunct& c) {
                return either(opposite(computed), answer_of(is_on_keys(c, keys)));
            };
            sift(d_.filter, barrier::window, passes, unsure);
            if (d_.filter.empty() || d_.active.does(behaviours::filter_passes_window)) return;
            sift(
                d_.filter, barrier::window_of_version, [&](const pushed_conjunct&) { return opposite(computed); },
                unsure);
        });
    }

    /// The engine takes a filter from outside below WITH TOTALS, against logic.
    constexpr void through_totals() {
        if (self.clauses().having != no_expr) stop_all(d_.filter, barrier::totals);
    }

    constexpr void note_changed_totals() {
        if (self.clauses().with_totals && !d_.filter.empty())
            found.side_effects.push({d_.filter[0].predicate, at, true});
    }

    constexpr void through_aggregation() {
        const range_of<expr_id> written = graph.operands(self.clauses().group_by);
        const bool is_tuple = written.size == 1 && graph[written[0]].role == op::tuple;
        const list<expr_id> keys = imported(is_tuple ? written[0] : self.clauses().group_by);
        const auto passes = [&](pushed_conjunct& c) {
            if (!self.clauses().with_totals) c.term = without_picks(c.term, keys);
            if (is_on_keys(c, keys)) return answer::yes;
            if (may_keep_key_in_branch(c)) d_.doubt = "the engine may keep a dead branch of a CASE, and a key with it";
            return has_settled_branch(c.term) ? answer::unknown : answer::no;
        };
        sift(d_.filter, barrier::aggregate, passes, "the engine may drop a branch of a CASE, and an aggregate with it");
        note_changed_totals();
    }

    /// Whether a CASE has lost all its columns with branches that the engine may only blank.
    constexpr bool may_keep_key_in_branch(const pushed_conjunct& c) const {
        return !terms[c.term].uses(has::column | has::aggregate) &&
               any_term(terms, found.written(c.predicate).term, has::column,
                        [this](expr_id id) { return terms[id].role == op::if_; });
    }

    /// Whether a choice among several branches has a test that folds to a constant.
    constexpr bool has_settled_branch(expr_id term) {
        constant_folder fold{terms, constant_folder::stage::planner};
        return any_term(terms, term, has::aggregate, [&](expr_id id) {
            for (int i = 0; terms[id].role == op::if_ && i + 1 < terms[id].operands.count; i += 2)
                if (fold.truth_of(terms.operand(id, i)) != answer::unknown) return true;
            return false;
        });
    }

    /// Over GROUPING SETS a filter passes whole, if it is on the keys that are in every set, or not at all.
    constexpr void through_subtotals() {
        if (self.clauses().groups != grouping::sets) return stop_all(d_.filter, barrier::subtotals);
        const range_of<expr_id> sets = graph.operands(self.clauses().group_by);
        list<expr_id> keys;
        for (const expr_id key : graph.operands(sets[0])) {
            bool everywhere = true;
            for (const expr_id set : sets) everywhere = everywhere && contains_same(graph, graph.operands(set), key);
            if (everywhere) keys.push(import(key));
        }
        list<int> held;  // the places whose filters have another conjunct
        for (const pushed_conjunct& c : d_.filter)
            if (!is_on_keys(c, keys)) held.push(found.written(c.predicate).place);
        const auto passes = [&](const pushed_conjunct& c) {
            return held.empty()                                      ? answer::yes
                   : held.contains(found.written(c.predicate).place) ? answer::no
                                                                     : answer::unknown;
        };
        sift(d_.filter, barrier::subtotals, passes, "the engine may first merge it with a filter that cannot pass");
        note_changed_totals();
    }

    /// `max(key)` and its kin are the key.
    constexpr expr_id without_picks(expr_id term, const list<expr_id>& keys) {
        return copy_expr(terms, term, terms, [&](expr_id id) {
            if (!terms[id].uses(has::aggregate)) return id;
            const bool picks_key = terms[id].role == op::pick && contains_same(terms, keys, terms.operand(id, 0));
            return picks_key ? terms.operand(id, 0) : no_expr;
        });
    }

    constexpr bool computes_state() const {
        const list<answer> needed = demand_analysis{found}.at(at);
        bool computes = self.clauses().distinct ||
                        (self.clauses().order_by != no_expr && graph[self.clauses().order_by].uses(has::state));
        for (int i = 0; i < self.columns.count && !computes; ++i)
            computes = needed[i] != answer::no && graph[graph.columns[self.columns.first + i].value].uses(has::state);
        return computes;
    }

    /// The engine fuses a filter with the SELECT list below it, and the indexes see it there. It goes no further.
    constexpr void through_stateful_function() {
        if (!computes_state()) return;
        const bool fused = self.clauses().order_by == no_expr && !self.clauses().aggregates &&
                           !self.clauses().distinct && reads_table();
        if (fused) found.side_effects.push({d_.filter[0].predicate, at, false});
        constexpr text why = "a function that depends on the other rows stands between it and the table";
        for (pushed_conjunct& c : d_.filter) {
            if (!fused) c.doubt(why);
            if (self.clauses().where != no_expr) c.limit(&pushed_conjunct::may_move, answer::unknown, why);
        }
    }

    descent& d_;
};

}  // namespace pushdown::detail
