#pragma once

#include <cstdint>

#include "pushdown/plan/plan.hpp"
#include "pushdown/print/quoting.hpp"

namespace pushdown::detail {

struct infix_form {
    text spelling;
    int strength = 0;
};

inline constexpr int atom_strength = 9;

/// How a call is written as an operator. The spelling is empty if it is written as a call.
constexpr infix_form infix_of(const expr& e) {
    if (e.kind == expr_kind::lambda) return {{}, 0};
    const int count = e.operands.count;
    // An operator would give the column of `mod(a, b)` another name.
    if (e.role == op::modulo && is_called_by_alias(e)) return {{}, atom_strength};
    if (e.role == op::or_ && count > 1) return {" OR ", 1};
    if (e.role == op::and_ && count > 1) return {" AND ", 2};
    if (e.role == op::not_ && count == 1) return {"NOT ", 3};
    if (e.role == op::is_null && count == 1) return {" IS NULL", 4};
    if (e.role == op::is_not_null && count == 1) return {" IS NOT NULL", 4};
    switch (count == 2 ? e.role : op::other) {
    case op::equals: return {" = ", 4};
    case op::not_equals: return {" != ", 4};
    case op::less: return {" < ", 4};
    case op::less_or_equals: return {" <= ", 4};
    case op::greater: return {" > ", 4};
    case op::greater_or_equals: return {" >= ", 4};
    case op::in: return {" IN ", 4};
    case op::not_in: return {" NOT IN ", 4};
    case op::global_in: return {" GLOBAL IN ", 4};
    case op::global_not_in: return {" GLOBAL NOT IN ", 4};
    case op::like: return {" LIKE ", 4};
    case op::not_like: return {" NOT LIKE ", 4};
    case op::ilike: return {" ILIKE ", 4};
    case op::not_ilike: return {" NOT ILIKE ", 4};
    case op::plus: return {" + ", 5};
    case op::minus: return {" - ", 5};
    case op::multiply: return {" * ", 6};
    case op::divide: return {" / ", 6};
    case op::modulo: return {" % ", 6};
    default: return {{}, atom_strength};
    }
}

constexpr void print_literal(string_buffer& out, const expr& e) {
    if (e.result.family == type_family::nothing)
        out << "NULL";
    else if (e.result == types::boolean)
        out << (e.integer != 0 ? text{"true"} : text{"false"});
    else if (e.result.is_integer())
        out << e.integer;
    else if (e.result.is_string())
        out << string_literal{e.name};
    else
        out << e.name;
}

/// Prints bound expressions as ClickHouse SQL, with no more brackets than they need.
/// By itself it serves messages: columns go by their bare names, and subqueries and long tails are elided.
class expression_printer {
public:
    constexpr expression_printer(string_buffer& sink, const plan_view& source, int longest = INT32_MAX / 2)
        : out{sink}, graph{source}, stop_at_{sink.size() + longest} {}

    constexpr void print(expr_id id, int weakest = 0) {
        if (elided() || print_by_name(id)) return;
        const expr& e = graph.exprs[id];
        if (e.kind == expr_kind::column) return print_column(e);
        const bool bracket = infix_of(e).strength < weakest;
        if (bracket) out << '(';
        print_term(id, e);
        if (bracket) out << ')';
    }

    constexpr void print_list(range_of<expr_id> items, const text& separator = ", ", int weakest = 0) {
        for (int i = 0; i < items.size && !cut_; ++i) {
            if (i > 0) out << separator;
            print(items[i], weakest);
        }
    }

protected:
    constexpr ~expression_printer() = default;

    constexpr virtual void print_column(const expr& used) { out << used.name; }
    constexpr virtual void print_subquery(node_id /*query*/) { out << "(SELECT ...)"; }
    constexpr virtual void print_parameter(const expr& e) {
        out << '{' << field_name{e.name} << ':' << e.result << '}';
    }
    constexpr virtual void print_table_filters(expr_id /*filters*/) { out << "{...}"; }
    /// Prints the expression as its alias, if that is better, and says whether it did.
    constexpr virtual bool print_by_name(expr_id /*id*/) { return false; }

    string_buffer& out;
    const plan_view& graph;
    list<text> variables;  ///< Of the lambdas around the term being printed.

private:
    constexpr bool elided() {
        if (out.size() < stop_at_) return false;
        if (!cut_) out << "...";
        cut_ = true;
        return true;
    }

    constexpr void print_term(expr_id id, const expr& e) {
        const range_of<expr_id> operands = graph.operands(id);
        switch (e.kind) {
        case expr_kind::literal: return print_literal(out, e);
        case expr_kind::call: return print_call(e, operands);
        case expr_kind::subquery: return print_subquery(e.node);
        case expr_kind::lambda: return print_lambda(operands);
        case expr_kind::window: return print_window(e, operands);
        case expr_kind::raw: return print_raw(operands);
        case expr_kind::list: return print_enclosed('(', operands, ')');
        case expr_kind::parameter: return print_parameter(e);
        case expr_kind::table_filters: return print_table_filters(id);
        case expr_kind::member: return print_member(operands[0], e.name);
        case expr_kind::modifier:
            print(operands[0]);
            out << ' ' << e.name;
            if (operands.size > 1) out << ' ', print(operands[1]);
            return;
        case expr_kind::binding: out << field_name{e.name} << " = "; return print(operands[0], 5);
        default: out << identifier{e.name};
        }
    }

    constexpr void print_member(expr_id whole, const text& name) {
        const bool is_json_step = name.starts_with(":`") || name.starts_with("^`");
        if (!is_json_step && (graph[whole].kind == expr_kind::call || graph[whole].kind == expr_kind::subquery)) {
            out << "tupleElement(";
            print(whole);
            out << ", " << string_literal{name} << ')';
            return;
        }
        print(whole, atom_strength);
        is_json_step ? out << '.' << name : out << '.' << field_name{name};
    }

    /// Pieces of SQL, with an expression between each two.
    constexpr void print_raw(range_of<expr_id> pieces) {
        out << '(';
        for (int i = 0; i < pieces.size; ++i) {
            if (i % 2 == 0)
                out << graph[pieces[i]].name;
            else
                print(pieces[i], atom_strength);
        }
        out << ')';
    }

    constexpr void print_enclosed(char open, range_of<expr_id> items, char close) {
        out << open;
        print_list(items);
        out << close;
    }

    constexpr void print_call(const expr& e, range_of<expr_id> operands) {
        if (const infix_form infix = infix_of(e); !infix.spelling.empty()) return print_operator(e, infix, operands);
        if (e.role == op::array) return print_enclosed('[', operands, ']');
        if (e.role == op::tuple && operands.size > 1) return print_enclosed('(', operands, ')');
        if (e.role == op::exists && operands.size == 1) return out << "EXISTS ", print(operands[0]);
        if (e.role == op::element && operands.size == 2 && graph[operands[0]].kind != expr_kind::literal) {
            print(operands[0], atom_strength);
            return print_enclosed('[', {operands.data + 1, 1}, ']');
        }
        if (e.role == op::tuple_element && graph[operands[0]].kind == expr_kind::column &&
            graph[operands[1]].is_integer_literal() && graph[operands[1]].integer > 0 &&
            graph[operands[1]].result != types::boolean) {
            print(operands[0]);
            out << '.' << graph[operands[1]].integer;
            return;
        }
        if (e.role == op::cast && operands.size == 1) {
            string_buffer target;
            target << e.result;
            out << "CAST(";
            print(operands[0]);
            out << ", " << string_literal{target.str()} << ')';
            return;
        }
        out << field_name{e.name};
        const int parameters = e.index == none ? 0 : e.index;
        if (e.index != none) print_enclosed('(', {operands.data, parameters}, ')');
        print_enclosed('(',
                       operands.size == parameters
                           ? range_of<expr_id>{}
                           : range_of<expr_id>{operands.data + parameters, operands.size - parameters},
                       ')');
    }

    constexpr void print_operator(const expr& e, const infix_form& infix, range_of<expr_id> operands) {
        if (e.role == op::and_ || e.role == op::or_) return print_list(operands, infix.spelling, 3);
        // Before 26.3, `NOT (SELECT` is the start of a call.
        if (e.role == op::not_ && graph[operands[0]].kind == expr_kind::subquery)
            return out << infix.spelling, print_enclosed('(', operands, ')');
        if (e.role == op::not_) return out << infix.spelling, print(operands[0], atom_strength);
        print(operands[0], infix.strength < 5 ? 5 : infix.strength);
        if (cut_) return;
        out << infix.spelling;
        if (operands.size == 1) return;
        const expr& right = graph[operands[1]];
        const bool enclosed = right.kind == expr_kind::subquery || right.role == op::array || right.role == op::tuple;
        if (is_membership(e.role) && !enclosed) return print_enclosed('(', {operands.data + 1, 1}, ')');
        print(operands[1], infix.strength + 1);
    }

    constexpr void print_lambda(range_of<expr_id> operands) {
        const range_of<expr_id> names{operands.data, operands.size - 1};
        names.size == 1 ? print(names[0]) : print_enclosed('(', names, ')');
        for (const expr_id name : names) variables.push(graph[name].name);
        out << " -> ";
        print(operands[names.size]);
        variables.truncate(variables.size() - names.size);
    }

    constexpr void print_window(const expr& e, range_of<expr_id> operands) {
        print(operands[0]);
        out << " OVER (";
        const int start = out.size();
        const auto clause = [&](const text& words, range_of<expr_id> items) {
            out << (out.size() > start ? text{" "} : text{}) << words;
            print_list(items);
        };
        if (graph[operands[1]].operands.count > 0) clause("PARTITION BY ", graph.operands(operands[1]));
        if (graph[operands[2]].operands.count > 0) clause("ORDER BY ", graph.operands(operands[2]));
        if (!e.name.empty()) clause(e.name, {});
        out << ')';
    }

    int stop_at_;
    bool cut_ = false;
};

/// An expression within a sentence: `out << shown{graph, id}`.
struct shown {
    const plan_view& graph;
    expr_id id;
    int longest = 120;

    friend constexpr string_buffer& operator<<(string_buffer& out, const shown& what) {
        struct plain final : expression_printer {
            using expression_printer::expression_printer;
        };
        plain{out, what.graph, what.longest}.print(what.id);
        return out;
    }
};

}  // namespace pushdown::detail
