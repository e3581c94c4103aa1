#pragma once

#include "pushdown/parse/expression_binder.hpp"
#include "pushdown/support/pattern.hpp"

namespace pushdown::detail {

/// Binds a SELECT list: expands `*`, and names each column as the engine would.
class select_list_binder : public expression_binder {
public:
    using expression_binder::expression_binder;

protected:
    constexpr ~select_list_binder() = default;

    /// `names_matter` unless the query only yields a value or a set.
    constexpr void bind_select_list(const node& written, node& s, bool names_matter) {
        const range_of<named_column> items = syntax->columns_in(written.columns);
        if (items.empty() || (items.size == 1 && is_bare_star(items[0].value))) {
            s.passes_input = star_passes_input();
            s.open = s.passes_input && graph.nodes[s.input].open;
            if (s.passes_input) return;
        }
        list<named_column> outputs;
        outputs.reserve(items.size);
        graph.reserve(items.size + 8, items.size);
        if (items.empty()) expand_star(none, s, outputs);
        for (int i = 0; i < items.size && !problem.failed; ++i) {
            const named_column& item = items.data[i];
            if (syntax->exprs[item.value].kind == expr_kind::star) {
                expand_star(item.value, s, outputs);
                continue;
            }
            const expr_id value = item.name.size == 0 ? bind(item.value) : bind_aliased(item.name, item.value);
            outputs.push({.name = item.name, .result = graph.exprs[value].result, .value = value});
            if (item.name.size == 0) name_output(outputs.back(), item.value, s, names_matter);
        }
        for (int i = 0; i < outputs.size(); ++i) s.traits |= graph.exprs[outputs[i].value].traits;
        s.columns = graph.add_columns(outputs);
    }

private:
    struct spelling {
        string_buffer name;
        bool changed = false;  ///< It was written with aliases or qualifiers, which printing does not give back.
        bool guessed = false;  ///< The engine's name for it is not known.
    };

    constexpr bool is_bare_star(expr_id id) const {
        return (*syntax)[id].kind == expr_kind::star && (*syntax)[id].operands.count == 0;
    }
    constexpr bool has_one_source() { return here().from != none && graph.nodes[here().from].kind < node_kind::join; }

    constexpr bool star_passes_input() {
        if (!has_one_source()) return false;
        const node& source = graph.nodes[here().from];
        const bool may_hide = source.resolved && !source.source->is_view();
        if (!may_hide && here().aliases.empty()) return true;
        for (const named_column& column : columns_of(graph, here().from))
            if (column.kind > column_kind::defaulted || (!here().aliases.empty() && is_alias(column.name)))
                return false;
        return true;
    }

    constexpr bool is_alias(const text& name) { return here().alias_names.find(name) != none; }

    constexpr void name_output(named_column& output, expr_id written, node& s, bool names_matter) {
        const expr& e = (*syntax)[written];
        if (e.kind == expr_kind::alias || (e.kind == expr_kind::identifier && e.operands.count == 0)) {
            output.name = e.name;
            return;
        }
        spelling spelled{.changed = !has_one_source() && here().from != none};
        spell(written, spelled);
        const text& bound_name = graph[output.value].name;
        output.name = spelled.name.str() == bound_name ? bound_name : context.store.keep(spelled.name);
        output.named_by_engine = !names_matter || (!spelled.changed && (here().outer == none || spelled.guessed));
        if (spelled.guessed && names_matter && (spelled.changed || here().outer != none)) s.as_written_only = true;
    }

    /// The engine names an expression by its calls, as written, with aliases left standing.
    constexpr void spell(expr_id id, spelling& out) {
        const expr& e = (*syntax)[id];
        const range_of<expr_id> operands = syntax->operands(id);
        if (e.kind == expr_kind::identifier) return spell_identifier(id, out);
        if (e.kind == expr_kind::alias) {
            out.name << e.name;
            out.changed = true;
        } else if (e.kind == expr_kind::literal) {
            print_literal(out.name, e);
            out.guessed =
                out.guessed || (e.result == types::float64 && (e.name.ends_with("0") || !e.name.contains('.')));
        } else {
            const function& callee = find_function(e.name);
            const bool bracketed = callee.role == op::array || (callee.role == op::tuple && operands.size > 1);
            out.guessed = out.guessed || e.kind != expr_kind::call || (bracketed && e.size > operands.size + 1);
            out.changed = out.changed ||
                          (e.kind == expr_kind::call && (callee.kind == function_kind::unknown ||
                                                         (callee.name.size == e.name.size && callee.name != e.name)));
            out.name << (bracketed                   ? text{}
                         : e.kind == expr_kind::call ? e.name
                                                     : text{"_expression"})
                     << (callee.role == op::array ? '[' : '(');
            for (int i = 0; i < operands.size; ++i) {
                if (i > 0) out.name << (i == e.index ? text{")("} : text{", "});
                if (e.kind == expr_kind::lambda)
                    out.changed = out.changed || !here().aliases.empty() || here().outer != none;
                else if (e.kind == expr_kind::window && i == 3)
                    out.changed = true;
                else
                    spell(operands[i], out);
            }
            out.name << (callee.role == op::array ? ']' : ')');
        }
    }

    /// A qualifier stays in the name only where the bare name would mean something else.
    constexpr void spell_identifier(expr_id id, spelling& out) {
        const list<text> path = path_of(id);
        int first = 0;
        for (int parts = 1; parts <= 2 && parts < path.size(); ++parts) {
            const node_id source =
                source_labelled(graph, here().from, {parts == 2 ? path[0] : text{}, path[parts - 1]});
            if (source != none) first = needs_qualifier(source, path[parts]) ? parts - 1 : parts;
        }
        for (int i = first; i < path.size(); ++i) out.name << (i > first ? text{"."} : text{}) << path[i];
        out.changed = out.changed || path.size() > 1 || is_alias(path[0]) || outer_alias(path[0]).first != none;
    }

    constexpr bool needs_qualifier(node_id source, const text& name) {
        if (is_alias(name)) return true;
        int sources = 0;
        bool elsewhere = false;
        bool leftmost = false;
        for_each_source(graph, here().from, [&](node_id id) {
            if (graph.nodes[id].kind >= node_kind::join) return;
            if (sources++ == 0) leftmost = id == source;
            elsewhere = elsewhere || (id != source && find_column(columns_of(graph, id), name) != none);
        });
        return elsewhere && !(leftmost && sources == 2);
    }

    /// `star` is `none` for the `*` that a typed query without `select` implies.
    constexpr void expand_star(expr_id star, node& s, list<named_column>& outputs) {
        const range_of<expr_id> parts = syntax->operands(star);
        const expr_id head = !parts.empty() && (*syntax)[parts[0]].kind != expr_kind::modifier ? parts[0] : none;
        const bool qualified = head != none && (*syntax)[head].kind == expr_kind::identifier;
        node_id from = here().from;
        if (qualified) {
            const list<text> path = path_of(head);
            from = source_labelled(graph, from, {path.size() > 1 ? path[0] : text{}, path.back()});
        }
        if (from == none) s.open = true;
        list<named_column> found;
        star_columns(from, s, found);
        for (named_column& column : found) {
            bool wanted = head == none || qualified || selects(head, column);
            for (const expr_id part : parts)
                if (part != head) wanted = wanted && modified(part, column, s);
            if (wanted) outputs.push(column);
        }
        s.as_written_only = s.as_written_only || s.open;
    }

    constexpr void star_columns(node_id from, node& s, list<named_column>& out) {
        if (from == none) return;
        const node& source = graph.nodes[from];
        const range_of<named_column> own = columns_of(graph, from);
        s.open = s.open || source.open;
        if (source.kind >= node_kind::join) star_columns(source.input, s, out);
        if (source.kind == node_kind::join) star_columns(source.right, s, out);
        for (int i = 0; i < own.size; ++i) {
            if (source.kind >= node_kind::join) {
                merge_into(out, {from, i});
            } else if (own[i].in_star()) {
                string_buffer name;
                const text& label = source.alias.empty() ? source.name : source.alias;
                if (!label.empty() && needs_qualifier(from, own[i].name)) name << label << '.' << own[i].name;
                out.push({.name = name.empty() ? own[i].name : context.store.keep(name),
                          .result = own[i].result,
                          .value = use_of({from, i})});
            }
        }
    }

    /// A USING column stands once for both sides'; an element without an alias stands for its array.
    constexpr void merge_into(list<named_column>& out, const column_match& match) {
        const named_column& merged = columns_of(graph, match.source)[match.index];
        const bool is_using = graph.nodes[match.source].kind == node_kind::join;
        for (int i = out.size() - 1; i >= 0; --i) {
            if (is_using && same(graph, out[i].value, graph.operand(merged.value, 1)))
                out.erase(i);
            else if (is_using ? same(graph, out[i].value, graph.operand(merged.value, 0))
                              : merged.named_by_engine && same(graph, out[i].value, merged.value))
                out[i] = {.name = merged.name, .result = merged.result, .value = use_of(match)};
        }
    }

    /// Whether the names or patterns under `chooser` pick the column.
    constexpr bool selects(expr_id chooser, const named_column& column) {
        const text& name = graph[column.value].name;
        for (const expr_id id : syntax->operands(chooser)) {
            const expr& item = (*syntax)[id];
            if (item.is_string_literal() ? pattern_matcher{item.name, name}.search() : item.name == name) return true;
        }
        return false;
    }

    /// Applies EXCEPT, REPLACE or APPLY, and says whether the column stays.
    constexpr bool modified(expr_id modifier, named_column& column, node& s) {
        const text& how = (*syntax)[modifier].name;
        if (how == "EXCEPT") return !selects(modifier, column);
        if (how == "APPLY") {
            s.open = true;
            s.traits |= has::unknown_function;
            return false;
        }
        for (const expr_id id : syntax->operands(modifier)) {
            if ((*syntax)[id].kind != expr_kind::alias || (*syntax)[id].name != graph[column.value].name) continue;
            column.name = (*syntax)[id].name;
            column.value = bind(id);
            column.result = graph[column.value].result;
        }
        return true;
    }
};

}  // namespace pushdown::detail
