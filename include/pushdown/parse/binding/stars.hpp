#pragma once

#include "pushdown/parse/binding/columns.hpp"
#include "pushdown/parse/binding/macros.hpp"
#include "pushdown/support/pattern.hpp"

namespace pushdown::detail::binding {

/// Whether the engine may call a column of this view otherwise than we do, so that `*` must not be written out.
constexpr bool has_doubtful_names(const node& source) {
    return source.table().resolved && source.table().source->is_view() &&
           source.table().source->body.nodes[source.table().source->root].as_written_only;
}

/// What a `*` stands for.
struct star_expansion {
    list<named_column> columns{};
    unsigned traits = 0;
    bool open = false;  ///< It has further columns, whose names are not known.
    bool as_written_only = false;
};

/// Expands one `*` or COLUMNS, with its modifiers.
class star_expander {
public:
    constexpr star_expander(binding_state& state, term_binder& terms) : state_{state}, terms_{terms} {}

    /// `star` is `no_expr` for the `*` that a typed query without `select` implies.
    constexpr star_expansion expand(expr_id star, const source_span& span) && {
        const range_of<expr_id> parts = state_.syntax.operands(star);
        const expr_id head = !parts.empty() && state_.syntax[parts[0]].kind != expr_kind::modifier ? parts[0] : no_expr;
        const bool qualified = head != no_expr && state_.syntax[head].kind == expr_kind::identifier;
        const expr_id chooser = chooser_among(parts);
        node_id from = state_.here().from;
        if (qualified) {
            const list<text> path = path_of(state_, head);
            from = source_labelled(state_.graph, from, {path.size() > 1 ? path[0] : text{}, path.back()});
        }
        if (from == no_node || state_.here().settings.widens_star) result_.open = true;
        list<named_column> found;
        star_columns(from, found, chooser != no_expr);
        if (chooser != no_expr) found = chosen(chooser, found);
        for (named_column& column : found) {
            if (span) state_.graph.place(column.value, span);
            bool wanted = true;
            for (const expr_id part : parts)
                if (state_.syntax[part].kind == expr_kind::modifier) wanted = wanted && modified(part, column);
            if (!wanted) continue;
            result_.traits |= state_.graph[column.value].traits;
            result_.columns.push(column);
        }
        return std::move(result_);
    }

private:
    /// The call of COLUMNS, or `no_expr`.
    constexpr expr_id chooser_among(range_of<expr_id> parts) const {
        for (const expr_id part : parts)
            if (state_.syntax[part].kind == expr_kind::call) return part;
        return no_expr;
    }

    /// COLUMNS takes what a pattern matches in the order of the source, and names in the order given.
    constexpr list<named_column> chosen(expr_id chooser, range_of<named_column> offered) {
        list<named_column> picked;
        for (const expr_id id : state_.syntax.operands(chooser)) {
            const expr& item = state_.syntax[id];
            const int before = picked.size();
            for (const named_column& column : offered)
                if (picks(item, column)) picked.push(column);
            if (item.is_string_literal()) continue;
            // It may be an alias, or one of two columns of that name.
            if (picked.size() != before + 1 || item.operands.count > 0 || is_alias(state_, item.name))
                result_.open = true;
        }
        return picked;
    }

    constexpr void star_columns(node_id from, list<named_column>& out, bool with_computed) {
        for (int i = 0; from == no_node && i < state_.own_columns.size; ++i)
            if (state_.own_columns[i].in_star())
                out.push({state_.own_columns[i].name, state_.own_columns[i].result,
                          state_.graph.add_column_use(own_row, i, state_.own_columns[i])});
        if (from == no_node) return;
        const node& source = state_.graph.nodes[from];
        const range_of<named_column> own = columns_of(state_.graph, from);
        result_.open = result_.open || source.open;
        result_.as_written_only = result_.as_written_only || has_doubtful_names(source);
        if (source.kind >= node_kind::join) star_columns(source.input, out, with_computed);
        if (source.kind == node_kind::join) star_columns(source.right, out, with_computed);
        for (int i = 0; i < own.size; ++i) {
            if (source.kind >= node_kind::join)
                merge_into(out, {from, i});
            else if (own[i].in_star() || (with_computed && own[i].kind == column_kind::materialized))
                out.push(star_column({from, i}));
        }
        // ALIAS columns come after all that are stored.
        for (int i = 0; with_computed && i < own.size; ++i)
            if (own[i].kind == column_kind::alias) out.push(star_column({from, i}));
    }

    constexpr named_column star_column(const column_match& match) {
        const node& source = state_.graph.nodes[match.source];
        const named_column own = columns_of(state_.graph, match.source)[match.index];
        const text& label = source.alias.empty() ? source.name : source.alias;
        string_buffer name;
        if (!label.empty() && needs_qualifier(state_, match.source, own.name)) {
            // The connection's own database is not known by name, so such a column cannot be printed.
            if (source.alias.empty() && source.kind == node_kind::read && has_namesake(match.source)) {
                name << qualified_name{source.database, source.name}.database_or_default() << '.';
                result_.as_written_only = true;
            }
            name << label << '.' << own.name;
        }
        return {.name = name.empty() ? own.name : state_.context.store.keep(name),
                .result = own.result,
                .value = use_of(state_, match)};
    }

    constexpr bool has_namesake(node_id source) {
        bool found = false;
        for_each_source(state_.graph, state_.here().from, [&](node_id id) {
            const node& other = state_.graph.nodes[id];
            const text& name = state_.graph.nodes[source].name;
            found =
                found || (id != source && other.kind < node_kind::join && (other.name == name || other.alias == name));
        });
        return found;
    }

    /// A USING column stands once for both sides', before all others; an element without an alias stands for its array.
    constexpr void merge_into(list<named_column>& out, const column_match& match) {
        const named_column merged = columns_of(state_.graph, match.source)[match.index];
        const bool is_using = state_.graph.nodes[match.source].kind == node_kind::join;
        const auto whole = [&] {
            return named_column{.name = merged.name, .result = merged.result, .value = use_of(state_, match)};
        };
        for (int i = out.size() - 1; i >= 0; --i) {
            if (is_using && contains_same(state_.graph, state_.graph.operands(merged.value), out[i].value))
                out.erase(i);
            else if (!is_using && merged.named_by_engine && same(state_.graph, out[i].value, merged.value))
                out[i] = whole();
        }
        if (is_using) out.insert(match.index < out.size() ? match.index : out.size(), whole());
    }

    /// Whether a name or a pattern picks the column. With a pattern beyond the matcher, the columns are not known.
    constexpr bool picks(const expr& item, const named_column& column) {
        const text& name = state_.graph[column.value].name;
        if (!item.is_string_literal()) return item.name == name;
        pattern_matcher matcher{item.name, name};
        const bool found = matcher.search();
        result_.open = result_.open || !matcher.understood();
        return found;
    }

    /// Applies EXCEPT, REPLACE or APPLY, and says whether the column stays.
    constexpr bool modified(expr_id modifier, named_column& column) {
        const text& how = state_.syntax[modifier].name;
        if (how == "APPLY") return applied(state_.syntax.operands(modifier), column);
        for (const expr_id id : state_.syntax.operands(modifier)) {
            if (how == "EXCEPT" && picks(state_.syntax[id], column)) return false;
            if (state_.syntax[id].kind != expr_kind::alias || state_.syntax[id].name != state_.graph[column.value].name)
                continue;
            column.name = state_.syntax[id].name;
            column.value = terms_.bind(id);
            column.result = state_.graph[column.value].result;
        }
        return true;
    }

    /// A function's name or a lambda. With anything else, the columns are not known.
    constexpr bool applied(range_of<expr_id> given, named_column& column) {
        const expr& how = state_.syntax[given.empty() ? expr_id{} : given[0]];
        const expr_id argument = column.value;
        result_.as_written_only = true;
        if (given.size == 1 && how.kind == expr_kind::identifier) {
            column.value = terms_.bind_applied(how, argument);
        } else if (given.size == 1 && how.kind == expr_kind::lambda && how.operands.count == 2) {
            column.value = bind_body(state_, terms_, given[0], {&argument, 1});
        } else {
            result_.open = true;
            result_.traits |= has::unknown_function;
            return false;
        }
        string_buffer name;
        name << state_.graph[column.value].name << '(' << column.name << ')';
        column.name = state_.context.store.keep(name);
        column.result = state_.graph[column.value].result;
        return true;
    }

    binding_state& state_;
    term_binder& terms_;
    star_expansion result_;
};

/// Appends the values that a `*` among arguments or keys stands for.
constexpr void bind_star(binding_state& state, term_binder& terms, expr_id star, list<expr_id>& out) {
    const star_expansion found = star_expander{state, terms}.expand(star, state.syntax[star].span);
    state.as_written_only = state.as_written_only || found.open;
    for (const named_column& column : found.columns) out.push(column.value);
}

}  // namespace pushdown::detail::binding
