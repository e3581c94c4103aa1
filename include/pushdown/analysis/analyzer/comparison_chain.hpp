#pragma once

#include "pushdown/analysis/comparison.hpp"

namespace pushdown::detail {

/// A conjunct of a clause as the engine sees it, and the written conjunct that it came from.
struct simplified_conjunct {
    expr_id term = no_expr;
    int written = 0;
    bool settled = false;         ///< The other conjuncts, or its type, have made it true or false.
    expr_id unsettled = no_expr;  ///< What it was before that.
    bool is_sure = true;          ///< Else the engine may not fold it so far.
    bool lost_branch = false;     ///< It is an OR, and a branch of it was false for every row.
};

/// The order that two constants seem to have: tuples and arrays by their members, and others, such as
/// `toDecimal32(3, 1)` or a distant date, by the literals that spell them.
constexpr std::optional<int> order_as_spelled(const plan_view& graph, expr_id a, expr_id b) {
    const range_of<expr_id> left = graph.operands(a);
    const range_of<expr_id> right = graph.operands(b);
    if (graph[a].role == graph[b].role && (graph[a].role == op::tuple || graph[a].role == op::array)) {
        for (int i = 0; i < left.size && i < right.size; ++i)
            if (const std::optional<int> order = order_as_spelled(graph, left[i], right[i]); order != 0) return order;
        return left.size - right.size;
    }
    const auto spelling = [&](expr_id id) {
        while ((graph[id].role == op::convert || graph[id].role == op::cast) && !evaluator{graph}(id).is_number())
            id = graph.operand(id, 0);
        return evaluator{graph}(id);
    };
    return order_of(spelling(a), spelling(b));
}

/// What the engine concludes from the comparisons that stand directly under one AND. It does not look into a nested
/// AND, such as a BETWEEN, and it leaves a Nullable AND alone.
class comparison_chain {
public:
    /// Comparing conjuncts in pairs stops here. Beyond it, only contradictions and derived bounds go unnoticed.
    static constexpr int most_compared = 1000;

    constexpr comparison_chain(plan& graph, list<simplified_conjunct>& conjuncts)
        : graph_{graph}, conjuncts_{conjuncts} {}

    /// From `a > b AND b > 5` follows `a > 5`.
    constexpr void add_transitive_bounds() {
        list<expr_id> links;
        for (const simplified_conjunct& c : conjuncts_) {
            const expr& e = graph_.exprs[c.term];
            if (is_comparison(e.role) && e.role != op::not_equals && !comparison_in(graph_, c.term) && !e.is_constant())
                links.push(c.term);
        }
        for (int i = 0; !links.empty() && i < conjuncts_.size() && conjuncts_.size() < most_compared; ++i) {
            const comparison known = comparison_in(graph_, conjuncts_[i].term);
            if (!known || known.role == op::not_equals || known.role == op::not_distinct) continue;
            for (const expr_id link : links)
                for (const int side : {0, 1})
                    if (same(graph_, graph_.operand(link, side), known.subject))
                        add_bound(i, graph_.operand(link, 1 - side),
                                  side == 1 ? graph_[link].role : mirrored(graph_[link].role));
        }
    }

    /// What the engine makes of the conjunct at this place, or `no_expr`. Of an unsigned x, `x <= 0` is `x = 0`; and
    /// beside `x >= 3`, `x != 3` is `x > 3`.
    constexpr expr_id tightened(int place) {
        const op role = graph_.exprs[conjuncts_[place].term].role;
        if (role != op::not_equals && role != op::less_or_equals && role != op::greater_or_equals) return no_expr;
        const comparison c = comparison_in(graph_, conjuncts_[place].term);
        if (!c || graph_.exprs[c.constant].uses(has::parameter)) return no_expr;
        if (role != op::not_equals) {
            const type& subject = graph_.exprs[c.subject].result;
            if (!subject.is_integer() || !outside_type(subject, strict(c.role), bound_of(c)) ||
                outside_type(subject, op::equals, bound_of(c)))
                return no_expr;
            return add_predicate(graph_, "equals", c.subject, c.constant);
        }
        for (int i = 0; i < conjuncts_.size() && conjuncts_.size() <= most_compared; ++i)
            if (const comparison bound = comparison_in(graph_, conjuncts_[i].term);
                strict(bound.role) != bound.role && same(graph_, bound.subject, c.subject) &&
                order_of(bound_of(bound), bound_of(c)) == 0)
                return add_predicate(graph_, name_of(strict(bound.role)), c.subject, c.constant);
        return no_expr;
    }

    /// Makes true what its type or the other bounds imply, and false what no row can meet together with the others.
    constexpr void settle() {
        if (conjuncts_.size() > most_compared) return;
        list<known_bound> earlier;
        for (int place = 0; place < conjuncts_.size(); ++place) {
            simplified_conjunct& conjunct = conjuncts_[place];
            const comparison c = comparison_in(graph_, conjunct.term);
            if (!c || c.role == op::not_distinct || graph_.exprs[c.constant].uses(has::parameter)) continue;
            const known_bound own{c.role, c.subject, bound_of(c), place};
            if (!own.bound.is_known()) {
                note_unordered(c);
                continue;
            }
            const type& subject = graph_.exprs[c.subject].result;
            bool impossible = outside_type(subject, c.role, own.bound);
            for (const known_bound& other : earlier) {
                if (!exclude_each_other(other, own)) continue;
                impossible = true;
                has_unequal_points_ = has_unequal_points_ || (own.role == op::equals && other.role == op::equals);
            }
            if (impossible ||
                (c.role != op::equals && subject.is_integer() && outside_type(subject, inverse(c.role), own.bound)))
                settle_as(conjunct, !impossible);
            earlier.push(own);
        }
        for (const known_bound& own : earlier)
            if (own.role == op::not_equals && is_ruled_out(own, earlier)) settle_as(conjuncts_[own.place], true);
    }

    constexpr void undo() {
        for (simplified_conjunct& conjunct : conjuncts_)
            if (conjunct.settled)
                conjunct = {.term = conjunct.unsettled, .written = conjunct.written, .is_sure = false};
    }

    constexpr bool settles_any() const { return settles_any_; }

    /// Two comparisons with constants that `settle` cannot order, such as tuples, may leave no row.
    constexpr bool may_contradict() const { return may_contradict_; }

    /// `x = 1 AND x = 2`, which every version finds false.
    constexpr bool has_unequal_points() const { return has_unequal_points_; }

    /// The engine settles nothing in an AND if one of its constants does not fit the subject's type, as 0.1 a Float32.
    constexpr bool may_be_left_unsettled() const {
        for (int i = 0; settles_any_ && i < conjuncts_.size(); ++i)
            if (const comparison c = comparison_in(graph_, conjuncts_[i].term); c && !surely_fits(c)) return true;
        return false;
    }

    /// Whether it has dropped every conjunct, but for those that an earlier pass has made ANDs of.
    constexpr bool is_all_true() const {
        for (const simplified_conjunct& conjunct : conjuncts_)
            if (const expr& e = graph_.exprs[conjunct.term]; conjunct.settled ? e.integer == 0 : e.role != op::and_)
                return false;
        return settles_any_;
    }

    /// Whether the engine merges all that is left into one test of a LowCardinality value. It then casts that to the
    /// type of the AND, and its own indexes cannot see through the cast.
    constexpr bool collapses_into_cast() const {
        comparison first;
        int left = 0;
        bool mergeable = true;
        bool pinned = false;
        bool lower = false;
        bool upper = false;
        for (const simplified_conjunct& conjunct : conjuncts_) {
            if (conjunct.settled) continue;
            if (!graph_.exprs[conjunct.term].result.low_cardinality) return false;
            const comparison c = comparison_in(graph_, conjunct.term);
            if (left++ == 0) first = c;
            mergeable = mergeable && c && first && same(graph_, c.subject, first.subject);
            pinned = pinned || c.role == op::equals;
            lower = lower || c.role == op::greater || c.role == op::greater_or_equals;
            upper = upper || c.role == op::less || c.role == op::less_or_equals;
        }
        return left == 1 ? conjuncts_.size() > 1 : left > 1 && mergeable && (pinned || !lower || !upper);
    }

private:
    struct known_bound {
        op role = op::other;
        expr_id subject = no_expr;
        value bound;
        int place = none;
    };

    static constexpr op strict(op role) {
        return role == op::less_or_equals ? op::less : role == op::greater_or_equals ? op::greater : role;
    }

    constexpr void settle_as(simplified_conjunct& conjunct, bool holds) {
        conjunct = {graph_.add_integer(holds ? 1 : 0), conjunct.written, true,
                    conjunct.settled ? conjunct.unsettled : conjunct.term};
        settles_any_ = true;
    }

    constexpr void note_unordered(const comparison& c) {
        if (graph_.exprs[c.constant].uses(has::subquery | has::query_value)) return;
        for (const simplified_conjunct& conjunct : conjuncts_) {
            const comparison other = comparison_in(graph_, conjunct.term);
            if (!other || other.constant == c.constant || !same(graph_, other.subject, c.subject) ||
                graph_[other.constant].uses(has::parameter | has::subquery | has::query_value))
                continue;
            const std::optional<int> order = order_as_spelled(graph_, c.constant, other.constant);
            may_contradict_ = may_contradict_ || (order ? leave_no_value(c.role, other.role, *order)
                                                        : c.role == op::equals && other.role == op::equals);
        }
    }

    /// `order` is that of the first bound against the second.
    static constexpr bool leave_no_value(op first, op second, int order) {
        if (first == op::not_equals || second == op::not_equals) return inverse(first) == second && order == 0;
        value_range range;
        range.restrict(first, integer_constant(order));
        range.restrict(second, integer_constant(0));
        return range.is_empty();
    }

    constexpr bool surely_fits(const comparison& c) const {
        const type& subject = graph_[c.subject].result;
        const expr& constant = graph_[c.constant];
        if (graph_[c.subject].role == op::tuple && constant.role == op::tuple) return members_surely_fit(c);
        if (constant.is_string_literal() && subject.is_integer()) return constant_of(graph_, c).is_known();
        if (constant.is_string_literal())
            return subject.is_string() || subject.is_temporal() || subject.is(type_family::enumeration);
        if (subject.is_integer()) return constant.result.is_integer() || constant.result.is(type_family::floating);
        return subject.is_known() && subject == constant.result;
    }

    constexpr bool members_surely_fit(const comparison& c) const {
        const range_of<expr_id> subjects = graph_.operands(c.subject);
        const range_of<expr_id> constants = graph_.operands(c.constant);
        bool fit = subjects.size == constants.size;
        for (int i = 0; fit && i < subjects.size; ++i) {
            const comparison member{op::equals, subjects[i], constants[i]};
            fit = surely_fits(member) &&
                  !outside_type(graph_[subjects[i]].result, op::equals, constant_of(graph_, member));
        }
        return fit;
    }

    /// Two names of an Enum, or two UUIDs, are known to differ but not to have an order.
    constexpr value bound_of(const comparison& c) const {
        const type& subject = graph_.exprs[c.subject].result;
        const expr& constant = graph_.exprs[c.constant];
        if (subject.family == type_family::decimal) return {};
        const bool by_name = constant.is_string_literal() && (c.role == op::equals || c.role == op::not_equals) &&
                             (subject.is(type_family::enumeration) || subject.is(type_family::other) ||
                              subject.is(type_family::fixed_string));
        return by_name ? string_constant(constant.name) : constant_of(graph_, c);
    }

    /// Whether other bounds already keep the subject from this value.
    constexpr bool is_ruled_out(known_bound tested, const list<known_bound>& all) const {
        tested.role = op::equals;
        for (const known_bound& other : all)
            if (other.role != op::not_equals && exclude_each_other(other, tested)) return true;
        return false;
    }

    /// `other relation subject`, and the bound on that subject in conjunct `from`, give a bound on `other`.
    constexpr void add_bound(int from, expr_id other, op relation) {
        const comparison known = comparison_in(graph_, conjuncts_[from].term);
        const auto is_upper = [](op role) { return role == op::less || role == op::less_or_equals; };
        if (relation != op::equals && known.role != op::equals && is_upper(relation) != is_upper(known.role)) return;
        const op role =
            relation == op::less || relation == op::greater || known.role == op::equals ? relation : known.role;
        const expr_id derived = add_predicate(graph_, name_of(role), other, known.constant);
        for (const simplified_conjunct& c : conjuncts_)
            if (same(graph_, c.term, derived)) return;
        conjuncts_.push({derived, conjuncts_[from].written});
    }

    constexpr bool exclude_each_other(const known_bound& a, const known_bound& b) const {
        if (!same(graph_, a.subject, b.subject)) return false;
        const std::optional<int> order = order_of(a.bound, b.bound);
        return order && (leave_no_value(a.role, b.role, *order) || lie_between_whole_numbers(a, b));
    }

    /// As `x > 2.5 AND x < 2.7` do for a whole number.
    constexpr bool lie_between_whole_numbers(const known_bound& a, const known_bound& b) const {
        const auto is_upper = [](op role) { return strict(role) == op::less; };
        return a.bound.kind == value_kind::real && b.bound.kind == value_kind::real &&
               graph_[a.subject].result.is_integer() && is_upper(a.role) != is_upper(b.role) &&
               a.role != op::not_equals && b.role != op::not_equals && (a.bound.real < 0) == (b.bound.real < 0) &&
               static_cast<wide_int>(a.bound.real) == static_cast<wide_int>(b.bound.real) &&
               outside_type(graph_[a.subject].result, op::equals, a.bound) &&
               outside_type(graph_[a.subject].result, op::equals, b.bound);
    }

    plan& graph_;
    list<simplified_conjunct>& conjuncts_;
    bool settles_any_ = false;
    bool may_contradict_ = false;
    bool has_unequal_points_ = false;
};

}  // namespace pushdown::detail
