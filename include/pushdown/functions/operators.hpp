#pragma once

#include "pushdown/functions/entries.hpp"

namespace pushdown::detail::entries {

inline constexpr function operators[] = {
    scalar("and", types::uint8, op::and_).in_any_case().total("n*"),
    scalar("or", types::uint8, op::or_).in_any_case().total("n*"),
    scalar("not", types::uint8, op::not_).in_any_case().total("n*"),
    scalar("xor", types::uint8).total("n*"),
    scalar("equals", comparison, op::equals),
    scalar("notEquals", comparison, op::not_equals),
    scalar("less", comparison, op::less),
    scalar("lessOrEquals", comparison, op::less_or_equals),
    scalar("greater", comparison, op::greater),
    scalar("greaterOrEquals", comparison, op::greater_or_equals),
    scalar("isNotDistinctFrom", never_null, op::not_distinct).returns(types::uint8, never_null),
    scalar("isDistinctFrom", never_null).returns(types::uint8, never_null),
    scalar("in", types::uint8, op::in),
    scalar("notIn", types::uint8, op::not_in),
    scalar("globalIn", types::uint8, op::global_in),
    scalar("globalNotIn", types::uint8, op::global_not_in),
    scalar("isNull", never_null, op::is_null).returns(types::uint8, never_null).in_any_case().total("."),
    scalar("isNotNull", never_null, op::is_not_null).returns(types::uint8, never_null).total("."),
    scalar("exists", never_null, op::exists).returns(types::uint8, never_null).in_any_case(),
    scalar("indexHint", never_null, op::index_hint).returns(types::uint8, never_null),

    scalar("if", branches, op::if_).in_any_case().total("q*"),
    scalar("multiIf", branches, op::if_).total("q*"),
    scalar("caseWithExpression", cases),
    scalar("transform", unknown),
    trusted(scalar("ifNull", coalesced, op::if_null)).in_any_case().total("q*"),
    trusted(scalar("coalesce", coalesced, op::if_null)).in_any_case().total("q*"),
    scalar("nullIf", nullable).in_any_case(),
    scalar("toNullable", nullable).rounding().total("p"),
    trusted_in_keys(scalar("assumeNotNull", not_null)).total("p"),
    scalar("materialize", first, op::materialize).rounding().total("p"),
    scalar("identity", first).monotone_unnoticed().total("p"),
    scalar("greatest", common).in_any_case().total("q*"),
    scalar("least", common).in_any_case().total("q*"),
    scalar("throwIf", types::uint8),
    scalar("ignore", never_null).returns(types::uint8, never_null),
    scalar("isZeroOrNull", never_null).returns(types::uint8, never_null).total("n"),
};

}  // namespace pushdown::detail::entries
