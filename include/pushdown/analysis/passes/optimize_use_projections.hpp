#pragma once

#include "pushdown/analysis/demand.hpp"
#include "pushdown/analysis/final.hpp"
#include "pushdown/analysis/passes/optimize_primary_key.hpp"
#include "pushdown/plan/projection.hpp"

namespace pushdown::detail {

/// Decides which projections could be read in the place of a table. Of those, the engine takes the one with the fewest
/// granules left, if the table has more.
class projection_analysis {
public:
    constexpr projection_analysis(const prediction& found, const table_read& read)
        : found_{found}, read_{read}, table_{*read.table}, needed_{demand_analysis{found}.of_stored_columns(read)} {}

    constexpr projection_path path_of(const projection& stored) const {
        const auto path = [&](answer serves, const text& why) {
            return projection_path{stored.name, stored.key, serves, why};
        };
        if (!read_.active.optimize_use_projections) return path(answer::no, "optimize_use_projections is 0");
        if (read_.is_planned_as_final) return path(answer::no, "FINAL reads the table itself");
        if (read_.sample != answer::no) return path(answer::no, "SAMPLE reads the table itself");
        const answer complete = has_needed_columns(stored);
        if (stored.kind == projection_kind::index || stored.kind == projection_kind::other ||
            (complete == answer::no && points_into_table(stored)))
            return path(answer::unknown, "the engine uses it as an index only on large tables and for few rows");
        if (complete == answer::no) return path(answer::no, "it lacks a column that the query needs");
        if (stored.aggregates())
            return any_above([](const node& n) { return n.clauses().aggregates || n.clauses().distinct; })
                       ? path(answer::unknown, "it serves only if it holds the query's own keys and aggregates")
                       : path(answer::no, "it aggregates, and the query does not");
        if (stored.where != no_expr) return path(answer::unknown, "it serves only if the filter implies its own");
        if (complete == answer::unknown || needed_.back() != answer::no)
            return path(answer::unknown, "it may lack a column that the query needs");
        if (may_read_in_order())
            return path(answer::unknown,
                        "the engine may prefer the table for its order; set optimize_read_in_order = 0");
        if (!read_.may_get_more.empty()) return path(answer::unknown, read_.may_get_more);
        return path(answer::yes, {});
    }

private:
    constexpr bool mentions(const projection& stored, const auto& is_wanted) const {
        const auto is_other = [&](const expr& used) { return !is_wanted(used); };
        return !all_columns(table_.body, stored.outputs, is_other) || !all_columns(table_.body, stored.key, is_other);
    }

    constexpr bool points_into_table(const projection& stored) const {
        return mentions(stored, [](const expr& used) { return used.index == none; });
    }

    constexpr answer has_needed_columns(const projection& stored) const {
        answer has_all = answer::yes;
        for (int i = 0; i + 1 < needed_.size(); ++i) {
            if (needed_[i] == answer::no || stores_column(table_, stored, i)) continue;
            // What the query computes from the column may be stored.
            const bool is_used = mentions(stored, [i](const expr& used) { return used.index == i; });
            has_all = both(has_all, is_used ? answer::unknown : opposite(needed_[i]));
        }
        return has_all;
    }

    constexpr bool any_above(const auto& test) const {
        for (int at = read_.place; at != none; at = found_.places[at].above)
            if (test(found_.node_at(at))) return true;
        return false;
    }

    /// Whether the query has a use for sorted rows, and reads a column by which the table is sorted first.
    constexpr bool may_read_in_order() const {
        const range_of<expr_id> key = table_.body.operands(table_.order_by);
        const auto is_unused = [this](const expr& used) {
            return used.index == none || needed_[used.index] == answer::no;
        };
        return read_.active.optimize_read_in_order && !key.empty() && !all_columns(table_.body, key[0], is_unused) &&
               any_above([](const node& n) {
                   return n.clauses().order_by != no_expr || n.clauses().distinct ||
                          (n.clauses().traits & has::window) != 0;
               });
    }

    const prediction& found_;
    const table_read& read_;
    const relation& table_;
    list<answer> needed_;
};

/// The engine's `optimizeUseNormalProjections` and `optimizeUseAggregateProjections`.
constexpr void optimize_use_projections(prediction& found, table_read& read) {
    if (read.table->projections == no_expr) return;
    const projection_analysis analysis{found, read};
    for (const projection& stored : projections_of(*read.table)) {
        projection_path path = analysis.path_of(stored);
        path.uses = index_analysis{found.terms, read}.uses_of_key(read.table->body.operands(stored.key));
        read.projections.push(std::move(path));
    }
}

}  // namespace pushdown::detail
