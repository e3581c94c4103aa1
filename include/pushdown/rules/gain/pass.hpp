#pragma once

#include "pushdown/rules/gain/bound_asof_join.hpp"
#include "pushdown/rules/gain/copy_across_join.hpp"
#include "pushdown/rules/gain/copy_through_set_operation.hpp"
#include "pushdown/rules/gain/decorrelate_exists.hpp"
#include "pushdown/rules/gain/order_by_key.hpp"
#include "pushdown/rules/gain/read_choice.hpp"
#include "pushdown/rules/gain/spell_dictionary_test.hpp"

namespace pushdown::detail {

/// Hands predicates from the top of a plan, whose views are opened, down to its tables.
class predicate_pass {
public:
    constexpr explicit predicate_pass(rewrite_context& context) : c_{context}, graph_{context.graph} {}

    constexpr void visit_query(node_id id, const requirement& above, settings active) {
        if (is_search(graph_, id)) return;
        const node query = graph_.nodes[id];
        apply_settings(active, graph_, query.clauses().settings);
        if (query.kind == node_kind::set_operation) {
            for (const expr_id branch : graph_.operands(query.arguments))
                visit_branch({c_, above.rows, graph_[branch].node, query.name.starts_with("UNION")}, active);
            return;
        }
        if (c_.kept_view_around(id) == none) reshape(id);
        const requirement rows = select_predicates{c_, id}.below(above);
        visit_subqueries(id, rows, active);
        if (query.input != no_node) visit_source(query.input, id, rows, active);
    }

private:
    /// What is proposed for a SELECT as a whole is a gain for any data, and is all taken.
    constexpr void reshape(node_id id) {
        whole_select at{c_, id};
        try_rules<tried_at::select>(at, c_.assumed, [&](rule_id /*rule*/, const candidates& proposed) {
            for (const candidate& one : proposed) {
                const expr_id term = one.does == action::replace ? with_replacement(one) : one.condition.term;
                if (one.does == action::imply)
                    add_conjunct(graph_, one.target, one.clause, term, one.condition, c_.scope);
                else
                    graph_.edit(one.target).edit_clauses().*one.clause = term;
                c_.record(one.target, one.condition);
            }
            return false;
        });
    }

    constexpr expr_id with_replacement(const candidate& one) {
        const expr_id written = one.condition.origin;
        return copy_expr(graph_, graph_.nodes[one.target].clauses().*one.clause, graph_, [&](expr_id id) {
            if (id == written) return with_origin_of(graph_, written, one.condition.term);
            return graph_[id].role == op::and_ ? no_expr : id;
        });
    }

    /// A correlated subquery becomes a join, of which the engine supports only some shapes.
    constexpr void visit_subqueries(node_id id, const requirement& rows, const settings& active) {
        for (const expr_id term : subqueries_of(graph_, graph_.nodes[id])) {
            if (graph_[term].uses(has::correlation)) continue;
            subquery_crossing at{c_, id, term, rows};
            requirement inside;
            try_rules<tried_at::set>(at, c_.assumed, [&](rule_id /*rule*/, const candidates& proposed) {
                for (const candidate& one : proposed) inside.rows.push(one.condition);
                return false;
            });
            visit_query(graph_[term].node, inside, active);
        }
    }

    constexpr void visit_source(node_id id, node_id select, const requirement& above, const settings& active) {
        const node source = graph_.nodes[id];
        if (source.kind == node_kind::join) return visit_join(id, select, above.rows, active);
        if (source.kind == node_kind::array_join)
            return visit_source(source.input, select, cross({c_, id, source, {step_kind::unfold}, above.rows}), active);
        if (source.kind == node_kind::read && (!above.rows.empty() || !above.groups.empty()))
            if (scan read{c_, id, select}) read_choice{read, above}.run();
        if (source.kind != node_kind::subquery || !source.table().sample.empty()) return;
        const qualified_name outer = c_.place;
        if (!source.name.empty()) c_.place = {source.database, source.name};
        source.open ? visit_query(source.input, {}, active) : visit_query(source.input, above, active);
        c_.place = outer;
    }

    constexpr void visit_branch(branch_crossing at, const settings& active) {
        predicates below;
        if (at.is_union) below = at.inside([](const type& common) { return common.is_known(); });
        try_rules<tried_at::branch>(at, c_.assumed, [&](rule_id /*rule*/, const candidates& proposed) {
            for (const candidate& one : proposed) merge_into(graph_, below, one.condition);
            return false;
        });
        visit_query(at.branch, {std::move(below)}, active);
    }

    constexpr void visit_join(node_id id, node_id select, const predicates& above, const settings& active) {
        const join_sides join{graph_, id, above, active.join_use_nulls};
        join_crossing at{c_, join, select, above};
        for (const join_side side : join_inputs)
            for (const predicate& n : above)
                if (facts_of(join.j, side).is_independent) join.pass_own(c_, at.to[side], n, side);
        try_rules<tried_at::join>(at, c_.assumed, [&](rule_id /*rule*/, const candidates& proposed) {
            for (const candidate& one : proposed)
                merge_into(graph_, at.to[one.target == join.j.input ? left_input : right_input], one.condition);
            return false;
        });
        for (const join_side side : join_inputs) visit_source(top_of(join.j, side), select, {at.to[side]}, active);
    }

    rewrite_context& c_;
    plan& graph_;
};

}  // namespace pushdown::detail
