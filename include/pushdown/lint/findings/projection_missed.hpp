#pragma once

#include <algorithm>
#include <string>

#include "pushdown/analysis/demand.hpp"
#include "pushdown/lint/context.hpp"

namespace pushdown::detail::checks {

/// Whether the SELECT over the read sorts by the first column of the table's key.
inline bool is_sorted_as_table(const lint_context& c, const table_read& read) {
    const int at = c.found.places[read.place].above;
    const plan_view& graph = c.graph_at(at);
    const select_clauses& s = c.found.node_at(at).clauses();
    const range_of<expr_id> key = read.table->body.operands(read.table->order_by);
    if (s.order_by == no_expr || s.aggregates || key.empty() || !read.active.optimize_read_in_order) return false;
    const int column = c.columns.column_in(read, at, graph[without_modifiers(graph, graph.operand(s.order_by, 0))]);
    return column != none && read.table->body[key[0]].kind == expr_kind::column &&
           read.table->body[key[0]].index == column;
}

inline std::string lacking_columns(const lint_context& c, const table_read& read, const projection& stored) {
    const list<answer> needed = demand_analysis{c.found}.of_stored_columns(read);
    std::string names;
    for (int i = 0; i < columns_of(*read.table).size; ++i)
        if (needed[i] == answer::yes && !stores_column(*read.table, stored, i))
            names += string_of(names.empty() ? text{} : text{", "}, columns_of(*read.table)[i].name);
    return names;
}

struct obstacle_words {
    std::string cause;
    std::string fix;
};

inline obstacle_words obstacle_to(const lint_context& c, const table_read& read, const projection& stored,
                                  answer serves) {
    const key_words key{*read.table, read.table->order_by};
    const std::string lookup = string_of("add `", key, " IN (SELECT ", key, " FROM ", read.id, " WHERE condition)`");
    if (read.final) return {"FINAL reads the table itself", lookup};
    if (const std::string lacking = lacking_columns(c, read, stored); !lacking.empty())
        return serves == answer::no
                   ? obstacle_words{"it lacks " + lacking, "add what it lacks to the projection, or " + lookup}
                   : obstacle_words{};
    if (serves == answer::unknown && is_sorted_as_table(c, read))
        return {"the engine prefers the table, which is sorted as ORDER BY asks",
                "add `SETTINGS optimize_read_in_order = 0`"};
    return {};
}

/// The caller's condition by which the projection's key gets further than the table's, or `none`.
inline int condition_served_by(const lint_context& c, const table_read& read, const projection_path& path) {
    key_use all;
    for (const key_use& use : path.uses) all.and_with(use);
    const int prefix = usable_prefix(all);
    const key_use own = use_of_primary_key(read);
    if (prefix <= usable_prefix(own) || own.perhaps != own.bounded) return none;
    for (int i = 0; i < read.arrivals.size(); ++i)
        if (const arrival& a = read.arrivals[i];
            (path.uses[i].bounded & key_bit(prefix - 1)) != 0 && c.is_callers(a) && !may_prune_partitions(a))
            return a.predicate;
    return none;
}

inline void find_projection_missed(lint_context& c) {
    for (const table_read& read : c.found.reads) {
        if (read.projections.empty() || !c.decides(read)) continue;
        const auto takes_over = [&](const projection_path& path) {
            return path.serves == answer::yes && condition_served_by(c, read, path) != none;
        };
        if (std::ranges::any_of(read.projections, takes_over)) continue;
        const list<projection> stored = projections_of(*read.table);
        for (int i = 0; i < stored.size(); ++i) {
            const projection_path& path = read.projections[i];
            const int predicate = stored[i].kind == projection_kind::sorted ? condition_served_by(c, read, path) : none;
            if (predicate == none) continue;
            const auto [cause, fix] = obstacle_to(c, read, stored[i], path.serves);
            if (cause.empty()) continue;
            c.report(span_of_predicate(c.found, predicate),
                     string_of(as_written{c.found, predicate}, " fits the projection ", path.name, " of ", read.id,
                               ", which is not used: ", cause),
                     fix);
            c.explain(read);
        }
    }
}

inline constexpr lint_check projection_missed{
    {.code = "projection-missed",
     .severity = severity::reads_more,
     .summary = "A projection whose key fits the filter is not used",
     .reason = "A projection serves only without FINAL, and only if it has every column that the query reads. "
               "The engine also prefers the table for an ORDER BY on the table's key.",
     .fix = "Look the keys up through the projection, or add the columns to it",
     .example = {.schema = "CREATE TABLE logins (at DateTime, account UInt32, agent String,\n"
                           "    PROJECTION by_account (SELECT at, account ORDER BY account))\n"
                           "ENGINE = MergeTree ORDER BY at;",
                 .faulty = "SELECT at, agent FROM logins WHERE account = 700",
                 .mended =
                     "SELECT at, agent FROM logins WHERE account = 700 AND at IN (SELECT at FROM logins WHERE account "
                     "= 700)"}},
    find_projection_missed};

}  // namespace pushdown::detail::checks
