#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "pushdown/analysis/descent.hpp"
#include "pushdown/analysis/indexes.hpp"
#include "pushdown/analysis/prewhere.hpp"

namespace pushdown::detail {

/// How much of a survey is wanted. PREWHERE needs every column on the way, and most contracts do not ask about it.
enum class detail_level : std::uint8_t { indexes, prewhere, everything };

/// Records the read of a MergeTree table, with what its indexes and PREWHERE make of the conditions that arrive.
class table_passage {
public:
    constexpr table_passage(survey& found, detail_level wanted) : found_{found}, wanted_{wanted} {}

    constexpr void arrive(int at, const relation& table, const descent& d) {
        table_read read{&table,
                        table.id,
                        at,
                        d.active,
                        table.folds != folding::no_final && (d.final || d.active.final),
                        d.in_subquery,
                        false,
                        d.doubt,
                        d.may_get_more};
        note_doubts(read);
        // Below a Merge table with FINAL, the engine plans every read as if it had FINAL.
        const bool folds_versions = std::exchange(read.final, read.final || d.above_merge_final);
        index_analysis indexes{found_.terms, read};
        const answer may_move = add_arrivals(read, d, indexes);
        for (arrival& a : read.arrivals) a.may_move = both(a.may_move, may_move);
        indexes.run();
        if (wanted_ != detail_level::indexes) {
            const answer top_k = top_k_filter(read, d);
            read.sorts_top_k = top_k == answer::yes;
            if (top_k != answer::no && read.arrivals.empty() && table.indexes != no_expr &&
                is_indexed(table, d.sort_key))
                read.may_get_more = "a minmax index may serve ORDER BY with a small LIMIT";
            prewhere_analysis prewhere{found_, read, top_k};
            prewhere.notes_deferrals = wanted_ == detail_level::everything;
            prewhere.run();
        }
        read.final = folds_versions;
        found_.reads.push(std::move(read));
    }

private:
    constexpr void note_doubts(table_read& read) {
        if (read.final && read.active.query_plan_optimize_lazy_final)
            read.doubt = "with query_plan_optimize_lazy_final, the data decides how the table is read";
        if (read.table->options.size > 20 &&
            read.table->options.view().find("add_minmax_index_for") != std::string_view::npos)
            read.may_get_more = "a table setting adds minmax indexes";
        if (read.active.older_compatibility) read.doubt = "an older `compatibility` was not measured";
        if (read.active.unmeasured == misspelt_setting)
            read.doubt = "a setting has a name that ClickHouse does not know";
        else if (!read.active.unmeasured.empty())
            read.doubt = found_.store.keep(string_buffer{} << "the effect of `" << read.active.unmeasured
                                                           << "` was not measured");
    }

    /// Folds what the views have made constant, and says whether a filter is left that could move to PREWHERE.
    constexpr answer add_arrivals(table_read& read, const descent& d, index_analysis& indexes) {
        const bool takes_subcolumns =
            read.table->indexes != no_expr && !read.final && d.active.optimize_functions_to_subcolumns;
        constant_folder fold{found_.terms, constant_folder::stage::planner};
        bool folded_away = false;
        for (const moving_condition& c : d.conditions) {
            const expr_id term = fold(c.term);
            const answer known = fold.known_truth(term);
            folded_away = folded_away || (known == answer::no && c.certain == answer::yes);
            for (const expr_id part : conjuncts_of(found_.terms, known == answer::yes ? no_expr : term)) {
                indexes.has_rows = both(indexes.has_rows, opposite(both(c.certain, indexes.is_void(part))));
                read.arrivals.push({c.form, part, c.certain, c.in_prewhere, c.may_move, c.may_index});
                read.arrivals.back().by_subcolumn = takes_subcolumns && takes_map_element_at_table(found_, c.form);
            }
        }
        read.reads_nothing = indexes.has_rows == answer::no;
        return folded_away ? answer::no : indexes.has_rows == answer::unknown ? answer::unknown : answer::yes;
    }

    constexpr bool is_indexed(const relation& table, expr_id column) const {
        for (const expr_id index : table.body.operands(table.indexes))
            if (place_among(found_.terms, column, table.body, table.body.operands(table.body.operand(index, 0))) !=
                none)
                return true;
        return false;
    }

    /// For `ORDER BY x LIMIT n`, the engine filters by the n-th best x so far, and that filter takes PREWHERE.
    constexpr answer top_k_filter(const table_read& read, const descent& d) const {
        if (d.sort_key == no_expr || read.final) return answer::no;
        if (found_.terms[d.sort_key].kind != expr_kind::column) return d.small_limit;
        const type& sorted = found_.terms[d.sort_key].result;
        const range_of<expr_id> key = read.table->body.operands(read.table->order_by);
        if (sorted.is_string() || sorted.is_array()) return answer::no;
        if (d.active.optimize_read_in_order && place_among(found_.terms, d.sort_key, read.table->body, key) == 0)
            return answer::no;
        const bool plain = (sorted.is_number() || sorted.is_temporal()) && !sorted.low_cardinality;
        return both(d.small_limit, plain ? answer::yes : answer::unknown);
    }

    survey& found_;
    detail_level wanted_;
};

}  // namespace pushdown::detail
