#pragma once

#include "pushdown/functions/table.hpp"
#include "pushdown/functions/types/containers.hpp"

/// The types of aggregates. A combinator changes the types that go in and the one that comes out.
namespace pushdown::detail {

class aggregate_typer {
public:
    constexpr explicit aggregate_typer(const typed_call& call) : store_{call.store} {
        for (int i = 0; i < call.count(); ++i) given_.push(as_aggregated(call.at(i)));
    }

    constexpr type result(const function& callee, const text& name) {
        if (callee.rule == result_rule::combined) return combined(name);
        if (callee.rule == result_rule::never_null) return callee.result;
        bool is_nullable = false;
        for (const type& one : given_) {
            if (!one.is_known() || one.is(type_family::nothing) || one.may_hold_any_type()) return {};
            is_nullable = is_nullable || one.is_nullable();
        }
        if (callee.rule == result_rule::fixed) return with_nulls(callee.result, is_nullable);
        if (given_.empty()) return {};
        const type one = of_values(callee, given_[0].bare());
        return callee.result.is_array() ? array_of(one) : with_nulls(one, is_nullable);
    }

private:
    /// An aggregate sees no LowCardinality, even in a map.
    constexpr type as_aggregated(const type& t) {
        const type plain = without_dictionary(t);
        if (plain.is_known()) return plain;
        const auto [key, value] = as_map(t);
        return type_of_map(without_dictionary(key), without_dictionary(value), store_);
    }

    /// A state cannot be Nullable, and versions differ in whether a tuple can.
    static constexpr type with_nulls(const type& t, bool is_nullable) {
        return is_nullable && (t.is(type_family::tuple) || name_in(t.base) == "AggregateFunction")
                   ? type{}
                   : t.or_null(is_nullable);
    }

    constexpr type of_values(const function& callee, const type& value) {
        const bool is_real = value.is_integer() || value.is(type_family::floating);
        switch (callee.rule) {
        case result_rule::first: return passed_through(callee, value);
        case result_rule::sum: return sum(value);
        case result_rule::mean: return value.is_temporal() ? value : value.is_number() ? types::float64 : type{};
        case result_rule::spread:
            return value == types::float32 && given_.back().bare() == value ? value : types::float64;
        case result_rule::quantile: return is_real ? types::float64 : value;
        case result_rule::digest: return is_real ? types::float32 : value.is_temporal() ? value : type{};
        case result_rule::collected: return value.is_array() || !value.time_zone().empty() ? type{} : value.array();
        default: return {};
        }
    }

    constexpr type sum(const type& value) {
        if (value.is_integer()) return types::integer(value.is(type_family::signed_integer), larger(8, value.bytes));
        if (!value.is(type_family::decimal)) return value.is(type_family::floating) ? types::float64 : type{};
        const decimal_digits digits = digits_of(value);
        return decimal_type(larger(38, digits.capacity()), digits.scale, store_);
    }

    constexpr type combined(const text& name) {
        const text combinator = last_combinator_of(name);
        const text stem = name.first(name.size - combinator.size);
        const auto inner = [&] { return result(find_function(stem), stem); };
        if (combinator == "Distinct" || combinator == "OrDefault") return inner();
        if (given_.empty()) return {};
        if (combinator == "OrNull") return with_nulls(inner(), true);
        if (combinator == "If") {
            given_.pop();
            return inner();
        }
        if (combinator == "Array" || combinator == "ForEach") {
            for (type& one : given_) one = one.element();
            return combinator == "Array" ? inner() : array_of(inner());
        }
        if (combinator == "Map") {
            const auto [key, value] = as_map(given_[0]);
            given_[0] = value;
            return type_of_map(key, inner(), store_);
        }
        return combinator == "Merge" && take_state() ? inner() : type{};
    }

    /// `AggregateFunction(sum, UInt8)` stands for a UInt8.
    constexpr bool take_state() {
        const type state = given_[0];
        if (state.is_array() || name_in(state.base) != "AggregateFunction") return false;
        const list<text> parts = arguments_in(state.base);
        if (parts.empty() || is_digit(parts[0][0])) return false;
        given_.truncate(0);
        for (int i = 1; i < parts.size(); ++i) given_.push(without_dictionary(type_spelled(parts[i])));
        // The state of `sumIf` has the condition too, and may be merged by `sumMerge`.
        return find_function(name_in(parts[0])).rule != result_rule::combined || given_.size() == 1;
    }

    text_store& store_;
    list<type> given_;
};

}  // namespace pushdown::detail
