#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "pushdown/functions/calls.hpp"
#include "pushdown/parse/binding_settings.hpp"
#include "pushdown/parse/column_history.hpp"
#include "pushdown/parse/grammar/create.hpp"

namespace pushdown::detail {

/// What a script has said so far that bears on its next statement.
struct script_session {
    text database;  ///< Of the names that have none.
    creation_settings creating{};
    binding_settings binding{};
    bool is_followed = true;  ///< No setting changes what names mean in a way that the binder does not follow.

    bool binds_as_usual() const { return is_followed && !binding.changes_types() && !binding.prefers_columns; }
};

/// A table or view as the statements so far have left it, with its names not yet bound.
struct definition {
    owned_relation written;
    grammar::creation how;
    script_session made_in;
    std::optional<column_history> columns;  ///< Once they are settled, whatever becomes of its sources.

    int made_at = none;
    int stale_nodes = 0;  ///< MODIFY QUERY leaves the earlier queries at the start of the plan.
    int stale_terms = 0;

    const qualified_name& id() const { return written.head.id; }
    search_path path() const { return {id().database, made_in.database}; }
    bool is_alias() const { return written.head.engine == "Alias"; }

    /// Whether its columns are those of a query. A view may give them names, and leave their types to the query.
    bool takes_columns_from_query() const {
        const relation& head = written.head;
        return head.root != no_node &&
               (head.declared.count == 0 || written.graph.columns[head.declared.first].named_by_engine);
    }

    bool has_term(const auto& test) const {
        for (const expr_id term : written.graph.expr_ids(stale_terms))
            if (test(written.graph[term])) return true;
        return false;
    }

    /// An Alias and a view with parameters have no columns of their own, and so follow their sources.
    bool follows_sources() const {
        return is_alias() ||
               (written.head.is_view() && has_term([](const expr& e) { return e.kind == expr_kind::parameter; }));
    }
};

/// The names of tables and dictionaries in a definition's query, and in the functions that it calls. Some may be those
/// of CTEs or columns.
class mentioned_names {
public:
    mentioned_names(const definition& subject, const macro_table& macros) {
        if (subject.is_alias()) all.push_back(aliased_table(subject.written.head));
        if (subject.written.head.root != no_node)
            search(subject.written.graph, subject.stale_nodes, subject.stale_terms);
        std::unordered_set<const plan*> searched;
        while (!calls_.empty()) {
            const macro_table::macro called = macros.find(calls_.back(), subject.made_at);
            calls_.pop();
            if (called.lambda != no_expr && searched.insert(called.syntax).second) search(*called.syntax, 0, 0);
        }
    }

    std::vector<qualified_name> all;
    bool has_others = false;  ///< It reads what is known only once it runs: a table function, a computed name.

private:
    void search(const plan& graph, int stale_nodes, int stale_terms) {
        for (const node_id id : graph.node_ids(stale_nodes)) {
            const node& n = graph.nodes[id];
            if (n.kind == node_kind::read) all.push_back({n.database, n.name});
            has_others = has_others || (n.kind == node_kind::table_function && generated_column(n.name).name.empty());
        }
        for (const expr_id id : graph.expr_ids(stale_terms)) {
            const expr& e = graph[id];
            if (e.kind != expr_kind::call) continue;
            calls_.push(e.name);
            if (e.operands.count > 0 && names_a_table(e.name))
                has_others = !add(graph, graph.operand(id, 0)) || has_others;
            else if (e.operands.count == 2 && graph[graph.operand(id, 1)].kind == expr_kind::identifier &&
                     is_membership(find_function(e.name).role))
                add(graph, graph.operand(id, 1));
        }
    }

    /// False if the name may be computed: a bare one may be an alias.
    bool add(const plan& graph, expr_id id) {
        const expr& e = graph[id];
        if (e.kind == expr_kind::identifier)
            all.push_back({e.operands.count > 0 ? graph[graph.operand(id, 0)].name : text{}, e.name});
        else if (e.is_string_literal())
            all.push_back(split_name(e.name));
        return (e.kind == expr_kind::identifier && e.operands.count > 0) || e.is_string_literal();
    }

    list<text> calls_;
};

}  // namespace pushdown::detail
