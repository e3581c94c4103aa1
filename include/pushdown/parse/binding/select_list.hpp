#pragma once

#include "pushdown/parse/binding/column_names.hpp"
#include "pushdown/parse/binding/stars.hpp"

/// The columns of a SELECT.
namespace pushdown::detail::binding {

constexpr bool is_bare_star(const binding_state& state, expr_id id) {
    return state.syntax[id].kind == expr_kind::star && state.syntax[id].operands.count == 0;
}

constexpr bool star_passes_input(const binding_state& state) {
    if (!has_one_source(state) || state.here().settings.widens_star) return false;
    const bool may_hide = is_table(state.graph, state.here().from);
    if (!may_hide && state.here().aliases.empty()) return true;
    for (const named_column& column : columns_of(state.graph, state.here().from))
        if (column.kind > column_kind::defaulted || (!state.here().aliases.empty() && is_alias(state, column.name)))
            return false;
    return true;
}

/// Binds the items from `first` on that are just a column of the only source, perhaps renamed, and returns where it
/// stopped. They are most of a wide view, and need nothing of what aliases do.
constexpr int bind_plain_columns(binding_state& state, range_of<named_column> items, int first, node& s,
                                 list<named_column>& outputs) {
    if (first == items.size || !has_one_source(state)) return first;
    scope& names = state.here();
    const range_of<named_column> columns = columns_of(state.graph, names.from);
    int i = first;
    for (; i < items.size; ++i) {
        const named_column& item = items.data[i];
        const expr& written = state.syntax.exprs[item.value];
        if (written.kind != expr_kind::identifier || written.operands.count > 0 ||
            (!names.settings.prefers_columns && names.find_alias(written.name) != none))
            break;
        const int index = find_column(columns, written.name, names.hint);
        if (index == none) break;
        names.hint = index + 1;
        outputs.push({item.name.size > 0 ? item.name : written.name, columns.data[index].result,
                      state.graph.add_column_use(names.from, index, columns.data[index], written.span)});
    }
    if (i > first) s.edit_clauses().traits |= has::column;
    return i;
}

constexpr void add_star(binding_state& state, term_binder& terms, expr_id star, node& s, list<named_column>& outputs) {
    const star_expansion found =
        star_expander{state, terms}.expand(star, star == no_expr ? s.span : state.syntax[star].span);
    outputs.append(found.columns);
    s.edit_clauses().traits |= found.traits;
    s.open = s.open || found.open;
    s.as_written_only = s.as_written_only || found.as_written_only || s.open;
}

constexpr void bind_item(binding_state& state, term_binder& terms, const named_column& item, node& s,
                         list<named_column>& outputs, bool names_matter) {
    const expr& written = state.syntax.exprs[item.value];
    if (written.kind == expr_kind::star) return add_star(state, terms, item.value, s, outputs);
    const expr_id value = item.name.size == 0 ? terms.bind(item.value) : terms.bind_aliased(item.name, item.value);
    s.edit_clauses().traits |= state.graph.exprs[value].traits;
    outputs.push({.name = item.name, .result = state.graph.exprs[value].result, .value = value});
    if (item.name.size == 0) name_output(state, outputs.back(), item.value, s, names_matter);
    if (item.name.size == 0 && state.here().replaces) s.as_written_only = true;  // its name may show the replacement
    if (written.kind == expr_kind::call && written.name == "untuple") s.open = s.as_written_only = true;
}

/// Some settings bring in NULLs. A column is then Nullable, and the type of what is computed from it is not known.
constexpr void allow_nulls(binding_state& state, named_column& output, const node& s) {
    const binding_settings& set = state.here().settings;
    const expr& value = state.graph[output.value];
    if (set.may_retype && value.kind != expr_kind::column) return void(output.result = {});
    const auto is_padded = [&](const expr& used) {
        return is_padded_by_join(state.graph, state.here().from, used.node);
    };
    const auto casts_null = [&](expr_id id) {
        return state.graph[id].role == op::cast && (state.graph[state.graph.operand(id, 0)].result.is_nullable() ||
                                                    !state.graph[state.graph.operand(id, 0)].result.is_known());
    };
    const bool gains_nulls = (set.join_use_nulls && !all_columns(state.graph, output.value,
                                                                 [&](const expr& used) { return !is_padded(used); })) ||
                             (set.group_by_use_nulls && s.clauses().groups != grouping::plain &&
                              value.uses(has::column) && value.callee->kind != function_kind::aggregate) ||
                             (set.cast_keep_nullable && any_term(state.graph, output.value, has::column, casts_null));
    if (!gains_nulls || value.result.is_nullable()) return;
    const bool is_scalar = value.result.is_number() || value.result.is_string() || value.result.is_temporal();
    output.result = value.kind == expr_kind::column && is_scalar ? value.result.or_null() : type{};
}

constexpr void rename_outputs(binding_state& state, list<named_column>& outputs, range_of<expr_id> names,
                              const node& s) {
    if (names.size != outputs.size() && !s.open)
        return state.problem.report(s.span.begin, "this query has ", outputs.size(), " columns, and is given ",
                                    names.size, " names");
    for (int i = 0; i < outputs.size() && i < names.size; ++i) outputs[i].name = state.syntax[names[i]].name;
}

/// With `names`, the columns are called so, in order.
constexpr void bind_select_list(binding_state& state, term_binder& terms, const node& written, range_of<expr_id> names,
                                node& s, bool names_matter) {
    const range_of<named_column> items = state.syntax.columns_in(written.columns);
    if (names.empty() && (items.empty() || (items.size == 1 && is_bare_star(state, items[0].value)))) {
        s.passes_input = star_passes_input(state);
        s.open = s.passes_input && state.graph.nodes[s.input].open;
        s.as_written_only =
            s.as_written_only || (state.in_view && s.passes_input && has_doubtful_names(state.graph.nodes[s.input]));
        if (s.passes_input) return;
    }
    list<named_column> outputs;
    outputs.reserve(items.size);
    state.graph.reserve(items.size + 8, items.size);
    if (items.empty()) add_star(state, terms, no_expr, s, outputs);
    for (int i = bind_plain_columns(state, items, 0, s, outputs); i < items.size && !state.problem.failed;
         i = bind_plain_columns(state, items, i + 1, s, outputs))
        bind_item(state, terms, items.data[i], s, outputs, names_matter);
    if (outputs.empty() && !s.open) state.problem.report(s.span.begin, "this SELECT is left without columns");
    if (!names.empty()) rename_outputs(state, outputs, names, s);
    if (state.here().settings.changes_types())
        for (named_column& output : outputs) allow_nulls(state, output, s);
    s.columns = state.graph.add_columns(outputs);
}

}  // namespace pushdown::detail::binding
