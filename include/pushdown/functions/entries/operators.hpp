#pragma once

#include "pushdown/functions/entries/described.hpp"

namespace pushdown::detail::entries {

constexpr function connective(const text& name, op role) {
    return as_test(described(name, role)).returns(logical).total("n*");
}
constexpr function compares(const text& name, op role) { return described(name, role).returns(comparison); }
constexpr function in_set(const text& name, op role) { return described(name, role).returns(types::uint8); }

inline constexpr function operators[] = {
    connective("and", op::and_),
    connective("or", op::or_),
    connective("not", op::not_),
    connective("xor", op::xor_),
    compares("equals", op::equals),
    compares("notEquals", op::not_equals),
    compares("less", op::less),
    compares("lessOrEquals", op::less_or_equals),
    compares("greater", op::greater),
    compares("greaterOrEquals", op::greater_or_equals),
    described("isNotDistinctFrom", op::not_distinct),
    described("isDistinctFrom"),
    in_set("in", op::in),
    in_set("notIn", op::not_in),
    in_set("globalIn", op::global_in),
    in_set("globalNotIn", op::global_not_in),
    described("isNull", op::is_null).total("."),
    described("isNotNull", op::is_not_null).total("."),
    described("indexHint", op::index_hint),
    // To the engine it is syntax.
    {.name = "exists", .role = op::exists, .rule = never_null, .any_case = true, .result = types::uint8},

    described("if", op::if_).returns(branches).total("q*"),
    described("multiIf", op::if_).returns(branches).total("q*"),
    described("caseWithExpression", op::case_).returns(cases),
    described("transform"),
    followed(described("ifNull", op::if_null)).returns(coalesced).total("q*"),
    followed(described("coalesce", op::if_null)).returns(coalesced).total("q*"),
    described("nullIf").returns(nullable),
    described("toNullable", op::to_nullable).returns(nullable).rounding().total("p"),
    described("assumeNotNull").returns(not_null).total("p"),
    ordered(described("materialize", op::materialize)).returns(unchanged).total("p"),
    ordered(described("identity", op::identity)).total("p"),
    described("greatest", op::extreme).returns(common).total("q*"),
    described("least", op::extreme).returns(common).total("q*"),
    described("throwIf").varies(determinism::pure).returns(types::uint8),
    described("ignore"),
    described("mortonEncode", op::space_filling_curve),
    described("hilbertEncode", op::space_filling_curve),
    described("isZeroOrNull").total("n"),
};

}  // namespace pushdown::detail::entries
