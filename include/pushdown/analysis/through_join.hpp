#pragma once

#include "pushdown/analysis/descent.hpp"

namespace pushdown::detail {

constexpr bool lies_under(const plan_view& graph, node_id from, node_id source) {
    bool found = false;
    for_each_source(graph, from, [&](node_id id) { found = found || id == source; });
    return found;
}

/// Shares the conditions above a join, and those of its ON, out to its two sides as the engine does.
class join_passage {
public:
    static constexpr int left = 0;
    static constexpr int right = 1;

    constexpr join_passage(descent_tools& tools, int at, descent& above)
        : tools_{tools},
          terms_{tools.terms},
          at_{at},
          graph_{tools.found.steps[at].owner->body},
          j_{tools.found.node_at(at)},
          above_{above} {}

    list<moving_condition> to[2];

    constexpr void run() {
        list<moving_condition> on;
        tools_.set_out(at_, j_.on, clause::on, above_.active, on);
        if (on.size() == 1 && evaluator{terms_}(on[0].term).keeps() == answer::no)
            above_.doubt = "a join whose ON is false for every row was not measured";
        resolve_using_columns();
        for (const int side : {left, right}) open_[side] = takes_filters(side);
        collect_equal_keys(on);
        for (const moving_condition& c : above_.conditions) share(c);
        for (const moving_condition& c : on)
            for (const int side : {left, right})
                if (belongs_to(c.term, side) && terms_[c.term].uses(has::column)) send_from_on(c, side);
    }

private:
    struct equal_keys {
        expr_id side[2] = {no_expr, no_expr};
    };

    constexpr node_id top_of(int side) const { return side == left ? j_.input : j_.right; }
    constexpr bool belongs_to(expr_id term, int side) const {
        return all_columns(terms_, term, [&](const expr& used) { return lies_under(graph_, top_of(side), used.node); });
    }

    /// Whether the side's columns are padded where the other has no match.
    constexpr bool is_padded(int side) const {
        switch (j_.join) {
        case join_kind::left: return side == right;
        case join_kind::right: return side == left;
        case join_kind::full: return true;
        case join_kind::inner:
        case join_kind::cross:
        case join_kind::paste: return false;
        }
        return true;
    }

    constexpr void resolve_using_columns() {
        if (j_.columns.count == 0 || j_.join == join_kind::full) return;
        const node_id self = tools_.found.steps[at_].node;
        tools_.substitute(above_, at_, false, [&](expr_id use) {
            if (terms_[use].node != self) return use;
            const named_column& merged = graph_.columns[j_.columns.first + terms_[use].index];
            const expr_id own =
                tools_.import(at_, graph_.operand(merged.value, j_.join == join_kind::right ? right : left));
            if (!merged.result.is_known() || terms_[own].result == merged.result) return own;
            widened_.push(add_cast(terms_, own, merged.result));
            return widened_.back();
        });
    }

    constexpr bool uses_widened_column(expr_id term) const {
        return any_term(terms_, term, has::column, [this](expr_id id) { return widened_.contains(id); });
    }

    /// Whether no other SELECT has a filter between this one's and the join.
    constexpr bool is_nearest(const moving_condition& c) const {
        return tools_.found.written(above_.conditions.back().form).step == tools_.found.written(c.form).step;
    }

    /// The engine tries the whole filter on a padded row, and gives up if a set is not built yet or a value is random.
    constexpr bool cannot_be_tried(expr_id term) const {
        return terms_.exprs[term].uses(has::randomness | has::state) ||
               any_term(terms_, term, has::subquery, [this](expr_id id) {
                   return is_membership(terms_[id].role) && terms_[terms_.operand(id, 1)].kind == expr_kind::subquery;
               });
    }

    /// The engine knows only the padded side's values, and its ANDs do not fold a LowCardinality test.
    constexpr answer noticed_over_both_sides(expr_id term, answer drops) const {
        if (above_.active.join_use_nulls) return terms_[term].role == op::or_ ? answer::no : answer::unknown;
        if (drops == answer::unknown && !terms_[term].uses(has::parameter)) return answer::no;
        const bool is_plain = all_columns(terms_, term, [](const expr& used) { return !used.result.low_cardinality; });
        return is_plain ? drops : both(drops, answer::unknown);
    }

    /// Whether some filter above drops the rows in which this side is padded.
    constexpr answer padding_rejected(int side, bool by_own_columns = false) const {
        const bool nulls = above_.active.join_use_nulls;
        list<node_id> sources;
        for_each_source(graph_, top_of(side), [&sources](node_id id) { sources.push(id); });
        const evaluator padded{terms_, nulls ? evaluator::columns::nulls : evaluator::columns::defaults, sources};
        answer rejected = answer::no;
        answer tried = answer::yes;
        for (const moving_condition& c : above_.conditions) {
            const expr& e = terms_[c.term];
            const bool is_other_sides = belongs_to(c.term, 1 - side);
            if (c.in_prewhere || (is_other_sides && e.uses(has::column) && !is_padded(1 - side))) continue;
            const bool untried = cannot_be_tried(c.term);
            if (untried) tried = both(tried, is_nearest(c) ? answer::no : answer::unknown);
            if (untried || is_other_sides || (by_own_columns && !belongs_to(c.term, side))) continue;
            answer drops = opposite(padded(c.term).keeps());
            if (!belongs_to(c.term, side)) drops = noticed_over_both_sides(c.term, drops);
            rejected = either(rejected, both(c.certain, drops));
        }
        return both(rejected, tried);
    }

    /// Whether a filter above the join, on this side's columns, may be applied to the side instead.
    constexpr answer takes_filters(int side) const {
        if (j_.join == join_kind::paste) return answer::no;
        if (j_.strict == strictness::asof) return answer_of(side == left);
        if (!is_padded(side)) return answer::yes;
        return j_.strict == strictness::all ? padding_rejected(side) : answer::no;
    }

    /// A condition in ON only unmatches rows, so it filters a side whose unmatched rows are dropped. A filter over both
    /// sides that drops them is noticed too late for that.
    constexpr answer takes_on_conditions(int side) const {
        switch (j_.strict) {
        case strictness::all:
            return is_padded(1 - side) ? both(open_[1 - side], padding_rejected(1 - side, true)) : open_[1 - side];
        case strictness::semi: return answer::yes;
        case strictness::anti: return answer_of(is_padded(side));
        case strictness::any:
            return j_.join == join_kind::inner
                       ? answer::no
                       : both(answer::unknown, padding_rejected(is_padded(left) ? left : right));
        case strictness::asof: return answer::no;
        }
        return answer::no;
    }

    constexpr void note_equality(expr_id term) {
        if (terms_[term].role != op::equals && terms_[term].role != op::not_distinct) return;
        for (const int first : {left, right}) note_pair(terms_.operand(term, first), terms_.operand(term, 1 - first));
    }

    constexpr void note_pair(expr_id a, expr_id b) {
        if (!terms_[a].is_constant() && !terms_[b].is_constant() && belongs_to(a, left) && belongs_to(b, right) &&
            terms_[a].result == terms_[b].result)
            keys_.push({{a, b}});
    }

    constexpr void collect_equal_keys(const list<moving_condition>& on) {
        if (j_.strict == strictness::asof) return;
        for (const moving_condition& c : j_.join == join_kind::cross ? above_.conditions : on)
            if (!compares_tuples(c)) note_equality(c.term);
        for (const named_column& merged : graph_.columns_in(j_.columns))
            note_pair(tools_.import(at_, graph_.operand(merged.value, left)),
                      tools_.import(at_, graph_.operand(merged.value, right)));
        for (node_id below = j_.input; graph_.nodes[below].kind == node_kind::join; below = graph_.nodes[below].input)
            inherit_equalities(graph_.nodes[below]);
        if (j_.join == join_kind::cross)
            for (const moving_condition& c : above_.conditions) inherit_equality(c.term);
    }

    /// `(a, b) = (c, d)` is one key, and no condition on a or b crosses by it.
    constexpr bool compares_tuples(const moving_condition& c) const {
        return equates_tuples(terms_, tools_.found.forms[c.form].term);
    }

    /// What an inner join further left makes equal to a key is a key too.
    constexpr void inherit_equalities(const node& earlier) {
        if (earlier.join != join_kind::inner || earlier.strict != strictness::all) return;
        for (const expr_id id : conjuncts_of(graph_, earlier.on))
            if (graph_[id].role == op::equals) inherit_equality(tools_.import(at_, id));
    }

    constexpr void inherit_equality(expr_id term) {
        if (terms_[term].role != op::equals) return;
        for (int k = keys_.size() - 1; k >= 0 && keys_.size() < limits::nesting; --k)
            for (const int side : {left, right})
                if (same(terms_, keys_[k].side[left], terms_.operand(term, side)))
                    note_pair(terms_.operand(term, 1 - side), keys_[k].side[right]);
    }

    /// The condition over this side's columns alone, by way of the equal keys; or `no_expr`.
    constexpr expr_id carried_to(expr_id term, int side) {
        bool complete = !terms_[term].uses(has::randomness | has::state);
        const expr_id carried = replace_columns(terms_, term, [&](expr_id use) {
            if (lies_under(graph_, top_of(side), terms_[use].node)) return use;
            const bool made_nullable =
                above_.active.join_use_nulls && is_padded(1 - side) && !terms_[use].result.nullable;
            for (const equal_keys& pair : keys_)
                if (!made_nullable && same(terms_, pair.side[1 - side], use)) return pair.side[side];
            complete = false;
            return use;
        });
        return complete ? carried : no_expr;
    }

    /// Whether a condition on the keys of this side says the same of the other's.
    constexpr answer keys_speak_for(int side) const {
        if (j_.strict == strictness::all || !is_padded(side)) return open_[side];
        if (j_.strict == strictness::semi) return answer::yes;
        return j_.strict == strictness::any ? padding_rejected(side) : answer::no;
    }

    constexpr bool send(moving_condition c, int side, answer certain, expr_id as = no_expr) {
        c.certain = both(c.certain, certain);
        if (c.certain == answer::no) return false;
        if (as != no_expr && as != c.term) tools_.reshape(c, at_, as);
        to[side].push(c);
        return true;
    }

    constexpr void halt(const moving_condition& c, barrier why) { tools_.found.halts.push({c.form, at_, why}); }

    constexpr void share(const moving_condition& c) {
        if (c.in_prewhere) {
            send(c, left, answer::yes);
            return;
        }
        if (!terms_[c.term].uses(has::column)) {
            for (const int side : {left, right}) send(c, side, is_padded(side) ? answer::unknown : answer::yes);
            return;
        }
        const int home = belongs_to(c.term, left) ? left : belongs_to(c.term, right) ? right : none;
        if (!(home == none ? send_mixed(c) : send_from(c, home)))
            halt(c, home == none                   ? barrier::both_sides
                    : j_.strict == strictness::all ? barrier::padded_side
                                                   : barrier::matched_side);
    }

    /// Above a view, the filter that this becomes may hold an implied condition back from the indexes.
    constexpr void send_from_on(const moving_condition& c, int side) {
        if (!send(c, side, takes_on_conditions(side))) return halt(c, barrier::padded_side);
        if (!is_table(graph_, top_of(side))) descent_tools::hide_late_conditions(to[side], answer::unknown);
    }

    /// A condition on one side goes there, and across to the other if it is on keys alone.
    constexpr bool send_from(const moving_condition& c, int home) {
        const expr_id carried = carried_to(c.term, 1 - home);
        const answer crosses = carried == no_expr ? answer::no : keys_speak_for(home);
        const bool sent = send(as_padded(c, home), home, either(open_[home], crosses));
        return send(c, 1 - home, crosses, carried) || sent;
    }

    /// A condition on both sides goes to both if it is on keys alone. Otherwise each may get what it implies.
    constexpr bool send_mixed(const moving_condition& c) {
        const expr_id carried[] = {carried_to(c.term, left), carried_to(c.term, right)};
        const bool on_keys = carried[left] != no_expr && carried[right] != no_expr && !is_tautology(carried[left]);
        const answer crosses = on_keys ? both(keys_speak_for(left), keys_speak_for(right)) : answer::no;
        bool sent = false;
        for (const int side : {left, right})
            sent = (on_keys ? send(c, side, crosses, carried[side]) : send_implied(c, side)) || sent;
        return sent;
    }

    /// Under `join_use_nulls` the indexes of a padded side see each column through `toNullable`.
    constexpr moving_condition as_padded(moving_condition c, int side) {
        if (!above_.active.join_use_nulls || !is_padded(side)) return c;
        c.term = replace_columns(terms_, c.term, [this](expr_id use) {
            const type& own = terms_[use].result;
            return own.or_null() == own ? use : add_call(terms_, "toNullable", own.or_null(), {&use, 1});
        });
        return c;
    }

    /// The equality of a comma join becomes its key, and is no filter.
    constexpr bool is_tautology(expr_id term) const {
        return j_.join == join_kind::cross && terms_[term].role == op::equals &&
               same(terms_, terms_.operand(term, 0), terms_.operand(term, 1));
    }

    /// `(l1 AND r1) OR (l2 AND r2)` implies `l1 OR l2`.
    constexpr bool send_implied(moving_condition c, int side) {
        if (terms_[c.term].role != op::or_ || terms_[c.term].operands.count < 2) return false;
        list<expr_id> branches;
        for (const expr_id branch : terms_.operands(c.term)) {
            list<expr_id> own;
            for (const expr_id part : conjuncts_of(terms_, branch))
                if (belongs_to(part, side) && !uses_widened_column(part)) own.push(part);
            if (own.empty()) return false;
            branches.push(add_connective(terms_, op::and_, own));
        }
        c.may_move = both(c.may_move, implied_moves(side));
        c.is_late = true;
        answer takes = j_.join == join_kind::full ? open_[side] : answer_of(!is_padded(side));
        // An outer join that a nearer filter has already turned into an inner one may be done with.
        if (!is_nearest(c) && (is_padded(left) || is_padded(right))) takes = both(takes, answer::unknown);
        return send(c, side, both(takes, j_.strict == strictness::asof ? answer::unknown : open_[side]),
                    add_connective(terms_, op::or_, branches));
    }

    /// An implied condition moves to PREWHERE only where the engine adds a runtime filter to the join.
    constexpr answer implied_moves(int side) const {
        if (j_.join == join_kind::cross) return keys_.empty() ? answer::no : answer::yes;
        if (side == right || !is_padded(right) || j_.strict == strictness::semi || j_.strict == strictness::anti)
            return answer::yes;
        return j_.strict == strictness::all ? open_[right] : answer::no;
    }

    descent_tools& tools_;
    plan& terms_;
    int at_;
    const plan_view& graph_;
    const node& j_;
    descent& above_;
    answer open_[2] = {answer::no, answer::no};
    list<equal_keys> keys_;
    list<expr_id> widened_;  ///< The casts of USING columns. The engine derives nothing from an OR by them.
};

}  // namespace pushdown::detail
