#pragma once

#include "pushdown/analysis/final.hpp"
#include "pushdown/analysis/folding.hpp"
#include "pushdown/analysis/index_view.hpp"
#include "pushdown/analysis/subcolumns.hpp"

namespace pushdown::detail {

/// Whether parts with different values of the column tend to be different partitions: `toYYYYMM(x)`, but not `x % 4`.
constexpr bool orders_partitions(const relation& table, expr_id column) {
    for (expr_id element : table.body.operands(table.partition_by)) {
        while (table.body[element].kind == expr_kind::call) {
            const expr_id variable = sole_variable(table.body, element);
            if (variable == no_expr || table.body[element].callee->to_engine != monotonicity::always) break;
            element = variable;
        }
        if (same(table.body, element, column)) return true;
    }
    return false;
}

/// Puts the conditions of a read to each index of its table.
class index_analysis {
public:
    constexpr index_analysis(plan& terms, table_read& read)
        : terms_{terms}, read_{read}, table_{*read.table}, active_{read.active} {}

    constexpr void run() {
        const list<expr_id> primary_key = primary_key_of(table_);
        const list<expr_id> partition_columns = partition_columns_of(table_);
        for (arrival& a : read_.arrivals) {
            const seen_condition seen = as_seen(a);
            if (active_.use_primary_key)
                a.primary = use_of_key(seen, primary_key, key_kind::ranges).at_most(seen.certain);
            if (active_.use_partition_pruning && !partition_columns.empty())
                judge_partitions(a, seen, partition_columns);
            if (table_.indexes != no_expr) judge_skip_indexes(a, seen);
        }
    }

    /// What another sorting key would make of each condition.
    constexpr list<key_use> uses_of_key(range_of<expr_id> key) {
        list<key_use> uses;
        for (arrival& a : read_.arrivals) {
            const seen_condition seen = as_seen(a);
            uses.push(
                use_of_key(seen, key, key_kind::ranges).at_most(active_.use_primary_key ? seen.certain : answer::no));
        }
        return uses;
    }

private:
    struct seen_condition {
        expr_id term;
        answer certain;
        bool is_through_view;
    };

    constexpr seen_condition as_seen(arrival& a) {
        const expr& e = terms_.exprs[a.term];
        if (e.is_constant()) return {a.term, answer::no, false};
        seen_condition seen{a.term, both(both(a.certain, a.may_index), certainty(a)), a.is_through_view};
        if (e.height < 3) return seen;
        index_view view{terms_, active_, a.spells_lookup, a.in_prewhere};
        seen.term = view(a.term);
        if (view.may_invert_lookup) {
            seen.certain = both(seen.certain, answer::unknown);
            a.unsure = "the engine turns a test of dictGet into a set of keys only for some dictionaries and tests";
        }
        return seen;
    }

    constexpr key_use use_of_key(const seen_condition& seen, range_of<expr_id> key, key_kind kind) const {
        key_analysis analysis{terms_, table_.body, key, kind, active_};
        analysis.is_through_view = seen.is_through_view;
        return analysis(seen.term);
    }

    constexpr void judge_skip_indexes(arrival& a, const seen_condition& seen) const {
        for (const index_definition& index : indexes_of(table_)) {
            skip_use use;
            if (!a.by_subcolumn || !is_on_map_element(index.key))
                use = skip_index_analysis{terms_, table_, index, active_}(seen.term).at_most(seen.certain);
            // A `set` index takes a hint without columns, even one that is false.
            if (index.kind == index_kind::set && terms_[a.term].is_constant() &&
                terms_[a.term].uses(has::granule_dependence))
                use.reaches = answer::unknown;
            if (has_unfolded_part() && (use.reaches != answer::no || a.may_be_unfolded))
                use = {answer::unknown, both(use.excludes, answer::unknown), index_doubt::constant_value};
            if (use.reaches == answer::no || !has_skip_indexes(active_, read_.is_planned_as_final) ||
                is_bloom_filter_in_view(a, index)) {
                use = {};
            } else if (!active_.unmeasured_for_skip_indexes.empty()) {
                use = use.at_most(answer::unknown);
                a.unsure = "a setting that the model does not follow bears on the skip indexes";
            } else if (is_function_in_view(a, index)) {
                use = use.at_most(answer::unknown, index_doubt::function);
            }
            a.skips.push(use);
        }
    }

    /// A constant that is left in one conjunct may make a skip index give up the whole filter.
    constexpr bool has_unfolded_part() const {
        for (const arrival& a : read_.arrivals)
            if (a.may_be_unfolded) return true;
        return false;
    }

    constexpr bool is_bloom_filter_in_view(const arrival& a, const index_definition& index) const {
        return a.is_through_view && index.kind != index_kind::minmax && index.kind != index_kind::set &&
               !active_.does(behaviours::bloom_filter_is_seen_through_view);
    }

    constexpr bool is_function_in_view(const arrival& a, const index_definition& index) const {
        return table_.body[table_.body.operand(index.key, 0)].kind == expr_kind::call && a.is_through_view &&
               !active_.does(behaviours::key_function_is_seen_through_view);
    }

    constexpr bool is_on_map_element(expr_id key) const {
        return any_term(table_.body, key, has::column, [this](expr_id id) { return is_map_element(table_.body, id); });
    }

    /// A PREWHERE that waits for FINAL guides the indexes only by the sorting key.
    constexpr answer certainty(const arrival& a) const {
        const bool waits = a.in_prewhere && read_.is_planned_as_final && active_.apply_prewhere_after_final;
        if (waits && !built_from(terms_, a.term, table_.body, sorting_key_of(table_)))
            return active_.does(behaviours::prewhere_can_wait_for_final) ? answer::no : answer::unknown;
        if (a.in_prewhere && terms_.exprs[a.term].uses(has::subquery) &&
            !active_.does(behaviours::prewhere_subquery_reaches_key))
            return answer::no;
        // Below a NOT, a constant of unknown value is not split off, and may make the whole filter false.
        const bool may_be_void = terms_.exprs[a.term].role == op::not_ && hangs_on_constant(terms_, a.term);
        return may_be_void ? both(read_.has_rows, answer::unknown) : read_.has_rows;
    }

    constexpr void judge_partitions(arrival& a, const seen_condition& seen, const list<expr_id>& columns) const {
        key_use minmax;
        if (active_.use_skip_indexes || !active_.does(behaviours::minmax_is_a_skip_index))
            minmax = use_of_key(seen, columns, key_kind::ranges);
        const key_use partition = use_of_key(seen, table_.body.operands(table_.partition_by), key_kind::partition);
        if (either(minmax.reaches, partition.reaches) == answer::no) return;
        bool ordered = false;
        for (int i = 0; i < columns.size(); ++i)
            ordered = ordered || ((minmax.perhaps & key_bit(i)) != 0 && orders_partitions(table_, columns[i]));
        if (!ordered || is_exclusion(a.term)) minmax.excludes = answer::no;
        if (read_.is_planned_as_final && !prunes_partitions_before_final(table_, active_)) {
            a.partitions_deferred = either(minmax.excludes, partition.excludes) == answer::yes;
            return;
        }
        a.minmax = minmax.at_most(seen.certain);
        a.partition = partition.at_most(seen.certain);
    }

    /// `x != c` rules a part out only if it holds nothing but c, which the partition key says better.
    constexpr bool is_exclusion(expr_id term) const {
        const op role = terms_[term].role;
        return role == op::not_equals || role == op::not_in || role == op::global_not_in || role == op::not_ ||
               role == op::is_not_null;
    }

    plan& terms_;
    table_read& read_;
    const relation& table_;
    const settings& active_;
};

/// A predicate that an ARRAY JOIN has stopped on its way to the read, if this version shows that to a skip index.
constexpr int element_test_of(const prediction& found, const table_read& read) {
    for (const blocked_predicate& stop : found.stops) {
        if (stop.why != barrier::array_join || !found.leads_to(stop.place, read.place)) continue;
        for (const index_definition& index : indexes_of(*read.table))
            if (is_on_arrays(*read.table, index) && has_skip_indexes(read.active, read.is_planned_as_final) &&
                read.active.does(behaviours::element_test_reaches_skip_index))
                return stop.predicate;
    }
    return none;
}

/// The engine's `optimizePrimaryKeyConditionAndLimit`, in which it consults all the indexes.
constexpr void optimize_primary_key(prediction& found, table_read& read) {
    const bool takes_subcolumns =
        read.table->indexes != no_expr && !read.is_planned_as_final && read.active.optimize_functions_to_subcolumns;
    for (arrival& a : read.arrivals) {
        a.is_through_view = found.has_entered_view(a.predicate, read.place);
        a.spells_lookup = found.terms.exprs[a.term].height > 2 &&
                          any_term(found.terms, found.written(a.predicate).term, has::column,
                                   [&](expr_id id) { return is_dictionary_lookup(found.terms.exprs[id]); });
        a.by_subcolumn = takes_subcolumns && takes_map_element_at_table(found, a.predicate) &&
                         read.active.does(behaviours::map_element_is_subcolumn);
    }
    index_analysis{found.terms, read}.run();
    read.element_test = element_test_of(found, read);
}

}  // namespace pushdown::detail
