#pragma once

#include <utility>

#include "pushdown/analysis/folding.hpp"
#include "pushdown/analysis/prediction.hpp"

namespace pushdown::detail {

/// The engine's `mergeExpressions`, which folds what the views have made constant. If a conjunct is false for every
/// row, the engine consults no index, and no filter is left that could move to PREWHERE.
constexpr void fold_constants(prediction& found, table_read& read) {
    constant_folder fold{found.terms, constant_folder::stage::planner};
    answer filter_stays = answer::yes;
    for (arrival& a : std::exchange(read.arrivals, {})) {
        const auto [folded, is_sure, doubt] = fold(a.term);
        if (!doubt.empty()) read.doubt = doubt;
        if (!is_sure) {
            a.certain = both(a.certain, answer::unknown);
            a.unsure = folded_condition::unsure;
            a.may_be_unfolded = true;
        }
        const answer known = fold.known_truth(folded);
        if (known == answer::no && a.certain == answer::yes) filter_stays = answer::no;
        for (const expr_id part :
             conjuncts_of(found.terms, known == answer::yes && !a.in_prewhere ? no_expr : folded)) {
            if (found.terms.exprs[part].is_constant())
                read.has_rows = both(read.has_rows, either(opposite(a.certain), evaluator{found.terms}(part).keeps()));
            a.term = part;
            read.arrivals.push(a);
        }
    }
    if (read.reads_nothing() && filter_stays != answer::no && read.arrivals.size() > 1 &&
        !read.active.does(behaviours::void_filter_moves_to_prewhere))
        filter_stays = answer::no;
    if (read.has_rows == answer::unknown) filter_stays = both(filter_stays, answer::unknown);
    for (arrival& a : read.arrivals) {
        a.may_move = both(a.may_move, filter_stays);
        if (read.has_rows == answer::unknown && a.unsure.empty())
            a.unsure = "a constant part of the filter has a value that the model cannot tell, and may make it false";
    }
}

}  // namespace pushdown::detail
