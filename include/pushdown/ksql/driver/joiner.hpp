#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "pushdown/ksql/driver/evaluator.hpp"

namespace pushdown::ksql::detail {

/// Joins the events of two inputs as Kafka Streams does, without a cache and in one partition.
class joiner {
public:
    joiner(const plan_view& graph, const statement& query) : graph_{graph}, query_{query}, join_{query.join} {}

    /// The joined events that this one gives rise to.
    std::vector<event> accept(node_id side, event arrived) {
        if (query_.inputs[side].from.is_table)
            accept_change(side, std::move(arrived));
        else if (!arrived.columns.empty())
            accept_record(side, std::move(arrived));
        return std::exchange(joined_, {});
    }

private:
    static constexpr std::int64_t day = 86'400'000;

    using table = std::unordered_map<std::string, event>;

    /// What one stream has sent lately.
    struct window_store {
        std::unordered_map<std::string, std::multimap<std::int64_t, row>> by_key;
        std::multimap<std::int64_t, std::string> by_time;
        std::int64_t time = 0;
    };

    static const event* find(const table& rows, const row& key) {
        const auto found = key.empty() ? rows.end() : rows.find(identity_of(key));
        return found == rows.end() ? nullptr : &found->second;
    }

    /// The row of a query, from that of one side and that of the other. Either may be absent.
    row side_by_side(node_id side, const row& own, const row& other) const {
        row columns(first_slot(query_, synthetic_key) + 1);
        std::ranges::copy(own, columns.begin() + first_slot(query_, side));
        std::ranges::copy(other, columns.begin() + first_slot(query_, other_side(side)));
        return columns;
    }

    row join_key(node_id side, const row& columns) const {
        if (columns.empty()) return {};
        datum key = evaluator{graph_, query_, side_by_side(side, columns, {})}(join_.on[side]);
        return key.is_null() ? row{} : row{std::move(key)};
    }

    /// Emits the pair, or a tombstone if the join does not keep it.
    void emit(const row& key, node_id side, const row& own, const row& other, std::int64_t timestamp) {
        const bool kept =
            own.empty() ? !other.empty() && join_.keeps(other_side(side)) : !other.empty() || join_.keeps(side);
        row columns = kept ? side_by_side(side, own, other) : row{};
        if (kept && !key.empty()) columns.back() = key[0];
        joined_.push_back({key, std::move(columns), timestamp});
    }

    void accept_record(node_id side, event arrived) {
        arrived.key = join_key(side, arrived.columns);
        if (join_.method == join_method::stream_stream && !arrived.key.empty()) {
            join_window_of(side, arrived);
            return;
        }
        const event* partner = find(tables_[right_side], arrived.key);
        if (partner != nullptr || join_.keeps(side))
            emit(arrived.key, side, arrived.columns, partner == nullptr ? row{} : partner->columns, arrived.timestamp);
    }

    void accept_change(node_id side, event change) {
        const std::string identity = identity_of(change.key);
        const auto stored = tables_[side].extract(identity);
        const row before = stored ? stored.mapped().columns : row{};
        if (join_.method == join_method::table_table)
            join_row(side, change, find(tables_[other_side(side)], change.key), !before.empty());
        else if (join_.method == join_method::foreign_key)
            side == left_side ? follow_reference(change, before) : notify_referrers(change);
        if (!change.columns.empty()) tables_[side].emplace(identity, std::move(change));
    }

    void join_row(node_id side, const event& change, const event* partner, bool existed) {
        if (partner != nullptr)
            emit(change.key, side, change.columns, partner->columns, std::max(change.timestamp, partner->timestamp));
        else if (join_.keeps(side) && (existed || !change.columns.empty()))
            emit(change.key, side, change.columns, {}, change.timestamp);
    }

    void follow_reference(const event& change, const row& before) {
        const row old_target = join_key(left_side, before);
        const row target = join_key(left_side, change.columns);
        if (!old_target.empty()) referrers_[identity_of(old_target)].erase(identity_of(change.key));
        if (!target.empty()) referrers_[identity_of(target)].insert(identity_of(change.key));
        const event* partner = find(tables_[right_side], target);
        if (partner == nullptr && !join_.keeps(left_side) && !old_target.empty() && target != old_target)
            emit(change.key, left_side, {}, {}, change.timestamp);
        else
            join_row(left_side, change, partner, !before.empty());
    }

    void notify_referrers(const event& change) {
        for (const std::string& identity : referrers_[identity_of(change.key)]) {
            const event& referrer = tables_[left_side].at(identity);
            emit(referrer.key, left_side, referrer.columns, change.columns, change.timestamp);
        }
    }

    /// How far ahead a record of this side finds partners. A RIGHT JOIN is run as a LEFT JOIN, window and all.
    std::int64_t reach_ahead(node_id side) const {
        return (side == left_side) == (join_.type != join_type::right) ? join_.within.after : join_.within.before;
    }

    void join_window_of(node_id side, const event& arrived) {
        const std::int64_t now = arrived.timestamp;
        const std::string identity = identity_of(arrived.key);
        time_ = std::max(time_, now);
        if (now == time_) release_unmatched();

        bool matched = false;
        if (const auto found = windows_[other_side(side)].by_key.find(identity);
            found != windows_[other_side(side)].by_key.end()) {
            for (auto partner = found->second.lower_bound(now - reach_ahead(other_side(side)));
                 partner != found->second.end() && partner->first - now <= reach_ahead(side); ++partner) {
                unmatched_.erase({partner->first, other_side(side), identity});
                emit(arrived.key, side, arrived.columns, partner->second, std::max(now, partner->first));
                matched = true;
            }
        }
        // With GRACE PERIOD, a record without a partner waits until none can come.
        const bool waits = join_.within.grace != none && time_ - now <= reach_ahead(side);
        if (!matched && join_.keeps(side) && waits) unmatched_[{now, side, identity}].push_back(arrived);
        if (!matched && join_.keeps(side) && !waits) emit(arrived.key, side, arrived.columns, {}, now);
        remember(windows_[side], identity, arrived);
    }

    void release_unmatched() {
        const std::int64_t shortest = std::min(join_.within.before, join_.within.after) + join_.within.grace;
        for (auto next = unmatched_.begin(); next != unmatched_.end();) {
            const auto& [timestamp, side, identity] = next->first;
            if (time_ - timestamp <= shortest) break;
            const bool closed = time_ - timestamp > reach_ahead(side) + join_.within.grace;
            if (closed)
                for (const event& alone : next->second) emit(alone.key, side, alone.columns, {}, timestamp);
            next = closed ? unmatched_.erase(next) : std::next(next);
        }
    }

    /// Each side forgets by its own clock.
    void remember(window_store& store, const std::string& identity, const event& arrived) const {
        const std::int64_t size = join_.within.before + join_.within.after;
        const std::int64_t retention = join_.within.grace == none ? std::max(size, day) : size + join_.within.grace;
        store.time = std::max(store.time, arrived.timestamp);
        store.by_key[identity].emplace(arrived.timestamp, arrived.columns);
        store.by_time.emplace(arrived.timestamp, identity);
        while (!store.by_time.empty() && store.time - store.by_time.begin()->first >= retention) {
            const auto oldest = store.by_key.find(store.by_time.begin()->second);
            oldest->second.erase(oldest->second.begin());
            if (oldest->second.empty()) store.by_key.erase(oldest);
            store.by_time.erase(store.by_time.begin());
        }
    }

    const plan_view& graph_;
    const statement& query_;
    const join_clause& join_;
    std::vector<event> joined_;

    table tables_[2];
    std::unordered_map<std::string, std::set<std::string>> referrers_;  ///< The left keys that name each right key.

    window_store windows_[2];
    std::map<std::tuple<std::int64_t, node_id, std::string>, std::vector<event>> unmatched_;
    std::int64_t time_ = 0;
};

}  // namespace pushdown::ksql::detail
