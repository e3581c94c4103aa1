#pragma once

#include "pushdown/rules/gain/copy_across_join.hpp"
#include "pushdown/rules/gain/copy_through_set_operation.hpp"
#include "pushdown/rules/gain/decorrelate_exists.hpp"
#include "pushdown/rules/gain/look_up_join_keys.hpp"
#include "pushdown/rules/gain/table_filters.hpp"

namespace pushdown::detail {

/// Hands needs from the top of a plan, whose views are opened, down to its tables.
class gain_pass {
public:
    constexpr explicit gain_pass(gain_context& context) : c_{context}, graph_{context.graph} {}

    constexpr void visit_query(node_id id, const interest& above, settings active) {
        const node query = graph_.nodes[id];
        apply_settings(active, graph_, query.settings);
        if (query.kind == node_kind::set_operation) {
            for (const expr_id branch : graph_.operands(query.arguments)) {
                const node_id below = graph_[branch].node;
                visit_query(below, {copy_through_set_operation(c_, above.rows, query, below)}, active);
            }
            return;
        }
        decorrelate_exists(c_, id);
        visit_subqueries(id, active);
        if (query.input != no_node) visit_source(query.input, id, select_needs{c_, id}.below(above), active);
    }

private:
    /// A correlated subquery becomes a join, of which the engine supports only some shapes.
    constexpr void visit_subqueries(node_id id, const settings& active) {
        for (const expr_id term : subqueries_of(graph_, graph_.nodes[id]))
            if (!graph_[term].uses(has::correlation)) visit_query(graph_[term].node, {}, active);
    }

    constexpr void visit_source(node_id id, node_id select, const interest& above, const settings& active) {
        const node source = graph_.nodes[id];
        if (source.kind == node_kind::join) return visit_join(id, select, above.rows, active);
        if (source.kind == node_kind::array_join)
            return visit_source(source.input, select, {below_array_join(id, above.rows)}, active);
        if (source.kind == node_kind::read && (!above.rows.empty() || !above.groups.empty()))
            if (scan read{c_, id, select}) table_filters{read, above}.add();
        if (source.kind != node_kind::subquery || !source.sample.empty()) return;
        const qualified_name outer = c_.place;
        if (!source.name.empty()) c_.place = {source.database, source.name};
        source.open ? visit_query(source.input, {}, active) : visit_query(source.input, above, active);
        c_.place = outer;
    }

    constexpr void visit_join(node_id id, node_id select, const needs& above, const settings& active) {
        const join_sides join{graph_, id, above, active.join_use_nulls};
        copy_across_join shared{c_, join};
        shared.share(above);
        for (const int side : {join_sides::left, join_sides::right})
            look_up_join_keys(c_, join, select, side, shared.to);
        for (const int side : {join_sides::left, join_sides::right})
            visit_source(join.top_of(side), select, {shared.to[side]}, active);
    }

    constexpr needs below_array_join(node_id id, const needs& above) {
        const node j = graph_.nodes[id];
        needs below;
        for (const need& n : above) {
            const int first = below.size();
            rule_set searched = 0;
            imply_from_or(c_, below, n, 0, [&](expr_id atom) {
                if (all_columns(graph_, atom, [id](const expr& used) { return used.node != id; })) return atom;
                const expr_id element = sole_variable(graph_, atom);
                if (element == no_expr || graph_[element].kind != expr_kind::column || graph_[element].index == none ||
                    !c_.allows(rule_id::search_joined_array))
                    return no_expr;
                const expr_id array = graph_.columns[j.columns.first + graph_[element].index].value;
                if (array == no_expr || graph_[array].kind != expr_kind::column) return no_expr;
                const expr_id search = search_joined_array(graph_, atom, element, array, j.join == join_kind::left);
                if (search != no_expr) searched = bit_of(rule_id::search_joined_array);
                return search;
            });
            for (int i = first; i < below.size(); ++i) below[i].rules |= searched;
        }
        return below;
    }

    gain_context& c_;
    plan& graph_;
};

}  // namespace pushdown::detail
