#pragma once

#include "pushdown/rules/gain/join_sides.hpp"
#include "pushdown/rules/gain/through_select.hpp"

namespace pushdown::detail {

/// Follows some terms down to rows that have all their values: those of a page, or of a table. The values may be more
/// than the terms take, so a search needs neither FINAL, nor the groups, nor the views on the way.
class key_tracer {
public:
    constexpr key_tracer(rewrite_context& context, range_of<expr_id> terms) : c_{context}, graph_{context.graph} {
        terms_.append(terms);
    }

    /// The predicates that each of `sought` is among the values of the term in its place. `above` is what holds of the
    /// rows of `top` that count, which stands in the FROM of `select`.
    constexpr predicates seek(range_of<expr_id> sought, node_id top, node_id select, const requirement& above,
                              expr_id origin) {
        predicates all;
        const int source = from_source(top, select, above);
        for (int i = 0, value = 0; source != none && i < sought.size; ++i)
            if (terms_[i] != no_expr) all.push({add_sought(graph_, sought[i], source, value++), origin});
        return all;
    }

private:
    /// Keeps the terms for which `inner` gives one, and says whether any is left.
    constexpr bool follow(const auto& inner) {
        for (expr_id& term : terms_)
            if (term != no_expr) term = inner(term);
        return !left().empty();
    }

    constexpr list<expr_id> left() const {
        list<expr_id> terms;
        for (const expr_id term : terms_)
            if (term != no_expr) terms.push(term);
        return terms;
    }

    constexpr int from_source(node_id id, node_id select, const requirement& above) {
        const node source = graph_.nodes[id];
        if (source.kind == node_kind::join) return from_join(id, select, above.rows);
        if (source.kind == node_kind::read) return from_table(id, select, above);
        if (source.kind != node_kind::subquery || source.open || !source.table().sample.empty()) return none;
        return from_select(source.input, above);
    }

    constexpr int from_table(node_id id, node_id select, const requirement& above) {
        key_source source{.read = id, .select = select, .values = left(), .rows = above.rows};
        // The values are alike in a group, so the row that makes it count has them too.
        for (const group_predicate& group : witnessed_together(graph_, above.groups)) {
            bool are_keys = !is_sought(graph_[group.witness.term]);
            for (const expr_id value : source.values) are_keys = are_keys && decided_by(graph_, value, group.keys);
            if (!are_keys) continue;
            source.rows.push(group.witness);
            break;
        }
        const table_details& read = graph_.nodes[id].table();
        const bool may_be_few = !source.rows.empty() || (read.resolved && may_be_small(c_, *read.source));
        return may_be_few ? c_.sources.push(std::move(source)) : none;
    }

    /// A padded side has values that none of its rows has.
    constexpr int from_join(node_id id, node_id select, const predicates& above) {
        const join_sides join{graph_, id, above, false};
        const join_side side = join.belongs_to(left()[0], left_input) ? left_input : right_input;
        if (!facts_of(join.j, side).is_independent ||
            !follow([&](expr_id term) { return join.is_own(term, side) ? term : no_expr; }))
            return none;
        predicates own;
        for (const predicate& n : above) join.pass_own(c_, own, n, side);
        return from_source(top_of(join.j, side), select, {own});
    }

    constexpr int from_select(node_id id, const requirement& above) {
        const node s = graph_.nodes[id];
        const auto makes_values = [](const step& one) {
            return facts_of(one.kind).adds_rows || (one.kind == step_kind::aggregate && one.subject == no_expr);
        };
        if (s.kind != node_kind::select || s.input == no_node || any_step(graph_, s, makes_values)) return none;
        select_predicates steps{c_, id};
        if (!follow([&](expr_id term) { return steps.inside(term); })) return none;
        if (page first_rows{c_, id}; first_rows && c_.allows("look_up_page")) {
            const list<expr_id> all = terms_;
            if (follow([&](expr_id term) { return first_rows.can_tell(term) ? term : no_expr; }))
                return first_rows.add_source(left(), {});
            terms_ = all;
        }
        return follow([&](expr_id term) { return of_one_row(s, term); }) ? from_source(s.input, id, steps.below(above))
                                                                         : none;
    }

    /// The term, as some row of the SELECT's FROM has it.
    constexpr expr_id of_one_row(const node& s, expr_id term) const {
        if (graph_[term].uses(has::aggregate)) term = pick_in(graph_, term).value;
        if (term == no_expr || graph_[term].uses(has::window | has::array_join) || !is_repeatable(graph_[term]))
            return no_expr;
        return graph_[term].is_constant() || !has_columns_under(graph_, term, graph_, s.input) ? no_expr : term;
    }

    rewrite_context& c_;
    plan& graph_;
    list<expr_id> terms_;  ///< `no_expr` for one that was lost on the way.
};

}  // namespace pushdown::detail
