#pragma once

#include <utility>

#include "pushdown/dsl/choice.hpp"
#include "pushdown/dsl/expression.hpp"
#include "pushdown/dsl/frozen.hpp"
#include "pushdown/runtime/any_query.hpp"
#include "pushdown/runtime/lasting_plan.hpp"

/// From a static query at hand to its plan.
namespace pushdown::detail {

template <class Query>
concept after_rules_applied = requires { typename Query::before_rules; };

/// The query as it was written. The rules change neither its columns nor whether it is right.
template <class Query>
struct without_rules : std::type_identity<Query> {};
template <after_rules_applied Query>
struct without_rules<Query> : without_rules<typename Query::before_rules> {};

template <class Query>
using unrewritten = without_rules<std::remove_cvref_t<Query>>::type;

/// What the compiled library has is not done again by the compiler, for which the rules are by far the most work.
#ifdef PUSHDOWN_COMPILED
template <class Query>
concept rewritten_at_run_time = after_rules_applied<Query>;
#else
template <class Query>
concept rewritten_at_run_time = false;
#endif

template <class Query, unsigned Variant>
constexpr lasting_plan plan_of_variant() {
    if constexpr (rewritten_at_run_time<Query>) {
        return Query::template rewritten_once<Variant>();
    } else {
        constexpr const auto& built = frozen<variant_of<Query, Variant>>();
        return {&built.head, built.source, built.format, {built.trace, built.needed.rule_uses}};
    }
}

template <class Query, unsigned... Variant>
constexpr lasting_plan chosen_plan(unsigned chosen, std::integer_sequence<unsigned, Variant...> /*all*/) {
    constexpr lasting_plan (*plans[])() = {&plan_of_variant<Query, Variant>...};
    return plans[chosen]();
}

template <static_query Query>
constexpr lasting_plan chosen_plan(const Query& query) {
    static_assert(well_formed<std::conditional_t<rewritten_at_run_time<Query>, unrewritten<Query>, Query>>::value);
    return chosen_plan<Query>(query.variant(), all_variants<Query>{});
}

template <static_query Query>
constexpr const relation& plan_of(const Query& query) {
    return *chosen_plan(query).head;
}

}  // namespace pushdown::detail
