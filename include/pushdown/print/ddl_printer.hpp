#pragma once

#include "pushdown/plan/index_definition.hpp"
#include "pushdown/plan/projection.hpp"
#include "pushdown/print/query_printer.hpp"

namespace pushdown::detail {

/// Where a statement is to differ from the definition.
struct ddl_changes {
    text engine_arguments{};  ///< With their brackets, for a relation that has none of its own.
    bool keeps_column_options = true;
    range_of<text> plain_columns{};  ///< These lose their expressions.
};

/// Prints a bound table or view as the statement that creates it.
class ddl_printer final : public query_printer {
public:
    constexpr ddl_printer(string_buffer& sink, const relation& subject, const ddl_changes& changes = {})
        : query_printer{sink, subject.body}, subject_{subject}, changes_{changes} {}

    constexpr void print_statement() {
        const bool materialized = subject_.kind == relation_kind::materialized_view;
        out << (subject_.is_view() ? text{"CREATE VIEW "}
                : materialized     ? text{"CREATE MATERIALIZED VIEW "}
                                   : text{"CREATE TABLE "});
        print_name(out, subject_.id);
        if (materialized && subject_.targets.count > 0) {
            const node& target = graph.nodes[subject_.targets.first];
            out << " TO ";
            print_name(out, {target.database, target.name});
        }
        const bool as_written =
            subject_.root != no_node && graph.nodes[subject_.root].as_written_only && !subject_.query_text.empty();
        if (subject_.root == no_node || subject_.indexes != no_expr || (materialized && has_written_columns()))
            print_elements();
        if (as_written && subject_.is_view() && !subject_.options.empty()) out << ' ' << subject_.options;
        if (!subject_.engine.empty()) print_engine();
        if (subject_.runs_as_definer) out << " SQL SECURITY DEFINER";
        if (subject_.root == no_node && materialized) out << " AS\n" << subject_.query_text;
        if (subject_.root == no_node) return;
        out << " AS\n";
        if (as_written)
            out << subject_.query_text;
        else
            print_query(subject_.root);
    }

    /// One expression of a key, as the engine's system tables show it.
    constexpr void print_part(expr_id id) {
        graph[id].kind == expr_kind::column ? void(out << field_name{graph[id].name}) : print_key_part(id);
    }

private:
    constexpr bool has_written_columns() const {
        for (const named_column& column : graph.columns_in(subject_.declared))
            if (column.named_by_engine || !column.result.is_known()) return false;
        return subject_.declared.count > 0;
    }

    constexpr bool is_made_plain(const named_column& column) const {
        for (const text& name : changes_.plain_columns)
            if (name == column.name) return true;
        return false;
    }

    constexpr void print_elements() {
        text separator = "\n(\n    ";
        const auto next = [&]() -> string_buffer& { return out << std::exchange(separator, text{",\n    "}); };
        for (const named_column& column : graph.columns_in(subject_.declared)) {
            constexpr text kind_words[] = {"", " DEFAULT ", " MATERIALIZED ", " ALIAS ", " EPHEMERAL "};
            next() << identifier{column.name};
            if (column.result.is_known()) out << ' ' << column.result;
            if (is_made_plain(column)) continue;
            out << kind_words[static_cast<int>(column.kind)];
            if (column.value != no_expr) print(column.value);
            if (!column.options.empty() && changes_.keeps_column_options) out << ' ' << column.options;
        }
        for (const index_definition& index : indexes_of(subject_)) {
            next() << "INDEX " << identifier{index.name} << ' ';
            print_key(index.key);
            out << " TYPE " << index.kind_name << index.arguments;
        }
        for (const projection& one : projections_of(subject_))
            next() << "PROJECTION " << identifier{one.name} << ' ' << one.definition;
        if (subject_.declared.count > 0) out << "\n)";
    }

    constexpr void print_engine() {
        out << "\nENGINE = " << field_name{subject_.engine} << changes_.engine_arguments;
        if (subject_.engine_arguments != no_expr) print(subject_.engine_arguments);
        if (!subject_.is_merge_tree()) {
            if (!subject_.options.empty()) out << '\n' << subject_.options;
            return;
        }
        if (!graph.operands(subject_.partition_by).empty()) out << "\nPARTITION BY ", print_key(subject_.partition_by);
        if (subject_.primary_key != subject_.order_by) out << "\nPRIMARY KEY ", print_key(subject_.primary_key);
        out << "\nORDER BY ";
        print_key(subject_.order_by);
        if (!subject_.options.empty()) out << '\n' << subject_.options;
    }

    constexpr void print_key(expr_id key) {
        const range_of<expr_id> parts = graph.operands(key);
        if (parts.size == 1) return print_key_part(parts[0]);
        out << (parts.empty() ? text{"tuple("} : text{"("});
        for (int i = 0; i < parts.size; ++i) out << (i > 0 ? text{", "} : text{}), print_key_part(parts[i]);
        out << ')';
    }

    /// The engine compares keys by their text, and people write a descending one as `-x`.
    constexpr void print_key_part(expr_id id) {
        if (graph[id].role != op::negate || !graph[id].uses(has::column)) return print(id);
        out << '-';
        print(graph.operand(id, 0), atom_strength);
    }

    const relation& subject_;
    ddl_changes changes_;
};

}  // namespace pushdown::detail
