#pragma once

#include "pushdown/analysis/simplify.hpp"
#include "pushdown/analysis/subcolumns.hpp"
#include "pushdown/analysis/survey.hpp"

namespace pushdown::detail {

/// A condition on its way down.
struct moving_condition {
    int form = none;
    expr_id term = no_expr;
    answer certain = answer::yes;
    answer may_move = answer::yes;
    bool in_prewhere = false;
    bool is_late = false;  ///< A join implied it. It goes on down only after the indexes have been consulted.
    answer may_index = answer::yes;
};

/// All that a node hands to the one below it.
struct descent {
    list<moving_condition> conditions{};
    settings active;
    text doubt{};
    text may_get_more{};
    bool final = false;
    bool in_subquery = false;
    bool in_correlated = false;
    bool above_merge_final = false;  ///< A Merge table that is read with FINAL is directly above.
    bool in_branch = false;          ///< Directly below a set operation or a join, which hides constants from folding.

    /// `ORDER BY key LIMIT n` with a small n, while nothing but projections and filters lie between.
    answer small_limit = answer::no;
    expr_id sort_key = no_expr;
};

/// The bookkeeping that the model's parts share.
class descent_tools {
public:
    constexpr descent_tools(survey& into, const profile_data& profile_assumed)
        : found{into}, terms{into.terms}, assumed{profile_assumed} {}

    constexpr expr_id import(int at, expr_id id) { return found.import(at, id, assumed); }

    /// Starts the conjuncts of a clause on their way.
    constexpr void set_out(int at, expr_id written, clause kind, const settings& active, list<moving_condition>& out) {
        if (written == no_expr) return;
        const plan_view& graph = found.steps[at].owner->body;
        const int first = found.forms.size();
        const expr_id whole = import(at, written);
        const list<expr_id> as_written = conjuncts_of(graph, written);
        const list<expr_id> conjuncts = conjuncts_of(terms, whole);
        // A view's argument that is an AND adds conjuncts, and then none is the caller's own anyway.
        for (int i = 0; i < conjuncts.size(); ++i)
            found.forms.push({none, first + i, at, conjuncts[i], kind,
                              found.steps[at].own && !graph[as_written[i]].uses(has::view_origin)});
        const bool is_guarded = active.session_timezone && any_term(terms, whole, has::query_value, [this](expr_id id) {
                                    return asks_for_session_zone(terms, id);
                                });
        clause_simplifier simplify{terms, found.store, active, !active.join_use_nulls};
        for (const simplified_conjunct& simple : simplify(whole))
            out.push({.form = first + simple.written,
                      .term = simple.term,
                      .certain = simplify.is_unsure || is_guarded ? answer::unknown : answer::yes,
                      .in_prewhere = kind == clause::prewhere});
        if (simplify.drops_terms) found.steps[at].simplified = true;
    }

    /// Notes that the condition goes on as another expression.
    constexpr void reshape(moving_condition& c, int at, expr_id term) {
        form next = found.forms[c.form];
        next.previous = c.form;
        next.step = at;
        next.term = c.term = term;
        c.form = found.forms.push(next);
    }

    /// Keeps the conditions for which `passes` is not no.
    constexpr void sift(list<moving_condition>& conditions, int at, barrier why, const auto& passes) {
        int kept = 0;
        for (moving_condition& c : conditions) {
            c.certain = both(c.certain, passes(c));
            if (c.certain == answer::no)
                found.halts.push({c.form, at, why});
            else
                conditions[kept++] = c;
        }
        conditions.truncate(kept);
    }

    constexpr void stop_all(descent& d, int at, barrier why) {
        sift(d.conditions, at, why, [](const moving_condition&) { return answer::no; });
    }

    /// Rewrites the conditions over other columns. One that outgrows all reason, as when each of many views doubles an
    /// expression, is given up.
    constexpr void substitute(descent& d, int at, bool visibly, const auto& definition) {
        sift(d.conditions, at, barrier::too_large, [&](moving_condition& c) {
            const expr_id term = replace_columns(terms, c.term, definition);
            const expr& e = terms.exprs[term];
            if (e.size > 4096 &&
                (e.size / 64 > terms[found.written(c.form).term].size || e.size > limits::expression_size))
                return give_up(d);
            if (e.height > limits::expression_height) return give_up(d);
            if (visibly && term != c.term) reshape(c, at, term);
            c.term = term;
            return answer::yes;
        });
        if (d.sort_key != no_expr) d.sort_key = replace_columns(terms, d.sort_key, definition);
        if (d.sort_key == no_expr || terms[d.sort_key].kind == expr_kind::column) return;
        if (may_be_subcolumn(terms, d.sort_key) || terms[d.sort_key].role == op::cast)
            d.small_limit = both(d.small_limit, answer::unknown);
        else
            forget_limit(d);
    }

    /// The same column under another node: from a source to the query behind it, or to a table's own row.
    constexpr expr_id moved(expr_id use, node_id to) {
        expr column = terms.exprs[use];
        column.node = to;
        return terms.add(column);
    }

    /// Notes a step past which the index analysis does not look, or may not.
    static constexpr void hide_late_conditions(list<moving_condition>& conditions, answer still_seen = answer::no) {
        for (moving_condition& c : conditions)
            if (c.is_late) c.may_index = both(c.may_index, still_seen);
    }

    static constexpr void forget_limit(descent& d) {
        d.small_limit = answer::no;
        d.sort_key = no_expr;
    }

    survey& found;
    plan& terms;
    const profile_data& assumed;

private:
    static constexpr answer give_up(descent& d) {
        d.may_get_more = "a condition grows too large to follow";
        return answer::no;
    }
};

}  // namespace pushdown::detail
