#pragma once

#include "pushdown/rules/gain/bound_by_one_row.hpp"
#include "pushdown/rules/gain/bound_page.hpp"
#include "pushdown/rules/gain/filter_keys_before_final.hpp"
#include "pushdown/rules/gain/list_short_range.hpp"
#include "pushdown/rules/gain/look_up_groups.hpp"
#include "pushdown/rules/gain/look_up_page.hpp"
#include "pushdown/rules/gain/look_up_set_keys.hpp"
#include "pushdown/rules/gain/prefer_projection.hpp"
#include "pushdown/rules/gain/prune_partitions_before_final.hpp"
#include "pushdown/rules/gain/split_or_into_union.hpp"

namespace pushdown::detail {

/// Whether the engine may answer from sums that it keeps: from a projection that aggregates, or from each part's count
/// and partition. A condition on a column that those lack would make it read the rows.
constexpr bool may_be_answered_unread(scan& read) {
    const relation& table = read.table();
    const auto sums_up = [](const node& n) { return n.clauses().aggregates || n.clauses().distinct; };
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

/// Chooses among the candidates for one read, by bounds that hold for any data. A condition is added if it prunes by an
/// index that the written one does not, and PREWHERE is written if it takes a residual predicate. Of the candidates
/// that cost a search or reshape the read, only the first is taken.
class read_choice {
public:
    constexpr read_choice(scan& read, const requirement& above)
        : read_{read}, c_{read.c}, at_{filtered(read, above)}, indexes_{read, read.is_final()} {
        indexes_.assume(at_.rows);
    }

    constexpr void run() {
        const auto choose = [this](rule_id /*rule*/, const candidates& proposed) { return take(proposed); };
        if (may_be_answered_unread(read_) || try_rules<tried_at::read>(at_, c_.assumed, choose)) return;
        for (const predicate& n : at_.rows)
            if ((add_index_conditions(n, true) & serving_indexes()) == 0) at_.residual.push(n);
        for (const predicate& n : implied_) add_index_conditions(n, false);
        try_rules<tried_at::residual>(at_, c_.assumed, choose);
    }

private:
    /// Says whether the choice is made.
    constexpr bool take(const candidates& proposed) {
        for (const candidate& one : proposed) {
            switch (one.does) {
            case action::precede: early_.push(one); break;
            case action::look_up: return add_lookup(one.condition), true;
            case action::set_clause:
                c_.graph.edit(one.target).edit_clauses().*one.clause = one.condition.term;
                return c_.record(read_.id, one.condition), true;
            case action::set_source:
                replace_source(c_.graph, one.target, one.query);
                return c_.record(read_.id, one.condition), true;
            case action::share_source: share_source(c_, one); break;
            default: c_.pass(implied_, one.condition, one.condition.term);
            }
        }
        if (proposed[0].does == action::precede) take_residuals_early();
        return false;
    }

    /// A later key element prunes well only if those before it are pinned.
    constexpr index_set serving_indexes() const {
        const key_set pinned = read_.pinned_keys();
        return by_index::keys(pinned ^ (pinned + 1)) | ~by_index::any_key;
    }

    /// Gives the indexes that then serve the predicate.
    constexpr index_set add_index_conditions(const predicate& from, bool has_arrived) {
        index_set unaided = read_.engine_use(from.origin);
        index_set served = unaided;
        // An image has a preimage, which has an image. What an earlier round may have added must find a new index.
        if (has_arrived && !has_own_rule(from.rules) && indexes_.is_derived_form(from.term) &&
            read_.may_arrive(from.origin))
            unaided |= read_.possible_use();
        predicates derived;
        indexes_.derive(derived, from);
        if (from.is_verbatim && derived.empty() && !c_.graph[from.term].uses(has::randomness)) derived.push(from);
        for (const predicate& n : derived) {
            const index_set use = indexes_.use_of(n.term);
            const index_set shielded_use = indexes_.shielded_use_of(n.term);
            served |= use;
            const auto add = [&](expr_id term) {
                if (n.rules != 0 && !read_.has(term) && !read_.has_stricter(term))
                    read_.add(&select_clauses::where, {term, n.origin, n.rules, n.leads, n.is_verbatim});
            };
            if ((shielded_use & ~unaided) != 0) add(indexes_.shielded(n.term));
            if ((use & ~shielded_use & ~unaided) != 0) add(indexes_.unless_far_dates(n.term));
        }
        return served;
    }

    /// What stands whole in PREWHERE needs no lookup.
    constexpr void take_residuals_early() {
        bool gains = false;
        for (const predicate& n : std::exchange(at_.residual, {})) {
            bool is_whole = false;
            for (const candidate& one : early_) {
                gains = gains || one.part_of == n.term;
                is_whole = is_whole || (one.part_of == n.term && one.is_whole);
            }
            if (!is_whole) at_.residual.push(n);
        }
        if (gains) write_prewhere();
    }

    constexpr void add_lookup(const predicate& gate) {
        if (!may_write_prewhere(read_) || !read_.is_uniform(gate.term))
            read_.add(&select_clauses::where, gate);
        else if (read_.add(&select_clauses::prewhere, gate))
            write_prewhere();
    }

    /// A written PREWHERE stops the engine's own moves, so it gets all that may go there.
    constexpr void write_prewhere() {
        for (const candidate& one : early_) {
            predicate n = one.condition;
            n.term = indexes_.shielded(n.term);
            if (!read_.has(n.term, true)) read_.add(&select_clauses::prewhere, n);
        }
    }

    scan& read_;
    rewrite_context& c_;
    filtered_read at_;
    key_conditions indexes_;
    predicates implied_;
    candidates early_;
};

}  // namespace pushdown::detail
