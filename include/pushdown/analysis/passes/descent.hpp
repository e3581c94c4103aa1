#pragma once

#include "pushdown/analysis/prediction.hpp"
#include "pushdown/analysis/simplify.hpp"

/// What the parts of the pass `filterPushDown` share.
namespace pushdown::detail {

/// A conjunct on its way down.
struct pushed_conjunct {
    int predicate = none;
    expr_id term = no_expr;
    answer certain = answer::yes;
    answer may_move = answer::yes;  ///< To PREWHERE, as far as its way decides that.
    answer may_index = answer::yes;
    bool in_prewhere = false;
    bool is_late = false;          ///< A join implied it. It goes on down only after the indexes have been consulted.
    bool lost_branch = false;      ///< It is an OR, and a branch of it was false for every row.
    bool may_be_unfolded = false;  ///< The engine may have kept parts of it that the model has dropped.
    text unsure{};                 ///< Why one of the answers is unknown.

    constexpr void limit(answer pushed_conjunct::* aspect, answer most, const text& why) {
        if (most == answer::unknown && this->*aspect == answer::yes) unsure = why;
        this->*aspect = both(this->*aspect, most);
    }
    constexpr void doubt(const text& why) { limit(&pushed_conjunct::certain, answer::unknown, why); }
    constexpr void doubt_folding() { doubt(folded_condition::unsure), may_be_unfolded = true; }
};

using pushed_filter = list<pushed_conjunct>;

/// All that a node hands to the one below it.
struct descent {
    pushed_filter filter{};
    settings active;
    text doubt{};
    text may_get_more{};
    bool final = false;
    bool in_subquery = false;
    bool in_correlated = false;
    bool above_merge_final = false;  ///< A Merge table that is read with FINAL is directly above.
    answer sample = answer::no;
    bool may_get_prewhere = false;
    bool in_branch = false;  ///< Directly below a set operation or a join, which hides constants from folding.
};

/// Notes a step past which the index analysis does not look, or may not.
constexpr void hide_late_conjuncts(pushed_filter& filter, answer still_seen = answer::no) {
    for (pushed_conjunct& c : filter)
        if (c.is_late)
            c.limit(&pushed_conjunct::may_index, still_seen,
                    "an OR over a join implies it, perhaps after the indexes have been consulted");
}

/// What `(a, b) IN ((1, 2), ...)` implies for the members that it `keeps`; or `no_expr`.
constexpr expr_id implied_by_tuples(plan& terms, expr_id id, const auto& keeps) {
    if (terms[id].role != op::in || terms[terms.operand(id, 0)].role != op::tuple) return no_expr;
    const range_of<expr_id> tested = terms.operands(terms.operand(id, 0));
    range_of<expr_id> rows = members_of(terms, id);
    if (!rows.empty() && terms[rows[0]].role != op::tuple) rows = {terms.operands(id).data + 1, 1};
    list<expr_id> parts;
    for (int i = 0; i < tested.size; ++i) {
        list<expr_id> values;
        for (const expr_id row : rows)
            if (terms[row].role == op::tuple && terms[row].operands.count == tested.size)
                values.push(terms.operand(row, i));
        if (values.size() == rows.size && !rows.empty() && keeps(tested[i]))
            parts.push(add_predicate(terms, "in", tested[i], add_call(terms, "tuple", {}, values)));
    }
    return add_connective(terms, op::and_, parts);
}

/// What an OR of ANDs implies, by those parts of each branch that `keeps`; or `no_expr`.
constexpr expr_id implied_by_or(plan& terms, expr_id id, const auto& keeps) {
    if (terms[id].role != op::or_ || terms[id].operands.count < 2) return no_expr;
    list<expr_id> branches;
    for (const expr_id branch : terms.operands(id)) {
        list<expr_id> kept;
        for (const expr_id part : conjuncts_of(terms, branch))
            if (const expr_id implied = keeps(part) ? part : implied_by_or(terms, part, keeps); implied != no_expr)
                kept.push(implied);
        if (kept.empty()) return no_expr;
        branches.push(add_connective(terms, op::and_, kept));
    }
    return add_connective(terms, op::or_, branches);
}

/// What a conjunct says of the columns that an array's elements leave alone; or `no_expr`.
constexpr expr_id implied_beside_elements(plan& terms, expr_id id, const auto& keeps) {
    return terms[id].role == op::or_ ? implied_by_or(terms, id, keeps) : implied_by_tuples(terms, id, keeps);
}

/// Starts, changes and stops conjuncts at one place, and records that in the prediction.
class filter_editor {
public:
    constexpr filter_editor(prediction& into, int place)
        : found{into}, terms{into.terms}, at{place}, graph{into.places[place].owner->body}, self{into.node_at(place)} {}

    constexpr expr_id import(expr_id id) { return found.import(at, id); }

    /// Starts the conjuncts of a clause on their way.
    constexpr void start(expr_id written, clause kind, descent& d, pushed_filter& out) {
        if (written == no_expr) return;
        const settings& active = d.active;
        const int first = found.predicates.size();
        const expr_id whole = import(written);
        const list<expr_id> as_written = conjuncts_of(graph, written);
        const list<expr_id> conjuncts = conjuncts_of(terms, whole);
        // A view's argument that is an AND adds conjuncts, and then they no longer pair with those that are written.
        const bool has_arguments = found.places[at].arguments != no_expr;
        for (int i = 0; i < conjuncts.size(); ++i)
            found.predicates.push({none, first + i, at, conjuncts[i], kind,
                                   found.places[at].own && !graph[as_written[i]].uses(has::view_origin),
                                   has_arguments && as_written.size() == conjuncts.size() &&
                                       found.uses_callers_argument(at, as_written[i])});
        const bool is_guarded = active.session_timezone && any_term(terms, whole, has::query_value, [this](expr_id id) {
                                    return asks_for_session_zone(terms, id);
                                });
        clause_simplifier simplify{terms, found.store, active, !active.join_use_nulls};
        list<simplified_conjunct> left = simplify(whole);
        // A PREWHERE stays even if it is always true, and keeps other conditions from moving there.
        if (kind == clause::prewhere && left.empty()) left.push({terms.add_integer(1)});
        for (const simplified_conjunct& simple : left) {
            out.push(
                {.predicate = first + simple.written, .term = simple.term, .in_prewhere = kind == clause::prewhere});
            if (simplify.is_unsure) out.back().doubt("the engine may or may not simplify a part of its clause");
            out.back().lost_branch = simple.lost_branch;
            if (!simple.is_sure) out.back().doubt_folding();
            if (is_guarded) out.back().doubt("session_timezone turns a guarded condition off");
        }
        if (!simplify.doubt.empty()) d.doubt = simplify.doubt;
        if (simplify.drops_terms) found.places[at].simplified = true;
    }

    /// Notes that the conjunct goes on as another expression.
    constexpr void reshape(pushed_conjunct& c, expr_id term) {
        tracked_predicate next = found.predicates[c.predicate];
        next.previous = c.predicate;
        next.place = at;
        next.term = c.term = term;
        c.predicate = found.predicates.push(next);
    }

    /// `indexHint` holds its condition by the names of one SELECT's columns, which mean nothing further down.
    constexpr void lose_index_hints(pushed_filter& filter) const {
        for (pushed_conjunct& c : filter)
            if (terms.exprs[c.term].uses(has::granule_dependence))
                c.limit(&pushed_conjunct::may_index,
                        terms[c.term].role == op::index_hint ? answer::no : answer::unknown,
                        "indexHint counts only in the SELECT that reads the table");
    }

    /// Above a step that takes only some conjuncts, the engine may or may not have dropped the false branches of an OR,
    /// and the parts that a view has made constant.
    constexpr void split_folded_conjuncts(pushed_filter& filter) const {
        constant_folder fold{terms, constant_folder::stage::planner, false};
        for (int i = filter.size() - 1; i >= 0; --i) {
            pushed_conjunct c = filter[i];
            expr_id left = fold(c.term).term;
            if ((left == c.term && !c.lost_branch) || terms[left].is_constant()) continue;
            if (terms[left].role == op::or_ && terms[left].operands.count == 1) left = terms.operand(left, 0);
            c.lost_branch = false;
            c.doubt_folding();
            filter.erase(i);
            for (const expr_id part : conjuncts_of(terms, left)) c.term = part, filter.insert(i, c);
        }
    }

    /// Whether a false constant goes below a join or an ARRAY JOIN depends on what else the engine does there.
    constexpr void doubt_false_constants(pushed_filter& filter) const {
        for (pushed_conjunct& c : filter)
            if (terms.exprs[c.term].is_constant() && evaluator{terms}(c.term).keeps() == answer::no)
                c.doubt("the filter is false for every row, and may stay above a join");
    }

    constexpr void stop(const pushed_conjunct& c, barrier why) { found.stops.push({c.predicate, at, why}); }

    /// Keeps the conjuncts for which `passes` is not no. `unsure` is the reason where it is unknown.
    constexpr void sift(pushed_filter& filter, barrier why, const auto& passes, const text& unsure = {}) {
        int kept = 0;
        for (pushed_conjunct& c : filter) {
            if (const answer passed = passes(c); passed != answer::yes)
                c.limit(&pushed_conjunct::certain, passed, unsure);
            if (c.certain == answer::no)
                stop(c, why);
            else
                filter[kept++] = c;
        }
        filter.truncate(kept);
    }

    constexpr void stop_all(pushed_filter& filter, barrier why) {
        for (const pushed_conjunct& c : filter) stop(c, why);
        filter.truncate(0);
    }

    /// Rewrites the conjuncts over other columns. One that outgrows all reason, as when each of many views doubles an
    /// expression, is given up.
    constexpr void substitute(descent& d, bool visibly, const auto& definition) {
        sift(d.filter, barrier::too_large, [&](pushed_conjunct& c) {
            const expr_id term = replace_columns(terms, c.term, definition);
            if (has_outgrown(c, terms.exprs[term])) {
                d.may_get_more = "a condition grows too large to follow";
                return answer::no;
            }
            if (visibly && term != c.term) reshape(c, term);
            c.term = term;
            return answer::yes;
        });
    }

    /// The same column under another node: from a source to the query behind it, or to a table's own row.
    constexpr expr_id moved(expr_id use, node_id to) {
        expr column = terms.exprs[use];
        column.node = to;
        return terms.add(column);
    }

    /// A column of the node below in place of `use`, cast to the type that it has above.
    constexpr expr_id converted(expr_id use, int index, const named_column& column) {
        const type& wanted = terms[use].result;
        const expr_id own = terms.add_column_use(no_node, index, column);
        return needs_cast(column.result, wanted) ? add_cast(terms, own, wanted) : own;
    }

    prediction& found;
    plan& terms;
    const int at;
    const plan_view& graph;  ///< That `self` is in.
    const node& self;

private:
    constexpr bool has_outgrown(const pushed_conjunct& c, const expr& grown) const {
        return grown.height > limits::expression_height ||
               (grown.size > 4096 && (grown.size / 64 > terms[found.written(c.predicate).term].size ||
                                      grown.size > limits::expression_size));
    }

    /// The engine takes two DateTimes for one type, whatever their zones.
    static constexpr bool needs_cast(const type& from, const type& to) {
        if (!from.is_known() || !to.is_known() || from == to) return false;
        type in_same_zone = to;
        in_same_zone.base = from.base;
        return to.family != type_family::datetime || to.bytes != 4 || in_same_zone != from;
    }
};

}  // namespace pushdown::detail
