#pragma once

#include <cstdint>

#include "pushdown/analysis/skip_index.hpp"
#include "pushdown/plan/profile.hpp"
#include "pushdown/support/text_store.hpp"

namespace pushdown::detail {

/// A node on the way from the query down to a table. Views are expanded, so one node may be many steps.
struct step {
    int above = none;
    const relation* owner = nullptr;  ///< Whose plan the node is in.
    node_id node = no_node;
    expr_id arguments = no_expr;  ///< Of the parameterised view around it, among the survey's terms.
    bool own = false;             ///< In the query itself rather than in a view.
    bool simplified = false;      ///< The engine drops some terms of its filters.
};

enum class clause : std::uint8_t { prewhere, where, having, qualify, on };

/// One form that a condition takes. The first is as written; each later one is what a SELECT or a join made of it.
struct form {
    int previous = none;
    int first = none;
    int step = none;
    expr_id term = no_expr;
    clause written_in = clause::where;
    bool own = false;  ///< The caller wrote it; no view brought it.
};

/// What keeps a condition from going further down.
enum class barrier : std::uint8_t {
    limit,
    fill,
    limit_by,
    window,
    aggregate,
    totals,
    subtotals,
    array_join,
    set_operation,
    constant,
    both_sides,
    padded_side,
    matched_side,
    global_join,
    correlated,
    no_table,
    too_large,
};

struct halt {
    int form = none;
    int step = none;
    barrier why = barrier::limit;
};

/// A condition at a table, and what each index makes of it.
struct arrival {
    int form = none;
    expr_id term = no_expr;         ///< Over the table's own columns.
    answer certain = answer::yes;   ///< Unknown if the engine may not get it this far.
    bool in_prewhere = false;       ///< As written.
    answer may_move = answer::yes;  ///< As far as its way here decides that, and the next.
    answer may_index = answer::yes;
    key_use minmax{};
    key_use partition{};
    key_use primary{};
    list<skip_use> skips{};
    answer prewhere = answer::no;
    bool by_subcolumn = false;         ///< It reads an element of a map as a column of its own.
    bool partitions_deferred = false;  ///< It would have pruned partitions but for FINAL.
    bool prewhere_deferred = false;    ///< It would have moved to PREWHERE but for FINAL.
};

/// One scan of a MergeTree table.
struct table_read {
    const relation* table = nullptr;  ///< Of a Distributed table whose local one is not known, that table itself.
    qualified_name id{};
    int step = none;
    settings active;
    bool final = false;
    bool in_subquery = false;
    bool reads_nothing = false;  ///< Its filter is false whatever the row.
    text doubt{};                ///< Why nothing is known of it, if so.
    text may_get_more{};         ///< Why conditions that are not listed may reach it, if so.
    list<arrival> arrivals{};
    bool sorts_top_k = false;  ///< The engine's filter for `ORDER BY ... LIMIT` takes PREWHERE.

    /// The best that any condition achieves by `measure`.
    constexpr answer best(const auto& measure) const {
        if (!doubt.empty()) return answer::unknown;
        answer result = may_get_more.empty() ? answer::no : answer::unknown;
        for (const arrival& a : arrivals) result = either(result, measure(a));
        return result;
    }
};

/// A filter that the engine moves below something that it changes.
struct side_effect {
    int form = none;
    int step = none;
    bool on_totals = false;  ///< Else on a stateful function.
};

/// What the engine will do with a query: where each condition goes, and what each table makes of those that arrive.
struct survey {
    plan terms;
    text_store store;
    list<step> steps;
    list<form> forms;
    list<halt> halts;
    list<table_read> reads;
    list<side_effect> side_effects;

    constexpr const node& node_at(int at) const { return steps[at].owner->body.nodes[steps[at].node]; }
    constexpr const form& written(int form_index) const { return forms[forms[form_index].first]; }

    constexpr bool leads_to(int ancestor, int at) const {
        while (at > ancestor) at = steps[at].above;
        return at == ancestor;
    }

    /// The step that reads the view or CTE which this one lies in, or `none` in the query itself.
    constexpr int view_around(int at) const {
        for (at = steps[at].above; at != none; at = steps[at].above)
            if (const node& n = node_at(at);
                n.kind <= node_kind::subquery && !n.name.empty() && (!n.resolved || n.source->is_view()))
                break;
        return at;
    }

    /// Takes an expression of the plan at a step among the terms, with the view's arguments in place.
    constexpr expr_id import(int at, expr_id id, const profile_data& assumed) {
        const plan_view& graph = steps[at].owner->body;
        if (graph.exprs[id].operands.count == 0 && graph.exprs[id].kind != expr_kind::parameter)
            return terms.add(graph.exprs[id]);
        return copy_expr(graph, id, terms, [&](expr_id term) {
            const expr& e = graph.exprs[term];
            if (e.kind == expr_kind::parameter) return argument_for(e, steps[at].arguments);
            if (e.kind != expr_kind::call || e.callee->kind != function_kind::unknown ||
                assumed.find(e.name).kind == function_kind::unknown)
                return no_expr;
            expr own = e;
            own.callee = &assumed.find(e.name);
            own.result = own.callee->result;
            list<expr_id> operands;
            for (const expr_id operand : graph.operands(term)) operands.push(import(at, operand, assumed));
            return add_like(terms, own, operands);
        });
    }

private:
    constexpr expr_id argument_for(const expr& parameter, expr_id arguments) {
        for (const expr_id binding : terms.operands(arguments)) {
            if (terms[binding].name != parameter.name) continue;
            const expr_id given = terms.operand(binding, 0);
            return parameter.result.is_string() || terms[given].result.is_number() || terms[given].role == op::array
                       ? given
                       : add_cast(terms, given, parameter.result);
        }
        return no_expr;
    }
};

/// Names, in a sentence, the view that a step lies in.
struct place_of {
    const survey& in;
    int step;

    friend constexpr string_buffer& operator<<(string_buffer& out, const place_of& place) {
        const int view = place.in.view_around(place.step);
        return view == none ? out << "the query"
                            : out << qualified_name{place.in.node_at(view).database, place.in.node_at(view).name};
    }
};

}  // namespace pushdown::detail
