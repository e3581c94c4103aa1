#pragma once

#include "pushdown/parse/workspace.hpp"
#include "pushdown/print/expression_printer.hpp"
#include "pushdown/rules/gain/driver.hpp"
#include "pushdown/rules/gain/searches.hpp"
#include "pushdown/rules/push_down.hpp"
#include "pushdown/rules/server_limits.hpp"
#include "pushdown/rules/version_hazards.hpp"

namespace pushdown::detail {

enum class rewrite_goal : std::uint8_t { lowest, gain };

/// Conservative: what the query asked for as it was written counts too.
constexpr rewrite_demands demands_of(const relation& query) {
    const plan_view& graph = query.body;
    rewrite_demands demands{.is_rewritten = true};
    for_each_node(graph, query.root, [&](node_id id) {
        for (const expr_id item : graph.operands(graph.nodes[id].clauses().settings)) {
            // A lookup pins this one at its default, which a reader may do.
            demands.changes_settings |= graph[item].name != drops_empty_aggregation;
            demands.varies |= graph[item].name == "additional_table_filters";
        }
        for_each_expression(graph, graph.nodes[id], [&](expr_id term) {
            demands.varies |=
                graph[term].uses(has::query_value | has::array_join | has::randomness | has::unknown_function);
        });
    });
    return demands;
}

/// Fills `result` with the query after the rules. False if the query is to stay as it was written.
constexpr bool apply_rules(const relation& query, rewrite_goal goal, const profile_data& assumed,
                           owned_relation& result, text_store& store, failure& problem, list<trace_entry>& trace) {
    if (versions_for_verdicts(assumed) == 0) return false;
    const rewrite_leeway leeway = leeway_within(query, assumed.leeway);
    if (!leeway.allows_any(assumed.last_version)) return false;
    const outline whole{query};
    if (whole.is_fragile() || may_mean_otherwise(query, assumed)) return false;
    const rewrite_scope scope{assumed, leeway, whole.remote_reads(), whole.may_throw()};
    // What outgrows the server's limits with its views inlined may still fit with them kept.
    for (const bool inlines_views : {true, false}) {
        if (inlines_views && goal == rewrite_goal::gain && !assumed.inlines_views) continue;
        trace.truncate(0);
        result.graph.clear();
        result.head = query;
        result.head.root = query_copier{query.body, result.graph, assumed, false}.copy(query.root);
        if (goal == rewrite_goal::lowest)
            push_down_driver{result.graph, store, problem, scope, inlines_views, trace}.visit(result.head.root,
                                                                                              settings_of(assumed));
        if (problem.failed ||
            (goal == rewrite_goal::gain && !rewrite_driver{result, store, scope, inlines_views, trace}.run()))
            break;
        if (!server_limits::admit(result.get(), leeway.max_query_size)) continue;
        result.head.demands = demands_of(result.get());
        result.head.demands.server = assumed.last_version;
        return true;
    }
    trace.truncate(0);
    return false;
}

constexpr void apply_rules_in(workspace& w, const relation& query, rewrite_goal goal, const profile_data& assumed) {
    w.transform(
        [&](owned_relation& next) { return apply_rules(query, goal, assumed, next, w.store, w.problem, w.trace); });
}

}  // namespace pushdown::detail
