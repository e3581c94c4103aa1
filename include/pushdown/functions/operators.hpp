#pragma once

#include "pushdown/functions/entries.hpp"

namespace pushdown::detail::entries {

inline constexpr function operators[] = {
    total("and", types::uint8, op::and_).in_any_case(),
    total("or", types::uint8, op::or_).in_any_case(),
    total("not", types::uint8, op::not_).in_any_case(),
    total("xor", types::uint8),
    total("equals", comparison, op::equals),
    total("notEquals", comparison, op::not_equals),
    total("less", comparison, op::less),
    total("lessOrEquals", comparison, op::less_or_equals),
    total("greater", comparison, op::greater),
    total("greaterOrEquals", comparison, op::greater_or_equals),
    total("isNotDistinctFrom", never_null, op::not_distinct).returns(types::uint8, never_null),
    total("isDistinctFrom", never_null).returns(types::uint8, never_null),
    total("in", types::uint8, op::in),
    total("notIn", types::uint8, op::not_in),
    total("globalIn", types::uint8, op::global_in),
    total("globalNotIn", types::uint8, op::global_not_in),
    total("isNull", never_null, op::is_null).returns(types::uint8, never_null).in_any_case(),
    total("isNotNull", never_null, op::is_not_null).returns(types::uint8, never_null),
    total("exists", never_null, op::exists).returns(types::uint8, never_null).in_any_case(),
    total("indexHint", never_null, op::index_hint).returns(types::uint8, never_null),

    total("if", branches, op::if_).in_any_case(),
    total("multiIf", branches, op::if_),
    total("caseWithExpression", cases),
    total("transform", unknown),
    trusted(total("ifNull", coalesced, op::if_null)).in_any_case(),
    trusted(total("coalesce", coalesced, op::if_null)).in_any_case(),
    total("nullIf", nullable).in_any_case(),
    total("toNullable", nullable).rounding(),
    trusted_in_keys(total("assumeNotNull", not_null)),
    total("materialize", first, op::materialize).rounding(),
    total("identity", first).monotone_unnoticed(),
    total("greatest", common).in_any_case(),
    total("least", common).in_any_case(),
    partial("throwIf", types::uint8),
    total("ignore", never_null).returns(types::uint8, never_null),
    total("isZeroOrNull", never_null).returns(types::uint8, never_null),
};

}  // namespace pushdown::detail::entries
