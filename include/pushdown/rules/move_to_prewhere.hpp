#pragma once

#include "pushdown/analysis/prewhere.hpp"
#include "pushdown/rules/guards.hpp"

namespace pushdown::detail {

///     SELECT * FROM e WHERE kind = 'a'
///     SELECT * FROM e PREWHERE kind = 'a'
///
/// The same rows, with the other columns read only where the condition holds. What may not precede FINAL has been
/// pinned by `place_relative_to_final`. A condition that can throw stays, as it would lose the conjunct that guards it.
inline constexpr built_in_rule move_to_prewhere{
    rule_id::move_to_prewhere, [](site& at) {
        const auto table = table_below(at);
        if (!table || !settings_allow_prewhere(at.active, false) || at.active.apply_prewhere_after_final) return;
        if (suits_prewhere(at.graph, at.condition) == answer::yes && is_movable(at.graph, at.condition) &&
            over_own_row(at, **table) != no_expr)
            at.move_to(at.select, &node::prewhere, at.condition);
    }};

}  // namespace pushdown::detail
