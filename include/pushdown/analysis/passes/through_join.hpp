#pragma once

#include "pushdown/analysis/passes/join_keys.hpp"
#include "pushdown/analysis/passes/outer_join_to_inner.hpp"

namespace pushdown::detail {

/// Shares the filter above a join, and the conditions of its ON, out to its two sides as the engine does.
class join_push_down : filter_editor {
public:
    constexpr join_push_down(prediction& into, int place, descent& above)
        : filter_editor{into, place}, above_{above}, active_{above.active}, padding_{*this, above} {}

    pushed_filter to[2];
    text may_get_more[2];

    constexpr void run() {
        pushed_filter on;
        start(self.join().on, clause::on, above_, on);
        if (on.size() == 1 && evaluator{terms}(on[0].term).keeps() == answer::no)
            above_.doubt = "a join whose ON is false for every row was not measured";
        resolve_using_columns();
        for (const join_side side : join_inputs) takes_[side] = takes_filters(side);
        const join_keys keys{*this, above_, on};
        for (const pushed_conjunct& c : above_.filter) share(c, keys);
        for (const join_side side : join_inputs) {
            for (const pushed_conjunct& c : on)
                if (belongs_to(c.term, side) && terms[c.term].uses(has::column)) send_from_on(c, side);
            if (!keys.empty() && gets_inner_filter(side, keys))
                may_get_more[side] = "the engine may copy a filter from inside the other side of the join";
        }
    }

private:
    static constexpr text may_narrow = "the engine may or may not find that the filter drops the unmatched rows";

    constexpr bool is_padded(join_side side) const { return facts_of(self, side).is_padded; }
    constexpr bool belongs_to(expr_id term, join_side side) const {
        return has_columns_under(terms, term, graph, top_of(self, side));
    }

    /// A USING column is that of the side which is never padded.
    constexpr void resolve_using_columns() {
        if (self.columns.count == 0 || self.join().kind == join_kind::full) return;
        substitute(above_, false, [this](expr_id use) {
            if (terms[use].node != found.places[at].node) return use;
            const named_column& merged = graph.columns[self.columns.first + terms[use].index];
            const expr_id own = import(graph.operand(merged.value, is_padded(left_input) ? right_input : left_input));
            if (!merged.result.is_known() || terms[own].result == merged.result) return own;
            return widened_[widened_.push(add_cast(terms, own, merged.result))];
        });
        if (widened_.empty()) return;
        sift(above_.filter, barrier::both_sides, [this](const pushed_conjunct& c) {
            return answer_of(!uses_widened_column(c.term) || active_.does(behaviours::filter_passes_widened_using));
        });
    }

    constexpr bool uses_widened_column(expr_id term) const {
        return any_term(terms, term, has::column, [this](expr_id id) { return widened_.contains(id); });
    }

    /// Whether a filter above the join, on this side's columns, is applied to the side instead.
    constexpr answer takes_filters(join_side side) const {
        if (self.join().kind == join_kind::paste) return answer::no;
        if (self.join().strict == strictness::asof) return answer_of(side == left_input);
        if (!is_padded(side)) return answer::yes;
        return self.join().strict == strictness::all ? padding_.rejects(side) : answer::no;
    }

    /// A condition in ON only unmatches rows, so it filters a side whose unmatched rows are dropped. A filter over both
    /// sides that drops them is noticed too late for that.
    constexpr answer takes_on_conditions(join_side side) const {
        switch (self.join().strict) {
        case strictness::all:
            return both(takes_[other(side)],
                        is_padded(other(side)) ? padding_.rejects(other(side), true) : answer::yes);
        case strictness::semi: return answer::yes;
        case strictness::anti: return answer_of(is_padded(side));
        case strictness::any:
            if (self.join().kind == join_kind::inner) return answer::no;
            return both(answer::unknown, padding_.rejects(is_padded(left_input) ? left_input : right_input));
        case strictness::asof: break;
        }
        return answer::no;
    }

    /// A dictionary or a key-value table on the right is no input of the join: the engine looks rows up in it.
    constexpr bool may_be_looked_up() const {
        constexpr text read_as_tables[] = {"Memory", "Log", "TinyLog", "StripeLog"};
        if (!is_table(graph, self.right)) return false;
        const relation& table = *graph.nodes[self.right].table().source;
        return !table.is_merge_tree() && table.targets.empty() && !is_one_of(table.engine, read_as_tables);
    }

    /// Whether a condition on the keys of this side says the same of the other's.
    constexpr answer keys_speak_for(join_side side) const {
        if (side == right_input && may_be_looked_up()) return answer::unknown;
        if (self.join().strict == strictness::all || !is_padded(side)) return takes_[side];
        if (self.join().strict == strictness::semi) return answer::yes;
        return self.join().strict == strictness::any ? padding_.rejects(side) : answer::no;
    }

    /// Says whether the conjunct may get there. It does so as `as`, if that is given.
    constexpr bool send(pushed_conjunct c, join_side side, answer certain, expr_id as = no_expr) {
        c.limit(&pushed_conjunct::certain, certain, may_narrow);
        if (c.certain == answer::no) return false;
        if (as != no_expr && as != c.term) reshape(c, as);
        to[side].push(c);
        return true;
    }

    constexpr void share(const pushed_conjunct& c, const join_keys& keys) {
        if (c.in_prewhere) {
            send(c, left_input, answer::yes);
        } else if (!terms[c.term].uses(has::column)) {
            for (const join_side side : join_inputs) send(c, side, is_padded(side) ? answer::unknown : answer::yes);
        } else if (const bool is_left = belongs_to(c.term, left_input); is_left || belongs_to(c.term, right_input)) {
            if (!send_from(c, is_left ? left_input : right_input, keys))
                stop(c, self.join().strict == strictness::all ? barrier::padded_side : barrier::matched_side);
        } else if (!send_mixed(c, keys)) {
            stop(c, barrier::both_sides);
        }
    }

    constexpr void send_from_on(pushed_conjunct c, join_side side) {
        const answer takes = takes_on_conditions(side);
        if (takes == answer::no || !active_.does(behaviours::on_condition_is_pushed))
            return stop(c, barrier::padded_side);
        const bool is_direct = is_table(graph, top_of(self, side));
        if ((is_padded(side) || !is_direct) && !active_.does(behaviours::outer_on_condition_moves_to_prewhere))
            c.limit(&pushed_conjunct::may_move, is_direct ? answer::no : answer::unknown,
                    "this version pushes a condition in ON late");
        if (!is_direct && !active_.does(behaviours::on_condition_enters_subquery))
            c.doubt("this version pushes a condition in ON late");
        send(c, side, takes);
        // Above a view, the filter that this becomes may hold an implied condition back from the indexes.
        if (!is_direct) hide_late_conjuncts(to[side], answer::unknown);
    }

    /// A condition on one side goes there, and across to the other if it is on keys alone.
    constexpr bool send_from(const pushed_conjunct& c, join_side home, const join_keys& keys) {
        const expr_id carried = keys.carried_to(c.term, other(home));
        const answer crosses = carried == no_expr ? answer::no : keys_speak_for(home);
        const bool sent = send(as_padded(c, home), home, either(takes_[home], crosses));
        pushed_conjunct copy = c;
        if (home == right_input && may_be_looked_up())
            copy.doubt("the engine may look rows up in the right side, and then copies no filter from it");
        return send(copy, other(home), crosses, carried) || sent;
    }

    /// Under `join_use_nulls` the indexes of a padded side see each column through `toNullable`.
    constexpr pushed_conjunct as_padded(pushed_conjunct c, join_side side) {
        if (!active_.join_use_nulls || !is_padded(side)) return c;
        c.term = replace_columns(terms, c.term, [this](expr_id use) {
            const type& own = terms[use].result;
            return own.or_null() == own ? use : add_call(terms, "toNullable", own.or_null(), {&use, 1});
        });
        return c;
    }

    /// A condition on both sides goes to both if it is on keys alone. Otherwise each may get what it implies.
    constexpr bool send_mixed(const pushed_conjunct& c, const join_keys& keys) {
        if (c.may_be_unfolded) above_.doubt = "a condition on both sides of a join has a part that may be folded away";
        const expr_id carried[] = {keys.carried_to(c.term, left_input), keys.carried_to(c.term, right_input)};
        const bool on_keys = carried[0] != no_expr && carried[1] != no_expr && !is_comma_key(carried[0]);
        const answer crosses = on_keys ? both(keys_speak_for(left_input), keys_speak_for(right_input)) : answer::no;
        bool sent = false;
        for (const join_side side : join_inputs)
            sent = (on_keys ? send(c, side, crosses, carried[side]) : send_implied(c, side, keys)) || sent;
        if (on_keys) return sent;
        const expr_id cast[] = {keys.cast_to(c.term, left_input), keys.cast_to(c.term, right_input)};
        if (cast[0] == no_expr || cast[1] == no_expr || self.join().kind == join_kind::cross) return sent;
        pushed_conjunct copy = c;
        copy.doubt("the engine may copy it across keys of different types");
        for (const join_side side : join_inputs) send(copy, side, answer::unknown, cast[side]);
        return true;
    }

    /// The equality of a comma join becomes its key, and is no filter.
    constexpr bool is_comma_key(expr_id carried) const {
        return self.join().kind == join_kind::cross && terms[carried].role == op::equals &&
               same(terms, terms.operand(carried, 0), terms.operand(carried, 1));
    }

    /// `(l1 AND r1) OR (l2 AND r2)` implies `l1 OR l2`. The engine derives nothing by a widened USING column.
    constexpr bool send_implied(pushed_conjunct c, join_side side, const join_keys& keys) {
        const expr_id implied = implied_by_or(
            terms, c.term, [&](expr_id part) { return belongs_to(part, side) && !uses_widened_column(part); });
        if (implied == no_expr || !active_.does(behaviours::or_implies_side_filters)) return false;
        c.is_late = active_.does(behaviours::implied_filter_is_late);
        if (c.is_late) c.limit(&pushed_conjunct::may_move, implied_moves(side, keys), may_narrow);
        answer takes = self.join().kind == join_kind::full ? takes_[side] : answer_of(!is_padded(side));
        // An outer join that a nearer filter has already turned into an inner one may be done with.
        if (!padding_.is_nearest(c) && (is_padded(left_input) || is_padded(right_input)))
            takes = both(takes, answer::unknown);
        return send(c, side, both(takes, self.join().strict == strictness::asof ? answer::unknown : takes_[side]),
                    implied);
    }

    /// A late conjunct moves to PREWHERE only where the engine adds a runtime filter to the join.
    constexpr answer implied_moves(join_side side, const join_keys& keys) const {
        if (!active_.does(behaviours::implied_filter_moves_to_prewhere)) return answer::no;
        if (self.join().kind == join_kind::cross) return answer_of(!keys.empty());
        if (side == right_input || !is_padded(right_input)) return answer::yes;
        if (self.join().strict == strictness::semi || self.join().strict == strictness::anti) return answer::yes;
        if (self.join().strict != strictness::all || takes_[right_input] == answer::no) return answer::no;
        return active_.does(behaviours::implied_filter_moves_in_narrowed_join) ? takes_[right_input] : answer::unknown;
    }

    /// Whether the other side is a view or subquery that filters a key itself, and the engine copies such filters.
    constexpr bool gets_inner_filter(join_side side, const join_keys& keys) const {
        const node_id top = top_of(self, other(side));
        const node& source = graph.nodes[top];
        const bool is_view = source.table().resolved && source.table().source->is_view();
        if (is_padded(other(side)) || (!is_view && source.kind != node_kind::subquery)) return false;
        const plan_view& inner = is_view ? source.table().source->body : graph;
        const node& select = inner.nodes[is_view ? source.table().source->root : source.input];
        const auto is_no_key = [&](const expr& used) {
            for (int i = 0; i < select.columns.count; ++i)
                if (const expr& value = inner[inner.columns[select.columns.first + i].value];
                    value.kind == expr_kind::column && same_source_column(value, used) &&
                    keys.has_column(other(side), top, i))
                    return false;
            return !select.passes_input || !keys.has_column(other(side), top, used.index);
        };
        return select.kind == node_kind::select && !all_columns(inner, select.clauses().where, is_no_key) &&
               active_.does(behaviours::inner_filter_crosses_join);
    }

    descent& above_;
    const settings& active_;
    padding_test padding_;
    answer takes_[2] = {answer::no, answer::no};
    list<expr_id> widened_;  ///< The casts of USING columns.
};

}  // namespace pushdown::detail
