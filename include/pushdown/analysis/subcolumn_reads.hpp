#pragma once

#include "pushdown/analysis/demand.hpp"
#include "pushdown/analysis/subcolumns.hpp"
#include "pushdown/functions/calls.hpp"

namespace pushdown::detail {

/// A SELECT that uses `s` only as in `s != ''` asks its source for `s.size`. A table refuses where that would cost it
/// an index. A view or a Merge table has none, so it agrees, and the indexes below it never see `s`.
class subcolumn_reads {
public:
    constexpr subcolumn_reads(prediction& found, int at, const settings& active)
        : found_{found},
          active_{active},
          terms_{found.terms},
          at_{at},
          graph_{found.places[at].owner->body},
          by_functions_{active.optimize_functions_to_subcolumns && !active.final} {}

    /// A term that this SELECT wrote, as the engine has it.
    constexpr expr_id operator()(expr_id term) {
        const auto is_hidden = [this](expr_id id) { return terms_.exprs[id].operands.count > 0 && is_asked_for(id); };
        if (!any_term(terms_, term, has::column, is_hidden)) return term;
        return copy_expr(terms_, term, terms_, [&](expr_id id) { return is_hidden(id) ? as_subcolumn(id) : no_expr; });
    }

private:
    constexpr bool is_asked_for(expr_id id) const {
        const expr& column = terms_.exprs[terms_.operand(id, 0)];
        if (column.kind != expr_kind::column || column.index == none) return false;
        const bool is_member = terms_.exprs[id].kind == expr_kind::member;
        if (!is_member && (!by_functions_ || subcolumn_for(terms_, id).empty())) return false;
        const node& source = graph_.nodes[column.node];
        const bool is_view = source.table().resolved && source.table().source->is_view();
        if (is_member) return is_view || source.kind == node_kind::subquery;
        if (source.table().final || !source.table().resolved) return false;
        if (!hides_index(*source.table().source)) return false;
        if (is_field(terms_, id))
            return source.table().source->kind != relation_kind::merge &&
                   (!is_map_element(terms_, id) || active_.does(behaviours::map_element_is_subcolumn));
        return !is_read_whole(column) &&
               (!is_comparison(terms_[id].role) || active_.does(behaviours::blank_comparison_becomes_empty));
    }

    constexpr bool hides_index(const relation& source) const {
        if (source.is_view()) return active_.does(behaviours::subcolumn_hides_index_in_view);
        if (source.kind == relation_kind::distributed) return active_.does(behaviours::subcolumn_hides_index_on_shard);
        return source.kind == relation_kind::merge;
    }

    constexpr bool is_read_whole(const expr& column) const {
        const node& s = found_.node_at(at_);
        const list<answer> needed = demand_analysis{found_}.at(at_);
        if (s.passes_input && (s.clauses().distinct || needed[column.index] == answer::yes)) return true;
        bool whole = false;
        for (int i = 0; i < s.columns.count; ++i)
            whole = whole || ((s.clauses().distinct || needed[i] == answer::yes) &&
                              uses_whole(graph_.columns[s.columns.first + i].value, column));
        for_each_source(graph_, s.input, [&](node_id id) {
            const node& j = graph_.nodes[id];
            if (j.kind != node_kind::join && j.kind != node_kind::array_join) return;
            whole = whole || uses_whole(j.join().on, column);
            for (const named_column& own : graph_.columns_in(j.columns)) whole = whole || uses_whole(own.value, column);
        });
        for (const expr_id id : {s.clauses().prewhere, s.clauses().where, s.clauses().group_by, s.clauses().having,
                                 s.clauses().qualify, s.clauses().order_by, s.clauses().limit_by})
            whole = whole || uses_whole(id, column);
        return whole;
    }

    constexpr bool uses_whole(expr_id id, const expr& column) const {
        if (id == no_expr || !graph_.exprs[id].uses(has::column)) return false;
        if (graph_[id].kind == expr_kind::column) return same_source_column(graph_[id], column);
        if (!subcolumn_for(graph_, id).empty()) return false;
        for (const expr_id operand : graph_.operands(id))
            if (uses_whole(operand, column)) return true;
        return false;
    }

    constexpr expr_id as_subcolumn(expr_id id) {
        const expr& e = terms_[id];
        const expr_id column = terms_.operand(id, 0);
        const text name = e.kind == expr_kind::member ? e.name : subcolumn_for(terms_, id);
        const node& source = graph_.nodes[terms_[column].node];
        // A view computes it from the whole column. Below a Merge table it is a column of its own.
        const expr_id part = source.table().resolved && !source.table().source->is_view()
                                 ? terms_.add({.kind = expr_kind::member, .name = name, .result = e.result}, column)
                                 : add_call(terms_, "getSubcolumn", e.result, column, terms_.add_string(name));
        if (e.role == op::is_not_null) return add_predicate(terms_, "not", {&part, 1});
        if (e.role == op::empty || e.role == op::equals)
            return add_predicate(terms_, "equals", part, terms_.add_integer(0));
        if (e.role == op::not_empty || e.role == op::not_equals)
            return add_predicate(terms_, "notEquals", part, terms_.add_integer(0));
        return e.role == op::has_key ? add_predicate(terms_, "has", part, terms_.operand(id, 1)) : part;
    }

    prediction& found_;
    const settings& active_;
    plan& terms_;
    int at_;
    const plan_view& graph_;
    bool by_functions_;
};

}  // namespace pushdown::detail
