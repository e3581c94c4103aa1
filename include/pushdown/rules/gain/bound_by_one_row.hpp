#pragma once

#include "pushdown/rules/gain/join_sides.hpp"
#include "pushdown/rules/gain/key_conditions.hpp"
#include "pushdown/rules/gain/packed_rows.hpp"
#include "pushdown/rules/gain/reproducibility.hpp"
#include "pushdown/rules/gain/through_select.hpp"

namespace pushdown::detail {

/// What one side of a join, which has at most one row, says of the other.
class one_row_side {
public:
    constexpr one_row_side(join_crossing& at, join_side side)
        : at_{at}, c_{at.c}, graph_{at.c.graph}, side_{side}, id_{top_of(at.join.j, side)} {}

    constexpr predicates bounds(const predicates& conditions) {
        const node source = graph_.nodes[id_];
        if (source.kind != node_kind::subquery || source.open) return {};
        const node s = graph_.nodes[source.input];
        if (s.kind != node_kind::select || (s.clauses().traits & has::array_join) != 0) return {};
        if (s.input == no_node) return of_constants(source.input, conditions);
        const bool is_total = s.clauses().aggregates && graph_.operands(s.clauses().group_by).empty();
        return is_total || keeps_first_row(s) ? of_one_row(source.input, conditions) : predicates{};
    }

private:
    constexpr bool keeps_first_row(const node& s) const {
        const select_clauses& own = s.clauses();
        return own.limit != no_expr && graph_[own.limit].is_integer_literal() && graph_[own.limit].integer == 1 &&
               !own.with_ties && own.order_by != no_expr;
    }

    constexpr predicates of_constants(node_id query, const predicates& conditions) {
        predicates below;
        for (const predicate& n : conditions) {
            if (at_.join.belongs_to(n.term, other(side_)) || !never_throws(graph_, n.term)) continue;
            const expr_id known = replace_columns(graph_, n.term, [&](expr_id use) {
                return graph_[use].node == id_ ? select_predicates{c_, query}.inside(use) : use;
            });
            predicates repeatable;
            pass_repeatable(c_, repeatable, n, known);
            for (const predicate& part : repeatable) at_.join.pass_own(c_, below, part, other(side_));
        }
        return below;
    }

    /// Each comparison of the other side with this one is sought, and `values` get it with a stand-in for that side.
    constexpr predicates of_one_row(node_id query, const predicates& conditions) {
        key_source source{.is = key_source::kind::one_row, .read = id_};
        predicates sought;
        for (const predicate& n : conditions) {
            const op role = graph_[n.term].role;
            if (!is_comparison(role) || role == op::not_equals || !never_throws(graph_, n.term)) continue;
            const int own = at_.join.belongs_to(graph_.operand(n.term, 0), side_) ? 0 : 1;
            const expr_id bound = graph_.operand(n.term, own);
            const expr_id subject = graph_.operand(n.term, 1 - own);
            if (graph_[bound].is_constant() || graph_[subject].is_constant() || !at_.join.is_own(bound, side_) ||
                !at_.join.is_own(subject, other(side_)))
                continue;
            const expr_id stand_in = graph_.add_column_use(no_node, 0, {.result = graph_[subject].result});
            const int value =
                source.values.push(add_predicate(graph_, name_of(own == 1 ? role : mirrored(role)), stand_in, bound));
            sought.push({add_sought(graph_, subject, c_.sources.size(), value), n.origin, n.rules});
        }
        const list<answer> used = c_.demand_for(id_);
        if (sought.empty() || !packed_rows::can_hold(graph_, query, used) || !is_reproducible(query, used)) return {};
        packed_rows row{c_, c_.copy_as_sent(query), used};
        for (expr_id& value : source.values)
            value = replace_columns(graph_, value, [&](expr_id use) {
                return graph_[use].node == id_ ? row.first(graph_[use].index) : use;
            });
        source.query = row.unpack();
        c_.sources.push(std::move(source));
        return sought;
    }

    constexpr bool is_reproducible(node_id query, const list<answer>& used) {
        const node s = graph_.nodes[query];
        list<expr_id> terms;
        for (int i = 0; i < s.columns.count; ++i)
            if (used[i] != answer::no) terms.push(value_of_column(graph_, s, i));
        reproducibility walk{c_};
        return (!keeps_first_row(s) || walk.are_picked_by(no_expr, s.clauses().order_by, terms)) &&
               c_.scope.remote_reads == 0 && c_.kept_view_around(query) == none && !c_.has_inner_settings() &&
               walk.holds(s, query, s.input, std::move(terms)) &&
               !scan{c_, walk.read, walk.select_of_read}.assumes_near_dates();
    }

    join_crossing& at_;
    rewrite_context& c_;
    plan& graph_;
    join_side side_;
    node_id id_;
};

///     WITH edge AS (SELECT max(day) - 7 AS since FROM t) SELECT * FROM t CROSS JOIN edge WHERE day > since
///     ... WHERE day > since AND day > (SELECT max(day) - 7 FROM t)
///
/// An aggregation without keys, or a LIMIT 1, has at most one row, so its columns are constants, by which the engine
/// can prune. With GROUP BY it would have several, of which any may match.
template <>
constexpr candidates propose<"bound_by_one_row">(join_crossing& at) {
    const node& j = at.join.j;
    if (j.columns.count > 0 || !facts_of(j, left_input).is_independent || !facts_of(j, right_input).is_independent)
        return {};
    predicates conditions = at.above;
    add_conjuncts(at.c, conditions, j.join().on);
    candidates bounds;
    for (const join_side side : join_inputs)
        bounds.append(implying(one_row_side{at, side}.bounds(conditions), top_of(j, other(side))));
    return bounds;
}

/// Where a bound prunes, the join takes its row from the same constant, so that it is computed once.
template <>
constexpr candidates propose<"bound_by_one_row">(filtered_read& at) {
    scan& read = at.read;
    plan& graph = read.graph;
    search_writer write{read.c, read.active()};
    candidates bounds;
    for (const sought_key& key : at.sought) {
        const key_source& source = read.c.sources[key.source];
        if (source.is != key_source::kind::one_row || !write.is_allowed()) continue;
        const expr_id test = source.values[key.value];
        const expr_id bound = add_predicate(graph, graph[test].name, key.term, graph.operand(test, 1));
        predicate served = key.from;
        served.term = joined(graph, op::or_, bound, write.second_evaluation_is_unsafe(has_zoneless_time(graph, bound)));
        key_conditions indexes{read, read.is_final()};
        predicates derived;
        indexes.derive(derived, served);
        if (derived.empty() || indexes.use_of(derived[0].term) == 0) continue;
        bounds.push({action::imply, served});
        bounds.push({.does = action::share_source, .condition = served, .target = source.read, .query = source.query});
    }
    return bounds;
}

}  // namespace pushdown::detail
