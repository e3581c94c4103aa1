#pragma once

#include "pushdown/analysis/passes/through_join.hpp"
#include "pushdown/analysis/passes/through_select.hpp"
#include "pushdown/plan/reach.hpp"

namespace pushdown::detail {

/// The engine's `filterPushDown`. It follows only the conditions down through the views, and copies nothing else, so a
/// contract's cost does not grow with the width of the tables. It leaves each read with the conjuncts that arrive.
class filter_push_down {
public:
    constexpr explicit filter_push_down(prediction& into) : found_{into} {}

    constexpr void visit(const plan_place& where, descent& d) {
        filter_editor here{found_, found_.places.push(where)};
        switch (here.self.kind) {
        case node_kind::select: return visit_select(here, d);
        case node_kind::set_operation: return visit_set_operation(here, d);
        case node_kind::subquery: return visit_subquery(here, d);
        case node_kind::join: return visit_join(here, d);
        case node_kind::array_join: return visit_array_join(here, d);
        case node_kind::table_function: return visit_table_function(here, d);
        case node_kind::read:
            if (!here.self.table().resolved) return here.stop_all(d.filter, barrier::no_table);
            return here.self.table().source->is_view() ? visit_view(here, d) : visit_table(here, d);
        }
    }

private:
    constexpr plan_place below(const filter_editor& here, node_id id) const {
        const plan_place& from = found_.places[here.at];
        return {here.at, from.owner, id, from.arguments, from.own};
    }

    constexpr void take_settings(const filter_editor& here, expr_id clause, descent& d) const {
        if (clause == no_expr) return;
        if (found_.places[here.at].above == none)
            apply_settings(d.active, here.graph, clause);
        else
            apply_inner_settings(d.active, here.graph, clause);
    }

    constexpr void visit_select(filter_editor& here, descent& d) {
        const node& s = here.self;
        take_settings(here, s.clauses().settings, d);
        if (s.clauses().captures != no_expr && !found_.places[here.at].own && d.active.prefer_column_name_to_alias)
            d.doubt = "prefer_column_name_to_alias changes what a view means";
        if (s.clauses().replaces_columns && s.clauses().where != no_expr &&
            !d.active.does(behaviours::filter_sees_replaced_column))
            d.doubt = "in this version WHERE sees a column as it was before * REPLACE";
        select_push_down{found_, here.at, d}.run();
        if (d.in_correlated)
            here.sift(d.filter, barrier::correlated, [&](const pushed_conjunct& c) {
                return answer_of(has_columns_under(here.terms, c.term, here.graph, s.input));
            });
        const bool has_subqueries = s.size > 1 + (s.input == no_node ? 0 : here.graph.nodes[s.input].size);
        if (!has_subqueries)
            return s.input == no_node ? here.stop_all(d.filter, barrier::no_table) : visit(below(here, s.input), d);

        here.sift(d.filter, barrier::correlated,
                  [&](const pushed_conjunct& c) { return answer_of(!here.terms[c.term].uses(has::correlation)); });
        descent around{.active = d.active, .doubt = d.doubt, .in_subquery = d.in_subquery};
        if (!d.filter.empty()) around.may_get_more = "the engine may copy conditions into a correlated subquery";
        if (s.input != no_node) visit(below(here, s.input), d);
        visit_subqueries(here, around);
    }

    /// A MATERIALIZED CTE that has several uses is computed once, whatever their filters.
    constexpr void visit_subquery(filter_editor& here, descent& d) {
        if (!here.self.table().materialized || !d.active.enable_materialized_cte || count_uses(here) < 2)
            return visit(below(here, here.self.input), d);
        here.stop_all(d.filter, barrier::materialized);
        for (int at = 0; at < here.at; ++at)
            if (found_.places[at].is_materialized && is_same_cte(here, found_.node_at(at)) &&
                found_.places[at].owner == found_.places[here.at].owner) {
                found_.places[here.at].repeats = at;
                return;
            }
        found_.places[here.at].is_materialized = true;
        descent alone{.active = d.active, .doubt = d.doubt, .in_subquery = d.in_subquery};
        visit(below(here, here.self.input), alone);
    }

    static constexpr bool is_same_cte(const filter_editor& here, const node& other) {
        return other.table().materialized && other.name == here.self.name;
    }

    constexpr int count_uses(const filter_editor& here) const {
        int uses = 0;
        for_each_node(here.graph, found_.places[here.at].owner->root,
                      [&](node_id id) { uses += int{is_same_cte(here, here.graph.nodes[id])}; });
        return uses;
    }

    /// The engine runs a subquery before the query, unless it is correlated: then it becomes a join.
    constexpr void visit_subqueries(const filter_editor& here, const descent& around) {
        for (const expr_id term : subqueries_of(here.graph, here.self)) {
            descent d = around;
            d.in_correlated = here.graph[term].uses(has::correlation);
            if (!d.in_correlated) d.in_subquery = true, d.may_get_more = {};
            visit(below(here, here.graph[term].node), d);
        }
    }

    /// The SETTINGS that end a whole query hold for all its branches.
    static constexpr expr_id last_settings(const plan_view& graph, const node& query) {
        if (query.kind != node_kind::set_operation) return query.clauses().settings;
        const range_of<expr_id> branches = graph.operands(query.arguments);
        return last_settings(graph, graph.nodes[graph[branches[branches.size - 1]].node]);
    }

    constexpr void visit_set_operation(filter_editor& here, descent& d) {
        const node& combined = here.self;
        if (const expr_id last = last_settings(here.graph, combined);
            last != no_expr &&
            (found_.places[here.at].above == none || d.active.does(behaviours::last_settings_cover_inner_union)))
            take_settings(here, last, d);
        take_settings(here, combined.clauses().settings, d);
        if (!combined.name.starts_with("UNION")) here.stop_all(d.filter, barrier::set_operation);
        hide_late_conjuncts(d.filter, combined.name == "UNION ALL" ? answer::unknown : answer::no);
        d.in_branch = true;
        for (const expr_id branch : here.graph.operands(combined.arguments)) {
            descent own = d;
            const range_of<named_column> columns = columns_of(here.graph, here.graph[branch].node);
            here.substitute(own, false, [&](expr_id use) {
                const int index = here.terms[use].index;
                if (index == none || index >= columns.size) return use;
                const expr_id column = here.converted(use, index, columns[index]);
                // The branches' types differ in a way that the binder does not follow, so there may be a cast.
                const bool may_be_cast =
                    !here.terms[use].result.is_known() && types_differ(here.graph, combined, index);
                return may_be_cast ? add_cast(here.terms, column, {}) : column;
            });
            visit(below(here, here.graph[branch].node), own);
        }
    }

    static constexpr bool types_differ(const plan_view& graph, const node& combined, int index) {
        type seen;
        for (const expr_id branch : graph.operands(combined.arguments)) {
            const range_of<named_column> columns = columns_of(graph, graph[branch].node);
            if (index >= columns.size || !columns[index].result.is_known()) continue;
            if (seen.is_known() && seen != columns[index].result) return true;
            seen = columns[index].result;
        }
        return false;
    }

    constexpr void visit_join(filter_editor& here, descent& d) {
        here.split_folded_conjuncts(d.filter);
        here.doubt_false_constants(d.filter);
        hide_late_conjuncts(d.filter);
        for (const pushed_conjunct& c : d.filter)
            if (here.terms.exprs[c.term].is_constant() && evaluator{here.terms}(c.term).keeps() == answer::no &&
                (facts_of(here.self, left_input).is_padded || facts_of(here.self, right_input).is_padded))
                d.may_get_prewhere = true;
        for (pushed_conjunct& c : d.filter)
            if (c.is_late) c.may_move = answer::unknown, c.unsure = "an OR over an outer join implies it";
        for (const pushed_conjunct& c : d.filter)
            if (here.terms.exprs[c.term].uses(has::granule_dependence))
                d.may_get_more = "indexHint may reach each side of a join that has a column of that name";
        join_push_down shared{found_, here.at, d};
        shared.run();
        d.in_branch = true;
        for (const join_side side : join_inputs) {
            descent own = d;
            own.filter = shared.to[side];
            if (!shared.may_get_more[side].empty()) own.may_get_more = shared.may_get_more[side];
            if (side == right_input) enter_right_side(here, own);
            if (here.self.join().strict == strictness::anti && has_nullable_key(here, side))
                own.may_get_prewhere = true;
            visit(below(here, top_of(here.self, side)), own);
        }
        visit_subqueries(here, {.active = d.active, .doubt = d.doubt});
    }

    static constexpr bool has_nullable_key(const filter_editor& join, join_side side) {
        const auto is_other = [&](const expr& used) {
            return !used.result.nullable || !lies_under(join.graph, top_of(join.self, side), used.node);
        };
        bool found = !all_columns(join.graph, join.self.join().on, is_other);
        for (const named_column& merged : join.graph.columns_in(join.self.columns))
            found = found || !all_columns(join.graph, merged.value, is_other);
        return found && !facts_of(join.self, side).is_padded;
    }

    static constexpr void enter_right_side(filter_editor& here, descent& d) {
        const node& first = first_source(here.graph, here.self.input);
        if (here.self.join().global && first.table().resolved &&
            first.table().source->kind == relation_kind::distributed) {
            here.stop_all(d.filter, barrier::global_join);
            d.in_subquery = true;
        }
        if (may_inherit_final(here.graph, here.self))
            d.final =
                d.active.does(behaviours::final_spreads_to_joined_tables, d.active.apply_final_to_all_joined_tables);
    }

    constexpr void visit_array_join(filter_editor& here, descent& d) {
        const auto is_below = [&](expr_id term) {
            return has_columns_under(here.terms, term, here.graph, here.self.input);
        };
        const auto is_element = [&](const expr& used) { return used.node == found_.places[here.at].node; };
        here.split_folded_conjuncts(d.filter);
        here.doubt_false_constants(d.filter);
        hide_late_conjuncts(d.filter);
        bool may_not_split = false;
        here.sift(d.filter, barrier::array_join, [&](pushed_conjunct& c) {
            if (all_columns(here.terms, c.term, [&](const expr& used) { return !is_element(used); }))
                return answer::yes;
            may_not_split = may_not_split || here.terms[c.term].result.low_cardinality;
            const expr_id implied = implied_beside_elements(here.terms, c.term, is_below);
            if (implied == no_expr || !d.active.does(behaviours::or_implies_below_array_join)) return answer::no;
            here.reshape(c, implied);
            c.may_move = answer::no;
            return answer::yes;
        });
        if (may_not_split && !d.filter.empty() && !d.active.does(behaviours::low_cardinality_filter_splits))
            for (pushed_conjunct& c : d.filter)
                c.doubt("this version may not split a filter with a LowCardinality part");
        const descent around{.active = d.active, .doubt = d.doubt};
        visit(below(here, here.self.input), d);
        visit_subqueries(here, around);
    }

    constexpr void add_unknown_read(const filter_editor& here, const relation& owner, const qualified_name& id,
                                    const descent& d, const text& why) {
        found_.reads.push({.table = &owner,
                           .id = id,
                           .place = here.at,
                           .active = d.active,
                           .final = d.final || here.self.table().final,
                           .in_subquery = d.in_subquery,
                           .doubt = why});
    }

    constexpr void visit_table_function(filter_editor& here, descent& d) {
        constexpr text reading_tables[] = {"remote", "remoteSecure", "cluster", "clusterAllReplicas",
                                           "merge",  "view",         "loop"};
        if (is_one_of(here.self.name, reading_tables))
            add_unknown_read(here, *found_.places[here.at].owner, {{}, here.self.name}, d,
                             "the model does not look into table functions");
        here.stop_all(d.filter, barrier::no_table);
    }

    constexpr void visit_view(filter_editor& here, descent& d) {
        const relation& view = *here.self.table().source;
        d.final = d.above_merge_final = false;
        if (here.self.table().final && reads_distributed(view) &&
            d.active.does(behaviours::final_on_view_reaches_distributed))
            d.doubt = "FINAL on a view may reach the Distributed table below it";
        const expr_id arguments = here.self.arguments == no_expr ? no_expr : here.import(here.self.arguments);
        if (!here.self.table().sample.empty()) d.sample = answer::unknown;
        visit({here.at, &view, view.root, arguments, false}, d);
    }

    constexpr void visit_table(filter_editor& here, descent& d) {
        const relation& table = *here.self.table().source;
        d.final = d.final || here.self.table().final;
        if (!here.self.table().sample.empty()) d.sample = takes_a_part(here.self.table().sample);
        if (table.has_row_policy) d.may_get_more = "a row policy adds a filter for some users";
        const range_of<named_column> columns = columns_of(table);
        here.substitute(d, false, [&](expr_id use) { return stored_column(here, use, columns, d); });
        if (d.active.table_filters != no_expr) add_table_filter(table, d);
        if (table.is_merge_tree()) return add_read(here, table, d);
        if (table.targets.empty()) here.stop_all(d.filter, barrier::no_table);
        if (table.kind == relation_kind::merge) here.lose_index_hints(d.filter);
        d.above_merge_final = table.kind == relation_kind::merge && (d.final || d.active.final);
        for (const node_id target : table.targets) visit_target(here, target, d);
    }

    /// Whether a SAMPLE is `0.1` or `1 / 10`. A number of rows may be more than the table has.
    static constexpr answer takes_a_part(const text& sample) {
        const auto number_at = [&](int first) {
            while (first < sample.size && sample[first] == ' ') ++first;
            int end = first;
            while (end < sample.size && (is_digit(sample[end]) || sample[end] == '.')) ++end;
            return number_from(sample.from(first).first(end - first)).as_real();
        };
        const double whole = sample.contains('/') ? number_at(sample.find('/') + 1) : 1;
        const bool is_plain = !sample.contains('e') && !sample.contains('E');
        return is_plain && number_at(0) > 0 && number_at(0) < whole ? answer::yes : answer::unknown;
    }

    /// A column of a table's own row, with an ALIAS column expanded unless ALIAS columns have doubled it out of reason.
    static constexpr expr_id stored_column(filter_editor& here, expr_id use, range_of<named_column> columns,
                                           descent& d) {
        const int index = here.terms.exprs[use].index;
        if (index == none || columns.data[index].kind != column_kind::alias) return here.moved(use, own_row);
        const plan_view& table = here.self.table().source->body;
        if (table[columns[index].value].size <= limits::alias_size)
            return copy_expr(table, columns[index].value, here.terms);
        d.doubt = "an ALIAS column has more than 4,096 terms";
        return here.moved(use, own_row);
    }

    /// The engine puts it directly over the read, and from there on it is a filter like any other.
    constexpr void add_table_filter(const relation& table, descent& d) {
        filter_editor query{found_, 0};
        for (const expr_id entry : query.graph.operands(d.active.table_filters)) {
            const text& key = query.graph[entry].name;
            if (!key.ends_with(table.id.name) || key != table_filter_key(table.id).str()) continue;
            query.start(query.graph.operand(entry, 0), clause::where, d, d.filter);
            d.active.table_filters = no_expr;
            return;
        }
    }

    constexpr void add_read(const filter_editor& here, const relation& table, const descent& d) {
        const bool final = table.folds != folding::no_final && (d.final || d.active.final);
        table_read& read = found_.reads[found_.reads.push({.table = &table,
                                                           .id = table.id,
                                                           .place = here.at,
                                                           .active = d.active,
                                                           .final = final,
                                                           .is_planned_as_final = final || d.above_merge_final,
                                                           .in_subquery = d.in_subquery,
                                                           .doubt = d.doubt,
                                                           .may_get_more = d.may_get_more,
                                                           .sample = d.sample,
                                                           .may_get_prewhere = d.may_get_prewhere})];
        for (const pushed_conjunct& c : d.filter)
            read.arrivals.push(
                {c.predicate, c.term, c.certain, c.in_prewhere, c.may_move, c.may_index, c.unsure, c.may_be_unfolded});
    }

    /// One of the tables behind a Distributed table, a Merge table or a materialized view.
    constexpr void visit_target(filter_editor& here, node_id id, descent d) {
        const relation& proxy = *here.self.table().source;
        const node& target = proxy.body.nodes[id];
        if (!target.table().resolved)
            return add_unknown_read(here, proxy, {target.database, target.name}, d, "its table is not in the schema");
        if (proxy.kind == relation_kind::merge && excludes_table(d, target.name)) return;
        const range_of<named_column> columns = columns_of(*target.table().source);
        here.substitute(d, false, [&](expr_id use) {
            const expr& used = here.terms.exprs[use];
            if (used.index == none) return use;
            if (const int index = find_column(columns, used.name, used.index); index != none)
                return here.converted(use, index, columns[index]);
            return here.terms.add(
                {.kind = expr_kind::parameter, .traits = has::parameter, .name = used.name, .result = used.result});
        });
        visit({here.at, &proxy, id, no_expr, false}, d);
    }

    /// Whether a constant, or a condition on `_table`, rules a child of a Merge table out.
    constexpr bool excludes_table(const descent& d, const text& name) {
        plan& terms = found_.terms;
        for (const pushed_conjunct& c : d.filter) {
            if (c.certain != answer::yes || (!terms[c.term].uses(has::virtual_column) && !terms[c.term].is_constant()))
                continue;
            const expr_id named = replace_columns(terms, c.term, [&](expr_id use) {
                return terms[use].index == none && terms[use].name == "_table" ? terms.add_string(name) : use;
            });
            if (evaluator{terms}(named).keeps() == answer::no) return true;
        }
        return false;
    }

    prediction& found_;
};

}  // namespace pushdown::detail
