#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "pushdown/ksql/driver/accumulator.hpp"
#include "pushdown/ksql/driver/joiner.hpp"
#include "pushdown/plan/traversal.hpp"

namespace pushdown::ksql::detail {

/// One query with its state: join, WHERE, then PARTITION BY or GROUP BY, then the SELECT list.
class running_query {
public:
    running_query(const plan_view& graph, const statement& query) : graph_{graph}, query_{query} {
        if (query.joins()) joiner_.emplace(graph, query);
        const auto collect = [this](expr_id term) {
            if (is_aggregate(graph_[term])) aggregates_.push_back(term);
        };
        for (const expr_id id : query.values) for_each_term(graph, id, has::aggregate, collect);
        for_each_term(graph, query.having, has::aggregate, collect);
    }

    const source_info& sink() const { return query_.made; }

    /// The events for the sink. Their `columns` are its value columns.
    std::vector<event> accept(node_id side, event arrived) {
        if (query_.inputs[side].from.is_table && arrived.key.empty()) return {};
        if (!joiner_)
            process(std::move(arrived));
        else
            for (event& joined : joiner_->accept(side, std::move(arrived))) process(std::move(joined));
        return std::exchange(results_, {});
    }

private:
    struct group {
        std::vector<accumulator> aggregates;
        std::int64_t timestamp = 0;
        bool shown = false;  ///< It passed HAVING last time.
    };

    evaluator over(const row& columns) const { return {graph_, query_, columns}; }

    void process(event next) {
        const bool filters = query_.where != no_expr;
        const bool groups = !query_.group_by.empty();
        if (filters && !next.columns.empty() && !over(next.columns).passes(query_.where)) next.columns.clear();
        const row before = query_.reads_tables() && (filters || groups) ? replace_row(next) : row{};
        if (groups) {
            regroup(before, next);
            return;
        }
        if (filters && next.columns.empty() && before.empty()) return;
        row key = query_.rekeys ? new_key(next) : std::move(next.key);
        row values = next.columns.empty() ? row{} : over(next.columns)(query_.values);
        results_.push_back({std::move(key), std::move(values), next.timestamp});
    }

    /// Stores a table's row, and returns the one that it replaces.
    row replace_row(const event& change) {
        std::string identity = identity_of(change.key);
        auto stored = rows_.extract(identity);
        if (!change.columns.empty()) rows_.emplace(std::move(identity), change.columns);
        return stored ? std::move(stored.mapped()) : row{};
    }

    /// Without a value, only what reads nothing but the old key can be computed.
    row new_key(const event& next) const {
        if (!next.columns.empty()) return over(next.columns)(query_.key);
        const int key_count = query_.inputs[left_side].from.key_count;
        row old_key = next.key;
        old_key.resize(key_count);
        row key;
        for (const expr_id id : query_.key) {
            const bool computable = all_columns(graph_, id, [&](const expr& used) { return used.index < key_count; });
            key.push_back(computable ? over(old_key)(id) : datum{});
        }
        return key;
    }

    /// Empty if the row belongs to no group.
    row group_key(const row& columns, const event& next) const {
        if (columns.empty()) return {};
        if (!query_.rekeys && !query_.reads_tables()) return next.key;
        row key = over(columns)(query_.key);
        return std::ranges::any_of(key, &datum::is_null) ? row{} : key;
    }

    /// A row that stays in its group gives one update, and one that moves gives two.
    void regroup(const row& before, const event& next) {
        const row old_key = group_key(before, next);
        const row key = group_key(next.columns, next);
        if (!old_key.empty()) {
            group& left = accumulate(old_key, before, -1);
            if (identity_of(old_key) != identity_of(key)) publish(left, old_key, before, next.timestamp);
        }
        if (!key.empty()) publish(accumulate(key, next.columns, +1), key, next.columns, next.timestamp);
    }

    group& accumulate(const row& key, const row& columns, int sign) {
        group& found = groups_[identity_of(key)];
        if (found.aggregates.empty())
            for (const expr_id call : aggregates_) found.aggregates.emplace_back(graph_, call);
        for (accumulator& aggregate : found.aggregates) aggregate.add(over(columns), sign);
        return found;
    }

    void publish(group& changed, const row& key, const row& columns, std::int64_t timestamp) {
        aggregate_results totals;
        for (std::size_t i = 0; i < aggregates_.size(); ++i)
            totals.emplace_back(aggregates_[i], changed.aggregates[i].result());
        const evaluator in_group{graph_, query_, columns, &totals};
        const bool was_shown = std::exchange(changed.shown, in_group.passes(query_.having));
        changed.timestamp = std::max(changed.timestamp, timestamp);
        if (changed.shown || was_shown)
            results_.push_back({key, changed.shown ? in_group(query_.values) : row{}, changed.timestamp});
    }

    const plan_view& graph_;
    const statement& query_;
    std::optional<joiner> joiner_;
    std::vector<expr_id> aggregates_;
    std::unordered_map<std::string, row> rows_;
    std::unordered_map<std::string, group> groups_;
    std::vector<event> results_;
};

}  // namespace pushdown::ksql::detail
