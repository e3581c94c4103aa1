#pragma once

#include "pushdown/analysis/passes/optimize_prewhere.hpp"
#include "pushdown/rules/guards.hpp"

namespace pushdown::detail {

/// WHERE runs after FINAL, and PREWHERE before it. A condition may go before only if it keeps or drops all versions of
/// a row together, and only if `optimize_move_to_prewhere_if_final` says so. Any other stays after:
///
///     SELECT * FROM ticket FINAL PREWHERE state = 'open'
///
/// drops a ticket's closed version, and so brings its replaced, open one back.
template <>
constexpr candidates propose<"place_relative_to_final">(placed_conjunct& at) {
    const auto table = table_below(at);
    if (!table || (*table)->folds == folding::no_final ||
        !(at.graph.nodes[at.query().input].table().final || at.active.final))
        return {};
    const expr_id own = over_own_row(at, **table);
    const bool may_precede = settings_allow_prewhere(at.active, true) && own != no_expr &&
                             same_for_all_versions(at.graph, own, **table) &&
                             over_bare_sorting_columns(at.graph, own, **table, sorting_key_of(**table));
    return offer(action::pin, may_precede ? no_expr : at.condition);
}

}  // namespace pushdown::detail
