#pragma once

#include <utility>

#include "pushdown/analysis/prediction.hpp"

namespace pushdown::detail {

/// Whether a column of a SELECT decides which rows it returns, so that it is computed even if nobody uses it.
constexpr bool is_computed_anyway(const plan_view& graph, const node& select, expr_id value) {
    return select.clauses().distinct || graph[value].uses(has::array_join);
}

/// Which of a node's columns the query needs. The engine drops the others from views and subqueries, which decides
/// whether a window is computed at all and whether PREWHERE has anything to save. It costs a pass over every column
/// on the way, so it is worked out only on request.
class demand_analysis {
public:
    constexpr explicit demand_analysis(const prediction& found) : found_{found} {}

    /// One answer for each column of the node at this step, and a last one for its virtual columns.
    constexpr list<answer> at(int step_index) const {
        const plan_place& here = found_.places[step_index];
        const node& n = found_.node_at(step_index);
        const range_of<named_column> own = columns_of(here.owner->body, here.node);
        if (here.above == none) return all_of(own);
        if (n.kind < node_kind::select) return of_source(step_index, own);

        const node& parent = found_.node_at(here.above);
        const bool in_expression =
            parent.kind == node_kind::select || parent.kind == node_kind::join || parent.kind == node_kind::array_join;
        if (in_expression || found_.places[here.above].is_materialized ||
            (parent.kind == node_kind::set_operation && parent.name != "UNION ALL"))
            return all_of(own);
        list<answer> needed = at(here.above);
        if (needed.size() != own.size + 1) return all_of(own);
        return needed;
    }

    /// The same for a table's read, in which an ALIAS column is read as the columns that it is computed from.
    constexpr list<answer> of_stored_columns(const table_read& read) const {
        list<answer> needed = at(read.place);
        const range_of<named_column> columns = columns_of(*read.table);
        for (int i = 0; i < columns.size; ++i) {
            if (columns.data[i].kind != column_kind::alias || needed[i] == answer::no) continue;
            const answer how = std::exchange(needed[i], answer::no);
            for_each_column(read.table->body, columns[i].value,
                            [&](const expr& source) { needed[source.index] = either(needed[source.index], how); });
        }
        return needed;
    }

private:
    static constexpr list<answer> all_of(range_of<named_column> own) {
        list<answer> needed{own.size + 1, answer::yes};
        needed.back() = answer::no;
        return needed;
    }

    constexpr list<answer> of_source(int step_index, range_of<named_column> own) const {
        const plan_place& here = found_.places[step_index];
        list<answer> needed{own.size + 1, answer::no};
        if (found_.node_at(here.above).kind == node_kind::read) return through_proxy(here.above, own, needed);

        const plan_view& graph = here.owner->body;
        int user = here.above;
        for (; found_.node_at(user).kind != node_kind::select; user = found_.places[user].above) {
            const node& j = found_.node_at(user);
            mark(graph, j.join().on, here.node, answer::yes, needed);
            for (const named_column& column : graph.columns_in(j.columns))
                mark(graph, column.value, here.node, answer::yes, needed);
        }
        const node& s = found_.node_at(user);
        list<answer> outputs = at(user);
        if (s.clauses().distinct) outputs = all_of(columns_of(graph, found_.places[user].node));
        if (s.passes_input) needed = outputs;
        for (int i = 0; i < s.columns.count; ++i) {
            const expr_id value = graph.columns[s.columns.first + i].value;
            const expr& e = graph.exprs[value];
            if (e.kind != expr_kind::column || e.index == none)
                mark(graph, value, here.node, e.uses(has::array_join) ? answer::yes : outputs[i], needed);
            else if (e.node == here.node && outputs[i] > needed[e.index])
                needed[e.index] = outputs[i];
        }
        const answer filtered = found_.places[user].simplified ? answer::unknown : answer::yes;
        for (const expr_id id : {s.clauses().prewhere, s.clauses().where, s.clauses().having, s.clauses().qualify})
            mark(graph, id, here.node, filtered, needed);
        for (const expr_id id : {s.clauses().group_by, s.clauses().limit_by})
            mark(graph, id, here.node, answer::yes, needed);
        if (s.clauses().order_by != no_expr) mark(graph, s.clauses().order_by, here.node, keeps_sorting(user), needed);
        return needed;
    }

    /// A Distributed or Merge table asks its tables for columns by name.
    constexpr list<answer> through_proxy(int proxy, range_of<named_column> own, list<answer>& needed) const {
        const list<answer> asked = at(proxy);
        const range_of<named_column> offered = columns_of(*found_.node_at(proxy).table().source);
        for (int i = 0; i < offered.size; ++i)
            if (const int index = asked[i] == answer::no ? none : find_column(own, offered[i].name, i); index != none)
                needed[index] = asked[i];
        needed.back() = both(asked.back(), answer::unknown);
        return needed;
    }

    /// The engine removes a sort whose order nothing above keeps, and then the columns that only it needed.
    constexpr answer keeps_sorting(int select) const {
        answer kept = answer::no;
        for (int at = select; at != none; at = found_.places[at].above) {
            const node& n = found_.node_at(at);
            if (at != select && n.clauses().aggregates)
                return either(kept, minds_order(found_.places[at].owner->body, n));
            if (at != select && n.clauses().order_by != no_expr) return kept;
            if (n.clauses().limit != no_expr || n.clauses().limit_by != no_expr) return either(kept, answer::yes);
            if (n.clauses().distinct || (n.clauses().traits & (has::window | has::state)) != 0 ||
                n.kind == node_kind::join)
                kept = answer::unknown;
        }
        return answer::yes;
    }

    static constexpr answer minds_order(const plan_view& graph, const node& select) {
        answer minds = answer::no;
        for (const named_column& column : graph.columns_in(select.columns))
            for_each_term(graph, column.value, has::aggregate, [&](expr_id id) {
                const expr& e = graph[id];
                const bool adds = e.role == op::sum && e.result.is_integer();
                const bool is_extreme = e.role == op::pick && e.callee->picks != extreme::neither;
                if ((own_traits(e) & has::aggregate) != 0 && !adds && e.role != op::count && !is_extreme)
                    minds = answer::unknown;
            });
        return minds;
    }

    /// Whether the engine may fold the call to a constant, or to one of its operands.
    static constexpr answer is_folded(const plan_view& graph, expr_id id) {
        const expr& e = graph.exprs[id];
        if (e.role == op::index_hint || e.role == op::type_name) return answer::yes;
        const bool tests_null = e.role == op::is_null || e.role == op::is_not_null;
        if (!tests_null && e.role != op::if_) return answer::no;
        const expr& first = graph[graph.operand(id, 0)];
        return (tests_null ? !first.result.nullable : first.is_constant()) ? answer::unknown : answer::no;
    }

    static constexpr void mark(const plan_view& graph, expr_id id, node_id source, answer how, list<answer>& needed) {
        if (id == no_expr || how == answer::no) return;
        const expr& e = graph.exprs[id];
        if (!e.uses(has::column | has::correlation)) return;
        if (e.kind == expr_kind::subquery)
            for (answer& any : needed) any = either(any, answer::unknown);
        if (e.kind == expr_kind::column && e.node == source) {
            answer& own = e.index == none ? needed.back() : needed[e.index];
            own = either(own, how);
        }
        if (e.kind == expr_kind::call) how = both(how, opposite(is_folded(graph, id)));
        for (const expr_id operand : graph.operands(id)) mark(graph, operand, source, how, needed);
    }

    const prediction& found_;
};

}  // namespace pushdown::detail
