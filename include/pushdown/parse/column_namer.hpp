#pragma once

#include "pushdown/parse/expression_binder.hpp"
#include "pushdown/parse/syntax_builder.hpp"

namespace pushdown::detail {

/// Names a column that has no alias as the engine does: by its calls, as written, with aliases left standing.
class column_namer : public expression_binder {
public:
    using expression_binder::expression_binder;

protected:
    constexpr ~column_namer() = default;

    /// `names_matter` unless the query only yields a value or a set.
    constexpr void name_output(named_column& output, expr_id written, node& s, bool names_matter) {
        const expr& e = (*syntax)[written];
        const bool is_bare = e.kind == expr_kind::identifier && e.operands.count == 0;
        if (e.kind == expr_kind::alias || is_bare) {
            output.name = e.name;
            return;
        }
        spelling spelled{.changed = !has_one_source() && here().from != no_node};
        spell(written, spelled);
        // The engine numbers the subqueries in such a name, so that a change anywhere in the query may show in it.
        if (e.uses(has::own_name | has::subquery)) spelled.changed = spelled.guessed = true;
        const text& bound_name = graph[output.value].name;
        output.name = spelled.name.str() == bound_name ? bound_name : context.store.keep(spelled.name);
        const bool is_outermost = here().outer == none && !in_view;
        output.named_by_engine = !names_matter || (!spelled.changed && here().outer == none);
        if (spelled.guessed && names_matter && (spelled.changed || !is_outermost)) s.as_written_only = true;
    }

    constexpr bool has_one_source() {
        return here().from != no_node && graph.nodes[here().from].kind < node_kind::join;
    }
    constexpr bool is_alias(const text& name) { return here().find_alias(name) != none; }

    /// A qualifier stays in the name only where the bare name would mean something else.
    constexpr bool needs_qualifier(node_id source, const text& name) {
        if (is_alias(name)) return true;
        int sources = 0;
        bool elsewhere = false;
        bool leftmost = false;
        bool hidden = false;  // by an ARRAY JOIN, or by a USING column that is the right side's
        for_each_source(graph, here().from, [&](node_id id) {
            const node_kind kind = graph.nodes[id].kind;
            if (kind < node_kind::join && sources++ == 0) leftmost = id == source;
            if (id == source || find_column(columns_of(graph, id), name) == none) return;
            elsewhere = elsewhere || kind < node_kind::join;
            hidden = hidden || kind == node_kind::array_join ||
                     (kind == node_kind::join && graph.nodes[id].join == join_kind::right);
        });
        return hidden || (elsewhere && (!leftmost || sources != 2));
    }

private:
    struct spelling {
        string_buffer name{};
        bool changed = false;  ///< It was written with aliases or qualifiers, which printing does not give back.
        bool guessed = false;  ///< The engine's name for it is not known.
    };

    constexpr void spell(expr_id id, spelling& out) {
        const expr& e = (*syntax)[id];
        const range_of<expr_id> operands = syntax->operands(id);
        switch (e.kind) {
        case expr_kind::identifier: return spell_identifier(id, out);
        case expr_kind::literal: return spell_literal(e, out);
        case expr_kind::call: return spell_call(e, operands, out);
        case expr_kind::window: return spell_window(e, operands, out);
        case expr_kind::lambda:
            out.name << "lambda(tuple(";
            spell_each({operands.data, operands.size - 1}, out);
            out.name << "), ";
            spell(operands[operands.size - 1], out);
            out.name << ')';
            return;
        case expr_kind::member:
            spell(operands[0], out);
            out.name << '.' << e.name;
            return;
        default:
            out.name << (e.name.empty() ? text{"_expression"} : e.name);
            out.changed = out.changed || e.kind == expr_kind::alias || e.kind == expr_kind::star;
            out.guessed = out.guessed || (e.kind != expr_kind::alias && e.kind != expr_kind::variable);
        }
    }

    constexpr void spell_each(range_of<expr_id> items, spelling& out, int parameters = none) {
        for (int i = 0; i < items.size; ++i) {
            if (i > 0) out.name << (i == parameters ? text{")("} : text{", "});
            spell(items[i], out);
        }
    }

    constexpr void spell_call(const expr& e, range_of<expr_id> operands, spelling& out) {
        const function& callee = find_function(e.name);
        const bool recased = callee.name.size == e.name.size && callee.name != e.name && callee.any_case;
        out.changed = out.changed || recased || (callee.kind == function_kind::unknown && is_macro(e));
        // A table's name is printed with its database, and a view stores it so.
        const bool names_set =
            is_membership(callee.role) && operands.size == 2 && (*syntax)[operands[1]].kind == expr_kind::identifier;
        if (names_set || (in_view && names_a_table(e.name))) out.changed = out.guessed = true;
        // The engine turns these into other calls, or its constants into those of a common type.
        out.guessed = out.guessed || callee.role == op::exists ||
                      (in_view && callee.name.size != e.name.size &&
                       (to_lower(e.name[0]) != e.name[0] || callee.kind == function_kind::unknown)) ||
                      (is_membership(callee.role) && operands.size == 2 && !is_plain_constant(operands[1], true));
        if (callee.role == op::array || callee.role == op::tuple)
            for (const expr_id item : operands)
                out.guessed =
                    out.guessed || ((*syntax)[item].kind == expr_kind::literal && !is_plain_constant(item, false));
        else
            out.name << (in_view && recased ? callee.name : e.name);
        out.name << (callee.role == op::array ? '[' : '(');
        spell_each(operands, out, e.index);
        out.name << (callee.role == op::array ? ']' : ')');
    }

    constexpr bool is_plain_constant(expr_id id, bool or_several) const {
        const expr& e = (*syntax)[id];
        if (e.kind == expr_kind::literal) return e.result != types::float64 && e.result != types::boolean;
        bool plain = or_several && e.kind == expr_kind::call && (e.name == "tuple" || e.name == "array");
        for (const expr_id item : syntax->operands(id)) plain = plain && is_plain_constant(item, true);
        return plain;
    }

    constexpr void spell_window(const expr& e, range_of<expr_id> parts, spelling& out) {
        const range_of<expr_id> partition = syntax->operands(parts[1]);
        const range_of<expr_id> order = syntax->operands(parts[2]);
        spell(parts[0], out);
        out.name << " OVER ";
        out.changed = out.changed || parts.size == 4;
        if (parts.size == 4) {  // `OVER w` and `OVER (w)` are named apart
            out.name << (*syntax)[parts[3]].name;
            out.guessed = true;
            return;
        }
        out.name << '(' << (partition.empty() ? text{} : text{"PARTITION BY "});
        spell_each(partition, out);
        for (int i = 0; i < order.size; ++i) {
            out.name << (i > 0 ? text{", "} : partition.empty() ? text{"ORDER BY "} : text{" ORDER BY "});
            spell_sort_key(order[i], out);
        }
        out.name << (e.name.empty() || partition.size + order.size == 0 ? text{} : text{" "}) << e.name << ')';
    }

    constexpr void spell_sort_key(expr_id key, spelling& out) {
        const expr& e = (*syntax)[key];
        if (e.kind == expr_kind::modifier && e.name != "DESC") {
            spell_sort_key(syntax->operand(key, 0), out);
            out.name << ' ' << e.name;
            out.guessed = out.guessed || !e.name.starts_with("NULLS");
            return;
        }
        spell(e.kind == expr_kind::modifier ? syntax->operand(key, 0) : key, out);
        out.name << (e.kind == expr_kind::modifier ? text{" DESC"} : text{" ASC"});
    }

    static constexpr void spell_literal(const expr& e, spelling& out) {
        if (e.result == types::float64) return spell_fraction(e.name, out);
        print_literal(out.name, e);
        for (int i = 0; i < e.name.size; i += character_size(e.name, i)) {
            const char c = e.name[i];
            if (character_size(e.name, i) > 0 &&
                (static_cast<unsigned char>(c) >= ' ' || c == '\n' || c == '\t' || c == '\r'))
                continue;
            out.guessed = true;
            return;
        }
    }

    /// `1.50` is `1.5`, and `1.0` is `1.`. Longer numbers are rounded, and small ones get an exponent.
    static constexpr void spell_fraction(const text& written, spelling& out) {
        const int point = written.find('.');
        const int start = written[0] == '-' ? 1 : 0;
        int end = written.size;
        while (end > point && written[end - 1] == '0') --end;
        bool is_plain = point < written.size && point > start && end <= 16 &&
                        (written[start] != '0' || point == start + 1) && !written.from(start).starts_with("0.000000");
        for (int i = start; i < written.size; ++i) is_plain = is_plain && (i == point || is_digit(written[i]));
        out.name << (is_plain ? written.first(end) : written);
        out.guessed = out.guessed || !is_plain;
    }

    /// In `geo.lat FROM t AS geo`, `geo` is the column if the table has none called `lat`.
    constexpr bool is_member_of_column(const list<text>& path, node_id source) {
        return !graph.nodes[source].open && !find_in_sources(graph, source, path[1]).found() &&
               (find_in_sources(graph, here().from, path[0]).found() ||
                find_in_sources(graph, here().from, dotted(path, 0, path.size()).str()).found());
    }

    constexpr void spell_identifier(expr_id id, spelling& out) {
        const list<text> path = path_of(id);
        int first = 0;
        for (int parts = 1; parts <= 2 && parts < path.size(); ++parts) {
            const node_id source =
                source_labelled(graph, here().from, {parts == 2 ? path[0] : text{}, path[parts - 1]});
            if (source != no_node && (parts == 2 || !is_member_of_column(path, source)))
                first = needs_qualifier(source, path[parts]) ? parts - 1 : parts;
        }
        out.name << dotted(path, first, path.size());
        // What is no column of a source is an alias, or a function without brackets.
        out.changed =
            out.changed || path.size() > 1 || is_alias(path[0]) || outer_alias(path[0], false).first != none ||
            (!function_without_brackets(path[0]).empty() && !find_in_sources(graph, here().from, path[0]).found());
    }
};

}  // namespace pushdown::detail
