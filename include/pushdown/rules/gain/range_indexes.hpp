#pragma once

#include "pushdown/analysis/final.hpp"
#include "pushdown/analysis/prediction.hpp"
#include "pushdown/functions/preimage/moments.hpp"

/// The engine takes many functions of a time for monotone that are not: `toDate` of a DateTime64 wraps around before
/// 1970 and after 2149, and `toYYYYMMDDhhmmss` goes back with the clocks. An index that keeps ranges then loses rows:
///
///     toDate(ts) = '2026-03-01'   on an index of ts           a granule from 1969 to 2026 is taken to start in 2149
///     ts < '2026-03-01'           on an index of toDate(ts)   the rows of 1969 are looked for before those of 2026
namespace pushdown::detail {

/// Whether a function of a DateTime64 or a Date32 has room for the far dates too.
constexpr bool holds_far_dates(const expr& call) {
    const op role = call.role;
    return is_wide_moment(call.result) || role == op::year || role == op::year_month || role == op::year_month_day ||
           (call.callee->in_truth == monotonicity::always && call.result.bare() == types::int64);
}

/// Whether the engine puts the ends of a range of times through this call, which is not known to keep their order.
constexpr bool breaks_ranges(const plan_view& graph, expr_id call, expr_id variable) {
    const expr& e = graph[call];
    const type& from = graph[variable].result;
    if (!from.is_temporal() || e.callee->to_engine == monotonicity::none) return false;
    const monotonicity believed = engine_monotonicity(graph, call, variable);
    if (believed == monotonicity::followed) return true;
    if (is_wide_moment(from)) return believed >= monotonicity::piecewise && !holds_far_dates(e);
    const bool only_converts = (e.role == op::convert || e.role == op::cast || e.role == op::if_null) &&
                               (e.result.is_string() || is_wide_moment(e.result) || e.result.bare() == from.bare());
    return believed == monotonicity::always && !only_converts && !keeps_order(graph, call, variable);
}

/// Whether a constant is known to lie, in every zone, within the years that a DateTime holds.
constexpr bool is_near_date(const plan_view& graph, expr_id constant) {
    const expr& e = graph[constant];
    if (e.role == op::convert || e.role == op::cast || e.callee->rule == result_rule::datetime64)
        return e.result.is_temporal() && e.operands.count > 0 && is_near_date(graph, graph.operand(constant, 0));
    const value earliest = e.is_string_literal() && e.name.size >= 10 ? moment_from(e.name.first(10), types::date)
                                                                      : evaluator{graph}.lower_bound(constant);
    return earliest.is_temporal() && order_of(earliest, {value_kind::day, 0}) > 0;
}

/// How the indexes would go wrong on a condition.
struct misjudgement {
    bool is_lasting = false;
    expr_id open_column = no_expr;  ///< A range on it would lose far dates, which `with_far_dates` mends.

    constexpr explicit operator bool() const { return is_lasting || open_column != no_expr; }
};

/// The indexes of one read that keep ranges. Conditions are over the table's own row.
class range_indexes {
public:
    /// `has_others` if further tables, with indexes of their own, get the same conditions.
    constexpr range_indexes(const table_read& read, bool final, bool has_others = false)
        : read_{read}, table_{read.table->body}, final_{final}, has_others_{has_others} {}

    /// Takes note of a conjunct that every wanted row passes. Between two near dates, no range loses a wanted row.
    constexpr void assume(const plan_view& graph, expr_id conjunct) {
        const comparison c = comparison_in(graph, conjunct);
        if (!c || c.role == op::not_equals || graph[c.subject].kind != expr_kind::column ||
            !is_wide_moment(graph[c.subject].result) || !is_near_date(graph, c.constant))
            return;
        if (c.role != op::less && c.role != op::less_or_equals) near_start_.push(graph[c.subject].index);
        if (c.role != op::greater && c.role != op::greater_or_equals) near_end_.push(graph[c.subject].index);
    }

    /// Takes note of one end of a range that lies between two near dates.
    constexpr void assume_near(expr_id bound) { near_bounds_.push(bound); }

    /// Takes it that no row has a far date in this column.
    constexpr void assume_no_far_dates(int column) { near_start_.push(column), near_end_.push(column); }

    constexpr bool has_only_near_dates(int column) const {
        return near_start_.contains(column) && near_end_.contains(column);
    }

    /// By the indexes whose answer depends on the rest of the filter, so that any change to that may tip it: the
    /// primary key by its search, and skip indexes by the granules that FINAL takes back.
    constexpr misjudgement tipping(const plan_view& graph, const arrival& a) const {
        misjudgement found;
        if (a.primary.reaches != answer::no) judge(graph, a.term, {table_.operands(read_.table->order_by)}, found);
        for (int i = 0; final_ && i < a.skips.size(); ++i)
            if (a.skips[i].reaches != answer::no) ask_skip_index(graph, a.term, i, found);
        return found;
    }

    /// By any index.
    constexpr misjudgement misjudge(const plan_view& graph, expr_id condition) const {
        misjudgement found;
        if (all_columns(graph, condition, [](const expr& used) { return !used.result.is_temporal(); })) return found;
        const relation& table = *read_.table;
        judge(graph, condition, {table_.operands(table.order_by)}, found);
        for (int i = 0; i < index_count(table); ++i) ask_skip_index(graph, condition, i, found);
        // A part has one value of the partition key. Without FINAL, its statistics are a range of every column.
        if (!final_ || prunes_partitions_before_final(table, read_.active))
            judge(graph, condition, {table_.operands(table.partition_by), partition_columns_of(table), !final_}, found);
        if (has_others_) judge(graph, condition, {.has_all_columns = true, .has_any_function = true}, found);
        return found;
    }

private:
    struct index {
        range_of<expr_id> elements{};
        range_of<expr_id> further_columns{};
        bool has_all_columns = false;
        bool has_any_function = false;
    };

    constexpr void ask_skip_index(const plan_view& graph, expr_id condition, int place, misjudgement& found) const {
        const index_definition skip = index_at(*read_.table, place);
        if (skip.kind == index_kind::minmax) judge(graph, condition, {indexed_by(*read_.table, skip)}, found);
    }

    constexpr void judge(const plan_view& graph, expr_id id, const index& by, misjudgement& found) const {
        const expr& e = graph[id];
        if (e.kind != expr_kind::call || !e.uses(has::column) || is_opaque(e) ||
            place_among(graph, id, table_, by.elements) != none)
            return;
        if (e.role >= op::less && e.role <= op::greater_or_equals) judge_range(graph, id, by, found);
        const expr_id variable = sole_variable(graph, id);
        if (variable != no_expr && breaks_ranges(graph, id, variable) && follows(graph, variable, by))
            found.is_lasting = true;
        for (const expr_id operand : graph.operands(id)) judge(graph, operand, by, found);
    }

    static constexpr bool is_opaque(const expr& call) {
        return !may_concern_keys(call.role) && call.callee->kind != function_kind::unknown &&
               call.callee->to_engine == monotonicity::none;
    }

    /// Whether the index may know the range of a term.
    constexpr bool follows(const plan_view& graph, expr_id id, const index& by) const {
        for (; id != no_expr; id = sole_variable(graph, id)) {
            if (place_among(graph, id, table_, by.elements) != none) return true;
            if (graph[id].kind != expr_kind::call)
                return by.has_all_columns || place_among(graph, id, table_, by.further_columns) != none;
            if (is_opaque(graph[id])) break;
        }
        return false;
    }

    constexpr void judge_range(const plan_view& graph, expr_id range, const index& by, misjudgement& found) const {
        const comparison c = comparison_in(graph, range);
        if (!c || !graph[c.subject].result.is_temporal()) return;
        const expr_id subject = unwrapped(graph, c.subject);
        const auto is_subject = [&](expr_id id) { return same(graph, subject, table_, id); };
        bool wraps = by.has_any_function && is_wide_moment(graph[subject].result);
        for (const expr_id element : by.elements)
            for_each_term(table_, element, has::column, [&](expr_id call) {
                const expr_id variable = table_[call].kind == expr_kind::call ? sole_variable(table_, call) : no_expr;
                if (variable == no_expr || !table_[variable].result.is_temporal() ||
                    !maps_ranges(table_, call, variable) || !any_term(table_, variable, has::column, is_subject))
                    return;
                found.is_lasting = found.is_lasting || !keeps_order(table_, call, variable);
                wraps = wraps || breaks_ranges(table_, call, variable);
            });
        const int column = graph[subject].index;
        if (!wraps || near_bounds_.contains(range) || has_only_near_dates(column)) return;
        if (graph[subject].kind != expr_kind::column ||
            (found.open_column != no_expr && !same(graph, found.open_column, subject)))
            found.is_lasting = true;
        found.open_column = subject;
    }

    const table_read& read_;
    const plan_view& table_;
    bool final_;
    bool has_others_;
    list<int> near_start_;  ///< Columns.
    list<int> near_end_;
    list<expr_id> near_bounds_;
};

/// No index sees through `identity`.
constexpr expr_id hidden_from_indexes(plan& graph, expr_id term) {
    return add_call(graph, "identity", graph[term].result, {&term, 1});
}

constexpr bool is_hidden_from_indexes(const expr& e) { return e.role == op::identity; }

inline constexpr text far_date = "2200-01-01";

/// At the sight of a far date the engine gives up putting a range through a function, and still uses the bare column.
constexpr expr_id with_far_dates(plan& graph, expr_id condition, expr_id column) {
    list<expr_id> branches;
    flatten(graph, condition, op::or_, branches);
    const expr_id far = add_predicate(graph, "greater", column, graph.add_string(far_date));
    if (!contains_same(graph, branches, far)) branches.push(far);
    return add_connective(graph, op::or_, branches);
}

constexpr bool has_far_dates(const plan_view& graph, expr_id condition) {
    for (const expr_id branch : graph.operands(graph[condition].role == op::or_ ? condition : no_expr))
        if (graph[branch].role == op::greater && graph[graph.operand(branch, 1)].name == far_date) return true;
    return false;
}

}  // namespace pushdown::detail
