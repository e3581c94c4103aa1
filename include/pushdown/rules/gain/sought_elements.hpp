#pragma once

#include "pushdown/rules/gain/key_conditions.hpp"
#include "pushdown/rules/gain/key_order.hpp"

namespace pushdown::detail {

/// The elements of a table's indexes that some terms decide, as far as a set of their values would prune.
class sought_elements {
public:
    /// `known` are over the table's own row. `are_stored` if the values come from this very table.
    constexpr sought_elements(scan& read, range_of<expr_id> known, bool are_stored = false)
        : read_{read}, graph_{read.graph}, known_{known}, are_stored_{are_stored} {
        const range_indexes ranges = read.ranges(read.is_final());
        bool is_reached = true;  // no element before this one has many values in each granule
        int place = 0;
        for (const expr_id element : primary_key_of(read.table())) {
            const expr_id key = read.own(element);
            const bool is_pinned = (read.pinned_keys() & key_bit(place++)) != 0;
            const bool is_taken = !is_pinned && is_decided(key) && !ranges.misjudge(graph_, key).is_lasting;
            if (is_taken) all.push(key);
            prunes_ = prunes_ || (is_taken && is_reached);
            is_reached = is_reached && (is_pinned || is_taken || has_few_values(key));
        }
        if (!prunes_) take_skip_indexes();
    }

    constexpr explicit operator bool() const { return prunes_; }

    list<expr_id> all;

private:
    constexpr bool is_decided(expr_id key) const {
        return has_exact_equality(graph_[key].result) && decided_by(graph_, key, known_) &&
               (are_stored_ || is_movable(graph_, key));
    }

    constexpr bool has_few_values(expr_id key) const {
        const type& own = graph_[key].result;
        const bool is_rounded = graph_[key].kind == expr_kind::call && graph_[key].operands.count > 0 &&
                                graph_[graph_.operand(key, 0)].result.is_temporal() && !is_in_seconds(graph_, key);
        return own.low_cardinality || own.is(type_family::enumeration) || own.is(type_family::date) ||
               (own.is_integer() && own.bytes <= 2) || is_rounded;
    }

    constexpr void take_skip_indexes() {
        const key_conditions indexes{read_, read_.is_final()};
        for (const expr_id term : known_) {
            const expr_id set = graph_.add({.kind = expr_kind::subquery, .traits = has::subquery});
            const index_set use = graph_[term].kind == expr_kind::column && !misleads_indexes(graph_, term)
                                      ? indexes.use_of(add_predicate(graph_, "in", term, set))
                                      : 0;
            if ((use & by_index::any_skip & ~read_.possible_use()) == 0) continue;
            all = {1, term};
            prunes_ = true;
            return;
        }
    }

    scan& read_;
    plan& graph_;
    range_of<expr_id> known_;
    bool are_stored_;
    bool prunes_ = false;
};

}  // namespace pushdown::detail
