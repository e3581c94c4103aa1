#pragma once

#include "pushdown/analysis/final.hpp"
#include "pushdown/analysis/folding.hpp"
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
    constexpr index_analysis(const plan_view& terms, table_read& read)
        : terms_{terms}, read_{read}, table_{*read.table} {}

    constexpr void run() {
        const settings& active = read_.active;
        const list<expr_id> primary_key = primary_key_of(table_);
        const list<expr_id> partition_columns = partition_columns_of(table_);
        const bool partitions_wait = read_.final && !prunes_partitions_before_final(table_, active);
        for (arrival& a : read_.arrivals) {
            const answer certain =
                terms_.exprs[a.term].is_constant() ? answer::no : both(both(a.certain, a.may_index), certainty(a));
            if (active.use_primary_key)
                a.primary =
                    key_analysis{terms_, table_.body, primary_key, key_kind::ranges, active}(a.term).at_most(certain);
            if (active.use_partition_pruning && !partition_columns.empty())
                judge_partitions(a, partition_columns, certain, partitions_wait);
            const bool skips = active.use_skip_indexes && (!read_.final || active.use_skip_indexes_if_final);
            for (const index_definition& index : indexes_of(table_))
                a.skips.push(skips && !(a.by_subcolumn && is_on_map_element(index.key))
                                 ? skip_index_analysis{terms_, table_, index, active}(a.term).at_most(certain)
                                 : skip_use{});
        }
    }

    /// Whether a conjunct is false for every row, in which case the engine consults no index.
    constexpr answer is_void(expr_id term) const {
        return terms_.exprs[term].is_constant() ? opposite(evaluator{terms_}(term).keeps()) : answer::no;
    }

    answer has_rows = answer::yes;

private:
    constexpr bool is_on_map_element(expr_id key) const {
        return any_term(table_.body, key, has::column, [this](expr_id id) { return is_map_element(table_.body, id); });
    }

    /// A PREWHERE that waits for FINAL guides the indexes only by the sorting key.
    constexpr answer certainty(const arrival& a) const {
        const bool waits = a.in_prewhere && read_.final && read_.active.apply_prewhere_after_final;
        if (waits && !built_from(terms_, a.term, table_.body, sorting_key_of(table_))) return answer::no;
        // Below a NOT, a constant of unknown value is not split off, and may make the whole filter false.
        const bool may_be_void = terms_.exprs[a.term].role == op::not_ && hangs_on_constant(terms_, a.term);
        return may_be_void ? both(has_rows, answer::unknown) : has_rows;
    }

    constexpr void judge_partitions(arrival& a, const list<expr_id>& columns, answer certain, bool wait) const {
        // The engine counts Min-Max among the skip indexes.
        key_use minmax = key_analysis{terms_, table_.body, columns, key_kind::ranges, read_.active}(a.term).at_most(
            answer_of(read_.active.use_skip_indexes));
        const key_use partition = key_analysis{terms_, table_.body, table_.body.operands(table_.partition_by),
                                               key_kind::partition, read_.active}(a.term);
        bool ordered = false;
        for (int i = 0; i < columns.size(); ++i)
            ordered = ordered || ((minmax.perhaps & key_bit(i)) != 0 && orders_partitions(table_, columns[i]));
        if (!ordered || is_exclusion(a.term)) minmax.excludes = answer::no;
        if (wait) {
            a.partitions_deferred = either(minmax.excludes, partition.excludes) == answer::yes;
            return;
        }
        a.minmax = minmax.at_most(certain);
        a.partition = partition.at_most(certain);
    }

    /// `x != c` rules a part out only if it holds nothing but c, which the partition key says better.
    constexpr bool is_exclusion(expr_id term) const {
        const op role = terms_[term].role;
        return role == op::not_equals || role == op::not_in || role == op::global_not_in || role == op::not_ ||
               role == op::is_not_null;
    }

    const plan_view& terms_;
    table_read& read_;
    const relation& table_;
};

}  // namespace pushdown::detail
