#pragma once

#include "pushdown/rules/gain/filter_outside_view.hpp"
#include "pushdown/rules/gain/policy_check.hpp"

namespace pushdown::detail {

///     SELECT * FROM v WHERE age < 3
///     SELECT * FROM (SELECT * FROM v SETTINGS additional_table_filters = {'db.e': 'day > today() - 3'}) WHERE age < 3
///
/// The engine puts that filter directly over each read of `db.e` in the view, after FINAL, and the view's policy and
/// definer hold. So every such read must want it: a view that joins `db.e` with itself may need all rows of one side.
/// The printer never writes the setting without a check that it touches neither the session's own nor a row policy.
/// That check cannot be made through a Distributed table, whose shards run a query even if no row is asked for.
class filter_inside_view {
public:
    constexpr filter_inside_view(plan& graph, text_store& store, const rewrite_scope& scope, const opened_view& view)
        : graph_{graph}, store_{store}, below_{*view.read.table().source}, check_{*view.read.table().source} {
        is_possible_ = scope.assumed.allows("filter_inside_view") && scope.leeway.may_change_settings &&
                       scope.leeway.may_vary && !view.has_definer && !below_.has_row_policy() &&
                       below_.remote_reads() == 0 && !view.read.open &&
                       can_read_through_subquery(graph, view.select, view.id);
    }

    /// Whether this filter alone is sure of its place.
    constexpr bool suits(const wanted_filter& wanted) const {
        return is_expressible(wanted) && below_.sources_called(key_of(wanted).name) == 1;
    }

    constexpr void offer(const wanted_filter& wanted) {
        if (graph_[wanted.filter.term].uses(has::subquery) ? !suits(wanted) : !is_expressible(wanted)) return;
        const relation* table = graph_.nodes[wanted.read].table().source;
        for (candidate& known : candidates_) {
            if (known.table != table || !same(graph_, known.wanted.filter.term, wanted.filter.term)) continue;
            if (std::exchange(known.wanted.read, wanted.read) != wanted.read) ++known.reads;
            return;
        }
        candidates_.push({wanted, table});
    }

    /// Adds those of the offered filters that every read of their table wants, and gives them.
    constexpr list<wanted_filter> add_to(opened_view& view) {
        list<wanted_filter> added;
        for (const candidate& one : candidates_)
            if (one.reads == below_.sources_called(key_of(one.wanted).name)) added.push(one.wanted);
        if (added.empty()) return added;
        const expr_id value = graph_.add({.kind = expr_kind::table_filters}, entries_for(added));
        wrap_view(graph_, view);
        set_table_filters(view.select, value);
        return added;
    }

private:
    static constexpr text setting = "additional_table_filters";

    struct candidate {
        wanted_filter wanted;
        const relation* table = nullptr;
        int reads = 1;
    };

    constexpr const qualified_name& key_of(const wanted_filter& wanted) const {
        return graph_.nodes[wanted.read].table().source->id;
    }

    /// The server fills in no parameter within the setting's text. `to_statement` does, for the values that it has.
    /// A copy of a part of the query may read the view itself.
    constexpr bool is_expressible(const wanted_filter& wanted) const {
        const qualified_name& key = key_of(wanted);
        constexpr rule_set copying = bit_of("look_up_page") | bit_of("bound_page") | bit_of("bound_by_one_row");
        const bool has_copy = (wanted.filter.rules & copying) != 0 && graph_[wanted.filter.term].uses(has::subquery);
        return is_possible_ && !has_copy && !wanted.in_expression &&
               check_.covers(*graph_.nodes[wanted.read].table().source) && !key.name.contains('.') &&
               !key.database.contains('.') && !any_parameter(graph_, wanted.filter.term, [](const expr& parameter) {
                   return parameter.index == none || parameter.result.family == type_family::floating;
               });
    }

    /// One for each table.
    constexpr list<expr_id> entries_for(list<wanted_filter> filters) {
        list<expr_id> entries;
        while (!filters.empty()) {
            const relation* table = graph_.nodes[filters[0].read].table().source;
            list<expr_id> conjuncts;
            int left = 0;
            for (const wanted_filter& one : filters) {
                if (graph_.nodes[one.read].table().source != table) {
                    filters[left++] = one;
                    continue;
                }
                shield_searches(one.filter.term);
                conjuncts.push(with_origin_of(graph_, one.filter.origin, one.filter.term));
            }
            filters.truncate(left);
            entries.push(graph_.add({.kind = expr_kind::binding, .name = store_.keep(table_filter_key(table->id))},
                                    add_connective(graph_, op::and_, conjuncts)));
        }
        return entries;
    }

    /// A lookup's search reads the same table, and would be given the filter too, without end.
    constexpr void shield_searches(expr_id term) {
        for_each_term(graph_, term, has::subquery, [&](expr_id id) {
            if (graph_[id].kind != expr_kind::subquery) return;
            for_each_node(graph_, graph_[id].node, [&](node_id at) {
                const node& n = graph_.nodes[at];
                if (n.kind == node_kind::select && is_table(graph_, n.input) && !has_setting(graph_, at, setting))
                    set_table_filters(at, graph_.add({.kind = expr_kind::table_filters}));
            });
        });
    }

    constexpr void set_table_filters(node_id select, expr_id value) { add_setting(graph_, select, setting, value); }

    plan& graph_;
    text_store& store_;
    outline below_;
    policy_check check_;
    bool is_possible_ = false;
    list<candidate> candidates_;
};

}  // namespace pushdown::detail
