#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "pushdown/parse/one_statement.hpp"
#include "pushdown/plan/index_definition.hpp"
#include "pushdown/plan/projection.hpp"
#include "pushdown/print/query_printer.hpp"
#include "pushdown/runtime/printing.hpp"
#include "pushdown/runtime/statement.hpp"
#include "pushdown/support/string_of.hpp"

namespace pushdown::detail {

/// Reads a CREATE statement into named facts, spelled alike whether we wrote it or the server did.
class aspect_reader {
public:
    /// Every one of `names` has its database. `database` is that of the names in the statement that have none.
    aspect_reader(std::string_view definition, const directory& names, const text& database, const relation& declared)
        : definition_{definition}, names_{names}, database_{database}, declared_{declared} {}

    /// Whether a view was declared with a list of columns that renames or converts those of its query.
    static bool converts_columns(const relation& view) {
        return view.root != no_node && view.body.nodes[view.root].clauses().converts_to_declared;
    }

    /// The statement as the server keeps it: with the query that was written, and not the conversions around it.
    static std::string definition_of(relation declared) {
        const node* const nodes = declared.body.nodes;
        if (converts_columns(declared) && !nodes[declared.root].as_written_only)
            declared.root = nodes[nodes[declared.root].input].input;
        return ddl_of(declared);
    }

    enum class side : bool { declared, live };

    /// One that cannot be read has only the aspect `definition`, which says why.
    named_texts run(side of) && {
        parse_creation(w_, definition_);
        relation& head = w_.written.head;
        plan& graph = w_.written.graph;
        locate_reads();
        // The server lists a view's columns, and binding them would wrap its query in conversions.
        const slice listed = head.root == no_node ? slice{} : std::exchange(head.declared, {});
        const bool is_converted = of == side::declared && converts_columns(declared_);
        if (is_converted && !w_.problem.failed) rename_outputs(head.root);
        w_.bind({names_, w_.store, w_.problem, false, false, database_});
        if (w_.problem.failed) return {{"definition", string_of(definition_, " (", w_.problem.message, ')')}};

        const relation& bound = w_.result();
        add("engine", engine_of(bound));
        add("partition key", key_of(bound, bound.partition_by));
        add("sorting key", key_of(bound, bound.order_by));
        if (bound.primary_key != bound.order_by) add("primary key", key_of(bound, bound.primary_key));
        for (const index_definition& index : indexes_of(bound)) add_index(bound, index);
        for (const projection& one : projections_of(bound))
            add(string_of("projection ", one.name), projection_of(bound, one));
        if (is_view_of_any_kind(bound)) {
            add("security", bound.runs_as_definer ? "SQL SECURITY DEFINER" : "SQL SECURITY INVOKER");
            if (bound.root != no_node) add("query", query_of(bound));
        }
        if (bound.kind != relation_kind::materialized_view)
            add_columns(bound, is_converted       ? columns_of(declared_)
                               : listed.count > 0 ? graph.columns_in(listed)
                                                  : columns_of(bound));
        return std::move(aspects_);
    }

private:
    void add(std::string aspect, std::string value) {
        if (!value.empty()) aspects_.emplace_back(std::move(aspect), std::move(value));
    }

    static bool is_view_of_any_kind(const relation& bound) {
        return bound.is_view() || bound.kind == relation_kind::materialized_view;
    }

    /// The server writes the names of `CREATE VIEW v (x)` into each branch of the query, as aliases.
    void rename_outputs(node_id query) {
        plan& graph = w_.written.graph;
        const node written = graph.nodes[query];
        if (written.kind == node_kind::set_operation) {
            for (const expr_id branch : graph.operands(written.arguments)) rename_outputs(graph[branch].node);
            return;
        }
        list<named_column> outputs;
        outputs.append(graph.columns_in(written.columns));
        for (const named_column& listed : columns_of(declared_))
            for_each_column(declared_.body, listed.value, [&](const expr& source) {
                if (source.name != listed.name && source.index != none && source.index < outputs.size())
                    outputs[source.index].name = listed.name;
            });
        graph.edit(query).columns = graph.add_columns(outputs);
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

    std::string engine_of(const relation& bound) const {
        if (bound.is_view()) return "View";
        if (bound.kind == relation_kind::materialized_view) {
            if (bound.targets.count == 0) return "MaterializedView ENGINE = " + storage_of(bound);
            const node& target = bound.body.nodes[bound.targets.first];
            return string_of("MaterializedView TO ", target.database.empty() ? database_ : target.database, '.',
                             target.name);
        }
        return storage_of(bound);
    }

    /// Without a replica's path and name, in which the server expands macros.
    std::string storage_of(const relation& bound) const {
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

    static std::string projection_of(const relation& bound, const projection& one) {
        if (one.kind >= projection_kind::index)
            return "INDEX " + key_of(bound, one.key) + (one.kind == projection_kind::index ? " TYPE basic" : "");
        std::string words = "SELECT " + key_of(bound, one.outputs);
        if (one.where != no_expr) words += " WHERE " + spelled(bound, one.where);
        const std::string key = key_of(bound, one.key);
        return key.empty() ? words : words + (one.aggregates() ? " GROUP BY " : " ORDER BY ") + key;
    }

    /// Without the aliases that keep an expression's name where it was written another way, as `mod(k, 2)` is.
    std::string query_of(const relation& bound) const {
        std::vector<named_column> columns{bound.body.columns, bound.body.columns + w_.result_plan().column_count()};
        for (named_column& one : columns) one.named_by_engine = one.named_by_engine || one.name.contains('(');
        plan_view graph = bound.body;
        graph.columns = columns.data();
        string_buffer out;
        print_query(out, graph, bound.root);
        return std::string{out.view()};
    }

    /// Types that come of a query are inferred, so LowCardinality is passed over, and `?` stands for an unknown one.
    void add_columns(const relation& bound, range_of<named_column> columns) {
        constexpr text kind_words[] = {"", " DEFAULT ", " MATERIALIZED ", " ALIAS ", " EPHEMERAL "};
        for (const named_column& column : columns) {
            type result = column.result;
            result.low_cardinality = result.low_cardinality && !bound.is_view() && declared_.root == no_node;
            std::string value = result.is_known() ? string_of(result) : "?";
            const bool has_default = bound.root == no_node && result.is_known();
            if (has_default) value += kind_words[static_cast<int>(column.kind)].view();
            if (has_default && column.value != no_expr && column.kind != column_kind::ephemeral)
                value += spelled(bound, column.value);
            add(string_of("column ", column.name), value);
        }
    }

    std::string_view definition_;
    const directory& names_;
    text database_;
    const relation& declared_;
    workspace w_;
    named_texts aspects_;
};

}  // namespace pushdown::detail
