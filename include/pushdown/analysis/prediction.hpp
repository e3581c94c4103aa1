#pragma once

#include <cstdint>

#include "pushdown/analysis/skip_index.hpp"
#include "pushdown/analysis/steps.hpp"
#include "pushdown/plan/profile.hpp"
#include "pushdown/plan/reach.hpp"
#include "pushdown/support/text_store.hpp"

namespace pushdown::detail {

/// A node on the way from the query down to a table. Views are expanded, so one node may be many places.
struct plan_place {
    int above = none;
    const relation* owner = nullptr;  ///< Whose plan the node is in.
    node_id node = no_node;
    expr_id arguments = no_expr;   ///< Of the parameterised view around it, among the prediction's terms.
    bool own = false;              ///< In the query itself rather than in a view.
    bool simplified = false;       ///< The engine drops some terms of its filters.
    bool is_filtered = false;      ///< A SELECT whose list is reached by conditions from above.
    bool is_materialized = false;  ///< A CTE that is computed once, for all its uses.
    int repeats = none;            ///< The first use of that CTE, which has its reads.
};

/// A conjunct at one place. The first is as written; each later one is what a SELECT or a join made of it.
struct tracked_predicate {
    int previous = none;
    int first = none;
    int place = none;
    expr_id term = no_expr;
    clause written_in = clause::where;
    bool own = false;          ///< The caller wrote it; no view brought it.
    bool by_argument = false;  ///< A view brought it, and it tests an argument that the caller gave.

    constexpr bool is_callers() const { return own || by_argument; }
};

struct blocked_predicate {
    int predicate = none;
    int place = none;
    barrier why = barrier::limit;
};

/// A condition at a table, and what each index makes of it.
struct arrival {
    int predicate = none;
    expr_id term = no_expr;         ///< Over the table's own columns.
    answer certain = answer::yes;   ///< Unknown if the engine may not get it this far.
    bool in_prewhere = false;       ///< As written.
    answer may_move = answer::yes;  ///< As far as its way here decides that, and the next.
    answer may_index = answer::yes;
    text unsure{};                 ///< Why one of the answers is unknown, if the model has noted that.
    bool may_be_unfolded = false;  ///< The engine may have kept parts of it that the model has dropped.
    key_use minmax{};
    key_use partition{};
    key_use primary{};
    list<skip_use> skips{};
    answer prewhere = answer::no;
    bool is_through_view = false;      ///< It was written outside a view that it has entered.
    bool by_subcolumn = false;         ///< It reads an element of a map as a column of its own.
    bool spells_lookup = false;        ///< Its own clause calls `dictGet`, and not a view below.
    bool partitions_deferred = false;  ///< It would have pruned partitions but for FINAL.
    bool prewhere_deferred = false;    ///< It would have moved to PREWHERE but for FINAL.
};

/// A projection, as another way to the rows of a read.
struct projection_path {
    text name;
    expr_id key = no_expr;
    answer serves = answer::no;
    text obstacle{};       ///< Unless it surely serves.
    list<key_use> uses{};  ///< What its key makes of each of the read's arrivals.
};

/// One scan of a MergeTree table.
struct table_read {
    const relation* table = nullptr;  ///< Of a Distributed table whose local one is not known, that table itself.
    qualified_name id{};
    int place = none;
    settings active;
    bool final = false;
    bool is_planned_as_final = false;  ///< Also without FINAL, below a Merge table that has it.
    bool in_subquery = false;
    answer has_rows = answer::yes;  ///< No if its filter is false whatever the row.
    text doubt{};                   ///< Why nothing is known of it, if so.
    text may_get_more{};            ///< Why conditions that are not listed may reach it, if so.
    list<arrival> arrivals{};
    answer top_k = answer::no;      ///< The engine's filter for `ORDER BY ... LIMIT` takes PREWHERE.
    answer sample = answer::no;     ///< SAMPLE adds a condition on the primary key.
    bool may_get_prewhere = false;  ///< From a join, which adds a test for NULL or a false constant to its own filter.
    list<projection_path> projections{};
    int element_test = none;  ///< A predicate on the elements of an array, which a skip index on arrays may get.

    constexpr bool reads_nothing() const { return has_rows == answer::no; }

    /// Whether the skip index at this place may serve `element_test`.
    constexpr answer serves_elements(int index) const {
        return element_test != none && is_on_arrays(*table, index_at(*table, index)) ? answer::unknown : answer::no;
    }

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
    int predicate = none;
    int place = none;
    bool on_totals = false;  ///< Else on a stateful function.
};

/// What the engine will do with a query: where each condition goes, and what each table makes of those that arrive.
struct prediction {
    plan terms;
    text_store store;
    list<plan_place> places;
    list<tracked_predicate> predicates;
    list<blocked_predicate> stops;
    list<table_read> reads;
    list<side_effect> side_effects;

    const profile_data* assumed = nullptr;
    text guessed{};                ///< The clause of a behaviour at which a pass has had to guess.
    bool notes_deferrals = false;  ///< Whether to work out what FINAL keeps from PREWHERE.

    constexpr const node& node_at(int at) const { return places[at].owner->body.nodes[places[at].node]; }
    constexpr const tracked_predicate& written(int predicate_index) const {
        return predicates[predicates[predicate_index].first];
    }

    constexpr bool leads_to(int ancestor, int at) const {
        while (at > ancestor) at = places[at].above;
        return at == ancestor;
    }

    /// Whether a predicate was written outside a view that this place lies in.
    constexpr bool has_entered_view(int predicate_index, int at) const {
        const int start = written(predicate_index).place;
        for (at = places[at].above; at > start; at = places[at].above)
            if (const table_details& read = node_at(at).table(); read.resolved && read.source->is_view()) return true;
        return false;
    }

    /// The place that reads the view or CTE which this one lies in, or `none` in the query itself.
    constexpr int view_around(int at) const {
        for (at = places[at].above; at != none; at = places[at].above)
            if (const node& n = node_at(at); n.kind <= node_kind::subquery && !n.name.empty() &&
                                             (!n.table().resolved || n.table().source->is_view()))
                break;
        return at;
    }

    /// Whether an expression of the plan at a place depends on an argument that the query itself gives to a view.
    constexpr bool uses_callers_argument(int at, expr_id id) const {
        if (places[at].arguments == no_expr) return false;
        int call = at;
        while (places[call].owner == places[at].owner) call = places[call].above;
        const plan_view& outer = places[call].owner->body;
        return any_parameter(places[at].owner->body, id, [&](const expr& parameter) {
            for (const expr_id binding : outer.operands(node_at(call).arguments))
                if (outer[binding].name == parameter.name)
                    return places[call].own || uses_callers_argument(call, binding);
            return false;
        });
    }

    /// Takes an expression of the plan at a place among the terms, with the view's arguments in place.
    constexpr expr_id import(int at, expr_id id) {
        const plan_view& graph = places[at].owner->body;
        if (graph.exprs[id].operands.count == 0 && graph.exprs[id].kind != expr_kind::parameter)
            return terms.add(graph.exprs[id]);
        return copy_expr(graph, id, terms, [&](expr_id term) {
            const expr& e = graph.exprs[term];
            if (e.kind == expr_kind::parameter) return argument_for(e, places[at].arguments);
            if (e.kind == expr_kind::subquery) return import_subquery(graph, e);
            if (is_dictionary_lookup(e) && has_known_dictionary(graph, term)) return import_lookup(at, term);
            if (!is_undescribed_call(e) || !assumed->find(e.name).is_described) return no_expr;
            expr own = e;
            own.callee = &assumed->find(e.name);
            own.result = own.callee->result;
            list<expr_id> operands;
            for (const expr_id operand : graph.operands(term)) operands.push(import(at, operand));
            return add_like(terms, own, operands);
        });
    }

private:
    /// If the engine can list the dictionary's keys, its name gets the attribute's default as an operand.
    constexpr expr_id import_lookup(int at, expr_id lookup) {
        const plan_view& graph = places[at].owner->body;
        const expr_id absent = dictionary_of(graph, lookup).lists_keys ? add_default_of(graph, lookup, terms) : no_expr;
        const expr name{.name = graph[graph.operand(lookup, 0)].name, .result = types::string};
        const expr_id operands[] = {absent == no_expr ? terms.add(name) : terms.add(name, absent),
                                    import(at, graph.operand(lookup, 1)), import(at, graph.operand(lookup, 2))};
        return add_like(terms, graph[lookup], {operands, 3});
    }

    constexpr expr_id import_subquery(const plan_view& graph, expr subquery) {
        const node& query = graph.nodes[subquery.node];
        if (!query.passes_input || !is_table(graph, query.input) ||
            !graph.nodes[query.input].table().source->engine.ends_with("Set"))
            return no_expr;
        subquery.traits |= has::set_table;
        return terms.add(subquery);
    }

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

/// Names, in a sentence, the view that a place lies in.
struct place_of {
    const prediction& in;
    int at;

    friend constexpr string_buffer& operator<<(string_buffer& out, const place_of& place) {
        const int view = place.in.view_around(place.at);
        return view == none ? out << "the query"
                            : out << qualified_name{place.in.node_at(view).database, place.in.node_at(view).name};
    }
};

}  // namespace pushdown::detail
