#pragma once

#include "pushdown/analysis/at_table.hpp"
#include "pushdown/analysis/through_join.hpp"
#include "pushdown/analysis/through_select.hpp"
#include "pushdown/plan/reach.hpp"
#include "pushdown/print/quoting.hpp"

namespace pushdown::detail {

/// Predicts what ClickHouse does with a query as written. It follows only the conditions down through the views, and
/// copies nothing else, so a contract's cost does not grow with the width of the tables.
class engine_model {
public:
    constexpr engine_model(survey& into, const profile_data& assumed, detail_level wanted)
        : tools_{into, assumed}, found_{into}, wanted_{wanted} {}

    constexpr void run(const relation& query) {
        descent d{.active = tools_.assumed.values};
        if (tools_.assumed.version != measured_version) d.doubt = "only ClickHouse 26.7 was measured";
        found_.terms.reserve(48, 0);
        visit({none, &query, query.root, no_expr, true}, d);
    }

private:
    constexpr step below(int at, node_id id) const {
        step next = found_.steps[at];
        next.above = at;
        next.node = id;
        next.simplified = false;
        return next;
    }

    constexpr void visit(const step& where, descent& d) {
        const int at = found_.steps.push(where);
        const node& n = where.owner->body.nodes[where.node];
        switch (n.kind) {
        case node_kind::select: return visit_select(at, n, d);
        case node_kind::set_operation: return visit_set_operation(at, n, d);
        case node_kind::subquery:
            if (d.sort_key == no_expr) d.small_limit = both(d.small_limit, answer::unknown);
            return visit(below(at, n.input), d);
        case node_kind::join: return visit_join(at, n, d);
        case node_kind::array_join: return visit_array_join(at, n, d);
        case node_kind::read: return n.resolved ? visit_relation(at, n, d) : tools_.stop_all(d, at, barrier::no_table);
        case node_kind::table_function: return visit_table_function(at, n, d);
        }
    }

    constexpr void visit_select(int at, const node& s, descent& d) {
        const plan_view& graph = found_.steps[at].owner->body;
        select_passage{tools_, at, d}.run();
        if (d.in_correlated)
            tools_.sift(d.conditions, at, barrier::correlated, [&](const moving_condition& c) {
                return answer_of(all_columns(found_.terms, c.term,
                                             [&](const expr& used) { return lies_under(graph, s.input, used.node); }));
            });
        const bool has_subqueries = s.size > 1 + (s.input == no_node ? 0 : graph.nodes[s.input].size);
        if (!has_subqueries)
            return s.input == no_node ? tools_.stop_all(d, at, barrier::no_table) : visit(below(at, s.input), d);

        tools_.sift(d.conditions, at, barrier::correlated, [this](const moving_condition& c) {
            return answer_of(!found_.terms[c.term].uses(has::correlation));
        });
        const descent around{.active = d.active,
                             .doubt = d.doubt,
                             .may_get_more = d.conditions.empty()
                                                 ? text{}
                                                 : text{"the engine may copy conditions into a correlated subquery"},
                             .in_subquery = d.in_subquery};
        if (s.input != no_node) visit(below(at, s.input), d);
        visit_subqueries(at, s, around);
    }

    /// The engine runs a subquery before the query, unless it is correlated: then it becomes a join.
    constexpr void visit_subqueries(int at, const node& holder, const descent& around) {
        const plan_view& graph = found_.steps[at].owner->body;
        for (const expr_id term : subqueries_of(graph, holder)) {
            descent d = around;
            d.in_correlated = graph[term].uses(has::correlation);
            if (!d.in_correlated) d.in_subquery = true, d.may_get_more = {};
            visit(below(at, graph[term].node), d);
        }
    }

    /// The SETTINGS that end a whole query hold for all its branches.
    static constexpr expr_id last_settings(const plan_view& graph, const node& query) {
        if (query.kind != node_kind::set_operation) return query.settings;
        const range_of<expr_id> branches = graph.operands(query.arguments);
        return last_settings(graph, graph.nodes[graph[branches[branches.size - 1]].node]);
    }

    constexpr void visit_set_operation(int at, const node& combined, descent& d) {
        const plan_view& graph = found_.steps[at].owner->body;
        if (found_.steps[at].above == none) {
            apply_settings(d.active, graph, last_settings(graph, combined));
            apply_settings(d.active, graph, combined.settings);
        } else {
            apply_inner_settings(d.active, graph, combined.settings);
        }
        if (!combined.name.starts_with("UNION")) tools_.stop_all(d, at, barrier::set_operation);
        if (d.sort_key != no_expr || combined.name != "UNION ALL") descent_tools::forget_limit(d);
        d.small_limit = both(d.small_limit, answer::unknown);
        descent_tools::hide_late_conditions(d.conditions, combined.name == "UNION ALL" ? answer::unknown : answer::no);
        d.in_branch = true;
        for (const expr_id branch : graph.operands(combined.arguments)) {
            descent own = d;
            const range_of<named_column> columns = columns_of(graph, graph[branch].node);
            tools_.substitute(own, at, false, [&](expr_id use) {
                const int index = found_.terms[use].index;
                if (index == none || index >= columns.size) return use;
                const expr_id column = converted(use, index, columns[index]);
                // The branches' types differ in a way that the binder does not follow, so there may be a cast.
                return found_.terms[use].result.is_known() || !types_differ(graph, combined, index)
                           ? column
                           : add_cast(found_.terms, column, {});
            });
            visit(below(at, graph[branch].node), own);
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

    /// A column of the node below in place of `use`, cast to the type that it has above.
    constexpr expr_id converted(expr_id use, int index, const named_column& column) {
        const type& wanted = found_.terms[use].result;
        const expr_id own = found_.terms.add_column_use(no_node, index, column);
        // The engine takes two DateTimes for one type, whatever their zones.
        const bool only_zones_differ =
            wanted.family == type_family::datetime && wanted.bytes == 4 &&
            type{column.result.base, wanted.family,   wanted.bytes,
                 wanted.array_depth, wanted.nullable, wanted.low_cardinality} == column.result;
        return !wanted.is_known() || !column.result.is_known() || wanted == column.result || only_zones_differ
                   ? own
                   : add_cast(found_.terms, own, wanted);
    }

    static constexpr bool reads_distributed(const plan_view& graph, node_id id) {
        while (graph.nodes[id].kind == node_kind::join || graph.nodes[id].kind == node_kind::array_join)
            id = graph.nodes[id].input;
        return graph.nodes[id].resolved && graph.nodes[id].source->kind == relation_kind::distributed;
    }

    constexpr void visit_join(int at, const node& j, descent& d) {
        descent_tools::forget_limit(d);
        descent_tools::hide_late_conditions(d.conditions);
        for (moving_condition& c : d.conditions)
            if (c.is_late) c.may_move = answer::unknown;
        join_passage passage{tools_, at, d};
        passage.run();
        d.in_branch = true;
        for (const int side : {join_passage::left, join_passage::right}) {
            descent own = d;
            own.conditions = passage.to[side];
            if (side == join_passage::right && j.global && reads_distributed(found_.steps[at].owner->body, j.input)) {
                tools_.stop_all(own, at, barrier::global_join);
                own.in_subquery = true;
            }
            visit(below(at, side == join_passage::left ? j.input : j.right), own);
        }
        visit_subqueries(at, j, {.active = d.active, .doubt = d.doubt});
    }

    constexpr void visit_array_join(int at, const node& j, descent& d) {
        const node_id self = found_.steps[at].node;
        descent_tools::forget_limit(d);
        descent_tools::hide_late_conditions(d.conditions);
        tools_.sift(d.conditions, at, barrier::array_join, [&](const moving_condition& c) {
            return answer_of(all_columns(found_.terms, c.term, [self](const expr& used) { return used.node != self; }));
        });
        const descent around{.active = d.active, .doubt = d.doubt};
        visit(below(at, j.input), d);
        visit_subqueries(at, j, around);
    }

    constexpr void visit_table_function(int at, const node& call, descent& d) {
        constexpr text reading_tables[] = {"remote", "remoteSecure", "cluster", "clusterAllReplicas",
                                           "merge",  "view",         "loop"};
        if (is_one_of(call.name, reading_tables))
            found_.reads.push({found_.steps[at].owner,
                               {{}, call.name},
                               at,
                               d.active,
                               call.final,
                               d.in_subquery,
                               false,
                               "the model does not look into table functions"});
        tools_.stop_all(d, at, barrier::no_table);
    }

    constexpr void visit_relation(int at, const node& read, descent& d) {
        const relation& source = *read.source;
        if (source.is_view()) {
            d.final = d.above_merge_final = false;
            return visit({at, &source, source.root,
                          read.arguments == no_expr ? no_expr : tools_.import(at, read.arguments), false},
                         d);
        }
        d.final = d.final || read.final;
        if (!read.sample.empty()) d.may_get_more = "SAMPLE adds a condition on the primary key";
        if (source.has_row_policy) d.may_get_more = "a row policy adds a filter for some users";
        const range_of<named_column> columns = columns_of(source);
        tools_.substitute(d, at, false, [&](expr_id use) { return own_column(at, use, columns, d); });
        if (d.active.table_filters != no_expr) add_table_filter(source, d);
        if (source.is_merge_tree()) return table_passage{found_, wanted_}.arrive(at, source, d);
        if (source.targets.count == 0) tools_.stop_all(d, at, barrier::no_table);
        d.above_merge_final = source.kind == relation_kind::merge && (d.final || d.active.final);
        // Each shard is sent the whole SELECT. Whether one further up counts depends on the number of shards.
        if (source.kind == relation_kind::distributed && found_.node_at(found_.steps[at].above).limit == no_expr)
            d.small_limit = both(d.small_limit, answer::unknown);
        for (const node_id target : source.targets) visit_target(at, source, target, d);
    }

    /// The engine puts it directly over the read, and from there on it is a filter like any other.
    constexpr void add_table_filter(const relation& source, descent& d) {
        constexpr int query = 0;
        const plan_view& graph = found_.steps[query].owner->body;
        for (const expr_id entry : graph.operands(d.active.table_filters)) {
            const text& key = graph[entry].name;
            if (!key.ends_with(source.id.name) || key != table_filter_key(source.id).str()) continue;
            tools_.set_out(query, graph.operand(entry, 0), clause::where, d.active, d.conditions);
            d.small_limit = both(d.small_limit, answer::unknown);
            d.active.table_filters = no_expr;
            return;
        }
    }

    /// A column of a table's own row, with an ALIAS column expanded unless ALIAS columns have doubled it out of reason.
    constexpr expr_id own_column(int at, expr_id use, range_of<named_column> columns, descent& d) {
        const int index = found_.terms.exprs[use].index;
        if (index == none || columns.data[index].kind != column_kind::alias) return tools_.moved(use, own_row);
        const plan_view& table = found_.node_at(at).source->body;
        if (table[columns[index].value].size <= limits::alias_size)
            return copy_expr(table, columns[index].value, found_.terms);
        d.doubt = "an ALIAS column has more than 4,096 terms";
        return tools_.moved(use, own_row);
    }

    /// One of the tables behind a Distributed table, a Merge table or a materialized view.
    constexpr void visit_target(int at, const relation& proxy, node_id id, descent d) {
        const node& target = proxy.body.nodes[id];
        if (!target.resolved) {
            found_.reads.push({&proxy,
                               {target.database, target.name},
                               at,
                               d.active,
                               d.final,
                               d.in_subquery,
                               false,
                               "its table is not in the schema"});
            return;
        }
        if (proxy.kind == relation_kind::merge && excludes_table(d, target.name)) return;
        if (proxy.kind != relation_kind::distributed && target.source->kind == relation_kind::distributed)
            d.small_limit = both(d.small_limit, answer::unknown);
        else if (proxy.kind != relation_kind::distributed)
            descent_tools::forget_limit(d);
        const range_of<named_column> columns = columns_of(*target.source);
        tools_.substitute(d, at, false, [&](expr_id use) {
            const expr& used = found_.terms.exprs[use];
            if (used.index == none) return use;
            const int index = find_column(columns, used.name, used.index);
            return index != none ? converted(use, index, columns[index])
                                 : found_.terms.add({.kind = expr_kind::parameter,
                                                     .traits = has::parameter,
                                                     .name = used.name,
                                                     .result = used.result});
        });
        visit({at, &proxy, id, no_expr, false}, d);
    }

    /// Whether a constant, or a condition on `_table`, rules a child of a Merge table out.
    constexpr bool excludes_table(const descent& d, const text& name) {
        for (const moving_condition& c : d.conditions) {
            if (c.certain != answer::yes ||
                !(found_.terms[c.term].uses(has::virtual_column) || found_.terms[c.term].is_constant()))
                continue;
            const expr_id named = replace_columns(found_.terms, c.term, [&](expr_id use) {
                return found_.terms[use].index == none && found_.terms[use].name == "_table"
                           ? found_.terms.add_string(name)
                           : use;
            });
            if (evaluator{found_.terms}(named).keeps() == answer::no) return true;
        }
        return false;
    }

    descent_tools tools_;
    survey& found_;
    detail_level wanted_;
};

}  // namespace pushdown::detail
