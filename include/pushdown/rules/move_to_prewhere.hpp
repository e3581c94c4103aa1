#pragma once

#include "pushdown/analysis/passes/optimize_prewhere.hpp"
#include "pushdown/rules/guards.hpp"

namespace pushdown::detail {

///     SELECT * FROM e WHERE kind = 'a'
///     SELECT * FROM e PREWHERE kind = 'a'
///
/// The same rows, with the other columns read only where the condition holds. What may not precede FINAL has been
/// pinned by `place_relative_to_final`. A condition that can throw stays, as it would lose the conjunct that guards it.
template <>
constexpr candidates propose<"move_to_prewhere">(placed_conjunct& at) {
    const auto table = table_below(at);
    // A written PREWHERE stops the engine from moving what guards a condition that may throw.
    if (!table || at.is_beside_throwing || !settings_allow_prewhere(at.active, false) ||
        at.active.apply_prewhere_after_final || suits_prewhere(at.graph, at.condition) != answer::yes ||
        !is_movable(at.graph, at.condition) || over_own_row(at, **table) == no_expr)
        return {};
    return move_to(at.select, &select_clauses::prewhere, at.condition);
}

}  // namespace pushdown::detail
