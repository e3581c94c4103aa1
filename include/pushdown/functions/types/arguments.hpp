#pragma once

#include "pushdown/functions/types/common.hpp"
#include "pushdown/plan/plan.hpp"

namespace pushdown::detail {

/// A call whose type is being worked out.
struct typed_call {
    const plan_view& graph;
    const function& callee;
    range_of<expr_id> arguments;
    text_store& store;

    constexpr int count() const { return arguments.size; }
    constexpr const expr& argument(int i) const { return graph.exprs[arguments.data[i]]; }
    constexpr const type& at(int i) const {
        return i < arguments.size ? graph.exprs[arguments.data[i]].result : types::unknown;
    }
    constexpr const type& last() const { return at(arguments.size - 1); }

    /// The common type of every `step`th argument from the `first` on.
    constexpr type common(int first = 0, int step = 1) const {
        type result = at(first);
        for (int i = first + step; i < arguments.size; i += step) result = common_type(result, at(i));
        return without_dictionary(result);
    }
};

/// A Bool, a Decimal or a SimpleAggregateFunction, of which a function that keeps other types may make another.
constexpr bool is_special(const type& t) {
    return t.base == types::boolean.base || t.family == type_family::decimal || value_type_of(t) != t;
}

/// The rule `first`, which is measured on plain types.
constexpr type passed_through(const function& callee, const type& value) {
    return !callee.is_described && is_special(value) ? type{} : value;
}

}  // namespace pushdown::detail
