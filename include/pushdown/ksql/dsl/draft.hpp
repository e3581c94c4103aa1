#pragma once

#include "pushdown/dsl/expression.hpp"
#include "pushdown/dsl/types.hpp"
#include "pushdown/ksql/model/operations.hpp"
#include "pushdown/ksql/model/statement.hpp"

/// A typed definition is written out as a statement and read like any other, so the two forms cannot disagree.
namespace pushdown::ksql::detail {

/// ksqlDB's name for a type of the core. One that it lacks keeps its own, for the parser to refuse.
constexpr void write_typed_type(string_buffer& out, const type& t) {
    bool known = false;
    for (const named_type& scalar : scalar_types)
        known = known || (scalar.is.base == t.base && !t.nullable && !t.low_cardinality);
    known ? out << sql_type{t} : out << t;
}

/// `col<"O.ID">` is the column ID of the source O.
constexpr void write_typed_name(string_buffer& out, const text& name) {
    const int dot = name.find('.');
    dot == name.size ? out << sql_name{name} : out << sql_name{name.first(dot)} << '.' << sql_name{name.from(dot + 1)};
}

/// Writes a lowered typed tree, with every operator in brackets.
class tree_writer {
public:
    constexpr tree_writer(string_buffer& out, const plan_view& graph) : out_{out}, graph_{graph} {}

    constexpr void write(expr_id id) {
        const expr& e = graph_[id];
        if (e.kind == expr_kind::identifier)
            write_typed_name(out_, e.name);
        else if (e.kind == expr_kind::call)
            write_call(e.name, graph_.operands(id));
        else if (e.result == types::boolean)
            out_ << (e.integer == 0 ? text{"FALSE"} : text{"TRUE"});
        else if (e.result.is_integer())
            out_ << e.integer;
        else if (e.is_string_literal())
            out_ << in_quotes{e.name};
        else
            is_null(e.result) ? out_ << "NULL" : out_ << e.name << "E0";  // a C++ double is a DOUBLE
    }

private:
    constexpr void write_list(range_of<expr_id> items) {
        out_ << '(';
        for (int i = 0; i < items.size; ++i) after(i > 0 ? text{", "} : text{}, items[i]);
        out_ << ')';
    }

    constexpr void after(const text& words, expr_id id) {
        out_ << words;
        write(id);
    }

    constexpr void write_call(const text& name, range_of<expr_id> operands) {
        const bool negated = name == "notIn" || name == "notLike";
        const text plain = !negated ? name : name == "notIn" ? text{"in"} : text{"like"};
        for (const operation_info& info : operations)
            if (info.name == plain && !info.spelling.empty() && operands.size == info.fewest)
                return write_operator(info, operands, negated);
        if (name == "CAST" && operands.size == 2) return write_cast(operands[0], graph_[operands[1]].name);
        if (name == "if" && operands.size == 3) {
            after("CASE WHEN ", operands[0]);
            after(" THEN ", operands[1]);
            after(" ELSE ", operands[2]);
            out_ << " END";
            return;
        }
        if (name != "tuple") out_ << name;
        write_list(operands);
    }

    constexpr void write_operator(const operation_info& info, range_of<expr_id> operands, bool negated) {
        out_ << (negated ? text{"(NOT "} : text{"("});
        if (info.name == "not" || info.name == "negate") {
            out_ << info.spelling;
            write_list(operands);
        } else if (info.name == "arrayElement") {
            write(operands[0]);
            after("[", operands[1]);
            out_ << ']';
        } else {
            write(operands[0]);
            out_ << ' ' << info.spelling << ' ';
            if (operands.size > 1) write_list({operands.data + 1, 1});
        }
        out_ << ')';
    }

    constexpr void write_cast(expr_id operand, const text& target) {
        text_store store;
        failure unread;
        after("CAST(", operand);
        write_typed_type(out_ << " AS ", parse_type(target.view(), store, unread));
        out_ << ')';
    }

    string_buffer& out_;
    const plan_view& graph_;
};

template <class Tree>
constexpr void write_tree(string_buffer& out, const Tree*) {
    static_assert(!Tree::has_values, "pushdown: a ksqlDB statement has no parameters; write a constant as lit<...>");
    workspace w;
    const expr_id root = Tree::lower(w);
    tree_writer{out, w.written.graph}.write(root);
}

/// Most items of a long SELECT list are bare columns, which need no workspace.
template <fixed_string Name>
constexpr void write_tree(string_buffer& out, const column_ref<Name>*) {
    write_typed_name(out, text_of<Name>);
}

template <class Tree>
constexpr void write_tree(string_buffer& out) {
    write_tree(out, static_cast<const Tree*>(nullptr));
}

/// The clauses of a statement, which the parts of a definition add to in any order.
struct draft_statement {
    list<source_info> sources{};
    string_buffer columns{};
    string_buffer properties{};
    string_buffer select{};
    string_buffer from{};
    string_buffer where{};
    string_buffer group_by{};
    string_buffer partition_by{};
    string_buffer having{};
    bool is_table = false;

    /// The clause, ready for one more item.
    constexpr string_buffer& next(string_buffer draft_statement::* clause) {
        const bool is_condition = clause == &draft_statement::where || clause == &draft_statement::having;
        string_buffer& out = this->*clause;
        return out.empty() ? out : out << (is_condition ? text{" AND "} : text{", "});
    }

    constexpr text finish(script& result, const text& name) const {
        string_buffer out;
        const auto add = [&out](const text& before, const string_buffer& clause, const text& after = {}) {
            if (!clause.empty()) out << before << clause << after;
        };
        out << (is_table ? text{"CREATE TABLE "} : text{"CREATE STREAM "}) << sql_name{name};
        add(" (", columns, ")");
        add(" WITH (", properties, ")");
        if (!from.empty()) out << " AS SELECT " << (select.empty() ? text{"*"} : select.str()) << " FROM " << from;
        add(" WHERE ", where);
        add(" GROUP BY ", group_by);
        add(" PARTITION BY ", partition_by);
        add(" HAVING ", having);
        result.sources = sources;
        return result.store.keep(out);
    }
};

}  // namespace pushdown::ksql::detail
