#pragma once

#include "pushdown/functions/calls.hpp"
#include "pushdown/functions/value.hpp"
#include "pushdown/plan/profile.hpp"
#include "pushdown/plan/relation.hpp"

namespace pushdown::detail {

/// A node that a copy has in the place of another.
struct substitute {
    node_id id = no_node;
    node instead;
};

/// Copies a query into the plan that the rules work on. Each use of a CTE gets a copy of its own, to be filtered apart.
class query_copier {
public:
    /// `arguments` are those of a parameterised view, in `into`.
    constexpr query_copier(const plan_view& from, plan& into, const profile_data& assumed, bool is_view,
                           expr_id arguments = no_expr)
        : from_{from}, into_{into}, assumed_{assumed}, is_view_{is_view}, arguments_{arguments} {}

    constexpr node_id copy(node_id id) {
        if (id == no_node) return no_node;
        node n = from_.nodes[id];
        for (const substitute& one : substitutes)
            if (one.id == id) n = one.instead;
        const node_id copied = into_.add(n);
        at(nodes_, id) = copied;
        n.input = copy(n.input);
        n.right = copy(n.right);
        const int outer_round = std::exchange(round_, ++rounds_);
        list<named_column> columns;
        columns.append(from_.columns_in(n.columns));
        for (named_column& column : columns) {
            if (column.value == no_expr) continue;
            column.named_by_engine = column.named_by_engine && (!is_view_ || n.kind != node_kind::select);
            column.value = copy_term(column.value);
        }
        n.columns = into_.add_columns(columns);
        for_each_clause(n, [&](expr_id& clause) { clause = copy_term(clause); });
        if (is_view_) mark_filters(n);
        round_ = outer_round;
        into_.edit(copied) = n;
        return copied;
    }

    list<substitute> substitutes;
    bool has_exact_arguments = true;

private:
    constexpr void mark_filters(node& n) {
        if (n.join().on != no_expr) n.edit_join().on = marked(n.join().on);
        for (const auto filter :
             {&select_clauses::prewhere, &select_clauses::where, &select_clauses::having, &select_clauses::qualify})
            if (n.clauses().*filter != no_expr) n.edit_clauses().*filter = marked(n.clauses().*filter);
    }

    template <class T>
    static constexpr T& at(list<T>& table, int index) {
        while (table.size() <= index) table.push(T{none});
        return table[index];
    }

    /// Within one node, shared terms stay shared: aliases may have doubled them many times.
    constexpr expr_id copy_term(expr_id id) {
        if (at(rounds_of_terms_, id) == round_) return terms_[id];
        expr e = from_[id];
        if (e.kind == expr_kind::column) e.node = at(nodes_, e.node);
        if (e.kind == expr_kind::subquery || e.kind == expr_kind::literal) e.node = copy(e.node);
        if (is_undescribed_call(e))
            if (const function& own = assumed_.find(e.name); own.is_described) {
                e.callee = &own;
                e.result = own.result;
            }
        list<expr_id> operands;
        for (const expr_id operand : from_.operands(id)) operands.push(copy_term(operand));
        const expr_id copied =
            e.kind == expr_kind::parameter && is_view_ ? argument_for(e) : add_like(into_, e, operands);
        at(rounds_of_terms_, id) = round_;
        return at(terms_, id) = copied;
    }

    /// One that is not known exactly is a constant of which nothing may be assumed.
    constexpr expr_id argument_for(expr parameter) {
        for (const expr_id binding : into_.operands(arguments_))
            if (const expr_id given = into_.operand(binding, 0);
                into_[binding].name == parameter.name && is_cast_as_parsed(into_[given], parameter.result))
                return add_cast(into_, given, parameter.result);
        has_exact_arguments = false;
        parameter.traits |= has::unknown_function;
        return into_.add(parameter);
    }

    /// The engine prints a view's argument and parses the text as the parameter's type. A cast often gives another
    /// value: 0.29 becomes the Decimal 0.28, and 20260101 a day in 1970.
    static constexpr bool is_cast_as_parsed(const expr& given, const type& wanted) {
        if (given.result.nullable || wanted.nullable) return false;
        if (wanted.is_integer() && wanted.bytes <= 8 && wanted != types::boolean && given.is_integer_literal())
            return given.result != types::boolean && given.integer >= lowest_of(wanted) &&
                   given.integer <= highest_of(wanted);
        if (!given.is_string_literal()) return given.result == wanted && (wanted.is_integer() || wanted == types::date);
        if (wanted.is(type_family::string))
            return !given.name.contains('\\') && !given.name.contains('\t') && !given.name.contains('\n');
        return wanted.is_temporal() && given.name.size == (wanted.is(type_family::date) ? 10 : 19) &&
               moment_from(given.name, wanted).is_known();
    }

    constexpr expr_id marked(expr_id filter) {
        expr e = into_[filter];
        e.traits |= has::view_origin;
        if (e.role != op::and_) return into_.add(e);
        list<expr_id> parts;
        for (const expr_id part : into_.operands(filter)) parts.push(marked(part));
        return add_like(into_, e, parts);
    }

    const plan_view& from_;
    plan& into_;
    const profile_data& assumed_;
    bool is_view_;
    expr_id arguments_;
    list<node_id> nodes_;
    list<expr_id> terms_;
    list<int> rounds_of_terms_;
    int round_ = 0;
    int rounds_ = 0;
};

}  // namespace pushdown::detail
