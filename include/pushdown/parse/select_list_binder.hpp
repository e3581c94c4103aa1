#pragma once

#include "pushdown/parse/column_namer.hpp"
#include "pushdown/support/pattern.hpp"

namespace pushdown::detail {

/// Binds a SELECT list: its expressions, and `*` with its modifiers.
class select_list_binder : public column_namer {
public:
    using column_namer::column_namer;

protected:
    constexpr ~select_list_binder() = default;

    /// A SELECT with `arguments` gives its columns those names, in order.
    constexpr void bind_select_list(const node& written, node& s, bool names_matter) {
        const range_of<named_column> items = syntax->columns_in(written.columns);
        if (written.arguments == no_expr && (items.empty() || (items.size == 1 && is_bare_star(items[0].value)))) {
            s.passes_input = star_passes_input();
            s.open = s.passes_input && graph.nodes[s.input].open;
            s.as_written_only =
                s.as_written_only || (in_view && s.passes_input && has_doubtful_names(graph.nodes[s.input]));
            if (s.passes_input) return;
        }
        list<named_column> outputs;
        outputs.reserve(items.size);
        graph.reserve(items.size + 8, items.size);
        if (items.empty()) expand_star(no_expr, s, outputs);
        for (int i = bind_plain_columns(items, 0, s, outputs); i < items.size && !problem.failed;
             i = bind_plain_columns(items, i + 1, s, outputs))
            bind_item(items.data[i], s, outputs, names_matter);
        if (outputs.empty() && !s.open) problem.report(s.position, "this SELECT is left without columns");
        if (written.arguments != no_expr) rename(outputs, syntax->operands(written.arguments), s);
        if (here().settings.changes_types())
            for (named_column& output : outputs) allow_nulls(output, s);
        s.columns = graph.add_columns(outputs);
    }

    constexpr void bind_star(expr_id star, list<expr_id>& out) override {
        node around;
        list<named_column> columns;
        expand_star(star, around, columns);
        as_written_only = as_written_only || around.open;
        for (const named_column& column : columns) out.push(column.value);
    }

private:
    /// Binds the items from `first` on that are just a column of the only source, perhaps renamed, and returns where it
    /// stopped. They are most of a wide view, and need nothing of what aliases do.
    constexpr int bind_plain_columns(range_of<named_column> items, int first, node& s, list<named_column>& outputs) {
        if (first == items.size || !has_one_source()) return first;
        scope& names = here();
        const range_of<named_column> columns = columns_of(graph, names.from);
        int i = first;
        for (; i < items.size; ++i) {
            const named_column& item = items.data[i];
            const expr& written = syntax->exprs[item.value];
            if (written.kind != expr_kind::identifier || written.operands.count > 0 ||
                (!names.settings.prefers_columns && names.find_alias(written.name) != none))
                break;
            const int index = find_column(columns, written.name, names.hint);
            if (index == none) break;
            names.hint = index + 1;
            outputs.push({item.name.size > 0 ? item.name : written.name, columns.data[index].result,
                          graph.add_column_use(names.from, index, columns.data[index])});
        }
        if (i > first) s.traits |= has::column;
        return i;
    }

    constexpr void bind_item(const named_column& item, node& s, list<named_column>& outputs, bool names_matter) {
        const expr& written = syntax->exprs[item.value];
        if (written.kind == expr_kind::star) return expand_star(item.value, s, outputs);
        const expr_id value = item.name.size == 0 ? bind(item.value) : bind_aliased(item.name, item.value);
        s.traits |= graph.exprs[value].traits;
        outputs.push({.name = item.name, .result = graph.exprs[value].result, .value = value});
        if (item.name.size == 0) name_output(outputs.back(), item.value, s, names_matter);
        if (item.name.size == 0 && here().replaces) s.as_written_only = true;  // its name may show the replacement
        if (written.kind == expr_kind::call && written.name == "untuple") s.open = s.as_written_only = true;
    }

    /// Some settings bring in NULLs. A column is then Nullable, and the type of what is computed from it is not known.
    constexpr void allow_nulls(named_column& output, const node& s) {
        const binding_settings& set = here().settings;
        const expr& value = graph[output.value];
        if (set.may_retype && value.kind != expr_kind::column) return void(output.result = {});
        const auto is_padded = [&](const expr& used) { return is_padded_by_join(graph, here().from, used.node); };
        const auto casts_null = [&](expr_id id) {
            return graph[id].role == op::cast &&
                   (graph[graph.operand(id, 0)].result.is_nullable() || !graph[graph.operand(id, 0)].result.is_known());
        };
        const bool gains_nulls =
            (set.join_use_nulls &&
             !all_columns(graph, output.value, [&](const expr& used) { return !is_padded(used); })) ||
            (set.group_by_use_nulls && s.groups != grouping::plain && value.uses(has::column) &&
             value.callee->kind != function_kind::aggregate) ||
            (set.cast_keep_nullable && any_term(graph, output.value, has::column, casts_null));
        if (!gains_nulls || value.result.is_nullable()) return;
        const bool is_scalar = value.result.is_number() || value.result.is_string() || value.result.is_temporal();
        output.result = value.kind == expr_kind::column && is_scalar ? value.result.or_null() : type{};
    }

    constexpr void rename(list<named_column>& outputs, range_of<expr_id> names, const node& s) {
        if (names.size != outputs.size() && !s.open)
            return problem.report(s.position, "this query has ", outputs.size(), " columns, and is given ", names.size,
                                  " names");
        for (int i = 0; i < outputs.size() && i < names.size; ++i) outputs[i].name = (*syntax)[names[i]].name;
    }

    /// Whether the engine may call a column of this view otherwise than we do, so that `*` must not be written out.
    static constexpr bool has_doubtful_names(const node& source) {
        return source.resolved && source.source->is_view() &&
               source.source->body.nodes[source.source->root].as_written_only;
    }

    constexpr bool is_bare_star(expr_id id) const {
        return (*syntax)[id].kind == expr_kind::star && (*syntax)[id].operands.count == 0;
    }
    constexpr bool star_passes_input() {
        if (!has_one_source() || here().settings.widens_star) return false;
        const bool may_hide = is_table(graph, here().from);
        if (!may_hide && here().aliases.empty()) return true;
        for (const named_column& column : columns_of(graph, here().from))
            if (column.kind > column_kind::defaulted || (!here().aliases.empty() && is_alias(column.name)))
                return false;
        return true;
    }

    /// `star` is `none` for the `*` that a typed query without `select` implies.
    constexpr void expand_star(expr_id star, node& s, list<named_column>& outputs) {
        const range_of<expr_id> parts = syntax->operands(star);
        const expr_id head = !parts.empty() && (*syntax)[parts[0]].kind != expr_kind::modifier ? parts[0] : no_expr;
        const bool qualified = head != no_expr && (*syntax)[head].kind == expr_kind::identifier;
        const expr_id chooser = chooser_among(parts);
        node_id from = here().from;
        if (qualified) {
            const list<text> path = path_of(head);
            from = source_labelled(graph, from, {path.size() > 1 ? path[0] : text{}, path.back()});
        }
        if (from == no_node || here().settings.widens_star) s.open = true;
        list<named_column> found;
        star_columns(from, s, found, chooser != no_expr);
        if (chooser != no_expr) found = chosen(chooser, found, s);
        for (named_column& column : found) {
            bool wanted = true;
            for (const expr_id part : parts)
                if ((*syntax)[part].kind == expr_kind::modifier) wanted = wanted && modified(part, column, s);
            if (!wanted) continue;
            s.traits |= graph[column.value].traits;
            outputs.push(column);
        }
        s.as_written_only = s.as_written_only || s.open;
    }

    /// The call of COLUMNS, or `no_expr`.
    constexpr expr_id chooser_among(range_of<expr_id> parts) const {
        for (const expr_id part : parts)
            if ((*syntax)[part].kind == expr_kind::call) return part;
        return no_expr;
    }

    /// COLUMNS takes what a pattern matches in the order of the source, and names in the order given.
    constexpr list<named_column> chosen(expr_id chooser, range_of<named_column> offered, node& s) {
        list<named_column> picked;
        for (const expr_id id : syntax->operands(chooser)) {
            const expr& item = (*syntax)[id];
            const int before = picked.size();
            for (const named_column& column : offered)
                if (picks(item, column, s)) picked.push(column);
            if (item.is_string_literal()) continue;
            // It may be an alias, or one of two columns of that name.
            if (picked.size() != before + 1 || item.operands.count > 0 || is_alias(item.name)) s.open = true;
        }
        return picked;
    }

    constexpr void star_columns(node_id from, node& s, list<named_column>& out, bool with_computed) {
        for (int i = 0; from == no_node && i < own_columns.size; ++i)
            if (own_columns[i].in_star())
                out.push(
                    {own_columns[i].name, own_columns[i].result, graph.add_column_use(own_row, i, own_columns[i])});
        if (from == no_node) return;
        const node& source = graph.nodes[from];
        const range_of<named_column> own = columns_of(graph, from);
        s.open = s.open || source.open;
        s.as_written_only = s.as_written_only || has_doubtful_names(source);
        if (source.kind >= node_kind::join) star_columns(source.input, s, out, with_computed);
        if (source.kind == node_kind::join) star_columns(source.right, s, out, with_computed);
        for (int i = 0; i < own.size; ++i) {
            if (source.kind >= node_kind::join)
                merge_into(out, {from, i});
            else if (own[i].in_star() || (with_computed && own[i].kind == column_kind::materialized))
                out.push(star_column({from, i}, s));
        }
        // ALIAS columns come after all that are stored.
        for (int i = 0; with_computed && i < own.size; ++i)
            if (own[i].kind == column_kind::alias) out.push(star_column({from, i}, s));
    }

    constexpr named_column star_column(const column_match& match, node& s) {
        const node& source = graph.nodes[match.source];
        const named_column own = columns_of(graph, match.source)[match.index];
        const text& label = source.alias.empty() ? source.name : source.alias;
        string_buffer name;
        if (!label.empty() && needs_qualifier(match.source, own.name)) {
            // The connection's own database is not known by name, so such a column cannot be printed.
            if (source.alias.empty() && source.kind == node_kind::read && has_namesake(match.source)) {
                name << qualified_name{source.database, source.name}.database_or_default() << '.';
                s.as_written_only = true;
            }
            name << label << '.' << own.name;
        }
        return {
            .name = name.empty() ? own.name : context.store.keep(name), .result = own.result, .value = use_of(match)};
    }

    constexpr bool has_namesake(node_id source) {
        bool found = false;
        for_each_source(graph, here().from, [&](node_id id) {
            const node& other = graph.nodes[id];
            const text& name = graph.nodes[source].name;
            found =
                found || (id != source && other.kind < node_kind::join && (other.name == name || other.alias == name));
        });
        return found;
    }

    /// A USING column stands once for both sides', before all others; an element without an alias stands for its array.
    constexpr void merge_into(list<named_column>& out, const column_match& match) {
        const named_column merged = columns_of(graph, match.source)[match.index];
        const bool is_using = graph.nodes[match.source].kind == node_kind::join;
        const auto whole = [&] {
            return named_column{.name = merged.name, .result = merged.result, .value = use_of(match)};
        };
        for (int i = out.size() - 1; i >= 0; --i) {
            if (is_using && contains_same(graph, graph.operands(merged.value), out[i].value))
                out.erase(i);
            else if (!is_using && merged.named_by_engine && same(graph, out[i].value, merged.value))
                out[i] = whole();
        }
        if (is_using) out.insert(match.index < out.size() ? match.index : out.size(), whole());
    }

    /// Whether a name or a pattern picks the column. With a pattern beyond the matcher, the columns are not known.
    constexpr bool picks(const expr& item, const named_column& column, node& s) const {
        const text& name = graph[column.value].name;
        if (!item.is_string_literal()) return item.name == name;
        pattern_matcher matcher{item.name, name};
        const bool found = matcher.search();
        s.open = s.open || !matcher.understood();
        return found;
    }

    /// Applies EXCEPT, REPLACE or APPLY, and says whether the column stays.
    constexpr bool modified(expr_id modifier, named_column& column, node& s) {
        const text& how = (*syntax)[modifier].name;
        if (how == "APPLY") return applied(syntax->operands(modifier), column, s);
        for (const expr_id id : syntax->operands(modifier)) {
            if (how == "EXCEPT" && picks((*syntax)[id], column, s)) return false;
            if ((*syntax)[id].kind != expr_kind::alias || (*syntax)[id].name != graph[column.value].name) continue;
            column.name = (*syntax)[id].name;
            column.value = bind(id);
            column.result = graph[column.value].result;
        }
        return true;
    }

    /// A function's name or a lambda. With anything else, the columns are not known.
    constexpr bool applied(range_of<expr_id> given, named_column& column, node& s) {
        const expr& how = (*syntax)[given.empty() ? expr_id{} : given[0]];
        const expr_id argument = column.value;
        s.as_written_only = true;
        if (given.size == 1 && how.kind == expr_kind::identifier) {
            expr head{.kind = expr_kind::call,
                      .name = how.name,
                      .callee = &find_function(how.name),
                      .position = how.position};
            column.value = call_over(head, {&argument, 1});
        } else if (given.size == 1 && how.kind == expr_kind::lambda && how.operands.count == 2) {
            column.value = bind_body(given[0], {&argument, 1});
        } else {
            s.open = true;
            s.traits |= has::unknown_function;
            return false;
        }
        string_buffer name;
        name << graph[column.value].name << '(' << column.name << ')';
        column.name = context.store.keep(name);
        column.result = graph[column.value].result;
        return true;
    }
};

}  // namespace pushdown::detail
