#pragma once

#include "pushdown/rules/gain/copy_across_join.hpp"
#include "pushdown/rules/gain/copy_through_set_operation.hpp"
#include "pushdown/rules/gain/decorrelate_exists.hpp"
#include "pushdown/rules/gain/look_up_join_keys.hpp"
#include "pushdown/rules/gain/read_choice.hpp"

namespace pushdown::detail {

/// Hands predicates from the top of a plan, whose views are opened, down to its tables.
class predicate_pass {
public:
    constexpr explicit predicate_pass(rewrite_context& context) : c_{context}, graph_{context.graph} {}

    constexpr void visit_query(node_id id, const requirement& above, settings active) {
        const node query = graph_.nodes[id];
        apply_settings(active, graph_, query.settings);
        if (query.kind == node_kind::set_operation) {
            for (const expr_id branch : graph_.operands(query.arguments)) {
                const node_id below = graph_[branch].node;
                visit_query(below, {copy_through_set_operation(c_, above.rows, query, below)}, active);
            }
            return;
        }
        if (c_.kept_view_around(id) == none) reshape(id);
        visit_subqueries(id, active);
        if (query.input != no_node) visit_source(query.input, id, select_predicates{c_, id}.below(above), active);
    }

private:
    /// What is proposed for a SELECT as a whole is a gain for any data, and is all taken.
    constexpr void reshape(node_id id) {
        whole_select at{c_, id};
        try_rules<tried_at::select>(at, c_.assumed, [&](rule_id /*rule*/, const candidates& proposed) {
            for (const candidate& one : proposed) {
                const expr_id term = one.does == action::replace ? with_replacement(one) : one.condition.term;
                graph_.edit(one.target).*one.clause = term;
                c_.record(one.target, one.condition);
            }
            return false;
        });
    }

    constexpr expr_id with_replacement(const candidate& one) {
        const expr_id written = one.condition.origin;
        return copy_expr(graph_, graph_.nodes[one.target].*one.clause, graph_, [&](expr_id id) {
            if (id == written) return with_origin_of(graph_, written, one.condition.term);
            return graph_[id].role == op::and_ ? no_expr : id;
        });
    }

    /// A correlated subquery becomes a join, of which the engine supports only some shapes.
    constexpr void visit_subqueries(node_id id, const settings& active) {
        for (const expr_id term : subqueries_of(graph_, graph_.nodes[id]))
            if (!graph_[term].uses(has::correlation)) visit_query(graph_[term].node, {}, active);
    }

    constexpr void visit_source(node_id id, node_id select, const requirement& above, const settings& active) {
        const node source = graph_.nodes[id];
        if (source.kind == node_kind::join) return visit_join(id, select, above.rows, active);
        if (source.kind == node_kind::array_join)
            return visit_source(source.input, select, {below_array_join(id, above.rows)}, active);
        if (source.kind == node_kind::read && (!above.rows.empty() || !above.groups.empty()))
            if (scan read{c_, id, select}) read_choice{read, above}.run();
        if (source.kind != node_kind::subquery || !source.sample.empty()) return;
        const qualified_name outer = c_.place;
        if (!source.name.empty()) c_.place = {source.database, source.name};
        source.open ? visit_query(source.input, {}, active) : visit_query(source.input, above, active);
        c_.place = outer;
    }

    constexpr void visit_join(node_id id, node_id select, const predicates& above, const settings& active) {
        const join_sides join{graph_, id, above, active.join_use_nulls};
        copy_across_join shared{c_, join};
        shared.share(above);
        join_crossing at{c_, join, select, above, shared.to};
        try_rules<tried_at::join>(at, c_.assumed, [&](rule_id /*rule*/, const candidates& proposed) {
            for (const candidate& one : proposed)
                if (scan read{c_, one.target, one.query}) read_choice{read, {}}.take({1, one});
            return false;
        });
        for (const int side : {join_sides::left, join_sides::right})
            visit_source(join.top_of(side), select, {shared.to[side]}, active);
    }

    constexpr predicates below_array_join(node_id id, const predicates& above) {
        const node j = graph_.nodes[id];
        predicates below;
        for (const predicate& n : above) {
            const int first = below.size();
            rule_set searched = 0;
            imply_from_or(c_, below, n, 0, [&](expr_id atom) {
                if (all_columns(graph_, atom, [id](const expr& used) { return used.node != id; })) return atom;
                const expr_id element = sole_variable(graph_, atom);
                if (element == no_expr || graph_[element].kind != expr_kind::column || graph_[element].index == none ||
                    !c_.allows("search_joined_array"))
                    return no_expr;
                const expr_id array = graph_.columns[j.columns.first + graph_[element].index].value;
                if (array == no_expr || graph_[array].kind != expr_kind::column) return no_expr;
                const expr_id search = search_joined_array(graph_, atom, element, array, j.join == join_kind::left);
                if (search != no_expr) searched = bit_of("search_joined_array");
                return search;
            });
            for (int i = first; i < below.size(); ++i) below[i].rules |= searched;
        }
        return below;
    }

    rewrite_context& c_;
    plan& graph_;
};

}  // namespace pushdown::detail
