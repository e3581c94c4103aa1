#pragma once

#include "pushdown/ksql/model/operations.hpp"
#include "pushdown/ksql/model/statement.hpp"

namespace pushdown::ksql::detail {

/// A bound expression in ksqlDB's dialect. Columns are qualified where there are two inputs.
class sql_expression {
public:
    constexpr sql_expression(const plan_view& graph, range_of<input> inputs, expr_id id)
        : graph_{graph}, inputs_{inputs}, id_{id} {}

    friend constexpr string_buffer& operator<<(string_buffer& out, const sql_expression& whole) {
        whole.write(out, whole.id_);
        return out;
    }

private:
    constexpr void write(string_buffer& out, expr_id id) const {
        const expr& e = graph_[id];
        switch (e.kind) {
        case expr_kind::column:
            if (inputs_.size > 1 && e.node != synthetic_key) out << sql_name{inputs_[e.node].alias} << '.';
            out << sql_name{e.name};
            break;
        case expr_kind::star: e.name.empty() ? out << '*' : out << sql_name{e.name} << ".*"; break;
        case expr_kind::alias:
            write(out, graph_.operand(id, 0));
            out << " AS " << sql_name{e.name};
            break;
        case expr_kind::list: write_list(out, graph_.operands(id)); break;
        case expr_kind::call: write_call(out, e, graph_.operands(id)); break;
        default: write_literal(out, e);
        }
    }

    static constexpr void write_literal(string_buffer& out, const expr& e) {
        if (is_null(e.result))
            out << "NULL";
        else if (is_boolean(e.result))
            out << (e.integer == 0 ? text{"FALSE"} : text{"TRUE"});
        else if (is_whole(e.result))
            out << e.integer;
        else
            e.is_string_literal() ? out << in_quotes{e.name} : out << e.name;
    }

    constexpr void write_list(string_buffer& out, range_of<expr_id> items) const {
        for (int i = 0; i < items.size; ++i) write(i > 0 ? out << ", " : out, items[i]);
    }

    /// In brackets, if it binds no more strongly than `around`, or less strongly where it may `tie`.
    constexpr void write_operand(string_buffer& out, expr_id id, precedence around, bool tie = false) const {
        const expr& e = graph_[id];
        const bool is_operator = e.kind == expr_kind::call && operation_of(e) <= operation::negate;
        const precedence binds = is_operator ? info_of(operation_of(e)).binds : precedence::unary;
        const bool signed_number = e.kind == expr_kind::literal && is_numeric(e.result);
        const bool brackets = (is_operator || signed_number) && (tie ? binds < around : binds <= around);
        write(brackets ? out << '(' : out, id);
        if (brackets) out << ')';
    }

    constexpr void write_call(string_buffer& out, const expr& e, range_of<expr_id> operands) const {
        const operation does = operation_of(e);
        const operation_info& info = info_of(does);
        switch (does) {
        case operation::not_: write_operand(out << "NOT ", operands[0], precedence::comparison); break;
        case operation::negate: write_operand(out << '-', operands[0], info.binds); break;
        case operation::case_: write_case(out, operands); break;
        case operation::cast:
            write(out << "CAST(", operands[0]);
            out << " AS " << sql_type{e.result} << ')';
            break;
        case operation::element:
            write_operand(out, operands[0], info.binds);
            write_operand(out << '[', operands[1], precedence::comparison);
            out << ']';
            break;
        case operation::in:
            write_operand(out, operands[0], info.binds);
            write_list(out << " IN (", {operands.data + 1, operands.size - 1});
            out << ')';
            break;
        default: info.spelling.empty() ? write_function(out, info, operands) : write_operator(out, info, operands);
        }
    }

    constexpr void write_function(string_buffer& out, const operation_info& info, range_of<expr_id> operands) const {
        write_list(out << info.name << '(', operands);
        out << (operands.empty() ? text{"*)"} : text{")"});
    }

    constexpr void write_operator(string_buffer& out, const operation_info& info, range_of<expr_id> operands) const {
        write_operand(out, operands[0], info.binds, info.binds != precedence::comparison);
        if (operands.size == 1) out << ' ' << info.spelling;
        for (int i = 1; i < operands.size; ++i)
            write_operand(out << ' ' << info.spelling << ' ', operands[i], info.binds);
    }

    constexpr void write_case(string_buffer& out, range_of<expr_id> parts) const {
        out << "CASE";
        for (int i = 0; i + 1 < parts.size; i += 2) {
            write(out << " WHEN ", parts[i]);
            write(out << " THEN ", parts[i + 1]);
        }
        write(out << " ELSE ", parts[parts.size - 1]);
        out << " END";
    }

    const plan_view& graph_;
    range_of<input> inputs_;
    expr_id id_;
};

struct window_unit {
    text name;
    std::int64_t milliseconds;
};

inline constexpr window_unit window_units[] = {
    {"DAY", 86'400'000}, {"HOUR", 3'600'000}, {"MINUTE", 60'000}, {"SECOND", 1000}, {"MILLISECOND", 1}};

inline constexpr text join_words[] = {"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL OUTER JOIN"};

constexpr void write_duration(string_buffer& out, std::int64_t milliseconds) {
    const window_unit* unit = window_units;
    while (milliseconds % unit->milliseconds != 0) ++unit;
    out << milliseconds / unit->milliseconds << ' ' << unit->name;
    if (milliseconds != unit->milliseconds) out << 'S';
}

constexpr string_buffer& operator<<(string_buffer& out, const join_window& within) {
    if (!within.present) return out;
    const bool lopsided = within.before != within.after;
    write_duration(lopsided ? out << " WITHIN (" : out << " WITHIN ", within.before);
    if (lopsided) {
        write_duration(out << ", ", within.after);
        out << ')';
    }
    if (within.grace != none) write_duration(out << " GRACE PERIOD ", within.grace);
    return out;
}

constexpr string_buffer& operator<<(string_buffer& out, const input& read) {
    out << sql_name{read.from.name};
    return read.alias == read.from.name ? out : out << ' ' << sql_name{read.alias};
}

constexpr void write_properties(string_buffer& out, range_of<property> properties) {
    for (int i = 0; i < properties.size; ++i) {
        const token& value = properties[i].value;
        out << (i == 0 ? text{" WITH ("} : text{", "}) << properties[i].name << '=';
        value.kind == token_kind::string ? out << in_quotes{value.value} : out << value.value;
    }
    if (!properties.empty()) out << ')';
}

constexpr void write_query(string_buffer& out, const plan_view& graph, const statement& query) {
    const auto clause = [&](const text& words, range_of<expr_id> items) {
        for (int i = 0; i < items.size && items[i] != no_expr; ++i) {
            // These two lists take a condition only in brackets.
            const bool brackets =
                words.ends_with("BY ") && is_boolean(graph[items[i]].result) && graph[items[i]].kind == expr_kind::call;
            out << (i == 0 ? words : text{", "}) << (brackets ? text{"("} : text{})
                << sql_expression{graph, query.inputs, items[i]} << (brackets ? text{")"} : text{});
        }
    };
    clause("SELECT ", query.items);
    out << " FROM " << query.inputs[left_side];
    if (query.joins())
        out << ' ' << join_words[static_cast<int>(query.join.type)] << ' ' << query.inputs[right_side]
            << query.join.within;
    clause(" ON ", {&query.join.condition, 1});
    clause(" WHERE ", {&query.where, 1});
    clause(" GROUP BY ", query.group_by);
    clause(" PARTITION BY ", query.partition_by);
    clause(" HAVING ", {&query.having, 1});
    out << " EMIT CHANGES";
}

constexpr void write_statement(string_buffer& out, const plan_view& graph, const statement& created) {
    const source_info& made = created.made;
    out << (created.read_only ? text{"CREATE SOURCE "} : text{"CREATE "})
        << (made.is_table ? text{"TABLE "} : text{"STREAM "}) << sql_name{made.name};
    if (!created.is_query()) {
        write_fields(out << " (", made, made.is_table ? text{"PRIMARY KEY"} : text{"KEY"});
        out << ')';
    }
    write_properties(out, created.properties);
    if (created.is_query()) write_query(out << " AS ", graph, created);
    out << ';';
}

}  // namespace pushdown::ksql::detail
