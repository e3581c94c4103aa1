#pragma once

#include "pushdown/functions/calls.hpp"
#include "pushdown/parse/binding/columns.hpp"
#include "pushdown/parse/binding/macros.hpp"
#include "pushdown/parse/syntax_builder.hpp"
#include "pushdown/parse/table_functions.hpp"
#include "pushdown/print/expression_printer.hpp"

namespace pushdown::detail::binding {

struct spelling {
    string_buffer name{};
    bool changed = false;  ///< It was written with aliases or qualifiers, which printing does not give back.
    bool guessed = false;  ///< The engine's name for it is not known.
};

/// Spells an expression as the engine names a column that has no alias: by its calls, as written, with aliases left
/// standing.
class column_namer {
public:
    constexpr column_namer(const binding_state& state, spelling& out) : state_{state}, out_{out} {}

    constexpr void spell(expr_id id) {
        const expr& e = state_.syntax[id];
        const range_of<expr_id> operands = state_.syntax.operands(id);
        switch (e.kind) {
        case expr_kind::identifier: return spell_identifier(id);
        case expr_kind::literal: return spell_literal(e);
        case expr_kind::call: return spell_call(e, operands);
        case expr_kind::window: return spell_window(e, operands);
        case expr_kind::lambda:
            out_.name << "lambda(tuple(";
            spell_each({operands.data, operands.size - 1});
            out_.name << "), ";
            spell(operands[operands.size - 1]);
            out_.name << ')';
            return;
        case expr_kind::member:
            spell(operands[0]);
            out_.name << '.' << e.name;
            return;
        default:
            out_.name << (e.name.empty() ? text{"_expression"} : e.name);
            out_.changed = out_.changed || e.kind == expr_kind::alias || e.kind == expr_kind::star;
            out_.guessed = out_.guessed || (e.kind != expr_kind::alias && e.kind != expr_kind::variable);
        }
    }

private:
    constexpr void spell_each(range_of<expr_id> items, int parameters = none) {
        for (int i = 0; i < items.size; ++i) {
            if (i > 0) out_.name << (i == parameters ? text{")("} : text{", "});
            spell(items[i]);
        }
    }

    constexpr void spell_call(const expr& e, range_of<expr_id> operands) {
        const function& callee = find_function(e.name);
        const text normal = normal_name(callee, e.name, state_.in_view);
        out_.changed = out_.changed || normal != e.name || (!callee.is_described && is_macro(state_, e));
        // A table's name is printed with its database, and a view stores it so.
        const bool names_set = is_membership(callee.role) && operands.size == 2 &&
                               state_.syntax[operands[1]].kind == expr_kind::identifier;
        if (names_set || (state_.in_view && names_a_table(e.name))) out_.changed = out_.guessed = true;
        // The engine turns these into other calls, or its constants into those of a common type.
        out_.guessed = out_.guessed || callee.role == op::exists ||
                       (state_.in_view && may_be_renamed(callee, normal)) ||
                       (is_membership(callee.role) && operands.size == 2 && !is_plain_constant(operands[1], true));
        if (callee.role == op::array || callee.role == op::tuple)
            for (const expr_id item : operands)
                out_.guessed =
                    out_.guessed || (state_.syntax[item].kind == expr_kind::literal && !is_plain_constant(item, false));
        else
            out_.name << (state_.in_view ? normal : e.name);
        out_.name << (callee.role == op::array ? '[' : '(');
        spell_each(operands, e.index);
        out_.name << (callee.role == op::array ? ']' : ')');
    }

    /// Whether a view may store a name in another way than this.
    static constexpr bool may_be_renamed(const function& callee, const text& name) {
        if (callee.rule == result_rule::combined) return to_lower(name[0]) != name[0];
        return callee.kind == function_kind::unknown || (!callee.name.empty() && callee.name != name);
    }

    constexpr bool is_plain_constant(expr_id id, bool or_several) const {
        const expr& e = state_.syntax[id];
        if (e.kind == expr_kind::literal) return e.result != types::float64 && e.result != types::boolean;
        const op role = or_several && e.kind == expr_kind::call ? find_described(e.name).role : op::other;
        bool plain = role == op::tuple || role == op::array;
        for (const expr_id item : state_.syntax.operands(id)) plain = plain && is_plain_constant(item, true);
        return plain;
    }

    constexpr void spell_window(const expr& e, range_of<expr_id> parts) {
        const range_of<expr_id> partition = state_.syntax.operands(parts[1]);
        const range_of<expr_id> order = state_.syntax.operands(parts[2]);
        spell(parts[0]);
        out_.name << " OVER ";
        out_.changed = out_.changed || parts.size == 4;
        if (parts.size == 4) {  // `OVER w` and `OVER (w)` are named apart
            out_.name << state_.syntax[parts[3]].name;
            out_.guessed = true;
            return;
        }
        out_.name << '(' << (partition.empty() ? text{} : text{"PARTITION BY "});
        spell_each(partition);
        for (int i = 0; i < order.size; ++i) {
            out_.name << (i > 0 ? text{", "} : partition.empty() ? text{"ORDER BY "} : text{" ORDER BY "});
            spell_sort_key(order[i]);
        }
        out_.name << (e.name.empty() || partition.size + order.size == 0 ? text{} : text{" "}) << e.name << ')';
    }

    constexpr void spell_sort_key(expr_id key) {
        const expr& e = state_.syntax[key];
        if (e.kind == expr_kind::modifier && e.name != "DESC") {
            spell_sort_key(state_.syntax.operand(key, 0));
            out_.name << ' ' << e.name;
            out_.guessed = out_.guessed || !e.name.starts_with("NULLS");
            return;
        }
        spell(e.kind == expr_kind::modifier ? state_.syntax.operand(key, 0) : key);
        out_.name << (e.kind == expr_kind::modifier ? text{" DESC"} : text{" ASC"});
    }

    constexpr void spell_literal(const expr& e) {
        if (e.result == types::float64) return spell_fraction(e.name);
        print_literal(out_.name, e);
        for (int i = 0; i < e.name.size; i += character_size(e.name, i)) {
            const char c = e.name[i];
            if (character_size(e.name, i) > 0 &&
                (static_cast<unsigned char>(c) >= ' ' || c == '\n' || c == '\t' || c == '\r'))
                continue;
            out_.guessed = true;
            return;
        }
    }

    /// `1.50` is `1.5`, and `1.0` is `1.`. Longer numbers are rounded, and small ones get an exponent.
    constexpr void spell_fraction(const text& written) {
        const int point = written.find('.');
        const int start = written[0] == '-' ? 1 : 0;
        int end = written.size;
        while (end > point && written[end - 1] == '0') --end;
        bool is_plain = point < written.size && point > start && end <= 16 &&
                        (written[start] != '0' || point == start + 1) && !written.from(start).starts_with("0.000000");
        for (int i = start; i < written.size; ++i) is_plain = is_plain && (i == point || is_digit(written[i]));
        out_.name << (is_plain ? written.first(end) : written);
        out_.guessed = out_.guessed || !is_plain;
    }

    /// In `geo.lat FROM t AS geo`, `geo` is the column if the table has none called `lat`.
    constexpr bool is_member_of_column(const list<text>& path, node_id source) {
        return !state_.graph.nodes[source].open && !find_in_sources(state_.graph, source, path[1]).found() &&
               (find_in_sources(state_.graph, state_.here().from, path[0]).found() ||
                find_in_sources(state_.graph, state_.here().from, dotted(path, 0, path.size()).str()).found());
    }

    constexpr void spell_identifier(expr_id id) {
        const list<text> path = path_of(state_, id);
        int first = 0;
        for (int parts = 1; parts <= 2 && parts < path.size(); ++parts) {
            const node_id source =
                source_labelled(state_.graph, state_.here().from, {parts == 2 ? path[0] : text{}, path[parts - 1]});
            if (source != no_node && (parts == 2 || !is_member_of_column(path, source)))
                first = needs_qualifier(state_, source, path[parts]) ? parts - 1 : parts;
        }
        out_.name << dotted(path, first, path.size());
        // What is no column of a source is an alias, or a function without brackets.
        out_.changed = out_.changed || path.size() > 1 || is_alias(state_, path[0]) ||
                       state_.scopes.outer_alias(path[0], false).first != none ||
                       (!function_without_brackets(path[0]).empty() &&
                        !find_in_sources(state_.graph, state_.here().from, path[0]).found());
    }

    const binding_state& state_;
    spelling& out_;
};

/// `names_matter` unless the query only yields a value or a set.
constexpr void name_output(binding_state& state, named_column& output, expr_id written, node& s, bool names_matter) {
    const expr& e = state.syntax[written];
    const bool is_bare = e.kind == expr_kind::identifier && e.operands.count == 0;
    if (e.kind == expr_kind::alias || is_bare) {
        output.name = e.name;
        return;
    }
    spelling spelled{.changed = !has_one_source(state) && state.here().from != no_node};
    column_namer{state, spelled}.spell(written);
    // The engine numbers the subqueries in such a name, so that a change anywhere in the query may show in it.
    if (e.uses(has::own_name | has::subquery)) spelled.changed = spelled.guessed = true;
    const text& bound_name = state.graph[output.value].name;
    output.name = spelled.name.str() == bound_name ? bound_name : state.context.store.keep(spelled.name);
    const bool is_outermost = state.here().outer == none && !state.in_view;
    output.named_by_engine = !names_matter || (!spelled.changed && state.here().outer == none);
    if (spelled.guessed && names_matter && (spelled.changed || !is_outermost)) s.as_written_only = true;
}

}  // namespace pushdown::detail::binding
