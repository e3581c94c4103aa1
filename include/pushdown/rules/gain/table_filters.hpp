#pragma once

#include "pushdown/plan/projection.hpp"
#include "pushdown/rules/gain/filter_keys_before_final.hpp"
#include "pushdown/rules/gain/list_short_range.hpp"
#include "pushdown/rules/gain/look_up_groups.hpp"
#include "pushdown/rules/gain/own_rules.hpp"
#include "pushdown/rules/gain/prune_partitions_before_final.hpp"
#include "pushdown/rules/gain/split_or_into_union.hpp"

namespace pushdown::detail {

/// Whether the engine may answer from sums that it keeps: from a projection that aggregates, or from each part's count
/// and partition. A condition on a column that those lack would make it read the rows.
constexpr bool may_be_answered_unread(scan& read) {
    const relation& table = read.table();
    const auto sums_up = [](const node& n) { return n.aggregates || n.distinct; };
    const auto is_join = [](const node& n, node_id /*below*/) { return n.kind == node_kind::join; };
    if (read.is_final() || !read.c.any_above(read.id, sums_up, is_join)) return false;
    for (const projection& one : projections_of(table))
        if (one.kind != projection_kind::sorted) return true;
    const list<answer> used = read.c.demand_for(read.id);
    const range_of<named_column> columns = columns_of(read.graph, read.id);
    bool by_partition = !read.as_written().arrivals.empty();
    for (const arrival& a : read.as_written().arrivals)
        by_partition =
            by_partition && built_from(read.c.found.terms, a.term, table.body, table.body.operands(table.partition_by));
    for (int i = 0; by_partition && i < columns.size; ++i)
        by_partition = used[i] == answer::no || !all_columns(table.body, table.partition_by, [&](const expr& key) {
                           return key.name != columns[i].name;
                       });
    return by_partition;
}

/// Decides what the needs that arrive at a table are worth, and adds those filters by which the engine gains.
class table_filters {
public:
    constexpr table_filters(scan& read, const interest& above)
        : read_{read}, c_{read.c}, indexes_{read, read.is_final()} {
        for (const need& n : above.rows) c_.pass(rows_, n, read.over_own_row(n.term));
        indexes_.assume(rows_);
        for (const group_need& group : above.groups) {
            group_need own{group.witness};
            own.witness.term = read.over_own_row(group.witness.term);
            for (const expr_id key : group.keys) own.keys.push(read.over_own_row(key));
            groups_.push(own);
        }
    }

    constexpr void add() {
        if (may_be_answered_unread(read_) || prune_partitions_before_final(read_)) return;
        add_key_conditions();
        if (may_write_prewhere(read_)) add_prewhere();
        std::optional<need> gate = unserved_.empty() ? std::nullopt : look_up_keys(read_, rows_, unserved_);
        for (const group_need& group : groups_)
            if (!gate) gate = look_up_groups(read_, rows_, group);
        if (gate) return add_gate(*gate);
        for (const need& n : unserved_)
            if (unserved_.size() == rows_.size() && split_or_into_union(read_, n)) return;
    }

    /// Adds a lookup's condition, which is alike for all versions of a row.
    constexpr void add_gate(const need& gate) {
        if (!may_write_prewhere(read_)) {
            read_.add(&node::where, gate);
        } else if (read_.add(&node::prewhere, gate)) {
            write_prewhere();
        }
    }

    constexpr const needs& rows() const { return rows_; }

private:
    /// A later key element prunes well only if those before it are pinned.
    constexpr index_set serving_indexes() const {
        const key_set pinned = read_.pinned_keys();
        return by_index::keys(pinned ^ (pinned + 1)) | ~by_index::any_key;
    }

    constexpr void add_key_conditions() {
        needs all = rows_;
        all.append(list_short_range(c_, rows_));
        for (int i = 0; i < all.size(); ++i) {
            index_set unaided = read_.engine_use(all[i].origin);
            index_set served = unaided;
            // An image has a preimage, which has an image. What an earlier round may have added must find a new index.
            if (i < rows_.size() && indexes_.is_derived_form(all[i].term) && read_.may_arrive(all[i].origin))
                unaided |= read_.possible_use();
            needs derived;
            indexes_.derive(derived, all[i]);
            if (read_.is_in_kept_view()) derived.append(added_by_own_rules(read_, all[i]));
            for (need& n : derived) {
                const index_set use = indexes_.use_of(n.term);
                served |= use;
                n.term = indexes_.shielded(n.term);
                if ((n.rules != 0 || !n.own_rule.empty()) && (use & ~unaided) != 0 && !read_.has(n.term) &&
                    !read_.has_stricter(n.term))
                    read_.add(&node::where, n);
            }
            if (i < rows_.size() && (served & serving_indexes()) == 0) unserved_.push(all[i]);
        }
    }

    /// What stands whole in PREWHERE needs no lookup.
    constexpr void add_prewhere() {
        needs still_unserved;
        bool gains = false;
        for (const need& n : unserved_) {
            needs early;
            filter_keys_before_final(read_, early, n);
            gains = gains || !early.empty();
            if (early.empty() || (early[0].rules & ~n.rules & bit_of(rule_id::imply_from_or)) != 0)
                still_unserved.push(n);
        }
        if (gains) write_prewhere();
        unserved_ = still_unserved;
    }

    /// A written PREWHERE stops the engine's own moves, so it gets all that may go there.
    constexpr void write_prewhere() {
        needs early;
        for (const need& n : rows_) filter_keys_before_final(read_, early, n);
        for (need& n : early) {
            n.term = indexes_.shielded(n.term);
            if (!read_.has(n.term, true)) read_.add(&node::prewhere, n);
        }
    }

    scan& read_;
    gain_context& c_;

    key_conditions indexes_;
    needs rows_;
    list<group_need> groups_;
    needs unserved_;
};

}  // namespace pushdown::detail
