#pragma once

#include "pushdown/parse/binding/joins.hpp"
#include "pushdown/parse/binding/keys.hpp"
#include "pushdown/parse/binding/keyset.hpp"
#include "pushdown/parse/binding/select_list.hpp"
#include "pushdown/parse/declarations.hpp"

/// One SELECT, clause by clause, in the order in which names become visible.
namespace pushdown::detail::binding {

constexpr void declare_with(binding_state& state, expr_id with) {
    for (const expr_id id : state.syntax.operands(with)) {
        const expr& item = state.syntax[id];
        if (item.kind == expr_kind::binding)
            state.here().ctes.push({item.name, state.syntax[state.syntax.operand(id, 0)].node, item.integer != 0});
    }
    declare_aliases_in(state, with, true);
}

constexpr void declare_names(binding_state& state, const node& written, const declarations& declared) {
    if (declared.with != no_expr) declare_with(state, declared.with);
    const range_of<named_column> items = state.syntax.columns_in(written.columns);
    scope& s = state.here();
    if (items.size > 4) s.reserve_aliases(s.aliases.size() + items.size);
    for (int i = 0; i < items.size; ++i) {
        if (items.data[i].name.size > 0) s.declare_alias(items.data[i].name, items.data[i].value);
        if ((state.syntax.exprs[items.data[i].value].traits & has::alias) == 0) continue;
        declare_aliases_in(state, items.data[i].value);
        s.replaces = s.replaces || state.syntax[items.data[i].value].kind == expr_kind::star;
    }
    const select_clauses& in = written.clauses();
    for (const expr_id clause : {in.prewhere, in.where, in.group_by, in.having, in.qualify, in.order_by})
        if (clause != no_expr) declare_aliases_in(state, clause);
    s.windows = declared.windows;
}

constexpr void heed_settings(binding_state& state, expr_id written) {
    for (const expr_id id : state.syntax.operands(written)) {
        const text& name = state.syntax[id].name;
        if (!state.here().settings.heed(name, state.syntax[state.syntax.operand(id, 0)])) state.as_written_only = true;
        if (state.in_view && !state.here().typed && !keeps_types(name)) state.here().settings.may_retype = true;
    }
}

constexpr expr_id bind_settings(binding_state& state, term_binder& terms, expr_id written) {
    if (written == no_expr) return no_expr;
    heed_settings(state, written);
    list<expr_id> items;
    for (const expr_id id : state.syntax.operands(written)) {
        const expr& value = state.syntax[state.syntax.operand(id, 0)];
        const expr_id bound = value.kind == expr_kind::identifier ? state.graph.add_string(value.name)
                                                                  : terms.bind(state.syntax.operand(id, 0));
        items.push(state.graph.add(state.syntax[id], bound));
    }
    return state.graph.add_list(items);
}

/// Whether `left.id`, once printed with `AS id`, would capture a use of the `id` of USING, which differs from it.
constexpr bool hides_merged_column(const plan_view& graph, const node& s) {
    for (const named_column& output : graph.columns_in(s.columns)) {
        const column_match match = find_in_sources(graph, s.input, output.name);
        if (!match.found() || graph.nodes[match.source].kind < node_kind::join ||
            graph[output.value].node == match.source)
            continue;
        if (graph.nodes[match.source].join().kind > join_kind::left || graph[output.value].name != output.name)
            return true;
    }
    return false;
}

constexpr void check_grouping(binding_state& state, const node& s) {
    list<expr_id> keys;
    for (const expr_id key : state.graph.operands(s.clauses().group_by))
        keys.append(s.clauses().groups == grouping::sets ? state.graph.operands(key) : range_of<expr_id>{&key, 1});
    for (int i = 0; i < output_count(state, s); ++i)
        check_grouped(state.graph, output_of(state, s, i), keys, state.problem);
    check_grouped(state.graph, s.clauses().having, keys, state.problem);
    check_grouped(state.graph, s.clauses().order_by, keys, state.problem);
}

/// `names_matter` unless the query only yields a value or a set.
constexpr node bind_select(binding_state& state, term_binder& terms, subquery_binder& queries, const node& written,
                           bool names_matter) {
    node s = written;
    select_clauses& clauses = s.edit_clauses();  // each is bound in its place
    const declarations declared = declarations_of(state.syntax, written);
    s.arguments = no_expr;
    s.columns = {};
    clauses.settings = bind_settings(state, terms, clauses.settings);
    declare_names(state, written, declared);
    state.here().from = s.input =
        written.input == no_node ? no_node : bind_source(state, terms, queries, written.input);
    bind_select_list(state, terms, written, state.syntax.operands(declared.column_names), s, names_matter);
    state.here().in_filter = true;
    clauses.prewhere = terms.bind(clauses.prewhere);
    clauses.where = terms.bind(clauses.where);
    state.here().in_filter = false;
    clauses.group_by =
        clauses.group_by_all ? unaggregated_outputs(state, s) : bind_keys(state, terms, clauses.group_by, s);
    // After the SELECT list, even a typed query means its aliases.
    if (clauses.typed) state.here().settings.prefers_columns = false;
    clauses.having = terms.bind(clauses.having);
    clauses.qualify = terms.bind(clauses.qualify);
    clauses.order_by = bind_keys(state, terms, clauses.order_by, s);
    clauses.limit_by = bind_keys(state, terms, clauses.limit_by, s);
    for (expr_id* count : {&clauses.limit_by_count, &clauses.limit_by_offset, &clauses.limit, &clauses.offset})
        if (*count != no_expr) *count = terms.bind(*count);
    clauses.replaces_columns = state.here().replaces;
    if (!state.here().captures.empty())
        clauses.captures = state.graph.place(state.graph.add_list(state.here().captures), s.span);
    for (const expr_id late : {clauses.having, clauses.qualify, clauses.order_by})
        if (late != no_expr) clauses.traits |= state.graph[late].traits;
    clauses.aggregates = clauses.group_by != no_expr || (clauses.traits & has::aggregate) != 0;
    if (const expr_id cursor = terms.bind(declared.cursor); cursor != no_expr && !state.problem.failed)
        start_after(state, s, cursor);
    if (state.here().uses_merged_column && hides_merged_column(state.graph, s)) s.as_written_only = true;
    if (!state.problem.failed) check_filters(state.graph, s, state.problem);
    if (!state.problem.failed && clauses.typed && clauses.aggregates && !state.context.is_draft)
        check_grouping(state, s);
    return s;
}

}  // namespace pushdown::detail::binding
