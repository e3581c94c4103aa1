#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/parse/one_statement.hpp"
#include "pushdown/plan/index_definition.hpp"
#include "pushdown/print/query_printer.hpp"
#include "pushdown/runtime/statement.hpp"
#include "pushdown/support/string_of.hpp"

namespace pushdown::detail {

/// Reads a CREATE statement into named facts, spelled alike whether we wrote it or the server did.
class aspect_reader {
public:
    /// Every one of `names` has its database. `database` is that of the names in the statement that have none.
    aspect_reader(std::string_view definition, const directory& names, const text& database)
        : definition_{definition}, names_{names}, database_{database} {}

    /// One that cannot be read has only the aspect `definition`, which says why.
    named_texts run() && {
        parse_creation(w_, definition_);
        relation& head = w_.written.head;
        plan& graph = w_.written.graph;
        locate_reads();
        // The server lists a view's columns, and binding them would wrap its query in conversions.
        const slice listed = head.root == no_node ? slice{} : std::exchange(head.declared, {});
        w_.bind({names_, w_.store, w_.problem, false, false, database_});
        if (w_.problem.failed) return {{"definition", string_of(definition_, " (", w_.problem.message, ')')}};

        const relation& bound = w_.result();
        add("engine", engine_of(bound));
        add("partition key", key_of(bound, bound.partition_by));
        add("sorting key", key_of(bound, bound.order_by));
        if (bound.primary_key != bound.order_by) add("primary key", key_of(bound, bound.primary_key));
        for (const index_definition& index : indexes_of(bound)) add_index(bound, index);
        if (bound.root != no_node) add("query", query_of(bound));
        if (bound.root == no_node || bound.is_view())
            add_columns(bound, listed.count > 0 ? graph.columns_in(listed) : columns_of(bound));
        return std::move(aspects_);
    }

private:
    void add(std::string aspect, std::string value) {
        if (!value.empty()) aspects_.emplace_back(std::move(aspect), std::move(value));
    }

    void locate_reads() {
        plan& graph = w_.written.graph;
        const text homes[] = {database_, w_.written.head.id.database};
        name_index ctes;
        for (const node_id id : graph.node_ids())
            for (const expr_id item : graph.operands(declarations_of(graph, graph.nodes[id]).with))
                ctes.set(graph[item].name, id);
        for (const node_id id : graph.node_ids()) {
            node& n = graph.edit(id);
            for (const text& home : homes)
                if (n.kind == node_kind::read && n.database.empty() && ctes.find(n.name) == none &&
                    names_.find({home, n.name}) != none)
                    n.database = home;
        }
    }

    /// Without a replica's path and name, in which the server expands macros.
    std::string engine_of(const relation& bound) const {
        if (bound.root != no_node) {
            if (bound.targets.count == 0) return bound.is_view() ? "View" : "MaterializedView";
            const node& target = bound.body.nodes[bound.targets.first];
            return string_of("MaterializedView TO ", target.database.empty() ? database_ : target.database, '.',
                             target.name);
        }
        std::string arguments;
        const range_of<expr_id> given = bound.body.operands(bound.engine_arguments);
        for (int i = 0; i < given.size; ++i) {
            const expr& e = bound.body[given[i]];
            if (bound.is_merge_tree() && e.is_string_literal()) continue;
            const bool is_name = e.is_string_literal() || e.kind == expr_kind::identifier;
            const bool is_home = (find_function(e.name).role == op::current_database && e.kind == expr_kind::call) ||
                                 (is_name && e.name.empty());
            arguments += (arguments.empty() ? "(" : ", ") + (is_home   ? string_of(database_)
                                                             : is_name ? string_of(e.name)
                                                                       : spelled(bound, given[i]));
        }
        const bool compares_arguments =
            !arguments.empty() && (bound.is_merge_tree() || bound.kind != relation_kind::other);
        return string_of(bound.engine) + (compares_arguments ? arguments + ')' : "");
    }

    static std::string spelled(const relation& bound, expr_id id) {
        return string_of(shown{bound.body, id, limits::source_bytes});
    }

    static std::string key_of(const relation& bound, expr_id key) {
        return bound.body.operands(key).empty() ? std::string{} : spelled(bound, key);
    }

    /// Without the GRANULARITY, whose default the server fills in and which depends on the type.
    void add_index(const relation& bound, const index_definition& index) {
        std::string arguments{index.arguments.view()};
        arguments.erase(arguments.rfind(')') + 1);
        add(string_of("index ", index.name),
            spelled(bound, index.key) + " TYPE " + string_of(index.kind_name) + (arguments == "()" ? "" : arguments));
    }

    static std::string query_of(const relation& bound) {
        string_buffer out;
        print_query(out, bound.body, bound.root);
        return std::string{out.view()};
    }

    /// A view's types are partly inferred, so LowCardinality is passed over there, and `?` stands for an unknown one.
    void add_columns(const relation& bound, range_of<named_column> columns) {
        constexpr text kind_words[] = {"", " DEFAULT ", " MATERIALIZED ", " ALIAS ", " EPHEMERAL "};
        for (const named_column& column : columns) {
            type result = column.result;
            result.low_cardinality = result.low_cardinality && !bound.is_view();
            std::string value = result.is_known() ? string_of(result) : "?";
            if (!bound.is_view() && result.is_known()) value += kind_words[static_cast<int>(column.kind)].view();
            if (!bound.is_view() && result.is_known() && column.value != no_expr &&
                column.kind != column_kind::ephemeral)
                value += spelled(bound, column.value);
            add(string_of("column ", column.name), value);
        }
    }

    std::string_view definition_;
    const directory& names_;
    text database_;
    workspace w_;
    named_texts aspects_;
};

}  // namespace pushdown::detail
